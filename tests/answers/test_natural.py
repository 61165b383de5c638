"""Answers in a student's own words, each with wrong, negated and hedged twins."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.answers import (
    Choice,
    Matrix,
    Number,
    Region,
    Selection,
    Set,
    Unreadable,
    Vector,
    from_spec,
    to_spec,
)
from autograder.authoring import Problem, Variant

COUNT = Number(whole=True)
DIGITS = Set(list("1234569"))
TASKS = Choice({"rp": "Regression for prediction", "ri": "Regression for inference", "a": "Class A"})
VALID = Choice(["yes", "no"], synonyms={"valid": "yes", "not valid": "no"})

# The kind, the question and the key; then right, wrong and unreadable answers, with "|" between them.
CASES = [
    (COUNT, "How many of the biologist's crabs does it miss?", 2,
     "2 crabs|two crabs|2 Crabs.|n = 2 crabs", "3 crabs|1 crab|-2 crabs",
     "2 or 3 crabs|not 2 crabs|2 crabs?|at least 2 crabs|2 crabs or more|2 dozen crabs|2 lobsters|no crabs"
     "|2 out of 40 crabs|crabs|2 crabs, 3 crabs|maybe 2 crabs|all but 2 crabs|2 miss"),
    (COUNT, "How many degrees of freedom does the statistic have?", 6,
     "6 df|6 d.f.|6 DOF|6 degrees of freedom|df = 8 - 2 = 6 df", "7 df", "6 sd|6 of|6 df or 7|5-7 df?"),
    (COUNT, "With 3 classes, how many free parameters are there?", 56,
     "56 parameters|56 free parameters", "57 parameters", "56 classes|56 fewer parameters|56 free"),
    (COUNT, "How many squared errors exceed 1?", 2, "2 squared errors", "4 errors", "2 squared"),
    (COUNT, "How many thousand cars, and how many percent?", 2, "2", "3", "2 thousand|2 cars|2 dozen cars"),
    (Number(), "Given the number of hours, find the margin from the standard errors.", 2,
     "2", "3", "2 hours|2 standard errors|2 errors"),
    (COUNT, "How many models are there?", 524288,
     "524,288|2^19 = 524,288|524,288 models", "524,287|524.288|524,28", "524, 288|524,288 or 524,287"),
    (Number(exact=True), "How many?", 1217, "1217|1,217", "1218|1,218", "1, 217"),
    (Number(decimals=3), "Find the accuracy.", 0.733,
     "0.733 (unchanged)|11/15 = 0.733 (same as before)|0.733, as before|0.733 - no change|73.3% (unchanged)"
     "|0.733 because the scores keep their order", "0.8 (unchanged)|0.267, as before",
     "0.733 (maybe)|0.733 (or its complement)|0.733 (was 0.8)|0.733 (percent)|0.733 (negative)|0.733 (decrease)"
     "|0.733 (squared)|0.733 (thousands)|0.733 (minutes)|0.733 (at least)|0.733 (not this)|0.733 (log scale)"
     "|0.733, then zero|0.733 (I think)|0.733 (unchanged?)|0.733 (ab)|(unchanged)"),
    (COUNT, "What is the smallest number of cables that will do?", 95,
     "95 (rounded up)|94.2, so 95|94.2 → 95|n ≥ 94.2 so n = 95|94.2 rounded up to 95|n ≥ 95|at least 95"
     "|95 or more|95 cables (rounding up)", "94.2, so 94|n >= 94|94 (rounded down)",
     "90.2, so 95|94, so 95|94.2 or 95|n > 95|n ≤ 95|at most 95|95 or 96"),
    (Number(unit="cakes per week"), "", 3.5, "3.5 cakes per week|3.5 per week|3.5/week|3.5 cakes a week|3.5 week^-1",
     "3 per week", "3.5 per day|3.5 weeks|3.5 pies per week"),
    (Number(unit="km per hour"), "", 3.5, "3.5 km/h", "3 km/h", "3.5 per hour"),
    (Number(), "Above what value of $\\lambda$ is the second better?", 2.85, "λ > 2.85|lambda >= 2.85|above 2.85",
     "λ > 3", "λ < 2.85|below 2.85|2 < λ < 2.85"),
    (Number(), "How large is the jump?", -2.4, "-2.4 (third derivative)", "2.4", "-2.4 (a third)|-2.4 (third of it)"),
    (Choice({"a": "altitude (m)", "b": "area (m²)", "c": "area (ha)"}), "", "a", "altitude|Altitude (m)|(A) altitude",
     "area (ha)", "area|altitude (km)|not altitude"),
    (COUNT, "", 12, "twelve|Twelve.", "eleven|twenty", "twelve hundred|not twelve|twelve or ten|twenty twelve"),
    (DIGITS, "For which trees is case C out of bag?", "24",
     "trees 2 and 4|tree 2 and tree 4|the trees {2, 4}", "trees 2-4|tree 2",
     "2 trees|2 trees and 4|trees 2 or 4|not trees 2 and 4|all trees but 2 and 4|cases 2, 4|other trees 2, 4"),
    (DIGITS, "List the tests, by number, that reject.", "1234",
     "tests 1-4|1–4|1 to 4|1-3, 4", "tests 1-3|1-2, 4",
     "4-1|1-4?|1-2-4|not 1-4|1-8|1-4 or 5|-1-4|1+2+3+4|0.1-4|all four"),
    (Set(list("ABCD")), "Which two-predictor model is chosen?", "CD",
     "C+D|c + d|cd|predictors C and D|model C+D", "B+D|bd|all four",
     "C-D|C+|C+D or B+D|not cd|cd?|cab|all two|both|all"),
    (Set(list("ABC")), "Which predictors are kept?", "ABC",
     "all three|All 3|all three of them", "ab", "all two|not all three|all three?|all but three|three"),
    (Set(list("NOTY")), "", "NO", "NO", "ty", "no|not"),
    (Selection(dict.fromkeys("pqrs", "So.")), "Which of these statements are true?", "qs",
     "bd|B+D", "bc|all four", "bad|b or d|bd maybe|not bd"),
    (Choice(list("ABC")), "Which split performs worst?", "A",
     "split A|Split a|the split A|split A, because it is impure", "split B",
     "not split A|split A or B|split A, split B|a split|A performs best|split A?|split|maybe split A"),
    (Choice(list("2345")), "Which number of leaves gives the least error?", "3",
     "3 leaves|three|three leaves", "2 leaves|four", "3 or 4 leaves|not three|3 errors|over 3 leaves|three?"),
    (Choice(["1", "2"]), "Which rule is chosen?", "1", "rule 1|rule one|one", "rule 2", "this one|1 rules"),
    (Choice(["rises", "falls", "stays the same"]), "", "falls",
     "decreases|it goes down|It will drop.|falls because the prior goes up", "increases|no change|the same",
     "does not decrease|no decrease|never goes down|decreases or stays the same|up and down|may decrease"
     "|decreases?|decreases, then increases|no, decreases|decreases because it rises|decreases less"),
    (Choice(["up", "down"]), "", "up", "goes up|rises", "it goes down", "doesn't go up|no change|goes|up/down"),
    (Choice(["too high", "too low"]), "", "too high",
     "high|It is high.", "low", "too|not high|high or low|high?|not too high|high, low"),
    (Choice(["no effect", "some effect"]), "", "no effect", "no effect", "some effect", "no|effect"),
    (Choice(["new drug", "old drug"]), "", "new drug", "new drug", "old", "new observation|drug"),
    (TASKS, "Which model is it?", "rp",
     "Regression for prediction|regression, for prediction.|(A) Regression for prediction",
     "regression for inference|Class A",
     "regression|not regression for prediction|B. Regression for prediction|regression for prediction?"
     "|regression for prediction or inference"),
    (Choice({"x": "$-2$", "y": "$2.5$", "z": "Twin", "w": "twin"}), "", "x", "-2", "2.5", "2|2,5|twin"),
    (VALID, "", "yes", "valid|It is valid.", "not valid|it isn't valid|no, it is not a valid test",
     "never valid|valid?|not not valid|hardly valid|valid or not valid|yes, not valid|no, it is valid"),
    (Choice(["0", "1"], synonyms={"species A": "0", "species B": "1"}), "", "1",
     "1 (species B)|species B", "0 (species A)", "1 (species A)|0 (species B)|not species B"),
    (Choice(["0", "1"]), "", "1", "it is a 1", "0", "1 (species A)|1 (species B)"),
    (Region(decimals=3, unit="kg"), "", "x < 3.645",
     "weights below 3.645 kg|x<3.645kg|(-inf, 3.645 kg)|3.645 kilograms > x|at most 3.645 kg",
     "weights above 3.645 kg|below 3.7 kg|1 kg < x < 3.645 kg|x < 3.645 kg or x > 5 kg",
     "x < 3.645 g|below 3.645 lb|not below 3.645 kg|none below 3.645 kg|no less than 3.645 kg|3.645 kg"
     "|x < 3.645 kg or x < 3 kg|x < 3.645 kg/m|below 3.645 kg?"),
    (Region("x2", unit="hours"), "", "x2 > 5.82", "at least 5.82 hours|x2 ≥ 5.82 h", "at most 5.82 hours",
     "at least 5.82 minutes|x1 > 5.82 hours"),
    (Vector(exact=True), "", [0, 1, 1], "A: 0, B: 1, C: 1|A=0; B=1; C=1",
     "A: 1, B: 1, C: 0|A: 0, B: 1|B: 0, A: 1, C: 1", "A: 0, B: 1, D: 1|A: 0, B: 1, C: 1 or 0|a = 0, b = 1, c = 1"),
    (Vector(names=["FPR", "TPR"]), "", [0.2, 0.5],
     "FPR = 1/5, TPR = 1/2|(tpr: 0,5; fpr: 0,2)|TPR=50% and FPR=20%|0.2, 0.5", "TPR = 1/5, FPR = 1/2",
     "FPR = 0.2, FPR = 0.5|FPR = 0.2, TNR = 0.5|FPR = 0.2, TPR = 0.5 or 0.6|FPR = 0.2, TPR != 0.5"
     "|FPR = 0.2, TPR = 0.4, TPR = 0.5|FPR = 0.2, not TPR = 0.5|FPR <= 0.2, TPR = 0.5"),
    (Vector(names=["θ(0)", "θ(1)"]), "", [3.2, 3.8], "θ(0) = 3.2, θ(1) = 3.8|theta(1) = 3.8, theta(0) = 3.2",
     "θ(1) = 3.2, θ(0) = 3.8", "θ(0) = 3.2, θ(2) = 3.8"),
    (Vector(unit="€"), "", [4.88, 4.2], "€4.88, €4.20|(4.88 euros, 4.20 euros)|4,88 €; 4,20 €",
     "€4.20, €4.88|-€4.88, €4.20", "£4.88, £4.20|€4.88 or €4.20|4€88, 4€20"),
    (Matrix(exact=True, names=[["TN", "FP"], ["FN", "TP"]]), "", [[1, 2], [4, 6]],
     "TN=1, FP=2, FN=4, TP=6|TP=6, FN=4, FP=2, TN=1|1 2 / 4 6|1, 2 / 4, 6", "TN=1, FN=2, FP=4, TP=6|1 4 / 2 6",
     "TN=1, FP=2, FN=4|TN=1, FP=2, FN=4, TP=6?|1 2 / 4 6 or 7"),
    (Set(list("UVW")), "At which variables is it blocked?", "W", "at W", "at V", "not at W|at least W|at W or V"),
    (Number(whole=True, unit="random features"), "", 200, "200 features", "20 features", "200 random|200 trees"),
    (Number(whole=True, unit="thousand euros"), "", 200, "200 thousand euros", "20", "200 euros"),
]  # fmt: skip


def verdict(kind, question, key, text):
    try:
        return "right" if kind.matches(kind.read_reply(text, lambda: question, key), key) else "wrong"
    except Unreadable:
        return "unreadable"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[3].split("|")[0])
def test_only_the_right_answers_are_credited(case):
    kind, question, key, *groups = case
    kind = from_spec(json.loads(json.dumps(to_spec(kind))))
    key = kind.value(list(key) if isinstance(kind, Set | Selection) else key)
    names = ("right", "wrong", "unreadable")
    expected = {text: name for name, group in zip(names, groups, strict=True) for text in group.split("|")}
    assert {text: verdict(kind, question, key, text) for text in expected} == expected


PIECES = st.sampled_from([*"2A4-+(,.?\\'", " ", " ", "how many ", "which ", "trees", "of ", "all ", "é"])


@settings(max_examples=150)
@given(st.sampled_from([case[0] for case in CASES]), st.lists(PIECES), st.lists(PIECES, min_size=1))
def test_no_question_or_reply_raises(kind, question, text):
    try:
        value = kind.read_reply("".join(text), lambda: "".join(question))
    except Unreadable:
        return
    assert kind.read(kind.write(value, rounded=False)) == value


def test_a_variant_reads_with_its_own_filled_in_question():
    problem = Problem("count", title="Count", text="")

    @problem.step(COUNT, ask="How many << animals >> are there?")
    def count():
        return 2

    variant = Variant(problem, {"animals": "crabs"})
    assert variant.read("count", "2 crabs") == 2
    with pytest.raises(Unreadable):
        variant.read("count", "2 animals")
    with pytest.raises(Unreadable):
        COUNT.read("2 crabs")


def test_a_refusal_quotes_only_what_was_written():
    with pytest.raises(Unreadable, match="No option is named"):
        VALID.read("not rejected")


def test_hints():
    assert (COUNT.hint, COUNT.with_tolerance(atol=2).hint) == ("whole number", "within 2")
    assert Region(unit="kg").hint == "inequalities in $x$ (kg); 2 decimals"


@pytest.mark.parametrize("synonyms", [{"valid": "maybe"}, {"Yes": "no", "yes": "no"}, ["valid"], {"": "no"}])
def test_bad_synonyms_are_refused(synonyms):
    with pytest.raises(ValueError, match=r"synonyms|told apart"):
        Choice(["yes", "no"], synonyms=synonyms)
