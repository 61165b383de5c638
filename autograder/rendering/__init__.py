"""Sheets, solutions and feedback, as PDF and as HTML."""

from autograder.rendering.content import data_file, data_file_name
from autograder.rendering.document import (
    Cover,
    Document,
    Marked,
    Mode,
    Question,
    add_points,
    show_points,
    show_score,
)
from autograder.rendering.extras import Extras
from autograder.rendering.pdf import can_draw, merge_for_printing
from autograder.rendering.renderer import FORMATS, Renderer

__all__ = [
    "FORMATS",
    "Cover",
    "Document",
    "Extras",
    "Marked",
    "Mode",
    "Question",
    "Renderer",
    "add_points",
    "can_draw",
    "data_file",
    "data_file_name",
    "merge_for_printing",
    "show_points",
    "show_score",
]
