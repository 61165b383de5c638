"""Starting an assessment, and the editor of its problems: their order, points, parts and pools."""

import re
from collections.abc import Mapping
from typing import Any

from flask import Blueprint, redirect, request, url_for
from markupsafe import Markup, escape
from werkzeug import Response

from autograder.course import composing
from autograder.course.assessment import Assessment, Pool
from autograder.course.composing import PROBLEM
from autograder.course.editing import Draft
from autograder.course.entry import Entry
from autograder.course.exam import Exam
from autograder.course.settings_file import SettingsFile
from autograder.course.starting import starters
from autograder.markup import MarkupError, to_html_inline
from autograder.record import issued
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.deciding import exam_named
from autograder.web.instructor import edits

pages = Blueprint("problems", __name__, url_prefix="/instructor")


@pages.get("/new")
def new() -> bytes:
    me = caller()
    ready = {name: composing.ready(me.course, name) for name in starters()}
    own = me.site.files.titles()
    return me.page("instructor/new.html", ready=ready, own=own)


@pages.post("/new")
def copy() -> Response:
    me, form = caller(), request.form
    model = (
        exam_named(form["own"]).assessment
        if form.get("own")
        else composing.ready(me.course, form.get("ready", ""))
    )
    path = composing.start_from(me.course, model)
    text = f"The course now has {path.name}."
    if not form.get("own"):
        return forms.done(text, url_for("instructor.assessment", name=path.stem))
    text += " Check its title, and give it its dates."
    if model.settings.is_online:
        text += " When its problems are right, tick “Students answer online”."
    return forms.done(text, url_for("settings.of_assessment", name=path.stem))


@pages.get("/assessments/<name>/problems")
def show(name: str) -> bytes:
    exam = exam_named(name)
    assessment = _loaded(exam, SettingsFile(exam.path))
    return caller().page(
        "instructor/problems.html",
        exam=exam,
        name=name,
        assessment=assessment,
        asks=_asks,
        edition=edits.edition(assessment.file.parse()[PROBLEM]),
    )


@pages.post("/assessments/<name>/problems")
def save(name: str) -> Response:
    """Every button also saves what was typed."""
    exam = exam_named(name)
    boxes: dict[tuple[str | int, ...], str] = {
        (PROBLEM, n): f"points-{n}" for n in range(len(exam.settings.problem))
    }
    action, *numbers = request.form.get("do", "save").split(" ")
    with edits.faults_beside(boxes if action == "save" else {}), composing.editing_assessment(exam) as draft:
        edits.refuse_other_edition(exam.path, draft.file.parse()[PROBLEM])
        for index, pool in enumerate(_loaded(exam, draft.file).pools):
            _take_typed(draft, index, pool)
        text = _act(exam, draft, action, [int(each) for each in numbers if each.isdecimal()])
    if action == "go":
        return redirect(url_for("bank.show", to=name), 303)
    if action == "draft":
        return redirect(url_for("sheets.draft", name=name), 303)
    return forms.done(text, url_for(".show", name=name), undo=edits.undo_form(draft))


def _loaded(exam: Exam, file: SettingsFile) -> Assessment:
    """The file as it is now, which the server's copy is not if it has a fault."""
    return Assessment(exam.course.folders, file, issued.as_issued(exam.record, exam.key))


def _asks(entry: Entry) -> dict[str, Markup]:
    """The start of each step's question, with dots for its numbers."""
    asks = {}
    for name, step in entry.problem.steps.items():
        text = re.sub(r"(?s)<<.*?>>", "…", step.ask).partition("\n\n")[0]
        try:
            asks[name] = Markup(to_html_inline(text))
        except MarkupError:
            asks[name] = escape(text)
    return asks


def _take_typed(draft: Draft, index: int, pool: Pool) -> None:
    now, form = draft.file.parse()[PROBLEM][index], request.form
    typed: dict[str, Any] = {"points": edits.number(f"points-{index}"), "bonus": f"bonus-{index}" in form}
    if "pool" in now:
        typed["pick"] = edits.number(f"pick-{index}", whole=True) or 1
        if typed["pick"] > len(pool.members):
            raise forms.Refused(f"The pool has only {len(pool.members)} problems.", f"pick-{index}")
    else:
        asked = form.getlist(f"steps-{index}")
        omitted = [step for step in pool.members[0].problem.steps if step not in asked]
        typed["omit"] = now.get("omit", []) if {*omitted} == {*now.get("omit", [])} else omitted
        typed["choices"] = edits.number(f"choices-{index}", whole=True)
    defaults: Mapping[str, object] = {"bonus": False, "pick": 1, "omit": []}
    changed = {key: value for key, value in typed.items() if value != now.get(key, defaults.get(key))}
    if changed:
        draft.update(
            PROBLEM,
            index,
            {key: None if value == defaults.get(key) else value for key, value in changed.items()},
        )


def _act(exam: Exam, draft: Draft, action: str, numbers: list[int]) -> str:
    tables = draft.file.parse()[PROBLEM]
    match action, *numbers:
        case "swap", int(index) if 0 < index < len(tables):
            draft.swap(PROBLEM, index - 1, index)
            return f"Problems {index} and {index + 1} have changed places."
        case "remove", int(index) if index < len(tables):
            composing.remove_problem(draft, index)
            return f"Problem {index + 1} was removed."
        case "pool", int(index) if 0 < index < len(tables):
            first = _loaded(exam, draft.file).pools[index - 1].members[0]
            worth = round(float(first.worth(first.asked)), 2)
            composing.pool_with_previous(draft, index, int(worth) if worth.is_integer() else worth)
            return f"Problems {index} and {index + 1} are now a pool, from which each sheet picks."
        case "unpool", int(index), int(member) if index < len(tables) and member < len(
            tables[index].get("pool", [])
        ):
            composing.take_from_pool(draft, index, member)
            return "The problem was taken out of the pool, and now follows it."
    return "Saved."
