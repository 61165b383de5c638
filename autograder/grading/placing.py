"""Finds the student, the sheet and the items of each submission. What can't be placed goes to review."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field, replace

from autograder.course.directory import Directory, NoMatch
from autograder.course.exam import Exam
from autograder.grading.cases import Queue
from autograder.grading.headings import Headings, headings_of
from autograder.record.decisions import Act, Decision
from autograder.record.issued import Sheet, assessment_of, student_holder, version_holder
from autograder.record.received import Received
from autograder.record.results import CaseKind
from autograder.record.students import Student
from autograder.submissions import Submission


@dataclass
class Attempt:
    """A submission in its place. Its texts are by item; scores and comments may be by problem."""

    key: int
    newest_sheet: int
    submission: Submission
    sheet: Sheet
    answers: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    images: dict[str, str] = field(default_factory=dict)
    scores: dict[str, str] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)


class Placer:
    def __init__(
        self,
        exam: Exam,
        directory: Directory,
        sheets: dict[str, list[Sheet]],
        decisions: list[Decision],
        queue: Queue,
    ) -> None:
        self.exam, self.directory, self.sheets, self.queue = exam, directory, sheets, queue
        self.by_code = {sheet.code: sheet for own in sheets.values() for sheet in own}
        self.by_age = sorted(self.by_code.values(), key=lambda sheet: sheet.key)
        self.voided = {d.data["source"] for d in decisions if d.act is Act.VOID}
        self.ignored = {key for d in decisions if d.act is Act.IGNORE for key in d.data["submissions"]}
        self.assigned = {key: d for d in decisions if d.act is Act.ASSIGN for key in d.data["submissions"]}
        self.meanings = {d.data["heading"]: d.item for d in decisions if d.act is Act.HEADING}
        self.originals: dict[int, Received] = {}

    def place(self, received: list[Received], *, skip_repeats: bool = False) -> dict[int, list[Attempt]]:
        """Each student's attempts, in order of import.

        A form's or an LMS's later download repeats the earlier rows. They are no new attempts, and must not
        reopen what was decided.
        """
        counted = _with_worksheets([each for each in received if each.source not in self.voided])
        self.originals = _originals(counted)
        found: list[tuple[Received, Student]] = []
        for each in counted:
            if skip_repeats and each.key in self.originals and (each.submission.time or each.submission.late):
                continue
            if each.key in self.assigned or each.key not in self.ignored:
                try:
                    found.append((each, self._student(each)))
                except NoMatch as error:
                    self._unmatched(each, str(error))
        stated = {self.directory.person(who).key: v for each, who in found if (v := self._version(each))}
        attempts: dict[int, list[Attempt]] = defaultdict(list)
        for each, student in found:
            person = self.directory.person(student).key
            try:
                sheet = self._sheet(each, student, self._version(each) or stated.get(person, ""))
            except NoMatch as error:
                self._unmatched(each, str(error), person)
            else:
                attempts[person].append(self._attempt(each, sheet, person))
        return attempts

    def _student(self, received: Received) -> Student:
        submission = received.submission
        if (decision := self.assigned.get(received.key)) and decision.student is not None:
            return self.directory.students[decision.student]
        if submission.fault:
            raise NoMatch(submission.fault)
        sheet = self.by_code.get(submission.sheet)
        if submission.sheet and sheet is None:
            raise NoMatch(self._whence(submission.sheet))
        if sheet is None or sheet.student is None:
            return self.directory.match(submission.identifiers, submission.name)
        owner = self.directory.students[sheet.student]
        senders = [s for each in submission.identifiers.items() for s in self.directory.holders(*each)]
        senders = [self.directory.person(s) for s in senders or self.directory.named(submission.name)]
        if senders and self.directory.person(owner) not in senders:
            raise NoMatch(f"It came from {senders[0]}, but this sheet was issued to {owner}.")
        return owner

    def _whence(self, code: str) -> str:
        if code == "draft":
            return "It was saved from a draft, which was never issued."
        other = assessment_of(self.exam.record, code) or "another course"
        return f"This sheet was issued for {other}, not for {self.exam.name}."

    def _version(self, received: Received) -> str:
        decision, sheet = self.assigned.get(received.key), self.by_code.get(received.submission.sheet)
        stated = (
            (decision and decision.data["version"])
            or (sheet and sheet.version)
            or received.submission.version
        )
        return re.sub(r"(?i)^version|\W", "", stated.strip()).upper()

    def _sheet(self, received: Received, student: Student, version: str) -> Sheet:
        """The sheet that the student had in hand: by its code, else the newest at the row's first import."""
        coded, records = self.by_code.get(received.submission.sheet), self.directory.records(student)
        if coded and (coded.student in records or (coded.version and coded.version == version)):
            return coded
        first = received if received.key in self.assigned else self.originals.get(received.key, received)
        if not self._in_versions(first):
            issued = [own for key in records if (own := self.sheets.get(student_holder(key)))]
            own = min(issued, key=lambda sheets: sheets[0].key > first.newest_sheet, default=None)
            missing = f"No sheet was issued to {student}. Run `autograder generate {self.exam.path.name}`."
        else:
            version = version or ("" if version_holder("B") in self.sheets else "A")
            own = self.sheets.get(version_holder(version))
            missing = (
                f"There is no version {version}." if version else "It does not say which version it is for."
            )
        if not own:
            raise NoMatch(missing)
        return next((sheet for sheet in reversed(own) if sheet.key <= first.newest_sheet), own[0])

    def _in_versions(self, received: Received) -> bool:
        """Whether the assessment had versions when this came in."""
        count = bisect_right(self.by_age, received.newest_sheet, key=lambda sheet: sheet.key)
        return bool(self.by_age and self.by_age[max(count - 1, 0)].version)

    def _attempt(self, received: Received, sheet: Sheet, student: int) -> Attempt:
        submission, headings = received.submission, headings_of(sheet.slots)
        attempt = Attempt(received.key, received.newest_sheet, submission, sheet)
        for heading in {**submission.answers, **submission.doubts}:
            items = headings.items(self._meaning(heading, headings))
            if len(items) != 1:
                self._unknown(heading, received, student)
                continue
            item, text = items[0], submission.answers.get(heading, "")
            if heading in submission.doubts:
                attempt.doubts[item] = submission.doubts[heading]
            if (first := attempt.answers.setdefault(item, text)) != text:
                attempt.answers[item], attempt.doubts[item] = f"{first} or {text}", "Two answers were given."
            if heading in submission.images:
                attempt.images[item] = submission.images[heading]
        for entered, placed in (submission.scores, attempt.scores), (submission.comments, attempt.comments):
            for heading, text in entered.items():
                if name := self._meaning(heading, headings):
                    placed[name] = text
                else:
                    self._unknown(heading, received, student)
        return attempt

    def _meaning(self, heading: str, headings: Headings) -> str | None:
        """A meaning that was assigned holds only on sheets where the heading is no item already."""
        name, meaning = headings.find(heading), self.meanings.get(heading)
        return headings.find(meaning) if meaning and name not in headings.labels else name

    def _unknown(self, heading: str, received: Received, student: int) -> None:
        if self.meanings.get(heading) != "":
            reason = (
                "This is no item on these students' sheets. What stands under it is kept, but not marked."
            )
            self.queue.add(CaseKind.HEADING, reason, text=heading, student=student, submission=received.key)

    def _unmatched(self, received: Received, reason: str, student: int | None = None) -> None:
        place = received.submission.place
        self.queue.add(
            CaseKind.UNMATCHED,
            reason,
            text=place,
            student=student,
            submission=received.key,
            apart=received.key,
        )


def _originals(received: list[Received]) -> dict[int, Received]:
    """For each submission that an earlier import held too, the first of its kind."""
    imported = [each for each in received if each.source is not None]
    if len({each.source for each in imported}) < 2:
        return {}
    seen: dict[str, Received] = {}
    firsts = ((each, seen.setdefault(repr(vars(each.submission) | {"place": ""}), each)) for each in imported)
    return {each.key: first for each, first in firsts if first.source != each.source}


def _with_worksheets(received: list[Received]) -> list[Received]:
    """Moodle's zip numbers the students; the worksheet imported nearest to it says who they are, and when."""
    worksheets: dict[str, list[Received]] = defaultdict(list)
    for each in received:
        if each.submission.participant and each.submission.identifiers and each.submission.time:
            worksheets[each.submission.participant].append(each)
    completed = []
    for each in received:
        if not each.submission.time and (rows := worksheets.get(each.submission.participant)):
            row = min(rows, key=lambda other: abs((other.source or 0) - (each.source or 0))).submission
            known = replace(each.submission, identifiers=row.identifiers, time=row.time, late=row.late)
            each = each._replace(submission=known)
        completed.append(each)
    return completed
