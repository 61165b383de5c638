"""Which student on record each of the LMS's students is.

A match lets someone sign in, and people can edit their names in an LMS. So a name alone never makes a match:
it only keeps a second record from being made, until the instructor has looked.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from autograder.course import roster
from autograder.course.course import Course
from autograder.course.directory import Directory
from autograder.errors import AutograderError
from autograder.record import lms, rosters
from autograder.record.database import to_json
from autograder.record.lms import LmsCourse, LmsRole, Member
from autograder.record.students import Standing, Student
from autograder.tables import Identity

Pair = tuple[Member, Student | None]


class Doubt(NamedTuple):
    member: Member
    candidates: list[Student]


def match(course: Course, lms_course: LmsCourse, members: Iterable[Member]) -> None:
    """Tie each to their student or to a new one, unless there is doubt. The caller holds a transaction."""
    certain, _ = _sort_out(course, lms_course, list(members))
    _tie(course, certain)


def doubts(course: Course, lms_course: LmsCourse) -> list[Doubt]:
    """The LMS's students who wait for the instructor to say who they are."""
    waiting = [each for each in lms.members(course.record, lms_course.key).values() if is_unmatched(each)]
    certain, doubtful = _sort_out(course, lms_course, waiting)
    return doubtful + [Doubt(member, [student] if student else []) for member, student in certain]


def settle(course: Course, lms_course: LmsCourse, choices: Mapping[str, Student | None]) -> int:
    """Say who these users are, with None for a new student. Returns how many of them were still in doubt."""
    with course.record.transaction():
        members = lms.members(course.record, lms_course.key)
        pairs = [
            (members[user], student)
            for user, student in choices.items()
            if user in members and is_unmatched(members[user])
        ]
        chosen = [student for _, student in pairs if student]
        if twice := next((each for each in chosen if chosen.count(each) > 1), None):
            raise AutograderError(f"{twice} is chosen for two people.")
        _tie(course, pairs)
    return len(pairs)


def is_unmatched(member: Member) -> bool:
    return member.student is None and member.staff is None and member.listed_as in (None, LmsRole.STUDENT)


def _sort_out(course: Course, lms_course: LmsCourse, members: list[Member]) -> tuple[list[Pair], list[Doubt]]:
    if not members:
        return [], []
    directory = course.directory()
    taken = {each.student for each in lms.members(course.record, lms_course.key).values()}
    fits = [_holders(directory, member.identifiers) for member in members]
    claims = Counter(student for found in fits for student in found)
    uses = Counter(value for member in members for value in _values(member.identifiers))
    certain: list[Pair] = []
    doubtful = []
    for member, found in zip(members, fits, strict=True):
        named = map(directory.person, directory.named(member.name))
        namesakes = [each for each in named if each.key not in taken and each not in claims]
        if len(found) == 1 and claims[found[0]] == 1 and found[0].key not in taken:
            is_sure = not roster.is_stranger(found[0], _identity(member), has_work=True)
        else:
            is_unique = {uses[value] for value in _values(member.identifiers)} == {1}
            is_sure = is_unique and not found and not namesakes
        if is_sure:
            certain.append((member, next(iter(found), None)))
        else:
            doubtful.append(Doubt(member, found + namesakes))
    return certain, doubtful


def _tie(course: Course, pairs: list[Pair]) -> None:
    """A student who is on record keeps the name that they have there, and nobody gets another's identifier."""
    if not pairs:
        return
    directory, given, rows = course.directory(), set[str](), []
    is_larger = any(student is None or student.standing == Standing.LEFT for _, student in pairs)
    for member, student in pairs:
        own = {
            kind: value
            for kind, value in member.identifiers.items()
            if value.casefold() not in given
            and all(student and each.key == student.key for each in _holders(directory, {kind: value}))
        }
        given |= _values(own)
        told = member._replace(name="", sort_name="") if student and student.name else member
        label = {} if own or student else {"id": f"lms-{member.user}"}
        rows.append((_identity(told._replace(identifiers=own | label)), student))
    enrolled = roster.enrol(course, rows, append=True)
    tied = [member._replace(student=each.key) for (member, _), each in zip(pairs, enrolled, strict=True)]
    lms.put_members(course.record, tied)
    if is_larger:
        note_change(course, enrolled)


def note_change(course: Course, changed: list[Student]) -> None:
    """Sheets and marks follow the rosters on record, so each change of the class must leave one."""
    rows = [[each.id, each.name, each.standing] for each in changed]
    content = to_json([rosters.count(course.record), rows]).encode()
    rosters.add(course.record, "from the LMS", "lti", ["id", "name", "standing"], content)


def _holders(directory: Directory, identifiers: Mapping[str, str]) -> list[Student]:
    found = (holder for kind, value in identifiers.items() for holder in directory.holders(kind, value))
    return list(dict.fromkeys(map(directory.person, found)))


def _values(identifiers: Mapping[str, str]) -> set[str]:
    return {value.casefold() for value in identifiers.values()}


def _identity(member: Member) -> Identity:
    return Identity(member.name, member.sort_name, member.identifiers)
