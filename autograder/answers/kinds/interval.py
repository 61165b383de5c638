"""The two ends of an interval, such as a confidence interval."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from autograder.answers.arguments import finite, listed
from autograder.answers.kind import Question, Unreadable
from autograder.answers.numeric import Bounded
from autograder.answers.reading.arithmetic import scalar
from autograder.answers.reading.arrays import read_rows
from autograder.answers.reading.conventions import both_signs
from autograder.answers.reading.entries import labelled
from autograder.answers.reading.functions import apply
from autograder.answers.reading.labels import is_label, unchain
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.text import inside, normalize, outline, split

Ends: TypeAlias = tuple[float, float]

_MARGIN = regex(r"±|\+-")
_TO = regex(r"\bto\b")
_MEMBER = regex(r"∈|\bin\b")
_COMPARISON = regex("[<>]=?")
_WORDS = regex(r"^(?:from|between|(?:\d\d ?% )?(?:CI|confidence interval)) ", re.IGNORECASE)
_END_NAME = regex(
    r"(?i)(?:(?P<lower>lower|low|left|lwr|l[lb]?)|(?P<upper>upper|high|right|upr|u[lb]?))(?: end| bound| limit)?"
)
_R_HEADING = regex(
    r"^(?:[\d.]+ % [\d.]+ % ?\n ?(?:\(Intercept\)|[A-Za-z]\S*)?|\d+ percent confidence interval:)"
)


@dataclass(frozen=True, kw_only=True)
class Interval(Bounded[Ends]):
    """Written `[a, b]`, `(a, b)`, `a to b`, `m ± h` or `a < β < b`."""

    name = "interval"

    def value(self, result: Any) -> Ends:
        ends = [finite(end) for end in listed(result, "two ends")]
        if len(ends) != 2 or ends[0] > ends[1]:
            raise ValueError(f"An interval is its lower and then its upper end, not {result!r}.")
        return ends[0], ends[1]

    def dump(self, value: Ends) -> list[float]:
        return list(value)

    def read(self, text: str) -> Ends:
        return unchain(_R_HEADING.sub("", normalize(text)).strip(), _ordered_ends, self.matches)

    def standing_alone(self, text: str, question: Question) -> Iterator[str]:
        yield from super().standing_alone(text, question)
        if size := both_signs(normalize(text), question):
            yield f"-{size}, {size}"
        entries = labelled(normalize(text))
        ends = {_end_named(label): value for label, value in entries}
        if ends.keys() == {"lower", "upper"} and len(entries) == 2:
            yield (both := f"{ends['lower']} to {ends['upper']}")
            yield from super().standing_alone(both, question)

    def write(self, value: Ends, *, rounded: bool = True) -> str:
        return f"[{self.numeral(value[0], rounded)}, {self.numeral(value[1], rounded)}]"

    def show(self, value: Ends, *, rounded: bool = True) -> str:
        return rf"$[{self.typeset(value[0], rounded)}, {self.typeset(value[1], rounded)}]$"

    @property
    def hint(self) -> str:
        return f"lower and upper end; {self.precision}"

    def admits(self, value: Ends) -> bool:
        return value[0] <= value[1] and super().admits(value)

    def numbers(self, value: Ends) -> tuple[float, ...]:
        return value

    def with_numbers(self, value: Ends, numbers: Sequence[float]) -> Ends:
        return numbers[0], numbers[1]

    def align(self, value: Ends, key: Ends) -> Ends:
        return value


def _end_named(label: str) -> str | None:
    found = _END_NAME.fullmatch(label)
    return found.lastgroup if found else None


def _ordered_ends(text: str) -> Ends:
    ends = _ends(_WORDS.sub("", text))
    if len(ends) != 2:
        raise Unreadable("Give the two ends of the interval, with a comma between them.")
    if ends[0] > ends[1]:
        raise Unreadable("Write the lower end of the interval first.")
    return ends[0], ends[1]


def _ends(text: str) -> list[float]:
    if len(parts := split(text, _MEMBER)) == 2 and is_label(parts[0]):
        text = parts[1]
    body = inside(text) or text
    if len(parts := split(body, _MARGIN)) == 2:
        if parts[1].endswith("%") and not parts[0].endswith("%"):
            raise Unreadable("It is unclear what the margin is a percentage of. Give the two ends.")
        centre, margin = map(scalar, parts)
        return [apply(sign, [centre, margin]) for sign in "-+"]
    if len(parts := split(body, _TO)) == 2:
        return list(map(scalar, parts))
    signs = {"<", ">"} & set(outline(body))
    if len(signs) == 1 and len(parts := split(body, _COMPARISON)) == 3 and is_label(parts[1]):
        return list(map(scalar, parts[::2] if "<" in signs else parts[::-2]))
    if outline(text).replace("\0", "") in {"(]", "[)"}:
        text = f"[{text[1:-1]}]"
    return [end for row in read_rows(text, vector=True) for end in row]
