"""One number."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass

from autograder.answers import rounding
from autograder.answers.arguments import check_unit, distinct_names, finite
from autograder.answers.kind import Question, Refused, Unreadable
from autograder.answers.markdown import escaped
from autograder.answers.numeric import TOLERANCES, Bounded
from autograder.answers.reading.arithmetic import DECIMAL, scalar
from autograder.answers.reading.arrays import read_rows
from autograder.answers.reading.conventions import (
    Bound,
    as_counts,
    as_fractions,
    as_limits,
    both_signs,
    p_value_bound,
)
from autograder.answers.reading.functions import ON_REQUEST
from autograder.answers.reading.labels import sides, unchain
from autograder.answers.reading.nouns import without_counted_noun
from autograder.answers.reading.numerals import in_digits, plain_numerals
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.reasons import without_idle_remark
from autograder.answers.reading.text import inside, normalize
from autograder.answers.reading.units import without_unit

_DECIMAL = regex(DECIMAL)
_EVALUATED = regex(rf"{DECIMAL}(?:[*xX]10\^[-+]?\d+)?(?:%|percent)?")
_FRACTION = regex(r"[-+]?(?:\(\d+\+)?\(*(\d+)\)?/\(?(\d+)\)*")
_CONSTANT_AS_NAME = regex(r"(?:e|pi|π)(?: ?\(\w+\))?")  # A residual or a prior.
_ALSO_AS_PERCENTAGE = regex(r"(?<![^ =])(0?\.\d+) \(([\d.]+ ?%)\)$")
_PRINTOUT = regex(r"(?:array|tensor)\(|\S+ ?\n ?\S+$")
_THOUSANDS = regex(r"-?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Number(Bounded[float]):
    """A number. `plain` refuses arithmetic left undone, and `allow` names extra functions such as pnorm.

    `whole` is for counts. They are exact by default, and `1,250` has only one reading.
    """

    name = "number"

    _: KW_ONLY
    unit: str = ""
    whole: bool = False
    plain: bool = False
    allow: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.whole and all(getattr(self, name) is unset for name, unset in TOLERANCES.items()):
            object.__setattr__(self, "exact", True)
        super().__post_init__()
        check_unit(self.unit)
        if self.allow != ():
            object.__setattr__(self, "allow", distinct_names(self.allow, "functions to allow"))
            if not set(self.allow) <= ON_REQUEST.keys():
                raise ValueError(f"allow takes only {', '.join(ON_REQUEST)}, not {self.allow!r}.")

    value = staticmethod(finite)

    def dump(self, value: float) -> float:
        return value

    def read(self, text: str) -> float:
        text = normalize(text)
        if _DECIMAL.fullmatch(text):
            return scalar(text)
        if text.endswith("%)"):
            text = _ALSO_AS_PERCENTAGE.sub(r"\2 = \1", text)
        number = unchain(text, self._side, self.close, _CONSTANT_AS_NAME.fullmatch)
        if self.plain and not _is_evaluated(self._bare(sides(text)[-1])):
            raise Unreadable("Work the answer out, and give it as a plain number.")
        return number

    def _side(self, text: str) -> float:
        if _PRINTOUT.match(text):
            rows = read_rows(text, vector=True)
            if len(rows) > 1 or len(rows[0]) > 1:
                raise Unreadable("This lists several values. Give one.")
            return rows[0][0]
        return scalar(self._bare(text), tuple(self.allow))

    def _bare(self, text: str) -> str:
        text = without_unit(text, self.unit) if self.unit else text
        return text.replace(",", "") if self.whole and _THOUSANDS.fullmatch(text) else in_digits(text)

    def read_reply(
        self, text: str, question: Callable[[], Question | str], key: float | None = None
    ) -> float:
        if _DECIMAL.fullmatch(text):  # Most answers are.
            return self.read(text)
        value = super().read_reply(text, question, key)
        # Later steps go on from a true bound as they would from the key.
        if isinstance(value, Bound) and key is not None and value.holds(key):
            return Bound.around(key, value.low, value.high)
        return value

    def readings(self, text: str, question: Callable[[], Question]) -> list[float]:
        try:
            return self._bound_or_numbers(text, question)
        except Refused:
            raise
        except Unreadable:
            if answer := without_idle_remark(normalize(text)):
                with suppress(Unreadable):
                    return self._bound_or_numbers(answer, question)
            raise

    def _bound_or_numbers(self, text: str, question: Callable[[], Question]) -> list[float]:
        bound = p_value_bound(text, question)  # It comes first, since 0.01-0.05 is then no difference.
        return super().readings(text, question) if bound is None else [bound]

    def _spellings(self, text: str, question: Callable[[], Question]) -> list[str]:
        return [text] if self.whole and _THOUSANDS.fullmatch(text) else super()._spellings(text, question)

    def standing_alone(self, text: str, question: Question) -> Iterator[str]:
        text = normalize(text)
        counted = f". How many {self.unit}?" if self.whole and len(self.unit.split()) == 2 else ""
        if question.ask or counted:
            yield without_counted_noun(text, question.ask + counted)
        yield from super().standing_alone(text, question)
        yield from (as_counts if self.whole else as_fractions)(text, question)
        yield from as_limits(text, question)
        if size := both_signs(text, question):
            yield from (size, f"-{size}")

    def write(self, value: float, *, rounded: bool = True) -> str:
        if isinstance(value, Bound):
            return str(value)
        if rounded and self.exact and (fraction := rounding.simple_fraction(value)):
            return str(fraction)
        return self.numeral(value, rounded)

    def show(self, value: float, *, rounded: bool = True) -> str:
        if isinstance(value, Bound):
            return f"${value}$"
        number = rounding.latex(self.write(value)) if rounded else self.typeset(value, rounded=False)
        return f"${number}$ {escaped(self.unit)}".rstrip()

    @property
    def precision(self) -> str:
        return "whole number" if self.whole and self.exact else super().precision

    @property
    def hint(self) -> str:
        unit = self.unit if self.unit.startswith("per ") else f"in {self.unit}"
        parts = [self.unit and escaped(unit), self.plain and "worked out", self.precision]
        return "; ".join(part for part in parts if part)

    def numbers(self, value: float) -> tuple[float, ...]:
        return (value,)

    def tolerances(self, value: float) -> tuple[float, ...]:
        return (self.tolerance(value),)

    def with_numbers(self, value: float, numbers: Sequence[float]) -> float:
        return numbers[0]

    def align(self, value: float, key: float) -> float:
        return value

    def matches(self, value: float, key: float) -> bool:
        return value.holds(key) if type(value) is Bound else self.close(value, key)

    def slip(self, value: float, key: float, typed: str = "") -> str | None:
        return None if isinstance(value, Bound) else super().slip(value, key, typed)


def _is_evaluated(text: str) -> bool:
    """A decimal, a percentage, scientific notation or a fraction in lowest terms."""
    text = plain_numerals(text if "/" in text else inside(text) or text).replace(" ", "")
    if fraction := _FRACTION.fullmatch(text):
        mixed_or_simple = "+" not in text[1:] or int(fraction[1]) < int(fraction[2])
        return mixed_or_simple and math.gcd(int(fraction[1]), int(fraction[2])) == 1
    return bool(_EVALUATED.fullmatch(re.sub(r"\^[({]([-+]?\d+)[)}]", r"^\1", text)))
