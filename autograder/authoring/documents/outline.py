"""Cuts a document into its settings, its title, its introduction and its questions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from autograder.authoring.rule import LineError
from autograder.errors import suggest

_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})\s*(.*?)\s*")
_HEADING = re.compile(r" {0,3}(#{1,2})(?:\s+(.*))?")
_LANGUAGE = re.compile(r"\{\s*\.?(\w*).*")
_ATTRIBUTES = re.compile(r"(.*?)(?:^|\s)\{\s*((?:#|[a-z]+\s*=)[^{}$]*)\}")
_ATTRIBUTE = re.compile(r"#([^\s,]*)|(\w+)\s*=\s*([^\s,]*)|[^\s,]+")
_MISPLACED = re.compile(r"\{[^{}]*\b(?:points|room)\s*=")
_AT_THE_END = "Settings such as {points=2} go at the end of a line that starts with ## and a space."
_CODE_OR_COMMENT = re.compile(r"`[^`]*`|(<!--|<#)")
_SETTINGS = "minutes", "software"
_TRUTH = {"yes": True, "true": True, "no": False, "false": False}
_MEANT_TO_RUN = re.compile(r"\s*\w+ *= *step\(|.*\brng\.\w+\(")
_NO_TITLE = (
    "A document starts with its title. Write #, a space and the title above. Settings go above that, between "
    "two lines of ---."
)
_COMMENT_ENDS = {"<!--": "-->", "<#": "#>"}


class Line(NamedTuple):
    number: int
    text: str
    literal: bool = False
    """In a block of software output, where nothing has a meaning."""


class Cell(NamedTuple):
    number: int
    """That of its first line of code."""
    code: str


@dataclass
class Section:
    """A heading, and all up to the next one."""

    number: int
    heading: str
    attributes: dict[str, str] = field(default_factory=dict)
    """From `{#name points=2}` at the heading's end."""
    body: list[Line | Cell] = field(default_factory=list)

    @property
    def cells(self) -> list[Cell]:
        return [part for part in self.body if isinstance(part, Cell)]


class Outline(NamedTuple):
    settings: dict[str, Any]
    introduction: Section
    questions: list[Section]


def outline(source: str) -> Outline:
    lines = [Line(number, text) for number, text in enumerate(re.split(r"\r\n?|\n", source), 1)]
    settings, lines = _settings(lines)
    sections: list[Section] = []
    for part in _parts(iter(lines)):
        heading = _HEADING.fullmatch(part.text) if isinstance(part, Line) and not part.literal else None
        if heading and bool(sections) == (heading[1] == "##"):
            sections.append(_section(part.number, (heading[2] or "").strip(), is_question=bool(sections)))
        elif heading and sections:
            raise LineError(part.number, "A document has one title. Start a question with ##.")
        elif isinstance(part, Line) and not part.literal and _MISPLACED.search(part.text):
            raise LineError(part.number, _AT_THE_END)
        elif isinstance(part, Line) and not part.literal and re.match(r"##[^#\s]", part.text):
            raise LineError(part.number, "Write a space after ##.")
        elif sections:
            sections[-1].body.append(part)
        elif isinstance(part, Cell) or part.text.strip():
            raise LineError(part.number, _NO_TITLE)
    if len(sections) < 2:
        raise LineError(len(lines), "There is no question. Write ## and a space in front of each one.")
    return Outline(settings, sections[0], sections[1:])


def _settings(lines: list[Line]) -> tuple[dict[str, Any], list[Line]]:
    """What stands between two lines of `---` at the very top, and the other lines."""
    written = [line for line in lines if line.text.strip()]
    if not written or written[0].text.strip() != "---":
        return {}, lines
    for place, line in enumerate(written[1:], 1):
        if line.text.strip() == "---":
            settings = dict(_setting(each) for each in written[1:place] if each.text[0] != "#")
            return settings, lines[line.number :]
    raise LineError(written[0].number, "The settings are not closed. End them with a line of ---.")


def _setting(line: Line) -> tuple[str, Any]:
    name, value = (part.strip().casefold() for part in re.split("[:=]|$", line.text, maxsplit=1))
    if name == "minutes" and re.fullmatch(r"[1-9]\d{0,3}", value):
        return name, int(value)
    if name == "software" and value in _TRUTH:
        return name, _TRUTH[value]
    if name in _SETTINGS:
        raise LineError(line.number, "Write a setting as `minutes: 10` or `software: yes`.")
    fix = "Write the title below the settings, after #." if name == "title" else suggest(name, _SETTINGS)
    raise LineError(line.number, f"There is no setting {name!r}. {fix}")


def _parts(lines: Iterator[Line]) -> Iterator[Line | Cell]:
    for line in lines:
        if not (fence := _FENCE.fullmatch(line.text)):
            yield from _without_comments(line, lines)
            continue
        *inside, closing = _fenced(line, fence[1], lines)
        if not (language := _LANGUAGE.fullmatch(fence[2])):
            if fence[2].casefold().startswith("python") and any(
                _MEANT_TO_RUN.match(each.text) for each in inside
            ):
                raise LineError(
                    line.number, "Open a cell with ```{python}. To print its code, write just ```."
                )
            yield from (each._replace(literal=True) for each in [line, *inside, closing])
        elif language[1].casefold() == "python":
            yield Cell(line.number + 1, "\n".join(each.text for each in inside))
        else:
            raise LineError(
                line.number,
                "Only Python cells run. Open the cell with ```{python}, or drop the braces to print its code.",
            )


def _fenced(opening: Line, marks: str, lines: Iterator[Line]) -> Iterator[Line]:
    for line in lines:
        yield line
        if (fence := _FENCE.fullmatch(line.text)) and fence[1].startswith(marks):
            if not fence[2]:
                return
            break
    raise LineError(opening.number, f"This block is not closed. End it with a line of {marks}.")


def _without_comments(line: Line, lines: Iterator[Line]) -> Iterator[Line]:
    """A comment may span lines, and so switch whole questions off."""
    kept, rest, commented = "", line.text, False
    while opening := next((found for found in _CODE_OR_COMMENT.finditer(rest) if found[1]), None):
        kept, rest, end = kept + rest[: opening.start()], rest[opening.end() :], _COMMENT_ENDS[opening[1]]
        while end not in rest:
            if (following := next(lines, None)) is None:
                raise LineError(line.number, f"This comment is not closed. End it with {end}.")
            rest = following.text
        rest, commented = rest.partition(end)[2], True
    if (kept + rest).strip() or not commented:
        yield Line(line.number, (kept + rest).rstrip())


def _section(number: int, heading: str, is_question: bool) -> Section:
    if not (is_question and (found := _ATTRIBUTES.fullmatch(heading))):
        if _MISPLACED.search(heading):
            raise LineError(number, _AT_THE_END)
        return Section(number, heading)
    attributes = {}
    for each in _ATTRIBUTE.finditer(found[2]):
        if each[1] is None and each[2] is None:
            raise LineError(number, f"{each[0]} means nothing here. Write such as {{#name points=2}}.")
        attributes[each[2] or "name"] = each[3] if each[2] else each[1]
    return Section(number, found[1].strip(), attributes)
