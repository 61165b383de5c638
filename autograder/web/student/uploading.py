"""Photos of a sheet that the student printed and wrote on."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from flask import redirect, request, url_for
from werkzeug import Response

from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.errors import AutograderError, counted
from autograder.record import printed, received
from autograder.record.students import Student
from autograder.submissions import Submission
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.limits import MAX_PHOTOS_BYTES
from autograder.web.marks import mark_if_possible
from autograder.web.sitting import Phase, Sitting
from autograder.web.student.finding import find, missing, pages
from autograder.web.student.state import late_cost

_MAX_KEPT = 100
_PAGES_IN_A_PDF, _MOST_AT_ONCE = 6, 20  # What an upload counts as, against the limit on slow work.
_ENDED = "Answering has ended, so nothing was kept."


@pages.get("/work/<name>/photos")
def photos(name: str) -> bytes | Response:
    sitting = find(name)[1]
    if not (sitting.takes_photos or sitting.photos):
        missing()
    if sitting.phase is Phase.READY:
        return redirect(url_for(".work", name=name))
    shown = sorted(_newest(sitting.photos).values(), key=lambda each: (not each.page, each.page_number))
    seen = sitting.answers.keys() | {item for each in shown for item in each.answers}
    return caller().page(
        "photos.html",
        name=name,
        sitting=sitting,
        shown=shown,
        lacking=[label for item, label in sitting.labels.items() if item not in seen],
        is_open=sitting.phase is Phase.OPEN and sitting.takes_photos,
        late=late_cost(sitting),
        megabytes=MAX_PHOTOS_BYTES // 10**6,
    )


@pages.get("/work/<name>/photos/<digest>")
def photo(name: str, digest: str) -> Response:
    sitting = find(name)[1]
    if all(each.scan != digest for each in sitting.photos):
        missing()
    return Response(printed.scan(sitting.record, digest), mimetype="image/jpeg")


@pages.post("/work/<name>/photos")
@forms.repeatable
def upload_photos(name: str) -> Response:
    me, sitting = caller(), find(name)[1]
    if not sitting.takes_photos:
        missing()
    if sitting.phase is not Phase.OPEN or sitting.sheet is None:
        raise forms.Refused(_ENDED)
    files = [(each.filename[-80:], each.read()) for each in request.files.getlist("photos") if each.filename]
    if not files:
        raise forms.Refused("Choose one photo or more.", "photos")
    pictures = sum(_PAGES_IN_A_PDF if content.startswith(b"%PDF-") else 1 for _, content in files)
    me.spend(me.gate.slow_work, min(pictures, _MOST_AT_ONCE))
    job = sitting.exam.path, me.records, sitting.now, sitting.sheet.code, files
    kept, notes = me.in_worker(_read_and_keep, *job)
    if not kept:
        raise forms.Refused(" ".join(notes), "photos")
    return forms.done(f"{counted(kept, 'page')} arrived.", url_for(".photos", name=name), notes=notes)


def _newest(photos: Sequence[Submission]) -> dict[str, Submission]:
    """By page. A picture on which no page was found stands for itself."""
    return {each.page or each.scan: each for each in photos}


def _read_and_keep(
    path: Path, records: Sequence[Student], arrival: datetime, sheet: str, files: Sequence[tuple[str, bytes]]
) -> tuple[int, list[str]]:
    """The worker records them itself, as of their arrival, so that a slow reading loses nothing and is not late."""
    from autograder.paper.uploads import as_submission, read_upload

    with Course(path.parent) as course:
        exam = Exam(course, path)
        try:
            upload = read_upload(exam, sheet, files)
        except AutograderError as error:
            return 0, [str(error)]
        with exam.record.transaction():
            sitting = Sitting(exam, records, arrival)
            if not sitting.takes(sheet):
                return 0, [_ENDED]
            if len(sitting.photos) + len(upload.pages) > _MAX_KEPT:
                return 0, [f"Nothing was kept, since the limit is {_MAX_KEPT} pages in all."]
            kept = sitting.photos
            for page in upload.pages:
                found = as_submission(exam, page)
                # The same picture again must not make a page late, nor set aside a person's reading of it.
                if all(each.scan != found.scan for each in _newest(kept).values()):
                    own = replace(found, sheet=sheet, time=arrival.isoformat(timespec="microseconds"))
                    received.add_online(exam.record, exam.register(), sitting.owner.key, own)
                    kept.append(own)
        mark_if_possible(exam, records[0])
    return len(upload.pages), upload.notes
