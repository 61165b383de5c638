"""The contract, which every kind keeps."""

import json
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.answers import (
    Choice,
    Expression,
    Factorization,
    Formula,
    Interval,
    Intervals,
    Matrix,
    Number,
    Region,
    Selection,
    Set,
    Vector,
    from_spec,
    to_spec,
)

floats = st.one_of(
    st.floats(allow_nan=False, allow_infinity=False),
    st.floats(-100, 100),
    st.integers(-20_000, 20_000).map(lambda n: n / 2000),  # Ties.
    st.fractions(-5, 5, max_denominator=12).map(float),
)
moderate = st.floats(-9, 9).map(lambda x: round(x, 5))
tolerances = st.one_of(
    st.fixed_dictionaries({"decimals": st.integers(0, 15)}),
    st.fixed_dictionaries({"sigfigs": st.integers(1, 15)}),
    st.fixed_dictionaries({"atol": st.sampled_from([0, 1e-9, 0.003, 0.005, 0.5, 70])}),
    st.fixed_dictionaries({"rtol": st.sampled_from([1e-6, 0.02])}),
    st.just({"exact": True}),
)
ends = st.lists(floats, min_size=2, max_size=2).map(sorted)
NAMES = [
    "A",
    "a b",
    "heart_disease",
    "none",
    "x1",
    "x12",
    "R and D",
    "p < 0.05",
    "μ = 0",
    "it is, too",
    "-1",
    "2.5",
]
NODES = ["A", "B", "heart_disease", "X1", "e"]
SHAPES = ["1/(1+exp(-({} + {}*x)))", "{}*log(x) + {}", "{}*(x - {})^2", "sqrt(abs({}*x + {}) + 1)"]

EXAMPLES = {
    "number": st.tuples(st.builds(Number, unit=st.sampled_from(["", "kg"]), plain=st.booleans()), floats),
    "vector": st.tuples(
        st.builds(Vector, up_to_scale=st.booleans()), st.lists(floats, min_size=1, max_size=4)
    ),
    "matrix": st.tuples(
        st.just(Matrix()),
        st.integers(1, 3).flatmap(
            lambda n: st.lists(st.lists(floats, min_size=n, max_size=n), min_size=1, max_size=3)
        ),
    ),
    "interval": st.tuples(st.just(Interval()), ends),
    "formula": st.tuples(
        st.just(Formula(["x", "x_2"])),
        st.builds(Expression.linear, floats, x=floats, x_2=floats)
        | st.builds(Expression.polynomial, st.just("x"), floats, floats, floats)
        | st.builds(str.format, st.sampled_from(SHAPES), moderate, moderate),
    ),
    "region": st.tuples(
        st.just(Region("t")),
        st.builds(Intervals.below, floats)
        | st.builds(Intervals.above, floats)
        | ends.map(lambda pair: Intervals.between(*pair))
        | ends.map(lambda pair: Intervals.outside(*pair)),
    ),
    "set": st.tuples(st.just(Set(NAMES)), st.sets(st.sampled_from(NAMES))),
    "choice": st.tuples(
        st.sampled_from([Choice(NAMES, {"A": "Why."}), Choice(dict.fromkeys(NAMES, "$x$"))]),
        st.sampled_from(NAMES),
    ),
    "selection": st.tuples(
        st.sampled_from([Selection(NAMES), Selection(dict.fromkeys(NAMES, "$x$"), scoring="per-option")]),
        st.sets(st.sampled_from(NAMES)),
    ),
    "factorization": st.tuples(
        st.just(Factorization(NODES)),
        st.fixed_dictionaries(
            {node: st.sets(st.sampled_from(NODES[:i])) for i, node in enumerate(NODES) if i}
        ),
    ),
}
every_kind = pytest.mark.parametrize("name", EXAMPLES)


def draw(data, name):
    kind, result = data.draw(EXAMPLES[name])
    if hasattr(kind, "decimals"):
        kind = kind.with_tolerance(**data.draw(tolerances))
    return kind, kind.value(result)


@every_kind
@settings(max_examples=100)
@given(data=st.data())
def test_the_key_as_written_passes_its_own_checker(name, data):
    kind, key = draw(data, name)
    assert kind.matches(kind.read(kind.write(key)), key)
    assert kind.read(kind.write(key, rounded=False)) == key
    assert kind.show(key).count("$") % 2 == kind.show(key, rounded=False).count("$") % 2 == 0


@every_kind
@settings(max_examples=25)
@given(data=st.data())
def test_kinds_and_values_survive_json(name, data):
    kind, key = draw(data, name)
    assert {from_spec(json.loads(json.dumps(to_spec(kind)))), replace(kind)} == {kind}
    assert {kind.value(json.loads(json.dumps(kind.dump(key), allow_nan=False)))} == {key}
    assert kind.with_numbers(key, kind.numbers(key)) == kind.align(key, key) == key
    assert len(kind.tolerances(key)) == len(kind.numbers(key))


@every_kind
@settings(max_examples=20)
@given(data=st.data())
def test_neighbours_are_distinct_admissible_and_wrong(name, data):
    kind, key = draw(data, name)
    neighbours = list(kind.neighbours(key, Random(0)))
    assert len(set(neighbours)) == len(neighbours)
    for value in neighbours:
        assert kind.admits(value)
        assert not kind.matches(value, key)


def test_specs_leave_out_defaults_but_state_the_tolerance():
    assert to_spec(Number()) == {"kind": "number", "decimals": 2}
    assert to_spec(Choice({"a": "One", "b": "Two"})) == {
        "kind": "choice",
        "options": ["a", "b"],
        "statements": {"a": "One", "b": "Two"},
    }


@pytest.mark.parametrize(
    ("kind", "tolerance"), [(Set(["A"]), {"atol": 1}), (Number(), {}), (Number(), {"unit": "g"})]
)
def test_with_tolerance_takes_one_tolerance_of_a_numeric_kind(kind, tolerance):
    with pytest.raises(ValueError, match=r"tolerance|exactly one"):
        kind.with_tolerance(**tolerance)
