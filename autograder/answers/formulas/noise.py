"""The points at which floats can't be trusted with a formula."""

from collections.abc import Mapping
from sys import float_info

from autograder.answers.reading.functions import CONSTANTS, OPERATIONS, Tree


def loses_its_digits(tree: Tree, point: Mapping[str, float]) -> bool:
    """Whether an exponential underflows, or is swallowed by a sum that then cancels: log(1 - 1/(1 + e^-30))."""
    values = {**CONSTANTS, **point}
    powers: list[float] = []
    extreme = cancelled = False

    def evaluate(part: Tree) -> float:
        nonlocal extreme, cancelled
        if not isinstance(part, tuple):
            return values[part] if isinstance(part, str) else part
        name, operands = part[0], [evaluate(operand) for operand in part[1]]
        result = OPERATIONS[name](*operands)
        if name in {"exp", "^"} and operands[0]:
            powers.append(abs(result))
            extreme |= not (isinstance(part[1][-1], int | float) or 1e-5 < abs(result) < 1e5)
        elif name in {"+", "-"} and abs(result) < 1e-5 * abs(operands[0]):
            cancelled = True
        return result

    try:
        evaluate(tree)
    except (ValueError, ArithmeticError):
        if 0 in powers:
            return True
    return (extreme and cancelled) or any(0 < power < float_info.min for power in powers)
