import math
import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.answers import Expression, Formula, Intervals, Region

KIND = Formula(["x"])
LOGISTIC = KIND.value("exp(-1.2345 + 0.5678*x)/(1 + exp(-1.2345 + 0.5678*x))")
coefficients = st.integers(20, 300).map(lambda n: n / 100)


def test_later_steps_use_a_formula_by_its_parts():
    parabola = Expression.polynomial("x", 1, -2, 0.5)
    assert (parabola(x=4), parabola.constant, parabola.coefficient("x", 2)) == (1, 1, 0.5)
    assert parabola == KIND.read("(x-2)^2/2 - 1")
    assert (KIND.read("2x").constant, parabola.coefficient("x", 3), KIND.value(2)(x=5)) == (0, 0, 2)
    assert KIND.read("2/x").coefficient("x", -1) == 2
    with pytest.raises(TypeError, match="Give a value for 'x'"):
        parabola(y=1)


@pytest.mark.parametrize(
    ("expression", "latex"),
    [
        (Expression.linear(0, x1=-1, x2=1 / 3), "-x_{1} + 0.333333 x_{2}"),
        (Expression.linear(-2.5, x=-0.5), "-2.5 - 0.5 x"),
        (KIND.read("(-2)^x/(x+1)"), r"\frac{\left(-2\right)^{x}}{x + 1}"),
        (KIND.read("1-(x-3)*2"), r"1 - \left(x - 3\right) \cdot 2"),
        (KIND.read("pi*sqrt(x)"), r"\pi \sqrt{x}"),
        (KIND.read("(x + 1)! * -x"), r"\left(x + 1\right)! \left(-x\right)"),
        (KIND.read("1e-9^x + 1e-9"), r"\left(1 \times 10^{-9}\right)^{x} + 1 \times 10^{-9}"),
        (Expression.linear(0, x=0), "0"),
        (Expression.linear(0, betahat=1, crowbar=1, xbar=1), r"\hat{\beta} + \text{crowbar} + \bar{x}"),
    ],
)
def test_latex(expression, latex):
    assert expression.latex() == latex


def test_align_keeps_the_students_own_coefficients():
    key = Expression.linear(1.83, x=0.63)
    assert KIND.align(KIND.read("2(x + 3)"), key).numbers == (6, 2)
    assert KIND.align(KIND.read("2x"), key).numbers == (0, 2)
    assert KIND.align(KIND.read("x^2"), key) is None
    assert KIND.align(KIND.read("log(x)"), key) is None


@given(coefficients, coefficients, st.sampled_from([1, -1]))
def test_align_finds_wrong_coefficients_in_another_form_of_a_curve(a, b, sign):
    aligned = KIND.align(KIND.read(f"1/(1 + e^({a} - {sign * b}x))"), LOGISTIC)
    assert aligned.numbers == pytest.approx((-a, sign * b))
    assert aligned(x=1) == pytest.approx(1 / (1 + math.exp(a - sign * b)))


@pytest.mark.parametrize("text", ["(x^2)^3", "(2^x)^x", "2^x^2", "x - (1 - x)", "x/(2/x)"])
def test_a_stored_formula_keeps_its_brackets(text):
    formula = KIND.read(text)
    assert KIND.value(KIND.dump(formula))(x=3) == formula(x=3)


def test_a_key_with_a_stranger_variable_is_refused():
    assert KIND.value(LOGISTIC) == LOGISTIC
    with pytest.raises(ValueError, match="variables other than x"):
        KIND.value(Expression.linear(1, z=2))


def test_a_region_between_ends_in_the_wrong_order_is_refused():
    with pytest.raises(ValueError, match="above the upper end"):
        Intervals.between(2, 1)


def test_a_region_knows_its_members_and_prints():
    region = Intervals.outside(-2, 2.5)
    assert [x in region for x in (-3, -2, 0, 2.5)] == [True, True, False, True]
    assert Region().with_numbers(region, (-1, 3)) == Intervals.outside(-1, 3)
    assert (region.boundaries, region.latex("t")) == ((-2, 2.5), r"t < -2 \text{ or } t > 2.5")
    assert Region().align(Intervals.above(1), Intervals.below(1)) is None


@given(coefficients, coefficients, coefficients, st.sampled_from("<>"), st.sampled_from([1, -1]))
def test_a_solved_inequality_holds_where_the_inequality_does(a, b, c, sign, factor):
    for text, function in [
        (f"{factor * a}x + {b}", lambda x: factor * a * x + b),
        (f"{factor}*|{a}x - {b}|", lambda x: factor * abs(a * x - b)),
        (f"{factor * a}x^2 + {b}x", lambda x: factor * a * x * x + b * x),
    ]:
        region = Region().read(f"{text} {sign} {c}")
        for x in (k / math.pi for k in range(-21, 22, 2)):
            assert (x in region) == (function(x) < c if sign == "<" else function(x) > c)


def test_neighbours_are_written_in_the_keys_own_form():
    neighbours = [KIND.write(other) for other in KIND.neighbours(LOGISTIC, Random(0))]
    assert {re.sub(r"[\d.]+", "", text) for text in neighbours[:8]} == {"exp(- + *x)/( + exp(- + *x))"}
    kind = Formula(["p", "n"])
    assert "p*(1 + p)/n" in map(kind.write, kind.neighbours(kind.value("p*(1-p)/n"), Random(0)))
