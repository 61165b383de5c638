"""Every form takes effect once, and the page that follows says so or shows the error beside its box.

A view for a form ends with `done`, or raises `Refused`. Either way the browser is sent on to a page that
it can reload. The same form, sent again with the same contents, gets the first answer and changes nothing.
A restart forgets those answers, so a form from before it comes back to be checked, unless its view is `repeatable`.
"""

import re
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import wraps
from hashlib import file_digest, sha256
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flask import make_response, redirect, request
from werkzeug import Response
from werkzeug.exceptions import BadRequest

from autograder.errors import AutograderError, worded
from autograder.record.students import Student
from autograder.web import notices
from autograder.web.caller import SAID, caller
from autograder.web.notices import Notice, Refusal
from autograder.web.remedies import WORDING

View = TypeVar("View", bound=Callable[..., Any])

_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")


class Refused(BadRequest):
    """The form was not applied. Whoever sent it reads the message, so it must give no key away."""

    def __init__(self, message: str, box: str = "") -> None:
        super().__init__(message)
        self.box = box


@contextmanager
def about(box: str) -> Iterator[None]:
    """Show an `AutograderError` of the block beside this box."""
    try:
        yield
    except AutograderError as error:
        raise Refused(str(error), box) from error


def student_in(box: str) -> Student:
    """The student whom a box names, by an identifier or as lists show them."""
    with about(box):
        return caller().course.directory().find_as_shown(request.form.get(box, "").strip())


def done(
    text: str,
    to: str = "",
    *,
    undo: tuple[str, Mapping[str, str]] | None = None,
    links: Mapping[str, str] | None = None,
    notes: Sequence[str] = (),
) -> Response:
    """Go on to a page that says what was done: by default, the one that the form was on."""
    return _saying(Notice(text, undo, links or {}, tuple(notes)), to or form_page() or caller().home)


def form_page(field: str = "back") -> str:
    """The address of the page that the form was on, if it names one of ours."""
    back = request.form.get(field, "")
    return back if _OWN_PAGE.fullmatch(back) else ""


def repeatable(view: View) -> View:
    """For a view that knows from the record whether its form was applied before. Put it below the route."""
    vars(view)["is_repeatable"] = True
    return view


def refuse_after_restart() -> None:
    if request.form.get("run", notices.SERVER_RUN) != notices.SERVER_RUN:
        raise Refused(
            "The server was restarted after this page was opened, so nothing was done just now. "
            "If you had not sent this before, send it again."
        )


def once(view: Callable[..., Any]) -> Callable[..., Any]:
    """The application wraps every view in this."""

    @wraps(view)
    @worded(WORDING)
    def guarded(**arguments: Any) -> Any:
        if request.method != "POST" or "once" not in request.form:
            return view(**arguments)
        me, mine = caller(), Future[Response]()
        if (first := me.gate.answers.first(key := (me.token, _contents()), mine)) is not mine:
            return _copy(first.result() if first.done() else me.wait_for(lambda: first))
        try:
            response = _answer(view, arguments)
        except BaseException as error:
            me.gate.answers.forget(key)
            mine.set_exception(error)
            raise
        if response.status_code != 303:  # A page or a file, which changed nothing.
            me.gate.answers.forget(key)
            response.direct_passthrough = False
        mine.set_result(_copy(response))
        return response

    return guarded


def _answer(view: Callable[..., Any], arguments: Mapping[str, Any]) -> Response:
    try:
        if not getattr(view, "is_repeatable", False):
            refuse_after_restart()
        return make_response(view(**arguments))
    except (Refused, AutograderError) as error:
        if not form_page() or not (isinstance(error, Refused) or caller().staff):
            raise
        text, box = (error.description or "", error.box) if isinstance(error, Refused) else (str(error), "")
        return _saying(Refusal(text, request.form.get("form", ""), box, request.form.copy()), form_page())


def _saying(said: Notice | Refusal, address: str) -> Response:
    me, id, parts = caller(), secrets.token_hex(6), urlsplit(address)
    me.gate.said.first((me.token, id), said)
    return redirect(parts._replace(query=f"{parts.query}&{SAID}={id}".lstrip("&")).geturl(), 303)


def _contents() -> bytes:
    digest = sha256(ascii([request.full_path, *request.form.lists()]).encode())
    for _, file in request.files.items(multi=True):
        digest.update(ascii(file.filename).encode() + file_digest(file.stream, "sha256").digest())  # type: ignore[call-overload]
        file.stream.seek(0)
    return digest.digest()


def _copy(response: Response) -> Response:
    return Response(response.get_data(), response.status, response.headers.copy())
