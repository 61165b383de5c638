"""One assessment of one course: its file, its place in the record and its folders."""

import math
from collections.abc import Sequence
from copy import copy
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

from autograder.authoring.variant import Variant
from autograder.course.assessment import Assessment
from autograder.course.course import Course
from autograder.course.extras import extras_of
from autograder.course.settings import AssessmentSettings
from autograder.course.settings_file import SettingsFile
from autograder.errors import AutograderError, Remedy, suggest
from autograder.files import safe_name
from autograder.record import Record, accommodations, decisions, issued
from autograder.record.decisions import Decision, Extension, Kind, Release, of_kind
from autograder.record.issued import Sheet, Slot, Stored, VariantId
from autograder.rendering import Cover


class Exam:
    """Named by its file's stem. The file is read when first needed, so recorded marks open without it."""

    def __init__(self, course: Course, path: Path | str) -> None:
        self.course, self.record = course, course.record
        path = Path(path)
        path = path if path.suffix.casefold() == ".toml" else path.with_name(f"{path.name}.toml")
        inside = path.resolve().is_relative_to(course.folders.root) and path.is_file()
        self.path = path.resolve() if inside else course.folders.root / path
        recorded = issued.assessments(self.record)
        # On macOS and Windows, Midterm.toml opens midterm.toml, and must not get numbers of its own.
        self.name = {name.casefold(): name for name in recorded}.get(path.stem.casefold(), path.stem)
        if self.name == "course" or not (self.path.is_file() or self.name in recorded):
            names = [f"{exam.stem}.toml" for exam in files_of(course)]
            raise AutograderError(f"There is no assessment {path}. {suggest(path.name, names)}")
        self._key = recorded.get(self.name)
        self.handouts = course.folders.handouts / self.name
        self.private = course.folders.private / self.name

    def __repr__(self) -> str:
        return f"<Exam {self.name}>"

    @cached_property
    def assessment(self) -> Assessment:
        return Assessment(
            self.course.folders, SettingsFile(self.path), issued.as_issued(self.record, self.key)
        )

    @cached_property
    def settings(self) -> AssessmentSettings:
        return SettingsFile(self.path).read(AssessmentSettings)

    @property
    def key(self) -> int | None:
        """None until something of it is on record."""
        key = self._key or issued.find_assessment(self.record, self.name)[0]
        if not self.record.connection.in_transaction:  # One that has just added it may yet be rolled back.
            self._key = key
        return key

    @cached_property
    def _salt(self) -> str:
        return issued.find_assessment(self.record, self.name)[1]

    def register(self) -> int:
        if key := self.key:
            return key
        with self.record.transaction():
            return self.key or issued.add_assessment(self.record, self.name, self._salt)

    def seed(self, *parts: object) -> int:
        return int.from_bytes(self.record.keyed_hash("seed", self._salt, *parts)[:16])

    def code(self, *parts: object) -> str:
        """A name that students may see. It tells nothing of any seed."""
        return self.record.keyed_hash("code", self._salt, *parts)[:8].hex()

    def issued_sheets(self) -> dict[str, list[Sheet]]:
        """Each holder's sheets, oldest first, for work that can't go on without any."""
        if not (sheets := issued.sheets(self.record, self.key)):
            raise AutograderError(f"{self.name} has not been issued. {self.advice(Remedy.GENERATE)}")
        return sheets

    def decisions_in_force(self, students: Sequence[int] | None = None) -> list[Decision]:
        """All of them, or those about these students."""
        found = self._without_lapsed(decisions.standing(self.record, self.key, students))
        return [*self.accommodations(students), *found]

    def extensions(self) -> dict[int | None, list[Extension]]:
        """Those in force, by student."""
        found: dict[int | None, list[Extension]] = {}
        for each in (*self.accommodations(), *self._without_lapsed(self.decided(Extension))):
            found.setdefault(each.student, []).append(each)
        return found

    def accommodations(self, students: Sequence[int] | None = None) -> list[Extension]:
        """Standing factors, as the minutes that they give here. They are no decisions on record, so their key is 0."""
        factors = accommodations.factors(self.record, self.key, students)
        limit = self.settings.time_limit if factors and self.path.is_file() else None
        return [
            Extension(
                student=student,
                minutes=math.ceil(round((factor - 1) * limit, 6)),
                reason=f"{factor:g} times the limit",
            )
            for student, factor in factors.items()
            if limit
        ]

    def _without_lapsed(self, found: list[Kind]) -> list[Kind]:
        """An LMS's extension lapses with the import that told of it."""
        imported = [each for each in of_kind(found, Extension) if each.source]
        voided = decisions.voided(self.record, self.key) if imported else {}
        lapsed = {each.key for each in imported if each.source in voided}
        return [decision for decision in found if decision.key not in lapsed]

    def decided(self, kind: type[Kind]) -> list[Kind]:
        """The decisions of one kind that are in force, oldest first."""
        return decisions.standing_of_kind(self.record, self.key, kind)

    @property
    def release(self) -> Release | None:
        return next(iter(self.decided(Release)), None)

    def advice(self, remedy: Remedy, **about: object) -> str:
        return remedy.advice(exam=self.name, file=self.path.name, **about)

    def on_record(self, record: Record) -> "Exam":
        """The same assessment and course, with another connection or copy of the record."""
        other = copy(self)
        other.course = copy(self.course)
        other.record = other.course.record = record
        return other

    def slots(self, sheet: Sheet) -> list[Slot]:
        """The sheet's problems that the file still lists. The others keep their numbers, should they return."""
        return [slot for slot in sheet.slots if slot.name in self.assessment.entries]

    def stored_variant(self, id: VariantId) -> Stored:
        return issued.variants(self.record, self.key, id.holder)[id]

    def variant(self, id: VariantId) -> Variant:
        """What was issued, solved by today's code."""
        return self.assessment.entries[id.name].thaw(self.stored_variant(id).frozen)

    def cover(self) -> Cover:
        settings = self.settings
        paper = settings.paper or self.course.settings.paper
        return Cover(
            settings.title,
            self.course.settings.title,
            settings.instructions,
            paper,
            follow_through=settings.follow_through > 0,
            assessment=self.name,
            extras=extras_of(self.course.folders, self.course.settings, settings),
        )

    def deadline(self, own: Sequence[Decision]) -> datetime | None:
        """A student's deadline, given the decisions in force about that student."""
        given = of_kind(own, Extension)
        times = [
            self.course.moment(each.until).astimezone(UTC) + extra_time(given[place + 1 :])
            for place, each in enumerate(given)
            if each.until
        ][-1:]
        if deadline := self.settings.deadline:  # It may have been put off beyond the extension.
            times.append(self.course.moment(deadline).astimezone(UTC) + extra_time(own))
        return max(times, default=None)

    def write(self, path: Path, content: bytes) -> Path:
        return self.course.folders.write(path, content)


def extra_time(own: Sequence[Decision]) -> timedelta:
    """A student's extra minutes, which add to the time limit and the deadline. Merged records have one factor."""
    given = of_kind(own, Extension)
    standing = max((each.minutes for each in given if not each.key), default=0)
    return timedelta(minutes=standing + sum(each.minutes for each in given if each.key))


def files_of(course: Course) -> list[Path]:
    """The assessment files in the course's folder."""
    return sorted(set(course.folders.root.glob("*.toml")) - {course.folders.settings})


def rename(exam: Exam, name: str) -> Exam:
    """Give the assessment another name, with its file and folders. Its numbers and marks stay.

    The file may have been renamed already. After a kill, running this again finishes the job.
    """
    course, name = exam.course, name.removesuffix(".toml")
    if name != safe_name(name) or name == "course":
        raise AutograderError(f"Choose a name of letters, digits and hyphens, not {name!r}.")
    target = exam.path.with_name(f"{name}.toml")
    with course.taking_turns():
        taken = name.casefold() in map(str.casefold, issued.assessments(exam.record))
        if taken or (target.exists() and exam.path.exists()):
            raise AutograderError(f"There is already an assessment {name}. Choose another name.")
        moves = {old: old.with_name(name) for old in (exam.handouts, exam.private)} | {exam.path: target}
        for old, new in moves.items():
            if old.exists():
                old.rename(new)
        issued.rename_assessment(exam.record, exam.name, name)
    return Exam(course, target)
