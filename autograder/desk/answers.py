"""One student's answers as they stand, each with its question, its key and what follows from the earlier ones."""

from fractions import Fraction
from functools import cached_property
from hashlib import blake2b
from typing import Any

from autograder.answers import Kind, Unreadable, Written, is_blank
from autograder.authoring import Step, Variant, fill
from autograder.course.exam import Exam
from autograder.desk import pictures
from autograder.desk.pictures import Picture
from autograder.errors import AutograderError, Remedy
from autograder.grading import mark_students
from autograder.grading.freshness import can_mark_singly
from autograder.grading.grader import Grader
from autograder.grading.points.problem_marks import texts
from autograder.grading.points.rubrics import Rubrics
from autograder.grading.work.counting import Work
from autograder.marking import followed
from autograder.record import cases, changes, current, decisions, results, students, waiting
from autograder.record.cases import CaseKind, Finding
from autograder.record.decisions import HandMark, RubricItem, of_kind
from autograder.record.items import Item
from autograder.record.results import Grade, ItemMark
from autograder.record.students import Student
from autograder.submissions.submission import UNREAD

_FOR_EQUALS = {CaseKind.WRITTEN, CaseKind.UNREADABLE, CaseKind.UNSURE}


def digest(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=6).hexdigest()


def bring_up_to_date(exam: Exam, keys: list[int]) -> None:
    """Mark those of the students who were touched since they were last marked."""
    if not can_mark_singly(exam):
        raise AutograderError(f"The marks of {exam.name} are not up to date. {exam.advice(Remedy.GRADE)}")
    if changes.is_unmarked(exam.record, exam.key, keys):
        mark_students(exam, keys)


def equal_answers(exam: Exam, student: int, item: Item) -> list[int]:
    """The other students who had the same question and key, wrote the same, and have the same mark."""
    rows = {row.student: row for row in current.with_same_question(exam.record, exam.key, student, item)}
    if (own := rows.pop(student, None)) is None:
        return []
    words, mark = own.answer.split(), (own.verdict, own.points, own.marker)
    found = [
        key
        for key, row in rows.items()
        if (row.verdict, row.points, row.marker) == mark and row.answer.split() == words
    ]
    return sorted(set(found) - set(changes.unmarked(exam.record, exam.key))) if found else []


def _work(exam: Exam, records: list[Student], grade: Grade) -> Work | None:
    """Which attempt counts is known only once they are all marked."""
    grader = Grader(exam)
    return grader.outcome_of(records[0]).work if grade.attempted else grader.work_of(records)


class Script:
    """A student's marked sheet. Read it inside a transaction to be sure that it still stands."""

    def __init__(self, exam: Exam, who: Student | int) -> None:
        records = students.records_of(exam.record, min(who, 2**62) if isinstance(who, int) else who.key)
        bring_up_to_date(exam, [each.key for each in records])
        grade = results.grade_of(exam.record, exam.key, records[0].key) if records else None
        work = _work(exam, records, grade) if grade and grade.marks else None
        if not (grade and work):
            raise AutograderError(f"That student has no work in {exam.name}.")
        self.exam, self.student, self.grade, self.work = exam, records[0], grade, work
        self.findings = cases.about(exam.record, exam.key, self.student.key)
        self.answers = {mark.item: Answer(self, mark) for mark in grade.marks}
        self._variants: dict[str, Variant] = {}
        self._followed: dict[str, dict[str, Any]] = {}

    def answer(self, item: str) -> "Answer":
        if item not in self.answers:
            raise AutograderError(f"The student's sheet has no item {item!r}.")
        return self.answers[Item.named(item)]

    def variant(self, problem: str) -> Variant:
        if problem not in self._variants:
            sheet = self.work.sheet
            self._variants[problem] = self.exam.variant(sheet.variant_id(sheet.slot(problem)))
        return self._variants[problem]

    def followed(self, problem: str) -> dict[str, Any]:
        if problem not in self._followed:
            self._followed[problem] = followed(self.variant(problem), texts(self.work).get(problem, {}))
        return self._followed[problem]


class Answer:
    def __init__(self, script: Script, mark: ItemMark) -> None:
        self.script, self.exam, self.student = script, script.exam, script.student
        self.mark, self.item = mark, mark.item
        self.findings: list[Finding] = [
            each
            for each in script.findings
            if each.item == mark.item and each.kind in waiting.ABOUT_AN_ANSWER
        ]
        """Why it waits for a person, if it does."""

    @property
    def variant(self) -> Variant:
        return self.script.variant(self.item.problem)

    @property
    def step(self) -> Step:
        return self.variant.problem.steps[self.item.step]

    @property
    def kind(self) -> Kind[Any]:
        return self.variant.kinds[self.item.step]

    @property
    def key(self) -> Any:
        return self.variant.key[self.item.step]

    @property
    def follow_through(self) -> Any:
        """What the student's earlier answers lead to, or None if that is the key."""
        return self.script.followed(self.item.problem).get(self.item.step)

    @cached_property
    def pictures(self) -> list[Picture]:
        return pictures.of_answer(self.script.work, self.item)

    @property
    def has_working(self) -> bool:
        """Whether its picture shows handwritten working too, beside which the box is small."""
        counted = self.script.work.answers.get(self.item)
        return bool(counted and self.item in counted.placed.submission.with_working)

    @property
    def close_up(self) -> list[Picture]:
        return pictures.close_up(self.script.work, self.item)

    @property
    def pages(self) -> list[Picture]:
        return pictures.pages_around(self.script.work, self.item)

    @cached_property
    def text(self) -> str:
        """What is marked: a person's reading if there is one, or else what was typed or what a machine read."""
        reading = self.script.work.readings().get(self.item)
        return reading.text if reading else self.mark.answer

    def waits_as(self, *kinds: CaseKind) -> list[Finding]:
        return [each for each in self.findings if each.kind in kinds]

    @property
    def rests_on_doubts(self) -> list["Answer"]:
        """The earlier answers that it is worked from, and whose readings still wait."""
        steps = self.variant.problem.ancestors(self.step, self.step.rule)
        earlier = (
            self.script.answers.get(Item.of(self.item.problem, step))
            for step in self.variant.problem.steps
            if step in steps
        )
        return [each for each in earlier if each and each.waits_as(CaseKind.DOUBTFUL)]

    @property
    def can_be_confirmed(self) -> bool:
        """Whether its reading is in doubt, and can be marked as it stands."""
        if self.kind.needs_person or not self.waits_as(CaseKind.DOUBTFUL) or self.text == UNREAD:
            return False
        if self.item in self.script.work.readings():  # It waits for an earlier answer's reading.
            return False
        try:
            if not is_blank(self.text):
                self.variant.read(self.item.step, self.text)
        except Unreadable:
            return False
        return True

    @cached_property
    def hand_mark(self) -> HandMark | None:
        """The decision that gave this item its points, as it was recorded."""
        found = decisions.find_standing(self.exam.record, self.exam.key, self.mark.decision or 0)
        return found if isinstance(found, HandMark) and found.item == self.item else None

    @property
    def comment(self) -> str:
        said = self.script.work.comments().get(self.item) or self.hand_mark
        return said.reason if said else ""

    @cached_property
    def rubrics(self) -> Rubrics:
        return Rubrics(self.exam)

    @cached_property
    def first_rubric(self) -> dict[str, RubricItem]:
        """By id and before any edit: the problem's items, the markers', and any that only this mark still has."""
        kind, most = self.kind, self.step.points or Fraction(1)
        authored = [
            RubricItem.authored(digest(str(points), text), points / most, fill(text, self.variant.scope))
            for points, text in (kind.rubric if isinstance(kind, Written) else ())
        ]
        given = self.hand_mark.rubric if self.hand_mark else ()
        return {each.id: each for each in [*authored, *self.rubrics.added_to(self.item), *given]}

    @cached_property
    def rubric(self) -> list[RubricItem]:
        """The items that can be given."""
        return self.rubrics.edited(self.item, self.first_rubric.values())

    @property
    def given(self) -> set[str]:
        """The ids of the rubric's items that it has."""
        own = {each.id for each in self.hand_mark.rubric} if self.hand_mark else set()
        return own & {each.id for each in self.rubric}

    @property
    def start(self) -> Fraction:
        """The share to which the rubric's items are added: all of the points if none of them earns any."""
        return Fraction(0 if any(each.share > 0 for each in self.rubric) else 1)

    @cached_property
    def equals(self) -> list[int]:
        """The students for whom one decision can serve too. A doubt or a dispute is this student's alone."""
        if self.waits_as(*set(waiting.ABOUT_AN_ANSWER) - _FOR_EQUALS):
            return []
        return equal_answers(self.exam, self.student.key, self.item)

    @cached_property
    def seen(self) -> str:
        """Changes whenever something changes that a decision on this answer rests on."""
        own = [
            each.key
            for each in of_kind(self.script.work.decisions, decisions.OnAnswers)
            if each.item == self.item
        ]
        edits = [each.key for each in self.rubrics.edits if each.item == self.item]
        return digest(self.script.grade.sheet, self.mark, self.findings, own, edits)

    def seen_of_rubric(self, id: str) -> str:
        """Changes whenever this item of the rubric does."""
        return digest([each.key for each in self.rubrics.edits if (each.item, each.id) == (self.item, id)])
