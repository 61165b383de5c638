"""Why the desk refuses what a marker entered."""

from collections.abc import Iterator
from contextlib import contextmanager

from autograder.errors import AutograderError

MAX_TEXT = 2000


class BadEntry(AutograderError):
    """`field` names the entry at fault, such as 'points'."""

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


class Changed(AutograderError):
    """What a decision is about has changed since it was shown."""


@contextmanager
def entry(field: str) -> Iterator[None]:
    """A fault in the block is this entry's."""
    try:
        yield
    except (AutograderError, ValueError) as error:
        raise BadEntry(str(error), field) from error


def within_limit(text: str, field: str) -> str:
    if len(text := text.strip()) > MAX_TEXT:
        raise BadEntry(f"That is longer than {MAX_TEXT} characters.", field)
    return text
