"""Works out every grade and review case from all that is on record."""

from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.directory import Directory
from autograder.course.exam import Exam
from autograder.grading import automatic
from autograder.grading.cases import Queue, dispute_reason
from autograder.grading.counting import Work, count
from autograder.grading.importing import Imported
from autograder.grading.notes import about_problems, about_work
from autograder.grading.pages import one_of_each_page, report_missing
from autograder.grading.placing import Placer
from autograder.grading.scoring import ON_ANSWERS, for_everyone, has_lapsed, score, worth
from autograder.parallel import Progress
from autograder.record import decisions, received, results
from autograder.record.decisions import Act
from autograder.record.issued import Sheet, Stored, VariantId, student_holder
from autograder.record.results import Case, CaseKind, Grade, Status
from autograder.record.students import Standing, Student


@dataclass
class Graded:
    """`moved` are those whose recorded marks this run changed."""

    grades: dict[Student, Grade]
    cases: list[Case]
    imported: Imported
    moved: list[Student] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Grader:
    """One pass over the record. It writes nothing."""

    def __init__(
        self,
        exam: Exam,
        sheets: dict[str, list[Sheet]],
        variants: dict[VariantId, Stored],
        imported: Imported,
    ) -> None:
        self.exam, self.sheets, self.variants, self.imported = exam, sheets, variants, imported
        self.queue, self.directory = Queue(), self._directory()
        self.decisions = exam.decisions_in_force()
        self.general = [decision for decision in self.decisions if decision.act in (Act.DROP, Act.GIVE)]
        self.spare_pages: list[str] = []
        self.own = self.directory.by_person(self.decisions)

    def result(self, progress: Progress) -> Graded:
        works = self._works()
        grades = {}
        for work, marked in zip(
            works, automatic.mark_all(self.exam, works, self.variants, progress), strict=True
        ):
            excused = self._is_excused(work.student)
            marks = score(self.exam, work, marked, self.general, Queue() if excused else self.queue)
            report_missing(work, marks, Queue() if excused else self.queue)
            most = results.total(mark.max_points for mark in marks)
            status, bases = Status.EXCUSED if excused else Status.GRADED, automatic.bases(self.exam, work)
            grades[work.student] = Grade(
                work.student, status, work.sheet.code, work.sheet.version, most, marks, bases, []
            )
        cases = self._cases()
        for student in {
            student for case in cases if case.kind != CaseKind.DISPUTE for student in case.students
        }:
            if student in grades and grades[student].status == Status.GRADED:
                grades[student] = grades[student]._replace(status=Status.REVIEW)
        recorded = results.students(self.exam.record, self.exam.key)
        everyone = {
            student: grades.get(key) or self._without_work(student)
            for key, student in self.directory.students.items()
            if key in grades or key in recorded or student.standing != Standing.LEFT
        }
        notes = about_problems(self.exam, self.sheets) + about_work(works, self.directory, self.spare_pages)
        return Graded(everyone, cases, self.imported, notes=notes)

    def _directory(self) -> Directory:
        """In a dry run, the key of a version stands in as a student."""
        students = dict(self.exam.course.directory().students)
        keys = {
            each.submission.version
            for each in self.imported.pending
            if each.submission.identifiers.get("any") == each.submission.version != ""
        }
        for key, letter in enumerate(sorted(keys), 10**12):
            students[key] = Student(key, letter, letter, f"Version {letter}", "", "", Standing.LEFT, key)
        return Directory(students)

    def _works(self) -> list[Work]:
        placer = Placer(self.exam, self.directory, self.sheets, self.decisions, self.queue)
        handed_in = received.submissions(self.exam.record, self.exam.key) + self.imported.pending
        attempts = placer.place(handed_in, skip_repeats=True)
        by_hand = {key: d for key, own in self.own.items() for d in own if d.act in ON_ANSWERS}
        works = []
        for key in sorted(attempts.keys() | by_hand.keys()):
            holder = attempts[key][-1].sheet.holder if key in attempts else by_hand[key].data["variant"][0]
            sheet = self.sheets[holder][-1]
            work = Work(key, sheet, [d for d in self.own[key] if not has_lapsed(d, sheet)])
            own, spare = one_of_each_page(attempts.get(key, []), placer.assigned, key, self.queue)
            self.spare_pages += spare
            count(self.exam, work, own, self.queue)
            works += [work] if work.attempts or any(d.act in ON_ANSWERS for d in work.decisions) else []
        return works

    def _cases(self) -> list[Case]:
        for student, own in self.own.items():
            for dispute in decisions.open_disputes(own):
                reason = dispute_reason(self.exam.course, dispute)
                self.queue.add(
                    CaseKind.DISPUTE, reason, item=dispute.item, text=dispute.reason, student=student
                )
        dismissed = {decision.data["case"] for decision in self.decisions if decision.act is Act.IGNORE}
        return [case for case in self.queue.cases() if case.id not in dismissed]

    def _is_excused(self, student: int) -> bool:
        return any(decision.act is Act.EXCUSE for decision in self.own[student])

    def _without_work(self, student: Student) -> Grade:
        own = self.sheets.get(student_holder(student.key))
        sheet = (
            own[-1] if own else max((own[-1] for own in self.sheets.values()), key=lambda sheet: sheet.key)
        )
        dropped = [d for d in self.general if d.act is Act.DROP]
        worths = (
            p for i, p in worth(self.exam, sheet).items() if for_everyone(self.general, i) not in dropped
        )
        status = Status.EXCUSED if self._is_excused(student.key) else Status.MISSING
        return Grade(student.key, status, "", "", results.total(worths), [], {}, [])
