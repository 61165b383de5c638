"""How each item and problem went, and how well they agree with each other."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from autograder.grading.points.scoring import DROPPED
from autograder.marking import Verdict
from autograder.record.items import Item
from autograder.reporting import measures
from autograder.reporting.measures import Floats
from autograder.reporting.scores import NOT_SAT, Score
from autograder.reporting.scripts import Script


class Mistake(NamedTuple):
    """`feedback` is Markdown, as one of the students was given it."""

    item: "ItemAnalysis"
    name: str
    students: int
    feedback: str


class Points(NamedTuple):
    """For each student in the class, what they earned and what it was worth. Both are 0 if nothing counts."""

    earned: Floats
    worth: Floats

    @classmethod
    def of(cls, scores: Sequence[Score]) -> "Points":
        return cls(np.array([each.earned for each in scores]), np.array([each.worth for each in scores]))

    @classmethod
    def added(cls, parts: Iterable["Points"]) -> "Points":
        return cls(*np.sum(list(parts), axis=0))

    def without(self, part: "Points") -> "Points":
        return Points(self.earned - part.earned, self.worth - part.worth)

    @property
    def counts(self) -> NDArray[np.bool_]:
        return self.worth > measures.NOISE

    @property
    def shares(self) -> Floats:
        """NaN where nothing counts."""
        return self.earned / np.where(self.counts, self.worth, np.nan)


@dataclass(eq=False)
class ItemAnalysis:
    """The fields after `marks` leave out those who await a person, and everyone if the item doesn't count.

    A rest is the student's share of the points elsewhere, or NaN if nothing else counts.
    """

    name: Item
    marks: list[Score]
    scripts: list[Script]
    responses: list[Score]
    credits: Floats
    rests: Floats

    @cached_property
    def label(self) -> str:
        """Such as 2c, or nothing if it differs between sheets."""
        labels = {mark.label for mark in self.marks}
        return labels.pop() if len(labels) == 1 else ""

    @property
    def dropped(self) -> bool:
        return self.share(DROPPED) == 1

    @property
    def unanswered(self) -> bool:
        """Whether everyone left it blank, as after a page that was printed or scanned badly."""
        return len(self.scripts) >= measures.FEWEST and self.share(Verdict.BLANK) == 1

    @property
    def difficulty(self) -> float | None:
        return float(self.credits.mean()) if self.scripts else None

    @cached_property
    def discrimination(self) -> float | None:
        known = ~np.isnan(self.rests)
        return measures.correlation(self.credits[known], self.rests[known])

    def share(self, verdict: str) -> float:
        return self._verdicts[verdict] / len(self.marks)

    @cached_property
    def _verdicts(self) -> Counter[str]:
        return Counter([mark.verdict for mark in self.marks])

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """The commonest first."""
        reasons: dict[str, list[str]] = defaultdict(list)
        for mark in self.marks:
            if mark.mistake and mark.verdict == Verdict.MISTAKE:
                reasons[mark.mistake].append(mark.reason)
        # The shortest wording has no marker's comment or late penalty added to it.
        found = (Mistake(self, name, len(own), min(own, key=len)) for name, own in reasons.items())
        return sorted(found, key=lambda mistake: -mistake.students)


@dataclass(eq=False)
class Problem:
    """`shares` are the shares of its points that its students earned."""

    name: str
    items: dict[Item, ItemAnalysis]
    shares: dict[Script, float]


class Analysis:
    """A problem's steps lean on each other, so the parts that are compared are whole problems.

    Only where sheets have a single problem are they its items.
    """

    def __init__(self, scripts: Sequence[Script]) -> None:
        scores = _by_item(scripts)
        of_item = {item: Points.of(own) for item, own in scores.items()}
        steps: dict[Item, list[Item]] = defaultdict(list)
        for item in scores:
            steps[item.problem].append(item)
        of_problem = {name: Points.added(of_item[item] for item in own) for name, own in steps.items()}
        self.by_problem = bool(np.any(sum(each.counts for each in of_problem.values()) > 1))
        parts = of_problem if self.by_problem else of_item
        whole = Points.added(parts.values()) if parts else Points(np.empty(0), np.empty(0))

        def analysed(item: Item) -> ItemAnalysis:
            own, rest = of_item[item], whole.without(parts[item.problem if self.by_problem else item])
            marks, counts = [each for each in scores[item] if each is not NOT_SAT], own.counts.tolist()
            counted = list(compress(scripts, counts)), list(compress(scores[item], counts))
            return ItemAnalysis(item, marks, *counted, own.shares[own.counts], rest.shares[own.counts])

        self.problems: dict[str, Problem] = {
            name: Problem(name, {item: analysed(item) for item in own}, _shares(scripts, of_problem[name]))
            for name, own in steps.items()
        }
        table = [np.where(part.counts, part.earned, np.nan) for part in parts.values()]
        self.reliability = measures.alpha(np.transpose(table)) if table else None

    @property
    def items(self) -> list[ItemAnalysis]:
        return [item for problem in self.problems.values() for item in problem.items.values()]


def _by_item(scripts: Sequence[Script]) -> dict[Item, list[Score]]:
    """With a place for each student in the class."""
    scores: dict[Item, list[Score]] = defaultdict(lambda: [NOT_SAT] * len(scripts))
    for place, script in enumerate(scripts):
        for item, score in script.scores.items():
            scores[item][place] = score
    return scores


def _shares(scripts: Sequence[Script], points: Points) -> dict[Script, float]:
    return dict(compress(zip(scripts, points.shares.tolist(), strict=True), points.counts))
