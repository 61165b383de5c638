"""Finds the sheet and the items of one student's submissions. What can't be placed goes to review."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from autograder.course.directory import NoMatch
from autograder.course.exam import Exam
from autograder.grading.work.headings import Headings, find_item, headings_of
from autograder.importing.senders import completed
from autograder.record import issued, received
from autograder.record.cases import CaseKind, Finding
from autograder.record.decisions import Assignment, Discarding, HeadingMeaning
from autograder.record.issued import Sheet, student_holder, version_holder
from autograder.record.items import Item
from autograder.record.received import Import, Received, Sender
from autograder.record.students import Student
from autograder.submissions import Submission

_DRAFT = "The LMS holds it as a draft that was never handed in, so it counts only if you assign it."
_NO_ITEM = "This is no item on these students' sheets. What stands under it is kept, but not marked."


@dataclass(eq=False)
class Placed:
    """A submission on its sheet. Its texts are by item; scores and comments may be by problem."""

    key: int
    newest_sheet: int
    source: Import | None
    submission: Submission
    sheet: Sheet
    answers: dict[Item, str] = field(default_factory=dict)
    doubts: dict[Item, str] = field(default_factory=dict)
    images: dict[Item, str] = field(default_factory=dict)
    scores: dict[Item, str] = field(default_factory=dict)
    comments: dict[Item, str] = field(default_factory=dict)
    cleared: dict[Item, str] = field(default_factory=dict)
    is_redirected: bool = False
    """A person decided that the student had this sheet in place of their own."""

    @property
    def is_from_a_marker(self) -> bool:
        """It holds rows of a score sheet, which alone do not show that the student handed anything in."""
        submission = self.submission
        return not submission.answers and bool(submission.scores or submission.comments or submission.cleared)


class Placer:
    """It reads the decisions that place submissions once, so make a new one after any such decision."""

    def __init__(self, exam: Exam) -> None:
        self.exam, self.record, self.key = exam, exam.record, exam.key
        self.meanings = {each.heading: each.item for each in exam.decided(HeadingMeaning)}
        self.assigned: dict[int, Assignment] = {}
        self.discarded: set[int] = set()
        rulings: list[Assignment | Discarding] = [*exam.decided(Assignment), *exam.decided(Discarding)]
        for ruling in sorted(rulings, key=lambda decision: decision.key):
            if isinstance(ruling, Assignment):
                self.assigned |= dict.fromkeys(ruling.submissions, ruling)
                self.discarded -= set(ruling.submissions)
            else:
                self.discarded |= set(ruling.submissions)
        self._given: dict[int | None, list[int]] = defaultdict(list)
        for key, assignment in self.assigned.items():
            self._given[assignment.student].append(key)
        self._import = cache(partial(received.find_import, self.record))
        self._newest_holder = cache(partial(issued.newest_holder, self.record, self.key))
        self._holder_of = cache(partial(issued.holder_of, self.record))
        self._sheets: dict[str, list[Sheet]] = {}

    def sheets(self, holder: str) -> list[Sheet]:
        """The holder's sheets, oldest first."""
        if holder not in self._sheets:
            self._sheets[holder] = issued.sheets_of(self.record, self.key, holder)
        return self._sheets[holder]

    def unmatched(self) -> list[Finding]:
        """The submissions that are nobody's."""
        return [
            _unmatched(each, sender.fault, None)
            for each, sender in self._of(None, everything=False)
            if not each.submission.is_notice
        ]

    def place(
        self, records: Sequence[Student], findings: list[Finding], *, everything: bool = False
    ) -> list[Placed]:
        """One person's submissions in order of import. `everything` adds those that were voided or repeated."""
        found = list(self._with_sheets(records, findings, everything))
        # What was decided of one submission holds for the others to that sheet, such as a marker's scores.
        instead = {
            sheet.code: other
            for each, sheet in found
            if each.key in self.assigned
            and (other := self._coded(self.assigned[each.key].sheet)) not in (None, sheet)
        }
        return [
            replace(
                self._on_sheet(each, instead.get(sheet.code) or sheet, records[0].key, findings),
                is_redirected=sheet.code in instead,
            )
            for each, sheet in found
        ]

    def sheet_to_mark(self, holder: str, placed: Sequence[Placed]) -> Sheet:
        """The holder's newest sheet. If a person chose an older one, the newest that still has its numbers."""
        last = next((each for each in reversed(placed) if each.sheet.holder == holder), None)
        chosen = set(map(last.sheet.variant_id, last.sheet.slots)) if last and last.is_redirected else set()
        newest_first = reversed(self.sheets(holder))
        return next(sheet for sheet in newest_first if chosen.issubset(map(sheet.variant_id, sheet.slots)))

    def as_if_received(self, submission: Submission, records: Sequence[Student], student: int) -> Placed:
        """Where a submission that is not on record would be placed."""
        each = Received(0, None, received.newest_sheet(self.record), submission)
        return self._on_sheet(
            each, self._sheet(each, Sender(student), records, self._version(each)), student, []
        )

    def _with_sheets(
        self, records: Sequence[Student], findings: list[Finding], everything: bool
    ) -> Iterator[tuple[Received, Sheet]]:
        """Each submission with the sheet that it was written on. One that has none becomes a finding."""
        own = sorted(
            ((each, sender, named) for named in records for each, sender in self._of(named.key, everything)),
            key=lambda row: row[0].key,
        )
        stated = [version for each, _, _ in own if (version := self._version(each))]
        spare = self._spare_among([each.submission for each, _, _ in own])
        for each, sender, named in own:
            submission = each.submission
            if spare and submission.sheet != spare.code and submission.is_empty_page:
                continue  # The sheet that was printed for the student went unused.
            try:
                if submission.draft and each.key not in self.assigned:
                    raise NoMatch(_DRAFT)
                version = self._version(each) or next(reversed(stated), "")
                is_on_spare = not submission.sheet and spare
                sheet = is_on_spare or self._sheet(each, sender, [named, *records], version)
            except NoMatch as error:
                if not submission.is_notice:
                    findings.append(_unmatched(each, str(error), records[0].key))
            else:
                if submission.cleared or not submission.is_notice:
                    yield each, sheet

    def _of(self, student: int | None, everything: bool) -> list[tuple[Received, Sender]]:
        """Those that name the student, unless they were assigned to another, and those assigned to them."""
        rows = [
            row for row in received.sent_by(self.record, self.key, student) if not self._assignee(row[0].key)
        ]
        rows += received.with_senders(self.record, self._given.get(student, []) if student else [])
        return [
            (self._completed(each, sender), sender)
            for each, sender in rows
            if (sender.counts or everything) and each.key not in self.discarded
        ]

    def _assignee(self, submission: int) -> int | None:
        return self.assigned[submission].student if submission in self.assigned else None

    def _completed(self, each: Received, sender: Sender) -> Received:
        if sender.worksheet is None:
            return each
        return each._replace(
            submission=completed(each.submission, received.submission(self.record, sender.worksheet))
        )

    def _coded(self, code: str) -> Sheet | None:
        holder = self._holder_of(code) if code else None
        return next((sheet for sheet in self.sheets(holder) if sheet.code == code), None) if holder else None

    def _spare_among(self, submissions: Sequence[Submission]) -> Sheet | None:
        """The spare sheet that a student wrote on. What names no sheet, such as an extra page, is for that."""
        signed = (self._coded(each.sheet) for each in reversed(submissions) if each.is_signed)
        return next((sheet for sheet in signed if sheet and sheet.spare), None)

    def _version(self, each: Received) -> str:
        assignment, sheet = self.assigned.get(each.key), self._coded(each.submission.sheet)
        stated = (assignment and assignment.version) or (sheet and sheet.version) or each.submission.version
        return re.sub(r"(?i)^version|\W", "", stated.strip()).upper()

    def _sheet(self, each: Received, sender: Sender, records: Sequence[Student], version: str) -> Sheet:
        """The sheet that the student had in hand: by its code, else the newest at the row's first import."""
        coded, keys = self._coded(each.submission.sheet), [record.key for record in records]
        if coded and (coded.student in keys or coded.spare or (coded.version and coded.version == version)):
            return coded
        newest = (
            each.newest_sheet
            if sender.first_sheet is None or each.key in self.assigned
            else sender.first_sheet
        )
        if not issued.version_of(self._newest_holder(newest) or ""):
            theirs = [own for key in keys if (own := self.sheets(student_holder(key)))]
            own = min(theirs, key=lambda sheets: sheets[0].key > newest, default=[])
            missing = f"No sheet was issued to {records[0]}."
        else:
            version = version or ("" if self.sheets(version_holder("B")) else "A")
            own = self.sheets(version_holder(version))
            missing = (
                f"There is no version {version}." if version else "It does not say which version it is for."
            )
        if not own:
            raise NoMatch(missing)
        return next((sheet for sheet in reversed(own) if sheet.key <= newest), own[0])

    def _on_sheet(self, each: Received, sheet: Sheet, student: int, findings: list[Finding]) -> Placed:
        submission, headings, unknown = each.submission, headings_of(sheet.slots), []
        source = None if each.source is None else self._import(each.source)
        placed = Placed(each.key, each.newest_sheet, source, submission, sheet)
        for heading in {**submission.answers, **submission.doubts}:
            if len(items := headings.items(self.meaning(heading, headings))) != 1:
                unknown.append(heading)
                continue
            item, text = items[0], submission.answers.get(heading, "")
            if heading in submission.doubts:
                placed.doubts[item] = submission.doubts[heading]
            if (first := placed.answers.setdefault(item, text)) != text:
                placed.answers[item], placed.doubts[item] = f"{first} or {text}", "Two answers were given."
            if heading in submission.images:
                placed.images[item] = submission.images[heading]
        for entered, by_item in (
            (submission.scores, placed.scores),
            (submission.comments, placed.comments),
            (dict.fromkeys(submission.cleared, ""), placed.cleared),
        ):
            for heading, text in entered.items():
                if name := self.meaning(heading, headings):
                    by_item[name] = text
                elif text:
                    unknown.append(heading)
        findings += [
            Finding(CaseKind.HEADING, _NO_ITEM, text=heading, student=student, submission=each.key)
            for heading in unknown
            if self.meanings.get(heading) != ""
        ]
        return placed

    def meaning(self, heading: str, headings: Headings) -> Item | None:
        """A meaning that was assigned holds only on sheets where the heading is no item already."""
        name, meaning = find_item(self.exam, headings, heading), self.meanings.get(heading)
        return headings.find(meaning) if meaning and name not in headings.labels else name


def _unmatched(each: Received, reason: str, student: int | None) -> Finding:
    return Finding(
        CaseKind.UNMATCHED, reason, text=each.submission.place, student=student, submission=each.key
    )
