"""An author's function, called with arguments that are matched by name."""

import inspect
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from autograder.errors import AutograderError


class Rule:
    """A pure function of given data and earlier steps."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.name = function.__name__
        self.inputs = tuple(inspect.signature(function).parameters)

    def __call__(self, values: Mapping[str, Any]) -> Any:
        return self.function(*map(values.__getitem__, self.inputs))


class ProblemError(AutograderError):
    """A fault in a problem's file, or data that it cannot solve."""


@contextmanager
def blaming(path: Path | None, doing: str) -> Iterator[None]:
    """Turn whatever an author's code raises into a message with the file and the line."""
    try:
        yield
    except ProblemError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        cause = str(error) if isinstance(error, AutograderError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            lines, cause = [error.lineno], f"SyntaxError: {error.msg}"
        place = f"{path or 'the problem'}" + (f", line {lines[-1]}" if lines else "")
        raise ProblemError(f"{place}: {doing}: {cause}") from error
