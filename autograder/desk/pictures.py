"""The scanned pictures that go with an answer or a case."""

from base64 import b64decode
from io import BytesIO
from typing import NamedTuple

from autograder.course.exam import Exam
from autograder.grading.work.counting import Work
from autograder.grading.work.headings import headings_of
from autograder.record import printed, received
from autograder.record.items import Item
from autograder.rendering.page_codes import DOTS_PER_MM, Rect
from autograder.submissions.submission import WHOLE_PAGE

PAGE = "/page"
"""The name of the picture of a submission's whole page."""
_BOX = "/box/"
_AROUND_A_BOX = 3  # Millimetres.


class Picture(NamedTuple):
    """`submission` and `name` say where it is kept."""

    submission: int
    name: str
    caption: str


def of_answer(work: Work, item: Item) -> list[Picture]:
    """The box with its working, from the scan that counts. An empty box may have a picture too."""
    headings, counted = headings_of(work.sheet.slots), work.answers.get(item)
    for placed in [counted.placed] if counted else reversed(work.placed):
        if names := [name for name in placed.submission.images if name and headings.find(name) == item]:
            return [Picture(placed.key, name, "The answer") for name in names]
    return []


def close_up(work: Work, item: Item) -> list[Picture]:
    """The box alone, for a card that has no room for the working."""
    placed = work.answers[item].placed if item in work.answers else None
    return (
        [Picture(placed.key, f"{_BOX}{item}", "The box")]
        if placed and item in placed.submission.places
        else []
    )


def pages_around(work: Work, item: Item) -> list[Picture]:
    """The whole page that the answer is on, and the student's backs and extra pages."""
    own = [work.answers[item].placed] if item in work.answers else []
    pages = [Picture(each.key, PAGE, "The whole page") for each in own if each.submission.scan]
    extras = [each for each in work.placed if each.submission.extra]
    return pages + [
        Picture(each.key, PAGE, f"More writing {number}") for number, each in enumerate(extras, 1)
    ]


def of_submission(exam: Exam, key: int) -> list[Picture]:
    submission = received.submission(exam.record, key)
    return [Picture(key, PAGE, "The page")] if submission.scan or WHOLE_PAGE in submission.images else []


def content(exam: Exam, submission: int, name: str) -> tuple[bytes, str] | None:
    """A picture's bytes and its media type."""
    if (found := received.find_submission(exam.record, exam.key, submission)) is None:
        return None
    if name == PAGE and found.scan:
        return printed.scan(exam.record, found.scan), "image/jpeg"
    if place := name.startswith(_BOX) and found.places.get(name.removeprefix(_BOX)):
        return _cropped(
            printed.scan(exam.record, found.scan), Rect(*place).grown(_AROUND_A_BOX)
        ), "image/jpeg"
    head, _, data = found.images.get(WHOLE_PAGE if name == PAGE else name, "").partition(";base64,")
    return (
        (b64decode(data), head.removeprefix("data:"))
        if head in ("data:image/png", "data:image/jpeg")
        else None
    )


def _cropped(jpeg: bytes, rect: Rect) -> bytes:
    from PIL import Image

    (left, top), _, (right, bottom), _ = ((x * DOTS_PER_MM, y * DOTS_PER_MM) for x, y in rect.corners)
    Image.open(BytesIO(jpeg)).crop((left, top, right, bottom)).save(file := BytesIO(), "JPEG", quality=85)
    return file.getvalue()
