"""An exported quiz, before it has a format. All `Markup` is HTML whose maths is left to MathJax."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from typing import NamedTuple, Self

from markupsafe import Markup

from autograder.course.exam import Exam
from autograder.rendering import Renderer, show_points

GAP = "\ufdd0"  # Markdown refuses this character, so no text holds it.


class Span(NamedTuple):
    """The numbers from `low` to `high`, both included."""

    low: Decimal
    high: Decimal


class Diagnosis(NamedTuple):
    """Where a named mistake leads in one blank."""

    span: Span
    credit: Fraction
    feedback: Markup


class Blank(NamedTuple):
    """A box for one number. `key` is as the solution prints it, and lies in an accepted span."""

    key: Decimal
    accepted: list[Span]
    diagnoses: list[Diagnosis]

    def accepts(self, number: Decimal) -> bool:
        return any(low <= number <= high for low, high in self.accepted)


class Option(NamedTuple):
    text: Markup
    credit: Fraction
    feedback: Markup = Markup()

    @property
    def right(self) -> bool:
        return self.credit == 1


class Options(NamedTuple):
    """Radio buttons, or with `multiple` tick boxes, where a wrong tick's credit is below zero."""

    options: list[Option]
    multiple: bool = False


Field = Blank | Options
Row = Sequence[Field | Markup]


class File(NamedTuple):
    name: str
    content: bytes

    @classmethod
    def named_by_content(cls, stem: str, suffix: str, content: bytes) -> Self:
        """Files of all variants can then share a folder, and no name tells of another."""
        return cls(f"{stem}-{sha256(content).hexdigest()[:12]}{suffix}", content)


class Picture(NamedTuple):
    file: File
    alt: str
    pixels: int


class Form(NamedTuple):
    """How a step is answered. Its fields share the step's points equally."""

    rows: list[Row]
    hint: Markup
    change: str = ""
    """How this differs from a sheet, for the instructor."""
    diagnoses: bool = True
    """Whether its fields hold the feedback on all named mistakes."""

    @property
    def fields(self) -> list[Field]:
        return [cell for row in self.rows for cell in row if not isinstance(cell, Markup)]


class Part(NamedTuple):
    """A step that is asked, with its worked solution."""

    name: str
    letter: str
    points: Fraction
    ask: Markup
    form: Form
    work: Markup
    result: Markup
    explanations: list[tuple[Markup, Markup]]
    """Options and mistaken values, each with why it is right or wrong."""
    pictures: list[Picture]
    shared: Markup = Markup()
    """The question that this part shares with the next ones, such as a table."""
    in_shared: bool = False
    """Whether its field stands in such a question."""

    @property
    def gap(self) -> Markup:
        """Holds the place of its field in a table."""
        return Markup(f"{GAP}{self.name}{GAP}")

    @property
    def worth(self) -> str:
        points = show_points(self.points)
        return f"{points} point{'s' * (points != '1')}"


class Item(NamedTuple):
    """One variant as a question."""

    ident: str
    problem: str
    name: str
    title: Markup
    text: Markup
    pictures: list[Picture]
    data: File | None
    given: list[tuple[Markup, Markup]]
    """Earlier steps that are not asked: each question with its result."""
    parts: list[Part]

    @property
    def has_blanks(self) -> bool:
        return any(isinstance(each, Blank) for part in self.parts for each in part.form.fields)

    @property
    def question_files(self) -> list[File]:
        files = [*(picture.file for picture in self.pictures), self.data]
        return list(dict.fromkeys(filter(None, files)))

    @property
    def solution_files(self) -> list[File]:
        return list(dict.fromkeys(picture.file for part in self.parts for picture in part.pictures))


class Change(NamedTuple):
    """What was changed or left out, and in which problem or step."""

    what: str
    where: str


@dataclass(frozen=True)
class WrittenItem:
    """An item in a format, with the files that do not go inside it."""

    xml: Markup
    files: list[File] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


@dataclass(frozen=True)
class Group:
    """Each student gets one of its items. They are made as they are read: once, and group by group."""

    ident: str
    name: str
    points: Fraction
    items: Iterable[WrittenItem]


@dataclass(frozen=True)
class Format:
    """What one LMS can ask, and how its file is written."""

    file_name: str
    one_field: bool
    """Whether a question has room for only one number or one list of options."""
    item: Callable[[Renderer, Item], WrittenItem]
    package: Callable[[Renderer, Exam, list[Group]], Iterable[bytes]]
    advice: Callable[[Exam, list[Group]], list[str]]
    """What the instructor has to know, or do in the LMS."""
    settings: frozenset[str] = frozenset()
    """The assessment's settings that the file carries."""


def numeral(number: Decimal) -> str:
    """As every importer reads it: no plus sign, no negative zero and no needless exponent."""
    number += 0
    if "E" not in (plain := str(number)):
        return plain
    return f"{number:f}" if abs(number.adjusted()) < 20 else f"{number:e}"
