"""Uploads of answers, points and scans, the list of what was imported, and marking it."""

import secrets
import shutil
from hashlib import file_digest
from pathlib import Path

from flask import Blueprint, request
from werkzeug import Response

from autograder import files, grading
from autograder.course.exam import Exam
from autograder.errors import counted
from autograder.grading import Decide, Graded
from autograder.grading.moves import describe
from autograder.importing.listing import files_in
from autograder.parallel import Progress
from autograder.record import decisions, issued, received
from autograder.record.received import Import
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.deciding import decide, exam_named
from autograder.web.instructor import tasks, uploads
from autograder.web.instructor.outcomes import Outcome, Question, downloads
from autograder.web.limits import MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES
from autograder.web.listing import Listing

pages = Blueprint("answers", __name__, url_prefix="/instructor/assessments/<name>/answers")


@pages.get("")
def show(name: str) -> bytes:
    exam = exam_named(name)
    imports = received.imports(exam.record, exam.key)[::-1]
    orders = {"name": lambda each: each.name.casefold(), "at": lambda each: each.key}
    return caller().page(
        "instructor/answers.html",
        exam=exam,
        name=name,
        is_issued=issued.newest_holder(exam.record, exam.key) is not None,
        imports=imports,
        listing=Listing(imports, lambda each: each.name, orders),
        voided=decisions.voided(exam.record, exam.key),
        most_bytes=MAX_UPLOAD_BYTES,
        most_files=MAX_UPLOAD_FILES,
        tasks=tasks.recent(name, pages.name),
    )


@pages.post("/upload")
def upload(name: str) -> Response:
    (exam := exam_named(name)).issued_sheets()
    exam.course.folders.private.mkdir(mode=0o700, exist_ok=True)
    batch = f"{exam.course.moment(caller().site.clock()):%Y-%m-%d-%H%M}-{secrets.token_hex(3)}"
    paths = uploads.save_all("files", _uploads(exam) / batch)
    title = f"Upload of {paths[0].name}" + f" and {len(paths) - 1} more" * (len(paths) > 1)
    return tasks.start(name, title, grade_upload, batch=batch, dry_run="dry_run" in request.form)


@pages.post("/mark")
def mark(name: str) -> Response:
    return tasks.start(name, "Marking", mark_all)


@pages.post("/void")
def void(name: str) -> Response:
    exam, key = exam_named(name), request.form.get("import", type=int)
    if not (found := [each for each in received.imports(exam.record, exam.key) if each.key == key]):
        raise forms.Refused("Choose an import.")

    def stop_counting(by: Decide) -> str:
        if key in decisions.voided(exam.record, exam.key):
            raise forms.Refused(f"{found[0].name} is voided already.")
        by.void(str(key))
        return f"{found[0].name} no longer counts. It stays on record."

    return decide(name, stop_counting)


@pages.post("/score-sheet")
def score_sheet(name: str) -> Response:
    return tasks.start(
        name, "Score sheet", write_score_sheet, by_problem=request.form.get("per") == "problem"
    )


def write_score_sheet(exam: Exam, progress: Progress, by_problem: bool) -> Outcome:
    text = "Fill in the points, and upload the file under “Answers”."
    return Outcome(
        text, downloads=downloads("The score sheet", [grading.score_sheet(exam, by_problem=by_problem)])
    )


def mark_all(exam: Exam, progress: Progress, accept_changes: bool = False) -> Outcome:
    return _told(
        grading.grade(exam, accept_changes=accept_changes, progress=progress), "The marks are up to date."
    )


def grade_upload(
    exam: Exam,
    progress: Progress,
    batch: str,
    dry_run: bool,
    force: bool = False,
    accept_changes: bool = False,
    corrects: dict[str, int] | None = None,
) -> Outcome:
    earlier: dict[str, list[Import]] = {}
    for each in received.imports(exam.record, exam.key):
        if (exam.course.folders.root / each.origin).is_relative_to(_uploads(exam)):
            earlier.setdefault(each.name, []).append(each)
    paths = [path for path, _ in files_in([_uploads(exam) / batch])]
    corrected = {path: _corrected(exam, path, earlier.get(path.name, []), corrects or {}) for path in paths}
    paths = [_in_place_of(exam, path, old) if old else path for path, old in corrected.items()]
    graded = grading.grade(
        exam, paths, dry_run=dry_run, accept_changes=accept_changes, force=force, progress=progress
    )
    amount = graded.imported.amount
    if not dry_run:
        return _told(graded, f"Recorded {amount}.")
    outcome = _told(graded, f"Read {amount}. This was a trial, so nothing is recorded.")
    outcome.downloads = downloads("What the marks would be", graded.paths)
    return outcome


def _uploads(exam: Exam) -> Path:
    return exam.private / "uploads"


def _corrected(exam: Exam, path: Path, namesakes: list[Import], chosen: dict[str, int]) -> Import | None:
    """The earlier upload of which this is a later copy.

    That matters for points: two markers' score sheets have the same name, and neither corrects the other.
    """
    scored = [
        each for each in namesakes if any(row.scores for row in received.of_import(exam.record, each.key))
    ]
    if not scored:
        return None
    with path.open("rb") as file:
        digest = file_digest(file, "sha256").hexdigest()
    if same := next((each for each in reversed(scored) if each.digest == digest), None):
        return same
    voided = decisions.voided(exam.record, exam.key)
    standing = list({each.origin: each for each in scored if each.key not in voided}.values())
    if path.name in chosen or not standing:
        return next((each for each in scored if each.key == chosen.get(path.name)), None)
    offers = {
        f"It corrects import {each.key}, of {exam.course.moment(each.at):%d %b %H:%M}": each.key
        for each in standing
    }
    offers["It is another file, such as a second marker's"] = 0
    raise Question(
        f"Points were uploaded as {path.name} before. A correction replaces them. With another file both count, "
        "and where they disagree you are asked.",
        {words: {"corrects": chosen | {path.name: key}} for words, key in offers.items()},
    )


def _in_place_of(exam: Exam, path: Path, earlier: Import) -> Path:
    """Grading knows an edited file by its path. The record holds what was there before."""
    with files.replacing(place := exam.course.folders.root / earlier.origin) as scratch:
        shutil.copyfile(path, scratch)
    return place


def _told(graded: Graded, text: str) -> Outcome:
    statuses = ", ".join(
        f"{count} {status.replace('review', 'in review')}" for status, count in graded.statuses.items()
    )
    notes = [*graded.imported.notes, *graded.notes]
    if moves := [(student, move) for student in graded.moved for move in graded.grades[student].moves]:
        lines = describe(moves, "Each student's page shows their marks.")
        notes.append("\n".join([f"Marks moved for {counted(len(graded.moved), 'student')}:", *lines]))
    if graded.imported.errors and not graded.imported.files:
        return Outcome(notes=notes, errors=graded.imported.errors)
    return Outcome(text + f" The class now has {statuses}." * bool(statuses), notes, graded.imported.errors)
