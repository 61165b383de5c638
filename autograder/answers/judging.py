"""The checkers alone: one typed answer against one key."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from autograder.answers import rounding
from autograder.answers.arguments import listed
from autograder.answers.formulas.expression import Expression
from autograder.answers.kind import Kind, Question, Unreadable, V
from autograder.answers.kinds.factorization import Factorization
from autograder.answers.kinds.number import Number
from autograder.answers.kinds.region import Region
from autograder.answers.numeric import TOLERANCES
from autograder.answers.reading.conventions import Bound
from autograder.answers.reading.text import is_blank
from autograder.answers.specs import from_spec
from autograder.errors import AutograderError


@dataclass(frozen=True)
class Judgement:
    """The verdict is correct, incorrect, unreadable, blank or review. The other two are plain text."""

    verdict: str
    read_as: str = ""
    reason: str = ""


def plain(kind: Kind[V], value: V) -> str:
    """A value as it was read, as plain text without float noise."""
    numbers = () if isinstance(value, (Expression, Bound)) else kind.numbers(value)  # These keep their form.
    tidy = tuple(float(rounding.significant(number, 14)) for number in numbers)
    return kind.write(value if tidy == numbers else kind.with_numbers(value, tidy), rounded=False)


def judge(spec: Mapping[str, Any], answer: str) -> Judgement:
    """Judges an answer by a kind's spec that also holds the key. A bad spec raises AutograderError."""
    try:
        kind, key = _kind_and_key(spec)
    except ValueError as error:
        raise AutograderError(f"Bad spec: {error}") from None
    if not isinstance(answer, str):
        raise AutograderError(f"The answer must be text, not {answer!r}.")
    if is_blank(answer):
        return Judgement("blank", reason="Nothing was written.")
    try:
        if "condition" in spec:
            value = max(kind.readings(answer, Question), key=key.__contains__)
        else:
            value = kind.read_reply(answer, Question, key)
    except Unreadable as error:
        return Judgement("unreadable", reason=str(error))
    read_as = plain(kind, value)
    if kind.needs_person:
        return Judgement("review", read_as, "A person marks this answer.")
    if "condition" in spec:
        # A region does not keep whether its ends are strict, so a person decides on those.
        if value in key.boundaries:
            return Judgement("review", read_as, "It lies on a boundary of the condition.")
        if value in key:
            return Judgement("correct", read_as, "It meets the condition.")
        return Judgement("incorrect", read_as, "It does not meet the condition.")
    if kind.matches(value, key):
        return Judgement("correct", read_as, "It matches the key.")
    reason = kind.slip(value, key, answer) or kind.wrong_entries(value, key) or "It does not match the key."
    return Judgement("incorrect", read_as, reason)


def _kind_and_key(spec: Mapping[str, Any]) -> tuple[Kind[Any], Any]:
    if not isinstance(spec, Mapping):
        raise ValueError(f"Expected an object with a kind and a value, not {spec!r}.")
    keys = {name: spec[name] for name in ("value", "edges", "condition") if name in spec}
    kind = from_spec({name: given for name, given in spec.items() if name not in keys})
    if isinstance(kind, Factorization) and keys.keys() == {"edges"}:
        parents: dict[str, list[str]] = {}
        for edge in listed(keys["edges"], "edges"):
            if len(ends := listed(edge, "a parent and a child")) != 2:
                raise ValueError(f"An edge is a parent and a child, not {edge!r}.")
            parents.setdefault(str(ends[1]), []).append(ends[0])
        return kind, kind.value(parents)
    if isinstance(kind, Number) and keys.keys() == {"condition"}:
        if spec.keys() & TOLERANCES.keys():
            raise ValueError("A condition takes no tolerance.")
        return kind, Region().value(keys["condition"])
    if kind.needs_person and not keys:
        return kind, ""
    if keys.keys() != {"value"}:
        raise ValueError("Give the key in the field 'value', and only there.")
    return kind, kind.value(keys["value"])
