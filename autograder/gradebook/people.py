"""The cells by which an LMS knows each student."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.course.course import Course
from autograder.errors import AutograderError, Remedy
from autograder.gradebook.exports import Export
from autograder.gradebook.layouts import Layout
from autograder.record.students import Standing, Student

_KINDS = "id", "lms_id", "login", "email"


@dataclass(frozen=True)
class People:
    header: list[str]
    rows: dict[int, list[str]]
    """By the student's key, for those whom the LMS can find."""
    notes: list[str]


def identify(
    course: Course, students: Sequence[Student], wanted: set[int], layout: Layout, export: Export | None
) -> People:
    """`students` is everyone on record, and `wanted` are the keys of those who have something to upload."""
    found: dict[Student, dict[str, str]] = {}
    reasons: dict[Student, str] = {}
    for student in students:
        if reason := _absence(student, export):
            reasons[student] = reason
        else:
            found[student] = _identifiers(student, export)
    holders = Counter((kind, value.casefold()) for own in found.values() for kind, value in own.items())
    keys = {
        student: {kind: value for kind, value in own.items() if holders[kind, value.casefold()] == 1}
        for student, own in found.items()
        if student.key in wanted
    }
    filled = {kind: sum(kind in own for own in keys.values()) for kind in layout.keys}
    usable = [kind for kind in layout.keys if filled[kind]] or list(layout.keys)
    if layout.one_key:
        best = max(usable, key=filled.__getitem__)
        usable = [best, *(kind for kind in usable if kind != best and filled[kind] == len(keys))]
    # Where all the first columns are keys, an unused one could only be picked by mistake.
    only_keys = set(layout.identity.values()) <= set(layout.keys)
    identity = {heading: kind for heading, kind in layout.identity.items() if kind in usable or not only_keys}
    lack = f"they have no {' or '.join(h for h, kind in identity.items() if kind in usable)} of their own"
    names, rows = Counter(student.sort_name for student in students), {}
    for student, own in keys.items():
        if own.keys() & usable:
            cells = _cells(student, own, layout, has_namesake=names[student.sort_name] > 1)
            rows[student.key] = [cells.get(kind, layout.key_prefix) for kind in identity.values()]
        else:
            reasons[student] = lack
    notes = [
        f"Left out, since {reason}: {listing(left_out)}."
        for reason in dict.fromkeys(reasons.values())
        if (left_out := [s for s in reasons if reasons[s] == reason and s.key in wanted])
    ]
    if not rows:
        fix = Remedy.IMPORT_EXPORT.advice(lms=layout.label)
        raise AutograderError("\n".join([f"{layout.label} could find none of the students.", *notes, fix]))
    if export and (newer := [s for s in keys if s.key in rows and s.key not in export.rows]):
        notes.append(f"Not in {export.name}, so written with the keys of another roster: {listing(newer)}.")
    return People(list(identity), rows, notes)


def listing(students: Sequence[Student]) -> str:
    return ", ".join(map(str, students))


def _absence(student: Student, export: Export | None) -> str:
    """Moodle rejects a whole file for one student whom it does not know."""
    rows = export.rows.get(student.key, []) if export else []
    if export and len(rows) > 1:
        return f"several rows of {export.name} fit them"
    if export and export.fresh:
        return "" if rows else f"they are not in {export.name}"
    return "they left the class" if student.standing == Standing.LEFT else ""


def _identifiers(student: Student, export: Export | None) -> dict[str, str]:
    if export and student.key in export.rows:
        return export.rows[student.key][0][0].identifiers
    kinds = export.kinds if export else _KINDS
    return {kind: value for kind in kinds if (value := student.identifier(kind))}


def _cells(student: Student, keys: dict[str, str], layout: Layout, *, has_namesake: bool) -> dict[str, str]:
    last, _, first = student.sort_name.partition(", ")
    # Where no key fits, Canvas takes the first person of that name.
    name = (
        f"{student.sort_name} ({student.id})" if has_namesake and "lms_id" not in keys else student.sort_name
    )
    about = {"name": name or student.id, "last_name": last, "first_name": first, "section": student.section}
    return about | {kind: layout.key_prefix + value for kind, value in keys.items()}
