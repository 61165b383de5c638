"""What was issued: assessments, their sheets and the variants on them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from sys import intern
from typing import Any, NamedTuple

from autograder.authoring.problem import PART_LETTERS
from autograder.record import changes
from autograder.record.database import Record, now, to_json
from autograder.record.items import Item


class Slot(NamedTuple):
    """A problem's place on a sheet. Reissuing it raises its generation."""

    number: int
    name: str
    generation: int
    steps: list[str]

    @property
    def labels(self) -> Mapping[Item, str]:
        """Each item's label, such as 2c."""
        return _labels(self.number, self.name, *self.steps)


class VariantId(NamedTuple):
    holder: str
    name: str
    generation: int


def student_holder(key: int) -> str:
    return f"student:{key}"


def version_holder(letter: str) -> str:
    return f"version:{letter}"


def spare_holder(number: int) -> str:
    return f"spare:{number}"


def version_of(holder: str) -> str:
    """The letter, or nothing for a student."""
    return holder.removeprefix("version:") if holder.startswith("version:") else ""


@dataclass(frozen=True)
class Sheet:
    """`holder` is 'student:KEY', 'version:LETTER' or 'spare:NUMBER'. `code` names it in public."""

    key: int
    holder: str
    code: str
    slots: list[Slot]
    at: str = ""

    @property
    def version(self) -> str:
        return version_of(self.holder)

    @property
    def student(self) -> int | None:
        return self._number("student:")

    @property
    def spare(self) -> int | None:
        return self._number("spare:")

    def slot(self, problem: str) -> Slot:
        return next(slot for slot in self.slots if slot.name == problem)

    def variant_id(self, slot: Slot) -> VariantId:
        return VariantId(self.holder, slot.name, slot.generation)

    def with_generations(self, generations: Mapping[str, int]) -> "Sheet":
        """The same sheet with other numbers for these problems."""
        slots = [slot._replace(generation=generations.get(slot.name, slot.generation)) for slot in self.slots]
        return replace(self, slots=slots)

    def _number(self, prefix: str) -> int | None:
        return int(self.holder.removeprefix(prefix)) if self.holder.startswith(prefix) else None


class Stored(NamedTuple):
    """A frozen variant as JSON, and the fingerprint of the code that solved it."""

    fingerprint: str
    text: str

    @property
    def frozen(self) -> dict[str, Any]:
        frozen: dict[str, Any] = json.loads(self.text)
        return frozen


class AsIssued(NamedTuple):
    """What an assessment keeps, whatever its file now says."""

    problems: tuple[tuple[str, str], ...]
    """Each problem's name on record, with its id."""
    exact_points: bool
    """Whether its problems' points were shared in any fractions, not in quarters."""


def find_assessment(record: Record, name: str) -> tuple[int | None, str]:
    """Its key, if it is on record, and the salt of its seeds, which stays when it is renamed."""
    if found := record.rows("SELECT key, salt FROM assessments WHERE name = ?", name):
        return found[0][0], found[0][1]
    taken = {salt for (salt,) in record.rows("SELECT salt FROM assessments")}
    return None, next(salt for number in count() if (salt := f"{name}/{number}") not in taken)


def assessments(record: Record) -> dict[str, int]:
    return dict(record.rows("SELECT name, key FROM assessments ORDER BY key"))


def add_assessment(record: Record, name: str, salt: str) -> int:
    return record.insert("assessments", name=name, salt=salt, exact_points=False)


def as_issued(record: Record, assessment: int | None) -> AsIssued:
    exact = record.rows("SELECT 1 FROM assessments WHERE key = ? AND exact_points", assessment)
    return AsIssued(tuple(problems(record, assessment).items()), bool(exact))


def rename_assessment(record: Record, old: str, new: str) -> None:
    record.rows("UPDATE assessments SET name = ? WHERE name = ?", new, old)


def newest_holder(record: Record, assessment: int | None, through: int = 2**62) -> str | None:
    """The holder of the newest sheet with a key up to `through`, or else of the first."""
    sql = "SELECT holder FROM sheets WHERE assessment = ?"
    rows = record.rows(f"{sql} AND key <= ? ORDER BY key DESC LIMIT 1", assessment, through)
    return next(
        (holder for (holder,) in rows or record.rows(f"{sql} ORDER BY key LIMIT 1", assessment)), None
    )


def sheets(record: Record, assessment: int | None, holder: str | None = None) -> dict[str, list[Sheet]]:
    """Each holder's sheets, or just this one's, oldest first. The last is the current one."""
    found: dict[str, list[Sheet]] = {}
    sql = "SELECT key, holder, code, layout, at FROM sheets WHERE assessment = ?"
    for key, own, code, layout, at in _of_holder(record, sql, assessment, holder):
        found.setdefault(own, []).append(Sheet(key, own, code, list(_slots(layout)), at))
    return found


def sheets_of(record: Record, assessment: int | None, holder: str) -> list[Sheet]:
    """Oldest first. The last is the current one."""
    return sheets(record, assessment, holder).get(holder, [])


def find_sheet(record: Record, key: int) -> Sheet:
    [(holder, code, layout, at)] = record.rows(
        "SELECT holder, code, layout, at FROM sheets WHERE key = ?", key
    )
    return Sheet(key, holder, code, list(_slots(layout)), at)


def holders_since(record: Record, assessment: int, sheet: int) -> dict[str, int]:
    """Those who got a sheet after this one, each with the key of their newest."""
    sql = "SELECT holder, key FROM sheets WHERE assessment = ? AND key > ? ORDER BY key"
    return dict(record.rows(sql, assessment, sheet))


def version_holders(record: Record, assessment: int) -> list[str]:
    sql = "SELECT DISTINCT holder FROM sheets WHERE assessment = ? AND holder BETWEEN ? AND ?"
    return [holder for (holder,) in record.rows(sql, assessment, version_holder("A"), version_holder("Z"))]


def holder_of(record: Record, code: str) -> str | None:
    return record.value("SELECT holder FROM sheets WHERE code = ?", code, default=None)


def assessment_of(record: Record, code: str) -> str | None:
    """The name of the assessment that has a sheet with this code."""
    sql = "SELECT name FROM sheets JOIN assessments ON assessment = assessments.key WHERE code = ?"
    return record.value(sql, code, default=None)


def variants(record: Record, assessment: int | None, holder: str | None = None) -> dict[VariantId, Stored]:
    sql = "SELECT holder, name, generation, fingerprint, data FROM variants WHERE assessment = ?"
    return {
        VariantId(intern(own), intern(name), generation): Stored(intern(fingerprint), text)
        for own, name, generation, fingerprint, text in _of_holder(record, sql, assessment, holder)
    }


def first_variants(record: Record, assessment: int, holder: str) -> dict[VariantId, Stored]:
    """As they were issued, without the keys that were accepted later."""
    sql = "SELECT name, generation, fingerprint, data FROM variants WHERE assessment = ?"
    rows = reversed(_of_holder(record, sql, assessment, holder))
    return {VariantId(holder, name, generation): Stored(*stored) for name, generation, *stored in rows}


def problems(record: Record, assessment: int | None) -> dict[str, str]:
    """The id of the problem that was last issued under each name, in order of issue."""
    newest = "SELECT max(key) FROM variants WHERE assessment = ? GROUP BY name"
    sql = f"SELECT name, json_extract(data, '$.problem') FROM variants WHERE key IN ({newest}) ORDER BY key"
    return dict(record.rows(sql, assessment))


def newest_variant(record: Record) -> int:
    return record.value("SELECT max(key) FROM variants", default=0)


def given_data(record: Record, problem: str) -> list[dict[str, Any]]:
    """The data of every variant of the problem with this id that the course ever issued."""
    sql = "SELECT DISTINCT json_extract(data, '$.given') FROM variants WHERE json_extract(data, '$.problem') = ?"
    return [json.loads(given) for (given,) in record.rows(sql, problem)]


def add_variants(record: Record, assessment: int, new: dict[VariantId, Stored]) -> None:
    sql = "INSERT INTO variants VALUES (NULL, ?, ?, ?, ?, ?, ?)"
    record.many(sql, [(assessment, *id, *stored) for id, stored in new.items()])


def add_sheets(record: Record, assessment: int, new: list[Sheet]) -> None:
    at = now()
    changes.touch_if_active(record, assessment, [sheet.student for sheet in new if sheet.student])
    replacing = [sheet for sheet in new if sheets(record, assessment, sheet.holder)]
    changes.touch(record, assessment, [sheet.student for sheet in replacing if sheet.student])
    if any(sheet.version for sheet in replacing):
        changes.touch_everyone(record, assessment)
    sql = "INSERT INTO sheets VALUES (NULL, ?, ?, ?, ?, ?)"
    record.many(sql, [(assessment, sheet.holder, at, sheet.code, to_json(sheet.slots)) for sheet in new])


@lru_cache(maxsize=1024)
def _labels(number: int, name: str, *steps: str) -> Mapping[Item, str]:
    letters = zip(steps, PART_LETTERS, strict=False)
    return {Item.of(name, step): f"{number}{letter}" for step, letter in letters}


@lru_cache(maxsize=256)
def _slots(layout: str) -> tuple[Slot, ...]:
    """Most sheets of an assessment share a layout."""
    return tuple(Slot(*slot) for slot in json.loads(layout))


def _of_holder(record: Record, sql: str, assessment: int | None, holder: str | None) -> list[Any]:
    if holder is None:
        return record.rows(f"{sql} ORDER BY key", assessment)
    return record.rows(f"{sql} AND holder = ? ORDER BY key", assessment, holder)
