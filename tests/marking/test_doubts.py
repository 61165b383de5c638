"""Which wrong answers marking asks a person about."""

from fractions import Fraction
from math import log

import pytest

from autograder import Choice, Number, Problem, Vector, mark
from autograder.authoring import Variant

EXACT, THOUSANDTHS = Number(exact=True), Number(decimals=3)


def marks_of(steps, follow_through=Fraction(1), **answers):
    problem = Problem("small", title="Small", text="")
    for name, (kind, function) in steps.items():
        function.__name__ = name
        problem.step(kind, ask="")(function)
    return mark(Variant(problem, {}), answers, follow_through)


def test_the_shortcut_for_a_sum_of_squares_with_a_rounded_mean_reaches_a_person():
    """For 11, 12 and 17 it is 20.667. With the mean as 13.333, 554 - 3 * 13.333^2 is 20.693."""
    steps = {
        "mean": (THOUSANDTHS, lambda: 40 / 3),
        "squares": (THOUSANDTHS, lambda mean: sum((x - mean) ** 2 for x in (11, 12, 17))),
    }
    found = marks_of(steps, mean="13.333", squares="20.693")["squares"]
    assert (found.verdict, found.credit) == ("incorrect", 0)
    assert "another valid method" in found.doubt


@pytest.mark.parametrize(
    ("kind", "key", "text", "is_unsure"),
    [
        (THOUSANDTHS, 50, "50.500", True),
        (THOUSANDTHS, 30, "30.300", True),
        (THOUSANDTHS, 50, "49.499", False),
        (THOUSANDTHS, 0.05, "0.052", True),
        (THOUSANDTHS, 0.05, "0.053", False),
        (THOUSANDTHS, 0.009, "0.008", False),
        (EXACT, 1000, "1001", False),
        (Vector(decimals=3), (50, 0), "(50.123, 0)", True),
        (Vector(decimals=3), (50, 2), "(50.123, 7)", False),
    ],
)
def test_near_is_one_percent_or_two_last_digits(kind, key, text, is_unsure):
    found = marks_of({"a": (kind, lambda: key)}, a=text)["a"]
    assert found.credit < 1 and bool(found.doubt) == is_unsure


@pytest.mark.parametrize(("follow_through", "is_unsure"), [(1, True), (0, False)])
def test_near_the_students_own_work_matters_if_that_earns_credit(follow_through, is_unsure):
    steps = {"a": (EXACT, lambda: 4), "b": (THOUSANDTHS, lambda a: 10 * a)}
    assert bool(marks_of(steps, Fraction(follow_through), a="5", b="50.123")["b"].doubt) == is_unsure


LOSS = {
    "p": (Number(decimals=3, proportion=True), lambda: 0.9),
    "loss": (THOUSANDTHS, lambda p: -log(1 - p)),
    "high": (Choice(["yes", "no"]), lambda loss: loss > 5),
}


@pytest.mark.parametrize(("p", "is_unsure"), [("1.000", True), ("0.500", False), ("1.200", False)])
def test_a_possible_value_that_breaks_a_later_step_reaches_a_person(p, is_unsure):
    found = marks_of(LOSS, p=p, loss="10.414")["loss"]
    assert (found.verdict, bool(found.doubt)) == ("incorrect", is_unsure)
    assert ("could not be worked out" in found.reason) == is_unsure


def test_so_does_a_step_beyond_a_blank_one_that_it_breaks():
    def solver(p):
        assert p < 0.95
        return -log(1 - p)

    steps = LOSS | {"loss": (THOUSANDTHS, solver), "high": (LOSS["high"][0], lambda p, loss: loss > 5 * p)}
    assert marks_of(steps, p="0.999", high="yes")["high"].doubt


def test_nobody_is_asked_where_follow_through_earns_nothing():
    assert not marks_of(LOSS, Fraction(0), p="1.000", loss="10.414")["loss"].doubt


def test_what_rests_on_a_count_too_large_to_calculate_with_reaches_a_person():
    steps = {"n": (EXACT, lambda: 4), "total": (EXACT, lambda n: sum(range(int(n) + 1)))}
    found = marks_of(steps, n="1000000000000", total="500000000000500000000000")["total"]
    assert found.doubt and "impossible" not in found.reason


def test_nobody_is_asked_if_it_also_rests_on_an_impossible_value():
    steps = {"n": (EXACT, lambda: 4), "p": LOSS["p"], "mean": (THOUSANDTHS, lambda n, p: n * p)}
    found = marks_of(steps, n="1000000000000", p="1.200", mean="7")["mean"]
    assert not found.doubt and "impossible" in found.reason


def test_a_slip_costs_only_its_own_step_even_if_it_leads_to_an_impossible_value():
    steps = {"mean": (EXACT, lambda: 2), "variance": (Number(positive=True), lambda mean: 10 - mean**2)}
    found = marks_of(steps, mean="4", variance="-6")["variance"]
    assert (found.verdict, found.credit, found.doubt) == ("follow-through", 1, "")
