"""Issues and renders sheets before they are asked for, so that a whole class can open an exam at once."""

import logging
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from time import sleep

from autograder.course.exam import Exam
from autograder.course.extras import try_extras
from autograder.errors import AutograderError, counted
from autograder.issuing.documents import Job
from autograder.issuing.sheets import Holder, freeze, prepare
from autograder.record import issued, rosters
from autograder.record.students import Student
from autograder.rendering import Mode
from autograder.web import workers
from autograder.web.course_files import Served
from autograder.web.readings import prepare_readings
from autograder.web.site import Site
from autograder.web.sitting import Phase, Sitting, opening, sittings_of_class

LEAD = timedelta(minutes=15)
"""Issuing freezes the numbers, so it waits until shortly before the opening time."""
_AT_A_TIME = 500
_WRITERS_TURN = 0.1
"""In seconds. SQLite lets a writer that waits try again at least this often."""
_FIRST_PAGES = "page", "forms", "parts", "home", "start", "answering"
"""Until a template is compiled, every request that needs it compiles it."""

log = logging.getLogger(__name__)

_at_once = ThreadPoolExecutor(1, "at-once")
"""For a student who is waiting. Workers take a second to start, and may be busy with the whole class."""


def issue_sheets(exam: Exam) -> list[str]:
    """The sheets go on record a few at a time, since nobody can save while that lasts."""
    with exam.course.taking_turns():
        try_extras(exam.course.settings, exam.assessment)
        prepared = prepare(exam)
        for start in range(0, len(prepared.new_sheets), _AT_A_TIME):
            sheets = prepared.new_sheets[start : start + _AT_A_TIME]
            holders = {sheet.holder for sheet in sheets}
            variants = {id: each for id, each in prepared.new_variants.items() if id.holder in holders}
            freeze(exam, replace(prepared, new_sheets=sheets, new_variants=variants))
            sleep(_WRITERS_TURN)
    return prepared.notes


def issue_at_once(site: Site, served: Served, records: Sequence[Student]) -> "Future[None]":
    """Issue only this student's sheet, without waiting for a command or for the rest of the class."""

    def issue_one() -> None:
        with site.connection() as connection:
            sitting = Sitting(connection.exam(served), records, site.clock())
            name = issued.version_of(sitting.holder) or sitting.owner.file_name
            prepared = prepare(sitting.exam, only=Holder(sitting.holder, name))
        site.change(served, records, lambda current: freeze(current.exam, prepared))

    return _at_once.submit(issue_one)


def sheet_job(sitting: Sitting) -> Job:
    assert sitting.sheet
    return Job.of(sitting.exam, Mode.SHEET, sitting.sheet, sitting.stored, sitting.student)


def sheet_page(served: Served, sitting: Sitting, *, at_once: bool = False) -> "Future[bytes]":
    """The questions as compressed HTML, which is rendered once. A failure is not kept."""
    assert sitting.sheet
    key = sitting.sheet.code, sitting.student.key, sitting.student.name
    page = served.pages.get(key)
    if page is None or (page.done() and page.exception()):
        submit = _at_once.submit if at_once else workers.submit
        page = served.pages[key] = submit(_compressed_sheet, sheet_job(sitting))
    return page


def keep_prepared(site: Site) -> None:
    """Follow the course's files and its roster until the site closes."""
    prepared: dict[str, object] = {}
    while not site.closing.is_set():
        workers.keep_awake()
        site.files.notice_code()
        with site.connection() as connection:
            for served in site.files.all():
                with _logging_faults(served):
                    exam = connection.exam(served)
                    roster = rosters.count(exam.record)
                    if _is_near(site, exam) and prepared.get(served.name) != (served, roster):
                        prepared[served.name] = served, roster
                        _prepare(site, served, exam)
        with suppress(AutograderError):  # A busy record is tried again in a second.
            site.writer.fold_log()
        site.closing.wait(1)


@contextmanager
def _logging_faults(served: Served) -> Iterator[None]:
    try:
        yield
    except AutograderError as error:
        log.warning("%s", error)
    except Exception:
        log.exception("The sheets of %s could not be prepared.", served.name)


def _is_near(site: Site, exam: Exam) -> bool:
    opens = opening(exam)
    return exam.settings.is_online and (opens is None or opens - LEAD <= site.clock())


def _prepare(site: Site, served: Served, exam: Exam) -> None:
    now = site.clock()
    then = max(now, opening(exam) or now)
    students = [
        each.records for each in sittings_of_class(exam, then) if each.phase in (Phase.READY, Phase.OPEN)
    ]
    if not students:
        return
    notes = site.jobs.ask(issue_sheets, served.name).result()
    # Few at a time, so that a student who is waiting gets a turn in between.
    rendering: deque[Future[bytes]] = deque()
    for records in students:
        if site.closing.is_set():
            return
        if (sitting := Sitting(exam, records, then)).sheet:
            rendering.append(sheet_page(served, sitting))
            prepare_readings(served, sitting)
        if len(rendering) > 3:
            rendering.popleft().result()
    for page in rendering:
        page.result()
    for template in _FIRST_PAGES:
        site.renderer.environment.get_template(f"web/{template}.html")
    log.info("%s", "\n".join([f"{served.name} is ready for {counted(len(students), 'student')}.", *notes]))


def _compressed_sheet(job: Job) -> bytes:
    page = job.html("web/sheet.html", {"settings": job.assessment.settings})
    return zlib.compress(page.encode(errors="replace"))
