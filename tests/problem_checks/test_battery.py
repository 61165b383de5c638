"""Each check is proved on a problem that is broken in just that way."""

import random

import numpy as np
import pytest

from autograder import Number, Problem, check, draw, require
from autograder.marking import marks, ranges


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
    assert report.neighbour == pytest.approx(0.5, abs=0.1)  # One step is lost, and the other follows from it.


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


def test_a_marker_that_follows_constants_is_caught(monkeypatch):
    monkeypatch.setattr(marks, "is_constant", lambda *_: False)
    assert "in every box earns follow-through" in faults(build())
