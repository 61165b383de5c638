"""People's decisions. Each is recorded with its reason and author, and takes effect when marks are next worked out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

from autograder.answers import Unreadable, is_blank
from autograder.course.directory import Directory
from autograder.course.exam import Exam
from autograder.course.settings import read_deadline
from autograder.errors import AutograderError, Remedy
from autograder.grading.deciding.extensions import refuse_unless_later
from autograder.grading.deciding.locating import as_seen, find_import, locate, meanings
from autograder.grading.points.by_hand import read_points
from autograder.grading.points.scoring import worth
from autograder.record import cases, changes, deciders, decisions, issued, received, results, students
from autograder.record.cases import Case, CaseKind
from autograder.record.decisions import (
    Acceptance,
    Assignment,
    Comment,
    Decision,
    Discarding,
    Dismissal,
    Dispute,
    Drop,
    Excusal,
    Extension,
    Gift,
    HandMark,
    HeadingMeaning,
    LateRuling,
    Reading,
    Release,
    RubricAddition,
    RubricEdit,
    RubricItem,
    Settlement,
    Undoing,
    Voiding,
)
from autograder.record.items import Item
from autograder.record.results import total
from autograder.record.staff import Role, Staff
from autograder.record.students import Student

_WITHOUT_POINTS = CaseKind.UNREADABLE, CaseKind.DOUBTFUL, CaseKind.UNSCORED
SETTLED_BY_A_MARK = (
    *_WITHOUT_POINTS,
    CaseKind.WRITTEN,
    CaseKind.UNSURE,
    CaseKind.UNANSWERED,
    CaseKind.CHANGED,
    CaseKind.POINTS,
    CaseKind.CONFLICT,
)
SETTLED_BY_ASSIGNING = (
    CaseKind.UNMATCHED,
    CaseKind.OUTDATED,
    CaseKind.REPLACED,
    CaseKind.MISFIT,
    CaseKind.EXTRA,
)
MARKING = HandMark, Reading, Comment, RubricAddition, RubricEdit, Settlement, Dismissal
"""What a marker may decide."""


class WorkedOn(StrEnum):
    """The sheet on which a misfit's answers are to be marked."""

    FITTING = "fitting"
    OWN = "own"
    NONE = "none"


class Decide:
    """Students are given by any identifier, and items by name or by their label on the student's sheet."""

    def __init__(self, exam: Exam, author: Staff | str = "") -> None:
        self.exam, self.record = exam, exam.record
        self.author = author.name if isinstance(author, Staff) else author or decisions.user()
        self.staff = author.key if isinstance(author, Staff) else None
        self.made: list[int] = []
        """The numbers of the decisions recorded so far."""
        self.touched: set[int] = set()
        """The students whom they concern, unless they concern everyone."""
        self._is_marker = isinstance(author, Staff) and author.role is Role.MARKER
        self._together: int | None = None

    @contextmanager
    def together(self) -> Iterator[None]:
        """The block's decisions are all recorded or none, and are listed as one. An inner block joins the outer."""
        outer, count = self._together, len(self.made)
        self._together = count if outer is None else outer
        try:
            with self.record.transaction():
                yield
        except BaseException:
            del self.made[count:]
            raise
        finally:
            self._together = outer

    @cached_property
    def directory(self) -> Directory:
        return self.exam.course.directory()

    def case(self, id: str) -> Case:
        """The open case that has this id, or starts with it."""
        if len(found := cases.starting_with(self.record, self.exam.key, id.lower())) != 1:
            raise AutograderError(f"No single open case is {id!r}. {self.exam.advice(Remedy.REVIEW)}")
        return found[0]

    def mark(self, who: Student | str, item: str, points: str, reason: str) -> None:
        """Set the points of an item, or of a whole problem, before any late penalty."""
        student, sheet, name = locate(self.exam, self._student(who), item)
        most = total(each for part, each in worth(self.exam, sheet).items() if name.covers(part))
        try:
            share = read_points(points, most) / (most or 1)
        except ValueError as error:
            raise AutograderError(f"{item}: {error}") from error
        self._add(
            HandMark(**as_seen(self.exam, student, sheet, name), share=share, through=self._newest()), reason
        )

    def mark_share(
        self, who: Student, item: str, share: Fraction, rubric: Sequence[RubricItem], reason: str
    ) -> None:
        """Give this share of the item's points, and on top of it these items of its rubric."""
        seen = as_seen(self.exam, *locate(self.exam, self._student(who), item))
        self._add(HandMark(**seen, share=share, rubric=tuple(rubric), through=self._newest()), reason)

    def comment(self, who: Student | str, item: str, comment: str) -> None:
        """Say something to the student about an answer, and leave its mark as it is."""
        self._add(Comment(**as_seen(self.exam, *locate(self.exam, self._student(who), item))), comment)

    def start_blank_sheet(self, who: Student | str, version: str = "") -> None:
        """Let a student without work be marked by hand, as after an oral exam. An empty comment names the sheet."""
        student = self._student(who)
        grade = results.grade_of(self.record, self.exam.key, student.key)
        holder = issued.version_holder(version.upper()) if version else issued.student_holder(student.key)
        if grade and grade.marks:
            raise AutograderError(f"{student} has work in {self.exam.name} already.")
        if not (sheets := issued.sheets_of(self.record, self.exam.key, holder)):
            raise AutograderError(f"{student} has no such sheet. {self.exam.advice(Remedy.GENERATE)}")
        first = next(iter(self.exam.slots(sheets[-1])[0].labels))
        self._add(Comment(**as_seen(self.exam, student, sheets[-1], first)), "")

    def change_rubric(self, change: RubricAddition | RubricEdit) -> None:
        self._add(change, "")

    def read_as(self, who: Student | str, item: str, reading: str, reason: str = "") -> None:
        """Mark this text in place of the student's, follow-through included."""
        student, sheet, name = locate(self.exam, self._student(who), item)
        if not name.step:
            example = next(iter(sheet.slot(name).labels))
            raise AutograderError(f"{item} is a whole problem. Name one of its items, such as {example}.")
        decision = Reading(**as_seen(self.exam, student, sheet, name), text=reading)
        try:
            if not is_blank(reading):
                self.exam.variant(decision.variant).read(name.step, reading)
        except Unreadable as error:
            raise AutograderError(f"{reading!r} can't be read either. {error}") from error
        self._add(decision, reason)

    def answers_of(self, id: str) -> list[tuple[Student, str]]:
        """The students and the item of a case about answers, for `mark` and `read_as`."""
        if (case := self.case(id)).kind not in SETTLED_BY_A_MARK:
            raise AutograderError(f"Case {case.id} is not about an answer. {self.exam.advice(Remedy.REVIEW)}")
        return [(students.person(self.record, key), case.item) for key in case.students]

    def drop(self, item: str, reason: str, *, give_points: bool = False) -> None:
        """Leave an item or a problem out of everyone's total, or give everyone its points."""
        if len(names := meanings(self.exam, item)) > 1:
            raise AutograderError(
                f"{item} differs between sheets. Name one of {', '.join(sorted(names)[:6])}."
            )
        self._add((Gift if give_points else Drop)(item=names.pop()), reason)

    def assign(
        self,
        id: str,
        *,
        student: str = "",
        version: str = "",
        item: str = "",
        sheet: str = "",
        reason: str = "",
    ) -> None:
        """Say whose an unmatched submission is or which version it is for, or which item a heading means.

        For a misfit, `sheet` is one of `WorkedOn`.
        """
        case = self.case(id)
        if case.kind is CaseKind.MISFIT and (sheet or self._stays(case, student, version)):
            self._assign_sheet(case, sheet or WorkedOn.OWN, reason)
        elif case.kind is CaseKind.HEADING and item:
            # A label that differs between sheets is kept, and looked up on each student's own.
            names = meanings(self.exam, item)
            self._add(
                HeadingMeaning(item=Item(item) if len(names) > 1 else min(names), heading=case.text), reason
            )
        elif case.kind in SETTLED_BY_ASSIGNING and (student or version):
            self._assign_sender(case, student, version, reason)
        else:
            raise AutograderError(
                "Assign an unmatched case to a student or version, or a heading to an item."
            )

    def dismiss(self, id: str, reason: str = "") -> None:
        """Close a case, leaving the points as they are."""
        case = self.case(id)
        with self.record.transaction():
            if case.kind is CaseKind.WRITTEN:
                raise AutograderError(
                    f"A written answer can't be closed unmarked. {self.exam.advice(Remedy.MARK_CASE, case=case.id)}"
                )
            if case.kind is CaseKind.DISPUTE:
                self.settle(id, reason, upheld=False)
            elif case.kind is CaseKind.HEADING:
                self._add(HeadingMeaning(heading=case.text), reason)
            elif case.kind is CaseKind.UNMATCHED:
                self._add(Discarding(submissions=case.submissions), reason)
            elif case.kind in _WITHOUT_POINTS:
                for student, item in self.answers_of(id):
                    self.mark(
                        student, item, "0", reason or ("" if case.kind is CaseKind.UNSCORED else case.reason)
                    )
            else:
                closed = Dismissal(
                    item=case.item, case=case.kind, text=case.text, submissions=case.submissions
                )
                for key in case.students:
                    self._add(closed.model_copy(update={"student": key}), reason)

    def void(self, source: str, reason: str = "") -> None:
        """Stop counting an import, given by its number or its file's name. It stays on record."""
        self._add(Voiding(source=find_import(self.exam, source).key), reason)

    def extend(
        self,
        who: Student | str,
        *,
        until: datetime | str = "",
        minutes: int = 0,
        reason: str = "",
        after: datetime | None = None,
    ) -> None:
        """Give a student a later deadline, or extra minutes on the time limit.

        A deadline in the past forgives work that is in already. With `after`, it must be later than that.
        """
        if not until and not minutes:
            raise AutograderError("Give the new deadline, or extra minutes.")
        student, time = self._student(who), self._time(until)
        with self.record.transaction():
            if time:
                refuse_unless_later(self.exam, student, time, after)
            self._add(Extension(student=student.key, until=time, minutes=minutes), reason)

    def excuse(self, who: Student | str, reason: str = "") -> None:
        self._add(Excusal(student=self._student(who).key), reason)

    def late(
        self, who: Student | str, *, use: bool | None = None, days: int | None = None, reason: str = ""
    ) -> None:
        """Say whether late work on record replaces on-time work, or how many days late it counts."""
        if use is None and days is None:
            raise AutograderError("Say whether to use the late work, or how many days late it counts.")
        self._add(
            LateRuling(student=self._student(who).key, use=use, days=days, through=self._newest()), reason
        )

    def dispute(self, who: Student | str, item: str, explanation: str, deadline: datetime | str = "") -> None:
        """Record a request for a regrade. The deadline is by default the assessment's `regrade_deadline`."""
        student, _, name = locate(self.exam, self._student(who), item)
        until = self._time(deadline or self.exam.settings.regrade_deadline or "")
        grade = results.grade_of(self.record, self.exam.key, student.key)
        points = total(mark.points for mark in grade.marks if name.covers(mark.item)) if grade else None
        self._add(Dispute(student=student.key, item=name, deadline=until, points=points), explanation)

    def settle(self, id: str, reason: str, *, upheld: bool, points: str = "") -> None:
        """Record a dispute's outcome, and the new points if there are any."""
        if (case := self.case(id)).dispute is None:
            raise AutograderError(f"Case {case.id} is no dispute.")
        student = students.person(self.record, case.students[0])
        with self.record.transaction():
            if points:
                self.mark(student, case.item, points, reason)
            self._add(
                Settlement(student=student.key, item=case.item, dispute=case.dispute, upheld=upheld), reason
            )

    def release(self, reason: str = "") -> None:
        """Show students their marks and solutions on the server. It ends answering, but for extensions."""
        if not issued.newest_holder(self.record, self.exam.key):
            raise AutograderError(f"{self.exam.name} has not been issued, so it has no marks to release.")
        with self.record.transaction():
            if earlier := self.exam.release:
                raise AutograderError(f"The marks are released already, by decision {earlier.key}.")
            self._add(Release(), reason)

    def undo(self, number: int, reason: str = "") -> None:
        with self.record.transaction():
            undone = decisions.find_standing(self.record, self.exam.key, number)
            if undone is None or isinstance(undone, Acceptance):
                see = self.exam.advice(Remedy.HISTORY)
                raise AutograderError(f"No decision {number} is in force that can be undone. {see}")
            self._add(Undoing(student=undone.student, item=undone.item, decision=number), reason, like=undone)

    def _stays(self, case: Case, student: str, version: str) -> bool:
        """Whether this student and version are those that the case has already."""
        grade = results.grade_of(self.record, self.exam.key, case.students[0])
        same_student = not student or self.directory.find(student).key in case.students
        same_version = not version or (grade is not None and version.upper() == grade.version)
        return bool(student or version) and same_student and same_version

    def _assign_sender(self, case: Case, student: str, version: str, reason: str) -> None:
        if not any(received.submission(self.record, key).holds_work for key in case.submissions):
            raise AutograderError(
                f"{case.text} holds no answers that could be read. Grade a better copy, or its answers "
                "in a table, and dismiss this case."
            )
        who = self.directory.find(student).key if student else next(iter(case.students), None)
        with self.record.transaction():
            self._add(Assignment(student=who, submissions=case.submissions, version=version.upper()), reason)
            if case.kind is CaseKind.REPLACED and who in case.students:
                self.dismiss(case.id, reason)

    def _assign_sheet(self, case: Case, choice: str, reason: str) -> None:
        if choice == WorkedOn.NONE:
            return self._add(Discarding(student=case.students[0], submissions=case.submissions), reason)
        grade = results.grade_of(self.record, self.exam.key, case.students[0])
        codes: dict[str, str] = {WorkedOn.FITTING: case.sheet, WorkedOn.OWN: grade.sheet if grade else ""}
        if not (code := codes.get(choice)):
            raise AutograderError(
                f"Case {case.id} has no {choice} sheet in {self.exam.name}. Choose own or none."
            )
        version = issued.version_of(issued.holder_of(self.record, code) or "")
        decision = Assignment(
            student=case.students[0], submissions=case.submissions, version=version, sheet=code
        )
        return self._add(decision, reason)

    def _add(self, decision: Decision, reason: str, like: Decision | None = None) -> None:
        """`like` is the decision whose students this one touches, if not itself."""
        if self._is_marker and not isinstance(like or decision, MARKING):
            raise AutograderError("Only an instructor can decide that.")
        if self._is_marker and like and like.staff != self.staff:
            raise AutograderError(f"{like.author} decided that. A marker can undo only their own decisions.")
        with self.record.transaction():
            key = self.exam.register()
            first = self.made[self._together :][:1] if self._together is not None else []
            signature = {"author": self.author, "staff": self.staff, "made_with": next(iter(first), None)}
            signed = decision.model_copy(update={"reason": reason, **signature})
            self.made.append(decisions.add(self.record, key, signed))
            if isinstance(like or decision, Drop | Gift | Voiding | HeadingMeaning):
                changes.touch_everyone(self.record, key)
            changes.touch(self.record, key, concerned := self._concerned(like or decision))
            self.touched |= concerned

    def _concerned(self, decision: Decision) -> set[int]:
        """A submission's fate concerns whoever sent it, and whoever it is assigned to."""
        keys = {decision.student}
        if isinstance(decision, Assignment | Discarding):
            keys |= {sender.student for _, sender in received.with_senders(self.record, decision.submissions)}
            keys |= {
                each.student
                for each in self.exam.decided(Assignment)
                if {*each.submissions} & {*decision.submissions}
            }
        if isinstance(decision, RubricAddition | RubricEdit):
            id = decision.id if isinstance(decision, RubricEdit) else decision.added.id
            keys |= deciders.students_given(self.record, self.exam.key, decision.item, id)
        return {key for key in keys if key is not None}

    def _student(self, who: Student | str) -> Student:
        return self.directory.find(who) if isinstance(who, str) else who

    def _newest(self) -> int:
        return received.newest_submission(self.record)

    def _time(self, time: datetime | str) -> datetime | None:
        try:
            return self.exam.course.moment(read_deadline(time)) if time else None
        except ValueError as error:
            raise AutograderError(str(error)) from error
