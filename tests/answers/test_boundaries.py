"""Answers that lie just on either side of a rule of reading or comparing."""

from random import Random

import pytest

from autograder.answers import (
    Choice,
    Factorization,
    Formula,
    Interval,
    Matrix,
    Number,
    Region,
    Set,
    Unreadable,
    Vector,
    Written,
    judge,
)

REFUSED = None


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        (Number(), r"2\frac{x}{4}", REFUSED),
        (Number(), r"2\frac{1.5}{4}", 0.75),
        (Number(), "170!/169!", pytest.approx(170)),
        (Number(), "choose(3000, 1)", 3000),
        (Number(), "2！", 2),
        (Number(), "choose(5, 0)", 1),
        (Number(), "-0.1 - 0.2 + 0.3", 0),
        (Number(), "1e200 * 1e200", REFUSED),
        (Number(), "1 2/2", REFUSED),
        (Number(), "x̄ = 3", 3),
        (Number(), "ȳ = 3", 3),
        (Number(plain=True), "2 1/2", 2.5),
        (Number(), "(" * 20 + "2" + ")" * 20, 2),
        (Number(), "(1+2)+" + "(" * 21 + "2" + ")" * 21, REFUSED),
        (Number(plain=True), "1 1/2", 1.5),
        (Number(plain=True), "(1+3/2)", REFUSED),
        (Vector(), "(1)2", (2,)),
        (Vector(), "0,5\n1,5", (0.5, 1.5)),
        (Vector(), "1.5,2,3", (1.5, 2, 3)),
        (Vector(), "1.5, 2,3", (1.5, 2, 3)),
        (Vector(), "1, 2\n3", REFUSED),
        (Vector(), "not this\n1 2", REFUSED),
        (Vector(), "a b\n1 2/3", REFUSED),
        (Vector(), "a b c\n1 2", REFUSED),
        (Vector(), "1 + 2(3, 4)", REFUSED),
        (Vector(), "1,5\t2", (1.5, 2)),
        (Vector(), "1,5\t2,25\t0.5", (1.5, 2.25, 0.5)),
        (Matrix(), "matrix(c(1, 2, 3, 4, 5), 2, byrow = TRUE)", REFUSED),
        (Matrix(), "1 + 2 / 4 + 3", ((4.5,),)),
        (Choice(["x", "sigma"]), "s", REFUSED),
        (Matrix(), "rbind(c(1, 2), (0,5; 3))", ((1, 2), (0.5, 3))),
        (Matrix(), "matrix(c(1, 2, 3, 4), 2, byrow = FALSE)", ((1, 3), (2, 4))),
        (Interval(), "3 in [1, 2]", REFUSED),
        (Region(), "x < 3 or x < 2", REFUSED),
        (Region(), "x < 3 and x < 2", REFUSED),
        (Region(), "x^3 < 8", REFUSED),
        (Region(), "exp(x) < 8", REFUSED),
        (Region(), "x|x| < 8", REFUSED),
        (Region(), "|x|exp(x) < 8", REFUSED),
        (Region(), "|x| + x < 8", REFUSED),
        (Region(), "1 < x < 2 < 3", REFUSED),
        (Region(), "e in (1, 2)", REFUSED),
        (Region(), "{e : x < 2}", REFUSED),
        (Region(), "(1; 2)3", REFUSED),
        (Region(), "(1,25", REFUSED),
        (Interval(), "1 < 5 < 2", REFUSED),
        (Factorization(["a", "b"]), "(f(a) (f(b | a)))", (("a", ()), ("b", ("a",)))),
        (Factorization(["a", "b"]), "f(a, b) =", REFUSED),
        (Formula(["beta"]), "2b", REFUSED),
        (Choice(["yes", "no"]), "not sure: yes", REFUSED),
        (Choice(["valid", "invalid"]), "valid, because it is not quite invalid", REFUSED),
    ],
)
def test_what_a_text_is_read_as(kind, text, expected):
    if expected is REFUSED:
        with pytest.raises(Unreadable):
            kind.read(text)
    else:
        assert kind.read(text) == expected


def test_a_range_that_runs_backwards_is_not_dropped():
    with pytest.raises(Unreadable):
        Set(["1", "2", "3", "4"]).read_reply("1, 4-2", lambda: "Which tests?")


def test_one_initial_is_not_the_counted_noun():
    with pytest.raises(Unreadable):
        Number().read_reply("2 k", lambda: "How many kittens are there?")


def formula(key, variables="x"):
    return {"kind": "formula", "value": key, "variables": list(variables)}


def direction(key, decimals=2):
    return {"kind": "vector", "value": key, "up_to_scale": True, "decimals": decimals}


@pytest.mark.parametrize(
    ("spec", "right", "wrong"),
    [
        ({"kind": "number", "value": 3, "whole": True}, "3.0", "3.004"),
        ({"kind": "number", "value": 3.4, "whole": True, "decimals": 0}, "3", "4"),
        ({"kind": "number", "value": 0, "sigfigs": 2}, "0.00", "0.04"),
        (direction([0, 1]), "(0, -3)", "(0, 0)"),
        (direction([1, 1], decimals=0), "(5, 5)", "(2, 3)"),
        (direction([-1, 1]), "(2, -2)", "(0, 1)"),
        ({"kind": "number", "value": 1e15, "decimals": 1}, "1000000000000000", "1000000000000000.125"),
        ({"kind": "region", "value": "2 < x < 3"}, "(1, 3) and (2, 4)", "(1, 4)"),
        (formula("x + 1"), "x + (x + 1)^0", "x + (x + 1)^1"),
        (formula("x*sqrt(x)"), "x^1.5", "x^-0.5"),
        (formula("1/sqrt(x)"), "x^-0.5", "x^1.5"),
        (formula("x + y", "xy"), "y + x", "sqrt(x - 3)^2 + 3 + y"),
        (formula("log(x) + y", "xy"), "y + log(x)", "log(x) + y + 0*sqrt(x - 0.5)"),
        (formula("1/(1 + exp(0.314*x))"), "1/(exp(0.31x) + 1)", "1/(1.004 + exp(0.31x))"),
        (formula("sqrt(5000 - x)"), "(20000 - 4x)^0.5/2", "sqrt(5001 - x)"),
        (formula("abs(x - 5000)"), "abs(5000 - x)", "5000 - x"),
        (formula("abs(5000 - x)"), "abs(x - 5000)", "5000 - x"),
        (formula("abs(x^2 - 10000x + 24999999)"), "abs((x - 5000)^2 - 1)", "(x - 5000)^2 - 1"),
    ],
)
def test_a_right_answer_and_a_wrong_one_near_it(spec, right, wrong):
    assert [judge(spec, text).verdict for text in (right, wrong)] == ["correct", "incorrect"]


@pytest.mark.parametrize(
    ("number", "text"),
    [(1 / 3, "1/3"), (-1 / 3, "-1/3"), (1 / 3 + 1e-9, "0.3333333343333"), (1 / 3 - 1e-9, "0.3333333323333")],
)
def test_an_exact_key_is_printed_as_a_fraction_only_if_it_is_one(number, text):
    assert Number(exact=True).write(number) == text


@pytest.mark.parametrize("key", [0.02, 1.5, 240])
def test_wrong_options_are_distinct_and_lie_on_both_sides(key):
    options = list(Number().neighbours(key, Random(0)))
    assert len(set(options)) == len(options)
    assert min(options) < key < max(options)


@pytest.mark.parametrize(("ends", "carried"), [((0.1, 0.2), True), ((0.2, 0.1), False), ((0.1, 1.2), False)])
def test_an_interval_is_carried_on_only_in_order_and_in_range(ends, carried):
    assert Interval(proportion=True).admits(ends) == carried


def test_written_answers_never_match_by_themselves():
    assert not Written().matches("Because.", "Because.")


def test_a_sign_is_not_blamed_when_another_entry_is_wrong_too():
    assert Vector().slip((-1, 7), (1, 2)) is None


def test_a_vector_is_written_in_full_on_request():
    assert Vector().write((0.125, 1), rounded=False) == "(0.125, 1)"
    assert "0.125" in Vector().show((0.125, 1), rounded=False)
