"""Says what went wrong in an author's code, and what is likely to mend it."""

import ast
import inspect
import re
import reprlib
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from autograder.authoring import habits
from autograder.authoring.sources import trees
from autograder.errors import AutograderError, first_few, nearest, suggest

AUTHORS_MODULE = "autograder_problem_"
"""How the name of every problem's module starts."""

_REQUIRE = "If only some draws lead to this, rule them out with require(…)."
_CALL = "A function is called with round brackets, as in x.mean() or np.sqrt(n)."
_WRONG_KEYWORD = re.compile(r"unexpected keyword argument '(\w+)'|'(\w+)' is an invalid keyword")
# The first pattern that is found in `Type: message` names the fix.
_FIXES = {
    "^(ZeroDivision|LinAlg)Error": _REQUIRE,
    r"^OverflowError|math domain|finite.*, not -?(nan|inf)": (
        f"Look for a division by zero, a log or root of a negative number, or a huge power. {_REQUIRE}"
    ),
    "^IndexError: only integers|cannot be interpreted as an integer|expected a sequence of integers": (
        "A whole number is needed here. Divide with //, or write int(…)."
    ),
    "too many indices": "Give one index for each dimension: x[0] in a vector, and a[0, 1] in a matrix.",
    "^IndexError|has no element": "Python counts from 0, so x[0] is the first entry and x[-1] the last.",
    r"not <(built-in|bound|function|ufunc)|(ufunc|function|method)' object is not subscriptable": _CALL,
    "object is not callable": f"{habits.PRODUCT} Take an entry with square brackets, as in x[0].",
    "NoneType|Expected .*, not None": "Something here has no value. End each function with `return`.",
    r"Expected a number, not (array|[\[(])": "For several numbers, use the kind Vector, Matrix or Interval.",
    "Expected a number, not ['\"]": "Remove its quotes, or use the kind Choice or Formula.",
    "Path' and 'str'": 'Name a file with a slash: HERE / "data.csv".',
    "bitwise_|operand type.* for [&|]": "Put each comparison in brackets, as in (x > 0) & (x < 1).",
    "truth value of": "Write such as (x > 0).all(), or np.where(x > 0, a, b) to choose at each entry.",
    "__round__": "Round an array with x.round(2).",
    "unsupported format string": "Format one number at a time, or round the array in a cell.",
    r"(operand|can't multiply|concatenate).*(list|tuple|sequence)|^AttributeError: '(list|tuple)'": (
        "To calculate with each entry of a list, make it an array with np.array(…)."
    ),
    "(operand|concatenate).*str|string to float|string dtype": (
        'Text can\'t be calculated with. Write numbers without quotes, and build a text as f"{n} bags".'
    ),
    r"is not (iterable|subscriptable)|has no len": "A single value stands where a list is needed.",
    "could not be broadcast|mismatch in its core|inhomogeneous": "Make the lengths agree.",
    r"_parse_args\w*\(\)": "Write such as norm.cdf(x, loc=mean, scale=sd), t.cdf(x, df) or binom.pmf(k, n, p).",
    "^AttributeError": "A name has no dot in Python. Write such as x_bar.",
    r"fixed\(\) missing": "Say how many decimals, as in fixed(2).",
    r"unexpected char '\^'": habits.POWER,
    "^UnboundLocalError": "Give it a value in every case, above its first use, and a name that no function has.",
    "^RecursionError": "Give the function a case in which it does not call itself.",
    "^AssertionError": "To throw a poor draw away, write require(…) in the draw.",
    "^ModuleNotFoundError": "Check its spelling, or install it with pip.",
    "Expected closing token": "Close each { and each \\left.",
    "Duplicate subscript": "Group them with braces, as in {x^2}^3.",
}


class _Place(NamedTuple):
    """The expression of the author's that failed."""

    node: ast.AST
    frame: FrameType

    def value(self, node: ast.expr) -> Any:
        """What a part of it gives, or None if that fails too."""
        with suppress(Exception):
            return eval(ast.unparse(node), {**self.frame.f_globals, **self.frame.f_locals})


def explained(error: BaseException) -> str:
    if isinstance(error, AutograderError) and re.match(r"\w+Error\b", str(error)):  # It was explained before.
        return str(error)
    described = f"{type(error).__name__}: {error}"
    place = _place_of(error)
    fix = _right_name(error, place) or next((v for k, v in _FIXES.items() if re.search(k, described)), "")
    if _is_worded(error, place):
        return f"{error} {fix}" if fix not in str(error) else str(error)
    fix = fix or _usage(error, place) or f"Check the values that this uses. {_REQUIRE}"
    return " ".join(filter(None, [f"{described.rstrip('.: ')}.", _values(place), fix]))


def _is_worded(error: BaseException, place: _Place | None) -> bool:
    """Whether the message was written for users, by the author or by us, as a whole sentence."""
    if isinstance(error, AutograderError) or (place and isinstance(place.node, ast.Raise)):
        return True
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    is_ours = not modules or re.match(r"autograder\.(?!reference)|jinja2", modules[-1])
    return type(error) in (ValueError, NameError) and bool(is_ours) and "truth value" not in str(error)


def _place_of(error: BaseException) -> _Place | None:
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    for frame, at in reversed(list(zip(frames, traceback.extract_tb(error.__traceback__), strict=False))):
        if frame.f_globals.get("__name__", "").startswith(AUTHORS_MODULE):
            # Python gives a method call the start of its name, so the end is what tells expressions apart.
            found = (
                node
                for tree in trees(at.filename)
                for node in ast.walk(tree)
                if isinstance(node, ast.expr | ast.Raise)
                and (node.end_lineno, node.end_col_offset) == (at.end_lineno, at.end_colno)
                and (node.lineno, node.col_offset) <= (at.lineno or 0, at.colno or 0)
            )
            node = max(found, key=lambda each: (each.lineno, each.col_offset), default=None)
            return _Place(node, frame) if node else None
    return None


def _right_name(error: BaseException, place: _Place | None) -> str:
    """The fix for a name that is not there: of a value, a method, a column, a file or an import."""
    match error:
        case NameError() if (found := re.search(r"'(\w+)'", str(error))) and "Did you mean" not in str(error):
            return habits.where_to_find(found[1])
        case AttributeError(name=str(name)):
            return _right_attribute(error.obj, name)
        case KeyError(args=[key]) if place and isinstance(place.node, ast.Subscript):
            table = place.value(place.node.value)
            if hasattr(table, "iloc") and not isinstance(key, str):
                return "Take a row or an entry by its place with .iloc, as in d.iloc[0, 1]."
            return suggest(str(key), map(str, table.keys())) if hasattr(table, "keys") else ""
        case FileNotFoundError(filename=str(name)):
            close = nearest(Path(name).name, (path.name for path in Path(name).parent.glob("*")))
            return f"Did you mean {close!r}?" if close else "Put the file beside the document."
        case ImportError(name=str(module)) if found := re.match(r"cannot import name '(\w+)'", str(error)):
            return habits.in_python(found[1]) or suggest(found[1], _public(sys.modules.get(module)))
    return ""


def _right_attribute(owner: Any, name: str) -> str:
    if fix := habits.in_python(name) or habits.in_python(f"{getattr(owner, '__name__', '')}.{name}"):
        return fix
    if isinstance(owner, int | float):
        return "This name holds a number. If it also names an import, such as scipy's t, rename one of them."
    if type(owner).__name__ == "ndarray" and hasattr(sys.modules["numpy"], name):
        return f"Write np.{name}(x)."
    return "" if owner is None or isinstance(owner, list | tuple) else suggest(name, _public(owner))


def _public(owner: Any) -> list[str]:
    return [name for name in dir(owner) if not name.startswith("_")]


def _usage(error: BaseException, place: _Place | None) -> str:
    """How to call the function that refused its arguments."""
    if not (place and isinstance(place.node, ast.Call)):
        return ""
    try:
        signature = inspect.signature(place.value(place.node.func))
    except (TypeError, ValueError):
        return ""
    parameters = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    name = ast.unparse(place.node.func).rpartition(".")[2]
    usage = f"Check the arguments against {name}{inspect.Signature(parameters)}."
    if (wrong := _WRONG_KEYWORD.search(str(error))) and (
        close := nearest(wrong[1] or wrong[2], signature.parameters)
    ):
        return f"Did you mean {close!r}? {usage}"
    return usage if isinstance(error, TypeError) or not _values(place) else f"{usage} {_REQUIRE}"


def _values(place: _Place | None) -> str:
    """The first few numbers, texts and lists that the expression uses."""
    shown = {}
    for node in ast.walk(place.node) if place else ():
        if place and isinstance(node, ast.Name):
            value: Any = place.frame.f_locals.get(node.id)
            value = value.tolist() if hasattr(type(value), "tolist") else value
            if isinstance(value, int | float | str | list | tuple):
                shown[node.id] = f"{node.id} = {reprlib.repr(value)}"
    return f"Here {first_few(list(shown.values()), 4)}." if shown else ""
