"""How each item and problem went, and how well they agree with each other."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from autograder.grading.points.scoring import DROPPED
from autograder.marking import Verdict
from autograder.record.items import Item
from autograder.record.results import ItemMark
from autograder.reporting import measures
from autograder.reporting.scripts import Reading, Script, credit


class Response(NamedTuple):
    """`rest` is the student's share of the points elsewhere, if anything else counts."""

    mark: ItemMark
    reading: Reading | None
    credit: float
    rest: float | None


class Mistake(NamedTuple):
    """`feedback` is Markdown, as one of the students was given it."""

    item: "ItemAnalysis"
    name: str
    students: int
    feedback: str


@dataclass(eq=False)
class ItemAnalysis:
    """`responses` leave out those who await a person, and everyone if the item doesn't count."""

    name: str
    marks: list[ItemMark] = field(default_factory=list)
    responses: list[Response] = field(default_factory=list)

    @cached_property
    def label(self) -> str:
        """Such as 2c, or nothing if it differs between sheets."""
        labels = {mark.label for mark in self.marks}
        return labels.pop() if len(labels) == 1 else ""

    @property
    def dropped(self) -> bool:
        return all(mark.verdict == DROPPED for mark in self.marks)

    @property
    def difficulty(self) -> float | None:
        return fmean(response.credit for response in self.responses) if self.responses else None

    @cached_property
    def discrimination(self) -> float | None:
        pairs = [(each.credit, each.rest) for each in self.responses if each.rest is not None]
        return measures.correlation([own for own, _ in pairs], [rest for _, rest in pairs])

    def share(self, verdict: str) -> float:
        return sum(mark.verdict == verdict for mark in self.marks) / len(self.marks)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """The commonest first."""
        reasons: dict[str, Counter[str]] = defaultdict(Counter)
        for mark in self.marks:
            if mark.verdict == Verdict.MISTAKE and mark.mistake:
                reasons[mark.mistake][mark.reason] += 1
        # The shortest wording has no marker's comment or late penalty added to it.
        found = (Mistake(self, name, own.total(), min(own, key=len)) for name, own in reasons.items())
        return sorted(found, key=lambda mistake: -mistake.students)


@dataclass(eq=False)
class Problem:
    """`shares` are the shares of its points that its students earned."""

    name: str
    items: dict[str, ItemAnalysis] = field(default_factory=dict)
    shares: dict[Script, float] = field(default_factory=dict)


class Analysis:
    """A problem's steps lean on each other, so the parts that are compared are whole problems.

    Only where sheets have a single problem are they its items.
    """

    def __init__(self, scripts: Sequence[Script]) -> None:
        self.by_problem = any(len({item.problem for item in _credits(script)}) > 1 for script in scripts)
        self.problems: dict[str, Problem] = {}
        self.reliability = measures.alpha([self._add(script) for script in scripts if script.marks])

    @property
    def items(self) -> list[ItemAnalysis]:
        return [item for problem in self.problems.values() for item in problem.items.values()]

    def _part(self, item: Item) -> str:
        return item.problem if self.by_problem else item

    def _add(self, script: Script) -> dict[str, float]:
        """Returns the student's points by part."""
        credits = _credits(script)
        worth = {item: float(script.marks[item].max_points) for item in credits}
        points = {item: credits[item] * worth[item] for item in credits}
        earned, most = (_sums((self._part(i), x) for i, x in each.items()) for each in (points, worth))
        total, total_most = sum(earned.values()), sum(most.values())
        for name, mark in script.marks.items():
            problem = self.problems.setdefault(name.problem, Problem(name.problem))
            item = problem.items.setdefault(name, ItemAnalysis(name))
            item.marks.append(mark)
            if name in credits:
                part = self._part(name)
                rest = (total - earned[part]) / (total_most - most[part]) if len(most) > 1 else None
                item.responses.append(Response(mark, script.readings.get(name), credits[name], rest))
        own, own_most = (_sums((i.problem, x) for i, x in each.items()) for each in (points, worth))
        for id, got in own.items():
            self.problems[id].shares[script] = got / own_most[id]
        return earned


def _credits(script: Script) -> dict[Item, float]:
    return {item: share for item, mark in script.marks.items() if (share := credit(mark)) is not None}


def _sums(pairs: Iterable[tuple[str, float]]) -> dict[str, float]:
    sums: dict[str, float] = defaultdict(float)
    for name, value in pairs:
        sums[name] += value
    return sums
