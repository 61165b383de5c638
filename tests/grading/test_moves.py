from fractions import Fraction

from autograder.grading.moves import describe
from autograder.record.results import Move


def moved(item, before, after):
    return "Ann", Move(item, Fraction(before), Fraction(after), "changed code")


def test_a_few_moves_are_named():
    assert describe([moved("p.a", 0, 1), moved("p.b", 2, 2)], "See moves.csv") == [
        "  Ann, p.a: 0 → 1 (changed code)",
        "  Ann, p.b: still 2 (changed code)",
    ]


def test_many_moves_are_counted_by_item():
    moves = [moved("p.a", 1, 0)] * 3 + [moved("p.a", 0, 1)] * 30 + [moved("p.b", 2, 2)]
    assert describe(moves, "See moves.csv") == [
        "  p.a: 30 up, 3 down",
        "  p.b: 1 with the same points",
        "  See moves.csv",
    ]
