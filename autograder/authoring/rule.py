"""An author's function, called with arguments that are matched by name."""

import inspect
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path
from typing import Any

from autograder.authoring.advice import explained
from autograder.errors import AutograderError


class Rule:
    """A pure function of given data and earlier steps."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.name = function.__name__
        self.inputs = tuple(inspect.signature(function).parameters)
        self._pick = itemgetter(*self.inputs) if len(self.inputs) > 1 else None

    @property
    def line(self) -> int:
        """Where it starts in its file."""
        return int(getattr(getattr(self.function, "__code__", None), "co_firstlineno", 1))

    def __call__(self, values: Mapping[str, Any]) -> Any:
        if self._pick:
            return self.function(*self._pick(values))
        return self.function(values[self.inputs[0]]) if self.inputs else self.function()


def as_rule(function: Callable[..., Any]) -> Rule:
    return function if isinstance(function, Rule) else Rule(function)


class LineError(AutograderError):
    """A fault on a known line of a document."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Put what the engine refuses down to this line."""
    try:
        yield
    except Exception as error:
        raise on_line(line, error) from error


def on_line(line: int, error: Exception) -> Exception:
    """An error that already has its place keeps it."""
    if isinstance(error, LineError | ProblemError | SyntaxError):
        raise error
    return LineError(line, explained(error))


class ProblemError(AutograderError):
    """A fault in a problem's file, or data that it cannot solve."""


class blaming:  # noqa: N801 (used as a function, like contextlib.suppress)
    """Turn whatever an author's code raises into a message with the file and the line."""

    def __init__(self, path: Path | None, doing: str, line: int = 0) -> None:
        """`line` serves for a fault that arises outside the author's code."""
        self.path, self.doing, self.line = path, doing, line

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if not isinstance(error, (Exception, SystemExit)) or isinstance(error, ProblemError):
            return
        lines, cause = self._lines(error), explained(error)
        if isinstance(error, LineError):
            lines = self._lines(error.__cause__) or [error.line]
        if isinstance(error, SyntaxError):
            lines, cause = [error.lineno], f"SyntaxError: {error.msg}"
        line = lines[-1] if lines else self.line
        place = f"{self.path or 'the problem'}" + (f", line {line}" if line else "")
        raise ProblemError(f"{place}: {self.doing}: {cause}") from error

    def _lines(self, error: BaseException | None) -> list[int | None]:
        frames = traceback.extract_tb(error.__traceback__ if error else None)
        return [frame.lineno for frame in frames if frame.filename == str(self.path)]
