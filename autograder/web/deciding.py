"""How the staff's pages record decisions: in one transaction with the marks that they move, and with an undo."""

import re
from collections.abc import Callable
from typing import Any

from flask import abort, url_for
from werkzeug import Response

from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.grading import Decide, is_graded
from autograder.record import changes
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.marks import mark_at_once, regrade

# Marking more would keep students' saves waiting, so it follows the transaction.
_MOST_AT_ONCE = 20


def exam_named(name: str) -> Exam:
    me = caller()
    return me.connection.exam(me.site.files.get(name) or abort(404, "There is no such assessment."))


def decide(
    name: str, action: Callable[[Decide], str], onward: Callable[[], str] = forms.form_page
) -> Response:
    """Record the action's decisions, and mark those whom they touch.

    The action returns what to say. `onward` gives the page that says it, once the marks are new.
    """
    me, exam = caller(), exam_named(name)
    by, notes = Decide(exam, me.staff or ""), []
    with by.together():
        text = action(by)
        left = [key for key in by.touched if changes.is_unmarked(exam.record, exam.key, [key])]
        is_marked = len(left) <= _MOST_AT_ONCE and mark_at_once(exam, left)
    if is_graded(exam) and is_marked:
        me.site.jobs.ask_soon(regrade, name)  # The files follow.
    elif is_graded(exam):
        try:
            mark_now(name)
        except AutograderError as error:
            notes.append(f"It is on record, but the marks are not up to date. {error}")
    return forms.done(text, onward(), undo=undo_form(name, *by.made) if by.made else None, notes=notes)


def undo_form(name: str, *made: int) -> tuple[str, dict[str, str]]:
    """It takes these decisions back, and returns to the page on which they were made."""
    return url_for("instructor.undo", name=name), {
        "decisions": f"{made[0]}-{made[-1]}",
        "to": forms.form_page(),
    }


def made_in(numbers: str) -> range:
    found = re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", numbers)
    return range(int(found[1]), int(found[2]) + 1) if found else range(0)


def mark_now(name: str) -> None:
    me = caller()
    me.wait_for(lambda: me.site.jobs.ask(regrade, name))


def marking_state(name: str) -> dict[str, Any]:
    """Whether the assessment is being marked, or why it last could not be."""
    latest = caller().site.jobs.latest(regrade, name)
    busy = bool(latest and not latest.done())
    return {"marking": busy, "fault": latest.exception() if latest and not busy else None}
