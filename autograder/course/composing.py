"""Starts an assessment's file, and adds, orders and pools its problems."""

import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path
from typing import Any

from autograder import files
from autograder.course.assessment import FOR_EACH_MEMBER, Assessment
from autograder.course.course import Course
from autograder.course.editing import Draft, editing
from autograder.course.exam import Exam, files_of
from autograder.course.extras import try_extras, try_instructions
from autograder.course.settings_file import SettingsFile
from autograder.course.starting import STARTERS, offline_copy, starters
from autograder.errors import AutograderError, suggest
from autograder.record import issued
from autograder.record.issued import AsIssued

PROBLEM = "problem"
# Folders and files of these names stand beside the assessments' own.
_RESERVED = "course", "term", "previews", "uploads"


def ready(course: Course, name: str) -> Assessment:
    """A ready assessment, as it would be in this course."""
    if name not in starters():
        raise AutograderError(f"There is no ready assessment {name!r}. {suggest(name, starters())}")
    return Assessment(course.folders, SettingsFile(STARTERS / f"{name}.toml"), _never_issued(course))


def start_from(course: Course, model: Assessment) -> Path:
    """Copy an assessment's file under a name that is free. The copy gets numbers of its own, and is not online."""
    name, content = model.file.path.stem, offline_copy(model.file)
    if not (numbered := re.fullmatch(r"(.*?)([0-9]{1,3})", name)):
        return files.write(_free_path(course, name), content)
    # Week 3 is followed by week 4, in the name and in the title.
    start, old = numbered[1], int(numbered[2])
    names = ((new, f"{start}{new:0{len(numbered[2])}}") for new in count(old + 1))
    new, name = next((new, name) for new, name in names if _free_path(course, name).stem == name)
    draft = Draft(SettingsFile(_free_path(course, name), files.decode(content)))
    draft.set("title", re.sub(rf"\b0*{old}\b", str(new), model.settings.title, count=1))
    return files.write(draft.path, draft.file.text.encode())


def start(course: Course, title: str, problem: str) -> Path:
    """Write a new assessment with its first problem. Its file is named after the title."""
    name = "-".join(re.findall(r"[^\W_]+", title.casefold()))[:40].strip("-") or "assessment"
    draft = Draft(SettingsFile(_free_path(course, files.safe_name(name)), ""))
    draft.set("title", title.strip())
    add_problem(draft, problem)
    file = SettingsFile(draft.path, draft.file.text.lstrip())
    Assessment(course.folders, file, _never_issued(course))
    return files.write(file.path, file.text.encode())


def editing_assessment(exam: Exam) -> AbstractContextManager[Draft]:
    """The changes are saved only if sheets could be issued from the result."""

    def check(file: SettingsFile) -> None:
        assessment = Assessment(exam.course.folders, file, issued.as_issued(exam.record, exam.key))
        try_extras(exam.course.settings, assessment)
        try_instructions(assessment)

    return editing(exam.path, check)


def delete(exam: Exam) -> None:
    with exam.course.taking_turns():
        if exam.key is not None:
            raise AutograderError(f"{exam.name} has been issued, so it stays.")
        exam.path.unlink()


def add_problem(draft: Draft, id: str) -> None:
    """A problem that is there already is added again under another name, and gets other numbers."""
    tables = [draft.values(PROBLEM, index) for index in range(draft.count(PROBLEM))]
    name = _unused(id, (each.get("name", each["id"]) for table in tables for each in _members(table)))
    draft.append(PROBLEM, {"id": id} if name == id else {"id": id, "name": name})


def remove_problem(draft: Draft, index: int) -> None:
    if draft.count(PROBLEM) == 1:
        raise AutograderError("An assessment needs a problem. Add another before you remove this one.")
    draft.splice(PROBLEM, index, 1, [])


def pool_with_previous(draft: Draft, index: int, points: float) -> None:
    """Make one pool of two neighbours. Each pick is worth `points`."""
    first, second = draft.values(PROBLEM, index - 1), draft.values(PROBLEM, index)
    members = [
        {k: v for k, v in each.items() if k != "points"} for each in _members(first) + _members(second)
    ]
    pool = [each["id"] if len(each) == 1 else each for each in members]
    draft.splice(PROBLEM, index - 1, 2, [{"pick": first.get("pick", 1), "points": points, "pool": pool}])


def take_from_pool(draft: Draft, index: int, member: int) -> None:
    """The member follows the pool as a problem of its own. A pool of one is no longer a pool."""
    table = draft.values(PROBLEM, index)
    members = _members(table)
    taken, left = members.pop(member), [each for n, each in enumerate(table["pool"]) if n != member]
    pool = table | {"pool": left, "pick": min(table.get("pick", 1), len(left))}
    draft.splice(PROBLEM, index, 1, [*([pool] if len(left) > 1 else members), taken])


def _members(table: dict[str, Any]) -> list[dict[str, Any]]:
    """Each problem of the table, with what it takes from its pool."""
    if "pool" not in table:
        return [table]
    shared = {name: table[name] for name in FOR_EACH_MEMBER if name in table}
    own = [{"id": each} if isinstance(each, str) else each for each in table["pool"]]
    return [{"id": each["id"]} | shared | each for each in own]


def _free_path(course: Course, name: str) -> Path:
    taken = [*_RESERVED, *issued.assessments(course.record), *(path.stem for path in files_of(course))]
    return course.folders.root / f"{_unused(name, taken)}.toml"


def _unused(name: str, taken: Iterable[str]) -> str:
    folded = {each.casefold() for each in taken}
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(each for each in names if each.casefold() not in folded)


def _never_issued(course: Course) -> AsIssued:
    return issued.as_issued(course.record, None)
