"""What a decision would do to marks, so that a person sees it before deciding."""

from collections.abc import Callable
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from autograder.course.exam import Exam
from autograder.desk.answers import Script, bring_up_to_date, digest
from autograder.grading import Decide, mark_students
from autograder.grading.work.counting import latest
from autograder.record import changes, results
from autograder.record.cases import Case
from autograder.record.results import Grade, ItemMark
from autograder.record.students import Student


class Effect(NamedTuple):
    """One student's points, which are None without a result, and their marks that change."""

    student: Student
    before: Fraction | None
    after: Fraction | None
    marks: list[tuple[ItemMark | None, ItemMark | None]]

    @property
    def replaces_work(self) -> bool:
        """Whether an answer or points that the student had give way to others."""
        return any(old and new and (old.answer or old.points) for old, new in self.marks)


class LateAnswer(NamedTuple):
    label: str
    earlier: str
    earlier_at: datetime | None
    late: str
    late_at: datetime | None


def effects(exam: Exam, action: Callable[[Decide], object]) -> list[Effect]:
    """Try the action and take it back. It must concern single students, not the whole class."""
    record = exam.record
    with record.rehearsal():
        action(trial := Decide(exam))
    bring_up_to_date(exam, list(trial.touched))
    before = {key: results.grade_of(record, exam.key, key) for key in trial.touched}
    with record.rehearsal():
        action(trial := Decide(exam))
        after = mark_students(exam, trial.touched)
    return [
        _effect(student, before[student.key], grade)
        for student, grade in after.items()
        if student.key in before
    ]


def seen(exam: Exam, case: Case) -> str:
    """Changes whenever the case does, or something happens to one of its students."""
    return digest(case, [changes.made(exam.record, exam.key, student) for student in case.students])


def late_answers(script: Script) -> list[LateAnswer]:
    """Every answer that came late or after the end, with the one that was on time, unless they are the same."""
    work, found = script.work, []
    for item, answer in script.answers.items():
        given = work.given.get(item, [])
        on_time = [each for each in given if not each.late]
        earlier = (latest(on_time).text, latest(on_time).time) if on_time else ("", None)
        late = [(latest(given).text, latest(given).time)] if given and latest(given).late else []
        late += [
            (row.answers[item], script.exam.course.moment(row.submission.time))
            for row in work.placed
            if row.submission.after_end and item in row.answers
        ]
        found += [LateAnswer(answer.mark.label, *earlier, *each) for each in late if each[0] != earlier[0]]
    return found


def _effect(student: Student, before: Grade | None, after: Grade) -> Effect:
    old, new = ({mark.item: mark for mark in grade.marks} if grade else {} for grade in (before, after))

    def shown(mark: ItemMark | None) -> tuple[str, Fraction]:
        return (mark.answer, mark.points) if mark else ("", Fraction(0))

    pairs = [(old.get(item), new.get(item)) for item in old | new]
    changed = [(one, other) for one, other in pairs if shown(one) != shown(other)]
    return Effect(student, before.points if before else None, after.points, changed)
