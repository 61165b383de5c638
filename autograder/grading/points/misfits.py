"""Answers that do not fit the sheet they were marked on: a case that names the sheet that fits, if there is one."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from autograder.course.exam import Exam
from autograder.errors import counted
from autograder.grading.points import issued_keys
from autograder.grading.points.problem_marks import Marked, Texts, mark_instead, texts
from autograder.grading.points.scoring import worth
from autograder.grading.work.counting import Work
from autograder.grading.work.placing import Placed
from autograder.marking import Verdict
from autograder.marking.fit import Evidence, Fit, best_match, fit
from autograder.marking.key_index import KeyIndex
from autograder.record import issued, students
from autograder.record.cases import CaseKind, Finding
from autograder.record.decisions import Assignment, Dismissal, of_kind
from autograder.record.issued import student_holder

_DOUBT = "It follows from an earlier answer, but your answers do not fit the numbers on your sheet."
_WAITS = f"{_DOUBT} The credit for that waits until a person has looked at them."
_DENIED = f"{_DOUBT} A person has decided that it earns no credit for that."


class Misfit(NamedTuple):
    """`sheet` is the code of the sheet that fits, if this assessment has one."""

    reason: str
    problems: frozenset[str]
    sheet: str = ""


class Misfits:
    """The fit rests only on the sheets that had been issued when the work arrived, so later ones move no mark."""

    def __init__(self, exam: Exam, assigned: Mapping[int, Assignment]) -> None:
        self.exam, self.record, self.assigned = exam, exam.record, assigned

    @cached_property
    def _index(self) -> KeyIndex:
        return issued_keys.of_assessment(self.record, self.exam.register())

    def doubt(self, work: Work, marked: Marked) -> None:
        """Note in the work whose follow-through is in doubt, and add the cases to its findings."""
        self._report_hidden_rows(work)
        if not (misfit := self.judge(work, marked)):
            return
        if not (findings := self._report(work, misfit, _rows_at_fault(work, marked, misfit))):
            return
        work.doubted = misfit.problems
        dismissals = of_kind(work.decisions, Dismissal)
        is_open = any(not any(each.closes(finding) for each in dismissals) for finding in findings)
        work.doubt = _WAITS if is_open else _DENIED

    def judge(self, work: Work, marked: Marked) -> Misfit | None:
        if not (answers := marked.evidence):
            return None
        newest = max((each.placed.newest_sheet for each in work.answers.values()), default=0)
        blanks = sum(not work.text(item) for slot in self.exam.slots(work.sheet) for item in slot.labels)
        newest = max(newest, work.sheet.key)
        at_stake = (blanks, self._followed(work, marked)) if _at_stake(marked) else (0, 0)
        found = fit(answers, self._index.until(newest), *at_stake)
        if not (found.is_misfit or found.may_be_chance):
            return None
        problems = frozenset(filter(found.doubts, texts(work)))
        if found.other:
            sheet = issued.find_sheet(self.record, found.other.sheet)
            return Misfit(self._fits_here(work, found, sheet), problems, sheet.code)
        if other := self._other_assessment(work, answers, newest):
            reason = f"These answers fit the student's sheet of {other}, not of {self.exam.name}."
            return Misfit(reason, frozenset(texts(work)))
        if not found.is_misfit:
            return None
        reason = (
            f"These answers show no more of the sheet's own numbers than chance would give, and "
            f"{counted(found.misses, 'wrong number follows', 'wrong numbers follow')} from nothing on it. "
            "No other sheet was found that fits them."
        )
        return Misfit(reason, problems)

    def _followed(self, work: Work, marked: Marked) -> float:
        points = {item: float(each) for item, each in worth(self.exam, work.sheet).items()}
        earned = (mark.credit * points.get(item, 0) for item, mark in marked.steps.items() if mark.follows)
        return sum(earned) / (sum(points.values()) or 1)

    def _report(self, work: Work, misfit: Misfit, rows: list[Placed]) -> list[Finding]:
        """Nothing, if a person has said which sheet all of these rows are for."""
        if all(row.key in self.assigned and self.assigned[row.key].sheet for row in rows):
            return []
        case = Finding(CaseKind.MISFIT, misfit.reason, text=rows[0].submission.place, sheet=misfit.sheet)
        findings = [case._replace(student=work.student, submission=row.key) for row in rows]
        work.findings += findings
        return findings

    def _report_hidden_rows(self, work: Work) -> None:
        """Of two swapped rows, the one that is assigned first must not hide the other, which a classmate needs."""
        if not any(row.key in self.assigned for row in work.placed):
            return
        for row in work.placed:
            own: dict[str, dict[str, str]] = {}
            for item, text in row.answers.items():
                if work.answers[item].placed.key in self.assigned.keys() - {row.key} and text != work.text(
                    item
                ):
                    own.setdefault(item.problem, {})[item.step] = text
            if misfit := self._of_hidden(work, own):
                self._report(work, misfit, [row])

    def _of_hidden(self, work: Work, answers: Texts) -> Misfit | None:
        misfit = self.judge(work, mark_instead(self.exam, work, answers)) if answers else None
        return misfit if misfit and misfit.sheet else None

    def _fits_here(self, work: Work, found: Fit, sheet: issued.Sheet) -> str:
        assert found.other
        if sheet.holder == work.sheet.holder:
            whose = "an earlier sheet, from before the numbers were reissued"
        elif sheet.spare:
            whose = f"spare sheet {sheet.spare}"
        elif sheet.student is None:
            whose = f"version {sheet.version}, not version {work.sheet.version}"
        else:
            whose = f"the sheet of {students.records_of(self.record, sheet.student)[0]}"
        which = (
            f"The answers to {', '.join(sorted(found.other.problems))}"
            if found.shows_own_numbers
            else "These answers"
        )
        return f"{which} fit {whose}."

    def _other_assessment(self, work: Work, answers: list[Evidence], newest: int) -> str | None:
        """Only the student's own sheets and the versions are tried, which are few."""
        own = [student_holder(each.key) for each in students.records_of(self.record, work.student)]
        leads = {}
        for name, key in issued.assessments(self.record).items():
            if name != self.exam.name:
                index = issued_keys.of_holders(
                    self.record, key, [*own, *issued.version_holders(self.record, key)]
                )
                if match := best_match(answers, index.until(newest)):
                    leads[name] = match.bits
        return max(leads, key=leads.__getitem__, default=None)


def _at_stake(marked: Marked) -> set[str]:
    """The problems that earn something by follow-through."""
    return {item.problem for item, mark in marked.steps.items() if mark.follows and mark.credit > 0}


def withhold(exam: Exam, work: Work, marked: Marked) -> Marked:
    """The marks without the follow-through that is in doubt."""
    if not (at_stake := work.doubted and work.doubted & _at_stake(marked)):
        return marked
    doubted = {name: own for name, own in texts(work).items() if name in at_stake}
    lowered = {
        item: marked.steps[item]._replace(credit=mark.credit, reason=work.doubt, holds_key=False)
        for item, mark in mark_instead(exam, work, doubted, follow_through=False).steps.items()
        if item in marked.steps and mark.credit < marked.steps[item].credit
    }
    return marked._replace(steps=marked.steps | lowered)


def _rows_at_fault(work: Work, marked: Marked, misfit: Misfit) -> list[Placed]:
    """The submissions whose answers to the doubted problems are mostly not right. A sound one may stand beside them."""
    surplus: Counter[Placed] = Counter()
    for item, answer in work.answers.items():
        if item.problem in misfit.problems and item in marked.steps:
            surplus[answer.placed] += -1 if marked.steps[item].verdict == Verdict.CORRECT else 1
    return sorted(+surplus or surplus, key=lambda row: row.key)
