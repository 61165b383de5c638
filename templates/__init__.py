"""Every Jinja template, style sheet and script. A course overrides one by its file name."""
