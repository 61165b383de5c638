"""What people decided. Nothing is erased: a decision is undone by a later one."""

import getpass
import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from fractions import Fraction
from typing import Annotated, Any, ClassVar, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator

from autograder.record.cases import CaseKind, Finding
from autograder.record.database import Record, now, slots, to_json
from autograder.record.issued import VariantId
from autograder.record.items import NO_ITEM, Item

_Item = Annotated[Item, PlainValidator(Item.named), PlainSerializer(str)]
IS_UNDONE = "EXISTS (SELECT 1 FROM decisions AS later WHERE later.undoes = decisions.key)"
_COLUMNS = "key", "at", "student", "item", "reason", "author", "staff", "made_with"


class Decision(BaseModel):
    """`key` and `at` are set once it is on record. `staff` is set if the author was signed in."""

    model_config = ConfigDict(frozen=True, defer_build=True)
    kind: ClassVar[str]

    key: int = 0
    at: str = ""
    student: int | None = None
    item: _Item = NO_ITEM
    reason: str = ""
    author: str = ""
    staff: int | None = None
    made_with: int | None = None
    """The first decision of the action that made this one too."""


class OnAnswers(Decision):
    """It holds for one variant, and lapses when the problem is reissued."""

    variant: VariantId
    answers: dict[_Item, str]
    """What the student had written when this was decided."""


class RubricItem(NamedTuple):
    """`share` is of the question's points, and may be negative. `text` is Markdown."""

    id: str
    share: Fraction
    text: str

    @classmethod
    def authored(cls, digest: str, share: Fraction, text: str) -> "RubricItem":
        """One of the problem's own. The id of any other is the number of the decision that added it."""
        return cls(f"p{digest}", share, text)

    @property
    def is_authored(self) -> bool:
        return self.id.startswith("p")


class HandMark(OnAnswers):
    kind = "mark"
    share: Fraction
    """Of the item's points, so that the mark follows when those are edited."""
    through: int
    """The newest submission at the time."""
    rubric: tuple[RubricItem, ...] = ()
    """The items that apply, before any edit. Their shares are added to `share`."""


class Reading(OnAnswers):
    kind = "read"
    text: str


class Comment(OnAnswers):
    """Its reason is shown to the student, beside a mark that stays as it is."""

    kind = "comment"


class RubricAddition(Decision):
    kind = "add-to-rubric"
    share: Fraction
    text: str

    @property
    def added(self) -> RubricItem:
        return RubricItem(str(self.key), self.share, self.text)


class RubricEdit(Decision):
    """What is None stays as it was."""

    kind = "edit-rubric"
    id: str
    share: Fraction | None = None
    text: str | None = None
    removed: bool = False


class Drop(Decision):
    kind = "drop"


class Gift(Decision):
    """Everyone gets the item's points."""

    kind = "give"


class Extension(Decision):
    kind = "extend"
    until: datetime | None = None
    minutes: int = 0
    source: int | None = None
    """The import in which an LMS told of it."""
    resumed_until: datetime | None = None
    """The student took up minutes that were granted after their time had run out. This is when those end."""


class Excusal(Decision):
    kind = "excuse"


class LateRuling(Decision):
    kind = "late"
    use: bool | None = None
    days: int | None = None
    through: int
    """The newest submission that it covers."""


class Voiding(Decision):
    kind = "void"
    source: int


class Assignment(Decision):
    """The submissions are this student's, or for this version, or were worked on the sheet with this code."""

    kind = "assign"
    submissions: list[int]
    version: str = ""
    sheet: str = ""


class Discarding(Decision):
    """The submissions do not count."""

    kind = "discard"
    submissions: list[int]


class HeadingMeaning(Decision):
    """The heading stands for the item, or without one for nothing."""

    kind = "heading"
    heading: str


class Dismissal(Decision):
    """A case about this student is closed, and the points stay as they are."""

    kind = "dismiss"
    case: CaseKind
    text: str
    submissions: list[int]

    def closes(self, finding: Finding) -> bool:
        same = (self.case, self.item, self.text.split()) == (finding.kind, finding.item, finding.text.split())
        return same and finding.submission in (None, *self.submissions)


class Dispute(Decision):
    kind = "dispute"
    deadline: datetime | None = None
    points: Fraction | None = None
    """What the item had when the request was made."""


class Settlement(Decision):
    kind = "settle"
    dispute: int
    upheld: bool


class Acceptance(Decision):
    """Changed code may move keys and marks."""

    kind = "accept"


class Release(Decision):
    kind = "release"


class Undoing(Decision):
    kind = "undo"
    decision: int


Kind = TypeVar("Kind", bound=Decision)

_KINDS = {
    each.kind: each
    for each in (*Decision.__subclasses__(), *OnAnswers.__subclasses__())
    if each is not OnAnswers
}


def user() -> str:
    """Who is at the keyboard, for decisions that name no author."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "instructor"


def of_kind(decisions: Iterable[Decision], kind: type[Kind]) -> list[Kind]:

    return [decision for decision in decisions if isinstance(decision, kind)]


def load(record: Record, assessment: int | None, students: Sequence[int] | None = None) -> list[Decision]:
    """All decisions, undone ones too, or those about these students. Oldest first."""
    if students is None:
        return _select(record, "assessment = ?", assessment)
    return _select(record, f"assessment = ? AND student IN ({slots(students)})", assessment, *students)


def standing(record: Record, assessment: int | None, students: Sequence[int] | None = None) -> list[Decision]:
    """The decisions in force: all of them, or those about these students."""
    if students is None:
        return _in_force(record, "assessment = ?", assessment)
    return _in_force(record, f"assessment = ? AND student IN ({slots(students)})", assessment, *students)


def standing_of_kind(record: Record, assessment: int | None, kind: type[Kind]) -> list[Kind]:
    return of_kind(_in_force(record, "assessment = ? AND kind = ?", assessment, kind.kind), kind)


def find_standing(record: Record, assessment: int | None, key: int) -> Decision | None:
    return next(iter(_in_force(record, "key = ? AND assessment = ?", key, assessment)), None)


def with_keys(record: Record, keys: Sequence[int]) -> list[Decision]:
    return _select(record, f"key IN ({slots(keys)})", *keys)


def newest(record: Record) -> int:
    return record.value("SELECT max(key) FROM decisions", default=0)


def open_disputes(standing: Sequence[Decision]) -> list[Dispute]:
    """The requests for a regrade that none of these decisions settles."""
    settled = {settlement.dispute for settlement in of_kind(standing, Settlement)}
    return [dispute for dispute in of_kind(standing, Dispute) if dispute.key not in settled]


def voided(record: Record, assessment: int | None) -> dict[int, int]:
    """The imports that no longer count, each with the decision that voided it."""
    return {voiding.source: voiding.key for voiding in standing_of_kind(record, assessment, Voiding)}


def add(record: Record, assessment: int, decision: Decision) -> int:
    columns: dict[str, Any] = {name: getattr(decision, name) for name in _COLUMNS} | {
        "key": None,
        "at": now(),
    }
    data = decision.model_dump(mode="json", exclude=set(_COLUMNS))
    undoes = decision.decision if isinstance(decision, Undoing) else None
    return record.insert(
        "decisions", assessment=assessment, kind=decision.kind, data=to_json(data), undoes=undoes, **columns
    )


def _in_force(record: Record, condition: str, *values: object) -> list[Decision]:
    return _select(record, f"{condition} AND undoes IS NULL AND NOT {IS_UNDONE}", *values)


def _select(record: Record, condition: str, *values: object) -> list[Decision]:
    rows = record.rows(f"SELECT kind, data, {', '.join(_COLUMNS)} FROM decisions WHERE {condition}", *values)
    found = (
        _KINDS[kind].model_validate(json.loads(data) | dict(zip(_COLUMNS, columns, strict=True)))
        for kind, data, *columns in rows
    )
    return sorted(found, key=lambda decision: decision.key)
