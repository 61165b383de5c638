"""What the sheet asks for beside a box, and how a key is printed."""

import pytest

from autograder.answers import (
    Choice,
    Expression,
    Formula,
    Interval,
    Matrix,
    Number,
    Region,
    Selection,
    Vector,
    Written,
)

FORMULA = Formula(["x"])
STATEMENTS = {"a": "One.", "b": "Two."}


@pytest.mark.parametrize(
    ("kind", "hint"),
    [
        (Number(decimals=0), "nearest whole number"),
        (Number(sigfigs=1), "1 significant figure"),
        (Number(sigfigs=2), "2 significant figures"),
        (Number(rtol=0.02), "within 2%"),
        (Number(exact=True, plain=True), "worked out; exact"),
        (Region(), "inequalities in $x$; 2 decimals"),
        (Choice(STATEMENTS), "one letter"),
        (Selection(STATEMENTS), "the letters of all that apply, or “none”"),
    ],
)
def test_the_hint_states_what_is_marked(kind, hint):
    assert kind.hint == hint


@pytest.mark.parametrize(
    ("kind", "key", "written", "shown"),
    [
        (Number(), 1234.125, "1234.13", "$1234.13$"),
        (Number(), 0.145, "0.15", "$0.15$"),
        (Number(), 1.15 * 0.7, "0.81", "$0.81$"),
        (Number(decimals=0), -0.2, "0", "$0$"),
        (Number(atol=0.05), 1.234, "1.2", "$1.2$"),
        (Number(atol=5), 123.4, "123", "$123$"),
        (Number(exact=True), 0.5, "0.5", "$0.5$"),
        (Number(sigfigs=2), 1.23e-9, "1.2e-9", r"$1.2 \times 10^{-9}$"),
        (Interval(), (0.123, 1), "[0.12, 1.00]", "$[0.12, 1.00]$"),
        (Vector(), (0.123, 1), "(0.12, 1.00)", "$(0.12, 1.00)$"),
        (Vector(up_to_scale=True), (0.001, 0.002), "(0.001, 0.002)", "$(0.001, 0.002)$"),
        (Matrix(up_to_scale=True), [[0.001]], "[[0.001]]", r"$\begin{pmatrix} 0.001 \end{pmatrix}$"),
        (Region(), "x < 1.234", "x < 1.23", "$x < 1.23$"),
        (Region(), "R", "(-inf, inf)", r"$\mathbb{R}$"),
        (FORMULA, Expression.linear(1, x=0.567), "1.00 + 0.57*x", "$1.00 + 0.57 x$"),
        (FORMULA, "2*exp(0.567x)", "2*exp(0.57*x)", r"$2 \exp\left(0.57 x\right)$"),
        (FORMULA, "x/0.001", "x/0.001", r"$\frac{x}{0.001}$"),
        (Written(), "*So*", "*So*", "*So*"),
    ],
)
def test_a_key_is_rounded_as_asked_unless_that_spoils_it(kind, key, written, shown):
    assert (kind.write(kind.value(key)), kind.show(kind.value(key))) == (written, shown)


def test_an_answer_is_shown_back_with_its_digits():
    assert Number(exact=True).write(1 / 3, rounded=False) == "0.3333333333333333"
    assert Number().show(-123456789012.0, rounded=False) == "$-123456789012$"
    assert FORMULA.show(FORMULA.read("0.567x"), rounded=False) == "$0.567 x$"
    assert "0.567" in Matrix().show(((0.567,),), rounded=False)
