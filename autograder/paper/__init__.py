"""Exams on paper, and the reading of their scans. Importing this needs none of the `paper` extra."""

from autograder.paper.bubbles.printing import bubble_key, bubble_sheets
from autograder.paper.packages import has_extra, require_extra
from autograder.paper.scans import Scan, read_scans, scans_in

__all__ = ["Scan", "bubble_key", "bubble_sheets", "has_extra", "read_scans", "require_extra", "scans_in"]
