"""Whose marks moved between two runs, and why."""

from collections import Counter, defaultdict
from fractions import Fraction

from autograder.record.results import Grade, Grounds, ItemMark, Move
from autograder.record.students import Student
from autograder.rendering import show_points

_SHOWN = 20


def moves(old: Grade, new: Grade) -> list[Move]:
    """A first result is no move."""
    if not old.marks:
        return []
    before, after = ({mark.item: mark for mark in grade.marks} for grade in (old, new))
    found = [
        Move(item, mark.points, Fraction(0), "it no longer counts")
        for item, mark in before.items()
        if item not in after and mark.points
    ]
    for item, mark in after.items():
        was = before.get(item)
        if was and (was.points, was.max_points, was.verdict) != (mark.points, mark.max_points, mark.verdict):
            why = _why(was, mark, old.grounds[item.problem], new.grounds[item.problem])
            found.append(Move(item, was.points, mark.points, why or "changed code", by_code=why is None))
    return found


def describe(moved: list[tuple[Student, Move]], details: str) -> list[str]:
    """A line for each move. Where those are many, a line for each item and then `details`."""
    if len(moved) <= _SHOWN:
        return [f"  {student}, {move.item}: {_change(move)} ({move.why})" for student, move in moved]
    items: dict[str, Counter[str]] = defaultdict(Counter)
    for _, move in moved:
        items[move.item][_direction(move)] += 1
    lines = [
        f"  {item}: {', '.join(f'{n} {way}' for way, n in ways.most_common())}"
        for item, ways in items.items()
    ]
    return [*lines, f"  {details}"]


def _direction(move: Move) -> str:
    if move.after == move.before:
        return "with the same points"
    return "up" if move.after > move.before else "down"


def _change(move: Move) -> str:
    before, after = show_points(move.before), show_points(move.after)
    return f"still {after}" if move.before == move.after else f"{before} → {after}"


def _why(old: ItemMark, new: ItemMark, before: Grounds, after: Grounds) -> str | None:
    """None if nothing on record explains it, so that the code must have changed."""
    if before.best != after.best:
        is_same = (before.attempts, before.settings, before.doubted) == (
            after.attempts,
            after.settings,
            after.doubted,
        )
        return None if is_same else "another attempt counts"
    if old.decision != new.decision:
        return (
            f"decision {new.decision}"
            if (new.decision or 0) > (old.decision or 0)
            else f"decision {old.decision} no longer applies"
        )
    if old.rubric != new.rubric and old.max_points == new.max_points:
        return "the rubric changed"
    if old.answer != new.answer:
        return "another answer counts"
    if old.submission != new.submission and "by-hand" in (old.verdict, new.verdict):
        return "points entered by hand"
    if old.automatic != new.automatic:
        if before.answers != after.answers:
            return "another answer to this problem changed"
        if before.attempts != after.attempts:
            return "the attempts changed"
        if before.doubted not in (None, after.doubted):
            return (
                "the answers do not fit the sheet" if after.doubted else "the answers count as this sheet's"
            )
        return "a tolerance or a setting of marking changed" if before.settings != after.settings else None
    return "lateness changed" if old.days_late != new.days_late else "the points or the late penalty changed"
