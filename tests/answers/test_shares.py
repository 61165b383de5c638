"""What partly right answers earn, and what their feedback says."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.answers import Factorization, Matrix, Selection, Set, Vector

NODES = ["A", "B", "C", "D"]
GRAPH = "f(A) f(B|A) f(C|A) f(D|B,C)"


@pytest.mark.parametrize(
    ("kind", "key", "typed", "share", "feedback"),
    [
        (Vector(), "1.5, 2, 3", "1.5, 7, 3", "2/3", "Entry 2 is wrong."),
        (Vector(), "1.5, 2, 3", "9, 7, 3", "1/3", "Entries 1 and 2 are wrong."),
        (Vector(names=["TPR", "FPR"]), "0.5, 0.2", "0.5, 0.3", "1/2", "Entry 2 (FPR) is wrong."),
        (Vector(), "0, 0, 3", "0, 0, 0", "0", "Entry 3 is wrong."),
        (Vector(), "0, 0, 3", "0, 1, 3", "1/2", "Entry 2 is wrong."),
        (Vector(), "1, 1, 1, 0", "1, 1, 1, 1", "0", "Entry 4 is wrong."),
        (Vector(), "1, 2, 3", "1, 2", "0", ""),
        (Vector(up_to_scale=True), "1, 2, 3", "2, 4, 7", "1/2", "Entry 3 is wrong."),
        (Vector(up_to_scale=True), "1, 2", "1, 3", "0", ""),
        (Matrix(), "1 2; 3 4", "1 2; 5 4", "3/4", "Entry (row 2, column 1) is wrong."),
        (Set(NODES), "A, B", "A", "1/2", "One member is missing."),
        (Set(NODES), "A", "A, B", "1/2", "B should not be listed."),
        (Set(NODES), "A, B, C", "A, B, C, D", "0", "D should not be listed."),
        (Set(NODES), "A, B", "none", "0", "2 members are missing."),
        (Selection(NODES), "A, B", "A, B, C", "1/2", "C should not be listed."),
        (Selection(NODES, scoring="per-option"), "A, B, C", "all", "1/2", "D should not be listed."),
        (Factorization(NODES), GRAPH, "f(A) f(B|A) f(C|A) f(D|B)", "3/4", "The factor for D is wrong."),
        (Factorization(NODES), GRAPH, "f(B|A) f(C|A) f(D|B,C)", "3/4", "The factor for A is missing."),
    ],
)
def test_share_and_feedback(kind, key, typed, share, feedback):
    value, key = kind.read(typed), kind.read(key)
    assert (kind.credit(value, key), kind.wrong_entries(value, key)) == (Fraction(share), feedback)


@pytest.mark.parametrize("typed", ["f(A) f(B) f(C) f(D)", "f(A) f(B|A) f(C|A,B) f(D|A,B,C)"])
def test_no_edges_and_all_edges_earn_nothing(typed):
    kind = Factorization(NODES)
    assert kind.credit(kind.read(typed), kind.read(GRAPH)) == 0


@given(st.frozensets(st.sampled_from(NODES)), st.frozensets(st.sampled_from(NODES)))
def test_a_wrong_set_earns_less_than_all_and_its_feedback_names_no_missing_member(value, key):
    kind = Set(NODES)
    if value != key:
        assert 0 <= kind.credit(value, key) < (1 if 0 < len(value) < len(NODES) else 1e-9)
        assert not any(name in kind.wrong_entries(value, key) for name in key - value)


def test_a_wrong_shape_is_said_to_be_that():
    assert "shape" in Vector().slip((1, 2, 3), (1, 2))
    assert "1 by 2, and should be 2 by 2" in Matrix().slip(((1, 2),), ((1, 2), (3, 4)))
