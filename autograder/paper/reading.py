"""One scanned page to a submission."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from autograder.errors import AutograderError
from autograder.paper import pictures
from autograder.paper.answers import Reading, read_field
from autograder.paper.fields import TITLE
from autograder.paper.ink import Seen, even_out, examine
from autograder.paper.locating import locate
from autograder.paper.page import Form, Page
from autograder.paper.pictures import Grey, data_url
from autograder.record import Record, printed
from autograder.submissions import Submission

WHOLE_PAGE = ""
"""The heading of the picture that shows whose page it is, or why it can't be used."""

_AGAIN = "Scan it again, flat and whole."


class PageJob(NamedTuple):
    record: Path
    assessment: str
    path: Path
    number: int
    place: str


class ReadPage(NamedTuple):
    """Where a number was bubbled, `identity` tells what sort, and the submission's identifier is its digits."""

    submission: Submission
    is_key: bool = False
    identity: Form | None = None


def read_page(job: PageJob) -> ReadPage | None:
    """None for an empty side, or for a spare sheet that nobody used."""
    cv2.setNumThreads(1)  # The pages are spread over the cores already.
    try:
        picture = pictures.load(job.path, job.place, job.number)
        code, upright = locate(picture)
        if upright is None and _is_empty(picture):
            return None
        if upright is None:  # The page may be small in its picture.
            code, upright = locate(pictures.load(job.path, job.place, job.number, 2 * pictures.ENOUGH))
    except AutograderError as error:
        return ReadPage(Submission(job.place, fault=str(error).replace(job.place, "It", 1)))
    if code is None:
        return _unusable(
            job,
            picture,
            f"It is a foreign page, or its code is unreadable. {_AGAIN} If it is no answer page, dismiss it.",
        )
    with closing(Record(job.record)) as record:
        assessment, layout = printed.find(record, code.page) or ("a draft or another course", "")
    if assessment != job.assessment:
        return _unusable(job, picture, f"It is a foreign page: it was printed for {assessment}.")
    page = Page.from_json(layout)
    if upright is not None:
        seen = examine(even := even_out(upright), page)
        if np.mean([each.in_place for panels in seen for each in panels]) > 0.5:
            return _read(job.place, page, even, seen, code.is_key)
    fault = f"It is page {page.number} of a sheet, but its corner marks or frames are out of place. {_AGAIN}"
    return _unusable(job, picture, fault)._replace(is_key=code.is_key)


def _read(place: str, page: Page, even: Grey, seen: list[list[Seen]], is_key: bool) -> ReadPage | None:
    readings, images, identity = {}, {}, None
    for field, panels in zip(page.fields, seen, strict=True):
        reading = read_field(field, panels)
        if field.is_identity:
            identity, who = field.form, reading
            # With the name, as the student wrote it.
            images[WHOLE_PAGE] = data_url(even[: panels[0].panel.y + panels[0].panel.height + 8], 0.6, 2)
        else:
            readings[field.item], images[field.item] = reading, _crop(even, panels, reading)
    submission = Submission(
        place,
        answers={item: reading.text for item, reading in readings.items()},
        version=page.version,
        sheet=page.sheet,
        doubts={item: reading.doubt for item, reading in readings.items() if reading.doubt},
        images=images,
        page=f"{page.number}/{page.total}",
    )
    if identity is None:
        return ReadPage(submission, is_key)
    if is_key:
        return ReadPage(replace(submission, identifiers={"any": page.version}), is_key)
    if who.text and not who.doubt:
        return ReadPage(replace(submission, identifiers={"any": who.text}), identity=identity)
    if not who.text and not any(submission.answers.values()):
        return None
    fault = f"Its {identity} reads {who.text}. {who.doubt}" if who.text else f"No {identity} is bubbled."
    return ReadPage(replace(submission, fault=fault))


def _crop(even: Grey, panels: list[Seen], reading: Reading) -> str:
    """Every answer's picture is kept, so only those that a person must judge get full detail."""
    left, top = panels[0].panel[:2]
    right = max(seen.panel.x + seen.panel.width for seen in panels)
    bottom = max(seen.panel.y + seen.panel.height for seen in panels)
    picture = even[top - TITLE : bottom + 8, left - 8 : right + 8]
    return data_url(picture, 1, 4) if reading.doubt else data_url(picture, 0.6, 2)


def _unusable(job: PageJob, picture: Grey, fault: str) -> ReadPage:
    return ReadPage(
        Submission(
            job.place,
            images={WHOLE_PAGE: data_url(even_out(picture), 1000 / max(picture.shape), 2)},
            fault=fault,
        )
    )


def _is_empty(picture: Grey) -> bool:
    """Bright, with no more on it than dust and the scanner's shadow along the edges."""
    margin = min(picture.shape) // 25
    inner = picture[margin : picture.shape[0] - margin, margin : picture.shape[1] - margin]
    return bool(inner.mean() > 128 and np.mean(even_out(cv2.blur(inner, (3, 3))) < 215) < 2e-4)
