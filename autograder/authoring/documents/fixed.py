"""Answers that need no Python: a task list, a rubric, or a line such as `Answer: 0.95`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from string import ascii_lowercase
from typing import Any

from autograder.answers import Choice, Kind, Number, RubricItem, Selection, Written
from autograder.authoring.documents.outline import Cell, Line
from autograder.authoring.rule import LineError
from autograder.authoring.text import Prose

_BULLET = r" ?(?:[-*+]|\d+[.)])\s+"
_TASK = re.compile(rf"{_BULLET}\[([\sxX]?)\](?:\s+|$)(.*)")
_POINTS = re.compile(rf"{_BULLET}\[\s*([-+]?\d*[.,]?\d+)(?: ?(?:points?|pts?|marks?))?\s*\](?:\s+|$)(.*)")
_ANSWER = re.compile(r"\**Answer\**:\**\s*(.*)", re.IGNORECASE)
_DECIMAL = r"(?:\d+(?:\.(\d+))?|\.(\d+))"
_NUMBER = re.compile(
    rf"(?P<value>[-+]?{_DECIMAL})(?:\s*(?:±|\+/?-)\s*(?P<within>{_DECIMAL}))?(?:(?:\s+|(?=%))(?P<unit>[^\d\s=/*+±-].*))?"
)
_OPPOSITES = ["true", "false"], ["yes", "no"]


@dataclass(frozen=True)
class Fixed:
    """A question's answer, and where it stands in the question's body."""

    start: int
    end: int
    kind: Kind[Any]
    key: Any
    """None for a written answer, whose key is the prose that follows."""
    points: float = 1


@dataclass
class _Item:
    number: int
    mark: str
    text: str
    below: str = ""


def fixed_answer(body: Sequence[Line | Cell]) -> Fixed | None:
    """The first answer among a question's lines, if there is any."""
    for start, line in enumerate(body):
        if isinstance(line, Cell) or line.literal:
            continue
        if _TASK.fullmatch(line.text):
            items, end = _items(body, start, _TASK)
            return Fixed(start, end, *_options(items))
        if _POINTS.fullmatch(line.text):
            items, end = _items(body, start, _POINTS)
            kind = _written(items)
            return Fixed(
                start, end, kind, None, float(sum(item.points for item in kind.rubric if item.points > 0))
            )
        if found := _ANSWER.fullmatch(line.text):
            return Fixed(start, start + 1, *_single(line.number, found[1]))
    return None


def refuse_second_answer(solution: Sequence[Line | Cell], first: Fixed | None) -> None:
    """It would be printed in the solution, and its question never asked."""
    forms = [
        _TASK,
        _POINTS,
        *[_ANSWER] * bool(first and first.end == first.start + 1 and first.key is not None),
    ]
    for line in solution:
        if isinstance(line, Line) and not line.literal and any(form.fullmatch(line.text) for form in forms):
            raise LineError(line.number, "This question already has its answer. Start another with ##.")


def _items(body: Sequence[Line | Cell], start: int, form: re.Pattern[str]) -> tuple[list[_Item], int]:
    """The list that starts there, and where it ends."""
    items: list[_Item] = []
    end = start
    for place, line in enumerate(body[start:], start):
        if isinstance(line, Cell):
            break
        if found := form.fullmatch(line.text):
            if not found[2]:
                raise LineError(line.number, "This item has no text. Write it after the brackets.")
            items.append(_Item(line.number, found[1], found[2]))
        elif not line.text:
            continue
        elif line.text[0].isspace() and not (
            _TASK.match(line.text.strip()) or _POINTS.match(line.text.strip())
        ):
            items[-1].below = f"{items[-1].below} {line.text.strip()}".strip()
        elif place == end or _TASK.match(line.text) or _POINTS.match(line.text) or line.text[0].isspace():
            raise LineError(
                line.number,
                "This line does not fit the list above. Write it as the other items are, indent it to explain "
                "the item above, or leave a blank line before the solution.",
            )
        else:
            break
        end = place + 1
    return items, end


def _options(items: list[_Item]) -> tuple[Kind[Any], Any]:
    texts = [item.text for item in items]
    for place, item in enumerate(items):
        if item.text in texts[:place]:
            raise LineError(item.number, "This option is there twice. Remove one.")
    if not 2 <= len(items) <= len(ascii_lowercase):
        raise LineError(items[0].number, f"Give 2 to {len(ascii_lowercase)} options, not {len(items)}.")
    words = [text.casefold().rstrip(".") for text in texts]
    opposites = next((pair for pair in _OPPOSITES if sorted(pair) == sorted(words)), None)
    named = dict(zip(words if opposites else ascii_lowercase, items, strict=False))
    options = opposites or {name: Prose.at(item.number, item.text) for name, item in named.items()}
    why = {name: Prose.at(item.number, item.below) for name, item in named.items() if item.below}
    match [name for name, item in named.items() if item.mark.strip()]:
        case []:
            raise LineError(items[0].number, "No option is ticked. Write [x] in front of the right one.")
        case [right]:
            return Choice(options, why), right
        case ticked:
            return Selection(options, why), ticked


def _written(items: list[_Item]) -> Written:
    rubric = [
        RubricItem(Fraction(item.mark.replace(",", ".")), f"{item.text} {item.below}".strip())
        for item in items
    ]
    if not any(item.points > 0 for item in rubric):
        raise LineError(items[0].number, "A rubric needs an item that earns points, such as [1].")
    return Written(rubric)


def _single(number: int, text: str) -> tuple[Kind[Any], Any]:
    """A number is asked for to as many decimals as it is written with."""
    text = text.replace("−", "-").removesuffix(".")
    for pair in _OPPOSITES:
        if text.casefold() in pair:
            return Choice(pair), text.casefold()
    if not (found := _NUMBER.fullmatch(text)):
        raise LineError(
            number,
            "After Answer: comes true, false, yes, no, or a number such as 0.95, 12 kg or 1.96 ± 0.01. "
            "For anything else, write a step in a cell.",
        )
    decimals = len(found[2] or found[3] or "")
    tolerance: dict[str, Any] = {"decimals": decimals} if decimals else {"whole": True}
    if found["within"]:
        tolerance = {"atol": float(found["within"])}
    return Number(unit=found["unit"] or "", **tolerance), float(found["value"])
