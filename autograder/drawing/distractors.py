"""Turns a step into multiple choice."""

from collections.abc import Iterator
from itertools import chain
from random import Random
from typing import Any

from autograder.answers import Choice, Kind, Unreadable
from autograder.authoring import Variant
from autograder.drawing.fairness import could_pass, honest_trail, mistaken_values
from autograder.errors import AutograderError


def offer_choices(variant: Variant, name: str, count: int, random: Random) -> None:
    """Ask the step with `count` options, or as many as it has clearly wrong values for."""
    kind = variant.kinds[name]
    if kind.needs_person:
        raise AutograderError(f"{variant.problem.id}.{name} is a written answer, so it has no choices.")
    if not isinstance(kind, Choice):
        variant.options[name] = tuple(choices(variant, name, count, random))


def choices(variant: Variant, name: str, count: int, random: Random) -> dict[str, Any]:
    """The key and the wrong values in random order, by their texts.

    The key's rank among the values is drawn first, so that it gives nothing away. The places below and
    above it then go to named mistakes first.
    """
    kind = variant.kinds[name]
    right = kind.write(variant.key[name])
    wrong = _wrong_answers(variant, name, count, random)
    values = wrong | {right: _as_read(kind, variant.key[name], right)}
    wanted = min(count - 1, len(wrong))
    if size := kind.numbers(values[right]):
        below = [text for text, value in wrong.items() if kind.numbers(value) < size]
        above = [text for text in wrong if text not in below]
        rank = random.randint(max(0, wanted - len(above)), min(wanted, len(below)))
        options = [right, *below[:rank], *above[: wanted - rank]]
    else:
        options = [right, *list(wrong)[:wanted]]
    random.shuffle(options)
    return {text: values[text] for text in options}


def _wrong_answers(variant: Variant, name: str, count: int, random: Random) -> dict[str, Any]:
    """Distinct answers that no honest rounding leads to, by their text. Named mistakes come first."""
    step, kind, honest = variant.problem.steps[name], variant.kinds[name], honest_trail(variant)
    named = [value for _, value in mistaken_values(variant, step)]
    random.shuffle(named)
    found: dict[str, Any] = {}
    ranked = bool(kind.numbers(variant.key[name]))
    candidates: Iterator[Any] = chain(named, kind.neighbours(variant.key[name], random))
    if brackets := variant.brackets(name):
        # A reader of the table can't tell the key from another value between the same two columns.
        own = [bracket for bracket in brackets if could_pass(honest, step, bracket)]
        spread = [random.uniform(bracket.low, bracket.high) for bracket in brackets * 2]
        candidates = (p for p in named + spread if not any(each.holds(float(kind.write(p))) for each in own))
    for candidate in candidates:
        text = kind.write(candidate)
        try:
            value = _as_read(kind, candidate, text)
        except Unreadable:
            continue
        if not kind.admits(value) or could_pass(honest, step, value):
            continue
        if not any(kind.matches(value, other) for other in found.values()):
            found[text] = value
        if len(found) == count - 1 and not ranked:
            break
    return found


def _as_read(kind: Kind[Any], value: Any, text: str) -> Any:
    """What the value's text stands for. Only numbers change when they are written."""
    return kind.read(text) if kind.numbers(value) else value
