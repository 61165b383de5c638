"""Reads what students hand in, from any channel, into raw text for each item."""

from autograder.submissions.reading import MAX_FILE_BYTES, read_submissions
from autograder.submissions.scores import ScoreRow, write_score_sheet
from autograder.submissions.submission import Submission

__all__ = ["MAX_FILE_BYTES", "ScoreRow", "Submission", "read_submissions", "write_score_sheet"]
