"""Students who note four digits, written out here from the textbook's formulas and not from the solvers'."""

from fractions import Fraction
from math import exp, expm1, floor, log, log10, sqrt

import numpy as np
import pytest

from autograder import Bank, Number, Problem, draw, mark, pin
from autograder.authoring import Variant
from autograder.drawing import mistaken_values

BANK = Bank()


def noting(digits):
    return lambda number: number and round(number, digits - 1 - min(0, floor(log10(abs(number)))))


def bayes_risk(given, note):
    (short, long), prior, x = given["means"], given["prior"], given["x_new"]
    f0, f1 = (note(note(exp(-note(x / mean))) / mean) for mean in (short, long))
    top = note(log(note((1 - prior) * long / (prior * short))))
    boundary = round(note(top / (note(1 / short) - note(1 / long))), 3)
    error_0 = round(note(exp(-note(boundary / short))), 3)
    error_1 = round(1 - note(exp(-note(boundary / long))), 3)
    return {
        "posterior": f"{note(prior * f1 / (prior * f1 + (1 - prior) * f0)):.3f}",
        "boundary": f"{boundary:.3f}",
        "error_0": f"{error_0:.3f}",
        "error_1": f"{error_1:.3f}",
        "risk": f"{(1 - prior) * error_0 + prior * error_1:.3f}",
    }


def lda_multivariate(given, note):
    x, y, new = np.array(given["x"]), np.array(given["y"]), np.array(given["x_new"])
    means = np.array([x[y == k].mean(axis=0) for k in sorted(set(y))])
    (a, b), (_, d) = ((x - means[y]).T @ (x - means[y]) / (len(y) - len(means))).round(3)
    inverse = np.array([[note(entry / (a * d - b * b)) for entry in row] for row in [[d, -b], [-b, a]]])
    scores = [
        new @ inverse @ mean - mean @ inverse @ mean / 2 + note(log(note(np.mean(y == k))))
        for k, mean in enumerate(means)
    ]
    return {"scores": ", ".join(f"{score:.2f}" for score in scores)}


def credits(id, student, digits):
    for seed in range(40):
        variant = draw(BANK[id], seed)
        answers = student(variant.given, noting(digits))
        marks = mark(variant, answers)
        yield min(marks[name].credit for name in answers)


@pytest.mark.parametrize(
    ("id", "student"), [("bayes-risk", bayes_risk), ("lda-multivariate", lda_multivariate)]
)
def test_four_digits_cost_nothing_and_three_at_most_half(id, student):
    assert set(credits(id, student, 4)) == {1}
    assert min(credits(id, student, 3)) == Fraction(1, 2)


def one_step(function, kind=Number(decimals=3)):  # noqa: B008
    problem = Problem("own", title="Own", text="")
    function.__name__ = "answer"
    problem.step(kind, ask="")(function)
    return Variant(problem, {"x": 7})


def by_augmented_assignment(x):
    share = 10
    share /= x
    return 100 * share


class Scale:
    def __call__(self, x):
        return 10 / x


@pytest.mark.parametrize(
    ("function", "four", "three"),
    [
        (lambda x: 100 * (10 / x), "142.9", "143"),
        (lambda x: 100 * log(x), "194.6", "195"),
        (lambda x: 100 * sqrt(x), "264.6", "265"),
        (lambda x: 100 * x**0.5, "264.6", "265"),
        (lambda x: 100 * np.exp(np.array([x * 0.1]))[0], "201.4", "201"),
        (lambda x: 100 * sum(map(log, [x])), "194.6", "195"),
        (lambda x: 100 * np.linalg.solve([[x]], [10])[0], "142.9", "143"),
        (lambda x: 100 * Scale()(x), "142.9", "143"),
        (lambda x: 1000 * expm1(x / 20), "419", "420"),
        (by_augmented_assignment, "142.9", "143"),
    ],
)
def test_a_value_without_a_name_inside_an_authors_step_may_be_noted(function, four, three):
    variant = one_step(function)
    found = [mark(variant, {"answer": text})["answer"] for text in (four, three, f"{three} + 6")]
    assert [result.credit for result in found] == [1, Fraction(1, 2), 0]
    assert "digits" in found[1].reason


def test_a_document_gets_the_same_room(tmp_path):
    (tmp_path / "growth.md").write_text(
        "# Growth\n\n```{python}\nrates = rng.integers(3, 9, 2) / 10\n```\n\nTake << rates >>.\n\n"
        "## Find the gap.\n\n```{python}\ndef grown(k):\n    return 1000 * np.exp(rates[k])\n\n"
        "gap = step(grown(1) - grown(0), Number(decimals=2))\n```\n"
    )
    variant = pin(Bank(tmp_path)["growth"], {"rates": [0.3, 0.7]})
    # e^0.7 = 2.014 and e^0.3 = 1.350, where the key is 663.89.
    assert [mark(variant, {"gap": text})["gap"].credit for text in ("664", "660", "640")] == [1, 0.5, 0]


@pytest.mark.parametrize(
    ("function", "text"),
    [
        (lambda x: 10 / x, "1.428"),  # The quotient is the answer, 1.42857.
        (lambda x: 100 * (x / 4), "175.002"),  # 1.75 needs no rounding.
        (lambda x: 1.2345 * x * x, "60.493"),  # Nothing is noted.
        (lambda x: 0.5 + 0.01 * (x / 3 * 3 - x > 1e-12), "0.505"),  # A tie is not smeared out.
    ],
)
def test_what_four_digits_cannot_explain_is_not_credited(function, text):
    assert mark(one_step(function), {"answer": text})["answer"].credit < 1


def test_three_digits_explain_only_near_misses_however_many_steps_are_blank():
    for seed in range(5):
        variant = draw(BANK["lda-crabs"], seed)
        for off in -0.03, 0.03:
            answer = f"{variant.key['posterior_b'] + off:.3f}"
            assert mark(variant, {"posterior_b": answer})["posterior_b"].credit == 0


def test_a_box_that_asks_for_more_than_four_digits_still_needs_them():
    result = mark(one_step(lambda x: 10 / x, Number(decimals=5)), {"answer": "1.429"})["answer"]
    assert (result.credit, "Too few digits" in result.reason) == (Fraction(1, 2), True)


def test_a_named_mistake_within_the_room_stays_a_mistake():
    variant = one_step(lambda x: 100 * (10 / x))
    variant.problem.steps["answer"].mistake("Not that.")(lambda: 142.88)
    assert [mark(variant, {"answer": text})["answer"].credit for text in ("142.88", "142.9")] == [0, 1]


@pytest.mark.parametrize("id", ["bayes-risk", "lda-multivariate", "qda-region", "ols-simple"])
def test_no_named_mistake_of_the_bank_is_credited(id):
    for seed in range(5):
        variant = draw(BANK[id], seed)
        for name, step in variant.problem.steps.items():
            for _, value in mistaken_values(variant, step):
                assert mark(variant, {name: variant.kinds[name].write(value)})[name].verdict == "mistake"
