"""What statisticians write for a number where the question invites it: `p < .001`, `±2.074`, `3:1`."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Self

from autograder.answers import rounding
from autograder.answers.kind import Question, Unreadable
from autograder.answers.reading.arithmetic import DECIMAL, scalar
from autograder.answers.reading.labels import reads
from autograder.answers.reading.numerals import in_digits
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.prose import prose, tables
from autograder.answers.reading.text import normalize

SMALL_P = 0.001

_LEVELS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.02, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
_IN_EVERY_TABLE = (0.01, 0.05, 0.1)
_P = r"(?:p(?:[ -]?val(?:ue)?)?)"
_END = r"([^<>=]+?)"
_BOUNDS = [
    regex(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:{_END} ?<=? ?)?{_P}? ?<=? ?{_END}",
        rf"(?:{_P} )?(?:between {_END} and |)(?<=and ){_END}",
        rf"(?:{_P} (?:∈ ?|in ?)?)?[(\[]{_END}[,;] {_END}[)\]]",
        rf"(?:{_P} )?(?:from )?([\d.,%]+)(?: to | ?- ?)([\d.,%]+)",
    )
]
_DESCENDING = regex(rf"(?:{_END} ?>=? ?)?{_P}? ?>=? ?{_END}", re.IGNORECASE)
_P_VALUE = regex(r"(?i)(?<!each )\bp[ -]?value\b(?!s)")
_TABLE_IN_WORDS = regex(
    r"(?i)(?:\b[tF]|χ\S*|chi\S*|squared?|statistical|printed|distribution|values?)[ -]tables?\b"
    r"|\btables? of (?:the )?(?:critical|[tF]\b|χ|chi|Student)|\b(?:use|using|from|with) (?:a table|tables)\b"
)
_TWO_SIDED_TEST = regex(r"(?i)two[ -](?:sided|tailed)|≠|∣\w+∣|\bdiffer(?:s|ent) from")
_TWO_SIDED = regex(f"{_TWO_SIDED_TEST.pattern}|critical values|confidence interval")
_ONE_SIDED = regex(r"(?i)one[ -](?:sided|tailed)|H_?[1a] ?:[^.,]*[<>]")
_BOTH_SIGNS = regex(
    rf"(?:±|\+-) ?({DECIMAL})|\(?-([\d.]+)(?:,| and| or) \+?\2\)?|\+?([\d.]+)(?:,| and| or) -\3"
)
_ODDS = regex(
    r"(?i)(?P<lead>.*[=:] ?|[^\d]* )?(?<![\d.])([\d.]+)(?: ?: ?|[ -]to[ -])([\d.]+)(?: (?:on|in favou?r|(against)))?"
)
_QUANTITY = regex(r"log[ -]odds|probability|chance|(odds|\bratio\b)")
_ROUNDED_TO_A_COUNT = regex(
    r"(?i)(?:.*[=>] ?)?(\d+\.\d+),? ?(?:->|=>|→|⇒|so|thus|hence|round(?:ed|s)? (?:up |down )?to) ?(?:\w (?:>?=) )?(\d+)"
)
_LIMITS = [  # The words of a question, and the comparison that its answer may repeat.
    (regex(asking, re.IGNORECASE), regex(comparison, re.IGNORECASE))
    for asking, comparison in (
        (r"\b(?:smallest|minimum|fewest|least number)\b", r"^(?:[^\W\d]+ ?)?>= ?|^at least | or more$"),
        (r"\babove (?:what|which)\b", r"^(?:[^\W\d]+ ?)?>=? ?|^above "),
        (r"\bbelow (?:what|which)\b", r"^(?:[^\W\d]+ ?)?<=? ?|^below "),
    )
]
_ONE_IN = regex(r"(?<![\d.,])(\d+|[Oo]ne) (?:in|of) (\d[\d.]*)(?: chance)?$")


class Bound(float):
    """A p-value that is only said to lie between `low` and `high`. As a number, it is one of those values."""

    low: float
    high: float

    @classmethod
    def around(cls, number: float, low: float, high: float) -> Self:
        bound = cls(number)
        bound.low, bound.high = low, high
        return bound

    def holds(self, number: float) -> bool:
        return self.low <= number <= self.high

    def __str__(self) -> str:
        low, high = map(rounding.significant, (self.low, self.high))
        return f"p > {low}" if self.high == 1 else f"{low} < p < {high}" if self.low else f"p < {high}"


def p_value_bound(text: str, question: Callable[[], Question]) -> Bound | None:
    """The bound that a text gives, if it is as narrow as software or the problem's table reports."""
    if not (ends := _ends(normalize(text))) or not _asks_for_p_value(asked := question()):
        return None
    low, high = ends
    if (low == 0 and high <= SMALL_P) or _is_a_tables_bracket(low, high, _all_prose(asked)):
        return Bound.around((low + high) / 2, low, high)
    raise Unreadable("This bound is too wide. Give the p-value itself.")


def table_brackets(question: Question) -> list[Bound]:
    """All that the problem's printed table can say of the p-value that is asked for, from the smallest up."""
    text = _all_prose(question)
    if not (_asks_for_p_value(question) and (levels := _printed_levels(text))):
        return []
    sides = 2 if _TWO_SIDED_TEST.search(text) and not _ONE_SIDED.search(text) else 1
    ends = sorted({0, 1, *(round(sides * level, 9) for level in levels)})
    return [Bound.around((low + high) / 2, low, high) for low, high in pairwise(ends)]


def _all_prose(question: Question) -> str:
    return f"{prose(question.text)}\n{prose(question.ask)}"


def _asks_for_p_value(question: Question) -> bool:
    ask = prose(question.ask)
    names_p = question.symbol == "p" or re.search(r"(?i)(?:find|give|is) p[.?]", ask)
    return bool(
        _P_VALUE.search(ask) or (names_p and re.search("(?i)hypothes|H_0|p-value", _all_prose(question)))
    )


def _ends(text: str) -> tuple[float, float] | None:
    text = re.sub(rf"(?i)^({_P}) ?(?:[=:]|is\b) ?", r"\1 ", text)
    text = re.sub(r"(?i)less than|below|under", "<", re.sub(r"(?i)(?:greater|more) than|above", ">", text))
    if found := _DESCENDING.fullmatch(text):
        low, high = found[2], found[1] or "1"
    elif found := next(filter(None, (pattern.fullmatch(text) for pattern in _BOUNDS)), None):
        low, high = found[1] or "0", found[2]
    else:
        return None
    if not (reads(low.strip(), scalar) and reads(high.strip(), scalar)):
        return None
    ends = scalar(low.strip()), scalar(high.strip())
    return ends if 0 <= ends[0] < ends[1] <= 1 else None


def _is_a_tables_bracket(low: float, high: float, text: str) -> bool:
    """Whether the ends are tail areas of this or a fuller table, perhaps doubled, and skip no printed column."""
    printed = _printed_levels(text)
    if not (printed or _TABLE_IN_WORDS.search(text)):
        return False
    for sides in (1, 2):
        ends = {0, 1, *(round(sides * level, 9) for level in _LEVELS)}
        between = (round(sides * level, 9) for level in printed or _IN_EVERY_TABLE)
        if {round(low, 9), round(high, 9)} <= ends and not any(low < level < high for level in between):
            return True
    return False


def _printed_levels(text: str) -> list[float]:
    """The tail areas that head a table of critical values, if the text has one."""
    for table in filter(None, tables(text)):
        for line in (*table[:2], [row[0] for row in table]):
            found = re.findall(r"(\d*\.?\d+)(%?)", " ".join(line[1:]))
            numbers = [float(numeral) / (100 if percent else 1) for numeral, percent in found]
            levels = [round(min(number, 1 - number), 9) for number in numbers]
            if len(levels) > 1 and set(levels) <= set(_LEVELS):
                return levels
    return []


def both_signs(text: str, question: Question) -> str | None:
    """The size in `±2.074`, where a two-sided critical value is asked for."""
    if "critical" not in question.ask.lower():
        return None
    ask, setting = prose(question.ask), prose(question.text)
    sided = next((part for part in (ask, setting) if _TWO_SIDED.search(part) or _ONE_SIDED.search(part)), "")
    if not _TWO_SIDED.search(sided) or _ONE_SIDED.search(sided):
        return None
    found = _BOTH_SIGNS.fullmatch(re.sub(r"^[^\W\d][\w^* /]*= ?", "", text))
    return next(filter(None, found.groups())) if found else None


def as_counts(text: str, question: Question) -> Iterator[str]:
    """The count in `94.2, so 95`."""
    if (found := _ROUNDED_TO_A_COUNT.fullmatch(text)) and abs(float(found[1]) - int(found[2])) < 1:
        yield found[2]


def as_limits(text: str, question: Question) -> Iterator[str]:
    """The number in `n ≥ 95` or `λ > 2.85`, where the question asks for the end of just that range."""
    for asking, comparison in _LIMITS:
        if asking.search(question.ask):
            yield comparison.sub("", text, count=1)


def as_fractions(text: str, question: Question) -> Iterator[str]:
    """The text with a fraction for odds such as `3:1`, or for a chance such as `1 in 4`."""
    ask = prose(question.ask)
    if not _asks_for_odds(ask):
        if found := _ONE_IN.search(text):
            yield f"{text[: found.start()]}{in_digits(found[1])}/{found[2]}"
    elif found := _ODDS.fullmatch(text):
        terms = (found[3], found[2]) if found[4] and "against" not in ask else (found[2], found[3])
        yield (found["lead"] or "") + "/".join(terms)


def _asks_for_odds(ask: str) -> bool:
    """Goes by the last sentence that names odds or a probability, since earlier ones give the data."""
    for sentence in reversed(ask.lower().split(". ")):
        if found := re.search(r"\b(?:to|into|as) (odds)", sentence) or _QUANTITY.search(sentence):
            return bool(found[1])
    return False
