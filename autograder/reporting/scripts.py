"""Each student's marks beside the keys that they were issued. All of it comes from the record."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import compress
from string import ascii_uppercase
from typing import Any, NamedTuple

from autograder.answers import Numeric, Unreadable
from autograder.authoring import Frozen
from autograder.course.exam import Exam
from autograder.marking.rarity import (
    Numbers,
    Numerals,
    from_numerals,
    numeric_keys,
    numeric_kind,
    rounded,
    to_numerals,
)
from autograder.record import issued, results
from autograder.record.issued import Sheet, Stored
from autograder.record.items import Item
from autograder.record.results import ItemMark, MarkColumns
from autograder.record.students import Student
from autograder.reporting.scores import scores


class Reading(NamedTuple):
    """An item's rounded numbers, with what it takes to write them or to judge their rounding."""

    kind: Numeric[Any]
    frozen_key: Any
    key: Numbers
    written: Numbers

    @property
    def solution(self) -> Any:
        return self.kind.value(self.frozen_key)


class Script:
    """A student's sheet. It has no marks if they have no result.

    `scores`, `keys` and `written` serve for the whole class. All else opens the grade or the variants, which is slow.
    """

    def __init__(
        self,
        student: Student,
        version: str,
        columns: MarkColumns,
        load_marks: Callable[[], Iterable[ItemMark]] = list,
        load_variants: Callable[[], Mapping[str, Stored]] = dict,
    ) -> None:
        self.student, self.version = student, version
        self._load_marks, self._load_variants = load_marks, load_variants
        items = list(map(Item.named, columns.get("item", ())))
        self.scores = dict(zip(items, scores(columns), strict=True)) if items else {}
        keys, written = columns.get("rounded_key", [None] * len(items)), columns.get("rounded_answer", ())
        self._keys, self._written = _filled(items, keys), _filled(items, written)
        self._unrounded = {item.problem for item, key in zip(items, keys, strict=True) if key is None}

    @cached_property
    def keys(self) -> dict[Item, Numerals]:
        """The rounded keys of the numeric items."""
        return self._keys | {item: key for item, key, _ in self._rounded_late}

    @cached_property
    def written(self) -> dict[Item, Numerals]:
        """The rounded answers to them, where there are any."""
        return self._written | {item: written for item, _, written in self._rounded_late if written}

    @cached_property
    def marks(self) -> dict[Item, ItemMark]:
        return {mark.item: mark for mark in self._load_marks()} if self.scores else {}

    @cached_property
    def readings(self) -> dict[Item, Reading]:
        return {item: self.reading(item) for item in self.keys}

    def reading(self, item: Item) -> Reading:
        frozen = _opened(self._variants[item.problem])
        numbers = from_numerals(self.keys[item]), from_numerals(self.written.get(item, ""))
        return Reading(numeric_kind(frozen, item.step), frozen["key"][item.step], *numbers)

    def answer_in_words(self, item: Item) -> str:
        """As it was read, but with each letter replaced by its option, since each sheet has its own order."""
        frozen, text = _opened(self._variants[item.problem]), self.marks[item].read_as
        letters, options = (
            text.split(", "),
            zip(ascii_uppercase, frozen["orders"].get(item.step, ()), strict=False),
        )
        picked = [
            frozen["specs"][item.step]["statements"][name] for letter, name in options if letter in letters
        ]
        return "; ".join(sorted(picked)) or text

    @cached_property
    def _variants(self) -> Mapping[str, Stored]:
        return self._load_variants()

    @cached_property
    def _rounded_late(self) -> list[tuple[Item, Numerals, Numerals]]:
        """The keys and answers that marking did not round, each after its item."""
        problems = self._unrounded if self.scores else self._variants
        return [each for name in problems for each in self._round(name)]

    def _round(self, problem: str) -> Iterator[tuple[Item, Numerals, Numerals]]:
        for step, kind, key in numeric_keys(_opened(self._variants[problem])):
            item, written = Item.of(problem, step), Numbers()
            if item in self.scores and self.scores[item].is_answered and (text := self.marks[item].read_as):
                with suppress(Unreadable):  # Written out in full, a value can pass a limit on length.
                    written = rounded(kind, kind.read(text))
            yield item, to_numerals(key), to_numerals(written)


def load(exam: Exam, students: Iterable[Student]) -> list[Script]:
    """Those of these students, who must have a grade on record, if they have a sheet."""
    history, packed = issued.sheets(exam.record, exam.key), results.latest_packed(exam.record, exam.key)
    by_code = {sheet.code: sheet for own in history.values() for sheet in own}
    by_holder = {holder: own[-1] for holder, own in history.items()}
    scripts = []
    for student in students:
        grade, columns = results.in_columns(data := packed[student.key])
        if sheet := by_code.get(grade.sheet) or by_holder.get(issued.student_holder(student.key)):
            loaders = partial(_marks, data), partial(_variants, exam, sheet, grade.generations)
            scripts.append(Script(student, grade.version, columns if grade.has_result else {}, *loaders))
    return scripts


def _filled(items: list[Item], values: Sequence[Any]) -> dict[Item, Numerals]:
    return dict(compress(zip(items, values, strict=False), values))


def _marks(data: bytes) -> list[ItemMark]:
    return results.unpacked(data).marks


def _variants(exam: Exam, sheet: Sheet, generations: Mapping[str, int]) -> dict[str, Stored]:
    found = issued.variants(exam.record, exam.key, sheet.holder)
    return {slot.name: found[sheet.variant_id(slot)] for slot in sheet.with_generations(generations).slots}


@lru_cache(maxsize=256)
def _opened(stored: Stored) -> Frozen:
    return stored.frozen
