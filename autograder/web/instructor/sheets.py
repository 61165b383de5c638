"""The draft, issuing and reissuing, and all that is printed before an exam."""

import io

from flask import Blueprint, request
from werkzeug import Response

from autograder import issuing, paper
from autograder.course import exam as exams
from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.errors import counted
from autograder.issuing.provenance import PILES, former_name
from autograder.issuing.samples import sample
from autograder.parallel import Progress
from autograder.record import issued, received
from autograder.rendering import Mode
from autograder.rendering.pictures import data_url
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.deciding import exam_named
from autograder.web.instructor import tasks
from autograder.web.instructor.outcomes import Outcome, Question, asking, downloads

FORMATS = {"pdf": "PDF, to print", "html": "HTML files, to type in", "bubbles": "PDF with bubble sheets"}
MAX_SPARES, MAX_VARIANTS = 500, 1000
_PICTURED_PAGES, _PIXELS_PER_POINT = 30, 1.8

pages = Blueprint("sheets", __name__, url_prefix="/instructor/assessments/<name>/sheets")


@pages.get("")
def show(name: str) -> bytes:
    me, exam = caller(), exam_named(name)
    students, held = me.course.students(), issued.sheets(exam.record, exam.key)
    without = [each for each in students if issued.student_holder(each.key) not in held]
    return me.page(
        "instructor/sheets.html",
        exam=exam,
        name=name,
        students=students,
        is_issued=bool(held),
        without=without if held and not exam.settings.versions else [],
        newest_sheet=received.newest_sheet(exam.record),
        formats=FORMATS,
        tasks=tasks.recent(name, pages.name),
    )


@pages.get("/draft")
def draft(name: str) -> bytes:
    me, exam, (mode, seed) = caller(), exam_named(name), _which_draft()
    pictures, count = me.on_course(_pictures, name, mode, seed)
    return me.page(
        "instructor/draft.html", exam=exam, name=name, pictures=pictures, count=count, mode=mode, seed=seed
    )


@pages.get("/draft.pdf")
def draft_pdf(name: str) -> Response:
    exam_named(name)
    pdf = caller().on_course(_draft, name, *_which_draft())
    return Response(
        pdf, mimetype="application/pdf", headers={"Content-Disposition": "attachment; filename=draft.pdf"}
    )


@pages.post("/issue")
def issue(name: str) -> Response:
    return tasks.start(name, "Sheets", write_sheets, format=_format())


@pages.post("/solutions")
def solutions(name: str) -> Response:
    return tasks.start(name, "Solutions", write_solutions, format=_format())


@pages.post("/spares")
def spares(name: str) -> Response:
    return tasks.start(name, "Spare sheets", write_spares, count=_count("count", 0, MAX_SPARES))


@pages.post("/export")
def export(name: str) -> Response:
    count, to = _count("variants", 1, MAX_VARIANTS), request.form.get("to", "")
    return tasks.start(name, "Question pools", write_pools, to=to, count=count)


@pages.post("/reissue")
def reissue(name: str) -> Response:
    exam, who, what = exam_named(name), request.form.get("student", "").strip(), request.form.get("what", "")
    if not what:
        raise forms.Refused("Choose what to reissue.", "what")
    if who and not exam.settings.versions:
        who = forms.student_in("student").id
    problems = [] if what in ("*", "#") else [what]
    return tasks.start(
        name,
        "Reissuing",
        replace_sheets,
        students=[who] if who else [],
        problems=problems,
        layout=what == "#",
        seen=request.form.get("seen", type=int),
    )


def write_sheets(
    exam: Exam, progress: Progress, format: str, force: bool = False, former: str = ""
) -> Outcome:
    if former:
        exam = exams.rename(Exam(exam.course, former), exam.name)
    elif not force and (gone := former_name(exam)):
        raise Question(
            f"{exam.path.name} seems to be {gone}.toml, which was issued and is gone.",
            {"Keep the numbers and marks": {"former": gone}, "Issue it as a new assessment": {"force": True}},
        )
    if format == "bubbles":
        paper.require_extra()
    written = issuing.generate(
        exam, [format.replace("bubbles", "pdf")], confirm=asking(force), progress=progress
    )
    if format == "bubbles":
        bubbles = paper.bubble_sheets(exam, progress=progress)
        written.paths += bubbles.paths
        written.notes += bubbles.notes
    piles = {path.stem: [path] for path in written.paths if path.stem in PILES}
    files = downloads("All sheets, ready to print", piles.get("print", []))
    files |= downloads("The bubble sheets", piles.get("bubbles", []))
    files |= downloads("A file for each sheet", (path for path in written.paths if path.stem not in PILES))
    return Outcome("The sheets are issued.", written.notes, downloads=files)


def write_solutions(exam: Exam, progress: Progress, format: str, force: bool = False) -> Outcome:
    exam.issued_sheets()
    written = issuing.solutions(
        exam, [format.replace("bubbles", "pdf")], confirm=asking(force), progress=progress
    )
    *worked, key = written.paths
    files = downloads("The worked solutions", worked) | downloads("The key, as a table", [key])
    if format == "bubbles":
        files |= downloads("The key to the bubble sheets", paper.bubble_key(exam, progress=progress).paths)
    return Outcome("The solutions are ready.", written.notes, downloads=files)


def write_spares(exam: Exam, progress: Progress, count: int) -> Outcome:
    written = issuing.spares(exam, count, progress=progress)
    *sheets, extra = written.paths
    files = downloads("The spare sheets", sheets) | downloads("An extra page, to photocopy", [extra])
    return Outcome("The spare sheets are ready.", written.notes, downloads=files)


def write_pools(exam: Exam, progress: Progress, to: str, count: int) -> Outcome:
    from autograder.export import export

    written = export(exam, to, count, progress=progress)
    return Outcome(
        "The pools are ready.", written.notes, downloads={path.name: [path] for path in written.paths}
    )


def replace_sheets(
    exam: Exam,
    progress: Progress,
    students: list[str],
    problems: list[str],
    layout: bool,
    seen: int | None,
    force: bool = False,
) -> Outcome:
    """`seen` is the newest sheet at the time when the form was shown."""
    replacing = (own[-1].key for own in exam.issued_sheets().values() if own[1:])
    if seen is not None and max(replacing, default=0) > seen:
        raise Question(
            "Sheets got new numbers after you opened that page, and a colleague may be printing them.",
            {"Reissue all the same": {"seen": None}},
        )
    count = issuing.reissue(
        exam, students=students, problems=problems, layout=layout, confirm=asking(force), progress=progress
    )
    outcome = write_sheets(exam, progress, "pdf")
    outcome.text = (
        f"{counted(count, 'sheet was', 'sheets were')} reissued. Throw away any copies of the old ones."
    )
    return outcome


def _format() -> str:
    if (format := request.form.get("format", "pdf")) not in FORMATS:
        raise forms.Refused("Choose a format.", "format")
    return format


def _count(box: str, least: int, most: int) -> int:
    if (count := request.form.get(box, type=int)) is None or not least <= count <= most:
        raise forms.Refused(f"Give a whole number from {least} to {most}.", box)
    return count


def _which_draft() -> tuple[Mode, int]:
    mode = Mode.SOLUTION if request.args.get("show") == Mode.SOLUTION else Mode.SHEET
    return mode, request.args.get("seed", 0, int)


def _draft(course: Course, name: str, mode: Mode, seed: int) -> bytes:
    return sample(Exam(course, course.folders.root / f"{name}.toml"), mode, seed)


def _pictures(course: Course, name: str, mode: Mode, seed: int) -> tuple[list[str], int]:
    """The first pages as data URLs, which a phone shows too, and how many pages there are."""
    from pypdfium2 import PdfDocument

    pdf, pictures = PdfDocument(_draft(course, name, mode, seed)), []
    for number in range(min(count := len(pdf), _PICTURED_PAGES)):
        pdf[number].render(scale=_PIXELS_PER_POINT).to_pil().save(
            png := io.BytesIO(), "png", compress_level=3
        )
        pictures.append(data_url("image/png", png.getvalue()))
    pdf.close()
    return pictures, count
