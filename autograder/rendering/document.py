"""What is put on paper or on screen, before it has a format."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cached_property, lru_cache
from math import lcm

from autograder.authoring import Variant
from autograder.authoring.problem import PART_LETTERS
from autograder.rendering.extras import Extras
from autograder.rendering.scripts import ScriptPage


class Mode(StrEnum):
    """Each has a template of its name, for each format."""

    SHEET = "sheet"
    SOLUTION = "solution"
    FEEDBACK = "feedback"


@dataclass(frozen=True)
class Marked:
    """One answer with its mark. `reason` is Markdown."""

    answer: str
    verdict: str
    points: Fraction
    max_points: Fraction
    reason: str = ""
    reading: str = ""
    """The text that was marked, where a person said how the answer should be read."""
    image: str = ""
    """A scanned answer's picture, as a data URL, unless the document has its whole page."""
    is_scanned: bool = False
    of_whole: bool = False
    """The problem was scored as a whole, so the part has no mark of its own."""
    bonus: bool = False
    rubric: tuple[tuple[str, str], ...] = ()
    """The points and the words, in Markdown, of each item that applied."""


@dataclass(frozen=True)
class Question:
    """A variant in its place on a sheet."""

    number: int
    name: str
    variant: Variant
    points: Mapping[str, Fraction]
    """The steps that are asked, in the order of their labels."""
    marks: Mapping[str, Marked] = field(default_factory=dict)
    code: str = ""
    """Tells this variant from a reissued one, so that a browser restores only the right answers."""
    bonus: frozenset[str] = frozenset()
    """The steps whose points are not part of the total."""

    @classmethod
    def alone(cls, variant: Variant, number: int = 1) -> "Question":
        """The whole problem, at its author's points."""
        steps = variant.problem.steps
        return cls(number, variant.problem.id, variant, {name: step.points for name, step in steps.items()})

    @cached_property
    def letters(self) -> dict[str, str]:
        return dict(zip(self.points, PART_LETTERS, strict=False))

    @cached_property
    def total(self) -> Fraction:
        return add_points([points for name, points in self.points.items() if name not in self.bonus])

    @cached_property
    def bonus_points(self) -> Fraction:
        return add_points([self.points[name] for name in self.bonus if name in self.points])

    @property
    def worth(self) -> str:
        """As in "8", "8 + 2 bonus" or "2 bonus"."""
        if not self.bonus_points:
            return show_points(self.total)
        return f"{show_points(self.total)} + " * bool(self.total) + f"{show_points(self.bonus_points)} bonus"


@dataclass(frozen=True)
class Cover:
    """The head of a document. `instructions` is Markdown, and all else is plain text."""

    title: str
    course: str = ""
    instructions: str = ""
    paper: str = "letter"
    name: str = ""
    id: str = ""
    version: str = ""
    follow_through: bool = True
    draft: bool = False
    show_ids: bool = False
    """As in the catalogue, which also lists its problems by topic."""
    assessment: str = ""
    code: str = ""
    """Names the issued sheet in a saved answer file. It reveals neither a seed nor the secret."""
    file_stem: str = ""
    score: str = ""
    notes: tuple[str, ...] = ()
    extras: Extras = field(default_factory=Extras)
    script: tuple[ScriptPage, ...] = ()
    """The scanned pages with which feedback starts."""


@dataclass(frozen=True)
class Document:
    mode: Mode
    cover: Cover
    questions: list[Question]


def add_points(points: Iterable[Fraction]) -> Fraction:
    """Their sum, which most students share."""
    return _sum(*map(Fraction.as_integer_ratio, points))


@lru_cache(maxsize=1024)
def _sum(*ratios: tuple[int, int]) -> Fraction:
    common = lcm(*[denominator for _, denominator in ratios])
    return Fraction(sum([numerator * (common // denominator) for numerator, denominator in ratios]), common)


def show_points(points: Fraction, decimals: int = 2) -> str:
    """Points are exact fractions, and are rounded only to be shown."""
    return _shown(points.as_integer_ratio(), decimals)


def show_score(points: Fraction, most: Fraction) -> str:
    return f"{show_points(points)} of {show_points(most)} points"


@lru_cache(maxsize=4096)
def _shown(ratio: tuple[int, int], decimals: int) -> str:
    points = Fraction(*ratio)
    if points.denominator == 1:
        return str(points.numerator)
    return f"{float(round(points, decimals)):.{decimals}f}".rstrip("0").rstrip(".")
