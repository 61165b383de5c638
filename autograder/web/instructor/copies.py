"""Copies of the whole course: a backup, and next year's course."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, request, send_file
from werkzeug import Response

from autograder import files
from autograder.course import backups, starting
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.instructor import tasks

pages = Blueprint("copies", __name__, url_prefix="/instructor")


@pages.get("/backup")
def backup() -> Response:
    # The response keeps the file open. Where that prevents deleting it, it goes when the server stops.
    with TemporaryDirectory(dir=tasks.scratch_folder(), ignore_cleanup_errors=True) as folder:
        return send_file(backups.back_up(caller().course, folder), as_attachment=True)


@pages.post("/next-year")
def next_year() -> Response:
    """The new folder stands beside this one, so the form can't write anywhere else on the server."""
    root, name = caller().course.folders.root, request.form.get("folder", "").strip()
    if not re.fullmatch(r"\w[\w.-]{0,79}", name) or files.safe_name(name) != name:
        raise forms.Refused(f"Use letters, digits and hyphens, as in {suggested_folder()}.", "folder")
    if (folder := root.parent / name).exists():
        raise forms.Refused(f"{folder} exists. Choose another name.", "folder")
    with forms.about("folder"):
        notes = starting.left_to_do(starting.init(folder, earlier=root))
    opening = f"Open it as you opened this one, with: autograder open {_quoted(folder)}"
    return forms.done(f"The new course is in {folder}.", notes=[opening, *notes])


def suggested_folder() -> str:
    me = caller()
    stem, year = re.sub(r"-20\d\d$", "", me.course.folders.root.name), me.site.clock().year + 1
    return files.safe_name(f"{stem}-{year}")


def _quoted(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)
