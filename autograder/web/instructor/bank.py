"""The bank of problems: searching it, previewing one, and adding it to an assessment."""

from functools import cache
from typing import NamedTuple
from urllib.parse import urlencode

from flask import Blueprint, request, url_for
from markupsafe import Markup
from werkzeug import Response

from autograder.authoring import Bank
from autograder.authoring.summary import Summary
from autograder.course import composing
from autograder.course.editing import editing
from autograder.course.folders import Folders
from autograder.course.materials import Materials
from autograder.course.settings import CourseSettings
from autograder.drawing import draw
from autograder.errors import AutograderError
from autograder.rendering import Cover, Document, Mode, Question
from autograder.web import forms
from autograder.web.caller import address_with, caller
from autograder.web.deciding import exam_named

pages = Blueprint("bank", __name__, url_prefix="/instructor/bank")


class Preview(NamedTuple):
    id: str
    seed: int
    mode: Mode
    html: Markup
    fault: str = ""


@pages.get("")
def show() -> bytes:
    """`to` names the assessment that is being filled, and `title` one that its first problem will start."""
    me, asked = caller(), request.args
    materials, topic = Materials(me.course.folders), asked.get("topic", "")
    words = asked.get("q", "").casefold().split()
    found = sorted(materials.summaries(words), key=lambda each: -_closeness(each, words))
    topics = sorted({each.topic for each in materials.summaries()})
    wanted = {"": (True, False), "yes": (True,), "no": (False,)}.get(asked.get("software", ""), ())
    found = [each for each in found if topic in ("", each.topic) and each.software in wanted]
    target = exam_named(asked["to"]) if asked.get("to") else None
    return me.page(
        "instructor/bank.html",
        asked=asked,
        found=found,
        topics=topics,
        broken=list(materials.bank.broken.values()),
        preview=_preview(asked.get("problem") or (found[0].id if found else "")),
        target=target,
        used={entry.authored.id for entry in target.assessment.entries.values()} if target else set(),
        assessments=me.site.files.titles(),
        practice=me.course.settings.practice,
        address_with=address_with,
    )


@pages.post("/practice")
def practise() -> Response:
    folders, is_offered = caller().course.folders, "offer" in request.form
    problem = Bank(folders.problems)[request.form.get("problem", "")]
    with editing(folders.settings, lambda file: file.read(CourseSettings)) as draft:
        others = [id for id in draft.file.read(CourseSettings).practice if id != problem.id]
        draft.set("practice", others + [problem.id] * is_offered or None)
    text = f"Students can {'now' if is_offered else 'no longer'} practise “{problem.title}”."
    return forms.done(text, _same_search(problem.id, request.form.get("to", "")))


@pages.post("/add")
def add() -> Response:
    me, form = caller(), request.form
    problem = Materials(me.course.folders).bank[form.get("problem", "")]
    if name := form.get("to"):
        with composing.editing_assessment(exam := exam_named(name)) as draft:
            composing.add_problem(draft, problem.id)
        title = exam.settings.title
    else:
        title = form.get("title", "").strip() or "New assessment"
        name = composing.start(me.course, title, problem.id).stem
    return forms.done(f"“{problem.title}” was added to {title}.", _same_search(problem.id, name))


def _same_search(problem: str, to: str) -> str:
    search = {key: request.form.get(key) for key in ("q", "topic", "software")}
    query = {key: value for key, value in (search | {"to": to, "problem": problem}).items() if value}
    return f"{url_for('.show')}?{urlencode(query)}"


def _closeness(problem: Summary, words: list[str]) -> int:
    """A word counts for more in a title than in a problem's text."""
    return sum(
        word in part.casefold() for word in words for part in (problem.id, problem.title, problem.topic)
    )


def _preview(id: str) -> Preview | None:
    if not id:
        return None
    me, seed = caller(), abs(request.args.get("seed", 0, int))
    mode = Mode.SOLUTION if request.args.get("show") == Mode.SOLUTION else Mode.SHEET
    try:
        html = me.in_worker(_rendered, me.course.folders, id, seed, mode)
    except AutograderError as error:
        return Preview(id, seed, mode, Markup(), str(error))
    return Preview(id, seed, mode, Markup(html))


def _rendered(folders: Folders, id: str, seed: int, mode: Mode) -> str:
    materials = _materials(folders)
    question = Question.alone(draw(Bank(folders.problems)[id], seed))
    document = Document(mode, Cover(id, file_stem="preview"), [question])
    return materials.renderer.html(document, f"{mode}.html", layout="web/questions_only.html")


_materials = cache(Materials)  # Its templates are compiled once. A new `Bank` sees an edited problem.
