"""The lecture's five crabs, with expected values worked out here from the textbook's formulas."""

from fractions import Fraction
from math import exp, log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder import Bank, Choice, Number, Problem, Selection, Set, Vector, Written, draw, mark, pin

CRABS = pin(Bank()["lda-crabs"], {"a": [1.5, 2.5], "b": [2, 3, 4], "x_new": 2.5})
STEPS = list(CRABS.key)


def sheet(rounded=(), **slips):
    """A student's answers, who goes on with the written value at the steps in `rounded`."""
    texts = {}

    def write(name, value):
        value = slips.get(name, value)
        texts[name] = f"{value:.3f}"
        return round(value, 3) if name in rounded else value

    def line(name, mean, prior):
        slope, level = slips.get(name, (mean / variance, log(prior) - mean**2 / (2 * variance)))
        texts[name] = f"{slope:.3f}x + {level:.3f}"
        return (round(slope, 3), round(level, 3)) if name in rounded else (slope, level)

    prior_a, prior_b = write("prior_a", 2 / 5), write("prior_b", 3 / 5)
    mean_a, mean_b = write("mean_a", 2), write("mean_b", 3)
    squares = sum((x - mean_a) ** 2 for x in (1.5, 2.5)) + sum((x - mean_b) ** 2 for x in (2, 3, 4))
    variance = write("variance", squares / 3)
    (slope_a, level_a), (slope_b, level_b) = (
        line("delta_a", mean_a, prior_a),
        line("delta_b", mean_b, prior_b),
    )
    boundary = write("boundary", (level_a - level_b) / (slope_b - slope_a))
    texts["region_a"] = f"x {'<' if mean_a < mean_b else '>'} {boundary:.3f}"
    texts["species"] = "A" if (boundary > 2.5) == (mean_a < mean_b) else "B"
    write("posterior_b", 1 / (1 + exp((slope_a - slope_b) * 2.5 + level_a - level_b)))
    return texts


def verdicts(answers, variant=CRABS):
    return {name: str(result.verdict) for name, result in mark(variant, answers).items()}


def lost(answers):
    return [name for name, result in mark(CRABS, answers).items() if result.credit < 1]


@given(st.sets(st.sampled_from(STEPS)))
def test_any_mix_of_rounding_is_correct(rounded):
    assert set(verdicts(sheet(rounded)).values()) == {"correct"}


@given(
    st.sampled_from(["prior_a", "prior_b", "mean_a", "mean_b", "variance", "boundary"]),
    st.floats(1.05, 1.4) | st.floats(0.72, 0.95),
    st.sets(st.sampled_from(STEPS)),
    st.sampled_from(STEPS),
    st.sampled_from([None, "", "no idea"]),
)
def test_one_slip_costs_one_step_even_past_a_gap(name, factor, rounded, gap, filler):
    answers = sheet(rounded, **{name: CRABS.key[name] * factor})
    expected = {name}
    if filler is not None and gap != name:
        answers[gap] = filler
        expected.add(gap)
    assert set(lost(answers)) == expected


def test_a_slip_in_a_formula_is_followed_to_the_decision():
    answers = sheet(STEPS, delta_a=(2.4, -2.5))
    assert answers["species"] == "A"
    assert lost(answers) == ["delta_a"]
    assert verdicts(answers)["species"] == "follow-through"


def test_follow_through_can_be_worth_less():
    marks = mark(CRABS, sheet(variance=1.2), follow_through=Fraction(1, 2))
    assert (marks["mean_a"].credit, marks["boundary"].credit) == (1, Fraction(1, 2))


@pytest.mark.parametrize("name", ["mean_a", "variance", "boundary", "posterior_b"])
@pytest.mark.parametrize("off", [-0.0015, 0.0015])
def test_three_tolerances_off_is_not_credited(name, off):
    exact = {step: CRABS.kinds[step].write(key, rounded=False) for step, key in CRABS.key.items()}
    assert lost(exact | {name: repr(CRABS.key[name] + off)}) == [name]


@pytest.mark.parametrize("step", [0, 0.00001])
def test_a_sheet_of_numbers_near_zero_earns_nothing(step):
    answers = {name: f"{place * step:.5f}" for place, name in enumerate(STEPS, 1)}
    assert lost(answers) == STEPS


@given(
    st.dictionaries(
        st.sampled_from(["prior_a", "prior_b", "mean_a", "mean_b", "variance", "boundary"]),
        st.floats(1.05, 1.15) | st.floats(0.85, 0.95),
    ),
    st.sets(st.sampled_from(STEPS)),
)
def test_any_number_of_slips_cost_their_own_steps_only(factors, rounded):
    answers = sheet(rounded, **{name: CRABS.key[name] * factor for name, factor in factors.items()})
    assert set(lost(answers)) <= factors.keys()


def test_two_wrong_means_are_carried_into_the_variance_and_named_as_its_source():
    marks = mark(CRABS, sheet(mean_a=2.6, mean_b=3.9))
    assert (marks["variance"].verdict, marks["variance"].follows) == ("follow-through", ("mean_a", "mean_b"))


def test_follow_through_names_the_slip_and_not_the_steps_between():
    marks = mark(CRABS, sheet(variance=1.2) | {"delta_a": ""})
    assert (marks["variance"].follows, marks["region_a"].follows) == ((), ("variance",))


def test_a_carried_value_that_divides_by_zero_breaks_nothing():
    answers = sheet() | {"mean_b": "2", "delta_b": sheet()["delta_a"]}
    assert lost(answers) == ["mean_b", "delta_b"]


def test_blank_steps_whose_values_are_exact_widen_nothing():
    assert verdicts({"variance": "0.833"})["variance"] == "correct"
    assert verdicts({"variance": "0.835"})["variance"] == "incorrect"


def test_an_inadmissible_value_is_not_carried():
    assert lost(sheet() | {"variance": "-0.833"}) == ["variance"]


def test_a_named_mistake_has_its_feedback_and_credit_and_is_followed():
    marks = mark(CRABS, sheet(variance=0.5))
    assert (marks["variance"].mistake, marks["variance"].credit) == ("divides_by_n", Fraction(1, 2))
    assert "not by $n$" in marks["variance"].reason
    assert marks["boundary"].verdict == "follow-through"


def test_a_named_mistake_is_recognized_on_the_students_own_values():
    answers = sheet(mean_a=2.5, variance=(1 + 2) / 5)
    assert mark(CRABS, answers)["variance"].mistake == "divides_by_n"


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [("boundary", "-2.162", "sign"), ("prior_a", "40", "percent"), ("variance", "0.8", "digits")],
)
def test_general_slips_are_named(name, text, words):
    result = mark(CRABS, sheet() | {name: text})[name]
    assert (result.verdict, result.credit) == ("mistake", 0)
    assert words in result.reason


@given(st.dictionaries(st.sampled_from(STEPS), st.text(max_size=12) | st.floats().map(repr)))
def test_any_text_gets_a_verdict(answers):
    assert all(0 <= result.credit <= 1 for result in mark(CRABS, answers).values())


def small_problem():
    problem = Problem("small", title="Small", text="")
    problem.draw(lambda rng: {})
    return problem


def test_what_lies_between_two_routes_is_not_credited():
    problem = small_problem()

    @problem.step(Number(decimals=3), ask="")
    def z():
        return 2.3263

    @z.route
    def from_a_table():
        return 2.33

    @problem.step(Number(decimals=1), ask="")
    def margin(z):
        return 1000 * z

    variant = draw(problem, 0)
    found = [verdicts({"margin": text}, variant)["margin"] for text in ("2326.3", "2330", "2328")]
    assert found == ["correct", "correct", "incorrect"]


def test_many_rounded_inputs_are_forgiven_without_trying_every_corner():
    problem, calls = small_problem(), []

    @problem.step(Vector(decimals=1), ask="")
    def parts():
        return [1.04 if index % 2 else 1.06 for index in range(20)]

    @problem.step(Number(decimals=2), ask="")
    def alternating(parts):
        calls.append(parts)
        return sum(parts[::2]) - sum(parts[1::2])

    variant = draw(problem, 0)
    rounded = {"parts": variant.printed_key("parts")}
    assert verdicts(rounded | {"alternating": "1.0"}, variant)["alternating"] == "correct"
    assert verdicts(rounded | {"alternating": "1.02"}, variant)["alternating"] == "incorrect"
    assert len(calls) < 100


def test_any_answer_that_meets_the_condition_is_right_and_is_built_on():
    problem = small_problem()

    @problem.step(Set(["A", "B", "C"]), ask="")
    def chosen():
        return ["A"]

    @chosen.accepts
    def holds_a(answer):
        return "A" in answer

    @problem.step(Number(exact=True), ask="")
    def size(chosen):
        return len(chosen)

    variant = draw(problem, 0)
    assert verdicts({"chosen": "A, C", "size": "2"}, variant) == {"chosen": "correct", "size": "correct"}
    assert verdicts({"chosen": "B, C", "size": "2"}, variant) == {
        "chosen": "incorrect",
        "size": "follow-through",
    }


def test_selections_get_partial_credit_choices_their_explanation_and_essays_a_person():
    problem = small_problem()

    @problem.step(Selection(["w", "x", "y", "z"]), ask="")
    def several():
        return ["w", "x"]

    @problem.step(Choice(["up", "down"], why={"down": "It rises."}), ask="")
    def one():
        return "up"

    @problem.step(Written(), ask="")
    def essay():
        return "Because."

    marks = mark(draw(problem, 0), {"several": "w", "one": "down", "essay": "Because."})
    assert marks["several"].credit == Fraction(1, 2)
    assert marks["one"].reason == "It rises."
    assert (marks["essay"].verdict, marks["essay"].credit) == ("review", 0)


@pytest.mark.parametrize("written", ["1.000", ""])
def test_an_answer_that_rounds_onto_a_singularity_is_followed(written):
    problem = small_problem()

    @problem.step(Number(decimals=2), ask="")
    def score():
        return 2

    @problem.step(Number(decimals=3, proportion=True), ask="")
    def probability(score):
        return 1 / (1 + exp(-score))

    @problem.step(Number(decimals=3), ask="")
    def loss(probability):
        return -log(1 - probability)

    variant = draw(problem, 0)
    for text, verdict in ("11.844", "follow-through"), ("15", "incorrect"):
        assert verdicts({"score": "11.84", "probability": written, "loss": text}, variant)["loss"] == verdict


def test_a_huge_count_is_not_carried_and_failing_feedback_goes_to_a_person():
    problem, seen = small_problem(), set()

    @problem.step(Number(exact=True), ask="")
    def count():
        return 4

    @problem.step(Number(exact=True), ask="")
    def pairs(count):
        seen.add(count)
        return count * (count - 1) / 2

    @pairs.mistake("Divide by << two >>.")
    def ordered(count):
        return count * (count - 1)

    variant = draw(problem, 0)
    assert verdicts({"count": "100", "pairs": "4950"}, variant)["pairs"] == "follow-through"
    assert verdicts({"count": "1e12", "pairs": "7"}, variant)["pairs"] == "incorrect"
    assert max(seen) == 100
    assert verdicts({"count": "4", "pairs": "12"}, variant) == {"count": "correct", "pairs": "unreadable"}
