"""Everything that an answer can compute. Each operation takes floats and gives a float."""

import math
import operator
from collections.abc import Callable
from statistics import NormalDist, fmean, stdev, variance
from typing import TypeAlias

from autograder.answers.kind import Refused, Unreadable

# A number, a name, or an operation with its operands.
Tree: TypeAlias = "float | str | tuple[str, tuple[Tree, ...]]"

MAX_FACTORIAL = 170


def add(a: float, b: float) -> float:
    """The sum, where what is left of a cancellation such as 0.1 + 0.2 - 0.3 is zero."""
    total = a + b
    return 0.0 if abs(total) < 4e-16 * abs(a) else total


def _whole(number: float) -> int:
    if number != int(number):
        raise ValueError
    return int(number)


def _factorial(number: float) -> float:
    if number > MAX_FACTORIAL:
        raise OverflowError
    return float(math.factorial(_whole(number)))


def _choose(n: float, k: float) -> float:
    smaller = min(_whole(k), _whole(n - k))
    if smaller and smaller * math.log2(n / smaller) > 1024:  # A lower bound on the bits of the result.
        raise OverflowError
    return float(math.comb(_whole(n), smaller))


CONSTANTS = {"e": math.e, "pi": math.pi}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt,
    "cbrt": math.cbrt,
    "exp": math.exp,
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "abs": abs,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "factorial": _factorial,
    "choose": _choose,
}
# These would do an exercise for the student, so an author has to allow them.
ON_REQUEST: dict[str, Callable[..., float]] = {
    "pnorm": NormalDist().cdf,
    "qnorm": NormalDist().inv_cdf,
    "dnorm": NormalDist().pdf,
    "plogis": lambda x: 1 / (1 + math.exp(-x)),
    "qlogis": lambda p: math.log(p / (1 - p)),
    "sum": lambda *sample: math.fsum(sample),
    "mean": lambda *sample: fmean(sample),
    "var": lambda *sample: variance(sample),
    "sd": lambda *sample: stdev(sample),
}
OPERATIONS: dict[str, Callable[..., float]] = {
    "+": add,
    "-": lambda a, b: add(a, -b),
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "negate": operator.neg,
    **FUNCTIONS,
    **ON_REQUEST,
}


def apply(operation: str, operands: list[float]) -> float:
    """One finite result, or the reason why there is none."""
    try:
        result = OPERATIONS[operation](*operands)
        if not math.isfinite(result):
            raise OverflowError
    except ZeroDivisionError:
        raise Refused("The answer divides by zero.") from None
    except OverflowError:
        raise Refused("A number in the answer is too large.") from None
    except ValueError:
        raise Refused("Part of the answer has no real value, like the root of a negative number.") from None
    except TypeError:
        raise Unreadable(f"{operation} has too many or too few arguments.") from None
    return result


def evaluate(tree: Tree) -> float:
    """The value of a tree without variables."""
    if isinstance(tree, tuple):
        return apply(tree[0], [evaluate(operand) for operand in tree[1]])
    return CONSTANTS[tree] if isinstance(tree, str) else tree
