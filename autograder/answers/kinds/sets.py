"""A set of names from a known universe."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, TypeAlias

from autograder.answers import shares
from autograder.answers.arguments import distinct_names, listed
from autograder.answers.kind import Kind, Question
from autograder.answers.markdown import escaped
from autograder.answers.reading.labels import unchain
from autograder.answers.reading.names import lookup, words
from autograder.answers.reading.nouns import without_naming_noun
from autograder.answers.reading.numerals import in_digits
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.reasons import is_hedge, is_reason, with_bracket
from autograder.answers.reading.text import normalize

Members: TypeAlias = frozenset[str]

_ALL = regex(r"all (\w+)(?: of them)?|both", re.IGNORECASE)
_PLUS = regex(r"(?<=\w) ?\+ ?(?=[^\W\d])")
_RANGE = regex(r"(?<![\w.-])(?<!- )(\d{1,2})(?: ?- ?| to | through )(\d{1,2})(?![\w.]| ?-)")


@dataclass(frozen=True)
class Set(Kind[Members]):
    """Any order and letter case."""

    name = "set"

    universe: Sequence[str]

    def __post_init__(self) -> None:
        object.__setattr__(self, "universe", distinct_names(self.universe, "members of the universe"))
        if not self.universe:
            raise ValueError("The universe needs a member.")
        lookup(self.universe)

    def value(self, result: Any) -> Members:
        return subset(result, self.universe)

    def dump(self, value: Members) -> list[str]:
        return [name for name in self.universe if name in value]

    def read(self, text: str) -> Members:
        return read_members(text, tuple(self.universe))

    def standing_alone(self, text: str, question: Question) -> list[str]:
        return [members_alone(text, question.ask, tuple(self.universe))]

    def write(self, value: Members, *, rounded: bool = True) -> str:
        return "{" + ", ".join(self.dump(value)) + "}"

    def show(self, value: Members, *, rounded: bool = True) -> str:
        return escaped(self.write(value)) if value else r"$\emptyset$"

    def matches(self, value: Members, key: Members) -> bool:
        return value == key

    def credit(self, value: Members, key: Members) -> Fraction:
        return shares.of_members(value, key, len(self.universe))

    def wrong_entries(self, value: Members, key: Members) -> str:
        return shares.wrong_members(self.dump(value - key), len(key - value), "member")

    def neighbours(self, key: Members, random: Random) -> Iterator[Members]:
        return toggled(key, self.universe, random)

    @property
    def hint(self) -> str:
        return "a set, in any order"


def subset(result: Any, universe: Sequence[str]) -> Members:
    members = frozenset(map(str, listed(result, "names")))
    if strangers := members.difference(universe):
        raise ValueError(f"{min(strangers)!r} is not among {', '.join(universe)}.")
    return members


def read_members(text: str, universe: tuple[str, ...]) -> Members:
    names, text = lookup(universe), normalize(text)
    if all(name or word in "{}," for word, name in names.scan(words(text))):
        return names.members(text)  # A name may itself hold "=" or "is".
    return unchain(text, names.members, frozenset.__eq__, lambda side: len(side) == 1 and "{" in text)


def members_alone(text: str, question: str, universe: tuple[str, ...]) -> str:
    """The text as a plain list, from shorthand such as "tests 1-4", "C+D" and "all three"."""
    text = normalize(text)
    answer, remark = with_bracket(text) or (text, "")
    if is_reason(remark, coded=False) and not is_hedge(remark):
        parts = answer, re.sub(r"\ba (?=[a-z])", "", remark)
        given, mentioned = ({name for _, name in lookup(universe).scan(words(part))} for part in parts)
        text = answer if mentioned - {None} <= given else text
    text = without_naming_noun(text, question, universe)
    text = re.sub(r"(?i)^at |#(?=\d)", "", text)
    if (every := _ALL.fullmatch(text)) and in_digits(every[1] or "2") == str(len(universe)):
        return ", ".join(universe)
    if any(re.search(r"[-+]", name) for name in universe):
        return text
    return _RANGE.sub(_counted_out, _PLUS.sub(", ", text))


def _counted_out(found: re.Match[str]) -> str:
    return ", ".join(map(str, range(int(found[1]), int(found[2]) + 1))) or found[0]


def toggled(key: Members, universe: Sequence[str], random: Random) -> Iterator[Members]:
    """Sets one or two members off. The first three make a square with the key, so that it is no centre."""
    order = random.sample(list(universe), len(universe))
    for index, name in enumerate(order):
        yield key ^ {name}
        yield from (key ^ {name, earlier} for earlier in order[:index])
