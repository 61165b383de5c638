"""What every figure offers to a sheet."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from math import inf
from typing import TypeVar

from jinja2 import Environment

from autograder.errors import AutograderError, suggest

Size = tuple[float, float]
DEFAULT_SIZE: Size = (190, 150)

T = TypeVar("T")


class Figure(ABC):
    """A picture, its description for those who cannot see it, and its size in points."""

    def __init__(self, alt: str, size: Size) -> None:
        if not isinstance(alt, str) or not alt.strip():
            raise AutograderError("A figure needs alt text: say in a sentence what it shows.")
        self.alt = " ".join(alt.split())
        self.width, self.height = (round(length, 2) for length in checked_size(size))

    @abstractmethod
    def svg(self, environment: Environment) -> str:
        """One <svg> element, fit to be a file or to stand inline in a page beside others."""


def checked_size(size: Size) -> Size:
    if len(size) != 2 or not all(0 < length < inf for length in size):
        raise AutograderError(f"A figure's size is a positive (width, height) in points, not {size}.")
    return size


def choose(what: str, name: str, options: Mapping[str, T]) -> T:
    if name not in options:
        raise AutograderError(f"A figure has no {what} {name!r}. {suggest(str(name), options)}")
    return options[name]
