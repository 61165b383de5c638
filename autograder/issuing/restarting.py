"""New numbers for one problem, at a student's own request. The old ones stay on record, and still count."""

from dataclasses import replace

from autograder.course.exam import Exam
from autograder.issuing.sheets import Issue, freeze, stored
from autograder.record import attempts, issued
from autograder.record.issued import Sheet

_DRAWS = 10


def with_new_numbers(exam: Exam, sheet: Sheet, name: str) -> Issue | None:
    """The sheet that would follow, or None if the problem gives only numbers that the student has had."""
    record, key, entry = exam.record, exam.key, exam.assessment.entries[name]
    had = [
        each.frozen["given"]
        for id, each in issued.variants(record, key, sheet.holder).items()
        if id.name == name
    ]
    count = len(issued.sheets_of(record, key, sheet.holder))
    new = sheet.with_generations({name: sheet.slot(name).generation + 1})
    id = new.variant_id(new.slot(name))
    for draw in range(_DRAWS):
        variant = stored(entry, entry.draw(exam.seed("variant", *id, "asked for", draw)))
        if variant.frozen["given"] not in had:
            following = replace(new, key=0, code=exam.code(sheet.holder, count))
            return Issue({}, {}, new_sheets=[following], new_variants={id: variant})
    return None


def restart(exam: Exam, drawn: Issue) -> None:
    with exam.record.transaction():
        freeze(exam, drawn)
        for id in drawn.new_variants:
            attempts.add_restart(exam.record, exam.register(), id)
