"""What a list of problems shows and searches."""

from pathlib import Path
from typing import NamedTuple, Self

from autograder.authoring.documents.outline import Cell, Line, Section, outline
from autograder.authoring.problem import Problem
from autograder.files import read_text


class Summary(NamedTuple):
    id: str
    topic: str
    title: str
    questions: str
    """The problem's text and its questions."""
    minutes: int | None = None
    software: bool = False

    @classmethod
    def of(cls, problem: Problem) -> Self:
        questions = " ".join([problem.text, *(step.ask for step in problem.steps.values())])
        return cls(problem.id, problem.topic, problem.title, questions, problem.minutes, problem.software)

    @classmethod
    def of_document(cls, id: str, topic: str, path: Path) -> Self:
        """Its cells are not run, which is far quicker, and finds no fault in them."""
        settings, introduction, sections = outline(read_text(path))
        text = [part.text for part in introduction.body if isinstance(part, Line)]
        questions = " ".join([*text, *map(_question, sections)])
        return cls(id, topic, introduction.heading, questions, **settings)

    def mentions(self, word: str) -> bool:
        return word.casefold() in " ".join([self.id, self.topic, self.title, self.questions]).casefold()


def _question(section: Section) -> str:
    lines = [section.heading]
    for part in section.body:
        if isinstance(part, Cell) and "step(" in part.code:
            break
        lines += [part.text] if isinstance(part, Line) else []
    return " ".join(lines)
