"""Finds what was printed with a page's code."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from autograder.paper.bubbles.page import Page
from autograder.paper.handwriting.printed import PrintedSheet
from autograder.record import Record, printed
from autograder.rendering.page_codes import BUBBLES, Code


class Foreign(NamedTuple):
    """A code that is not this assessment's."""

    printed_for: str = "a draft or another course"


Finder = Callable[[Code], PrintedSheet | Page | Foreign]
"""Looks up what was printed with a code. It is pickled for the workers."""


@dataclass(frozen=True)
class PrintsOnRecord:
    """The finder for an assessment."""

    record: Path
    assessment: str

    def __call__(self, code: Code) -> PrintedSheet | Page | Foreign:
        with closing(Record(self.record)) as record:
            found = (printed.find if code.frame == BUBBLES else printed.find_print)(record, code.name)
        if found is None:
            return Foreign()
        assessment, content = found
        if assessment != self.assessment:
            return Foreign(assessment)
        return (
            Page.from_json(content)
            if isinstance(content, str)
            else PrintedSheet.from_pdf(content) or Foreign()
        )
