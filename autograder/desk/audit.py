"""A random sample of the scanned answers that earned full credit with no person, for a person to check."""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple

from autograder.course.exam import Exam
from autograder.desk.answers import Answer, Script
from autograder.desk.entries import entry, within_limit
from autograder.desk.settling import unchanged
from autograder.grading import Decide
from autograder.record import current
from autograder.record.decisions import Reading
from autograder.record.items import Item

_REASON = "Audit"


class Tally(NamedTuple):
    checked: int
    misread: int
    unchecked: int


def tally(exam: Exam) -> Tally:
    checked = [each for each in exam.decided(Reading) if each.reason == _REASON]
    misread = sum(each.text.split() != each.answers[each.item].split() for each in checked)
    return Tally(len(checked), misread, len(_unchecked(exam)))


def sample(exam: Exam, count: int) -> list[Answer]:
    """The next answers in an order that is random, but the same each time."""
    salt = exam.code("audit")
    ordered = sorted(_unchecked(exam), key=lambda own: blake2b(ascii((salt, own)).encode()).digest())
    return list(islice(_with_pictures(exam, ordered), count))


def check(by: Decide, answer: Answer, reading: str, seen: str) -> bool:
    """Record what the picture says, and return whether that differs from the machine's reading."""
    unchanged(answer, seen)
    with entry("reading"):
        by.read_as(answer.student, answer.item, within_limit(reading, "reading"), _REASON)
    return reading.split() != answer.text.split()


def _unchecked(exam: Exam) -> set[tuple[int, Item]]:
    found = current.credited_scans(exam.record, exam.key)
    return found and found - {(each.student, each.item) for each in exam.decided(Reading)}


def _with_pictures(exam: Exam, places: list[tuple[int, Item]]) -> Iterator[Answer]:
    answers = (Script(exam, student).answer(item) for student, item in places)
    return (each for each in answers if each.pictures and not each.findings)
