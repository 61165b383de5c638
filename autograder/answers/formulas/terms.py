"""A formula multiplied out: a sum of coefficients times powers of variables and of function calls.

This only defines a formula's coefficients. Whether two formulas are equal is settled by evaluating them.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from typing import TypeAlias

from autograder.answers.kind import Refused
from autograder.answers.reading.functions import CONSTANTS, Tree, apply

Monomial: TypeAlias = "tuple[tuple[str | Call, int], ...]"
# A coefficient that is an int, as the ones in 1/(1 + exp(x)), belongs to the shape and is never rounded.
Terms: TypeAlias = "tuple[tuple[Monomial, float], ...]"
_Sum: TypeAlias = "dict[Monomial, float]"

MAX_CALLS = 20  # Within one call.
MAX_TERMS = 64
MAX_PRODUCTS = 500
_TOO_LONG = "The formula is too long once multiplied out."
GROUP = "group"  # Brackets that are not multiplied out.


@dataclass(frozen=True)
class Call:
    name: str
    operands: tuple[Terms, ...]
    shape: str = field(compare=False)

    def __hash__(self) -> int:
        return hash(self.shape)


def is_polynomial(terms: Terms) -> bool:
    """Negative powers count too."""
    for monomial, _ in terms:
        for base, _ in monomial:
            if not isinstance(base, str):
                return False
    return True


def expand(tree: Tree, variables: tuple[str, ...]) -> Terms:
    return _terms(_Expansion(variables).of(tree), rounded=True)


def coefficients(terms: Terms) -> tuple[float, ...]:
    found: list[float] = []

    def note(coefficient: float) -> float:
        found.append(coefficient)
        return coefficient

    mapped(terms, note)
    return tuple(found)


def mapped(terms: Terms, change: Callable[[float], float], done: dict[Call, Call] | None = None) -> Terms:
    """The terms with each coefficient changed. Those of a call that occurs twice are visited once."""
    calls = {} if done is None else done

    def base_of(base: "str | Call") -> "str | Call":
        if isinstance(base, str):
            return base
        if base not in calls:
            calls[base] = Call(base.name, tuple(mapped(o, change, calls) for o in base.operands), base.shape)
        return calls[base]

    return tuple(
        (
            tuple((base_of(base), power) for base, power in monomial),
            coefficient if isinstance(coefficient, int) else change(coefficient),
        )
        for monomial, coefficient in terms
    )


def tree_of(terms: Terms, *, tidy: bool = False) -> Tree:
    """The sum as a tree. A tidy one leaves out terms that are 0 and factors that are 1."""
    total: Tree | None = None
    for monomial, coefficient in terms:
        if tidy and not coefficient:
            continue
        above = [_power(base, power, tidy) for base, power in monomial if power > 0]
        if not above or abs(coefficient) != 1 or not (tidy or isinstance(coefficient, int)):
            above.insert(0, abs(coefficient))
        if coefficient < 0 and total is None:
            above[0] = ("negate", (above[0],))
        term = reduce(_times, above)
        if below := [_power(base, -power, tidy) for base, power in monomial if power < 0]:
            term = ("/", (term, reduce(_times, below)))
        total = term if total is None else ("-" if coefficient < 0 else "+", (total, term))
    return 0 if total is None else total


def _times(left: Tree, right: Tree) -> Tree:
    return "*", (left, right)


def _power(base: "str | Call", power: int, tidy: bool) -> Tree:
    tree: Tree
    if isinstance(base, str):
        tree = base
    else:
        operands = tuple(tree_of(operand, tidy=tidy) for operand in base.operands)
        tree = operands[0] if base.name == GROUP else (base.name, operands)
    return tree if power == 1 else ("^", (tree, power))


def _shape(base: "str | Call") -> str:
    return base if isinstance(base, str) else base.shape


def _terms(total: _Sum, *, rounded: bool) -> Terms:
    def order(term: tuple[Monomial, float]) -> tuple[int, list[tuple[str, int]]]:
        return sum(abs(power) for _, power in term[0]), [(_shape(base), -power) for base, power in term[0]]

    if len(total) > MAX_TERMS:
        raise Refused(_TOO_LONG)
    terms = tuple(sorted(total.items(), key=order))
    if rounded and is_polynomial(terms):
        return terms
    return tuple((monomial, int(number) if abs(number) == 1 else number) for monomial, number in terms)


def _call(name: str, *operands: _Sum, power: int = 1) -> _Sum:
    inner = tuple(_terms(operand, rounded=name != GROUP) for operand in operands)
    shapes = [[" ".join(f"{_shape(base)}^{p}" for base, p in monomial) for monomial, _ in o] for o in inner]
    shape = f"~{name}({','.join(map('+'.join, shapes))})"
    if shape.count("~") > MAX_CALLS:
        raise Refused(_TOO_LONG)
    return {((Call(name, inner, shape), power),): 1.0}


def _constant(total: _Sum) -> float | None:
    return total.get(()) if len(total) == 1 else None


class _Expansion:
    def __init__(self, variables: tuple[str, ...]) -> None:
        self.variables = variables
        self.products = 0

    def of(self, tree: Tree) -> _Sum:
        if isinstance(tree, str):
            return {((tree, 1),): 1.0} if tree in self.variables else {(): CONSTANTS[tree]}
        if not isinstance(tree, tuple):
            return {(): float(tree)}
        name, operands = tree[0], [self.of(operand) for operand in tree[1]]
        constants = [constant for operand in operands if (constant := _constant(operand)) is not None]
        if len(constants) == len(operands):
            return {(): apply(name, constants)}
        if name in {"+", "-"}:
            total, other = operands
            for monomial, number in other.items():
                total[monomial] = apply(name, [total.get(monomial, 0.0), number])
            return total
        if name == "negate":
            return {monomial: -number for monomial, number in operands[0].items()}
        if name == "*":
            return self._product(*operands)
        if name == "/":
            if (divisor := _constant(operands[1])) is not None:
                return {monomial: apply("/", [number, divisor]) for monomial, number in operands[0].items()}
            return self._product(operands[0], self._raised(operands[1], -1))
        if name == "^":
            return self._exponential(*operands)
        apply(name, [1.0] * len(operands))  # Checks the number of arguments.
        return _call(name, *operands)

    def _exponential(self, base: _Sum, exponent: _Sum) -> _Sum:
        power = _constant(exponent)
        if _constant(base) == CONSTANTS["e"]:
            return _call("exp", exponent)
        if power is not None and abs(power) > 1000:
            raise Refused("A power in the formula is too large.")
        if power is not None and power.is_integer():
            return self._raised(base, int(power))
        if power in {0.5, -0.5}:
            return _call("sqrt", base, power=1 if power == 0.5 else -1)
        return _call("^", base, exponent)

    def _raised(self, base: _Sum, power: int) -> _Sum:
        if not power:
            return {(): 1.0}
        if len(base) == 1:
            [(monomial, number)] = base.items()
            return {tuple((b, p * power) for b, p in monomial): apply("^", [number, power])}
        if power > 0 and len(base) ** power <= MAX_TERMS:
            return reduce(self._product, [base] * power)
        return _call(GROUP, base, power=power)

    def _product(self, left: _Sum, right: _Sum) -> _Sum:
        self.products += len(left) * len(right)
        if self.products > MAX_PRODUCTS:
            raise Refused(_TOO_LONG)
        total: _Sum = {}
        for first, a in left.items():
            for second, b in right.items():
                monomial = _merged(first, second) if first and second else first or second
                total[monomial] = apply("+", [total.get(monomial, 0.0), a * b])
        return total


def _merged(first: Monomial, second: Monomial) -> Monomial:
    powers = dict(first)
    for base, power in second:
        powers[base] = powers.get(base, 0) + power
    return tuple(sorted((item for item in powers.items() if item[1]), key=lambda item: _shape(item[0])))
