"""A printed sheet as data: its PDF, which shows what is not handwriting, and the places of its answers."""

from collections import defaultdict
from enum import StrEnum
from typing import Any, NamedTuple, Self

from autograder.rendering.page_codes import Code, Rect, exported

_ABOVE_AREA = 2  # Millimetres. People start to write a little above a question's first line.


class Box(NamedTuple):
    """`kind` is the name of the answer's kind, and `area` the part of the page for its working."""

    item: str
    kind: str
    rect: Rect
    area: Rect


class Options(NamedTuple):
    """The mark to tick for each option, under the text that a student would type for it."""

    item: str
    multiple: bool
    marks: dict[str, Rect]
    area: Rect


class Places(NamedTuple):
    """What one page asks for. It has lines for a name and an id unless those are printed on it."""

    boxes: list[Box]
    options: list[Options]
    name: Rect | None
    id: Rect | None


class PrintedSheet(NamedTuple):
    """All of it comes from the PDF, so the record need keep only that, under `code.name`."""

    code: Code
    pages: list[Places]
    pdf: bytes

    @classmethod
    def from_pdf(cls, pdf: bytes) -> Self | None:
        """None if the course's own template leaves out templates/paper/marks.typ."""
        if (found := exported(pdf)) is None:
            return None
        code, count, notes = found.code, found.pages, [_Note.of(*note) for note in found.places]
        pages = [[note for note in notes if note.page == number + 1] for number in range(count)]
        return cls(code, [_places(page, code.frame.page) for page in pages], pdf)


class _Form(StrEnum):
    AREA = "area"
    BOX = "box"
    ONE = "one"
    MANY = "many"
    NAME = "name"
    ID = "id"


class _Note(NamedTuple):
    page: int
    form: _Form
    item: str
    value: str
    rect: Rect

    @classmethod
    def of(cls, page: int, x: float, y: float, noted: list[Any]) -> Self:
        form, item, value, width, height = noted
        return cls(page, _Form(form), item, value, Rect(x, y, width, height))


def _places(notes: list[_Note], page: Rect) -> Places:
    starts = [note.rect.y - _ABOVE_AREA for note in notes if note.form is _Form.AREA]

    def area(rect: Rect) -> Rect:
        top = max((y for y in starts if y <= rect.y), default=0)
        bottom = min((y for y in starts if y > rect.y), default=page.height)
        return Rect(0, top, page.width, bottom - top)

    boxes = [Box(n.item, n.value, n.rect, area(n.rect)) for n in notes if n.form is _Form.BOX]
    marks: dict[tuple[str, bool], dict[str, Rect]] = defaultdict(dict)
    for note in notes:
        if note.form in (_Form.ONE, _Form.MANY):
            marks[note.item, note.form is _Form.MANY][note.value] = note.rect
    options = [Options(*asked, own, area(next(iter(own.values())))) for asked, own in marks.items()]
    lines = {note.form: note.rect for note in notes}
    return Places(boxes, options, lines.get(_Form.NAME), lines.get(_Form.ID))
