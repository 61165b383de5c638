"""Reads what students hand in, from any channel, into raw text for each item."""

from autograder.submissions.submission import Submission

__all__ = ["Submission"]
