"""Practice on the problems that course.toml lists. It is marked at once, and nothing of it is recorded."""

import json
import secrets
from functools import lru_cache, partial
from typing import Any

from flask import Blueprint, abort, redirect, url_for
from markupsafe import Markup
from pydantic import BaseModel
from werkzeug import Response

from autograder.answers import Question as Asked
from autograder.authoring import Frozen, Problem, Variant
from autograder.course.folders import Folders
from autograder.course.materials import Materials
from autograder.drawing import draw, pin
from autograder.marking import mark
from autograder.markup import plain_text
from autograder.record import Record, issued
from autograder.record.items import Item
from autograder.rendering import Cover, Document, Marked, Mode, Question, show_score
from autograder.web.caller import caller
from autograder.web.readings import Reading, reading, typed_kinds
from autograder.web.student.finding import Text, sent
from autograder.web.student.hints import Hints, hints_of

_TRIES = 30
_TAKEN = "These numbers are now part of graded work. Choose a new variant."
_VARIANT = "/<id>/<int(max=1000000000000):number>"

pages = Blueprint("practice", __name__, url_prefix="/practice")


class Typed(BaseModel):
    answers: dict[str, Text]


@pages.get("")
def problems() -> bytes:
    me = caller()
    titles = me.in_worker(_titles, me.course.folders, me.course.settings.practice)
    return me.page("practice_list.html", titles=titles)


@pages.get("/<id>")
def new(id: str) -> Response:
    for _ in range(_TRIES):
        if _unissued(id, number := secrets.randbelow(10**12)):
            return redirect(url_for(".attempt", id=id, number=number))
    return abort(404, "This problem has no variant left that is not part of graded work.")


@pages.get(_VARIANT)
def attempt(id: str, number: int) -> bytes | Response:
    """The browser keeps the answers, and asks for the marks again after a reload."""
    me = caller()
    if (frozen := _unissued(id, number)) is None:
        return redirect(url_for(".new", id=id), 303)
    html, hints = me.in_worker(_render, me.course.folders, frozen)
    return me.page("practising.html", id=id, number=number, question=Markup(html), hints=hints)


@pages.post(f"{_VARIANT}/mark")
def marked(id: str, number: int) -> dict[str, str]:
    me, typed, frozen = caller(), sent(Typed).answers, _unissued(id, number) or abort(404, _TAKEN)
    answers = {step: typed.get(Item.of(id, step), "") for step in frozen["key"]}
    return {"html": me.in_worker(_render_marked, me.course.folders, frozen, answers)}


@pages.post(f"{_VARIANT}/read")
def read(id: str, number: int) -> dict[str, Reading]:
    answers, frozen = sent(Typed).answers, _unissued(id, number) or abort(404, _TAKEN)
    kinds, folders = typed_kinds(id, frozen), caller().course.folders

    def question(step: str) -> Asked:
        return Variant.thaw(_problem(folders, id), frozen, unsolved=True).question(step)

    return {
        item: reading(kinds.get(Item(item)), text, partial(question, Item(item).step))
        for item, text in answers.items()
    }


def _unissued(id: str, number: int) -> Frozen | None:
    """The student's variant of this number, unless graded work has the same data."""
    me = caller()
    if id not in me.course.settings.practice:
        abort(404, "That problem is not on offer for practice.")
    record, assessments = me.course.record, [served.assessment for served in me.site.files.all()]
    seed = int.from_bytes(record.keyed_hash("practice", me.records[0].key, id, number)[:16])
    frozen = _drawn(me.course.folders, id, seed)
    entries = (entry for assessment in assessments for entry in assessment.entries.values())
    pinned = (e for e in entries if e.problem.id == id and e.settings.given is not None)
    taken = [pin(entry.problem, entry.settings.given or {}).given for entry in pinned]
    taken += _issued(record, id, issued.newest_variant(record))
    # What was issued lacks any default that the problem gained since.
    return None if any(given.items() <= frozen["given"].items() for given in taken) else frozen


_issued_data: dict[tuple[object, str], tuple[object, list[dict[str, Any]]]] = {}


def _issued(record: Record, id: str, newest: int | None) -> list[dict[str, Any]]:
    """The data of every variant of the problem that was ever issued. It is read again when there are more."""
    known = _issued_data.get((record.path, id))
    if known is None or known[0] != newest:
        known = _issued_data[record.path, id] = newest, issued.given_data(record, id)
    return known[1]


@lru_cache(maxsize=2048)
def _drawn(folders: Folders, id: str, seed: int) -> Frozen:
    return caller().in_worker(_draw, folders, id, seed)


# These run in a worker.


@lru_cache(maxsize=1)
def _materials(folders: Folders) -> Materials:
    return Materials(folders)


def _problem(folders: Folders, id: str) -> Problem:
    return Materials(folders).bank[id]


def _titles(folders: Folders, ids: list[str]) -> dict[str, str]:
    return {id: plain_text(_problem(folders, id).title) for id in ids}


def _draw(folders: Folders, id: str, seed: int) -> Frozen:
    frozen: Frozen = json.loads(json.dumps(draw(_problem(folders, id), seed).freeze()))
    return frozen


def _question(folders: Folders, frozen: Frozen) -> Question:
    return Question.alone(Variant.thaw(_problem(folders, frozen["problem"]), frozen))


def _render(folders: Folders, frozen: Frozen) -> tuple[str, Hints]:
    question, renderer = _question(folders, frozen), _materials(folders).renderer
    html = renderer.html(Document(Mode.SHEET, Cover("Practice"), [question]), "web/sheet.html", practice=True)
    return html, hints_of(renderer, question.variant, question.letters)


def _render_marked(folders: Folders, frozen: Frozen, answers: dict[str, str]) -> str:
    question, renderer = _question(folders, frozen), _materials(folders).renderer
    variant = question.variant
    marks = {}
    for step, result in mark(variant, answers).items():
        most = question.points[step]
        reason = "Compare it with the model answer." if result.verdict == "review" else result.reason
        marks[step] = Marked(answers[step], result.verdict, result.credit * most, most, reason)
    earned = sum((each.points for each in marks.values()), 0 * question.total)
    cover = Cover("Practice", score=show_score(earned, question.total))
    marked = Question(1, question.name, variant, question.points, marks)
    return renderer.html(Document(Mode.FEEDBACK, cover, [marked]), "web/feedback.html")
