"""A student's pages. No address names a student: each page is that of whoever is signed in."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from io import BytesIO
from typing import Annotated, Any, TypeVar

from flask import Blueprint, abort, redirect, request, send_file, url_for
from markupsafe import Markup
from pydantic import BaseModel, Field, ValidationError
from werkzeug import Response

from autograder.answers.kinds.written import MAX_LENGTH
from autograder.errors import AutograderError
from autograder.files import safe_name
from autograder.gradebook.term_grades import share_of, term_grade
from autograder.grading import Decide
from autograder.issuing.documents import Job
from autograder.record.decisions import Dispute, of_kind, open_disputes
from autograder.rendering import show_points, show_score
from autograder.web import workers
from autograder.web.course_files import Served
from autograder.web.guard import caller
from autograder.web.marks import grade_of, mark_at_once, marked_job, regrade
from autograder.web.preparing import issue_sheets, render_html, sheet_job, sheet_page
from autograder.web.readings import kinds_on, reading
from autograder.web.sitting import Phase, Sitting

MAX_EXPLANATION = 2000
MAX_REQUESTS_PER_ITEM = 3

Model = TypeVar("Model", bound=BaseModel)
Text = Annotated[str, Field(max_length=MAX_LENGTH)]

pages = Blueprint("student", __name__)


class Save(BaseModel):
    """`seen` is the time of the newest box that the page has. It gets back those that are newer."""

    sheet: str
    edits: dict[str, tuple[Text, Annotated[int, Field(ge=0, lt=2**53)]]] = {}
    seen: str = ""


def sent(model: type[Model]) -> Model:
    try:
        return model.model_validate_json(request.get_data())
    except ValidationError:
        abort(400, "The request is not what a sheet sends. Reload the page.")


@pages.get("/")
def home() -> bytes:
    me = caller()
    sittings = {served.name: _sitting_of(served) for served in me.site.files.all()}
    shown = {name: sitting for name, sitting in sittings.items() if sitting.phase is not Phase.HIDDEN}
    grades = {name: grade_of(each.exam, each.student) for name, each in shown.items() if each.shows_marks}
    scores = {
        name: show_score(grade.points, grade.max_points)
        for name, grade in grades.items()
        if grade and grade.points is not None
    }
    shares = {
        name: share for name, grade in grades.items() if (share := share_of(grade, is_due=True)) is not None
    }
    term = term_grade(me.course.settings, shares)
    return me.page(
        "home.html",
        term=term,
        points=show_points,
        sittings=shown,
        scores=scores,
        practice=bool(me.course.settings.practice),
    )


@pages.get("/work/<name>")
def work(name: str) -> bytes:
    me, (served, sitting) = caller(), _find(name)
    if sitting.phase is Phase.READY and sitting.time_limit:
        _questions(served, sitting)  # Any waiting happens here, where a page can try again by itself.
        return me.page("start.html", name=name, sitting=sitting)
    if sitting.phase is Phase.READY:
        sitting = _start(served, sitting)
    if sitting.phase is not Phase.OPEN:
        return _feedback(name, served, sitting) or receipt(name)
    sitting, questions = _questions(served, sitting)
    return me.page(
        "answering.html", name=name, sitting=sitting, questions=questions, state=_state(served, sitting)
    )


@pages.post("/work/<name>/start")
def start(name: str) -> Response:
    served, sitting = _find(name)
    if sitting.phase is Phase.READY:
        _start(served, sitting)
    return redirect(url_for(".work", name=name), 303)


@pages.post("/work/<name>/save")
def save(name: str) -> tuple[dict[str, Any], int]:
    """Store the edits, if there are any, and say how the sheet now stands. 409 means that none was stored."""
    me, asked = caller(), sent(Save)
    served = me.site.files.get(name) or _missing()

    def store(sitting: Sitting) -> Sitting:
        sitting.save(asked.sheet, asked.edits)
        return sitting

    sitting = me.site.change(served, me.records, store) if asked.edits else _sitting_of(served)
    sitting.move_to(me.connection.exam(served))
    if sitting.phase is Phase.HIDDEN:
        _missing()
    state = _state(served, sitting, asked.seen, asked.edits)
    return state, 200 if state["open"] and state["sheet"] == asked.sheet else 409


@pages.post("/work/<name>/hand-in")
def hand_in(name: str) -> Response:
    me, (served, sitting) = caller(), _find(name)
    me.site.change(served, me.records, Sitting.hand_in)
    with suppress(AutograderError):  # The work is in. The instructor hears of a fault when marking next.
        mark_at_once(sitting.exam, [sitting.student.key])
    return redirect(url_for(".receipt", name=name), 303)


@pages.get("/work/<name>/receipt")
def receipt(name: str) -> bytes:
    sitting = _find(name)[1]
    if sitting.phase in (Phase.READY, Phase.OPEN):
        abort(redirect(url_for(".work", name=name)))
    slots = sitting.exam.slots(sitting.sheet) if sitting.sheet and sitting.answers else []
    answers = {label: sitting.answers.get(item, "") for slot in slots for item, label in slot.labels.items()}
    return caller().page("receipt.html", name=name, sitting=sitting, answers=answers)


@pages.get("/work/<name>/sheet.pdf")
def sheet_pdf(name: str) -> Response:
    served, sitting = _find(name)
    if sitting.phase is Phase.READY and not sitting.time_limit:
        sitting = _start(served, sitting)
    if sitting.phase is not Phase.OPEN or sitting.sheet is None:
        _missing()
    return _pdf(sheet_job(sitting), name)


@pages.get("/work/<name>/feedback.pdf")
def feedback_pdf(name: str) -> Response:
    return _pdf(_released_job(*_find(name)) or _missing(), f"{name}-feedback")


@pages.post("/work/<name>/regrade")
def ask_for_regrade(name: str) -> Response:
    me, sitting = caller(), _find(name)[1]
    item, explanation = request.form.get("item", ""), request.form.get("explanation", "").strip()
    if not 0 < len(explanation.replace("\r\n", "\n")) <= MAX_EXPLANATION:
        abort(400, f"Explain your request, in at most {MAX_EXPLANATION} characters.")
    decide = Decide(sitting.exam, sitting.student.id)
    with me.course.record.transaction():
        if item not in _disputable(_find(name)[1]):
            abort(403, "You can't ask for a regrade of this part now.")
        decide.dispute(sitting.student, item, explanation)
        mark_at_once(sitting.exam, decide.touched)
    me.site.jobs.ask(regrade, name)
    return redirect(url_for(".work", name=name, _anchor=item), 303)


def _missing() -> Any:
    abort(404, "There is nothing here for you now.")


def _sitting_of(served: Served) -> Sitting:
    me = caller()
    return Sitting(me.connection.exam(served), me.records, me.site.clock())


def _find(name: str) -> tuple[Served, Sitting]:
    """What is hidden looks just like what does not exist."""
    served = caller().site.files.get(name) or _missing()
    sitting = _sitting_of(served)
    return (served, sitting) if sitting.phase is not Phase.HIDDEN else _missing()


def _start(served: Served, sitting: Sitting) -> Sitting:
    """The clock starts only once the questions are there to be shown."""
    me = caller()
    _questions(served, sitting)
    me.site.change(served, me.records, Sitting.start)
    return _sitting_of(served)


def _questions(served: Served, sitting: Sitting) -> tuple[Sitting, Markup]:
    me = caller()
    if sitting.sheet is None:
        me.wait_for(lambda: me.site.jobs.ask(issue_sheets, served.name))
        sitting = _sitting_of(served)
    page = sheet_page(served, sitting) if sitting.sheet else _missing()
    compressed = page.result() if page.done() else me.wait_for(lambda: page)
    return sitting, Markup(zlib.decompress(compressed).decode())


def _state(served: Served, sitting: Sitting, seen: str = "", edited: Iterable[str] = ()) -> dict[str, Any]:
    """All that the sheet's script is ever told. Times are in milliseconds."""
    news = [box for box in sitting.boxes.values() if box.at > seen or box.item in edited]
    kinds = kinds_on(served, sitting) if news else {}
    times = {"now": sitting.now, "deadline": sitting.deadline, "ends": sitting.ends}
    return {
        "open": sitting.phase is Phase.OPEN,
        "sheet": sitting.sheet.code if sitting.sheet and sitting.visits else "",
        "seen": max((box.at for box in news), default=seen),
        "boxes": {
            box.item: {
                "text": box.text,
                "edited": box.edited,
                "reading": reading(
                    kinds.get(box.item),
                    box.item,
                    box.text,
                    lambda name: served.assessment.entries[name].problem,
                ),
            }
            for box in news
        },
        **{name: time and round(time.timestamp() * 1000) for name, time in times.items()},
    }


def _released_job(served: Served, sitting: Sitting) -> Job | None:
    """The student's marked sheet, if they may see it. From then on they can't change their answers."""
    me = caller()
    job = marked_job(sitting.exam, sitting.student) if sitting.shows_marks else None
    if job and not sitting.saw_solution:
        me.site.change(served, me.records, Sitting.see_solution)
    return job


def _feedback(name: str, served: Served, sitting: Sitting) -> bytes | None:
    me, job = caller(), _released_job(served, sitting)
    if job is None:
        return None
    values = {
        "action": url_for(".ask_for_regrade", name=name),
        "proof": me.proof,
        "disputable": _disputable(sitting),
        "pending": _pending(sitting),
        "longest": MAX_EXPLANATION,
    }
    marked = me.wait_for(lambda: workers.submit(render_html, job, "web/feedback.html", values))
    # Only a student with an extension can have saved since the release, which marked all that was there.
    outdated = sitting.extensions and any(
        sitting.answers.get(item, "") != job.marks[item].answer
        for item, box in sitting.boxes.items()
        if not sitting.deadline or datetime.fromisoformat(box.at) <= sitting.deadline
    )
    return me.page("marked.html", name=name, sitting=sitting, marked=Markup(marked), outdated=outdated)


def _pending(sitting: Sitting) -> dict[str, str]:
    """The explanation of each request for a regrade that awaits an answer, by item."""
    return {dispute.item: dispute.reason for dispute in open_disputes(sitting.decisions)}


def _disputable(sitting: Sitting) -> set[str]:
    grade, until = grade_of(sitting.exam, sitting.student), sitting.exam.settings.regrade_deadline
    if (
        not sitting.shows_marks
        or grade is None
        or (until and sitting.now > sitting.exam.course.moment(until))
    ):
        return set()
    asked: list[str] = [each.item for each in of_kind(sitting.decisions, Dispute)]
    items: set[str] = {mark.item for mark in grade.marks if mark.max_points}
    return {item for item in items if asked.count(item) < MAX_REQUESTS_PER_ITEM} - _pending(sitting).keys()


def _pdf(job: Job, stem: str) -> Response:
    pdf = caller().wait_for(lambda: workers.submit(job.render, "pdf"))
    return send_file(BytesIO(pdf), as_attachment=True, download_name=f"{safe_name(stem)}.pdf")
