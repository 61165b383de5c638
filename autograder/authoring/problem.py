"""A problem is a graph of named steps, each a pure function of the given data and of earlier steps."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from autograder.answers import Choice, Kind, Number
from autograder.authoring.rule import Rule, as_rule

if TYPE_CHECKING:
    from numpy.random import Generator

Rng: TypeAlias = "Generator"
"""What a draw is handed. Naming it so spares every command that draws nothing from importing numpy."""
Given = dict[str, Any]
Function = TypeVar("Function", bound=Callable[..., Any])

MAX_ATTEMPTS = 5000  # To find a draw that is not rejected.
PART_LETTERS = [first + last for first in ("", "a", "b", "c") for last in ascii_lowercase]
MAX_STEPS = len(PART_LETTERS)


class Reject(Exception):
    """Raised while drawing: these numbers make a poor exercise, so draw again."""


def require(condition: object) -> None:
    """Reject the draw unless the condition holds."""
    if not condition:
        raise Reject("the draw's own conditions are not met")


def exact(number: float | Fraction) -> Fraction:
    """The fraction that a person means by 0.1 or 1 / 3."""
    return Fraction(number).limit_denominator(10**6)


@dataclass(frozen=True)
class Mistake:
    """A wrong method that students really use."""

    rule: Rule
    feedback: str
    credit: Fraction


@dataclass(eq=False)
class Step:
    """One answer box: how it is asked, worked out and explained."""

    rule: Rule
    kind: Kind[Any] | Rule
    ask: str
    work: str
    symbol: str
    points: Fraction
    room: int
    other_routes: list[Rule] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    figures: list[Rule] = field(default_factory=list)
    condition: Rule | None = None
    hints: list[str] = field(default_factory=list)
    """Texts for a student who is stuck, in the order in which to give them."""
    question_figures: list[Rule] = field(default_factory=list)
    axes: Rule | None = None
    """The figure on which a sketch is drawn."""
    boxed_in: str = ""
    """A question that several steps share, with `[[name]]` where each one's box stands."""

    @cached_property
    def name(self) -> str:
        return self.rule.name

    @property
    def routes(self) -> list[Rule]:
        return [self.rule, *self.other_routes]

    @property
    def may_be_array(self) -> bool:
        return not isinstance(self.kind, Number | Choice)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.rule.function(*arguments, **named)

    def route(self, function: Function) -> Function:
        """Name another textbook way to this step, which is just as right."""
        self.other_routes.append(as_rule(function))
        return function

    def mistake(self, feedback: str, *, credit: float = 0) -> Callable[[Function], Function]:
        """Name a wrong method. Its function returns None where the method does not apply."""
        if not 0 <= credit < 1:
            raise ValueError(f"A mistake's credit is a share from 0 to below 1, not {credit}.")

        def register(function: Function) -> Function:
            self.mistakes.append(Mistake(as_rule(function), feedback, exact(credit)))
            return function

        return register

    def accepts(self, function: Function) -> Function:
        """Take any `answer` for which the function is true. The step's own value is then one example."""
        self.condition = as_rule(function)
        if "answer" not in self.condition.inputs:
            raise ValueError(
                f"{self.condition.name} must use the name answer, which is what the student wrote."
            )
        return function

    def figure(self, function: Function) -> Function:
        """Add a figure to this step's worked solution."""
        self.figures.append(as_rule(function))
        return function


class Problem:
    """A parameterized exercise. Its decorators collect the draw, the steps and the figures."""

    def __init__(
        self,
        id: str,
        *,
        title: str,
        text: str,
        defaults: Mapping[str, Any] | None = None,
        minutes: int | None = None,
        software: bool = False,
    ) -> None:
        """`defaults` stand in for given data that pinned numbers leave out, such as the choice of story.

        `minutes` is roughly how long a student takes, and `software` whether a calculator is not enough.
        """
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", id):
            raise ValueError(f"The id {id!r} may hold only letters, digits, hyphens and underscores.")
        self.id, self.title, self.text = id, title, text
        self.defaults = dict(defaults or {})
        self.minutes, self.software = minutes, software
        self.drawer: Callable[..., Given] | None = None
        self.as_drawn: Callable[[Given], Given] = lambda given: {}
        """Those of the stored data that the rules take in another form, such as an array."""
        self.shared: Mapping[str, Any] = {}
        """A document's constants and functions, which its texts can use."""
        self.drawn: Iterable[str] = ()
        """The names that a document's draw sets, whether or not they are given."""
        self.shown: dict[str, Rule] = {}
        self.steps: dict[str, Step] = {}
        self.derived: dict[str, Rule] = {}
        self.figures: list[Rule] = []
        self.dataset: Rule | None = None
        self.path: Path | None = None
        self.files: dict[str, str] = {}
        """A digest of each picture and data file that a document names, by its path from there."""
        self.digest = ""
        """Of its file and those files as they were loaded. They may have been edited since."""
        self.topic = ""
        self._needs: dict[tuple[tuple[str, ...], str], tuple[str, ...]] = {}
        self._between: dict[tuple[Step, Rule], list[Rule]] = {}
        self._ancestors: dict[tuple[Step, Rule], frozenset[str]] = {}

    def draw(self, function: Function) -> Function:
        """Set the function that takes a numpy Generator and returns exactly what the student is given."""
        self.drawer = function
        return function

    def step(
        self,
        kind: Kind[Any] | Callable[..., Kind[Any]],
        *,
        ask: str,
        work: str = "",
        symbol: str = "",
        points: float = 1,
        room: int = 2,
        hints: Iterable[str] = (),
    ) -> Callable[[Callable[..., Any]], Step]:
        """Add a step, named after its function. `room` is the lines left for working on paper."""
        if points <= 0:
            raise ValueError(f"A step's points must be above 0, not {points}.")
        if len(self.steps) == MAX_STEPS:
            raise ValueError(f"A problem has at most {MAX_STEPS} steps. Split it in two.")

        def register(function: Callable[..., Any]) -> Step:
            asked = kind if isinstance(kind, Kind) else as_rule(kind)
            step = Step(
                self._new_rule(function), asked, ask, work, symbol, exact(points), room, hints=list(hints)
            )
            self.steps[step.name] = step
            return step

        return register

    def derive(self, function: Function) -> Function:
        """Name a value that steps and texts can use, but that students are not asked for."""
        rule = self._new_rule(function)
        self.derived[rule.name] = rule
        return function

    def show(self, function: Function) -> Function:
        """Name a value that a question shows on purpose. It comes from the key, never from a student's answers."""
        rule = self._new_rule(function)
        self.shown[rule.name] = rule
        return function

    def works_out(self, name: str) -> bool:
        return name in self.steps or name in self.derived or name in self.shown

    def figure(self, function: Function) -> Function:
        """Add a figure beside the question."""
        self.figures.append(as_rule(function))
        return function

    def data(self, function: Function) -> Function:
        """Set the function that returns the columns, by heading, of the student's own data file."""
        self.dataset = as_rule(function)
        return function

    def needs(self, names: tuple[str, ...], own: str = "") -> tuple[str, ...]:
        """The steps that these names stand on, looking through derived values and the step `own`."""
        if (known := self._needs.get((names, own))) is None:
            found: list[str] = []
            for name in names:
                if name in self.derived:
                    found += self.needs(self.derived[name].inputs, own)
                elif name == own:
                    found += self.needs(self.steps[name].rule.inputs)
                elif name in self.steps:
                    found.append(name)
            known = self._needs[names, own] = tuple(dict.fromkeys(found))
        return known

    def between(self, step: Step, rule: Rule) -> list[Rule]:
        """What has to be worked out, in order, to get from the steps that the rule needs to its arguments."""
        if (known := self._between.get((step, rule))) is None:
            found: list[Rule] = []
            for name in rule.inputs:
                if (link := step.rule if name == step.name else self.derived.get(name)) and self.needs(
                    (name,)
                ):
                    found += [*self.between(step, link), link]
            known = self._between[step, rule] = list(dict.fromkeys(found))
        return known

    def ancestors(self, step: Step, rule: Rule) -> frozenset[str]:
        """Every step that can lead up to one way of answering this step."""
        if (known := self._ancestors.get((step, rule))) is None:
            found = set(self.needs(rule.inputs, step.name))
            for name, earlier in reversed(self.steps.items()):
                if name in found:
                    found.update(*(self.needs(route.inputs, name) for route in earlier.routes))
            known = self._ancestors[step, rule] = frozenset(found)
        return known

    def validate(self) -> None:
        """Refuse a graph that is unfinished or runs backwards."""
        if self.drawer is None or not self.steps:
            raise ValueError("A problem needs a @problem.draw function and at least one @problem.step.")
        later = set(self.steps)
        for step in self.steps.values():
            rules = [*step.routes, *(mistake.rule for mistake in step.mistakes)]
            for rule in [*rules, step.condition] if step.condition else rules:
                if ahead := later.intersection(self.needs(rule.inputs, step.name)):
                    raise ValueError(f"{rule.name} uses the later step {min(ahead)}. Move that step up.")
            later.remove(step.name)

    def refuse_keys(self, names: Iterable[str], place: str) -> None:
        """Students see this place, so it must not stand on any step's key."""
        if steps := self.needs(tuple(names)):
            raise ValueError(
                f"{place} would show students the key of {steps[0]}. Use only given data there, or name "
                "the value with shown(…) to give it away on purpose."
            )

    def _new_rule(self, function: Callable[..., Any]) -> Rule:
        rule = as_rule(function)
        if self.works_out(rule.name):
            raise ValueError(f"{rule.name} is defined twice. Rename one.")
        for earlier in [*self.derived.values(), *(step.rule for step in self.steps.values()), rule]:
            if rule.name in earlier.inputs:
                raise ValueError(f"{earlier.name} uses {rule.name} before it is defined. Reorder or rename.")
        return rule
