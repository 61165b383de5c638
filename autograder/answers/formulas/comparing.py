"""One formula in the shape of another: by its terms where they pair up, and otherwise by evaluation."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice, product
from operator import itemgetter
from random import Random
from statistics import median
from typing import TypeAlias

from autograder.answers.formulas.expression import Expression
from autograder.answers.formulas.noise import loses_its_digits
from autograder.answers.formulas.terms import Terms, is_polynomial

Point: TypeAlias = dict[str, float]

_ENOUGH_POINTS = 14
_MOST_FITTED = 8
# Not round, so that no point lands on 0, where 1/(1.3/x + 1) has no value but x/(1.3 + x) has.
_OFFSETS = (0.3719427, -0.4138651, 1.3072943, -1.7146389, 2.9183517, -3.1067231)


def paired(value: Expression, key: Expression) -> Expression | None:
    """The value in the key's shape, if it has the key's terms."""
    if value.is_polynomial and key.is_polynomial:
        if value.written is None and value.monomials == key.monomials:
            return value
        own = dict(value.terms)
        numbers = [own.pop(monomial, 0.0) for monomial, _ in key.terms]
        return None if any(own.values()) else key.with_numbers(numbers)
    if len(value.numbers) != len(key.numbers):
        return None
    reshaped = key.with_numbers(value.numbers)
    return reshaped if reshaped == value else None


class Comparison:
    """Compares formulas in these variables, some of which are never negative."""

    def __init__(self, variables: Sequence[str], positive: Sequence[str]) -> None:
        self.variables, self.positive = variables, positive

    def aligned(self, value: Expression, key: Expression, *, far: bool) -> Expression | None:
        """The value in the key's shape. Unless `far`, only coefficients near the key's are looked for."""
        if same_terms := paired(value, key):
            return same_terms
        if self.equal(value, key):
            return key
        if (value.is_polynomial and key.is_polynomial) or not 0 < len(key.numbers) <= _MOST_FITTED:
            return None
        starts: list[Sequence[float]] = [key.numbers]
        if far and len(value.numbers) == len(key.numbers):
            starts += [value.numbers, [-number for number in value.numbers]]
        # The unwritten 1 in a + b log(x) can trade off against a, so it is first held where it is.
        every = tuple(range(len(key.numbers)))
        but_ones = tuple(index for index in every if key.numbers[index] != 1)
        for free, start in product(dict.fromkeys([but_ones or every, every]), starts):
            numbers = [start[index] if index in free else 1.0 for index in every]
            fitted = self._fit(value, key.with_numbers(numbers), free, far=far)
            if fitted and self.equal(value, fitted):
                return fitted
        return None

    def equal(self, value: Expression, key: Expression) -> bool:
        """Whether they agree wherever the key is real, on enough points to tell."""
        telling, size = 0, 0.0
        gaps = []
        for point in self._points(key, value):
            right = _at(key, point)
            if right is None or math.isinf(right):
                continue
            given = _at(value, point)
            # √a √b stands for √(ab), though not where both are negative.
            if (len(point) > 1 and min(point.values()) < 0) if given is None else math.isinf(given):
                continue
            gap = math.inf if given is None else abs(given - right) - 1e-9 * abs(right)
            if gap <= 1e-13:
                gaps.append(gap)
                telling, size = telling + (right != 0), max(size, abs(right))
            elif not (loses_its_digits(value.tree, point) or loses_its_digits(key.tree, point)):
                return False
        return telling >= 4 and max(gaps) <= 1e-13 * size

    def _points(self, *expressions: Expression) -> Iterator[Point]:
        """Points around where the formulas bend, such as 40 in √(x - 40), and then on every scale."""
        bends = dict.fromkeys(bend for e in expressions for bend in _bends(e.terms, inner=False))
        grid = _grid(len(self.variables))
        rows = (
            dict(zip(self.variables, map(abs, row), strict=True)) | {name: centre + width * offset}
            for name, centre, width in islice(bends, 4)
            for row, offset in zip(grid, _OFFSETS, strict=False)
        )
        for point in chain(rows, (dict(zip(self.variables, row, strict=True)) for row in grid)):
            if all(point[name] > 0 for name in self.positive):
                yield point

    def _fit(
        self, value: Expression, start: Expression, free: Sequence[int], *, far: bool
    ) -> Expression | None:
        """The start with its free coefficients brought closest to the value, by damped Gauss-Newton."""
        usable = (
            (abs(target - own) / (abs(target) + abs(own)), target, point)
            for point in self._points(value)
            if (target := _moderate(value, point)) and (own := _moderate(start, point))
        )
        # The worst point is left out: beside a pole, even rounding changes the value a lot.
        targets = [(p, t) for _, t, p in sorted(islice(usable, _ENOUGH_POINTS), key=itemgetter(0))[:-1]]
        if len(targets) < len(free):
            return None
        scale = median(abs(target) for _, target in targets)

        def misses(numbers: Sequence[float]) -> list[float]:
            trial = start.with_numbers(numbers)
            return [math.asinh(trial.at(p) / scale) - math.asinh(t / scale) for p, t in targets]

        numbers, damping = list(start.numbers), 1e-10
        try:
            current = misses(numbers)
            for _ in range(30):
                slopes = []
                for index in free:
                    # A coefficient that nears 0 keeps its first scale, or the nudge would be lost in noise.
                    nudge = 1e-7 * max(abs(numbers[index]), abs(start.numbers[index]) or 1)
                    moved = misses([*numbers[:index], numbers[index] + nudge, *numbers[index + 1 :]])
                    slopes.append([(a - b) / nudge for a, b in zip(moved, current, strict=True)])
                steps = dict(zip(free, _step(slopes, current, damping), strict=True))
                trial = [number - steps.get(index, 0) for index, number in enumerate(numbers)]
                after = misses(trial)
                before, now = math.hypot(*current), math.hypot(*after)
                if now < before:
                    numbers, current, damping = trial, after, max(damping / 100, 1e-10)
                else:
                    damping = max(damping * 10, 0.1)
                # From nearby, every step gains a lot. From afar, only a standstill ends the search.
                stalled = 0.999 * before < now <= before if far else now > before / 2
                if stalled or now < 1e-13:
                    break
        except (ValueError, ArithmeticError):
            return None
        # Twelve digits drop the noise of the fit, so that 0.63 is 0.63.
        return start.with_numbers([float(f"{number:.12g}") for number in numbers])


def _at(expression: Expression, point: Point) -> float | None:
    """The value, which is infinite on overflow and None where it is not real."""
    try:
        result = expression.at(point)
    except OverflowError:
        return math.inf
    except (ValueError, ZeroDivisionError):
        return None
    return math.inf if math.isnan(result) else result


def _moderate(expression: Expression, point: Point) -> float | None:
    number = _at(expression, point)
    moderate = number is not None and 1e-30 < abs(number) < 1e30
    return number if moderate and not loses_its_digits(expression.tree, point) else None


@cache
def _grid(dimensions: int) -> list[list[float]]:
    """Fixed points with no pattern. Whole numbers are among them, for factorials."""
    random = Random(0)
    rows = [[random.uniform(0.05, 0.95) for _ in range(dimensions)] for _ in range(5)]
    rows += [[random.uniform(1, 6) for _ in range(dimensions)] for _ in range(3)]
    for size in (0.7, 4, 30, 900):
        rows += [[-size * random.uniform(0.3, 1) for _ in range(dimensions)]]
        rows += [[size * random.uniform(0.3, 1) for _ in range(dimensions)]]
    # Each variable in turn is the large one, the negative one, or the one that is no whole number.
    for index in range(dimensions):
        for odd in (-random.uniform(1, 3), random.uniform(20, 40)):
            rows += [[odd if at == index else random.uniform(0.05, 0.95) for at in range(dimensions)]]
        for _ in range(8 * (dimensions > 1)):
            rows += [[random.random() if at == index else random.randint(2, 9) for at in range(dimensions)]]
    rows += [[random.randint(2, 12) for _ in range(dimensions)] for _ in range(4 * dimensions)]
    return rows


def _bends(terms: Terms, *, inner: bool) -> Iterator[tuple[str, float, float]]:
    """The variable, centre and width of each polynomial inside a call."""
    if inner and is_polynomial(terms):
        numbers = dict(terms)
        powers = {str(m[0][0]): m[0][1] for m, number in terms if len(m) == 1 and m[0][1] > 0 and number}
        for name, degree in powers.items():
            leading = numbers[((name, degree),)]
            below = numbers.get(((name, degree - 1),) if degree > 1 else (), 0.0)
            if 1e-100 < abs(leading) < 1e100:
                yield name, -below / (degree * leading), abs(leading) ** (-1 / degree)
    for monomial, _ in terms:
        for base, _ in monomial:
            for operand in () if isinstance(base, str) else base.operands:
                yield from _bends(operand, inner=True)


def _step(slopes: list[list[float]], misses: list[float], damping: float) -> list[float]:
    """Solves the damped normal equations. They are positive definite, so no pivoting is needed."""
    rows = [[sum(map(float.__mul__, row, other)) for other in [*slopes, misses]] for row in slopes]
    for index, row in enumerate(rows):
        row[index] = row[index] * (1 + damping) + 1e-30
    for index in range(len(rows)):
        pivot = [entry / rows[index][index] for entry in rows[index]]
        rows = [[a - row[index] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[index] = pivot
    return [row[-1] for row in rows]
