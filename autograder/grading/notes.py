"""What the instructor should know after a run, though it needs no decision."""

from autograder.course.directory import Directory
from autograder.course.exam import Exam
from autograder.errors import counted, first_few
from autograder.grading.work.counting import Work
from autograder.issuing.notes import about_names
from autograder.record.issued import Sheet


def about_problems(exam: Exam, sheets: dict[str, list[Sheet]]) -> list[str]:
    """Where the file and the issued sheets list different problems."""
    file, listed = exam.path.name, exam.assessment.entries.keys()
    on_sheets = {slot.name for own in sheets.values() for slot in own[-1].slots}
    notes = [
        f"{name} was issued but is not in {file}, so it does not count."
        for name in sorted(on_sheets - listed)
    ]
    notes += about_names(exam)
    unissued = [pool for pool in exam.assessment.pools if not any(e.name in on_sheets for e in pool.members)]
    notes += [
        f"{pool.members[0].name} is in {file} but on no issued sheet, so it does not count."
        for pool in unissued
    ]
    return notes


def about_work(works: list[Work], directory: Directory, spare: list[str]) -> list[str]:
    """`spare` are the places of scanned pages that came twice."""
    notes = []
    early = [work for work in works if any(each.newest_sheet < each.sheet.key for each in work.placed)]
    repeated = [work for work in works if _has_rival_answers(work)]
    for found, what in (
        (early, "had answers before they had a sheet"),
        (repeated, "changed an answer, with no time to go by, so the last imported counts"),
    ):
        if found:
            names = first_few([directory.students[work.student] for work in found], 5)
            notes.append(f"{counted(len(found), 'student')} {what}: {names}.")
    if spare:
        places = first_few(spare, 5, "; ")
        notes.append(
            f"Left aside {counted(len(spare), 'duplicate page')}, since another scan counts: {places}."
        )
    return notes


def _has_rival_answers(work: Work) -> bool:
    untimed = (row for row in work.placed if not row.submission.time)
    return len(work.placed) > 1 and any(
        text != work.answers[item].text for row in untimed for item, text in row.answers.items()
    )
