"""One option, or any number of options, from a list."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from random import Random
from string import ascii_uppercase
from typing import Any, Self, TypeAlias

from autograder.answers import shares
from autograder.answers.arguments import distinct_names
from autograder.answers.kind import Kind, Question, Unreadable, V
from autograder.answers.kinds.sets import Members, members_alone, read_members, subset, toggled
from autograder.answers.markdown import escaped
from autograder.answers.reading.aliases import option_names
from autograder.answers.reading.choices import read_option
from autograder.answers.reading.names import lookup, words
from autograder.answers.reading.nouns import without_counted_noun, without_naming_noun
from autograder.answers.reading.prose import prose
from autograder.answers.reading.reasons import with_bracket
from autograder.answers.reading.synonyms import check_letters, letter_of_statement, without_own_statement
from autograder.answers.reading.text import normalize

Texts: TypeAlias = Mapping[str, str] | tuple[tuple[str, str], ...]

SCORINGS = ("right-minus-wrong", "per-option", "all-or-nothing")
_TRUTH = {1: ("1", "yes", "true"), 0: ("0", "no", "false")}


@dataclass(frozen=True)
class WithOptions(Kind[V]):
    """A list of options is shown by name. A dict from names to statements is shown as (A), (B), ….

    `why` explains options in the worked solution, so it is secret.
    """

    options: Sequence[str] | Mapping[str, str]
    why: Texts = field(default=(), repr=False)
    _: KW_ONLY
    statements: Texts = ()  # Where a dict of options leaves its statements.

    def __post_init__(self) -> None:
        if isinstance(self.options, Mapping):
            object.__setattr__(self, "statements", self.options)
            object.__setattr__(self, "options", list(self.options))
        object.__setattr__(self, "options", distinct_names(self.options, "options"))
        if not 2 <= len(self.options) <= len(ascii_uppercase):
            raise ValueError(f"Give 2 to {len(ascii_uppercase)} options, not {len(self.options)}.")
        for name in ("why", "statements"):
            object.__setattr__(self, name, self._by_option(getattr(self, name), name))
        if self.statements and len(self.statements) < len(self.options):
            raise ValueError("Every option needs a statement.")
        lookup(self._typed)

    def _by_option(self, given: Any, what: str) -> tuple[tuple[str, str], ...]:
        if not isinstance(given, Mapping | tuple):
            raise ValueError(f"{what} must be a dict from options to text, not {given!r}.")
        texts = {str(name): text for name, text in dict(given).items()}
        for name, text in texts.items():
            if name not in self.options or not isinstance(text, str):
                raise ValueError(f"{what} must give text for options, but has {name!r}: {text!r}.")
        return tuple((name, texts[name]) for name in self.options if name in texts)

    def spec(self) -> dict[str, Any]:
        # Lists of pairs would be harder to read, and the order is that of the options.
        pairs = {"why": self.why, "statements": self.statements}
        return super().spec() | {name: dict(texts) for name, texts in pairs.items() if texts}

    @property
    def lettered(self) -> bool:
        return bool(self.statements)

    @property
    def _typed(self) -> tuple[str, ...]:
        return tuple(ascii_uppercase[: len(self.options)] if self.lettered else self.options)

    @property
    def entries(self) -> tuple[tuple[str, str], ...]:
        """For each option, what a student types for it and its label as Markdown."""
        labels = dict(self.statements).values() if self.lettered else map(escaped, self.options)
        return tuple(zip(self._typed, labels, strict=True))

    def explain(self, name: str) -> str:
        """Why the option is right or wrong, or nothing."""
        return dict(self.why).get(name, "")

    def arranged(self, names: Sequence[str]) -> Self:
        """The same kind with its options in this order."""
        if sorted(names) != sorted(self.options):
            raise ValueError(f"{names!r} is not an order of the options {self.options!r}.")
        return replace(self, options=tuple(names))

    def _name(self, typed: str) -> str:
        return list(self.options)[self._typed.index(typed)]

    def _is_option(self, phrase: tuple[str, ...]) -> bool:
        return bool(lookup(self._typed).named(phrase))

    def _entry(self, name: str) -> tuple[str, str]:
        return self.entries[list(self.options).index(name)]

    def matches(self, value: V, key: V) -> bool:
        return value == key


@dataclass(frozen=True)
class Choice(WithOptions[str]):
    """Exactly one option. The value is its name. `synonyms` maps further phrases to the options they mean."""

    name = "choice"

    _: KW_ONLY
    synonyms: Texts = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.synonyms, Mapping | tuple):
            raise ValueError(f"synonyms must be a dict from phrases to options, not {self.synonyms!r}.")
        object.__setattr__(self, "synonyms", tuple(dict(self.synonyms).items()))
        for phrase, name in dict(self.synonyms).items():
            if not isinstance(phrase, str) or name not in self.options:
                raise ValueError(f"synonyms must give options for phrases, but has {phrase!r}: {name!r}.")
        if self.synonyms:
            lookup((*self._typed, *dict(self.synonyms)))

    def spec(self) -> dict[str, Any]:
        return super().spec() | ({"synonyms": dict(self.synonyms)} if self.synonyms else {})

    def value(self, result: Any) -> str:
        result = result.item() if getattr(result, "ndim", None) == 0 else result
        if isinstance(result, str | int) and str(result) in self.options:
            return str(result)
        for option in self.options if isinstance(result, int) else ():
            if option.casefold() in _TRUTH.get(result, ()):
                return option
        raise ValueError(f"{result!r} is not among the options {', '.join(self.options)}.")

    def dump(self, value: str) -> str:
        return value

    def read(self, text: str) -> str:
        return self._read(normalize(text), ())

    def readings(self, text: str, question: Callable[[], Question]) -> list[str]:
        text = normalize(text)
        # In "model B", the letter may be the model's and not the option's.
        if self.lettered or self._is_option(words(text)):
            return [self._read(text, ())]
        asked = question()
        names = option_names(prose(f"{asked.text}\n\n{asked.ask}"), self._typed)
        try:
            return [self._read(text, names)]
        except Unreadable:
            answer, remark = with_bracket(text) or (text, "")
            alone = without_naming_noun(answer, asked.ask, self.options)
            if any(map(str.isdigit, self.options)):
                alone = without_counted_noun(alone, asked.ask)
            with suppress(Unreadable):
                return [self._read(f"{alone} ({remark})" if remark else alone, names)]
            raise

    def _read(self, text: str, names: tuple[tuple[str, str], ...]) -> str:
        """`names` pairs the phrases that the problem's text has for options with those options."""
        synonyms = tuple((phrase, self.write(name)) for phrase, name in dict(self.synonyms).items())
        if self.lettered:
            if copied := letter_of_statement(text, self.entries):
                return self._name(copied)
            check_letters(text, self.entries)
            text = without_own_statement(text, self.entries)
        return self._name(read_option(text, self._typed, synonyms, names))

    def write(self, value: str, *, rounded: bool = True) -> str:
        return self._entry(value)[0]

    def show(self, value: str, *, rounded: bool = True) -> str:
        typed, label = self._entry(value)
        return f"({typed}) {label}" if self.lettered else label

    def neighbours(self, key: str, random: Random) -> Iterator[str]:
        return (option for option in random.sample(list(self.options), len(self.options)) if option != key)

    @property
    def hint(self) -> str:
        return "one letter" if self.lettered else "choose one"


@dataclass(frozen=True)
class Selection(WithOptions[Members]):
    """Any number of options, none included. `scoring` is one of `SCORINGS`."""

    name = "selection"

    scoring: str = SCORINGS[0]

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.scoring not in SCORINGS:
            raise ValueError(f"scoring must be one of {', '.join(SCORINGS)}, not {self.scoring!r}.")

    def value(self, result: Any) -> Members:
        return subset(result, list(self.options))

    def dump(self, value: Members) -> list[str]:
        return [name for name in self.options if name in value]

    def read(self, text: str) -> Members:
        plain = normalize(text)
        if self.lettered:
            check_letters(plain, self.entries)
        phrase = words(plain.casefold())
        if " ".join(phrase) in {"all", "all of them", "all of the above"} and not self._is_option(phrase):
            return frozenset(self.options)
        return frozenset(map(self._name, read_members(text, self._typed)))

    def standing_alone(self, text: str, question: Question) -> list[str]:
        return [members_alone(text, "" if self.lettered else question.ask, self._typed)]

    def write(self, value: Members, *, rounded: bool = True) -> str:
        nothing = "{}" if self._is_option(("none",)) else "none"
        return ", ".join(self._entry(name)[0] for name in self.dump(value)) or nothing

    def show(self, value: Members, *, rounded: bool = True) -> str:
        return escaped(self.write(value))

    def credit(self, value: Members, key: Members) -> Fraction:
        total = len(self.options)
        if self.scoring == "per-option":
            share = Fraction(total - len(value ^ key), total)
            # Ticking all or none earns at most what tossing a coin for each option would.
            return share if 0 < len(value) < total or value == key else min(share, Fraction(1, 2))
        if self.scoring == "all-or-nothing":
            return Fraction(value == key)
        return shares.right_minus_wrong(value, key, total)

    def wrong_entries(self, value: Members, key: Members) -> str:
        extra = [self._entry(name)[0] for name in self.dump(value - key)]
        return shares.wrong_members(extra, len(key - value), "option")

    def neighbours(self, key: Members, random: Random) -> Iterator[Members]:
        return toggled(key, list(self.options), random)

    @property
    def hint(self) -> str:
        return f"{'the letters of all' if self.lettered else 'all'} that apply, or “none”"
