from fractions import Fraction
from random import Random

import numpy as np
import pytest

from autograder.answers import Choice, Factorization, Selection, Set, Unreadable, Written

LETTERED = Choice({"right": "It is $1$.", "trap": "It is $2$."}, why={"trap": "Secret."})


def test_letters_follow_the_arrangement():
    turned = LETTERED.arranged(["trap", "right"])
    assert turned.entries == (("A", "It is $2$."), ("B", "It is $1$."))
    assert (turned.read("b"), turned.write("right"), turned.show("trap")) == ("right", "B", "(A) It is $2$.")
    assert (turned.explain("trap"), turned.explain("right")) == ("Secret.", "")


def test_a_refusal_does_not_leak_the_names_of_lettered_options():
    with pytest.raises(Unreadable) as refusal:
        LETTERED.read("right")
    assert "trap" not in str(refusal.value)


@pytest.mark.parametrize("options", [["0", "1"], ["no", "yes"], ["False", "True"]])
def test_truth_values_pick_their_option(options):
    kind = Choice(options)
    assert [kind.value(x) for x in (False, np.True_, 0, np.int64(1))] == options * 2


@pytest.mark.parametrize(
    ("scoring", "credits"),
    [
        ("right-minus-wrong", ["0", "1/3", "0", "0"]),
        ("per-option", ["1/2", "1/2", "1/4", "1/2"]),
        ("all-or-nothing", ["0", "0", "0", "0"]),
    ],
)
def test_partial_credit(scoring, credits):
    kind = Selection(list("abcd"), scoring=scoring)
    answers = map(kind.read, ["all", "a", "none", "a, b, d"])
    assert [kind.credit(answer, frozenset("abc")) for answer in answers] == list(map(Fraction, credits))


@pytest.mark.parametrize(
    ("key", "answer", "credit"),
    [("ab", "abc", "1/2"), ("a", "ab", "2/3"), ("abcd", "a", "1/4"), ("", "a", "0"), ("", "", "1")],
)
def test_a_wrong_tick_costs_its_share_of_the_wrong_options(key, answer, credit):
    assert Selection(list("abcd")).credit(frozenset(answer), frozenset(key)) == Fraction(credit)


def test_options_are_arranged_without_loss():
    with pytest.raises(ValueError, match="not an order"):
        Choice(list("abc")).arranged(["b", "a"])


def test_wrong_factorizations_are_an_edge_off_but_for_the_third():
    kind = Factorization(list("abc"))
    key = kind.value({"b": ["a"], "c": ["a", "b"]})
    edges = [sum(len(parents) for _, parents in other) for other in kind.neighbours(key, Random(0))]
    assert edges == [2, 2, 1, 2]


def test_names_stay_text_in_markdown():
    assert Set(["a*b", "<i>"]).show(frozenset(["<i>", "a*b"])) == r"\{a\*b, \<i\>\}"
    assert Written().show("[a](b) $", rounded=False) == r"\[a\](b) \$"


def test_a_factorization_is_its_graph():
    kind = Factorization(["smoking", "X1"])
    key = kind.value({"X1": ["smoking"]})
    assert kind.dump(key) == {"X1": ["smoking"], "smoking": []}
    assert kind.show(key) == r"$f(\text{smoking})$ $f(X_{1} \mid \text{smoking})$"
    assert not kind.admits(kind.read("f(x1|smoking) f(smoking|x1)"))
