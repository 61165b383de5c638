"""What is read from a handwritten page."""

from enum import Enum
from typing import NamedTuple

from autograder.rendering.page_codes import Rect


class Doubt(Enum):
    """Why a person must look. The value says it to them."""

    UNCLEAR = "The handwriting is not clear enough to be sure of."
    STRUCK = "Something may be struck out or written over."
    SEVERAL = "There may be more than one answer."
    STACKED = "It is written on more than one line, as a fraction is."
    BESIDE = "Something is written just outside the place for the answer."
    FAINT = "It holds only traces, of very pale writing or of something erased."
    HIDDEN = "Part of it is hidden or out of place in the scan."
    ONLY_WORKING = "No answer is given, but something is written that may be working for it."
    FOR_A_PERSON = "A person reads this kind of answer."


class Reading(NamedTuple):
    """With no doubt, the reading is confident, and no text means that the place is empty."""

    text: str
    doubt: Doubt | None = None


class Answer(NamedTuple):
    """`place` and `area` are the parts of the page with the answer and with its working, in millimetres."""

    reading: Reading
    place: Rect
    area: Rect
    has_working: bool
    picture: str
    """A data URL that shows the answer, with the working if there is any."""


class Signature(NamedTuple):
    """What was read on the lines for the name and the id."""

    name: str
    id: str


class WrittenPage(NamedTuple):
    """One page of a sheet, or an extra page. `sheet` is the name in its code, and `picture` an upright JPEG."""

    place: str
    sheet: str
    number: int
    total: int
    answers: dict[str, Answer]
    signature: Signature | None
    has_other_writing: bool
    """Something is written outside all working areas. On an extra page, that is all of its writing."""
    picture: bytes
    may_be_faded: bool
    """It was scanned in black and white or at a high contrast, which can lose light pencil."""

    @property
    def is_unused(self) -> bool:
        signed = self.signature and (self.signature.name or self.signature.id)
        used = (answer.has_working or answer.reading != Reading("") for answer in self.answers.values())
        return not (signed or self.has_other_writing or any(used))
