"""An author's function, called with arguments that are matched by name."""

import inspect
import re
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path
from typing import Any

from autograder.errors import AutograderError, nearest, suggest

_WRONG_ARGUMENT = re.compile(r"(\w+)\.__init__\(\) got an unexpected keyword argument '(\w+)'")
_FIXES = {
    "ZeroDivisionError": "If only some draws lead to this, rule them out with require(…).",
    "IndexError": "Python counts from 0, so x[0] is the first entry and x[-1] the last.",
    "KeyError": "The dict or DataFrame has nothing of that name. Check its spelling.",
    "TypeError: (unsupported operand|bad operand|can't multiply|can only concatenate).*(list|tuple|sequence)": (
        "To calculate with each entry of a list, make it an array with np.array(…)."
    ),
    "AttributeError: '(list|tuple)'": "For an array's methods, make it one with np.array(…).",
    "TypeError: (unsupported operand|can only concatenate).*str": "Text can't be calculated with. Remove its quotes.",
    r"TypeError: '\w+' object is not (iterable|subscriptable)": "A single value stands where a list is needed.",
    "ModuleNotFoundError": "Check its spelling, or install it with pip.",
}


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
    return LineError(line, _cause(error))


def _cause(error: BaseException) -> str:
    if isinstance(error, TypeError) and (found := _WRONG_ARGUMENT.match(str(error))):
        from autograder import answers, figures

        if made := getattr(answers, found[1], None) or getattr(figures, found[1], None):
            known = inspect.signature(made).parameters
            return f"{found[1]} has no argument {found[2]}. {suggest(found[2], known)}"
    is_ours = isinstance(error, AutograderError) or type(error) in (ValueError, NameError)
    return str(error) if is_ours else f"{type(error).__name__}: {error}{_fix(error)}"


def _fix(error: BaseException) -> str:
    """What usually mends one of Python's own errors."""
    if isinstance(error, AttributeError) and error.name and (close := nearest(error.name, dir(error.obj))):
        return f". Did you mean {close!r}?"
    described = f"{type(error).__name__}: {error}"
    return next((f". {fix}" for pattern, fix in _FIXES.items() if re.match(pattern, described)), "")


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
        lines, cause = self._lines(error), _cause(error)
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
