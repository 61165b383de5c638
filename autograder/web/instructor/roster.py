"""The class: uploading its roster after a preview, and the students' links."""

import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, abort, redirect, request, send_file, url_for
from werkzeug import Response

from autograder.course import links
from autograder.course.course import Course
from autograder.course.roster import RosterChanges, import_roster, merge_students
from autograder.errors import AutograderError, counted
from autograder.record import rosters
from autograder.record.students import Standing
from autograder.tables import MAX_BYTES
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.instructor import tasks, uploads
from autograder.web.listing import Listing

ROLES = {"id": "Id", "name": "Name", "first_name": "First name", "last_name": "Last name", "email": "Email",
         "login": "Login", "section": "Section"}  # fmt: skip

pages = Blueprint("roster", __name__, url_prefix="/instructor/class")


class Reading(NamedTuple):
    """How a roster's file is to be read."""

    columns: dict[str, str]
    add: bool
    force: bool

    @classmethod
    def of(cls, typed: Mapping[str, str]) -> "Reading":
        columns = {role: heading for role in ROLES if (heading := typed.get(f"{role}_column", "").strip())}
        return cls(columns | ({"name": ""} if "unnamed" in typed else {}), "add" in typed, "force" in typed)


@pages.get("")
def show() -> bytes:
    me, shown = caller(), request.args.get("show", "")
    everyone = [each for each in me.course.directory().students.values() if each.merged_into is None]
    enrolled = [each for each in everyone if each.standing != Standing.LEFT]
    listed = [each for each in everyone if each.standing == Standing.LEFT] if shown == "left" else enrolled
    orders = {
        "name": lambda each: each.sort_name.casefold(),
        "id": lambda each: each.id,
        "section": lambda each: each.section,
    }
    return me.page(
        "instructor/roster.html",
        everyone=everyone,
        enrolled=len(enrolled),
        listing=Listing(listed, lambda each: f"{each} {each.email} {each.section}", orders),
        shown=shown,
        public_url=links.remembered_url(me.course),
        most_bytes=MAX_BYTES,
    )


@pages.post("/upload")
def upload() -> Response:
    (path, *_) = uploads.save_all("file", _folder(id := secrets.token_hex(8)))
    if path.stat().st_size > MAX_BYTES:
        path.unlink()
        raise forms.Refused(f"A roster may have {MAX_BYTES // 10**6} MB at most.", "file")
    return redirect(url_for(".preview", id=id), 303)


@pages.get("/uploads/<id>")
def preview(id: str) -> bytes:
    me, path, reading = caller(), _uploaded(id), Reading.of(request.args)
    seen = rosters.count(me.course.record)
    try:
        changes, size = me.on_course(_rehearse, path, reading)
        fault = ""
    except AutograderError as error:
        changes, size, fault = RosterChanges(), 0, str(error)
    values = {"file": path.name, "reading": reading, "roles": ROLES, "seen": seen, "size": size}
    return me.page(
        "instructor/roster_preview.html", id=id, changes=changes, fault=fault, asked=request.args, **values
    )


@pages.post("/uploads/<id>")
def confirm(id: str) -> Response:
    me, path, form = caller(), _uploaded(id), request.form
    changes = me.on_course(_import, path, Reading.of(form), form.get("seen", type=int))
    shutil.rmtree(path.parent, ignore_errors=True)
    size = counted(len(me.course.students()), "student")
    onward = {} if me.site.files.all() else {"Next, make an assessment": url_for("problems.new")}
    text = f"{len(changes.added)} added and {len(changes.left)} left. The class has {size}."
    return forms.done(text, url_for(".show"), links=onward or {"Go to the assessments": me.home})


@pages.get("/links.csv")
def all_links() -> Response:
    return send_file(links.write_links(caller().course), as_attachment=True)


@pages.post("/address")
def address() -> Response:
    me = caller()
    with forms.about("address"):
        links.remember_url(me.course, request.form.get("address", ""))
    return forms.done("The links now have that address. If its path is new, the server needs a restart.")


@pages.post("/link")
def one_link() -> Response:
    course, student = caller().course, forms.student_in("student")
    if renewed := "renew" in request.form:
        links.revoke(course, student)
    text = (
        f"The old link of {student} no longer works. Send them this one:"
        if renewed
        else f"The link of {student}:"
    )
    return forms.done(text, notes=[links.link(course, student)])


@pages.post("/merge")
def merge() -> Response:
    keep, other = forms.student_in("keep"), forms.student_in("other")
    return forms.done(
        f"The work of {other} now counts for {merge_students(caller().course, keep.id, other.id)}."
    )


def _folder(id: str) -> Path:
    return tasks.scratch_folder() / f"roster-{id if id.isalnum() else abort(404)}"


def _uploaded(id: str) -> Path:
    gone = "That roster has been imported already, or the server was restarted. See who is in the class under “Class”."
    return next(_folder(id).glob("*"), None) or abort(404, gone)


def _rehearse(course: Course, path: Path, reading: Reading) -> tuple[RosterChanges, int]:
    with course.record.rehearsal():
        return import_roster(course, path, **reading._asdict()), len(course.students())


def _import(course: Course, path: Path, reading: Reading, seen: int | None) -> RosterChanges:
    with course.record.transaction():
        if seen != rosters.count(course.record):
            raise AutograderError(
                "Another roster was imported meanwhile. Look again at what this one would do."
            )
        return import_roster(course, path, **reading._asdict())
