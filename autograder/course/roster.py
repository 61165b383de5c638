"""Brings the class up to date from a roster file. Nobody is ever deleted."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from string import ascii_lowercase

from autograder import files
from autograder.course.course import Course
from autograder.course.directory import Directory, name_key
from autograder.errors import AutograderError, Remedy, counted, first_few
from autograder.record import lms, rosters, students
from autograder.record.students import Standing, Student
from autograder.rosters import read_roster
from autograder.tables import MAX_BYTES, Identity
from autograder.tables.frames import Source, as_paths

# Other files in an assessment's folders have these names.
_RESERVED = {"print", "bubbles", *ascii_lowercase}


@dataclass
class RosterChanges:
    added: list[Student] = field(default_factory=list)
    left: list[Student] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Roster: {len(self.added)} added, {len(self.left)} left; {counted(len(self.notes), 'note')}>"


def import_roster(
    course: Course,
    path: Source,
    *,
    columns: Mapping[str, str] | None = None,
    add: bool = False,
    force: bool = False,
) -> RosterChanges:
    """Make the class that of the file or DataFrame. With `add`, those who are not in the file stay too.

    It stops if the file seems to be another year's class, or gives a student's id to a stranger, unless forced.
    """
    with as_paths(path) as (path,):
        content = files.read_limited(path, MAX_BYTES)
    roster = read_roster(path.name, content, columns or {})
    changes = RosterChanges(notes=[f"Skipped row {row}, {reason}" for row, reason in roster.skipped])
    with course.record.transaction():
        known = students.load(course.record)
        matches = _matches(Directory(known), roster.students, path.name, changes)
        if not force:
            has_work = rosters.class_has_work(course.record)
            _refuse_reused_ids(roster.students, matches, path.name, has_work=has_work)
            if has_work and not add:
                _refuse_other_class(course.students(), matches, path.name)
        present = {key for key, student in known.items() if student.standing != Standing.LEFT}
        enrolled = enrol(course, list(zip(roster.students, matches, strict=True)), append=add)
        changes.added = [student for student in enrolled if student.key not in present]
        listed = {match.key for match in matches if match}
        for student in known.values():
            if not add and student.key not in listed and student.standing != Standing.LEFT:
                student.standing = Standing.LEFT
                students.save(course.record, student)
                changes.left.append(student)
        rosters.add(course.record, path.name, roster.layout, roster.header, content)
    return changes


def enrol(course: Course, rows: list[tuple[Identity, Student | None]], *, append: bool) -> list[Student]:
    """Bring each row's student up to date, or make one. With `append`, those on record keep their places."""
    known, enrolled = students.load(course.record), []
    taken = _RESERVED | {student.file_name.casefold() for student in known.values()}
    keys = count(max(known, default=0) + 1)
    first = max((student.position for student in known.values()), default=0) + 1 if append else 0
    for position, (who, match) in enumerate(rows, first):
        student = match or _new(who, next(keys), position, taken)
        student.position = student.position if append else position
        _update(student, who)
        students.save(course.record, student)
        enrolled.append(student)
    return enrolled


def merge_students(course: Course, keep: str, other: str) -> Student:
    """Make two records one person. The work of both counts for the one that is kept."""
    with course.record.transaction():
        directory = course.directory()
        kept, merged = directory.find(keep), directory.find(other)
        if kept is merged:
            raise AutograderError(f"{keep} and {other} are already one student, {kept}.")
        if kept.standing == Standing.LEFT:
            kept.standing = merged.standing
        kinds = dict(kept.aliases)
        kept.aliases += [alias for alias in merged.aliases if alias[0] not in kinds]
        merged.merged_into, merged.standing = kept.key, Standing.LEFT
        students.save(course.record, kept)
        students.save(course.record, merged)
        lms.move_members(course.record, merged.key, kept.key)
    return kept


def _refuse_other_class(current: list[Student], matches: list[Student | None], file: str) -> None:
    """Last year's record would give a student who repeats the course their old sheets and marks."""
    leaving, new = len(set(current) - set(matches)), matches.count(None)
    if 2 * leaving > len(current) and 2 * new > len(matches):
        raise AutograderError(
            f"{file} seems to be another class: it drops {leaving} of {counted(len(current), 'student')} and "
            f"brings {new} new, but this course already has answers or marks. Nothing was imported. "
            f"{Remedy.NEW_COURSE.advice()} {Remedy.ADD_SECTION.advice()} "
            + Remedy.FORCE_ROSTER.advice(condition="If it is the same class")
        )


def _refuse_reused_ids(
    rows: list[Identity], matches: list[Student | None], file: str, *, has_work: bool
) -> None:
    clashes = [
        f"{file}, row {who.row}: {who.label} is {who.name} there, but {student.name} in this course."
        for who, student in zip(rows, matches, strict=True)
        if student and is_stranger(student, who, has_work=has_work)
    ]
    if clashes:
        raise AutograderError(
            first_few(clashes, 5, "\n") + "\nNothing was imported, since one would get the other's sheets "
            f"and marks. {Remedy.NEW_COURSE.advice()} If an id is wrong, correct it. "
            + Remedy.FORCE_ROSTER.advice(condition="If a student's name changed")
        )


def is_stranger(student: Student, who: Identity, *, has_work: bool) -> bool:
    """Another name with another email or login. Without those, a wholly other name where marks are at stake."""
    old, new = set(name_key(student.name).split()), set(name_key(who.name).split())
    if not old or not new or old == new:
        return False
    known = {(kind, value.casefold()) for kind, value in student.aliases}
    same = [
        (kind, who.identifiers[kind].casefold()) in known
        for kind in ("email", "login")
        if kind in who.identifiers and student.identifier(kind)
    ]
    return not any(same) if same else has_work and old.isdisjoint(new)


def _matches(
    directory: Directory, rows: list[Identity], file: str, changes: RosterChanges
) -> list[Student | None]:
    """Each row's student, or None for a new one."""
    labels = {who.label for who in rows}
    matches = [_by_identifier(directory, who, labels, file) for who in rows]
    claimed: dict[int, Identity] = {}
    for who, student in zip(rows, matches, strict=True):
        if student and (first := claimed.setdefault(student.key, who)) is not who:
            raise AutograderError(
                f"{file}, rows {first.row} and {who.row}: both fit {student} by identifiers imported earlier. "
                "Delete one row, or correct its id or email."
            )
    namesakes = Counter(name_key(who.name) for who in rows)
    for index, who in enumerate(rows):
        student = None if matches[index] else _by_name(directory, who, namesakes[name_key(who.name)])
        if student and claimed.setdefault(student.key, who) is who:
            matches[index] = student
            changes.notes.append(f"Matched {who.label} to {student} by name: they share no identifier.")
    return matches


def _by_identifier(directory: Directory, who: Identity, labels: set[str], file: str) -> Student | None:
    found = {
        (person := directory.person(student)).key: person
        for kind, value in who.identifiers.items()
        for student in directory.holders(kind, value)
        # 007 and 7 are two students if the file lists both.
        if student.id == who.label or student.id not in labels or not value.isdigit()
        if not _is_someone_else(student, who)
    }
    if len(found) > 1:
        first, second, *_ = found.values()
        raise AutograderError(
            f"{file}, row {who.row}: {who.label} fits both {first} and {second}. "
            f"{Remedy.MERGE.advice(keep=first.id, other=second.id)} If not, correct the row."
        )
    return next(iter(found.values()), None)


def _is_someone_else(student: Student, who: Identity) -> bool:
    """A login or an email can pass to a new student, whose id and name both differ."""
    old, new = student.identifier("id"), who.identifiers.get("id", "")
    other_id = bool(old and new) and all(new.lstrip("0") != value.lstrip("0") for _, value in student.aliases)
    return other_id and bool(who.name and student.name) and name_key(who.name) != name_key(student.name)


def _by_name(directory: Directory, who: Identity, namesakes: int) -> Student | None:
    """For a second roster with other kinds of identifier, such as emails after Canvas's logins."""
    people = map(directory.person, directory.named(who.name))
    fits = [student for student in people if not who.identifiers.keys() & dict(student.aliases)]
    mailbox = who.identifiers.get("email", "").partition("@")[0].casefold()
    if by_login := [
        student for student in fits if mailbox and student.identifier("login").casefold() == mailbox
    ]:
        return by_login[0]
    return fits[0] if len(fits) == 1 and namesakes == 1 else None


def _new(who: Identity, key: int, position: int, taken: set[str]) -> Student:
    stem = files.safe_name(who.label)
    names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    file_name = next(name for name in names if name.casefold() not in taken)
    taken.add(file_name.casefold())
    return Student(key, who.label, file_name, "", "", "", Standing.LEFT, position)


def _update(student: Student, who: Identity) -> None:
    student.name, student.sort_name = who.name or student.name, who.sort_name or student.sort_name
    student.section = who.section or student.section
    student.standing = Standing.ENROLLED if who.active else Standing.SUSPENDED
    for kind, value in who.identifiers.items():
        old = student.identifier(kind)
        lost_zeros = old.isdigit() and len(old) > len(value) and old.lstrip("0") == value.lstrip("0")
        if value != old and not lost_zeros:
            student.aliases = [alias for alias in student.aliases if alias != (kind, value)] + [(kind, value)]
