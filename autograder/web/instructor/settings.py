"""The forms for the settings of the course and of an assessment."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from flask import Blueprint, request, url_for
from werkzeug import Response

from autograder.course import composing
from autograder.course.editing import Draft, editing, replace_text
from autograder.course.settings import AssessmentSettings, CourseSettings, Settings
from autograder.course.settings_file import SettingsFile
from autograder.errors import AutograderError
from autograder.rendering import Extras
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.deciding import exam_named
from autograder.web.instructor import copies, edits, uploads
from autograder.web.instructor.boxes import OF_AN_ASSESSMENT, Box, Control, of_the_course

Groups = Mapping[str, list[Box]]

pages = Blueprint("settings", __name__, url_prefix="/instructor")


@pages.get("/settings")
def of_course() -> bytes:
    values = _form(caller().course.folders.settings, CourseSettings, of_the_course())
    return caller().page(
        "instructor/settings.html",
        action=url_for(".save_course"),
        next_folder=copies.suggested_folder(),
        **values,
    )


@pages.post("/settings")
def save_course() -> Response:
    folders = caller().course.folders

    def check(file: SettingsFile) -> None:
        if logo := file.read(CourseSettings).logo:
            with forms.about("logo"):
                Extras(folders.root / logo).picture  # noqa: B018 (Reading it finds its faults.)

    return _save(editing(folders.settings, check), CourseSettings, of_the_course())


@pages.get("/assessments/<name>/settings")
def of_assessment(name: str) -> bytes:
    exam = exam_named(name)
    values = _form(exam.path, AssessmentSettings, OF_AN_ASSESSMENT)
    return caller().page(
        "instructor/settings.html", exam=exam, action=url_for(".save_assessment", name=name), **values
    )


@pages.post("/assessments/<name>/settings")
def save_assessment(name: str) -> Response:
    return _save(composing.editing_assessment(exam_named(name)), AssessmentSettings, OF_AN_ASSESSMENT)


@pages.post("/assessments/<name>/delete")
def delete(name: str) -> Response:
    composing.delete(exam := exam_named(name))
    return forms.done(f"{exam.path.name} was deleted.", caller().home)


@pages.post("/settings/undo")
def undo() -> Response:
    if (draft := edits.undoable().get(request.form.get("edit"))) is None:
        raise forms.Refused("That change is too old to undo.")
    replace_text(draft.path, draft.file.text, draft.original)
    return forms.done("That was undone.")


def _form(path: Path, model: type[Settings], groups: Groups) -> dict[str, Any]:
    shown = _shown(SettingsFile(path).read(model), groups)
    return {"groups": groups, "shown": shown, "edition": edits.edition(shown), "file": path.name}


def _shown(settings: Settings, groups: Groups) -> dict[str, Any]:
    return {box.name: box.shown(caller().course, settings) for box in chain(*groups.values())}


def _save(edit: AbstractContextManager[Draft], model: type[Settings], groups: Groups) -> Response:
    """Only what was changed is written, so all else keeps its spelling."""
    boxes = list(chain(*groups.values()))
    with (
        edits.faults_beside({(box.name,): box.name for box in boxes}),
        _attachments() as attached,
        edit as draft,
    ):
        edits.refuse_other_edition(draft.path, shown := _shown(draft.file.read(model), groups))
        for box in boxes:
            if box.control in (Control.FILE, Control.FILES):
                _take_files(draft, box, shown[box.name], attached)
            elif box.typed() != shown[box.name]:
                draft.set(box.name, box.value())
        if isinstance(saved := draft.file.read(model), AssessmentSettings):
            _settle_online(draft, saved)
    return forms.done("Saved.", undo=edits.undo_form(draft))


def _settle_online(draft: Draft, saved: AssessmentSettings) -> None:
    """An opening time alone would put an exam online, although its box is not ticked."""
    if saved.is_online != (wanted := "online" in request.form):
        draft.set("online", wanted)
    course = caller().course
    if saved.opens and saved.deadline and course.moment(saved.deadline) <= course.moment(saved.opens):
        raise forms.Refused("It would be due before it opens.", "deadline")


def _take_files(draft: Draft, box: Box, shown: str | list[str], attached: list[Path]) -> None:
    root, before = caller().course.folders.root, [shown] if isinstance(shown, str) else shown
    after = [each for each in before if each and each not in request.form.getlist(f"{box.name}-remove")]
    for file in uploads.chosen(box.name):
        if Path(file.filename or "").suffix.casefold() not in box.options:
            raise forms.Refused(
                f"That is the wrong kind of file. It takes: {', '.join(box.options)}.", box.name
            )
        attached.append(uploads.save(file, root / "attachments"))
        after.append(attached[-1].relative_to(root).as_posix())
    if after != list(filter(None, before)):
        draft.set(box.name, (after if box.control is Control.FILES else after[-1]) if after else None)


@contextmanager
def _attachments() -> Iterator[list[Path]]:
    """Files of a form that is refused are not kept."""
    attached: list[Path] = []
    try:
        yield attached
    except (AutograderError, forms.Refused):
        for path in attached:
            path.unlink()
        raise
