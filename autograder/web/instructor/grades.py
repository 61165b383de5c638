"""The term's grade with its categories, and the gradebooks."""

import re
import secrets
from collections.abc import Mapping
from typing import Any

from flask import Blueprint, abort, request, send_from_directory, url_for
from werkzeug import Response

from autograder import gradebook as gradebooks
from autograder.course.course import Course
from autograder.course.editing import Draft, editing
from autograder.course.exam import Exam
from autograder.course.settings import CategorySettings, CourseSettings
from autograder.course.settings_file import SettingsFile
from autograder.errors import AutograderError
from autograder.files import Written
from autograder.gradebook.term_grades import (
    TermGrade,
    check_categories,
    lists,
    work_out_term,
)
from autograder.grading import is_graded
from autograder.record.students import Student
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.deciding import exam_named
from autograder.web.instructor import edits, tasks, uploads
from autograder.web.instructor.histogram import histogram
from autograder.web.listing import Listing

_CATEGORY = "category"
_LETTER = re.compile(r"\s*([^\s=:]+)\s*[=:\s]\s*([0-9]{1,4}(?:\.[0-9]{1,4})?)\s*%?\s*")

pages = Blueprint("grades", __name__, url_prefix="/instructor")


@pages.get("/grades")
def show() -> bytes:
    me, grades, notes, fault = caller(), list[tuple[Student, TermGrade]](), list[str](), ""
    if categories := me.course.settings.category:
        try:
            grades, notes = me.on_course(_term)
        except AutograderError as error:
            fault = str(error)
    orders: dict[str, Any] = {
        "student": lambda row: row[0].sort_name.casefold(),
        "percent": lambda row: row[1].percent or 0,
    } | {
        f"c{n}": lambda row, name=each.name: row[1].categories.get(name) or 0
        for n, each in enumerate(categories)
    }
    return me.page(
        "instructor/grades.html",
        categories=categories,
        listing=Listing(grades, lambda row: f"{row[0]} {row[0].section}", orders),
        bars=histogram([float(grade.percent) / 100 for _, grade in grades if grade.percent is not None]),
        notes=notes,
        fault=fault,
        marked={name: exam.settings.title for name, exam in me.exams().items() if is_graded(exam)},
        layouts=gradebooks.TARGETS,
    )


@pages.post("/grades/term")
def term() -> Response:
    me, force = caller(), "force" in request.form
    return _offer(
        "The term's grades are written.",
        me.on_course(_write_term, force),
    )


@pages.post("/gradebook")
def gradebook() -> Response:
    me, form = caller(), request.form
    names = [name for name in form.getlist("assessment") if exam_named(name)]
    if not names and "term" not in form:
        raise forms.Refused("Choose one assessment or more.")
    headings = {
        name: form.get(f"column-{name}", "").strip() for name in [*names, *["term"] * ("term" in form)]
    }
    exports = [
        uploads.save(file, tasks.scratch_folder() / secrets.token_hex(8)) for file in uploads.chosen("export")
    ]
    options = {
        "to": form.get("to", ""),
        "force": "force" in form,
        "points": form.get("points", ""),
        "term": "term" in form,
        "columns": {name: heading for name, heading in headings.items() if heading},
        "export": next(iter(exports), None),
    }
    written = me.on_course(_write_gradebook, names, options)
    return _offer("The gradebook is written.", written)


@pages.get("/gradebook/<path:file>")
def download(file: str) -> Response:
    if not re.fullmatch(r"([^/]+/)?gradebook[\w-]*\.(csv|xlsx)|term\.csv", file):
        abort(404)
    return send_from_directory(caller().course.folders.private, file, as_attachment=True)


@pages.get("/grades/categories")
def categories() -> bytes:
    me = caller()
    settings = SettingsFile(me.course.folders.settings).read(CourseSettings)
    return me.page(
        "instructor/categories.html",
        categories=settings.category,
        letters=", ".join(f"{letter} {least:g}" for letter, least in settings.letters.items()),
        titles=caller().site.files.titles(),
        lists=lists,
        edition=edits.edition((settings.category, settings.letters)),
    )


@pages.post("/grades/categories")
def save_categories() -> Response:
    course = caller().course
    places = {(_CATEGORY, n, key): f"{key}-{n}" for n in range(100) for key in CategorySettings.model_fields}
    with (
        edits.faults_beside(places | {("letters",): "letters"}),
        editing(course.folders.settings, lambda file: check_categories(course, file)) as draft,
    ):
        settings = draft.file.read(CourseSettings)
        edits.refuse_other_edition(draft.path, (settings.category, settings.letters))
        if (letters := _letters()) != settings.letters:
            draft.set("letters", letters or None)
        _take_categories(draft, settings.category)
    return forms.done("Saved.", undo=edits.undo_form(draft), links={"See the grades": url_for(".show")})


def _take_categories(draft: Draft, known: list[CategorySettings]) -> None:
    """The form's last category is an empty one, for adding."""
    removed = request.form.get("remove", type=int)
    for index, category in enumerate(known):
        if index != removed:
            typed = _category(index, category)
            changed = {key: value for key, value in typed.items() if value != getattr(category, key)}
            draft.update(_CATEGORY, index, changed)
    if any(request.form.get(f"{key}-{len(known)}") for key in ("name", "weight", "assessments")):
        draft.append(
            _CATEGORY,
            {key: value for key, value in _category(len(known), None).items() if value or key == "weight"},
        )
    if removed in range(len(known)):
        draft.splice(_CATEGORY, removed or 0, 1, [])


def _category(index: int, before: CategorySettings | None) -> dict[str, Any]:
    form, titles = request.form, caller().site.files.titles()
    name, weight = form.get(f"name-{index}", "").strip(), edits.number(f"weight-{index}")
    ticked = [each for each in form.getlist(f"assessments-{index}") if each in titles]
    if not name:
        raise forms.Refused("Give the category a name, such as Homework.", f"name-{index}")
    if weight is None:
        raise forms.Refused("Give the category a weight, such as 40.", f"weight-{index}")
    if before:  # A pattern such as hw* stays, for as long as all that it fits is ticked.
        entries = {each: [name for name in titles if lists([each], name)] for each in before.assessments}
        kept = [
            each for each, names in entries.items() if set(names) <= set(ticked) and (names or "*" in each)
        ]
        ticked = [*kept, *(name for name in ticked if not lists(kept, name))]
    if not ticked:
        raise forms.Refused(f"Tick the assessments that count for {name}.", f"name-{index}")
    dropped = edits.number(f"drop_lowest-{index}", whole=True) or 0
    return {"name": name, "weight": weight, "assessments": ticked, "drop_lowest": dropped}


def _letters() -> dict[str, float]:
    found = [
        _LETTER.fullmatch(each) for each in re.split(r"[,;]", request.form.get("letters", "")) if each.strip()
    ]
    letters = {each[1]: float(each[2]) if "." in each[2] else int(each[2]) for each in found if each}
    if len(letters) != len(found):
        raise forms.Refused(
            "Give each letter once, with the least percentage that earns it: A 90, B 80, F 0.", "letters"
        )
    return letters


def _offer(text: str, written: Written) -> Response:
    files = [path.relative_to(caller().course.folders.private).as_posix() for path in written.paths]
    links = {f"Download {file}": url_for(".download", file=file) for file in files}
    return forms.done(text, links=links, notes=written.notes)


def _term(course: Course) -> tuple[list[tuple[Student, TermGrade]], list[str]]:
    found = work_out_term(course, force=True)
    return list(found.grades.items()), found.notes


def _write_term(course: Course, force: bool) -> Written:
    return gradebooks.term(course, force=force)


def _write_gradebook(course: Course, names: list[str], options: Mapping[str, Any]) -> Written:
    exams = [Exam(course, course.folders.root / f"{name}.toml") for name in names]
    return gradebooks.gradebook(course, exams, **options)
