"""From the bubbles of a field to its text, or to the reason why a person must look."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from autograder.paper.ink import Bubble, Seen
from autograder.paper.page import NONE, Field, Form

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
    if parts[0].text == NONE:
        return parts[0]
    texts = (part.text for part in parts)
    text = _UNUSED_ENTRIES.sub("", re.sub("#", lambda _: next(texts), field.pattern))
    doubt = next((part.doubt for part in parts if part.doubt), "")
    if len(parts) > 1 and re.search(r"[(\[ ][,\]]", text):
        doubt = doubt or "One of its numbers is left empty."
    return Reading(text, doubt)


def _doubt(bubbles: Sequence[Bubble]) -> str:
    return next((bubble.value for bubble in bubbles if bubble not in (Bubble.EMPTY, Bubble.FILLED)), "")


def _filled(symbols: Sequence[str], bubbles: Sequence[Bubble]) -> list[str]:
    return [symbol for symbol, bubble in zip(symbols, bubbles, strict=True) if bubble is Bubble.FILLED]


def _options(seen: Seen, form: Form) -> Reading:
    picked = _filled([symbol for _, _, symbol in seen.panel.bubbles], seen.bubbles)
    double = len(picked) > 1 and (form is Form.ONE or NONE in picked)
    doubt = _doubt(seen.bubbles) or _DOUBLE * double
    return Reading(", ".join(picked) + "?" * bool(doubt), doubt)


def _grid(seen: Seen) -> Reading:
    states, characters, doubts = iter(seen.bubbles), [], []
    for (_, _, symbols), written in zip(seen.panel.columns, seen.writing, strict=True):
        bubbles = list(islice(states, len(symbols)))
        picked = _filled(symbols, bubbles)
        doubt = _doubt(bubbles) or _DOUBLE * (len(picked) > 1)
        doubt = doubt or "Something is written in a box, but not bubbled below it." * (written and not picked)
        characters.append("?" if doubt else picked[0] if picked else " ")
        doubts += [doubt] * bool(doubt)
    # The sign has its own column, and the digits may start anywhere.
    text = re.sub("^- +", "-", "".join(characters).strip())
    if text and not doubts and not _NUMERAL.fullmatch(text):
        doubts.append(
            "A column in the middle is left empty." if " " in text else "The bubbles make no number."
        )
    return Reading(text.replace(" ", "?"), doubts[0] if doubts else "")
