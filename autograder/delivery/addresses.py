"""Each student's address, where there is one that is theirs alone."""

import re
from collections import defaultdict
from collections.abc import Sequence

from autograder.errors import AutograderError
from autograder.record.students import Standing, Student

# Stricter than the standard: nothing here can start a second address, a header, a route or an encoded word.
_ADDRESS = re.compile(r"[\w'+-]+(\.[\w'+-]+)*@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+", re.ASCII)
_LONGEST = 254
_FIELD = re.compile(r"\{(login|id)\}")


def is_address(text: str) -> bool:
    return len(text) <= _LONGEST and bool(_ADDRESS.fullmatch(text))


def addresses(students: Sequence[Student], pattern: str) -> tuple[dict[int, str], dict[int, str]]:
    """By the student's key: the addresses, and why each of the others can't be reached."""
    if pattern and not (_FIELD.search(pattern) and is_address(_FIELD.sub("x", pattern))):
        raise AutograderError(
            f'course.toml (mail address): {pattern!r} is no pattern. Write it as "{{login}}@example.edu", '
            "or with {id}."
        )
    found = {s: s.email or _from_pattern(s, pattern) for s in students if s.standing != Standing.LEFT}
    holders = defaultdict(list)
    for student, address in found.items():
        holders[address.casefold()].append(student)
    faults = {student.key: "left the class" for student in students if student.standing == Standing.LEFT}
    for student, address in found.items():
        if student.standing == Standing.SUSPENDED:
            faults[student.key] = "suspended"
        elif not address:
            faults[student.key] = "no address: import a roster with emails, or set address under [mail]"
        elif not is_address(address):
            faults[student.key] = f"{address[:80]!r} is not one plain address"
        elif other := next((s for s in holders[address.casefold()] if s is not student), None):
            faults[student.key] = f"{address} is also the address of {other}"
    return {student.key: address for student, address in found.items() if student.key not in faults}, faults


def _from_pattern(student: Student, pattern: str) -> str:
    if not all(map(student.identifier, _FIELD.findall(pattern))):
        return ""
    return _FIELD.sub(lambda field: student.identifier(field[1]), pattern)
