"""An assessment's file, with its problems loaded. Of the record, it knows only the names that were issued."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import Path
from random import Random
from typing import Any
from uuid import uuid4

from autograder.answers.numeric import TOLERANCES
from autograder.authoring import Frozen, Problem, ProblemError, UnknownProblem, Variant, exact, fingerprint
from autograder.course.folders import Folders
from autograder.course.materials import Materials
from autograder.course.settings import AssessmentSettings, ProblemSettings, StepSettings
from autograder.course.settings_file import Place, SettingsFile
from autograder.drawing import draw, offer_choices, pin
from autograder.errors import AutograderError, suggest

_AS_AUTHORED = StepSettings.model_construct()


@dataclass(frozen=True, eq=False)
class Entry:
    """A problem as this assessment sets it."""

    name: str
    problem: Problem
    settings: ProblemSettings
    file: SettingsFile
    place: Place

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.problem)

    def step(self, name: str) -> StepSettings:
        return self.settings.steps.get(name, _AS_AUTHORED)

    def choices(self, name: str) -> int | None:
        return self.step(name).choices or self.settings.choices

    def points(self, steps: Sequence[str]) -> dict[str, Fraction]:
        """Steps with points of their own get those. The others share the rest by the author's weights."""
        return _shared_points(self, tuple(steps))

    def draw(self, seed: int) -> Variant:
        try:
            given = self.settings.given
            variant = draw(self.problem, seed) if given is None else pin(self.problem, given, seed)
        except AutograderError as error:
            raise self.file.fault([*self.place, "id" if given is None else "given"], str(error)) from error
        self.retune(variant)
        for name, kind in variant.kinds.items():
            if count := self.step(name).choices or (not kind.needs_person and self.settings.choices):
                offer_choices(variant, name, count, Random(f"{seed} {name}"))
        return variant

    def thaw(self, frozen: Frozen, *, unsolved: bool = False) -> Variant:
        """What was issued, solved by today's code, at today's tolerances."""
        if frozen["problem"] != self.problem.id:
            raise self.file.fault(
                [*self.place, "id"],
                f"{self.name} was issued as {frozen['problem']}. Put that id back, or replace the problem with "
                f"`autograder reissue {self.file.path.name} --problem {self.name}`.",
            )
        try:
            variant = self.retune(Variant.thaw(self.problem, frozen, unsolved=unsolved))
        except ProblemError as error:
            raise ProblemError(
                f"{error}\nIts code must still fit what was issued. Mend it, or replace the problem with "
                f"`autograder reissue {self.file.path.name} --problem {self.name}`."
            ) from error
        # Options were rounded and spaced for the tolerance of their time. At another, none or two may be right.
        for name in variant.options:
            kind, spec = variant.kinds[name], frozen["specs"][name]
            if kind.name == spec["kind"] and (issued := tolerance_in(spec)):
                variant.kinds[name] = kind.with_tolerance(**issued)
        return variant

    def retune(self, variant: Variant) -> Variant:
        for name, step in self.settings.steps.items():
            if tolerance := step.tolerance:
                try:
                    variant.kinds[name] = variant.kinds[name].with_tolerance(**tolerance)
                except ValueError as error:
                    raise self.file.fault([*self.place, "steps", name], str(error)) from error
        return variant


@dataclass(frozen=True)
class Pool:
    """A single problem is a pool of one."""

    pick: int
    members: list[Entry]

    @property
    def minutes(self) -> float:
        """What the picks take on average. A problem that states no time counts as 0."""
        return self.pick * sum(entry.problem.minutes or 0 for entry in self.members) / len(self.members)


class Assessment:
    def __init__(self, folders: Folders, file: SettingsFile, issued: Mapping[str, str] | None = None) -> None:
        """`issued` gives the id of each problem on record, by its name there. A problem keeps that name."""
        self.folders, self.file, self._issued = folders, file, dict(issued or {})
        self.materials = Materials(folders)
        self.settings = file.read(AssessmentSettings)
        self.entries: dict[str, Entry] = {}
        self.renamed: dict[str, str] = {}
        """The issued name of each problem that has another in the file, by that other."""
        self.pools = [
            self._pool(each, ["problem", index]) for index, each in enumerate(self.settings.problem)
        ]
        self._token = uuid4().hex

    @property
    def minutes(self) -> int:
        """Roughly how long a sheet takes."""
        return round(sum(pool.minutes for pool in self.pools))

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process loads the problems once for itself."""
        return _load_once, (
            self.folders,
            self.file.path,
            self.file.text,
            tuple(self._issued.items()),
            self._token,
        )

    def _pool(self, settings: ProblemSettings, place: Place) -> Pool:
        if settings.pool is None:
            return Pool(1, [self._entry(settings, place)])
        shared = {name: getattr(settings, name) for name in settings.model_fields_set & {"points", "choices"}}
        members = [
            self._entry(
                member.model_copy(update=shared | member.model_dump(include=own)), [*place, "pool", i]
            )
            for i, member in enumerate(settings.pool)
            for own in [member.model_fields_set & shared.keys()]
        ]
        worth = {entry.name: sum(entry.points(list(entry.problem.steps)).values()) for entry in members}
        if len(set(worth.values())) > 1 and (settings.pick or 1) < len(members):
            listing = ", ".join(f"{name} {float(points):g}" for name, points in worth.items())
            fix = "Give the pool points = …, which each pick is then worth."
            raise self.file.fault(place, f"The pool's problems differ in points ({listing}). {fix}")
        return Pool(settings.pick or 1, members)

    def _entry(self, settings: ProblemSettings, place: Place) -> Entry:
        try:
            problem = self.materials.bank[settings.id or ""]
        except UnknownProblem as error:
            raise self.file.fault([*place, "id"], str(error)) from error
        name = settings.name or problem.id
        if name.casefold() in map(
            str.casefold, [*self.entries.keys() - self.renamed.values(), *self.renamed]
        ):
            raise self.file.fault(place, f'{name} is used twice. Give this one its own name = "…".')
        entry = Entry(self._issued_name(name, problem.id, place), problem, settings, self.file, place)
        for step in settings.steps:
            if step not in problem.steps:
                message = f"{problem.id} has no step {step!r}. {suggest(step, problem.steps)}"
                raise self.file.fault([*place, "steps", step], message)
        entry.points(list(problem.steps))
        self.entries[entry.name] = entry
        return entry

    def _issued_name(self, name: str, id: str, place: Place) -> str:
        """A new name stands for an issued problem with the same id whose name is gone from the file."""
        if name in self._issued:
            return name
        listed = {each.name or each.id for own in self.settings.problem for each in own.pool or [own]}
        gone = [old for old, own in self._issued.items() if own == id and old not in {*listed, *self.entries}]
        if len(gone) > 1:
            raise self.file.fault(
                place, f"{name} could be the issued {' or '.join(sorted(gone))}. Give it that name again."
            )
        if gone:
            self.renamed[name] = gone[0]
        return self.renamed.get(name, name)

    def with_issued_names(self, text: str) -> str:
        """The heading or item's name, with each problem that was renamed under the name it was issued with."""
        for new, old in self.renamed.items():
            text = re.sub(rf"(?i)(?<![\w-]){re.escape(new)}(?![\w-])", old, text, count=1)
        return text


def tolerance_in(spec: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in spec.items() if name in TOLERANCES}


@lru_cache(maxsize=4)
def _load_once(
    folders: Folders, path: Path, text: str, issued: tuple[tuple[str, str], ...], token: str
) -> Assessment:
    return Assessment(folders, SettingsFile(path, text), dict(issued))


@lru_cache(maxsize=1024)
def _shared_points(entry: Entry, steps: tuple[str, ...]) -> dict[str, Fraction]:
    fixed = {name: exact(own) for name in steps if (own := entry.step(name).points) is not None}
    authored = entry.problem.steps
    weights = {name: authored[name].points for name in steps if name not in fixed and name in authored}
    scale = Fraction(1)
    if entry.settings.points is not None:
        rest = exact(entry.settings.points) - sum(fixed.values())
        if rest < 0 or (rest and not weights):
            message = f"Its steps' points add up to {float(sum(fixed.values())):g}. Make them agree."
            raise entry.file.fault([*entry.place, "points"], message)
        scale = rest / (sum(weights.values()) or 1)
    return {name: fixed[name] if name in fixed else weights.get(name, 0) * scale for name in steps}
