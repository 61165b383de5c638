"""The grammar against Python's own arithmetic, its limits, and fuzzing."""

import json
import math
import time
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.answers import Formula, Number, Region, Set, Unreadable, Vector, Written, from_spec, judge

with (Path(__file__).parent / "data" / "forms.jsonl").open(encoding="utf-8") as file:
    GROUPS = [json.loads(line) for line in file]
PIECES = [*"0123456789.,;:+-*/^!%|=<>()[]{}\\$_&'\" \n\t\0xeπ√²₁½∞±∪\ud800"]
PIECES += ["1e308", "1e-320", "inf", " or ", " and ", "log", "c(", r"\frac", r"\sqrt", "^T", "matrix(", "()"]

# Texts without brackets to spare, so that Python's precedence is the oracle for ours.
arithmetic = st.recursive(
    st.sampled_from(["2.0", "3.0", "0.5", "1.25", "x"]),
    lambda inner: (
        st.builds("{}{}{}".format, inner, st.sampled_from(["+", " - ", "*", "/", "**", "*-"]), inner)
        | st.builds("{}({})".format, st.sampled_from(["", "-", "sqrt", "log", "exp", "abs"]), inner)
    ),
    max_leaves=7,
)


@given(arithmetic)
def test_arithmetic_agrees_with_python(text):
    try:
        expected = float(eval(text, {"x": 0.7, **vars(math)}))
    except (ArithmeticError, ValueError, TypeError):
        return
    kind = Formula(["x"], atol=1e-9)
    formula = kind.read(text)
    multiplied_out = formula.with_numbers(formula.numbers)
    results = [Number().read(text.replace("x", "0.7").replace("e0.7p", "exp")), formula(x=0.7)]
    results += [multiplied_out(x=0.7), kind.read(str(multiplied_out))(x=0.7)]
    assert results == pytest.approx([expected] * 4, rel=1e-9, abs=1e-9)


def mutants(group, random, count):
    answers = [answer for verdict in sorted(group.keys() - {"spec"}) for answer in group[verdict]]
    for _ in range(count):
        text = random.choice(answers)
        for _ in range(random.randint(1, 3)):
            start = random.randint(0, len(text))
            piece = random.choice([random.choice(PIECES), random.choice(answers), ""])
            text = text[:start] + piece + text[start + random.randint(0, 2) :]
        yield text


@pytest.mark.parametrize("group", GROUPS, ids=lambda group: group["spec"]["kind"])
def test_no_mutant_of_an_answer_raises(group):
    kind = from_spec({k: v for k, v in group["spec"].items() if k not in {"value", "edges", "condition"}})
    for text in mutants(group, Random(0), 150):
        if judge(group["spec"], text).verdict in {"correct", "incorrect"}:
            value = kind.read_reply(text, str)
            assert kind.show(value, rounded=False)
            assert all(map(math.isfinite, kind.numbers(value)))
            assert kind.matches(kind.value(kind.dump(value)), value)


@given(st.sampled_from(GROUPS), st.text())
def test_no_text_raises(group, text):
    assert judge(group["spec"], text).reason


@pytest.mark.parametrize(
    ("kind", "text", "reason"),
    [
        (Number(), "1" * 2001, "longer than 2000"),
        (Number(), "(" * 21 + "1" + ")" * 21, "nested more than 20"),
        (Number(), "-" * 201 + "1", "more than 200 operations"),
        (Number(), "e " * 200, "more than 300"),
        (Number(), "171!", "too large"),
        (Number(), "1=" * 10 + "1", "more than 10 labels"),
        (Vector(), "1, " * 65, "more than 64 entries"),
        (Region(), "x<1 or " * 25 + "x<1", "more than 24 comparisons"),
        (Formula(["x", "y"]), "(x+y+1)" * 30, "too long once multiplied out"),
        (Formula(["x"]), "x^1001", "too large"),
        (Formula(["x"]), "x^-1001", "too large"),
        (Formula(["x"]), "+".join(f"x^{power}" for power in range(65)), "too long once"),
        (Formula(["x"]), "(x+1)" * 23, "too long once"),
        (Formula(["x"]), "exp(" + "+".join(f"log(x+{n})" for n in range(20)) + ")", "too long once"),
        (Number(), ")" * 5 + "(" * 21, "nested more than 20"),
        (Set(["a"]), "a " * 301, "more than 300"),
        (Written(), "a" * 20_001, "longer than 20000"),
    ],
    ids=range(17),
)
def test_past_a_limit_the_reason_is_given(kind, text, reason):
    with pytest.raises(Unreadable, match=reason):
        kind.read(text)


def test_no_repetition_makes_a_pattern_backtrack():
    kinds = {group["spec"]["kind"]: group["spec"] for group in GROUPS}
    for piece in ["1", "a", "1 ", "1,", "1.", "a ", "\n", "\t ", "() ", "[,1] ", ")", ":", "$", "_"]:
        for spec in kinds.values():
            start = time.process_time()
            judge(spec, piece * (1990 // len(piece)) + "@ = 1")
            assert time.process_time() - start < 0.2, (spec["kind"], piece)
