"""What a student gets once answering has ended: which answers count, and which did not arrive in time."""

from typing import Any, NamedTuple

from flask import abort, redirect, url_for
from pydantic import BaseModel

from autograder.web.caller import caller
from autograder.web.marks import mark_if_possible
from autograder.web.sitting import Phase, Sitting
from autograder.web.student.finding import Edits, find, pages, sent
from autograder.web.student.home import score_so_far
from autograder.web.student.state import late_note, what_counts


class Unsent(BaseModel):
    edits: Edits


class Row(NamedTuple):
    label: str
    text: str
    note: str


@pages.get("/work/<name>/receipt")
def receipt(name: str) -> bytes:
    sitting = find(name)[1]
    if sitting.phase in (Phase.READY, Phase.OPEN):
        abort(redirect(url_for(".work", name=name)))
    about = {"rows": _rows(sitting), "so_far": score_so_far(sitting)}
    return caller().page("receipt.html", name=name, sitting=sitting, **about)


@pages.post("/work/<name>/unsent")
def unsent(name: str) -> tuple[dict[str, Any], int]:
    """Take what the browser still held at the end. It counts only if a person decides so."""
    me, asked, (served, sitting) = caller(), sent(Unsent), find(name)
    if sitting.phase is Phase.OPEN:
        return {}, 409
    if is_new := me.site.change(served, me.records, lambda current: current.keep_unsent(asked.edits)):
        mark_if_possible(sitting.exam, sitting.student)
    return {"new": is_new}, 200


def _rows(sitting: Sitting) -> list[Row]:
    if not sitting.boxes:
        return []
    counting, answers = what_counts(sitting), sitting.answers
    return [
        Row(label, text, late_note(sitting, text, counting.get(item)))
        for item, label in sitting.labels.items()
        for text in [answers.get(item, "")]
    ]
