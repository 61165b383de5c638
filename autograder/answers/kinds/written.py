"""An answer in words, which waits for a person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from autograder.answers.kind import Kind, Refused
from autograder.answers.markdown import escaped

MAX_LENGTH = 20_000


class RubricItem(NamedTuple):
    """Something that a marker looks for. Its points are on the scale of the step's own."""

    points: Fraction
    text: str


@dataclass(frozen=True)
class Written(Kind[str]):
    """The key is a model answer, in Markdown. The rubric is as secret as the key. A sketch is drawn, not typed."""

    name = "written"
    needs_person = True

    rubric: Sequence[RubricItem] = field(default=(), repr=False)
    sketch: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            items = tuple(RubricItem(Fraction(str(points)), text.strip()) for points, text in self.rubric)
        except (TypeError, ValueError, AttributeError, ZeroDivisionError):
            raise ValueError(f"rubric must be a list of (points, text), not {self.rubric!r}.") from None
        object.__setattr__(self, "rubric", items)

    def spec(self) -> dict[str, Any]:
        items = [[str(points), text] for points, text in self.rubric]
        return super().spec() | ({"rubric": items} if items else {})

    def value(self, result: Any) -> str:
        if not isinstance(result, str):
            raise ValueError(f"Expected a model answer as text, not {result!r}.")
        return result.strip()

    def dump(self, value: str) -> str:
        return value

    def read(self, text: str) -> str:
        if len(text) > MAX_LENGTH:
            raise Refused(f"The answer is longer than {MAX_LENGTH} characters.")
        return text.strip()

    def write(self, value: str, *, rounded: bool = True) -> str:
        return value

    def show(self, value: str, *, rounded: bool = True) -> str:
        """A model answer is the author's Markdown, but what was read is a student's text."""
        return value if rounded else escaped(value)

    def matches(self, value: str, key: str) -> bool:
        return False

    def neighbours(self, key: str, random: Random) -> Iterator[str]:
        return iter(())

    @property
    def hint(self) -> str:
        return "a sketch" if self.sketch else "in your own words"
