"""From the bubbles of a field to its text, or to the reason why a person must look."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from autograder.paper.bubbles.ink import Bubble, Seen
from autograder.paper.bubbles.page import NONE, Column, Field, Form

_NUMERAL = re.compile(r"-?(\d+\.?\d*|\.\d+)(/(\d+\.?\d*|\.\d+))?")
_UNUSED_ENTRIES = re.compile(r"(, )+(?=\)$)")
_DOUBLE = "More than one bubble is filled where one is asked for."


class Reading(NamedTuple):
    """With a doubt, the text has a question mark for what is unclear."""

    text: str
    doubt: str = ""


def read_field(field: Field, panels: Sequence[Seen]) -> Reading:
    if not all(seen.in_place for seen in panels):
        return Reading("?", Bubble.HIDDEN.value)
    if field.form is Form.BOX:
        return (
            Reading("?", "It is handwritten, so a person must read it.")
            if any(panels[0].writing)
            else Reading("")
        )
    parts = [_grid(seen) if field.is_grid else _options(seen, field.form) for seen in panels]
    if not any(part.text for part in parts):
        return Reading("")
    if parts[0].text.startswith(NONE):
        return parts[0]
    texts = (part.text for part in parts)
    text = _UNUSED_ENTRIES.sub("", re.sub("#", lambda _: next(texts), field.pattern))
    doubt = next((part.doubt for part in parts if part.doubt), "")
    if len(parts) > 1 and re.search(r"[(\[ ][,\]]", text):
        doubt = doubt or "One of its numbers is left empty."
    return Reading(text, doubt)


def _options(seen: Seen, form: Form) -> Reading:
    symbols = [symbol for column in seen.panel.columns for symbol in column.symbols]
    picked, doubt = _picked(symbols, [bubble for column in seen.columns for bubble in column])
    if not doubt and len(picked) > 1 and (form is Form.ONE or NONE in picked):
        doubt = _DOUBLE
    return Reading(", ".join(picked) + "?" * bool(doubt), doubt)


def _grid(seen: Seen) -> Reading:
    columns = list(map(_column, seen.panel.columns, seen.columns, seen.writing))
    doubt = next((column.doubt for column in columns if column.doubt), "")
    # The sign has its own column, and the digits may start anywhere.
    text = re.sub("^- +", "-", "".join(column.text for column in columns).strip())
    if text and not doubt and not _NUMERAL.fullmatch(text):
        doubt = "A column in the middle is left empty." if " " in text else "The bubbles make no number."
    return Reading(text.replace(" ", "?"), doubt)


def _column(column: Column, bubbles: Sequence[Bubble], written: bool) -> Reading:
    picked, doubt = _picked(column.symbols, bubbles)
    if doubt or len(picked) > 1:
        return Reading("?", doubt or _DOUBLE)
    if written and not picked:
        return Reading("?", "Something is written in a box, but not bubbled below it.")
    return Reading(picked[0] if picked else " ")


def _picked(symbols: Sequence[str], bubbles: Sequence[Bubble]) -> tuple[list[str], str]:
    """The symbols that are filled, and the first doubt."""
    used = [pair for pair in zip(symbols, bubbles, strict=True) if pair[1] is not Bubble.EMPTY]
    doubts = (bubble.value for _, bubble in used if not bubble.is_filled)
    return [symbol for symbol, bubble in used if bubble.is_filled], next(doubts, "")
