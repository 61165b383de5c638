"""A long job has a page of its own, which shows its progress and then its result, also after a reload."""

import json
import logging
import secrets
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Lock
from typing import Any
from zipfile import ZipFile

from flask import Blueprint, abort, current_app, jsonify, redirect, request, send_file, url_for
from werkzeug import Response

from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.deciding import exam_named
from autograder.web.instructor.outcomes import Options, Outcome, perform
from autograder.web.instructor.stages import next_step_of

log = logging.getLogger(__name__)

_KEPT = 200

pages = Blueprint("tasks", __name__, url_prefix="/instructor/assessments/<name>/jobs/<id>")


@dataclass(eq=False)
class Task:
    """`page` is the blueprint of the page that started it."""

    id: str
    name: str
    title: str
    page: str
    job: Callable[..., Outcome]
    options: Options
    started: datetime
    report: Path
    future: "Future[Outcome]"
    answered: "Task | None" = None
    """The job that went on from this one's question."""

    @property
    def is_done(self) -> bool:
        return self.future.done()

    @property
    def progress(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.report.read_bytes()))
        except OSError:
            return {"doing": "Waiting for its turn", "done": 0, "total": 0}

    @cached_property
    def outcome(self) -> Outcome:
        if error := self.future.exception():
            log.error("%s failed.", self.title, exc_info=error)
            return Outcome(errors=["The server could not do that. All that was saved is safe. Try again."])
        return self.future.result()

    @property
    def address(self) -> str:
        return url_for("tasks.show", name=self.name, id=self.id)


class Tasks:
    """The newest jobs, for as long as the server runs."""

    def __init__(self) -> None:
        self.by_id: dict[str, Task] = {}
        self.lock = Lock()
        self.scratch = TemporaryDirectory(prefix="autograder-")


pages.record_once(lambda state: state.app.extensions.update(tasks=Tasks()))


def scratch_folder() -> Path:
    """It is this user's alone, and is deleted when the server stops."""
    return Path(_tasks().scratch.name)


def start(name: str, title: str, job: Callable[..., Outcome], **options: Any) -> Response:
    """Go to the job's page. The job is called as `job(exam, progress, **options)`."""
    exam_named(name)
    with _tasks().lock:
        return redirect(_begin(name, title, request.blueprint or "", job, options).address, 303)


def recent(name: str, page: str = "") -> list[Task]:
    """The assessment's newest job of each title that this page started, or all that are under way."""
    own = [task for task in list(_tasks().by_id.values()) if task.name == name]
    if not page:
        return [task for task in own if not task.is_done]
    return list({task.title: task for task in own if task.page == page}.values())[::-1]


@pages.get("")
def show(name: str, id: str) -> bytes | Response:
    task, exam = _task(name, id), exam_named(name)
    if task.answered:
        return redirect(task.answered.address)
    standing = next_step_of(exam) if task.is_done else None
    return caller().page(
        "instructor/task.html", exam=exam, task=task, standing=standing, endpoint=f"{task.page}."
    )


@pages.get("/progress")
def progress(name: str, id: str) -> Response:
    task = _task(name, id)
    return jsonify(task.progress | {"finished": task.is_done})


@pages.post("")
def go_on(name: str, id: str) -> Response:
    """A question is answered once, whoever comes first."""
    task = _task(name, id)
    if not task.is_done or (more := task.outcome.offers.get(request.form.get("offer", ""))) is None:
        raise forms.Refused("Choose one of the buttons.")
    with _tasks().lock:
        task.answered = task.answered or _begin(name, task.title, task.page, task.job, task.options | more)
    return redirect(task.answered.address, 303)


@pages.get("/files/<int:number>")
def download(name: str, id: str, number: int) -> Response:
    task = _task(name, id)
    found = list(task.outcome.downloads.values())[number : number + 1] if task.is_done else []
    paths = found[0] if found else abort(404)
    if not all(path.is_file() for path in paths):
        abort(404, "Those files have been replaced or deleted. Make them again.")
    if len(paths) == 1:
        return send_file(paths[0], as_attachment=True, download_name=f"{name}-{paths[0].name}")
    archive = TemporaryFile()  # noqa: SIM115 (The response closes it.)
    with ZipFile(archive, "w") as packing:
        for path in paths:
            packing.write(path, path.name)
    archive.seek(0)
    folder = paths[0].parent.name
    return send_file(
        archive, as_attachment=True, download_name=f"{name}-{'sheets' if folder == name else folder}.zip"
    )


def _begin(name: str, title: str, page: str, job: Callable[..., Outcome], options: Options) -> Task:
    site, known = caller().site, _tasks().by_id
    for task in recent(name):
        if (task.job, task.options) == (job, options) and not task.future.running():
            return task
    report = scratch_folder() / f"{(id := secrets.token_hex(6))}.json"
    future = site.jobs.ask(perform, name, job, json.dumps(options), report)
    known[id] = task = Task(id, name, title, page, job, options, site.clock(), report, future)
    if len(known) > _KEPT:
        del known[next(iter(known))]
    return task


def _tasks() -> Tasks:
    found: Tasks = current_app.extensions["tasks"]
    return found


def _task(name: str, id: str) -> Task:
    if (task := _tasks().by_id.get(id)) is None or task.name != name:
        abort(404, "The server has been restarted since that job. What it had finished is kept.")
    return task
