"""Shares for partly right answers, repeated mistakes, an assessment's options, and the reasons that are given."""

from fractions import Fraction
from random import Random

import pytest

from autograder import Choice, Number, Problem, Set, Vector, mark
from autograder.authoring import Variant
from autograder.drawing import offer_choices
from autograder.marking import MarkingOptions
from autograder.markup import escape

HALF = Fraction(1, 2)


def variant_of(**steps):
    """Each step is a kind and a function."""
    problem = Problem("small", title="Small", text="Take << n >>.")
    for name, (kind, function) in steps.items():
        function.__name__ = name
        problem.step(kind, ask="")(function)
    return Variant(problem, {"n": 7})


def add_mistake(variant, step, name, function, feedback):
    function.__name__ = name
    variant.problem.steps[step].mistake(feedback, credit=0.5)(function)


def vectors():
    return variant_of(a=(Vector(), lambda: (1, 2, 3, 4)), twice=(Vector(), lambda a: [2 * x for x in a]))


def test_a_wrong_entry_costs_its_share_once_and_is_named():
    marks = mark(vectors(), {"a": "1, 5, 3, 4", "twice": "2, 10, 6, 8"})
    assert (marks["a"].credit, marks["a"].reason) == (Fraction(3, 4), escape("Entry 2 is wrong."))
    assert marks["twice"][:2] == ("follow-through", 1)


def test_some_entries_may_be_right_while_the_others_follow():
    result = mark(vectors(), {"a": "1, 5, 7, 4", "twice": "2, 10, 6, 8"}, HALF)["twice"]
    assert (result.verdict, result.credit, result.follows) == ("follow-through", Fraction(7, 8), ("a",))


@pytest.mark.parametrize(("share", "credit"), [(1, "3/4"), (HALF, "5/8"), (0, "1/2")])
def test_entries_are_followed_beside_a_new_wrong_one(share, credit):
    result = mark(vectors(), {"a": "1, 5, 3, 4", "twice": "2, 10, 7, 8"}, Fraction(share))["twice"]
    assert (result.credit, result.reason, result.follows) == (
        Fraction(credit),
        escape("Entry 3 is wrong."),
        ("a",),
    )


def test_an_entry_that_four_digits_explain_is_right_beside_a_wrong_one():
    variant = variant_of(a=(Vector(), lambda n: (100 * (10 / n), 5)))
    assert mark(variant, {"a": "142.9, 9"})["a"].credit == HALF


def test_a_set_earns_a_share_on_the_students_own_work():
    letters = Set(list("ABCDEF"))
    variant = variant_of(
        size=(Number(whole=True), lambda: 1), first=(letters, lambda size: list("ABCDEF"[: int(size)]))
    )
    assert mark(variant, {"size": "4", "first": "B, C, D"})["first"].credit == Fraction(3, 4)


def test_all_or_nothing_gives_no_shares_but_still_follows_through():
    marks = mark(
        vectors(), {"a": "1, 5, 3, 4", "twice": "2, 10, 6, 8"}, options=MarkingOptions(all_or_nothing=True)
    )
    assert [result.credit for result in marks.values()] == [0, 1]


def test_only_a_wrong_pick_gets_negative_marks_and_it_gets_no_share():
    yes_no = Choice(["yes", "no"])
    variant = variant_of(
        a=(Vector(), lambda: (1, 2, 3, 4)),
        b=(Number(), lambda: 1),
        c=(yes_no, lambda: True),
        d=(yes_no, lambda: True),
    )
    offer_choices(variant, "a", 4, Random(0))
    options = MarkingOptions(negative_marks=Fraction(1, 4))
    for letter in set("ABCD") - {variant.printed_key("a")}:
        marks = mark(variant, {"a": letter, "b": "5", "c": "no"}, options=options)
        assert [result.credit for result in marks.values()] == [-0.25, 0, -0.25, 0]


@pytest.mark.parametrize(
    ("names", "feedback", "credit"),
    [
        (("squares", "squares"), "Nor here.", 1),
        (("squares_a", "squares_b"), "Nor here.", 1),
        (("squares", "other"), "Don't square.", 1),
        (("squares_n", "squares_k"), "Nor here.", HALF),
    ],
)
def test_the_same_mistake_is_charged_once(names, feedback, credit):
    variant = variant_of(mean_a=(Number(), lambda: 3), mean_b=(Number(), lambda: 4))
    add_mistake(variant, "mean_a", names[0], lambda: 9, "Don't square.")
    add_mistake(variant, "mean_b", names[1], lambda: 16, feedback)
    marks = mark(variant, {"mean_a": "9", "mean_b": "16"})
    assert (marks["mean_a"].credit, marks["mean_b"].credit) == (HALF, credit)
    assert marks["mean_b"].follows == (("mean_a",) if credit == 1 else ())
    assert mark(variant, {"mean_a": "3", "mean_b": "16"})["mean_b"].credit == HALF
    assert mark(variant, {"mean_a": "9", "mean_b": "16"}, Fraction(0))["mean_b"].credit == HALF


def test_a_repeated_wrong_choice_is_charged_each_time():
    yes_no = Choice(["yes", "no"])
    variant = variant_of(a=(yes_no, lambda: True), b=(yes_no, lambda: True))
    for step in "ab":
        add_mistake(variant, step, "reverses", lambda: False, "It is the other way.")
    assert [result.credit for result in mark(variant, {"a": "no", "b": "no"}).values()] == [HALF, HALF]


@pytest.mark.parametrize(
    ("a", "words"), [("-3", "impossible"), ("3 or 4", "could not be read"), ("5", "nor your own work")]
)
def test_the_reason_for_not_following_is_the_true_one(a, words):
    variant = variant_of(a=(Number(positive=True), lambda: 4), more=(Number(), lambda a: a + 10))
    assert words in mark(variant, {"a": a, "more": "7"})["more"].reason


@pytest.mark.parametrize(
    ("feedback", "holds_key"),
    [
        ("Multiply by 1/2, and use all << n >> cases.", False),
        ("It is << half >>.", True),
        ("Later you get << more | fixed(0) >>.", True),
        ("It is << n / 2 >>.", True),
        ("It is 3.5.", True),
    ],
)
def test_feedback_that_holds_a_key_is_told_apart(feedback, holds_key):
    variant = variant_of(half=(Number(), lambda n: n / 2), more=(Number(), lambda half: half + 10))
    add_mistake(variant, "half", "whole", lambda n: n, feedback)
    result = mark(variant, {"half": "7"})["half"]
    assert result.reason
    assert result.reason_holds_key == holds_key


def test_an_options_explanation_is_kept_back_with_the_key():
    variant = variant_of(way=(Choice(["up", "down", "flat"], why={"down": "It rises."}), lambda: "up"))
    assert mark(variant, {"way": "down"})["way"].reason_holds_key
