"""Where credit starts and stops, on problems small enough to work out in the head."""

from fractions import Fraction
from math import log, sqrt

import pytest

from autograder import Choice, Number, Problem, Vector, mark
from autograder.authoring import Variant

EXACT, TENTHS = Number(exact=True), Number(decimals=1)
YES_NO, SKY = Choice(["yes", "no"]), Choice({"red sky": "It is red.", "grey sky": "It is grey."})


def problem_of(**steps):
    """Each step is a kind and a function."""
    problem = Problem("small", title="Small", text="")
    for name, (kind, function) in steps.items():
        function.__name__ = name
        problem.step(kind, ask="")(function)
    return problem


def last_mark(problem, follow_through=Fraction(1), **answers):
    return list(mark(Variant(problem, {}), answers, follow_through).values())[-1]


def verdict(problem, **answers):
    return last_mark(problem, **answers).verdict


def doubling(key=4, kind=EXACT, **between):
    return problem_of(a=(kind, lambda: key), **between, twice=(EXACT, lambda a: 2 * a))


@pytest.mark.parametrize("text", ["", " \n"])
def test_an_empty_box_is_blank_and_earns_nothing(text):
    assert last_mark(doubling(), twice=text)[:2] == ("blank", 0)


@pytest.mark.parametrize(
    ("key", "written", "expected"),
    [
        (4, 40_000, "follow-through"),
        (4, 40_001, "incorrect"),
        (4, -40_001, "incorrect"),
        (-3, -30_000, "follow-through"),
        (3, 30_001, "incorrect"),
        (0, 10_000, "follow-through"),
        (0, 10_001, "incorrect"),
        (0.5, 1_000_000, "follow-through"),
    ],
)
def test_only_counts_over_ten_thousand_times_their_key_are_not_carried(key, written, expected):
    assert verdict(doubling(key), a=str(written), twice=str(2 * written)) == expected


@pytest.mark.parametrize(("key", "expected"), [((1, 2), "incorrect"), ((1, 2.5), "follow-through")])
def test_one_huge_entry_stops_a_vector_of_counts(key, expected):
    problem = problem_of(a=(Vector(exact=True), lambda: key), total=(EXACT, lambda a: sum(a)))
    assert verdict(problem, a="(1, 900000)", total="900001") == expected


@pytest.mark.parametrize(
    ("a", "twice", "expected"),
    [
        ("0", "0", "incorrect"),
        ("0.00001", "0.00002", "incorrect"),
        ("0.001", "0.002", "incorrect"),
        ("0.04", "0.08", "follow-through"),
    ],
)
def test_zero_from_zero_is_no_evidence_of_method_and_is_told_so(a, twice, expected):
    problem = problem_of(a=(Number(), lambda: 4), other=(EXACT, lambda: 7), twice=(Number(), lambda a: 2 * a))
    result = last_mark(problem, a=a, other="7", twice=twice)
    assert result.verdict == expected
    assert ("near 0" in result.reason) == (expected == "incorrect")


@pytest.mark.parametrize(
    ("a", "twice", "expected"), [("0.1", "0.2", "incorrect"), ("0.2", "0.4", "follow-through")]
)
def test_an_answer_under_a_twentieth_of_its_key_is_near_zero_too(a, twice, expected):
    problem = problem_of(a=(TENTHS, lambda: 4), twice=(TENTHS, lambda a: 2 * a))
    assert verdict(problem, a=a, twice=twice) == expected


@pytest.mark.parametrize(
    ("a", "above", "expected"), [("0", "0.1", "incorrect"), ("2", "3", "follow-through")]
)
def test_a_condition_is_not_followed_from_zero(a, above, expected):
    problem = problem_of(a=(TENTHS, lambda: 4), above=(TENTHS, lambda a: a + 1))
    problem.steps["above"].accepts(lambda answer, a: answer > a)
    assert verdict(problem, a=a, above=above) == expected


@pytest.mark.parametrize(("text", "credit"), [("0.1235", "1/2"), ("0.123", "1/2"), ("0.12", "0")])
def test_the_key_cut_to_three_or_four_digits_earns_half(text, credit):
    assert last_mark(problem_of(a=(Number(decimals=6), lambda: 0.1234567)), a=text).credit == Fraction(credit)


@pytest.mark.parametrize(("ratio", "expected"), [("2", "follow-through"), ("0.6", "incorrect")])
def test_a_quotient_of_answers_that_round_to_zero_is_followed_only_as_written(ratio, expected):
    problem = problem_of(
        a=(Number(), lambda: 4), b=(Number(), lambda: 5), ratio=(Number(), lambda a, b: b / a)
    )
    assert verdict(problem, a="0.00001", b="0.00002", ratio=ratio) == expected


@pytest.mark.parametrize(
    ("ratio", "expected"),
    [("1.94", "incorrect"), ("1.96", "follow-through")],
)
def test_as_written_means_within_ten_tolerances(ratio, expected):
    """0.004 / 0.002 is 2, but values that round to these give almost any quotient."""
    problem = problem_of(
        a=(Number(), lambda: 4), b=(Number(), lambda: 5), ratio=(Number(), lambda a, b: b / a)
    )
    assert verdict(problem, a="0.002", b="0.004", ratio=ratio) == expected


@pytest.mark.parametrize(("ratios", "expected"), [("(1.96, 4)", "follow-through"), ("(2, 3.7)", "incorrect")])
def test_every_entry_must_be_that_close(ratios, expected):
    problem = problem_of(
        a=(Number(), lambda: 4), b=(Number(), lambda: 5), r=(Vector(), lambda a, b: (b / a, 2 * b / a))
    )
    assert verdict(problem, a="0.002", b="0.004", r=ratios) == expected


def test_a_zero_that_comes_from_ordinary_numbers_is_followed():
    problem = problem_of(a=(EXACT, lambda: 4), gap=(EXACT, lambda a: a - 3))
    assert verdict(problem, a="3", gap="0") == "follow-through"


def test_a_decision_is_followed_from_a_decision():
    problem = problem_of(a=(YES_NO, lambda: "yes"), pick=(SKY, lambda: "red sky"), same=(YES_NO, lambda a: a))
    assert verdict(problem, a="no", pick="A", same="no") == "follow-through"


@pytest.mark.parametrize(
    ("a", "b", "above", "expected"),
    [
        ("4", "6", "50", "correct"),
        ("1", "6", "9", "follow-through"),
        ("1", "6", "5", "incorrect"),
        ("1", "2", "9", "follow-through"),
    ],
)
def test_a_condition_is_followed_like_any_other_step(a, b, above, expected):
    problem = problem_of(a=(EXACT, lambda: 4), b=(EXACT, lambda: 6), above=(EXACT, lambda a, b: a + b + 1))
    problem.steps["above"].accepts(lambda answer, a, b: answer > a + b)
    assert verdict(problem, a=a, b=b, above=above) == expected


def test_a_condition_may_hold_for_just_one_rounding_or_route():
    problem = problem_of(a=(TENTHS, lambda: 1.04), above=(EXACT, lambda a: 2 * a))
    problem.steps["a"].route(lambda: 1.5)
    problem.steps["above"].accepts(lambda answer, a: answer > a)
    assert [verdict(problem, above=text) for text in ("1.02", "0.98")] == ["correct", "incorrect"]


@pytest.mark.parametrize(("a", "twice", "credit"), [("4", "16", "1/2"), ("5", "25", "1/6")])
def test_a_mistake_on_a_carried_error_earns_both_shares(a, twice, credit):
    problem = doubling()
    problem.steps["twice"].mistake("You squared it.", credit=0.5)(lambda a: a * a)
    assert last_mark(problem, Fraction(1, 3), a=a, twice=twice)[:2] == ("mistake", Fraction(credit))


def test_a_flipped_sign_is_named_on_the_students_own_values():
    assert "sign" in last_mark(doubling(), a="5", twice="-10").reason


def test_a_wrong_answer_does_not_lend_the_keys_rounding():
    problem = problem_of(a=(TENTHS, lambda: 1.04), scaled=(TENTHS, lambda a: 100 * a))
    assert [verdict(problem, a=a, scaled="100") for a in ("", "7")] == ["correct", "incorrect"]


@pytest.mark.parametrize("kind", [Number(atol=0.1), Number(rtol=0.05)])
def test_a_value_read_off_a_plot_may_be_used_anywhere_in_its_tolerance(kind):
    problem = problem_of(a=(kind, lambda: 2), scaled=(TENTHS, lambda a: 100 * a))
    found = [verdict(problem, scaled=text) for text in ("189", "191", "209", "211")]
    assert found == ["incorrect", "correct", "correct", "incorrect"]


def test_vectors_of_different_lengths_are_kept_apart():
    problem = problem_of(a=(Vector(decimals=1), lambda: (1.04, 2)), total=(TENTHS, lambda a: sum(a)))
    assert verdict(problem, a="(1, 2, 4)", total="7") == "follow-through"
    assert verdict(problem, a="(1, 2, 4)", total="5") == "incorrect"


@pytest.mark.parametrize("count", [2, 3, 4, 6, 7, 12])
def test_the_worst_roundings_of_many_inputs_are_forgiven_in_both_directions(count):
    """Each 1.04 may be used as 1.0, and each 1.06 as 1.1."""
    entries = [(1.04, 1.06, 1.04)[index % 3] for index in range(count)]
    weights = [(100, 100, -100, -100)[index % 4] for index in range(count)]
    problem = problem_of(
        a=(Vector(decimals=1), lambda: entries),
        total=(TENTHS, lambda a: sum(w * x for w, x in zip(weights, a, strict=True))),
    )
    terms = [(w * x, w * round(x, 1)) for w, x in zip(weights, entries, strict=True)]
    low, high = sum(map(min, terms)), sum(map(max, terms))
    written = str([round(x, 1) for x in entries])
    found = [verdict(problem, a=written, total=f"{x:.1f}") for x in (low - 0.2, low, high, high + 0.2)]
    assert [each == "correct" for each in found] == [False, True, True, False]


@pytest.mark.parametrize("count", [4, 7, 12])
@pytest.mark.parametrize(("rounded", "kept"), [(0, 1), (1, 0), (-1, 0), (-2, -1)])
def test_a_decision_may_be_tipped_by_rounding_just_one_of_two_inputs(count, rounded, kept):
    problem = problem_of(
        a=(Vector(decimals=1), lambda: [1.04] * count),
        near=(YES_NO, lambda a: a[kept] - a[rounded] > 0.03),
        far=(YES_NO, lambda a: a[kept] - a[rounded] > 0.05),
    )
    marks = mark(Variant(problem, {}), {"a": str([1.0] * count), "near": "yes", "far": "yes"})
    assert (marks["near"].verdict, marks["far"].verdict) == ("correct", "incorrect")


@pytest.mark.parametrize("count", [3, 6])
def test_a_decision_on_few_inputs_is_tried_at_every_corner(count):
    problem = problem_of(
        a=(Vector(decimals=1), lambda: [1.04] * count),
        only_first=(YES_NO, lambda a: a[0] < 1.02 < min(a[1:])),
    )
    assert verdict(problem, a=str([1.0] * count), only_first="yes") == "correct"


def test_inputs_that_matter_only_together_are_tried_together():
    problem = problem_of(
        a=(Vector(decimals=1), lambda: [1.04] * 3),
        excess=(TENTHS, lambda a: 100 * (min(a[0], a[1]) - a[2])),
    )
    assert verdict(problem, a="(1.0, 1.0, 1.0)", excess="4") == "correct"


@pytest.mark.parametrize(
    ("key", "rule", "text"),
    [
        (0.04, lambda a: log(a[0]) + sum(a[1:]), "0.9"),
        (0.96, lambda a: sqrt(0.98 - a[0]) + sum(a[1:]), "4.1"),
    ],
)
def test_one_entry_that_rounds_out_of_the_domain_spoils_nothing(key, rule, text):
    """log(0.04) + 1.0 + 3 * 1.04 = 0.90, and sqrt(0.02) + 4 * 1.0 = 4.14."""
    problem = problem_of(a=(Vector(decimals=1), lambda: [key] + [1.04] * 4), total=(TENTHS, rule))
    assert verdict(problem, total=text) == "correct"
    assert verdict(problem, a=str([round(key, 1)] + [1.0] * 4), total=text) == "correct"


def test_a_value_near_a_singularity_is_not_swapped_for_one_that_was_not_written():
    problem = problem_of(
        n=(EXACT, lambda: 10),
        a=(EXACT, lambda: 2),
        b=(TENTHS, lambda a, n: a / n),
        loss=(TENTHS, lambda b: -log(1 - b)),
    )
    # Going on from a = 9 gives b = 0.9 and a loss of 2.3, but b was written as 1.0.
    assert verdict(problem, n="10", a="9", b="1.0", loss="2.3") == "incorrect"


def test_a_written_answer_narrows_what_a_blank_before_it_left_open():
    problem = problem_of(a=(TENTHS, lambda: 1.04), b=(TENTHS, lambda a: 100 * a), c=(TENTHS, lambda b: b + 1))
    assert [verdict(problem, b=b, c="101") for b in ("", "104")] == ["correct", "incorrect"]


def test_an_error_is_followed_past_a_blank_decision():
    problem = problem_of(
        a=(EXACT, lambda: 4),
        big=(YES_NO, lambda a: a > 5),
        prize=(EXACT, lambda big: 10 if big == "yes" else 1),
    )
    assert verdict(problem, a="6", prize="10") == "follow-through"


@pytest.mark.parametrize(
    "holds", [lambda a: max(a[::2]) < 1.02 < min(a[1::2]), lambda a: max(a[1::2]) < 1.02 < min(a[::2])]
)
def test_a_decision_on_many_inputs_is_tried_with_every_other_one_rounded(holds):
    problem = problem_of(a=(Vector(decimals=1), lambda: [1.04] * 12), decision=(YES_NO, holds))
    assert verdict(problem, a=str([1.0] * 12), decision="yes") == "correct"


def test_the_key_is_right_even_after_an_answer_by_another_route():
    problem = doubling()
    problem.steps["a"].route(lambda: 5)
    assert [verdict(problem, a="5", twice=text) for text in ("8", "10", "12")] == ["correct"] * 2 + [
        "incorrect"
    ]


@pytest.mark.parametrize("other", ["7", "8"])
def test_only_an_error_in_an_ancestor_is_followed(other):
    problem = problem_of(
        a=(Number(decimals=1, positive=True), lambda: 0.04),
        other=(EXACT, lambda: 7),
        scaled=(TENTHS, lambda a: 100 * a),
    )
    assert verdict(problem, a="0.0", other=other, scaled="4.4") == "incorrect"


def test_a_key_of_zero_is_handed_on_like_any_other():
    assert verdict(doubling(0), a="0", twice="1") == "incorrect"


@pytest.mark.parametrize(("n", "loss", "expected"), [("1", "4.6", "correct"), ("2", "9.2", "follow-through")])
def test_unrounded_digits_beside_a_singularity_count_with_routes_and_errors(n, loss, expected):
    """Going on from a = 0.2 gives p = 0.99, which rounds to 1.0, and -log(0.01) = 4.6."""
    problem = problem_of(
        n=(EXACT, lambda: 1),
        a=(TENTHS, lambda: 0.24),
        p=(TENTHS, lambda a: 1.19 - a),
        loss=(TENTHS, lambda n, p: -n * log(1 - p)),
    )
    problem.steps["p"].route(lambda: 1.5)
    assert verdict(problem, n=n, loss=loss) == expected


def test_rounding_may_change_how_many_entries_a_result_has():
    problem = problem_of(
        a=(Vector(decimals=1), lambda: [1.04, 2.04, 3.04, 4.04]),
        above_one=(Vector(decimals=1), lambda a: [x for x in a if x > 1]),
    )
    assert [verdict(problem, above_one=text) for text in ("2, 3, 4", "3, 4")] == ["correct", "mistake"]


def test_a_condition_on_many_inputs_is_tried_at_every_corner():
    problem = problem_of(a=(Vector(decimals=1), lambda: [1.04] * 4), cut=(EXACT, lambda a: 5))
    problem.steps["cut"].accepts(lambda answer, a: answer == 5 or max(a[:2]) < answer < min(a[2:]))
    assert [verdict(problem, cut=text) for text in ("1.02", "1.06")] == ["correct", "incorrect"]


def test_a_mistake_sees_its_own_step_as_later_steps_do():
    problem = problem_of(a=(EXACT, lambda: 4), big=(YES_NO, lambda a: a > 5))
    problem.steps["big"].mistake("It is the other way.", credit=0.5)(lambda big: big == "no")
    assert last_mark(problem, a="4", big="yes")[:2] == ("mistake", Fraction(1, 2))
