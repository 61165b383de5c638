"""Answers that lean on the problem's text, each with twins that contradict it, hedge or use another unit."""

import pickle
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder import Bank
from autograder.answers import (
    Choice,
    Formula,
    Interval,
    Matrix,
    Number,
    Question,
    Region,
    Set,
    Unreadable,
    Vector,
    judge,
    plain,
)
from autograder.drawing import draw
from autograder.marking import mark

OAKS = "Each leaf is from a red oak (class 0) or a pin oak (class 1). Let $x_1$ be its length and $x_2$ its width."
TRIPS = (
    "A courier notes each trip.\n\n| $x$: distance (km) | 1 | 5 |\n|--|--|--|\n| $y$: time (min) | 10 | 20 |"
)
PERIODS = "| Class | Prior |\n|--|--|\n| late | 0.2 |\n| early | 0.8 |\n\nShards are early or late."
T_TABLE = (
    r"Test against $H_1\colon \beta \ne 0$."
    + "\n\n| df | 0.1 | 0.05 | 0.025 | 0.01 | 0.005 |\n|--|\n| 22 | 1.321 |"
)
Z_TABLE = "The table gives areas.\n\n| z | .00 | .01 | .02 |\n|--|\n| 1.1 | 0.8643 |"
LOAVES = "The table gives the proving time (min), $x$, and the height (mm), $y$, for 9 loaves."
FIND_P = "Find the $p$-value."
P, CLASSES = Number(decimals=4, proportion=True), Choice(["0", "1"])

# The kind, the question and the key; then answers that are right, and answers that earn nothing.
CASES = [
    (Vector(), Question("Estimate it for $z$ = simple, complex, in that order."), [1.5, 2],
     "simple: 1.5, complex: 2 ¦ complex = 2; simple = 1,5 ¦ θ(complex) = 2, θ(simple) = 3/2 = 1.5"
     " ¦ 2 (complex), 1.5 (simple) ¦ (complex, simple) = (2, 1.5)",
     "complex: 1.5, simple: 2 ¦ easy: 1.5, complex: 2 ¦ simple: 1.5, simple: 2 ¦ not simple: 1.5, complex: 2"
     " ¦ simple: 1.5 or 1, complex: 2 ¦ (complex, simple) = (1.5, 2) ¦ simple: 1.5, complex: 2?"),
    (Vector(), Question("Find the index of the left child and of the right child.", "(Q_L, Q_R)"), [0.49, 0.3],
     "QL = 0.49, QR = 0.3 ¦ Q_R = 0.3, Q_L = 0.49 ¦ right 0.3, left 0.49",
     "QR = 0.49, QL = 0.3 ¦ right: 0.49, left: 0.3"),
    (Vector(), Question("Find the impurities of splits B and C."), [1, 2],
     "C: 2, B: 1 ¦ B=1 C=2", "A: 1, B: 2 ¦ A: 1, C: 2 ¦ C: 1, B: 2"),
    (Vector(), Question("Find $P(Y = 1 \\mid X = 0)$ for each class.", text=OAKS), [0.2, 0.8],
     "class 1: 0.8, class 0: 0.2 ¦ pin oak: 80%, red oak: 20% ¦ P(0|x) = 0.2, P(1|x) = 0.8",
     "class 1: 0.2, class 0: 0.8 ¦ class 1: 0.2, class 2: 0.8 ¦ class 0 (pin oak): 0.2, class 1 (red oak): 0.8"),
    (Vector(), Question("Find each posterior.", text=PERIODS), [0.3, 0.7], "early: 0.7, late: 0.3",
     "early: 0.3, late: 0.7"),
    (Vector(), Question(text="Count cats and dogs. Feed dogs and cats."), [1, 2], "1, 2", "cats: 1, dogs: 2"),
    (Vector(decimals=3), Question(), [1.723, 2.5], "1,723; 2,5 ¦ (1,723, 2,500) ¦ 1·723, 2·5", "1, 723, 2, 5"),
    (Matrix(), Question(), [[1, 2], [3, 4]],
     "1 2 3 4 ¦ (1, 2, 3, 4) ¦ row 2: 3 4; row 1: 1 2 ¦ a21=3, a11=1, a12=2, a22=4",
     "1 3 2 4 ¦ 1 2 3 ¦ [[1, 2, 3, 4]] ¦ 1; 2; 3; 4 ¦ row 2: 1 2; row 1: 3 4"),
    (Number(), Question("Find the observed statistic.", "T", "The recovery times in days are 13 and 9."), 6.75,
     "6.75 days ¦ T = 6,75 days", "6.75 weeks ¦ 6.75 times ¦ 6.75 days² ¦ 6.75 days or so"),
    (Number(), Question("Find the mean.", text="The numbers of words recalled are 3 and 9."), 6, "6 words", "6 days"),
    (Number(), Question("Find the mean.", text="The lamps give 3 and 9, in lux."), 6, "6 lux", "6 lamps"),
    (Number(), Question("Find the mean of $x$.", text=TRIPS), 3, "3 km ¦ 3 kilometres", "3 min ¦ 3 m"),
    (Number(), Question("Predict $y$ at $x = 3$.", text=TRIPS), 15, "15 min ¦ 15 minutes", "15 km"),
    (Number(), Question("Estimate the slope.", text=TRIPS), 2.5, "2.5 min/km ¦ 2.5 minutes per km",
     "2.5 km/min ¦ 2.5 km"),
    (Number(), Question("Find the variance of $x$.", text=TRIPS), 8, "8 km² ¦ 8 km^2", "8 km ¦ 8 min²"),
    (Number(), Question("Find the correlation of $x$ and $y$.", text=TRIPS), 1, "1", "1 km ¦ 1 min"),
    (Number(), Question("Find the median.", text=TRIPS), 3, "3", "3 km ¦ 3 min"),
    (Number(), Question("Find the mean.", text="Protein is measured in percent."), 12, "12% ¦ 12", "0.12"),
    (Interval(), Question("Give an interval for the mean of $y$.", text=TRIPS), [1, 3], "1 to 3 min ¦ 2 ± 1 min",
     "1 to 3 km"),
    (Interval(), Question(), [1, 3], "lower = 1, upper = 3 ¦ upper end: 3; lower end: 1", "upper = 1, lower = 3"),
    (Region(), Question("Where is it class 1?", text="Let $x$ be the weight in kg."), "x > 2", "x > 2 kg", "x > 2 g"),
    (Number(decimals=3), Question(), 1.723, "1,723 ¦ 1·723 ¦ b = 1{,}723", "1723 ¦ 1, 723 ¦ 1,723 or 1,724"),
    (Number(), Question(), 62, "2·31", "2.31"),
    (Number(), Question(), 0, "0", "0·5"),
    (Number(whole=True), Question(), 3, "3", "3,000"),
    (Formula(["x"], decimals=3), Question(), "1.723 + 2.31*x", "1,723 + 2·31x", "1723 + 2·31x"),
    (Number(), Question("What are the odds of rain?"), 3, "3:1 ¦ 6 to 2 ¦ odds = 3:1 ¦ 1:3 against",
     "1:3 ¦ 3:1 against ¦ 3 in 1"),
    (Number(), Question("The odds are 1:3. Find the probability."), 0.25, "1 in 4", "1:4"),
    (Number(), Question("The probability is 0.2. Find the odds."), 0.25, "1:4", "1 in 4"),
    (Vector(), Question("Find it for smokers and for non-smokers."), [5, 2], "non-smokers: 2, smokers: 5",
     "non-smokers: 5, smokers: 2"),
    (Number(), Question("What is the chance of rain?"), 0.25, "1 in 4 ¦ one in 4", "1:4 ¦ 1 in 4 or 5"),
    (P, Question(FIND_P), 0.0004, "p < .001 ¦ <0.001 ¦ p-value < 0.0005 ¦ less than .001",
     "p < .0001 ¦ p < .01 ¦ p < 1"),
    (Number(), Question("Find the fitted value.", text=LOAVES), 85, "85 mm", "85 min"),
    (Number(), Question("Fit a constant by least squares, and find its estimate.", r"\hat y", LOAVES), 85, "85 mm",
     "85 mm² ¦ 85 min"),
    (Number(), Question("At which $x$ is the curve highest?", "x", LOAVES), 40, "40 min", "40 mm"),
    (Number(), Question("Predict the time for 10 km (min) for her.", text=LOAVES), 54, "54 min", "54 km ¦ 54 mm"),
    (Number(), Question("Predict the number of plant species for it."), 50, "50 species", "50 lakes"),
    (Matrix(), Question(text="The centres are $c_1 = (6, 9)$ and $c_2 = (9, 1)$."), [[2.5, 2], [6, 7]],
     "c1 = (2.5, 2), c2 = (6, 7) ¦ c₂ = (6, 7) and c₁ = (2.5, 2) ¦ Cluster 1: (2.5, 2); Cluster 2: (6, 7)",
     "c2 = (2.5, 2), c1 = (6, 7) ¦ v1 = (2.5, 2), v2 = (6, 7) ¦ c1 = (2.5, 2), c1 = (6, 7)"),
    (Matrix(), Question(), [[2.5, 2], [6, 7]], "r1 = (2.5, 2), r2 = (6, 7)", "c1 = (2.5, 2), c2 = (6, 7)"),
    (P, Question(FIND_P), 0.002, "0.002", "p < .001 ¦ 0.001 < p < 0.005"),
    (P, Question("Find the probability of a tie.", "p"), 0.0004, "0.0004", "p < .001"),
    (P, Question(FIND_P, text=T_TABLE), 0.03, "0.02 < p < 0.05 ¦ .05 > p > .02 ¦ between 0.02 and 0.05",
     "p < 0.05 ¦ 0.01 < p < 0.05 ¦ 0.029 < p < 0.031 ¦ 0.01 < p < 0.02 ¦ p > 0.02 ¦ 0.02 < p < 0.05?"),
    (P, Question(FIND_P, text=T_TABLE), 0.03,
     "0.02 to 0.05 ¦ 0.02–0.05 ¦ p = .02 - .05 ¦ (0.02, 0.05) ¦ 2% to 5% ¦ 0.02 < p < 0.05 (two-sided) ¦ 1 - 0.97",
     "0.01 to 0.02 ¦ 0.01-0.05 ¦ 0.05 to 0.1 ¦ 0.02, 0.05 or 0.1"),
    (P, Question(FIND_P, text=T_TABLE), 0.4, "p > 0.2 ¦ 0.2 < p < 0.5", "p > 0.05"),
    (P, Question(FIND_P, text="Use the chi-square table."), 0.007, "0.005 < p < 0.01", "0.001 < p < 0.1"),
    (P, Question(FIND_P, text=Z_TABLE), 0.015, "0.015", "0.01 < p < 0.02"),
    (Number(decimals=3), Question("Find the critical value.", text=T_TABLE), 2.074,
     "±2.074 ¦ t* = +/-2.074 ¦ -2.074 and 2.074",
     "±2.07 ¦ 2.074 ± 1 ¦ -2 and 2.074"),
    (Number(decimals=3), Question("Find the critical value.", text="The test is one-sided."), 1.717, "1.717",
     "±1.717"),
    (Number(decimals=3), Question("Find the test statistic.", text=T_TABLE), 2.074, "2.074", "±2.074"),
    (CLASSES, Question("Which class is predicted?", text=OAKS), "1",
     "1 (pin oak) ¦ pin oak ¦ pin oak (class 1) ¦ 1 - pin oak ¦ 1 (0.7 > 0.5) ¦ 1 (δ1 > δ0)",
     "1 (red oak) ¦ 0 (pin oak) ¦ oak ¦ 1 (0) ¦ 1 (or 0) ¦ 1 (could be 0) ¦ 1 (not pin oak) ¦ 1 (elm)"
     " ¦ pin oak or red oak"
     " ¦ 1 (it is clearly a red oak leaf)"),
    (CLASSES, Question(text="Let $Y = 1$ if the loan is not repaid."), "1", "1 (not repaid)", "repaid ¦ 1 (repaid)"),
    (CLASSES, Question(text="Is a tumour malignant (class 1) or not (class 0)?"), "0", "0 (not malignant)",
     "0 (malignant)"),
    (Choice(["yes", "no"]), Question(), "no", "no (0.66 < 0.71) ¦ No (95 errors vs 85)",
     "no (yes) ¦ no (maybe) ¦ no (0.66 < 0.71, or yes) ¦ no (0.66 < 0.71?) ¦ no (might be wrong)"),
    (Choice(["reject", "do not reject"]), Question(), "reject", "reject (0.03 < 0.05) ¦ reject (significant)",
     "reject (not significant) ¦ reject (accept) ¦ reject (do not reject)"),
    (Choice(["bagging", "forest"]), Question(text="In a random forest, it is less."), "forest",
     "random forest ¦ the random forest (lower error than bagging)",
     "not random forest ¦ pine forest ¦ forest (bagging is better)"),
    (Choice(["cohort study", "case-control study", "cross-sectional survey"]), Question(), "cross-sectional survey",
     "cross-sectional ¦ a cross sectional study",
     "cohort survey ¦ study ¦ cross-sectional cohort ¦ not cross-sectional"),
    (Choice({"r": "Regression for prediction", "c": "Classification for inference"}), Question(), "r",
     "A (regression) ¦ A (the response is a number)",
     "A (classification) ¦ A (classification for inference) ¦ A (B)"),
    (Set(["P", "Q"]), Question(), ["Q"], "Q (its score is < 0)", "Q (or P) ¦ Q (P) ¦ Q (and P is close)"),
]  # fmt: skip


def is_right(kind, question, key, text):
    try:
        return kind.matches(kind.read_reply(text, lambda: question, key), key)
    except Unreadable:
        return False


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[3].split(" ¦ ")[0])
def test_only_the_right_answers_are_credited(case):
    kind, question, key, right, others = case
    expected = dict.fromkeys(right.split(" ¦ "), True) | dict.fromkeys(others.split(" ¦ "), False)
    assert {text: is_right(kind, question, kind.value(key), text) for text in expected} == expected


@pytest.mark.parametrize(
    ("problem", "seed", "step", "form"),
    [
        ("dag-probabilities", 0, "worthwhile", "no (0.66 < 0.71)"),
        ("simpson", 1, "effects", "dry: {1}, moist: {0}"),
        ("study-design", 0, "design", "cross-sectional"),
        ("bagging-forests", 0, "better", "random forest"),
        ("svm-margin", 1, "values", "P: {0}, Q: {1}, R: {2}"),
        ("tree-split", 1, "children_a", "QL = {0}, QR = {1}"),
        ("fisher-direction", 7, "predicted", "1 (pin oak)"),
        ("naive-bayes-gaussian", 1, "scores", "class 0: {0}, class 1: {1}"),
        ("permutation-test", 1, "observed", "{0} days"),
        ("slope-test", 1, "p_value", "0.05 < p < 0.1"),
        ("slope-test", 1, "critical", "±{0}"),
    ],
)
def test_the_bank_declares_nothing_for_it(problem, seed, step, form):
    variant = draw(Bank()[problem], seed)
    text = form.format(*variant.kinds[step].numbers(variant.key[step]))
    assert mark(variant, {step: text})[step].verdict == "correct"


def test_a_bound_is_marked_and_carried_on_like_a_number():
    variant = draw(Bank()["slope-test"], 1)  # t is 1.95 on 16 degrees of freedom, and the level is 0.1.
    marks = mark(variant, {"t": "1.5", "p_value": "0.1 < p < 0.2", "significant": "no"})
    assert [marks[step].verdict for step in ("p_value", "significant")] == ["follow-through"] * 2
    assert mark(variant, {"p_value": "p < .001"})["p_value"].credit == 0


def test_marking_counts_the_zeros_that_were_typed():
    variant = draw(Bank()["slope-test"], 1)  # The critical value is 1.746.
    reasons = [mark(variant, {"critical": typed})["critical"].reason for typed in ("1.7", "1.700")]
    assert ["Too few" in reason for reason in reasons] == [True, False]


def test_a_bound_is_shown_as_typed_and_never_as_the_key():
    bound = pickle.loads(pickle.dumps(P.read_reply("p < .001", lambda: FIND_P, 0.00043217654321987654)))
    assert (plain(P, bound), P.show(bound, rounded=False)) == ("p < 0.001", "$p < 0.001$")


@pytest.mark.parametrize(
    ("key", "typed", "too_few"),
    [(0.35, "0.3", False), (0.35, "0.4", True), (0.34, "0.3", True), (0.34, "0.30", False)],
)
def test_too_few_digits_is_said_only_of_a_rounding(key, typed, too_few):
    assert ("Too few" in judge({"kind": "number", "value": key}, typed).reason) == too_few


@pytest.mark.parametrize("typed", ["3:1", "2 is 3", "2 ≈ 3", "2 or 3: 4", "(a ≈ 1)", "1:" * 11 + "1"])
def test_no_message_quotes_a_sign_that_was_not_typed(typed):
    judgement = judge({"kind": "number", "value": 9}, typed)
    assert judgement.verdict == "unreadable"
    assert "=" not in judgement.reason


PIECES = [
    *"01A:=,;()<±$|·%\\\n",
    " ",
    " ",
    ", ",
    "class ",
    "p",
    "0.05",
    " in ",
    "km",
    "pin oak",
    " and ",
    "not ",
    "-",
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=14).map("".join)


@settings(max_examples=200)
@given(st.sampled_from(CASES), TEXTS, TEXTS, TEXTS)
def test_no_question_or_reply_raises(case, more_text, symbol, text):
    kind, question, key, right, _ = case
    question = Question(question.ask, symbol, question.text + more_text)
    for typed in (text, right.split(" ¦ ")[0], right.split(" ¦ ")[0] + text):
        with suppress(Unreadable):
            assert kind.show(kind.read_reply(typed, lambda: question, kind.value(key)), rounded=False)
