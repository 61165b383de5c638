"""Works out students' grades and what needs a person. A student's result depends on no other student's."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from autograder.course.exam import Exam
from autograder.grading.moves import moves
from autograder.grading.points import attempts, problem_marks
from autograder.grading.points.attempts import Attempt, Attempts
from autograder.grading.points.by_hand import ByHand
from autograder.grading.points.misfits import Misfits
from autograder.grading.points.problem_marks import Marked
from autograder.grading.points.replacing import report_costly_rows
from autograder.grading.points.rubrics import with_rubrics_applied
from autograder.grading.points.scoring import for_everyone, is_bonus, score, worth
from autograder.grading.work.counting import Work, count
from autograder.grading.work.gaps import Gaps
from autograder.grading.work.pages import one_of_each_page, report_extras, report_missing
from autograder.grading.work.placing import Placer
from autograder.parallel import Progress, no_progress
from autograder.record import cases, changes, decisions, issued, results, students
from autograder.record.attempts import checks
from autograder.record.cases import CaseKind, Finding
from autograder.record.decisions import Decision, Dismissal, Dispute, Drop, Excusal, Gift, OnAnswers, of_kind
from autograder.record.issued import student_holder
from autograder.record.results import Grade, Status, total
from autograder.record.students import Standing, Student


@dataclass
class Outcome:
    """`seen` counts the changes to each of the person's records that it reflects."""

    student: Student
    seen: dict[int, int]
    grade: Grade
    findings: list[Finding]
    work: Work | None
    is_new: bool
    """Whether the grade differs from the one on record."""
    attempts: Attempts


@dataclass
class _Gathered:
    student: Student
    seen: dict[int, int]
    decisions: list[Decision]
    findings: list[Finding]
    work: Work | None = None
    attempts: Attempts = field(default_factory=dict)

    @property
    def tried(self) -> list[Attempt]:
        return [attempt for own in self.attempts.values() for attempt in own]


class Grader:
    """It reads the decisions about the whole class once, so make a new one for each run."""

    def __init__(self, exam: Exam) -> None:
        self.exam, self.record, self.key, self.placer = exam, exam.record, exam.register(), Placer(exam)
        self.general: list[Drop | Gift] = [*exam.decided(Drop), *exam.decided(Gift)]
        self.general.sort(key=lambda decision: decision.key)
        self.misfits = Misfits(exam, self.placer.assigned)
        self.gaps = Gaps(exam, self.placer)
        self.spare_pages: list[str] = []

    def outcomes(self, keys: Iterable[int], progress: Progress = no_progress) -> Iterator[Outcome]:
        """One for each of these records, and for all that were merged with it. It writes nothing."""
        families = {
            records[0].key: records for key in keys if (records := students.records_of(self.record, key))
        }
        gathered = [each for records in families.values() for each in self._gather(records)]
        works = [[each.work, *(attempt.work for attempt in each.tried)] for each in gathered if each.work]
        marked = problem_marks.mark_all(self.exam, works, progress)
        for each in gathered:
            grade = self._with_work(each.work, each, next(marked)) if each.work else None
            yield self._outcome(each, grade or self._without_work(each.student))
        list(marked)  # Lets the workers end.

    def outcome_of(self, student: Student) -> Outcome:
        return next(self.outcomes([student.key]))

    def work_of(self, records: list[Student]) -> Work | None:
        """Which of one person's answers count, apart from those that have attempts. Nothing is marked."""
        return next(self._gather(records)).work

    def store(self, outcomes: Iterable[Outcome]) -> None:
        """Write what differs, unless a student was marked again while these were worked out."""
        record, key = self.record, self.key
        with record.transaction():
            fresh = [each for each in outcomes if not changes.is_overtaken(record, key, each.seen)]
            if grades := [each.grade for each in fresh if each.is_new]:
                results.add_run(record, key, grades)
            for each in fresh:
                changes.set_marked(record, key, each.seen)
                cases.replace(record, key, each.student.key, each.findings)
            cases.replace(record, key, None, Placer(self.exam).unmatched())

    def _gather(self, records: list[Student]) -> Iterator[_Gathered]:
        seen = {each.key: changes.made(self.record, self.key, each.key) for each in records}
        person, own = records[0], with_rubrics_applied(self.exam, self.exam.decisions_in_force(list(seen)))
        found = _Gathered(person, seen, own, [])
        placed = self.placer.place(records, found.findings)
        holders = [decision.variant.holder for decision in of_kind(own, OnAnswers)]
        holders += [each.sheet.holder for each in placed if not each.submission.is_notice]
        if holders:
            found.work = Work(person.key, self.placer.sheet_to_mark(holders[-1], placed), own, found.findings)
            placed, spare = one_of_each_page(placed, self.placer.assigned, found.work)
            self.spare_pages += spare
            found.attempts = attempts.gather(
                self.exam, found.work, placed, checks(self.record, self.key, list(seen))
            )
            count(self.exam, found.work, placed)
        yield found
        yield from (_Gathered(merged, seen, [], []) for merged in records[1:])

    def _with_work(self, work: Work, gathered: _Gathered, marked: list[Marked]) -> Grade | None:
        """None if nothing is left that the student handed in, or that a person entered for them."""
        exam, tried, placing_findings = self.exam, gathered.attempts, len(work.findings)
        for attempt, own in zip(gathered.tried, marked[1:], strict=True):
            attempt.marked = own
        step_marks = attempts.count_best(exam, work, tried, marked[0], self.misfits, self.general)
        by_hand = ByHand(work, worth(exam, work.sheet))
        work.findings += by_hand.findings()
        entered = by_hand.given or by_hand.comments or of_kind(work.decisions, OnAnswers)
        faulty = any(each.kind is CaseKind.POINTS for each in by_hand.faults.values())
        if not (entered or faulty or tried) and all(each.is_from_a_marker for each in work.placed):
            return None
        marks = score(
            exam, work, step_marks, by_hand, self.general, partial(self.gaps.is_left_on_paper, work)
        )
        report_missing(work, marks)
        report_extras(work)
        self.gaps.report(work, marks)
        report_costly_rows(exam, work, step_marks, by_hand.worth)
        if of_kind(work.decisions, Excusal):
            del work.findings[placing_findings:]
        sheet, most = work.sheet, total(mark.max_points for mark in marks if not mark.bonus)
        grounds = problem_marks.grounds(exam, work)
        for name, each in tried.items():
            grounds[name] = attempts.with_grounds(exam, grounds[name], each, self.general)
        attempted = {name: attempts.summary(each) for name, each in tried.items()}
        return Grade(
            work.student, Status.GRADED, sheet.code, sheet.version, most, marks, grounds, [], attempted
        )

    def _without_work(self, student: Student) -> Grade:
        own = self.placer.sheets(student_holder(student.key))
        sheet = (own or self.placer.sheets(issued.newest_holder(self.record, self.key) or ""))[-1]
        points = [each for each in worth(self.exam, sheet).items() if not is_bonus(self.exam, each[0])]
        most = total(each for item, each in points if not isinstance(for_everyone(self.general, item), Drop))
        return Grade(student.key, Status.MISSING, "", "", most, [], {}, [])

    def _outcome(self, gathered: _Gathered, grade: Grade) -> Outcome:
        """The grade with its status, and with how it differs from the one on record."""
        student, findings = gathered.student, self._open_findings(gathered)
        if of_kind(gathered.decisions, Excusal):
            grade = grade._replace(status=Status.EXCUSED)
        elif grade.marks and any(finding.kind.holds_back_the_grade for finding in findings):
            grade = grade._replace(status=Status.REVIEW)
        if not (old := results.grade_of(self.record, self.key, student.key)):
            is_new = bool(grade.marks or student.standing != Standing.LEFT)
        elif is_new := old._replace(moves=[]) != grade:
            grade = grade._replace(moves=moves(old, grade))
        return Outcome(student, gathered.seen, grade, findings, gathered.work, is_new, gathered.attempts)

    def _open_findings(self, gathered: _Gathered) -> list[Finding]:
        dismissals = of_kind(gathered.decisions, Dismissal)
        found = [each for each in gathered.findings if not any(d.closes(each) for d in dismissals)]
        disputes = decisions.open_disputes(gathered.decisions)
        return [*dict.fromkeys(found), *(self._dispute(gathered.student, each) for each in disputes)]

    def _dispute(self, student: Student, dispute: Dispute) -> Finding:
        moment = self.exam.course.moment
        missed = dispute.deadline and moment(dispute.at) > moment(dispute.deadline)
        reason = f"Dispute {dispute.key}{', recorded after its deadline' if missed else ''}."
        return Finding(
            CaseKind.DISPUTE, reason, dispute.item, dispute.reason, student.key, dispute=dispute.key
        )
