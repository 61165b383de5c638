"""LTI 1.3: an LMS signs people in, lists the class and takes grades. The pages are in `web`."""
