"""Exams on paper, and the reading of their scans. Importing this needs none of the `paper` extra."""

from autograder.paper.bubbles.printing import bubble_key, bubble_sheets
from autograder.paper.extra import has_extra, require_extra
from autograder.paper.formats import has_other_files, is_named_as_scan
from autograder.paper.scans import Scan, is_scan, read_scans

__all__ = [
    "Scan",
    "bubble_key",
    "bubble_sheets",
    "has_extra",
    "has_other_files",
    "is_named_as_scan",
    "is_scan",
    "read_scans",
    "require_extra",
]
