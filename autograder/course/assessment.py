"""An assessment's file, with its problems loaded. Of the record, it knows only what its issued sheets fix."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

from autograder.authoring import UnknownProblem
from autograder.course.entry import Entry
from autograder.course.folders import Folders
from autograder.course.materials import Materials
from autograder.course.settings import AssessmentSettings, ProblemSettings
from autograder.course.settings_file import Place, SettingsFile
from autograder.record.issued import AsIssued

FOR_EACH_MEMBER = "points", "choices", "bonus"
"""The settings that a pool hands on to its problems."""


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
    def __init__(self, folders: Folders, file: SettingsFile, as_issued: AsIssued) -> None:
        self.folders, self.file, self._as_issued = folders, file, as_issued
        self._issued = dict(as_issued.problems)
        self.materials = Materials(folders)
        self.settings = file.read(AssessmentSettings)
        self.entries: dict[str, Entry] = {}
        self.renamed: dict[str, str] = {}
        """The issued name of each problem that has another in the file, by that other."""
        self.pools = [
            self._pool(each, ["problem", index]) for index, each in enumerate(self.settings.problem)
        ]
        if not any(entry.required for entry in self.entries.values()):
            raise file.fault(
                ["problem"], "Everything is a bonus, so a sheet would be out of 0. Require a part."
            )
        self._token = uuid4().hex

    @property
    def minutes(self) -> int:
        """Roughly how long a sheet takes."""
        return round(sum(pool.minutes for pool in self.pools))

    @property
    def untimed(self) -> list[str]:
        """The ids of the problems that `minutes` leaves out."""
        return [entry.problem.id for entry in self.entries.values() if entry.problem.minutes is None]

    @property
    def length(self) -> int:
        """How many problems a sheet has."""
        return sum(pool.pick for pool in self.pools)

    @property
    def points(self) -> Fraction:
        """What a sheet is worth, without any bonus."""
        picked = (entry for pool in self.pools for entry in pool.members[: pool.pick])
        return sum((entry.worth(entry.required) for entry in picked), Fraction(0))

    @property
    def needs_software(self) -> bool:
        return any(entry.problem.software for entry in self.entries.values())

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process loads the problems once for itself."""
        return _load_once, (self.folders, self.file.path, self.file.text, self._as_issued, self._token)

    def _pool(self, settings: ProblemSettings, place: Place) -> Pool:
        if settings.pool is None:
            return Pool(1, [self._entry(settings, place)])
        shared = {
            name: getattr(settings, name) for name in FOR_EACH_MEMBER if name in settings.model_fields_set
        }
        members = []
        for index, member in enumerate(settings.pool):
            inherited = {name: value for name, value in shared.items() if name not in member.model_fields_set}
            members.append(self._entry(member.model_copy(update=inherited), [*place, "pool", index]))
        worth = {entry.name: entry.worth(entry.required) for entry in members}
        if len(set(worth.values())) > 1 and (settings.pick or 1) < len(members):
            listing = ", ".join(f"{name} {float(points):g}" for name, points in worth.items())
            fix = "Give the pool points = …, which each pick is then worth."
            fix += " Bonus steps must take the same part of that in each." * any(
                each.bonus for each in members
            )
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
        issued_as = self._issued_name(name, problem.id, place)
        entry = Entry(issued_as, problem, settings, self.file, place, self._as_issued.exact_points)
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


@lru_cache(maxsize=4)
def _load_once(folders: Folders, path: Path, text: str, as_issued: AsIssued, token: str) -> Assessment:
    return Assessment(folders, SettingsFile(path, text), as_issued)
