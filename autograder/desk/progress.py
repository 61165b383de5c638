"""How far the marking has come."""

from typing import NamedTuple

from autograder.course.exam import Exam
from autograder.record import current, waiting
from autograder.record.items import Item


class Question(NamedTuple):
    """`label` is empty where it differs between sheets."""

    item: Item
    label: str
    students: int
    waiting: int


def questions(exam: Exam) -> list[Question]:
    """Every item that someone has a mark for, in the order of the assessment's file."""
    counts, left = current.students_by_item(exam.record, exam.key), waiting.by_item(exam.record, exam.key)
    return [
        Question(item, label(exam, item), counts[item], left.get(item, 0))
        for item in items(exam)
        if item in counts
    ]


def items(exam: Exam) -> list[Item]:
    entries = exam.assessment.entries
    return [Item.of(name, step) for name, entry in entries.items() for step in entry.problem.steps]


def label(exam: Exam, item: Item) -> str:
    is_drawn = any(pool.pick > 1 for pool in exam.assessment.pools)
    return "" if exam.settings.shuffle or is_drawn else current.label(exam.record, exam.key, item)
