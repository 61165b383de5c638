"""What needs a person. Marking finds it student by student, and equal findings make one case."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from autograder.record.database import Record, slots, to_json
from autograder.record.items import NO_ITEM, Item


class CaseKind(StrEnum):
    """Why a person is needed. The manual's table of the review queue explains each."""

    UNREADABLE = "unreadable"
    WRITTEN = "written"
    DOUBTFUL = "doubtful"
    UNSURE = "unsure"
    CHANGED = "changed"
    UNSCORED = "unscored"
    UNANSWERED = "unanswered"
    POINTS = "points"
    CONFLICT = "conflict"
    CLEARED = "cleared"
    UNMATCHED = "unmatched"
    OUTDATED = "outdated"
    REPLACED = "replaced"
    MISFIT = "misfit"
    HEADING = "heading"
    MISSING = "missing"
    EXTRA = "extra"
    LATE = "late"
    DISPUTE = "dispute"

    @property
    def holds_back_the_grade(self) -> bool:
        """The others ask for a second look at a mark, which stands until then."""
        return self not in (CaseKind.DISPUTE, CaseKind.UNSURE)


_SHARED = CaseKind.UNREADABLE, CaseKind.UNSCORED, CaseKind.UNANSWERED, CaseKind.HEADING, CaseKind.CLEARED
_ABOUT_A_SUBMISSION = CaseKind.UNMATCHED, CaseKind.OUTDATED, CaseKind.REPLACED, CaseKind.POINTS


class Finding(NamedTuple):
    """`text` is what it is about, such as an answer or a row's place. `reason` is only ever shown."""

    kind: CaseKind
    reason: str
    item: Item = NO_ITEM
    text: str = ""
    student: int | None = None
    submission: int | None = None
    dispute: int | None = None
    sheet: str = ""
    """The code of another sheet that the answers fit."""
    question: str = ""
    """Equal written or unsure answers are one case only if this is equal too. See `ItemMark.question`."""

    @property
    def case_id(self) -> str:
        own = self.question or self.dispute or self.student
        subject = self.submission if self.kind in _ABOUT_A_SUBMISSION else own
        same = [self.kind, self.item, self.text.split(), None if self.kind in _SHARED else subject]
        return sha256(to_json(same).encode()).hexdigest()[:8]


class Case(NamedTuple):
    """Something that one decision settles. Students with equal answers share a case."""

    id: str
    kind: CaseKind
    item: Item
    text: str
    reason: str
    students: list[int]
    submissions: list[int]
    dispute: int | None = None
    sheet: str = ""
    """The code of another sheet that the answers fit."""


def grouped(findings: Iterable[Finding]) -> list[Case]:
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.case_id, []).append(finding)
    cases = [_case(id, group) for id, group in groups.items()]
    return sorted(
        cases,
        key=lambda case: (
            case.kind,
            case.item,
            -len(case.students),
            case.submissions,
            case.dispute or 0,
            case.students,
        ),
    )


def queue(record: Record, assessment: int | None) -> list[Case]:
    return grouped(select(record, "assessment = ?", assessment))


def starting_with(record: Record, assessment: int | None, id: str) -> list[Case]:
    return grouped(select(record, "assessment = ? AND id BETWEEN ? AND ?", assessment, id, f"{id}g"))


def count(record: Record, assessment: int | None) -> int:
    return record.value("SELECT count(DISTINCT id) FROM findings WHERE assessment = ?", assessment, default=0)


def about(record: Record, assessment: int | None, student: int | None) -> list[Finding]:
    """With None, the findings about submissions that are nobody's."""
    return select(record, "assessment = ? AND student IS ?", assessment, student)


def replace(record: Record, assessment: int, student: int | None, new: Sequence[Finding]) -> None:
    if about(record, assessment, student) != list(new):
        record.rows("DELETE FROM findings WHERE assessment = ? AND student IS ?", assessment, student)
        add(record, assessment, new)


def add(record: Record, assessment: int, new: Iterable[Finding]) -> None:
    sql = f"INSERT INTO findings VALUES (NULL, ?, ?, {slots(Finding._fields)})"
    record.many(sql, [(assessment, finding.case_id, *finding) for finding in new])


def _case(id: str, group: list[Finding]) -> Case:
    first = min(group, key=lambda finding: finding.student or 0)
    reasons = dict.fromkeys(each.reason for each in group if each.student == first.student)
    students = sorted({each.student for each in group if each.student is not None})
    submissions = sorted({each.submission for each in group if each.submission is not None})
    return Case(
        id,
        first.kind,
        first.item,
        first.text,
        " ".join(reasons),
        students,
        submissions,
        first.dispute,
        first.sheet,
    )


def select(record: Record, condition: str, *values: object) -> list[Finding]:
    """The condition is SQL, so only this package calls it."""
    rows = record.rows(f"SELECT key, {', '.join(Finding._fields)} FROM findings WHERE {condition}", *values)
    return [
        Finding(CaseKind(kind), reason, Item.named(item), *rest)
        for _, kind, reason, item, *rest in sorted(rows)
    ]
