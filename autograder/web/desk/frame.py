"""What the desk's pages share."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, abort, current_app, request, url_for
from werkzeug import Response

from autograder.course.exam import Exam
from autograder.desk import BadEntry, Dealer, Judgement, progress
from autograder.grading import Decide, is_graded
from autograder.grading.freshness import can_mark_singly
from autograder.grading.points.rubrics import signed
from autograder.record import waiting
from autograder.record.cases import Case, CaseKind
from autograder.record.items import Item
from autograder.record.staff import Staff
from autograder.record.students import Student
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.deciding import decide, exam_named, mark_now
from autograder.web.desk.showing import Shown

DESK = "/assessments/<name>/desk"
NAMES_COOKIE = "desk-names"
SHORTCUTS = {"full": Judgement.full, "nothing": Judgement.nothing, "key": Judgement.as_the_key}

pages = Blueprint("desk", __name__, url_prefix="/instructor")


def dealer() -> Dealer:
    """Each running server has one."""
    found: Dealer = current_app.extensions.setdefault("dealer", Dealer())
    return found


def marker() -> Staff:
    return caller().staff or abort(403)


def marked_exam(name: str) -> Exam:
    """The assessment, marked again first if something changed for the whole class."""
    exam = exam_named(name)
    if is_graded(exam) and not can_mark_singly(exam):
        mark_now(name)
    return exam


def item_named(exam: Exam, item: str) -> Item:
    return Item.named(item) if item in progress.items(exam) else abort(404, "There is no such question.")


def may_decide(case: Case) -> bool:
    """Markers take the cases that need only a look at the student's pages."""
    return caller().is_instructor or case.kind in (CaseKind.EXTRA, CaseKind.MISSING)


def open_cases(exam: Exam) -> list[Case]:
    """Those that are not about one answer, and that the caller may decide."""
    return list(filter(may_decide, waiting.other_cases(exam.record, exam.key)))


def decide_at_desk(
    name: str, action: Callable[[Decide], str], onward: Callable[[], str] = forms.form_page
) -> Response:
    marked_exam(name)
    try:
        return decide(name, action, onward)
    except BadEntry as error:
        raise forms.Refused(str(error), error.field) from error


def shows_names() -> bool:
    return NAMES_COOKIE in request.cookies


def called(student: Student) -> str:
    return str(student) if shows_names() else f"Student {student.key}"


def page(template: str, exam: Exam, **values: Any) -> bytes:
    me, name = caller(), exam.path.stem

    def to(endpoint: str, **arguments: Any) -> str:
        return url_for(f"desk.{endpoint}", name=name, **arguments)

    helpers = {"to": to, "called": called, "signed": signed, "show": Shown(me.site.renderer.html_setter)}
    return me.page(f"desk/{template}", exam=exam, name=name, shows_names=shows_names(), **helpers, **values)
