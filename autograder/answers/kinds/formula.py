"""A formula in named variables, right in any equivalent form."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from random import Random
from typing import Any

from autograder.answers import rounding
from autograder.answers.arguments import distinct_names, finite
from autograder.answers.formulas.comparing import Comparison, paired
from autograder.answers.formulas.expression import Expression
from autograder.answers.formulas.printing import as_latex, as_text, symbol
from autograder.answers.formulas.terms import expand
from autograder.answers.formulas.variations import literals, with_literals, with_one_sign_changed
from autograder.answers.kind import Question, Unreadable
from autograder.answers.numeric import Numeric
from autograder.answers.reading.functions import FUNCTIONS, Tree
from autograder.answers.reading.labels import sides, unchain
from autograder.answers.reading.patterns import regex
from autograder.answers.reading.text import normalize, outline

_VARIABLE = regex(r"[^\W\d_]\w*")
_FUNCTION_NAME = regex(r"(?:[^\W\d]|pi)(?:hat|\^|_?\d)? ?\([^\W\d]\w*(?:, ?[^\W\d]\w*)*\)|e|pi|π")
# `2y = …` and `y - x = …` are equations for y, not names for what follows.
_EQUATION = regex(r"(?<![^\W\d]{3})[-+*](?!hat)|^y\^\(?\d|^\(?\d|/ ?\w$|^(?:xy|yx)$")


def check_variables(variables: Sequence[str]) -> None:
    for name in variables:
        if not _VARIABLE.fullmatch(name) or name in FUNCTIONS or normalize(name) != name:
            raise ValueError(f"{name!r} cannot be a variable. Use a name such as x, x1 or beta_0.")
    if len({name.replace("_", "") for name in variables}) < max(len(variables), 1):
        raise ValueError(f"Name one variable or more, which differ by more than underscores: {variables!r}.")


@dataclass(frozen=True)
class Formula(Numeric[Expression]):
    """The tolerance holds for each coefficient. Variables named in `positive` are never tried below zero."""

    name = "formula"

    variables: Sequence[str]
    _: KW_ONLY
    positive: Sequence[str] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        for field in ("variables", "positive"):
            object.__setattr__(self, field, distinct_names(getattr(self, field), f"{field} names"))
        check_variables(self.variables)
        if not set(self.positive) <= set(self.variables):
            raise ValueError(f"positive names {self.positive!r}, but the variables are {self.variables!r}.")

    def value(self, result: Any) -> Expression:
        if isinstance(result, str):
            try:
                return self.read(result)
            except Unreadable as error:
                raise ValueError(f"{result!r} is not a formula. {error}") from None
        if not isinstance(result, Expression):
            return Expression.linear(result)
        for number in result.numbers:
            finite(number)
        for monomial in result.monomials:
            for base, _ in monomial:
                if isinstance(base, str) and base not in self.variables:
                    raise ValueError(f"{result} has variables other than {', '.join(self.variables)}.")
        return result

    def dump(self, value: Expression) -> str:
        return str(value)

    def read(self, text: str) -> Expression:
        text = normalize(text)
        if "=" in text and len(parts := sides(text)) > 1 and _EQUATION.search(outline(parts[0])):
            try:
                self._side(parts[0])
            except Unreadable:
                raise Unreadable("Solve the equation, so that its left side is only a name.") from None
        return unchain(text, self._side, self.matches, self._is_name)

    def _units(self, question: Question) -> tuple[str, ...]:
        return ()  # A unit could not be told from a variable.

    def _is_name(self, side: str) -> bool:
        return bool(_FUNCTION_NAME.fullmatch(side)) and side not in self.variables

    def _side(self, text: str) -> Expression:
        return Expression.parsed(text, tuple(self.variables))

    def write(self, value: Expression, *, rounded: bool = True) -> str:
        return as_text(value.tree, self._numerals(value) if rounded else rounding.full)

    def show(self, value: Expression, *, rounded: bool = True) -> str:
        if not rounded:
            return f"${value.latex(10)}$"
        numeral = self._numerals(value)
        return f"${as_latex(value.tree, lambda number: rounding.latex(numeral(number)))}$"

    def _numerals(self, value: Expression) -> Callable[[float], str]:
        """Rounds all but whole numbers, unless that would break the formula, as in x/0.001."""

        def rounded(number: float) -> str:
            whole = isinstance(number, int) or (value.written is not None and number.is_integer())
            return rounding.full(number) if whole else self.numeral(number)

        if value.written is None and value.is_polynomial:
            return rounded
        try:
            intact = self.matches(self._side(as_text(value.tree, rounded)), value)
        except Unreadable:
            intact = False
        return rounded if intact else rounding.full

    @property
    def hint(self) -> str:
        variables = ", ".join(f"${symbol(name)}$" for name in self.variables)
        return f"formula in {variables}; {self.precision}"

    def numbers(self, value: Expression) -> tuple[float, ...]:
        return value.numbers

    def with_numbers(self, value: Expression, numbers: Sequence[float]) -> Expression:
        return value.with_numbers(numbers)

    def align(self, value: Expression, key: Expression) -> Expression | None:
        return Comparison(self.variables, self.positive).aligned(value, key, far=True)

    def matches(self, value: Expression, key: Expression) -> bool:
        if value == key or (key.written is not None and self._rounds(value.tree, key.written)):
            return True
        comparison = Comparison(self.variables, self.positive)
        aligned = comparison.aligned(value, key, far=False)
        if aligned is None or all(map(self.close, aligned.numbers, key.numbers)):
            return aligned is not None
        # Other coefficients can give the same function, as in |x - 2| and |2 - x|.
        return not key.is_polynomial and comparison.equal(value, key)

    def slip(self, value: Expression, key: Expression, typed: str = "") -> str | None:
        aligned = paired(value, key)
        slip = aligned and self._slip_in_numbers(aligned, key, typed)
        return slip if slip and not self.matches(value, key) else None

    def _rounds(self, tree: Tree, key: Tree) -> bool:
        """Whether the tree is the key as its author wrote it, with the decimals in it rounded."""
        if isinstance(tree, tuple) and isinstance(key, tuple):
            return tree[0] == key[0] and all(map(self._rounds, tree[1], key[1]))
        if isinstance(tree, float) and isinstance(key, float) and tree and not key.is_integer():
            return self.close(tree, key)
        return tree == key

    def neighbours(self, key: Expression, random: Random) -> Iterator[Expression]:
        if key.written is None:
            return super().neighbours(key, random)
        return self._wrong(self._lookalikes(key.written, random), key)

    def _lookalikes(self, tree: Tree, random: Random) -> Iterator[Expression]:
        """Formulas in the key's own form, which would otherwise give it away: other numbers, then signs."""
        numbers = [number for number in dict.fromkeys(literals(tree)) if number != 1]
        moved = (
            with_literals(tree, dict(zip(numbers, others, strict=True)))
            for others in self._moved(numbers, random)
            if min(others) >= 0
        )
        for other in chain(moved, with_one_sign_changed(tree), [("*", (2.0, tree)), ("/", (tree, 2.0))]):
            with suppress(Unreadable):
                yield Expression(expand(other, tuple(self.variables)), other)
