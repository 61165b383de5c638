"""The cases in data/ are model-labelled. All but cases.jsonl list answers by verdict, a line a spec."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.answers import Judgement, judge
from autograder.errors import AutograderError


def lines(name):
    with (Path(__file__).parent / "data" / name).open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


@pytest.mark.parametrize("case", lines("cases.jsonl"), ids=lambda case: case["family"])
def test_case_gets_its_verdict(case):
    assert judge(case["spec"], case["answer"]).verdict == case["verdict"]


@pytest.mark.parametrize(
    "group", lines("forms.jsonl") + lines("spellings.jsonl"), ids=lambda group: group["spec"]["kind"]
)
def test_forms_get_their_verdicts_and_read_back(group):
    expected = {answer: verdict for verdict in group.keys() - {"spec"} for answer in group[verdict]}
    judged = {answer: judge(group["spec"], answer) for answer in expected}
    assert {answer: judgement.verdict for answer, judgement in judged.items()} == expected
    for judgement in judged.values():
        assert judgement.reason
        if judgement.read_as:
            assert judge(group["spec"], judgement.read_as).verdict == judgement.verdict


@pytest.mark.parametrize(
    ("spec", "answer", "reason"),
    [
        ({"kind": "number", "value": 1.47}, "-1.47", "sign is flipped"),
        ({"kind": "number", "value": 0.30472, "decimals": 3}, "30.5", "percentage"),
        ({"kind": "number", "value": 0.30472, "decimals": 3}, "0.30", "Too few digits"),
        ({"kind": "number", "value": 47368, "sigfigs": 3}, "47000", "Too few digits"),
        ({"kind": "number", "value": 0.30472, "decimals": 3}, "0.4", "does not match"),
        ({"kind": "number", "value": 0.30472, "decimals": 3}, "0", "does not match"),
        ({"kind": "vector", "value": [1.234, 2]}, "1.2, 2", "Too few digits"),
        ({"kind": "vector", "value": [1, 2]}, "1, -2", "sign is flipped"),
        ({"kind": "matrix", "value": [[1, 2, 3], [4, 5, 6]]}, "1 4; 2 5; 3 6", "swapped"),
        ({"kind": "formula", "value": "1.83 + 0.63*x", "variables": ["x"]}, "1.8 + 0.6x", "Too few digits"),
        ({"kind": "region", "value": "x < 2"}, "x > 2", "wrong side"),
        ({"kind": "region", "value": "x < 2"}, "x > 3", "does not match"),
        ({"kind": "region", "value": "R"}, "{}", "does not match"),
        ({"kind": "matrix", "value": [[1, 2], [3, 4]]}, "1 2; 3 9", "(row 2, column 2) is wrong"),
        ({"kind": "number", "value": -0.304}, "-30.4", "percentage"),
        ({"kind": "number", "value": 1}, "100", "percentage"),
        ({"kind": "number", "value": 1.5}, "150", "does not match"),
        ({"kind": "number", "value": 0.3}, "33", "does not match"),
        ({"kind": "number", "value": 0.004}, "0.1", "does not match"),
        ({"kind": "number", "value": 0.004}, "0.8", "does not match"),
        ({"kind": "number", "value": -0.25}, "-0.3", "Too few digits"),
        ({"kind": "number", "value": 0.25}, "0.2", "Too few digits"),
        ({"kind": "number", "value": 4736, "rtol": 0.001}, "4700", "Too few digits"),
        ({"kind": "number", "value": 47.4}, "50", "does not match"),
        ({"kind": "vector", "value": [0.3, 0.5]}, "30, 7", "does not match"),
        ({"kind": "vector", "value": [1.234, 2]}, "1.2, 7", "does not match"),
    ],
)
def test_a_general_slip_is_named(spec, answer, reason):
    judgement = judge(spec, answer)
    assert judgement.verdict == "incorrect"
    assert reason in judgement.reason


def test_the_answer_is_shown_back_without_float_noise():
    judgement = judge({"kind": "number", "value": 0.3}, "p = 0.1 + 0.2")
    assert judgement == Judgement("correct", "0.3", "It matches the key.")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ([], "Expected an object"),
        ({"value": 1}, "'kind' is missing"),
        ({"kind": "numbr", "value": 1}, "Did you mean 'number'"),
        ({"kind": "number"}, "'value'"),
        ({"kind": "number", "value": "1"}, "Expected a number"),
        ({"kind": "number", "value": float("nan")}, "finite"),
        ({"kind": "number", "value": 1, "decimal": 2}, "Did you mean 'decimals'"),
        ({"kind": "number", "value": 1, "decimals": 2, "atol": 1}, "one tolerance"),
        ({"kind": "number", "value": 1, "decimals": "2"}, "whole number"),
        ({"kind": "number", "value": 1, "atol": -1}, "atol"),
        ({"kind": "number", "value": 1, "exact": "no"}, "true or false"),
        ({"kind": "number", "value": 1, "allow": ["eval"]}, "allow takes only"),
        ({"kind": "number", "condition": "x > 1", "atol": 1}, "no tolerance"),
        ({"kind": "formula", "value": "x"}, "needs the field 'variables'"),
        ({"kind": "formula", "value": "y", "variables": ["x"]}, "not a formula"),
        ({"kind": "matrix", "value": [[1], [1, 2]]}, "one length"),
        ({"kind": "set", "value": ["C"], "universe": ["A", "B"]}, "not among"),
        ({"kind": "set", "value": [], "universe": ["x1", "x_1"]}, "told apart"),
        ({"kind": "choice", "value": "A", "options": "AB"}, "Expected a list"),
        ({"kind": "factorization", "nodes": ["A"], "edges": [["A"]]}, "An edge"),
        ({"kind": "factorization", "nodes": ["A"], "edges": [], "value": {}}, "only there"),
        ({"kind": "factorization", "nodes": ["A", "B,C"], "edges": []}, "Nodes are named"),
        ({"kind": "factorization", "nodes": [], "edges": []}, "Nodes are named"),
        ({"kind": "number", "edges": []}, "only there"),
        ({"kind": "vector", "condition": "x > 1"}, "only there"),
        ({"kind": "written", "value": 1}, "model answer"),
        ({"kind": "number", "value": 1j}, "Expected a number"),
        ({"kind": "number", "value": 1, "unit": 1}, "unit must be text"),
        ({"kind": "number", "value": 1, "decimals": -1}, "from 0 to 15"),
        ({"kind": "number", "value": 1, "sigfigs": 16}, "from 1 to 15"),
        ({"kind": "number", "value": 1, "atol": True}, "atol"),
        ({"kind": "number", "value": 1, "atol": "1"}, "atol"),
        ({"kind": "number", "value": 1, "rtol": 1}, "rtol"),
        ({"kind": "vector", "value": 1}, "Expected a list"),
        ({"kind": "vector", "value": []}, "1 to 64"),
        ({"kind": "vector", "value": [1] * 65}, "1 to 64"),
        ({"kind": "vector", "value": [1, 2], "names": ["a", "a"]}, "all differ"),
        ({"kind": "matrix", "value": [[]]}, "1 to 64"),
        ({"kind": "matrix", "value": [[1] * 9] * 8}, "1 to 64"),
        ({"kind": "matrix", "value": [[1]], "names": [["a"], ["b", "c"]]}, "one length"),
        ({"kind": "matrix", "value": [[1]], "names": [["a"], ["a"]]}, "told apart"),
        ({"kind": "interval", "value": [2, 1]}, "lower and then"),
        ({"kind": "interval", "value": [1, 2, 3]}, "lower and then"),
        ({"kind": "region", "value": "R", "variable": 1}, "must be a name"),
        ({"kind": "formula", "value": "1", "variables": []}, "one variable or more"),
        ({"kind": "formula", "value": "1", "variables": ["x1", "x_1"]}, "more than underscores"),
        ({"kind": "formula", "value": "1", "variables": ["log"]}, "cannot be a variable"),
        ({"kind": "formula", "value": "1", "variables": ["2x"]}, "cannot be a variable"),
        ({"kind": "formula", "value": "1", "variables": ["x₁"]}, "cannot be a variable"),
        ({"kind": "formula", "value": "x", "variables": ["x"], "positive": ["y"]}, "positive names"),
        ({"kind": "set", "value": [], "universe": []}, "needs a member"),
        ({"kind": "set", "value": [], "universe": [" "]}, "must be names"),
        ({"kind": "set", "value": [], "universe": [None]}, "must be names"),
        ({"kind": "choice", "value": "A", "options": {"A", "B"}}, "no fixed order"),
        ({"kind": "choice", "value": "A", "options": ["A"]}, "2 to 26"),
        ({"kind": "choice", "value": None, "options": ["None", "Some"]}, "not among"),
        ({"kind": "choice", "value": "A", "options": ["A", "B"], "statements": {"B": "So."}}, "Every option"),
        ({"kind": "choice", "value": "A", "options": ["A", "B"], "why": "So."}, "must be a dict"),
        ({"kind": "choice", "value": "A", "options": ["A", "B"], "why": {"C": "So."}}, "must give text"),
        ({"kind": "choice", "value": "A", "options": {"A": "So.", "B": 2}}, "must give text"),
        ({"kind": "selection", "value": [], "options": ["A", "B"], "scoring": "per option"}, "one of"),
    ],
)
def test_a_bad_spec_says_what_is_wrong(spec, message):
    with pytest.raises(AutograderError, match=message):
        judge(spec, "1")


def test_importing_loads_no_heavy_library():
    code = "import sys, autograder.answers; print({'numpy', 'lark'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
