"""A student's pages. No address names a student: each page is that of whoever is signed in."""

from autograder.web.student import answering, checking, feedback, home, practice, receipts, uploading
from autograder.web.student.finding import pages

__all__ = ["answering", "checking", "feedback", "home", "pages", "practice", "receipts", "uploading"]
