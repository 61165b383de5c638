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
    ],
)
def test_a_bad_spec_says_what_is_wrong(spec, message):
    with pytest.raises(AutograderError, match=message):
        judge(spec, "1")


def test_importing_loads_no_heavy_library():
    code = "import sys, autograder.answers; print({'numpy', 'lark'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
