"""Replaces issued variants or layouts. The old ones stay on record."""

from collections.abc import Sequence

from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy, counted, suggest
from autograder.issuing.layout import Renewal
from autograder.issuing.provenance import PILES
from autograder.issuing.sheets import Confirm, Holder, decline, freeze, has_answers, holders, prepare
from autograder.parallel import Progress, no_progress
from autograder.record import issued
from autograder.record.issued import student_holder, version_holder


def reissue(
    exam: Exam,
    *,
    students: Sequence[str] = (),
    problems: Sequence[str] = (),
    layout: bool = False,
    confirm: Confirm = decline,
    progress: Progress = no_progress,
) -> int:
    """Draw the problems anew for the students or versions, by default all. Returns the number of sheets.

    With `layout` and no problems, the numbers stay and only order and labels follow the file. `confirm` is
    asked if answers exist. Files of the replaced sheets are deleted, so that none is handed out by mistake.
    """
    entries = exam.assessment.entries
    problems = [exam.assessment.renamed.get(name, name) for name in problems]
    for name in problems:
        if name not in entries:
            raise AutograderError(f"{exam.path.name} has no problem {name!r}. {suggest(name, entries)}")
    with exam.course.taking_turns():
        chosen = [_holder(exam, who) for who in students] or holders(exam)
        keys = {holder.key for holder in chosen}
        # The sheets of students who left are still marked, so they must follow an edited problem too.
        former = {} if students else issued.sheets(exam.record, exam.key)
        renewal = Renewal({*keys, *former}, problems or (() if layout else entries), layout)
        if has_answers(exam):
            effect = (
                "Answers to the replaced problems stay on record, but no longer count"
                if renewal.problems
                else "Those stay as they are, but tables imported later must use the new labels"
            )
            if not confirm(f"{exam.name} has answers. {effect}. Reissue {counted(len(keys), 'sheet')}?"):
                raise AutograderError(
                    f"Nothing was reissued, because answers exist. {exam.advice(Remedy.CONFIRM)}"
                )
        prepared = prepare(exam, renewal=renewal, confirm=confirm, progress=progress)
        _delete_files(exam, {*(holder.file_name for holder in chosen), *_file_names(exam, former)})
        freeze(exam, prepared)
    return len(keys)


def _holder(exam: Exam, who: str) -> Holder:
    everyone = holders(exam)
    key = (
        version_holder(who.upper())
        if exam.settings.versions
        else student_holder(exam.course.directory().find(who).key)
    )
    for holder in everyone:
        if holder.key == key:
            return holder
    fix = "It has versions, so give a version's letter." if exam.settings.versions else "They left the class."
    raise AutograderError(f"{who} has no sheet of {exam.name}. {fix}")


def _file_names(exam: Exam, sheets: dict[str, list[issued.Sheet]]) -> list[str]:
    students = exam.course.directory().students
    firsts = (own[0] for own in sheets.values())
    return [students[each.student].file_name if each.student else each.version for each in firsts]


def _delete_files(exam: Exam, stems: set[str]) -> None:
    stems |= {f"{stem}-{name}" for stem in stems for name in exam.assessment.entries} | PILES
    made = [*exam.handouts.glob("*.*"), *(exam.private / "solutions").glob("*.*")]
    for path in [
        *(p for p in made if p.stem in stems),
        *(exam.handouts / "spare").glob("spare-*"),
        exam.private / "key.csv",
        exam.private / "bubbles-key.pdf",
    ]:
        path.unlink(missing_ok=True)
