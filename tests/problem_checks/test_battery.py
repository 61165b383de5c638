"""Each check is proved on a problem that is broken in just that way."""

import random

import numpy as np
import pytest

from autograder import Number, Problem, check, draw, require
from autograder.marking import ranges


def build(
    draw=lambda rng: {"x": rng.integers(100, 900) / 7 // 0.1 / 10},
    text="Take << x >>.",
    first=lambda x: x / 3,
    second=lambda third: third * 50,
    kind=Number(decimals=2),  # noqa: B008
    ask="",
    work="",
):
    problem = Problem("trial", title="Trial", text=text)
    problem.draw(draw)
    first.__name__, second.__name__ = "third", "scaled"
    problem.step(kind, ask="", work=work)(first)
    problem.step(Number(decimals=2), ask=ask)(second)
    return problem


def faults(problem, n=12):
    return " | ".join(fault.message for fault in check(problem, n).faults)


def test_a_sound_problem_passes_and_is_described():
    report = check(build(), 40)
    assert not report.faults
    assert report.distinct > 30
    assert 4 < report.spreads["third"].extremes[0] < report.spreads["third"].extremes[1] < 43
    assert report.constant_guess < 0.1
    assert report.neighbour == 0  # One step is lost, and the fit doubts the other, which follows from it.


def test_a_key_that_never_changes_shows_as_an_easy_guess():
    assert check(build(second=lambda: 7), 20).constant_guess > 0.5


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        ({"draw": lambda rng: require(False)}, "rejected 5000 draws"),
        ({"draw": lambda rng: {"x": 1 / 0}}, "can't be drawn"),
        ({"first": lambda x: x * float("inf")}, "finite"),
        ({"draw": lambda rng: {"x": random.randint(1, 10**6)}}, "global random generator"),
        ({"draw": lambda rng: {"x": np.random.randint(1, 10**6)}}, "global random generator"),
        ({"draw": lambda rng: {"x": np.random.default_rng().integers(10**6)}}, "same seed gives another"),
        ({"text": "Guess."}, "digits of x that the sheet does not show"),
        ({"draw": lambda rng: {"x": rng.normal()}, "text": "<< x | fixed(2) >>"}, "does not show"),
        ({"kind": Number(proportion=True)}, "outside what its kind admits"),
        ({"ask": "Multiply << third >> by 50."}, "would show students the key of third"),
        ({"work": r"$\nosuch{x}$"}, "nosuch"),
        ({"work": r"$\hat x and no closing dollar"}, "stands outside maths"),
        ({"work": "<< nothing >>"}, "'nothing' is not given"),
    ],
)
def test_a_broken_problem_is_caught(broken, message):
    assert message in faults(build(**broken))


def test_a_fault_comes_with_a_seed_that_repeats_it():
    problem = build(first=lambda x: 1 / (x > 25))
    [fault] = check(problem, 30).faults
    assert check(problem, 1, fault.seed).faults[0].message == fault.message


def test_a_wrong_route_is_caught():
    problem = build()
    problem.steps["third"].route(lambda x: x / 2)
    assert "the route <lambda> gives" in faults(problem)


def test_an_example_that_fails_its_own_condition_is_caught():
    problem = build()
    problem.steps["third"].accepts(lambda answer: answer < 0)
    assert "does not meet the step's own condition" in faults(problem)


def test_a_mistake_that_always_equals_the_key_is_caught():
    problem = build()
    problem.steps["third"].mistake("Oops.")(lambda x: x / 3)
    assert "no fair variant" in faults(problem)


def test_feedback_that_fails_on_later_seeds_only_is_caught():
    problem = build()
    early = [draw(problem, seed).given["x"] for seed in range(2)]
    problem.steps["third"].mistake(rf"<% if x not in {early} %>$\nosuch$<% endif %>")(lambda x: x)
    assert "nosuch" in faults(problem)


def test_a_mistake_that_never_applies_is_caught():
    problem = build()
    problem.steps["third"].mistake("Oops.")(lambda x: None)
    assert "never applies" in faults(problem, 100)


def test_a_mistake_that_marking_cannot_repeat_is_caught():
    problem, calls = build(), iter(range(1, 10**6))
    problem.steps["third"].mistake("Oops.")(lambda x: x + next(calls))
    assert "marked incorrect instead" in faults(problem)


def test_a_step_that_wobbles_within_a_rounding_is_caught():
    def wobbly(third):
        return np.sin(third * 900)

    assert "loses credit after one slip" in faults(build(second=wobbly), 40)


def test_a_step_with_a_memory_costs_honest_students():
    calls = iter(range(10**6))
    assert "only rounds" in faults(build(second=lambda third: third + next(calls)))


def test_a_marker_that_widens_the_band_is_caught(monkeypatch):
    monkeypatch.setattr(
        "autograder.marking.trail.behind",
        lambda kind, value, _: ranges.widened(kind, ranges.point(kind, value)),
    )
    assert "three tolerances off" in faults(build())


def test_a_step_that_four_digits_cannot_reach_is_caught():
    def wavy(x):
        return 50 * np.sin(x / 7 * 20_000)

    report = check(build(second=wavy), 20)
    assert "keeps four digits" in " ".join(fault.message for fault in report.faults)
    assert report.four_digit_losses > 0.3


def same_for_all():
    return 7


def test_the_best_crib_is_found_and_its_follow_through_reported():
    """The second step follows from the first, and is worth too little of the sheet for the fit to doubt it."""
    problem = build()
    problem.step(Number(whole=True), ask="", points=8)(same_for_all)
    report = check(problem, 48)
    assert float(report.crib["scaled"]) == pytest.approx(50 * float(report.crib["third"]), abs=0.3)
    assert report.crib_earns == pytest.approx((0.9, 0.1), abs=0.02)


def test_a_crib_earns_no_follow_through_where_the_fit_doubts_it():
    problem = build(second=lambda x: x * 1.7)
    rules = {"more": lambda x: x * 2.9, "total": lambda third, scaled, more: third + scaled + more}
    for name, rule in rules.items():
        rule.__name__ = name
        problem.step(Number(decimals=2), ask="")(rule)
    assert check(problem, 48).crib_earns.by_follow_through == 0


def test_a_step_that_nearly_always_repeats_another_is_reported():
    report = check(build(second=lambda third: min(third, 42.5)), 30)
    assert [repeat[:2] for repeat in report.repeats] == [("scaled", "third")]
    assert not report.faults
    assert not check(build(second=lambda third: min(third, 25)), 30).repeats
