"""The instructor's pages about the LMS: connecting it, who is who, and which grades have reached it."""

from collections import Counter
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from flask import Blueprint, abort, request, url_for
from werkzeug import Response

from autograder.course.exam import Exam
from autograder.errors import counted
from autograder.lti import courses, matching, people, registration
from autograder.lti.calls import LmsError, is_local
from autograder.lti.deep_links import link_name
from autograder.lti.grades import Due, Withheld
from autograder.lti.sending import fetch_columns
from autograder.lti.tool import Tool
from autograder.record import lms, lms_scores
from autograder.record.lms import LmsCourse
from autograder.record.lms_scores import Cell, State
from autograder.record.students import Standing, Student
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.listing import Listing

pages = Blueprint("lms", __name__, url_prefix="/instructor/lms")

_MOST_IN_A_FORM = 500


class Progress(StrEnum):
    FAILED = "failed"
    WAITING = "waiting"
    WITHHELD = "not to be sent yet"
    SENT = "sent"


class Row(NamedTuple):
    student: Student
    progress: Progress
    why: str
    cell: Cell | None = None


@pages.get("")
def home() -> bytes:
    me, tool = caller(), _tool()
    connected, platforms = courses.confirmed(tool), lms.platforms(tool.record)
    invitation = registration.current_invitation(tool)
    exams = caller().exams() if connected else {}
    return me.page(
        "instructor/lms.html",
        tool=tool,
        is_local=is_local(tool.url),
        invitation=invitation if invitation and not invitation.platform else None,
        expires=invitation and datetime.fromtimestamp(invitation.expires, UTC),
        platforms=platforms,
        connected=connected,
        asking={each: courses.code(tool, each) for each in lms.courses(tool.record) if not each.confirmed},
        servers=lambda each: sorted(courses.servers(platforms[each.platform], each)),
        doubts={each.key: matching.doubts(me.course, each)[:_MOST_IN_A_FORM] for each in connected},
        unlisted=people.unlisted(me.course, connected)[:_MOST_IN_A_FORM],
        progress={(name, exam): Counter(row.progress for row in _rows(exam)) for name, exam in exams.items()},
    )


@pages.post("/invite")
def invite() -> Response:
    current = registration.current_invitation(tool := _tool())
    if current and not current.platform and request.form.get("seen", type=float) != current.expires:
        raise forms.Refused("A colleague has just made this invitation. Replace it only if it is wrong.")
    with forms.about("site"):
        registration.invite(tool, request.form.get("site", ""))
    return forms.done("The invitation is ready. Send its address to the LMS's administrator.")


@pages.post("/courses/<int:key>/confirm")
def confirm(key: int) -> Response:
    lms.change_course(caller().course.record, _course(key).key, confirmed=True)
    _fetch(_course(key))  # The page shows any fault.
    return forms.done(f"{_course(key).title} is connected. You can now add assessments to it in the LMS.")


@pages.post("/courses/<int:key>/disconnect")
def disconnect(key: int) -> Response:
    lms.change_course(caller().course.record, _course(key).key, confirmed=False)
    text = f"{_course(key).title} is disconnected. Its students and their work stay here."
    return forms.done(text, undo=(url_for(".confirm", key=key), {}))


@pages.post("/courses/<int:key>/fetch")
def fetch(key: int) -> Response:
    if faults := _fetch(_connected(key)):
        raise forms.Refused(" ".join(faults))
    return forms.done("The roster and the columns are up to date.")


@pages.post("/courses/<int:key>/match")
def match(key: int) -> Response:
    """Each box holds a student's id, or says that the person is new or is left for later."""
    me, choices = caller(), dict[str, Student | None]()
    directory = me.course.directory()
    for box, value in request.form.items():
        if box.startswith("user:") and value.strip():
            with forms.about(box):
                is_new = value.strip().casefold() == "new"
                choices[box.removeprefix("user:")] = None if is_new else directory.find(value)
    count = matching.settle(me.course, _connected(key), choices)
    return forms.done(f"{counted(count, 'student is', 'students are')} matched.")


@pages.post("/remove")
def remove() -> Response:
    course, chosen = caller().course, request.form.getlist("student", int)
    with course.record.transaction():
        gone = [each for each in people.unlisted(course, courses.confirmed(_tool())) if each.key in chosen]
        if not gone:
            raise forms.Refused("Tick the students who have left.")
        for student in gone:
            people.set_standing(course, student.key, Standing.LEFT)
    return forms.done(
        f"{counted(len(gone), 'student has', 'students have')} left the class. Their work stays."
    )


@pages.get("/grades/<name>")
def grades(name: str) -> bytes:
    exam = caller().exams().get(name) or abort(404)
    rows = sorted(_rows(exam), key=lambda row: list(Progress).index(row.progress))
    listing = Listing(
        rows, lambda row: f"{row.student} {row.progress}", {"name": lambda row: row.student.sort_name}
    )
    counts = Counter(row.progress for row in rows)
    unlisted = {each.key for each in people.unlisted(exam.course, courses.confirmed(_tool()))}
    values = {"name": name, "exam": exam, "listing": listing, "counts": counts, "unlisted": unlisted}
    return caller().page("instructor/lms_grades.html", **values)


@pages.post("/grades/<name>/again")
def try_again(name: str) -> Response:
    """All that were refused, or else the one score that is to overwrite what the LMS has."""
    me, exam = caller(), caller().exams().get(name) or abort(404)
    only = request.form.get("overwrite", None, int)
    scores = [cell.score for cell in lms_scores.cells(exam.record, link_name(exam), exam.key)]
    with exam.record.transaction():
        for score in filter(None, scores):
            if only in (None, score.key):
                lms_scores.try_again(exam.record, score, overwrite=only is not None)
    me.site.sender.hurry()
    return forms.done("It will be sent in a moment. Reload this page to see how that went.")


def _tool() -> Tool:
    return Tool(caller().course)


def _course(key: int) -> LmsCourse:
    return next((each for each in lms.courses(caller().course.record) if each.key == key), None) or abort(404)


def _connected(key: int) -> LmsCourse:
    if not (found := _course(key)).confirmed:
        raise forms.Refused(f"{found.title} is not connected.")
    return found


def _fetch(lms_course: LmsCourse) -> list[str]:
    faults = []
    for task in people.fetch_roster, fetch_columns:
        try:
            task(_tool(), lms_course)
        except LmsError as error:
            faults.append(str(error))
    return list(dict.fromkeys(faults))


def _rows(exam: Exam) -> list[Row]:
    """Empty if the LMS has no column for the assessment."""
    cells, due = lms_scores.cells(exam.record, link_name(exam), exam.key), Due(exam)
    if not cells:
        return []
    students, placed = exam.course.directory().students, {cell.student for cell in cells}
    current = {key: each for key, each in students.items() if each.standing != Standing.LEFT}
    rows = [
        Row(students[cell.student], *_progress(cell, due), cell)
        for cell in cells
        if cell.student in current or cell.score
    ]
    why = "This student is not matched to anyone in an LMS course that has this column."
    return rows + [Row(each, Progress.FAILED, why) for key, each in current.items() if key not in placed]


def _progress(cell: Cell, due: Due) -> tuple[Progress, str]:
    score = cell.score
    if score and score.state is State.SENT and (score.run, score.is_final) == (cell.run, due.is_released):
        return Progress.SENT, ""
    if isinstance(mark := due.of(cell.student), Withheld):
        return Progress.WITHHELD, mark.value
    if score is None or not mark.is_in(score):
        return Progress.WAITING, ""
    by_state = {State.SENT: Progress.SENT, State.WAITING: Progress.WAITING}
    return by_state.get(score.state, Progress.FAILED), score.reason
