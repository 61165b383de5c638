"""The contract between an answer kind and everything that marks, prints or stores its values."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

V = TypeVar("V")


class Unreadable(Exception):
    """The text has no single meaning. The message says why, in a student's words."""


class Refused(Unreadable):
    """The text is past a limit or has no finite value, so no other reading of it is tried."""


class Question(NamedTuple):
    """What the student sees, as Markdown: the step's question, the LaTeX beside its box and the problem's text."""

    ask: str = ""
    symbol: str = ""
    text: str = ""


@dataclass(frozen=True)
class Kind(Generic[V]):  # No ABC, which would slow every isinstance. mypy enforces the abstract methods.
    """How one sort of answer is asked for, read and compared. Its values are immutable and hashable.

    A kind holds no key, so it is safe to show to students. Its fields are plain data.
    """

    name: ClassVar[str]
    needs_person: ClassVar[bool] = False

    def __post_init__(self) -> None:
        for name, given in vars(self).items():
            if type(self).__dataclass_fields__[name].type is bool and not isinstance(given, bool):
                raise ValueError(f"{name} must be true or false, not {given!r}.")

    def spec(self) -> dict[str, Any]:
        """The arguments that make this kind again, as JSON data, without the defaults."""
        return {name: list(value) if isinstance(value, tuple) else value for name, value in _given(self)}

    def with_tolerance(self, **tolerance: Any) -> Self:
        """The same kind with another tolerance: `with_tolerance(sigfigs=3)`."""
        raise ValueError(f"A {self.name} answer has no tolerance.")

    @abstractmethod
    def value(self, result: Any) -> V:
        """What a step returned, or what `dump` gave, as a value. ValueError if it is none, or not finite."""

    @abstractmethod
    def dump(self, value: V) -> Any:
        """The value as JSON data, at full precision."""

    @abstractmethod
    def read(self, text: str) -> V:
        """The value that a text which is not blank stands for. Raises nothing but `Unreadable`."""

    def read_reply(self, text: str, question: Callable[[], Question | str], key: V | None = None) -> V:
        """As `read`, but the text may lean on its question. Of several readings, the one nearest the key counts.

        The question is fetched only if need be. A text alone stands for its `ask`.
        """

        def asked() -> Question:
            return Question(given) if isinstance(given := question(), str) else given

        values = self.readings(text, asked)
        if key is None or len(values) == 1:
            return values[0]
        return min(values, key=lambda value: (not self.matches(value, key), self._distance(value, key)))

    def readings(self, text: str, question: Callable[[], Question]) -> list[V]:
        """Every ordinary reading of a reply. There is at least one, or `Unreadable` is raised."""
        try:
            return [self.read(text)]
        except Refused:
            raise
        except Unreadable:
            values = []
            for alone in self.standing_alone(text, question()):
                with suppress(Unreadable):
                    values += [self.read(alone)] if alone != text else []
            if not values:
                raise
            return values

    def standing_alone(self, text: str, question: Question) -> Iterable[str]:
        """Ways to write the text without leaning on the question: "2" for "2 crabs"."""
        return ()

    def _distance(self, value: V, key: V) -> float:
        if (aligned := self.align(value, key)) is None:
            return math.inf
        return math.dist(self.numbers(aligned), self.numbers(key))

    @abstractmethod
    def write(self, value: V, *, rounded: bool = True) -> str:
        """The value as a student would type it, rounded as asked or in full."""

    @abstractmethod
    def show(self, value: V, *, rounded: bool = True) -> str:
        """The value as inline Markdown with maths, rounded as asked or as it was read."""

    @abstractmethod
    def matches(self, value: V, key: V) -> bool:
        """Whether the value is within tolerance of the key."""

    @abstractmethod
    def neighbours(self, key: V, random: Random) -> Iterator[V]:
        """Plausible, admissible wrong values, for distractors and simulated slips. A finite stream."""

    @property
    @abstractmethod
    def hint(self) -> str:
        """What the sheet says beside the box, as inline Markdown: '3 decimals'."""

    def admits(self, value: V) -> bool:
        """Whether later steps can work with the value: a variance below 0 cannot be carried on."""
        return True

    def credit(self, value: V, key: V) -> Fraction:
        """The share of the points for a value that does not match."""
        return Fraction(0)

    def wrong_entries(self, value: V, key: V) -> str:
        """Which entries of a value that does not match are wrong, as plain text that gives no right one."""
        return ""

    def slip(self, value: V, key: V, typed: str = "") -> str | None:
        """Feedback for a slip that needs no author to name it. `typed` shows how many digits were written."""
        return None

    # Marking recomputes steps on ranges, so it sees a value as a shape with numbers in it.
    # A discrete value has none.

    def numbers(self, value: V) -> tuple[float, ...]:
        """The numbers in the value that are subject to rounding."""
        return ()

    def tolerances(self, value: V) -> tuple[float, ...]:
        """How far each of those numbers may be off."""
        return ()

    def with_numbers(self, value: V, numbers: Sequence[float]) -> V:
        """The value of the same shape with other numbers."""
        return value

    def align(self, value: V, key: V) -> V | None:
        """The same value in the key's shape, so that their numbers pair up. None if it has another shape."""
        return value if value == key else None


@lru_cache(maxsize=1024)
def _given(kind: Kind[Any]) -> list[tuple[str, Any]]:
    return [(f.name, value) for f in fields(kind) if (value := getattr(kind, f.name)) != f.default]
