"""The value of a formula."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from autograder.answers import rounding
from autograder.answers.arguments import finite
from autograder.answers.formulas.printing import as_latex, as_text
from autograder.answers.formulas.terms import (
    Monomial,
    Terms,
    coefficients,
    expand,
    is_polynomial,
    mapped,
    tree_of,
)
from autograder.answers.reading.arithmetic import parse
from autograder.answers.reading.functions import CONSTANTS, OPERATIONS, Tree


@dataclass(frozen=True, init=False)
class Expression:
    """A function of named variables. It prints as it was written, and compares by its coefficients."""

    terms: Terms
    written: "Tree | None" = field(compare=False)
    is_polynomial: bool = field(compare=False)
    monomials: tuple[Monomial, ...] = field(compare=False)
    numbers: tuple[float, ...] = field(compare=False)
    """The coefficients, those inside function calls too."""

    def __init__(self, terms: Terms, written: "Tree | None" = None) -> None:
        # Marking makes thousands a second, and one update is far quicker than frozen fields are.
        flat = is_polynomial(terms)
        monomials, numbers = zip(*terms, strict=True) if terms else ((), ())
        numbers = numbers if flat else coefficients(terms)
        vars(self).update(
            terms=terms, written=written, is_polynomial=flat, monomials=monomials, numbers=numbers
        )

    @classmethod
    def linear(cls, constant: float, /, **slopes: float) -> "Expression":
        """`Expression.linear(1.8, x=0.6)` is 1.8 + 0.6x."""
        terms = [(((name, 1),), finite(slopes[name])) for name in sorted(slopes)]
        return cls((((), finite(constant)), *terms))

    @classmethod
    def polynomial(cls, variable: str, /, *numbers: float) -> "Expression":
        """`Expression.polynomial("x", 1, 0, 2)` is 1 + 2x²."""
        return cls(tuple((((variable, p),) if p else (), finite(c)) for p, c in enumerate(numbers)))

    @classmethod
    def parsed(cls, text: str, variables: tuple[str, ...]) -> "Expression":
        """The expression that a normalized text stands for. Raises `Unreadable`."""
        tree = parse(text, variables)
        return cls(expand(tree, variables), tree)

    def __call__(self, /, **point: float) -> float:
        """The value at a point. Raises ValueError or ArithmeticError where there is none."""
        try:
            return self.at(point)
        except KeyError as missing:
            raise TypeError(f"Give a value for {missing}.") from None

    def at(self, point: Mapping[str, float]) -> float:
        return float(_evaluate(self.tree, point))

    @cached_property
    def tree(self) -> Tree:
        return tree_of(self.terms) if self.written is None else self.written

    def with_numbers(self, numbers: Sequence[float]) -> "Expression":
        if self.is_polynomial:
            return Expression(tuple(zip(self.monomials, map(float, numbers), strict=True)))
        remaining = iter(numbers)
        return Expression(mapped(self.terms, lambda _: float(next(remaining))))

    @property
    def constant(self) -> float:
        """The term without a variable."""
        return self.coefficient("", 0)

    def coefficient(self, variable: str, power: int = 1) -> float:
        """The coefficient of the term in that power of that variable alone, or 0 if there is none."""
        wanted = ((variable, power),) if power else ()
        return float(self.terms[self.monomials.index(wanted)][1]) if wanted in self.monomials else 0.0

    def latex(self, digits: int = 6) -> str:
        """As LaTeX without dollar signs, to so many significant digits."""
        tree = tree_of(self.terms, tidy=True) if self.written is None else self.written
        return as_latex(tree, lambda number: rounding.latex(rounding.significant(number, digits)))

    def __str__(self) -> str:
        return as_text(self.tree, rounding.full)

    def __repr__(self) -> str:
        return f"Expression({str(self)!r})"


def _evaluate(tree: Tree, point: Mapping[str, float]) -> float:
    if isinstance(tree, tuple):
        name, operands = tree
        if len(operands) == 2:  # Most are, and this saves a list.
            return OPERATIONS[name](_evaluate(operands[0], point), _evaluate(operands[1], point))
        return OPERATIONS[name](*[_evaluate(operand, point) for operand in operands])
    if isinstance(tree, str):
        return point[tree] if tree in point else CONSTANTS[tree]
    return tree
