"""Many short answers to one question at once."""

from flask import redirect, request, url_for
from werkzeug import Response

from autograder.course.exam import Exam
from autograder.desk import Answer, Changed, Judgement, Script, settle
from autograder.desk.entries import BadEntry
from autograder.errors import counted
from autograder.grading import Decide
from autograder.record import waiting
from autograder.record.items import Item
from autograder.web import forms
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

GRID = f"{DESK}/questions/<item>/grid"
_CARDS, _LONGEST = 9, 160


@pages.get(GRID)
@for_markers
def grid(name: str, item: str) -> bytes | Response:
    """Its address names the students, so that a reload or an undo shows the same ones."""
    exam = marked_exam(name)
    question = item_named(exam, item)
    if not (keys := _students()):
        return redirect(_next_grid(exam, question, request.args.get("after", 0, int)))
    answers = [Script(exam, key).answer(item) for key in keys]
    dealer().hold(exam, marker(), question, {*keys}.union(*(each.equals for each in answers)))
    left = waiting.count(exam.record, exam.key, question)
    return page("grid.html", exam, answers=answers, left=left, students=request.args["students"])


@pages.post(GRID)
@for_markers
def mark_grid(name: str, item: str) -> Response:
    exam, keys = marked_exam(name), _students()
    seen = dict(each.partition(":")[::2] for each in request.form.getlist("chosen"))

    def record(by: Decide) -> str:
        answers = [Script(exam, key).answer(item) for key in keys if str(key) in seen]
        if changed := [called(each.student) for each in answers if each.seen != seen[str(each.student.key)]]:
            raise Changed(
                f"Not recorded: something changed for {', '.join(changed)} since this was shown, so that is "
                "no longer ticked. Press the key again for the others."
            )
        if not answers:
            raise forms.Refused("Tick one answer or more.")
        return f"{counted(sum(_settle(by, each) for each in answers), 'answer')} marked."

    return decide_at_desk(name, record, lambda: _next_grid(exam, Item.named(item), keys[-1]))


def _settle(by: Decide, answer: Answer) -> int:
    form, box = request.form, f"reading-{answer.student.key}"
    entered = Judgement(form.get("points", "").strip(), None, form.get("comment") or None, form.get(box))
    shortcut = SHORTCUTS.get(form.get("action", ""))
    try:
        return settle(by, answer, shortcut(entered, answer) if shortcut else entered, equals=True)
    except BadEntry as error:
        is_own = error.field == "reading" or (error.field == "points" and box in form and not entered.points)
        raise forms.Refused(str(error), box if is_own else error.field) from error


def _students() -> list[int]:
    keys = request.args.get("students", "").split("-")[:_CARDS]
    return [int(key) for key in dict.fromkeys(keys) if key.isdecimal() and len(key) < 13]


def _next_grid(exam: Exam, item: Item, after: int) -> str:
    short, name = waiting.with_short_answers(exam.record, exam.key, item, _LONGEST), exam.path.stem
    if keys := dealer().deal(exam, marker(), item, short, after, _CARDS):
        return url_for(".grid", name=name, item=item, students="-".join(map(str, keys)))
    return url_for(".overview", name=name, left=item)
