"""The instructor's decisions. Each is recorded with its reason and author, and takes effect at the next run."""

from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction
from pathlib import PurePath
from typing import Any

from autograder.answers import Unreadable, is_blank
from autograder.course.exam import Exam
from autograder.course.settings import read_deadline
from autograder.errors import AutograderError, suggest
from autograder.grading.cases import ABOUT_ANSWERS, dispute_reason, holds_work_back
from autograder.grading.headings import headings_of
from autograder.grading.scoring import read_points, variant_of, worth
from autograder.record import decisions, issued, received, results
from autograder.record.decisions import Act, Decision
from autograder.record.issued import Sheet, student_holder
from autograder.record.results import Case, CaseKind
from autograder.record.students import Student

_RELOAD = "Go back, and reload the page."


class Decide:
    """Students are given by any identifier, and items by name or by their label on the student's sheet."""

    def __init__(self, exam: Exam, author: str = "") -> None:
        self.exam, self.record, self.author = exam, exam.record, author or decisions.user()
        self.directory, self._advice = exam.course.directory(), exam.course.advice
        self.made: list[int] = []
        """The numbers of the decisions recorded so far."""

    def case(self, id: str) -> Case:
        """The open case that has this id, or starts with it."""
        found = [
            case for case in results.queue(self.record, self.exam.key) or [] if case.id.startswith(id.lower())
        ]
        if len(found) != 1:
            see = self._advice(f"See `autograder review {self.exam.path.name}`.", _RELOAD)
            raise AutograderError(f"No single open case is {id!r}. {see}")
        return found[0]

    def mark(self, who: Student | str, item: str, points: str, reason: str) -> None:
        """Set the points of an item, or of a whole problem, before any late penalty."""
        student, sheet, items = self._locate(who, item)
        most = worth(self.exam, sheet)
        total = sum((most[each] for each in items), Fraction(0))
        try:
            share = read_points(points, total) / (total or 1)
        except ValueError as error:
            raise AutograderError(f"{item}: {error}") from error
        with self.record.transaction():
            for each in items:
                seen = {"answer": self._answer(student, each), "variant": variant_of(sheet, each)}
                self._add(Act.MARK, student, each, reason, share=str(share), through=self._newest(), **seen)

    def read_as(self, who: Student | str, item: str, reading: str, reason: str = "") -> None:
        """Mark this text in place of the student's, follow-through included."""
        student, sheet, items = self._locate(who, item)
        if len(items) != 1:
            raise AutograderError(f"{item} is a whole problem. Name one of its items, such as {items[0]}.")
        name, _, step = items[0].partition(".")
        [slot] = (slot for slot in sheet.slots if slot.name == name)
        stored = issued.variants(self.record, self.exam.key, sheet.holder)[sheet.variant_id(slot)]
        try:
            if not is_blank(reading):
                self.exam.assessment.entries[name].thaw(stored.frozen).read(step, reading)
        except Unreadable as error:
            raise AutograderError(f"{reading!r} can't be read either. {error}") from error
        seen = {"answer": self._answer(student, items[0]), "variant": variant_of(sheet, items[0])}
        self._add(Act.READ, student, items[0], reason, reading=reading, **seen)

    def answers_of(self, id: str) -> list[tuple[Student, str]]:
        """The students and the item of a case about answers, for `mark` and `read_as`."""
        case = self.case(id)
        if case.kind not in (*ABOUT_ANSWERS, CaseKind.UNSCORED, CaseKind.POINTS):
            see = self._advice("See `autograder review --help`.", _RELOAD)
            raise AutograderError(f"Case {case.id} is not about an answer. {see}")
        return [(self.directory.students[key], case.item) for key in case.students]

    def drop(self, item: str, reason: str, *, give_points: bool = False) -> None:
        """Leave an item or a problem out of everyone's total, or give everyone its points."""
        self._add(Act.GIVE if give_points else Act.DROP, None, self._on_every_sheet(item), reason)

    def assign(
        self, id: str, *, student: str = "", version: str = "", item: str = "", reason: str = ""
    ) -> None:
        """Say whose an unmatched submission is or which version it is for, or which item a heading means."""
        case = self.case(id)
        if case.kind == CaseKind.HEADING and item:
            # A label that differs between sheets is kept, and looked up on each student's own.
            names = self._meanings(item)
            self._add(Act.HEADING, None, item if len(names) > 1 else min(names), reason, heading=case.text)
        elif case.kind in (CaseKind.UNMATCHED, CaseKind.OUTDATED) and (student or version):
            if not any(received.submission(self.record, key).holds_work for key in case.submissions):
                raise AutograderError(
                    f"{case.text} holds no answers that could be read. Grade a better copy, or its answers "
                    "in a table, and dismiss this case."
                )
            known = self.directory.students[case.students[0]] if case.students else None
            who = self.directory.find(student) if student else known
            self._add(Act.ASSIGN, who, "", reason, submissions=case.submissions, version=version.upper())
        else:
            raise AutograderError(
                "Assign an unmatched case to a student or version, or a heading to an item."
            )

    def dismiss(self, id: str, reason: str = "") -> None:
        """Close a case, leaving the points as they are."""
        case = self.case(id)
        with self.record.transaction():
            if case.kind == CaseKind.DISPUTE:
                self.settle(id, reason, upheld=False)
            elif case.kind == CaseKind.HEADING:
                self._add(Act.HEADING, None, "", reason, heading=case.text)
            elif case.kind == CaseKind.LATE:
                self._dismiss_late(case, reason)
            elif case.kind in (CaseKind.UNMATCHED, CaseKind.OUTDATED, CaseKind.POINTS, CaseKind.MISSING):
                unused = case.submissions if case.kind == CaseKind.UNMATCHED else []
                self._add(Act.IGNORE, None, "", reason, case=case.id, submissions=unused)
            else:
                for student, item in self.answers_of(id):
                    self.mark(student, item, self._share_by_hand(student, item), reason or case.reason)

    def void(self, source: str, reason: str = "") -> None:
        """Stop counting an import, given by its number or its file's name. It stays on record."""
        imports = received.imports(self.record, self.exam.key)
        found = [
            each
            for each in imports
            if source == str(each.key)
            or PurePath(source).parts[-1 - each.name.count("/") :] == PurePath(each.name).parts
        ]
        voided = decisions.voided(self.record, self.exam.key)
        if found and all(each.key in voided for each in found):
            raise AutograderError(f"{source} is voided already, by decision {voided[found[-1].key]}.")
        found = [each for each in found if each.key not in voided]
        if len(found) != 1:
            see = f"Give its number from `autograder history {self.exam.path.name}`."
            raise AutograderError(f"{len(found) or 'No'} imports are named {source!r}. {see}")
        self._add(Act.VOID, None, "", reason, source=found[0].key)

    def extend(
        self, who: Student | str, *, until: datetime | str = "", minutes: int = 0, reason: str = ""
    ) -> None:
        """Give a student a deadline of their own, or extra minutes on the time limit."""
        if not until and not minutes:
            raise AutograderError("Give the new deadline, or extra minutes.")
        self._add(Act.EXTEND, self._student(who), "", reason, until=self._time(until), minutes=minutes)

    def excuse(self, who: Student | str, reason: str = "") -> None:
        self._add(Act.EXCUSE, self._student(who), "", reason)

    def late(
        self, who: Student | str, *, use: bool | None = None, days: int | None = None, reason: str = ""
    ) -> None:
        """Say whether late work on record replaces on-time work, or how many days late it counts."""
        if use is None and days is None:
            raise AutograderError("Say whether to use the late work, or how many days late it counts.")
        self._add(Act.LATE, self._student(who), "", reason, use=use, days=days, through=self._newest())

    def dispute(self, who: Student | str, item: str, explanation: str, deadline: datetime | str = "") -> None:
        """Record a request for a regrade. The deadline is by default the assessment's `regrade_deadline`."""
        student, _, items = self._locate(who, item)
        name = items[0] if len(items) == 1 else items[0].partition(".")[0]
        until = self._time(deadline or self.exam.settings.regrade_deadline or "")
        self._add(Act.DISPUTE, student, name, explanation, deadline=until)

    def settle(self, id: str, reason: str, *, upheld: bool, points: str = "") -> None:
        """Record a dispute's outcome, and the new points if there are any."""
        if (case := self.case(id)).kind != CaseKind.DISPUTE:
            raise AutograderError(f"Case {case.id} is no dispute.")
        student, number = self.directory.students[case.students[0]], self._dispute_in(case).key
        with self.record.transaction():
            if points:
                self.mark(student, case.item, points, reason)
            self._add(Act.SETTLE, student, case.item, reason, dispute=number, upheld=upheld)

    def release(self, reason: str = "") -> None:
        """Show students their marks and solutions on the server. It ends answering, but for extensions."""
        if not issued.sheets(self.record, self.exam.key):
            raise AutograderError(f"{self.exam.name} has not been issued, so it has no marks to release.")
        for decision in self.exam.decisions_in_force():
            if decision.act is Act.RELEASE:
                raise AutograderError(f"The marks are released already, by decision {decision.key}.")
        self._add(Act.RELEASE, None, "", reason)

    def undo(self, number: int, reason: str = "") -> None:
        standing = self.exam.decisions_in_force()
        found = [d for d in standing if d.key == number and d.act is not Act.ACCEPT]
        if not found:
            see = self._advice(f"See `autograder history {self.exam.path.name}`.", _RELOAD)
            raise AutograderError(f"No decision {number} is in force that can be undone. {see}")
        student = found[0].student and self.directory.students[found[0].student]
        self._add(Act.UNDO, student or None, found[0].item, reason, decision=number)

    def _dismiss_late(self, case: Case, reason: str) -> None:
        """Confirm what has counted in the meantime."""
        student = self.directory.students[case.students[0]]
        if holds_work_back(case):
            self.late(student, use=False, reason=reason)
        else:
            grade = self._grade(student)
            self.late(student, days=max(grade.days_late, 1) if grade else None, reason=reason)

    def _dispute_in(self, case: Case) -> Decision:
        person = self.directory.person(self.directory.students[case.students[0]])
        own = self.directory.by_person(decisions.load(self.record, self.exam.key))[person.key]
        fits = [d for d in own if (d.act, d.item, d.reason) == (Act.DISPUTE, case.item, case.text)]
        # The same request can be made twice. Each has its own case, whose reason names it.
        return next((d for d in fits if dispute_reason(self.exam.course, d) == case.reason), fits[-1])

    def _add(self, act: Act, student: Student | None, item: str, reason: str, **data: Any) -> None:
        with self.record.transaction():
            about: dict[str, Any] = {
                "student": student.key if student else None,
                "item": item,
                "reason": reason,
            }
            self.made.append(
                decisions.add(self.record, self.exam.register(), act, self.author, **about, **data)
            )

    def _student(self, who: Student | str) -> Student:
        return self.directory.find(who) if isinstance(who, str) else who

    def _grade(self, student: Student) -> results.Grade | None:
        return results.grade_of(self.record, self.exam.key, student.key)

    def _answer(self, student: Student, item: str) -> str:
        grade = self._grade(student)
        return next((mark.answer for mark in grade.marks if mark.item == item), "") if grade else ""

    def _share_by_hand(self, student: Student, item: str) -> str:
        """What a person gave the item before, as a percentage; else nothing."""
        standing = self.exam.decisions_in_force()
        shares = [
            d.data["share"] for d in standing if (d.act, d.student, d.item) == (Act.MARK, student.key, item)
        ]
        return f"{float(Fraction(shares[-1])) * 100}%" if shares else "0"

    def _locate(self, who: Student | str, item: str) -> tuple[Student, Sheet, Sequence[str]]:
        student = self._student(who)
        grade = self._grade(student)
        holder = issued.holder_of(self.record, grade.sheet if grade else "") or student_holder(student.key)
        if not (own := issued.sheets(self.record, self.exam.key, holder).get(holder)):
            raise AutograderError(
                f"{student} has no sheet of {self.exam.name}, or no answers that name a version."
            )
        headings = headings_of(self.exam.slots(own[-1]))
        if not (items := headings.items(headings.find(item))):
            raise AutograderError(
                f"The sheet of {student} has no item {item!r}. {suggest(item, headings.labels)}"
            )
        return student, own[-1], items

    def _on_every_sheet(self, item: str) -> str:
        if len(names := self._meanings(item)) > 1:
            raise AutograderError(
                f"{item} differs between sheets. Name one of {', '.join(sorted(names)[:6])}."
            )
        return names.pop()

    def _meanings(self, item: str) -> set[str]:
        layouts = {
            headings_of(self.exam.slots(own[-1]))
            for own in issued.sheets(self.record, self.exam.key).values()
        }
        names = {name for headings in layouts if (name := headings.find(item))}
        if not names:
            known = dict.fromkeys(name for headings in layouts for name in headings.labels)
            raise AutograderError(f"{self.exam.name} has no item {item!r}. {suggest(item, known)}")
        return names

    def _newest(self) -> int:
        return received.newest_submission(self.record)

    def _time(self, time: datetime | str) -> str:
        try:
            return self.exam.course.moment(read_deadline(time)).isoformat() if time else ""
        except ValueError as error:
            raise AutograderError(str(error)) from error
