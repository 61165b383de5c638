"""A bubble page as data: what is printed is frozen in the record, and read back by the page's code.

Lengths are in dots, five to the millimetre, from the top left of an area that fits both letter and A4.
Printed pages rely on the constants here, so other values need another frame in rendering/page_codes.py.
"""

import json
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, Self

from autograder.rendering.page_codes import BUBBLES

DOTS_PER_MM = 5
WIDTH, HEIGHT = 950, 1290
PITCH, RADIUS = 24, 8
BORDER = 20
"""Dots around the printed area in an upright picture."""
CORNERS = [(x * DOTS_PER_MM, y * DOTS_PER_MM) for x, y in BUBBLES.marks.corners]
CODE_X, CODE_Y, CODE_SIZE, _ = (length * DOTS_PER_MM for length in BUBBLES.code)
WRITING = 32
"""The height of the boxes above a grid, in which the number is written before it is bubbled."""

DIGITS = "0123456789"
NONE = "{}"
"""The symbol of the bubble that says that no option applies."""


class Form(StrEnum):
    """How an answer is given."""

    NUMBERS = "numbers"
    ONE = "one"
    MANY = "many"
    BOX = "box"
    ID = "id"
    CLASS_NUMBER = "class number"


class Column(NamedTuple):
    """Bubbles below each other, from the one whose centre is at x and y."""

    x: int
    y: int
    symbols: Sequence[str]

    @property
    def bubbles(self) -> list[tuple[int, int, str]]:
        return [(self.x, self.y + row * PITCH, symbol) for row, symbol in enumerate(self.symbols)]


class Panel(NamedTuple):
    """A printed frame, and the bubbles in it."""

    x: int
    y: int
    width: int
    height: int
    columns: Sequence[Column] = ()
    caption: str = ""

    @property
    def bubbles(self) -> list[tuple[int, int, str]]:
        return [bubble for column in self.columns for bubble in column.bubbles]

    def moved(self, right: int, down: int) -> Self:
        columns = [Column(x + right, y + down, symbols) for x, y, symbols in self.columns]
        return self._replace(x=self.x + right, y=self.y + down, columns=columns)


class Field(NamedTuple):
    """The place of one answer. `pattern` is its text, with # for what each panel holds."""

    item: str
    label: str
    form: Form
    pattern: str
    panels: Sequence[Panel]

    @property
    def is_identity(self) -> bool:
        return self.form in (Form.ID, Form.CLASS_NUMBER)

    @property
    def is_grid(self) -> bool:
        return self.is_identity or self.form is Form.NUMBERS


class Page(NamedTuple):
    sheet: str
    version: str
    number: int
    total: int
    fields: Sequence[Field]

    @classmethod
    def from_json(cls, text: str) -> Self:
        sheet, version, number, total, stored = json.loads(text)
        fields = [
            Field(item, label, Form(form), pattern, [_panel(*panel) for panel in panels])
            for item, label, form, pattern, panels in stored
        ]
        return cls(sheet, version, number, total, fields)


def _panel(
    x: int, y: int, width: int, height: int, columns: list[tuple[int, int, str]], caption: str
) -> Panel:
    return Panel(x, y, width, height, [Column(*column) for column in columns], caption)
