import time
from collections import Counter
from random import Random

import pytest

from autograder import AutograderError, Bank, Choice, Number, Problem, Vector, draw, mark, pin
from autograder.authoring import Variant
from autograder.drawing import draw_all, flaws, offer_choices

CRABS = Bank()["lda-crabs"]


def threshold_problem():
    problem = Problem("threshold", title="Threshold", text="<< n >>")
    problem.draw(lambda rng: {"n": rng.integers(480, 520)})

    @problem.step(Number(decimals=2), ask="")
    def share(n):
        return n / 1000

    @share.mistake("You took the rest.")
    def rest(n):
        return 0.99 - n / 1000

    @problem.step(Choice(["yes", "no"]), ask="")
    def majority(share):
        return share > 0.5

    return problem


def test_draws_near_a_threshold_or_a_mistake_are_rejected():
    drawn = {draw(threshold_problem(), seed).given["n"] for seed in range(300)}
    assert drawn.isdisjoint(range(491, 506))
    assert drawn >= {*range(480, 489), *range(507, 520)}


def test_pinned_numbers_are_kept_and_their_flaws_reported():
    variant = pin(threshold_problem(), {"n": 495})
    assert any("rest gives the right answer" in flaw for flaw in flaws(variant))
    assert mark(variant, {"share": "0.495"})["share"].verdict == "correct"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"a": [1, 2], "b": [3, 4], "xnew": 2}, "Did you mean 'x_new'"),
        ({"a": [1, 2], "b": [3, 4]}, "also needs given data named x_new"),
        ({"a": "1, 2", "b": [3, 4], "x_new": 2}, "needs a in a form such as"),
        ({"a": [], "b": [3, 4], "x_new": 2}, "can't be solved"),
        ({"a": [1, float("nan")], "b": [3, 4], "x_new": 2}, "finite"),
    ],
)
def test_bad_pinned_numbers_are_named(given, message):
    with pytest.raises(AutograderError, match=message):
        pin(CRABS, given)


@pytest.mark.parametrize("name", ["variance", "boundary"])
def test_neither_position_nor_rank_gives_the_right_option_away(name):
    positions, ranks, named = Counter(), Counter(), 0
    for seed in range(240):
        variant = draw(CRABS, seed % 60)
        offer_choices(variant, name, 4, Random(seed))
        options, letter = variant.options[name], variant.printed_key(name)
        marks = [mark(variant, {name: each})[name] for each in "ABCD"]
        assert [result.credit == 1 for result in marks] == [each == letter for each in "ABCD"]
        positions[letter] += 1
        ranks[sorted(options, key=float).index(options["ABCD".index(letter)])] += 1
        named += any(result.mistake for result in marks)
    assert min(*positions.values(), *ranks.values()) > 40
    assert (len(positions), len(ranks)) == (4, 4)
    assert named > 160


def test_every_kind_becomes_multiple_choice_and_survives_freezing():
    variant = draw(CRABS, 5)
    for name in variant.key:
        offer_choices(variant, name, 4, Random(name))
    thawed = Variant.thaw(CRABS, variant.freeze())
    assert {len(options) for options in thawed.options.values()} == {4}
    marks = mark(thawed, {name: variant.printed_key(name) for name in variant.key})
    assert {result.verdict for result in marks.values()} == {"correct"}
    assert mark(thawed, {"variance": repr(variant.key["variance"])})["variance"].verdict == "correct"


def test_a_count_that_rounding_could_change_is_a_flaw_unless_a_condition_marks_it():
    problem = threshold_problem()

    @problem.step(Vector(exact=True), ask="")
    def seats(share):
        return 10, int(10 * share)

    assert not list(flaws(Variant(problem, {"n": 450})))
    assert [flaw.split()[0] for flaw in flaws(Variant(problem, {"n": 399}))] == ["seats"]
    seats.accepts(lambda answer: answer[0] == 10)
    assert not list(flaws(Variant(problem, {"n": 399})))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (None, []),
        (0.7, []),
        (0.79, ["the mistakes rest and other give the same answer to share"]),
        (0.1, ["the mistake other gives the right answer to share, so it is switched off"]),
    ],
)
def test_a_mistake_must_differ_from_the_others_and_fail_the_condition(value, expected):
    problem = threshold_problem()
    share = problem.steps["share"]
    share.accepts(lambda answer: answer < 0.5)

    @share.mistake("Something else.")
    def other():
        return value

    assert list(flaws(Variant(problem, {"n": 200}))) == expected


def test_two_routes_to_one_decision_are_no_flaw():
    problem = threshold_problem()
    problem.steps["majority"].route(lambda n: n > 500)
    assert not list(flaws(Variant(problem, {"n": 450})))


def test_an_exact_tie_is_a_flaw_although_nothing_needs_rounding():
    assert any(
        flaw.startswith("majority depends") for flaw in flaws(Variant(threshold_problem(), {"n": 500}))
    )


@pytest.mark.parametrize("problem", [threshold_problem(), Bank()["dag-factorization"]], ids=lambda p: p.id)
def test_a_variant_is_the_same_whichever_others_are_drawn_with_it(problem):
    seeds = range(60)
    together = [variant.freeze() for variant in draw_all(problem, seeds)]
    assert together == [draw(problem, seed).freeze() for seed in seeds]
    assert not any(any(flaws(Variant.thaw(problem, frozen))) for frozen in together)


def test_the_time_limit_holds_for_each_variant_and_not_for_a_batch(monkeypatch):
    problem = threshold_problem()

    @problem.draw
    def slowly(rng):
        end = time.process_time() + 0.05
        while time.process_time() < end:
            sum(range(10_000))
        return {"n": 450}

    draw(problem, 0)
    monkeypatch.setattr("autograder.drawing.variants.MAX_SECONDS", 0.25)
    assert len(draw_all(problem, range(10))) == 10
