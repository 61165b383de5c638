"""An issued sheet, its solution or its feedback, ready to be rendered."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.authoring import Variant
from autograder.course.assessment import Assessment
from autograder.course.entry import Entry, tolerance_in
from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy
from autograder.markup import plain_text
from autograder.record.issued import Sheet, Slot, Stored, VariantId
from autograder.record.students import Student
from autograder.rendering import (
    Cover,
    Document,
    Marked,
    Mode,
    Question,
)


class CodeChanged(AutograderError):
    """Changed code would move keys or marks, and the instructor has not accepted that."""


@dataclass(frozen=True)
class Job:
    """All that a worker needs to render one holder's document."""

    assessment: Assessment
    mode: Mode
    cover: Cover
    slots: list[tuple[Slot, Stored, str]]
    """Each problem with its variant and, on a sheet, its public code."""
    marks: Mapping[str, Marked] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        exam: Exam,
        mode: Mode,
        sheet: Sheet,
        variants: Mapping[VariantId, Stored],
        student: Student | None,
    ) -> "Job":
        name, id, file_name = (student.name, student.id, student.file_name) if student else ("", "", "")
        cover = replace(
            exam.cover(),
            name=name,
            id=id,
            version=sheet.version,
            code=sheet.code,
            file_stem=sheet.version or file_name,
        )
        ids = [(slot, sheet.variant_id(slot)) for slot in exam.slots(sheet)]
        return cls(
            exam.assessment,
            mode,
            cover,
            [(slot, variants[own], exam.code(*own) if mode is Mode.SHEET else "") for slot, own in ids],
        )

    def document(self, *, solved: bool = False) -> Document:
        """A sheet's problems are not solved, unless that is asked for."""
        return documents_of([self], solved=solved)[0]

    def render(self, format: str) -> bytes:
        return self.assessment.materials.renderer.render(self.document(), format)

    def html(self, template: str, values: Mapping[str, Any]) -> str:
        """In a template that extends its mode's."""
        return self.assessment.materials.renderer.html(self.document(), template, **values)

    def question(self, place: int, solved: bool) -> Question:
        slot, stored, code = self.slots[place]
        entry = self.assessment.entries[slot.name]
        variant = entry.thaw(stored.frozen, unsolved=self.mode is Mode.SHEET and not solved)
        if self.mode is not Mode.SHEET and (changes := key_changes(entry, stored, variant)):
            raise CodeChanged(
                f"The code of {slot.name} has changed, and with it the key of {changes[0]}. "
                + Remedy.PREVIEW_CHANGES.advice(file=self.assessment.file.path.name)
            )
        points, bonus, marks = entry.points(slot.steps), entry.bonus, {}
        if self.mode is Mode.FEEDBACK:
            marks = {step: self.marks[f"{slot.name}.{step}"] for step in slot.steps}
            points = {step: marked.max_points for step, marked in marks.items()}
            bonus = frozenset(step for step, marked in marks.items() if marked.bonus)
        return Question(slot.number, slot.name, variant, points, marks, code, bonus)


def documents_of(jobs: Sequence[Job], *, solved: bool = False) -> list[Document]:
    """All variants of a problem are thawed in a row."""
    order = sorted(
        (slot.name, index, place)
        for index, job in enumerate(jobs)
        for place, (slot, *_) in enumerate(job.slots)
    )
    questions = {(index, place): jobs[index].question(place, solved) for _, index, place in order}
    return [
        Document(job.mode, job.cover, [questions[index, place] for place in range(len(job.slots))])
        for index, job in enumerate(jobs)
    ]


def key_changes(entry: Entry, stored: Stored, variant: Variant) -> list[str]:
    """The steps whose key or tolerance today's code has moved, each with the old and the new one."""
    if stored.fingerprint == entry.fingerprint:
        return []
    frozen, changes = stored.frozen, []
    for name, old in frozen["key"].items():
        kind, key = variant.kinds[name], variant.key[name]
        tolerances = tolerance_in(frozen["specs"][name]), tolerance_in(kind.spec())
        if not _same(variant, name, old, new := kind.dump(key)):
            lacking = name in variant.options and variant.right_option(name) is None
            then, now = _in_words(frozen["specs"][name], old), _in_words(kind.spec(), new)
            changes.append(f"{name}: {then} → {now}{', which no option offers' * lacking}")
        elif tolerances[0] != tolerances[1] and not entry.step(name).tolerance:
            shown = (f"{setting} = {value}" for each in tolerances for setting, value in each.items())
            changes.append(f"{name}: {' → '.join(shown)}")
    return changes


def _in_words(spec: Mapping[str, Any], key: Any) -> str:
    """An option's name may be on no sheet, and each sheet has its own letters, so its statement stands for it."""
    if "options" not in spec:
        return str(key)
    statements = spec.get("statements", {})
    names = [key] if isinstance(key, str) else key
    return ", ".join(f"“{plain_text(statements.get(name, name))}”" for name in names) or "none"


def _same(variant: Variant, name: str, old: Any, new: Any) -> bool:
    """Equal but for float noise, which a new release of a library may change."""
    if old == new:
        return True
    kind, key = variant.kinds[name], variant.key[name]
    try:
        before = kind.align(kind.value(old), key)
    except ValueError:
        return False
    pairs = (
        zip(kind.numbers(before), kind.numbers(key), kind.tolerances(key), strict=True)
        if before is not None
        else None
    )
    return pairs is not None and all(
        math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-6 * room) for a, b, room in pairs
    )
