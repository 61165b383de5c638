"""An answer in words, which waits for a person."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from autograder.answers.kind import Kind, Refused
from autograder.answers.markdown import escaped

MAX_LENGTH = 20_000


@dataclass(frozen=True)
class Written(Kind[str]):
    """The key is a model answer, in Markdown."""

    name = "written"
    needs_person = True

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
        return "in your own words"
