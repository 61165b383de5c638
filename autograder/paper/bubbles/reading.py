"""One upright bubble page to a submission."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from autograder.paper.bubbles.answers import read_field
from autograder.paper.bubbles.fields import TITLE
from autograder.paper.bubbles.ink import Seen, examine, shows_pale_print
from autograder.paper.bubbles.page import Form, Page
from autograder.paper.pictures import Grey, data_url, preview
from autograder.submissions import Submission
from autograder.submissions.submission import WHOLE_PAGE


class BubblePage(NamedTuple):
    """Where a number was bubbled, `identity` tells what sort, and the submission's identifier is its digits."""

    submission: Submission
    is_key: bool = False
    identity: Form | None = None
    is_unused: bool = False
    """It is a spare copy of a version, with no mark on it."""

    @property
    def place(self) -> str:
        return self.submission.place


def read_bubble_page(
    place: str, even: Grey, page: Page, *, is_key: bool, has_greys: bool
) -> BubblePage | None:
    """None unless most of the page's frames are where they were printed."""
    seen = examine(even, page)
    if np.mean([each.in_place for panels in seen for each in panels]) <= 0.5:
        return None
    grids = [each for field, own in zip(page.fields, seen, strict=True) if field.is_grid for each in own]
    is_faithful = is_key or (has_greys and shows_pale_print(even, grids))
    readings, images, to_confirm, identity = {}, {}, [], None
    for field, panels in zip(page.fields, seen, strict=True):
        reading = read_field(field, panels)
        if field.is_identity:
            identity, who = field.form, reading
            # With the name, as the student wrote it.
            images[WHOLE_PAGE] = preview(even[: panels[0].panel.y + panels[0].panel.height + 8])
            continue
        if may_be_misread := not is_faithful or any(each.may_be_crossed for each in panels):
            to_confirm.append(field.item)
        readings[field.item] = reading
        images[field.item] = _crop(even, panels, in_detail=may_be_misread or bool(reading.doubt))
    submission = Submission(
        place,
        answers={item: reading.text for item, reading in readings.items()},
        version=page.version,
        sheet=page.sheet,
        doubts={item: reading.doubt for item, reading in readings.items() if reading.doubt},
        images=images,
        page=f"{page.number}/{page.total}",
        to_confirm=to_confirm,
        may_be_faded=not is_faithful,
    )
    if identity is None:
        return BubblePage(submission, is_key)
    if is_key:
        return BubblePage(replace(submission, identifiers={"any": page.version}), is_key)
    if who.text and not who.doubt:
        return BubblePage(replace(submission, identifiers={"any": who.text}), identity=identity)
    fault = f"Its {identity} reads {who.text}. {who.doubt}" if who.text else f"No {identity} is bubbled."
    is_unused = is_faithful and not who.text and not any(submission.answers.values())
    return BubblePage(replace(submission, fault=fault), is_unused=is_unused)


def _crop(even: Grey, panels: list[Seen], *, in_detail: bool) -> str:
    """Every answer's picture is kept, so only those that a person may have to judge get full detail."""
    left, top = panels[0].panel[:2]
    right = max(seen.panel.x + seen.panel.width for seen in panels)
    bottom = max(seen.panel.y + seen.panel.height for seen in panels)
    picture = even[top - TITLE : bottom + 8, left - 8 : right + 8]
    return data_url(picture, 1, 4) if in_detail else preview(picture)
