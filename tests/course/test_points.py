import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.course.points import rounded

QUARTER = Fraction(1, 4)


def shares_of(total, weights):
    return {f"s{n}": Fraction(total) * weight / sum(weights) for n, weight in enumerate(weights)}


@given(st.lists(st.integers(1, 12), min_size=1, max_size=12), st.integers(12, 400))
def test_rounded_shares_are_quarters_in_the_authors_order_with_the_same_sum(weights, quarters):
    found = list(rounded(shares_of(quarters * QUARTER, weights)).values())
    assert sum(found) == quarters * QUARTER
    assert all(points > 0 and points % QUARTER == 0 for points in found)
    pairs = list(zip(weights, found, strict=True))
    assert all(ours >= theirs for weight, ours in pairs for other, theirs in pairs if weight > other)


@pytest.mark.parametrize(
    ("total", "weights", "wanted"),
    [
        (10, [1, 1, 1], [3, 3.5, 3.5]),
        (20, [2, 2, 3], [6, 6, 8]),
        (5, [1, 1, 1, 1], [1.25] * 4),
        (1, [1, 1, 30], [0.25, 0.25, 0.5]),
        (0, [1, 2], [0, 0]),
        (1, [1] * 5, [0.2] * 5),
        (Fraction(33, 10), [1, 2], [1.1, 2.2]),
    ],
)
def test_examples(total, weights, wanted):
    assert list(map(float, rounded(shares_of(total, weights)).values())) == wanted


def item_points(folder, exam):
    folder.run("score-sheet", f"{exam}.toml")
    rows = folder.rows(f"private/{exam}/scores-by-item.csv")
    return [float(row["max_points"]) for row in rows]


def test_sheets_of_format_1_keep_their_fractions_and_a_new_assessment_beside_them_has_none(folder):
    shutil.copytree(Path(__file__).parents[1] / "record/data/format-1", folder.path, dirs_exist_ok=True)
    folder.write("later.toml", (folder / "quiz.toml").read_bytes())
    folder.run("generate", "later.toml", "--format", "html")
    assert any(points % 0.25 for points in item_points(folder, "quiz"))
    assert not any(points % 0.25 for points in item_points(folder, "later"))
