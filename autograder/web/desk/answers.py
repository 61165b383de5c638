"""One answer at a time, going through a question or through a student's sheet."""

from dataclasses import replace

from flask import abort, redirect, request, url_for
from markupsafe import Markup
from werkzeug import Response

from autograder.course.exam import Exam
from autograder.desk import Answer, Judgement, Script, pictures, progress, settle
from autograder.errors import counted
from autograder.grading import Decide
from autograder.record import current, deciders, waiting
from autograder.record.cases import CaseKind
from autograder.record.items import Item
from autograder.rendering import show_points
from autograder.web.caller import caller
from autograder.web.deciding import exam_named
from autograder.web.desk.frame import (
    DESK,
    SHORTCUTS,
    called,
    dealer,
    decide_at_desk,
    item_named,
    marked_exam,
    marker,
    page,
    pages,
)
from autograder.web.guard import for_markers
from autograder.web.marks import marked_job

ANSWER = f"{DESK}/students/<int:key>/<item>"
_COMMENTS_OFFERED = 50


@pages.get(f"{DESK}/questions/<item>/next")
@for_markers
def next_answer(name: str, item: str) -> Response:
    exam = marked_exam(name)
    return redirect(_next_waiting(exam, item_named(exam, item), request.args.get("after", 0, int)))


@pages.get(ANSWER)
@for_markers
def answer(name: str, key: int, item: str) -> bytes:
    exam = marked_exam(name)
    shown = Script(exam, key).answer(item)
    holder = dealer().holders(exam, marker(), shown.item).get(key)
    dealer().hold(exam, marker(), shown.item, [key, *shown.equals])
    place = current.place_among(exam.record, exam.key, shown.item, key)
    left = waiting.count(exam.record, exam.key, shown.item)
    previous, following = _on_sheet(shown) if _is_by_sheet() else _in_class(shown, place)
    return page(
        "answer.html",
        exam,
        answer=shown,
        question=progress.Question(shown.item, shown.mark.label, place.students, left),
        holder=holder,
        returned=_as_returned(shown) if shown.waits_as(CaseKind.DISPUTE) and shown.pages else "",
        by="sheet" if _is_by_sheet() else None,
        previous=previous,
        following=following,
        comments=deciders.comments(exam.record, exam.key, shown.item, _COMMENTS_OFFERED),
    )


@pages.post(ANSWER)
@for_markers
def mark(name: str, key: int, item: str) -> Response:
    exam, form = marked_exam(name), request.form
    shown = Script(exam, key).answer(item)
    entered = Judgement(
        form.get("points", "").strip(), form.getlist("rubric"), form.get("comment"), form.get("reading")
    )
    if shortcut := SHORTCUTS.get(form.get("action", "")):
        entered = shortcut(entered, shown)

    def record(by: Decide) -> str:
        count = settle(by, shown, entered, seen=form.get("seen") or "unseen", equals="equals" in form)
        mark, which = Script(exam, key).answer(item).mark, f"{called(shown.student)}, {shown.mark.label}"
        outcome = f"{show_points(mark.points)} of {show_points(mark.max_points)}"
        if not count:
            return f"{which} stays at {outcome}."
        return f"{which}: {outcome}" + f", as for {counted(count - 1, 'equal answer')}" * (count > 1) + "."

    def onward() -> str:
        if _is_by_sheet():
            return _on_sheet(shown)[1] or url_for(".sheet", name=name, key=key)
        if shown.findings:
            return _next_waiting(exam, shown.item, key)
        place = current.place_among(exam.record, exam.key, shown.item, key)
        return _in_class(shown, place)[1] or url_for(".question", name=name, item=item)

    return decide_at_desk(name, record, onward)


@pages.get(f"{DESK}/students/<int:key>")
@for_markers
def sheet(name: str, key: int) -> bytes:
    exam = marked_exam(name)
    return page("sheet.html", exam, script=Script(exam, key))


@pages.get(f"{DESK}/pictures/<int:key>")
@for_markers
def picture(name: str, key: int) -> Response:
    content, kind = pictures.content(exam_named(name), key, request.args.get("of", "")) or abort(404)
    return Response(content, mimetype=kind)


def _as_returned(shown: Answer) -> Markup:
    """The marked page that the student saw, if the answer is on one."""
    job = marked_job(shown.exam, shown.student)
    own = tuple(page for page in job.cover.script if shown.item in page.places) if job else ()
    if not (job and own):
        return Markup()
    job = replace(job, cover=replace(job.cover, script=own))
    values = {"in_question": shown.item}
    return Markup(caller().in_worker(job.html, "web/desk/returned.html", values))


def _is_by_sheet() -> bool:
    return request.args.get("by") == "sheet"


def _next_waiting(exam: Exam, item: Item, after: int) -> str:
    """The next answer that nobody else holds, or else the overview."""
    left, name = waiting.students(exam.record, exam.key, item), exam.path.stem
    for key in dealer().deal(exam, marker(), item, left, after):
        return url_for(".answer", name=name, key=key, item=item)
    return url_for(".overview", name=name, left=item)


def _on_sheet(shown: Answer) -> list[str]:
    """The addresses of the parts before and after it, where there are such."""
    items, name = ["", *shown.script.answers, ""], shown.exam.path.stem
    place = items.index(shown.item)
    return [
        item and url_for(".answer", name=name, key=shown.student.key, item=item, by="sheet")
        for item in (items[place - 1], items[place + 1])
    ]


def _in_class(shown: Answer, place: current.Place) -> list[str]:
    """The addresses of the answers before and after it, waiting or not."""
    name, near = shown.exam.path.stem, (place.previous, place.following)
    return [url_for(".answer", name=name, key=key, item=shown.item) if key else "" for key in near]
