"""Checking a random sample of what a machine settled."""

from flask import request
from werkzeug import Response

from autograder.desk import BadEntry, Script, audit
from autograder.errors import counted
from autograder.grading import Decide
from autograder.web import forms
from autograder.web.desk.frame import DESK, decide_at_desk, marked_exam, page, pages
from autograder.web.guard import for_markers

AUDIT = f"{DESK}/audit"
_CARDS = 9


@pages.get(AUDIT)
@for_markers
def sample(name: str) -> bytes:
    exam = marked_exam(name)
    return page("audit.html", exam, answers=audit.sample(exam, _CARDS), tally=audit.tally(exam))


@pages.post(AUDIT)
@for_markers
def check_sample(name: str) -> Response:
    exam, cards = marked_exam(name), [each.split(" ") for each in request.form.getlist("card")[:_CARDS]]
    if not cards or not all(len(card) == 3 and card[0].isdecimal() and len(card[0]) < 13 for card in cards):
        raise forms.Refused("There is nothing to confirm. Reload the page.")

    def record(by: Decide) -> str:
        # All are read first, since one correction may move a later mark of the same student.
        answers = [(Script(exam, int(key)).answer(item), seen) for key, item, seen in cards]
        misread = 0
        with by.together():
            for answer, seen in answers:
                box = f"reading-{answer.student.key}-{answer.item}"
                try:
                    misread += audit.check(by, answer, request.form.get(box, answer.text), seen)
                except BadEntry as error:
                    raise forms.Refused(str(error), box) from error
        return f"{counted(len(cards), 'answer')} checked, and {misread or 'none'} corrected."

    return decide_at_desk(name, record)
