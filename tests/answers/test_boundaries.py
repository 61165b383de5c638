"""Answers that lie just on either side of a rule of reading or comparing."""

from math import inf, pi
from random import Random

import pytest

from autograder.answers import (
    Choice,
    Expression,
    Factorization,
    Formula,
    Interval,
    Intervals,
    Matrix,
    Number,
    Region,
    Selection,
    Set,
    Unreadable,
    Vector,
    Written,
    judge,
)

REFUSED = None
LETTERS = Set(list("ABCD"))
MODELS = {"b": "Model B fits best.", "a": "Model $A$ fits best.", "c": "Model C fits best."}
NODES = {"b": "Node B is a collider.", "a": "Node A and B are adjacent."}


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
        (Number(), "log(8, 2)", 3),
        (Number(), "choose(3000, 2999)", 3000),
        (Number(), "choose(200, 100)", pytest.approx(9.054851e58)),
        (Number(), "choose(-3, -3)", REFUSED),
        (Number(), "(-3)!", REFUSED),
        (Number(), "(2) 3", REFUSED),
        (Number(), "1/2(3 + 1)", 2),
        (Number(), "2|-3|", 6),
        (Number(), "||-1| - 3|", 2),
        (Number(), "+".join(["(1)"] * 25), 25),
        (Number(), "pi hat = 0.3", 0.3),
        (Number(), "r = e1 = 3", 3),
        (Number(), "x = Sxy/Sxx = 0.8", 0.8),
        (Number(), "x = (3)/x = 2", REFUSED),
        (Number(), "x = thirty so y = 3", REFUSED),
        (Number(), "x = ∞ y = 3", REFUSED),
        (Number(), "(2 3) = 5", REFUSED),
        (Number(), r"x \gg y = 3", REFUSED),
        (Number(), r"\hat[3]{8}", REFUSED),
        (Number(), "sqrt2\n1", REFUSED),
        (Number(plain=True), "(1+1/1)", REFUSED),
        (Number(unit="days"), "1 day", 1),
        (Number(unit="mg"), "5 Mg", REFUSED),
        (Vector(), "[[1, 2], [3, 4]]", REFUSED),
        (Vector(), "5, b0 = 1, b1 = 2", REFUSED),
        (Vector(), "b1 = (1, 2)", (1, 2)),
        (Vector(), "1, 2,\n3", (1, 2, 3)),
        (Vector(), "1, 2,\n3, 4,\n5", (1, 2, 3, 4, 5)),
        (Vector(), "1,\n2\n3", (1, 2, 3)),
        (Vector(), "1,\t2, 3", (1, 2, 3)),
        (Vector(), "1 + 2; 0,5", (3, 0.5)),
        (Vector(), "c(0,10, 2)", (0, 10, 2)),
        (Vector(), "sqrt4\n1", (2, 1)),
        (Vector(), "pi\n1", (pi, 1)),
        (Vector(), "a b\n\n1 2 3", REFUSED),
        (Vector(), "1 " * 64, (1,) * 64),
        (Matrix(), "1 / 2", ((0.5,),)),
        (Matrix(), "sqrt(4) sqrt(9)\n1 2", ((2, 3), (1, 2))),
        (Matrix(), "sqrt4 ln1\n1 2", ((2, 0), (1, 2))),
        (Matrix(), "a sqrt4\n1 2", REFUSED),
        (Matrix(), "a b\n1 2\nsqrt(4) 1/2 3", REFUSED),
        (Matrix(), "a sqrt(b)\n1 2", REFUSED),
        (Matrix(), "[0,5; 1,5] [2; 3]", ((0.5, 1.5), (2, 3))),
        (Matrix(), "[1 2\n3] [4 5 6]", REFUSED),
        (Matrix(), "list(c(1, 2), c(3, 4))", ((1, 2), (3, 4))),
        (Matrix(), "t(c(1, 2))", ((1, 2),)),
        (Matrix(), "t(t(c(1, 2)))", ((1,), (2,))),
        (Matrix(), "matrix(c(1, 2), nrow = 1)", ((1, 2),)),
        (Matrix(), "matrix(c(1, 2, 3, 4, 5, 6), nrow = 3, 2)", ((1, 4), (2, 5), (3, 6))),
        (Matrix(), "matrix(c(1, 2, 3, 4), nrow = 1, nrow = 2)", REFUSED),
        (Matrix(), "matrix(c(1, 2, 3, 4), 2, byrow = maybe)", REFUSED),
        (Matrix(names=[["a", "b"]]), "b = 2, a = 1", ((1, 2),)),
        (Interval(), "(3 ± 1)", (2, 4)),
        (Interval(), "50% ± 25%", (0.25, 0.75)),
        (Region(), "between 1 and 2", Intervals.between(1, 2)),
        (Region(), "x < 2 + 0x", Intervals.below(2)),
        (Region(), "0x^2 + x < 2", Intervals.below(2)),
        (Region(), "[x : x < 2]", Intervals.below(2)),
        (Region(), "< 2 < 3", REFUSED),
        (Region(), "{1,2)", REFUSED),
        (Region(), "(-1 < x < 2)", Intervals.between(-1, 2)),
        (Region(), "(2, 2)", REFUSED),
        (Region(), "1/|x| < 2", REFUSED),
        (Region(), "x < 1, x > 5, 0 < x < 6", REFUSED),
        (Formula(["x"]), "2x = x", REFUSED),
        (Formula(["x"]), "3*e^2x", REFUSED),
        (Formula(["x"]), "x2", REFUSED),
        (Formula(["pi"]), "pi = 2pi", REFUSED),
        (Formula(["p"]), "pi", Expression.linear(pi)),
        (Formula(["ph"]), "phi", REFUSED),
        (Formula(["ybar"]), "ȳ", Formula(["ybar"]).read("ybar")),
        (LETTERS, "A = B", REFUSED),
        (LETTERS, "A = Z", REFUSED),
        (LETTERS, "A = {B}", {"B"}),
        (LETTERS, "AB = {C}", REFUSED),
        (LETTERS, "DB", {"B", "D"}),
        (LETTERS, "BZ", REFUSED),
        (LETTERS, "AAB", REFUSED),
        (LETTERS, "none (A)", REFUSED),
        (LETTERS, "(A, B)", {"A", "B"}),
        (LETTERS, "b)", {"B"}),
        (LETTERS, "{(a), (c)}", {"A", "C"}),
        (LETTERS, "set((A, B))", {"A", "B"}),
        (Set(["a", "A"]), "A", {"A"}),
        (Set(["1", "2"]), "12", REFUSED),
        (Set(["1-2", "3"]), "12", REFUSED),
        (Set(["A->B", "A<-B"]), "A>B", REFUSED),
        (Set(["A->B", "A<-B"]), "A<B", REFUSED),
        (Set(["log(dose rate)"]), "log(dose-rate)", {"log(dose rate)"}),
        (Set(["none", "some"]), "none", {"none"}),
        (Selection(["all", "some"]), "all", {"all"}),
        (Choice(["A", "B"]), "= B", "B"),
        (Choice(["A", "B"]), "the error is least, so B is thus best", "B"),
        (Choice(["10", "20"]), "1", REFUSED),
        (Choice(["two-sample z", "Student"], synonyms={"t": "Student"}), "t", "Student"),
        (Choice(["yes", "no"], synonyms={"not valid": "no"}), "yes, because it is not valid", REFUSED),
        (Choice(["yes", "no"], synonyms={"valid": "yes"}), "no, because it is not, since n = 5, valid", "no"),
        (Choice(["Yes", "No"]), "YES, it is", "Yes"),
        (Choice(["Rises", "Falls"]), "it Goes Up", "Rises"),
        (Choice(["very high", "low"]), "very", REFUSED),
        (Choice(["over 5", "over 9"]), "5", REFUSED),
        (Choice(["probably normal", "normal"]), "probably", REFUSED),
        (Choice({"first": "B", "second": "A"}), "B", "second"),
        (Choice(MODELS), "model B", REFUSED),
        (Choice(MODELS), "It is Model a.", REFUSED),
        (Choice(MODELS), "model C", "c"),
        (Choice(MODELS), "option B", "a"),
        (Choice(MODELS), "Model B fits best", "b"),
        (Selection(NODES), "node B", REFUSED),
        (Selection(NODES), "nodes A and B", REFUSED),
        (Selection(NODES), "A and B", {"b", "a"}),
    ],
)
def test_what_a_text_is_read_as(kind, text, expected):
    if expected is REFUSED:
        with pytest.raises(Unreadable):
            kind.read(text)
    else:
        assert kind.read(text) == expected


@pytest.mark.parametrize(
    ("kind", "question", "text"),
    [
        (Set(["1", "2", "3", "4"]), "Which tests?", "1, 4-2"),
        (Set(["1", "2", "3", "1-2"]), "Which groups?", "1-3"),
        (Set(["1", "2"]), "Which nos are kept?", "no 2"),
        (Number(), "How many kittens are there?", "2 k"),
        (Number(), "How many Ks are there?", "2 k"),
        (Number(), "How many non-zero coefficients are there?", "3 zero coefficients"),
        (Number(), "How many are there?", "2 -"),
        (Number(unit="fluid ounces"), "", "2 ounces"),
        (Number(whole=True, unit="tens of cars"), "", "200 cars"),
        (Choice(MODELS), "Which split is best?", "split B"),
        (Selection(MODELS), "Which splits are best?", "splits A and B"),
    ],
)
def test_the_question_lends_nothing_that_could_change_the_meaning(kind, question, text):
    with pytest.raises(Unreadable):
        kind.read_reply(text, lambda: question)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("How many leaves are there?", "2 leaves"),
        ("How many p-values are small?", "2 p-values"),
        ("Which ID is it?", "ID 2"),
    ],
)
def test_a_number_among_other_options_may_have_its_noun(question, text):
    assert Choice(["1", "2", "more"]).read_reply(text, lambda: question) == "2"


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
        ({"kind": "number", "value": 1000000.005}, "1000000.00", "999999.99"),
        ({"kind": "number", "value": 1000000.005}, "1000000.01", "1000000.02"),
        ({"kind": "region", "value": [[-inf, 2]]}, "x < 2", "x > 2"),
        (direction([0.001, 0.002]), "(5, 10.05)", "(1, 2.2)"),
        (direction([30, 40]), "(0.6, 0.8)", "(30, 40.3)"),
        (direction([1, 0.9]), "(0.74, 0.67)", "(100, 91.2)"),
        (direction([0.304, 0.206]), "(0.30, 0.21)", "(0.30, 0.22)"),
        (direction([1, 2]), "(0.01, 0.02)", "(0.01, 0.021)"),
        (direction([1, 0]), "(1000, 4)", "(1000, 6)"),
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


@pytest.mark.parametrize(
    ("ends", "carried"), [((0.1, 0.2), True), ((0.1, 0.1), True), ((0.2, 0.1), False), ((0.1, 1.2), False)]
)
def test_an_interval_is_carried_on_only_in_order_and_in_range(ends, carried):
    assert Interval(proportion=True).admits(ends) == carried


def test_spaces_between_invisible_characters_are_blank():
    assert judge({"kind": "number", "value": 1}, "\u200b \u200b").verdict == "blank"


def test_a_written_answer_needs_no_key_to_wait_for_a_person():
    assert judge({"kind": "written"}, "Because.").verdict == "review"


def test_a_wrong_number_earns_no_share():
    assert Number().credit(1, 2) == 0


def test_written_answers_never_match_by_themselves():
    assert not Written().matches("Because.", "Because.")


def test_a_sign_is_not_blamed_when_another_entry_is_wrong_too():
    assert Vector().slip((-1, 7), (1, 2)) is None


def test_a_vector_is_written_in_full_on_request():
    assert Vector().write((0.125, 1), rounded=False) == "(0.125, 1)"
    assert "0.125" in Vector().show((0.125, 1), rounded=False)
