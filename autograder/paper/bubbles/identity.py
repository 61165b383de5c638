"""What students bubble to say who they are, where sheets come in versions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from autograder.paper.bubbles.fields import Sizes
from autograder.paper.bubbles.page import Field, Form
from autograder.record.students import Student

_UNKNOWN_LENGTH, _MAX_DIGITS = 10, 18


def identity_field(students: Sequence[Student], sizes: Sizes) -> Field:
    """The digits of the id where those tell everyone apart, and else a number that we give out."""
    digits = [_digits(student.id) for student in students]
    length = max(map(len, digits), default=_UNKNOWN_LENGTH)
    distinct = len({each.lstrip("0") for each in digits}) == len(digits)
    if all(digits) and distinct and length <= _MAX_DIGITS and not any("@" in s.id for s in students):
        whole = digits == [student.id for student in students]
        return sizes.identity(Form.ID, length, "" if whole else "its digits only")
    length = max(len(class_number(student)) for student in students)
    return sizes.identity(Form.CLASS_NUMBER, length + 1)


def class_number(student: Student) -> str:
    """It never changes. Its last two digits make sure that no slip of one digit gives a classmate's."""
    return f"{student.key}{student.key * 100 % 97:02}"


class Identities:
    def __init__(self, students: Iterable[Student]) -> None:
        self._ids: dict[tuple[Form, str], list[str]] = defaultdict(list)
        for student in students:
            self._ids[Form.ID, _digits(student.id).lstrip("0")].append(student.id)
            self._ids[Form.CLASS_NUMBER, class_number(student)].append(student.id)

    def find(self, form: Form, digits: str) -> str:
        """The id that was meant. What fits nobody is kept in a form that the roster may match later."""
        ids = self._ids.get((form, digits.lstrip("0")), [])
        return ids[0] if len(ids) == 1 else digits if form is Form.ID else f"Class number {digits}"


def _digits(id: str) -> str:
    return re.sub(r"[^0-9]", "", id)
