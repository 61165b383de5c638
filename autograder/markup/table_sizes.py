"""Guesses the sizes of a table's columns and rows, since Typst would set each cell twice more to find them."""

from collections.abc import Sequence
from math import inf
from string import ascii_uppercase
from typing import NamedTuple

INSETS = 1.2  # In ems, as all lengths here. These agree with templates/markup.typ.
NUMBER_WIDTH, _NUMBER_ROW = 3.3, 1.483
_WIDEST_CELL, _WIDEST_LETTER = 14, 1.05
_ADVANCES = {
    **dict.fromkeys(ascii_uppercase.replace("M", "").replace("W", "") + "mw*-−", 0.83),
    **dict.fromkeys("abcdeghknopqrsuvxyz0123456789/", 0.55),
    **dict.fromkeys(" ,.:;()ijlft", 0.38),
}


class Cell(NamedTuple):
    """Its text, and the widths of the formulas and numbers in it. A width that can't be told is infinite."""

    text: str
    slots: Sequence[float]
    is_number: bool


def arguments(rows: Sequence[Sequence[Cell]]) -> str:
    """For `booktabs`, or nothing. Only a row of numbers has a fixed height, so a cell that is wider just wraps."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    if max(widths, default=inf) > _WIDEST_CELL:
        return ""
    columns = "".join(f"{width + INSETS:.1f}em," for width in widths)
    heights = "".join(f"{_NUMBER_ROW}em," if all(cell.is_number for cell in row) else "auto," for row in rows)
    return f"columns:({columns}),rows:({heights}),"


def text_width(text: str) -> float:
    """A little more than New Computer Modern needs."""
    return sum(_ADVANCES.get(character, _WIDEST_LETTER) for character in text)


def _width(cell: Cell) -> float:
    return text_width(cell.text) + sum(cell.slots)
