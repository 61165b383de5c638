"""Emails students their sheet, link or feedback. The job shows what it would send, and asks."""

from collections import Counter
from collections.abc import Sequence
from email.utils import parseaddr

from flask import Blueprint, request
from werkzeug import Response

from autograder import delivery
from autograder.course import links
from autograder.course.editing import editing
from autograder.course.exam import Exam
from autograder.course.settings import CourseSettings
from autograder.delivery import Mail, State
from autograder.delivery.addresses import is_address
from autograder.errors import counted
from autograder.parallel import Progress
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.deciding import exam_named
from autograder.web.instructor import edits, tasks
from autograder.web.instructor.outcomes import Outcome, Question

KINDS = {"feedback": "Their feedback", "sheet": "Their sheet", "link": "Their personal link"}
_BOXES = "host", "port", "sender", "user", "pause"

pages = Blueprint("mail", __name__, url_prefix="/instructor/assessments/<name>/mail")


@pages.get("")
def show(name: str) -> bytes:
    me = caller()
    return me.page(
        "instructor/mail.html",
        exam=exam_named(name),
        name=name,
        kinds=KINDS,
        server=me.course.settings.mail,
        tasks=tasks.recent(name, pages.name),
    )


@pages.post("/server")
def save_server(name: str) -> Response:
    typed = {box: request.form.get(box, "").strip() or None for box in _BOXES}
    if not typed["host"]:
        raise forms.Refused("Give the mail server's name, such as smtp.example.edu.", "host")
    if not is_address(parseaddr(typed["sender"] or "")[1]):
        raise forms.Refused("Give an address, such as Morgan Teague <mt@example.edu>.", "sender")
    numbers = {"port": edits.number("port", whole=True), "pause": edits.number("pause")}
    edit = editing(caller().course.folders.settings, lambda file: file.read(CourseSettings))
    with edits.faults_beside({("mail", box): box for box in _BOXES}), edit as draft:
        values = draft.file.parse().get("mail", {}) | typed | numbers
        draft.set("mail", {key: value for key, value in values.items() if value is not None})
    return forms.done("Saved.", undo=edits.undo_form(draft))


@pages.post("/preview")
def preview(name: str) -> Response:
    """The password is always typed: one from the server's environment must not go to a host that a form names."""
    form, course = request.form, caller().course
    if (what := form.get("what", "")) not in KINDS:
        raise forms.Refused("Choose what to send.", "what")
    if what == "link" and not links.remembered_url(course):
        raise forms.Refused("The links work on this computer only. Give the server's address under “Class”.")
    options = {"what": what, "again": form.get("again", "").strip(), "password": form.get("password", "")}
    return tasks.start(name, "Email", send_or_show, force="force" in form, **options)


def send_or_show(
    exam: Exam, progress: Progress, what: str, again: str, password: str, force: bool, send: bool = False
) -> Outcome:
    mail = Mail(exam, what, force=force)
    if send:
        count, *exceptions = _summary(mail.send(lambda: password, progress))
        return Outcome(count, exceptions)
    shown = mail.preview([again] if again else [], progress)
    lines = [*_summary(shown.outcomes), *mail.notes]
    if shown.letter is None:
        return Outcome("There is nothing to send.", lines)
    due = counted(sum(each.state is State.DUE for each in shown.outcomes), "message")
    text = "\n".join([*lines, "", "Nothing is sent yet. This is the first message:", "", str(shown.letter)])
    raise Question(text, {f"Send {due}": {"send": True}})


def _summary(outcomes: Sequence[delivery.Outcome]) -> list[str]:
    """The counts, and then each student who may be left without the message."""
    counts = ", ".join(f"{n} {state}" for state, n in Counter(each.state for each in outcomes).items())
    return [f"{counts or 'The class is empty'}."] + [
        f"{each.student}: {each.state}" + f" ({each.detail})" * (each.state is not State.UNSURE)
        for each in outcomes
        if each.state not in (State.DUE, State.SENT, State.BEFORE)
    ]
