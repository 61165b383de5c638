"""A problem as an assessment sets it: its steps, their points and their tolerances."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from hashlib import sha256
from random import Random
from typing import Any

from autograder.answers.numeric import TOLERANCES
from autograder.authoring import Frozen, Problem, ProblemError, Variant, exact, fingerprint
from autograder.authoring.problem import MAX_STEPS
from autograder.course.added_steps import try_texts, with_added_steps
from autograder.course.points import rounded
from autograder.course.settings import ProblemSettings, StepSettings
from autograder.course.settings_file import Place, SettingsFile
from autograder.drawing import draw_all, offer_choices, pin
from autograder.errors import AutograderError, Remedy, suggest

_AS_AUTHORED = StepSettings.model_construct()


@dataclass(frozen=True, eq=False)
class Entry:
    """`authored` is the problem as its file has it. `exact_points` leaves its steps' shares unrounded."""

    name: str
    authored: Problem
    settings: ProblemSettings
    file: SettingsFile
    place: Place
    exact_points: bool = False

    def __post_init__(self) -> None:
        self._check_names()
        if not self.asked:
            raise self.file.fault([*self.place, "omit"], "No step is left. Take the whole problem out.")
        if len(self.problem.steps) > MAX_STEPS:
            raise self.file.fault([*self.place, "steps"], f"A problem has at most {MAX_STEPS} steps.")
        self.points(self.asked)

    @cached_property
    def added(self) -> dict[str, StepSettings]:
        """The written parts that follow the problem's own."""
        return {name: step for name, step in self.settings.steps.items() if step.ask}

    @cached_property
    def problem(self) -> Problem:
        try:
            return with_added_steps(self.authored, self.added) if self.added else self.authored
        except AutograderError as error:
            raise self.file.fault([*self.place, "steps"], str(error)) from error

    @cached_property
    def asked(self) -> list[str]:
        """The steps that a new sheet has."""
        return [name for name in self.problem.steps if name not in self.settings.omit]

    @cached_property
    def bonus(self) -> frozenset[str]:
        """The steps whose points are not part of what a sheet is out of."""
        own = {name: self.step(name).bonus for name in self.problem.steps}
        return frozenset(name for name in own if (self.settings.bonus if own[name] is None else own[name]))

    @cached_property
    def required(self) -> list[str]:
        """The steps that a new sheet has, and that are no bonus."""
        return [name for name in self.asked if name not in self.bonus]

    @cached_property
    def fingerprint(self) -> str:
        keys = [(name, step.answer, step.rubric) for name, step in self.added.items()]
        return fingerprint(self.authored) + (sha256(ascii(keys).encode()).hexdigest()[:8] if keys else "")

    def step(self, name: str) -> StepSettings:
        return self.settings.steps.get(name, _AS_AUTHORED)

    def choices(self, name: str) -> int | None:
        return self.step(name).choices or self.settings.choices

    def points(self, steps: Sequence[str]) -> dict[str, Fraction]:
        """Steps with points of their own get those. The others share the rest by the author's weights."""
        return _shared_points(self, tuple(steps))

    def worth(self, steps: Sequence[str]) -> Fraction:
        """What these steps of a new sheet add up to."""
        points = self.points(self.asked)
        return sum((points[name] for name in steps), Fraction(0))

    def draw(self, seed: int) -> Variant:
        return self.draw_all([seed])[0]

    def draw_all(self, seeds: Sequence[int]) -> list[Variant]:
        problem, given = self.authored, self.settings.given
        try:
            drawn = (
                draw_all(problem, seeds) if given is None else [pin(problem, given, seed) for seed in seeds]
            )
        except AutograderError as error:
            raise self.file.fault([*self.place, "id" if given is None else "given"], str(error)) from error
        return list(map(self._as_set, drawn, seeds))

    def _as_set(self, variant: Variant, seed: int) -> Variant:
        """With the assessment's added steps, tolerances and choices."""
        variant = self.retune(self._with_added_steps(variant) if self.added else variant)
        for name, kind in variant.kinds.items():
            if count := self.step(name).choices or (not kind.needs_person and self.settings.choices):
                offer_choices(variant, name, count, Random(f"{seed} {name}"))
        return variant

    def thaw(self, frozen: Frozen, *, unsolved: bool = False) -> Variant:
        """What was issued, solved by today's code, at today's tolerances."""
        if frozen["problem"] != self.problem.id:
            raise self.file.fault(
                [*self.place, "id"],
                f"{self.name} was issued as {frozen['problem']}. Put that id back. {self._reissuing()}",
            )
        plain = frozen.get("plain_in") == self.fingerprint
        try:
            variant = self.retune(Variant.thaw(self.problem, frozen, unsolved=unsolved, plain=plain))
        except ProblemError as error:
            raise ProblemError(
                f"{error}\nIts code must still fit what was issued. Mend it. {self._reissuing()}"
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

    def _reissuing(self) -> str:
        return Remedy.REISSUE_PROBLEM.advice(file=self.file.path.name, problem=self.name)

    def _with_added_steps(self, drawn: Variant) -> Variant:
        """They have no say in which numbers are drawn."""
        for name, step in self.added.items():
            try:
                try_texts(drawn, step)
            except Exception as error:
                raise self.file.fault([*self.place, "steps", name], str(error)) from error
        return Variant.thaw(self.problem, drawn.freeze())

    def _check_names(self) -> None:
        authored = self.authored
        for name, step in self.settings.steps.items():
            if not step.ask and name not in authored.steps:
                fault = f"{authored.id} has no step {name!r}. {suggest(name, authored.steps)}"
            elif step.ask and (authored.works_out(name) or name in {*authored.drawn, *authored.shared}):
                fault = f"{authored.id} already uses the name {name}. Give the part that you add another."
            elif step.ask and not (name.isascii() and name.isidentifier()):
                fault = "Name the part that you add in letters, digits and underscores."
            else:
                continue
            raise self.file.fault([*self.place, "steps", name], fault)
        for name in self.settings.omit:
            if name not in self.problem.steps:
                fault = f"{authored.id} has no step {name!r}. {suggest(name, authored.steps)}"
                raise self.file.fault([*self.place, "omit"], fault)


def tolerance_in(spec: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in spec.items() if name in TOLERANCES}


@lru_cache(maxsize=1024)
def _shared_points(entry: Entry, steps: tuple[str, ...]) -> dict[str, Fraction]:
    fixed = {name: exact(own) for name in steps if (own := entry.step(name).points) is not None}
    authored = entry.problem.steps
    weights = {name: authored[name].points for name in steps if name not in fixed and name in authored}
    shares = weights
    if entry.settings.points is not None:
        rest = exact(entry.settings.points) - sum(fixed.values())
        if rest < 0 or (rest and not weights):
            message = f"Its steps' points add up to {float(sum(fixed.values())):g}. Make them agree."
            raise entry.file.fault([*entry.place, "points"], message)
        shares = {name: rest * weight / sum(weights.values()) for name, weight in weights.items()}
        shares = shares if entry.exact_points else rounded(shares)
    return dict.fromkeys(steps, Fraction(0)) | fixed | shares
