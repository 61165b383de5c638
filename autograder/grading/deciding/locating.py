"""Finds the sheet, the item or the import that a decision is about."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy, suggest
from autograder.grading.work.headings import find_item, headings_of
from autograder.grading.work.placing import Placer
from autograder.record import decisions, issued, received, results, students
from autograder.record.issued import Sheet, student_holder
from autograder.record.items import NO_ITEM, Item
from autograder.record.received import Import
from autograder.record.students import Student


def as_seen(exam: Exam, student: Student, sheet: Sheet, name: Item) -> dict[str, Any]:
    """The fields of a decision on answers, as the marks on record show them."""
    grade, slot = results.grade_of(exam.record, exam.key, student.key), sheet.slot(name.problem)
    shown = {mark.item: mark.answer for mark in grade.marks} if grade else {}
    answers = {item: shown.get(item, "") for item in slot.labels if name.covers(item)}
    return {"student": student.key, "item": name, "variant": sheet.variant_id(slot), "answers": answers}


def locate(exam: Exam, student: Student, item: str) -> tuple[Student, Sheet, Item]:
    """A problem with one step is taken for that step."""
    grade = results.grade_of(exam.record, exam.key, student.key)
    holder = issued.holder_of(exam.record, grade.sheet if grade else "") or student_holder(student.key)
    if not (own := issued.sheets_of(exam.record, exam.key, holder)):
        raise AutograderError(f"{student} has no sheet of {exam.name}, or no answers that name a version.")
    placer = Placer(exam)
    placed = placer.place(students.records_of(exam.record, student.key), []) if len(own) > 1 else []
    sheet = placer.sheet_to_mark(holder, placed)
    if grade and grade.sheet == sheet.code:
        sheet = sheet.with_generations(grade.generations)
    headings = headings_of(exam.slots(sheet))
    items: Sequence[Item] = headings.items(name := find_item(exam, headings, item) or NO_ITEM)
    if not items:
        raise AutograderError(
            f"The sheet of {student} has no item {item!r}. {suggest(item, headings.labels)}"
        )
    return student, sheet, items[0] if len(items) == 1 else name


def meanings(exam: Exam, item: str) -> set[Item]:
    layouts = {headings_of(exam.slots(own[-1])) for own in issued.sheets(exam.record, exam.key).values()}
    names = {name for headings in layouts if (name := find_item(exam, headings, item))}
    if not names:
        known = dict.fromkeys(name for headings in layouts for name in headings.labels)
        raise AutograderError(f"{exam.name} has no item {item!r}. {suggest(item, known)}")
    return names


def find_import(exam: Exam, source: str) -> Import:
    """The one that still counts and has this number or this file's name."""
    found = [
        each
        for each in received.imports(exam.record, exam.key)
        if source == str(each.key)
        or PurePath(source).parts[-1 - each.name.count("/") :] == PurePath(each.name).parts
    ]
    voided = decisions.voided(exam.record, exam.key)
    if found and all(each.key in voided for each in found):
        raise AutograderError(f"{source} is voided already, by decision {voided[found[-1].key]}.")
    found = [each for each in found if each.key not in voided]
    if len(found) != 1:
        see = exam.advice(Remedy.HISTORY)
        raise AutograderError(f"{len(found) or 'No'} imports are named {source!r}. Give its number. {see}")
    return found[0]
