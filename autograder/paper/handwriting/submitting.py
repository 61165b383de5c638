"""Handwritten pages as submissions: whose they are, what they say, and what a person must see."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.course.exam import Exam
from autograder.paper.handwriting.names import Names
from autograder.paper.handwriting.results import Answer, Doubt, Reading, WrittenPage
from autograder.paper.pictures import from_jpeg, preview
from autograder.record import Record, printed
from autograder.submissions import Submission
from autograder.submissions.submission import UNREAD, WHOLE_PAGE


class WrittenSubmitter:
    def __init__(self, exam: Exam) -> None:
        self.record, self.students = exam.record, {each.id: each for each in exam.course.students()}
        self.names = Names((each.id, each.name) for each in self.students.values())

    def submissions(self, pages: Sequence[WrittenPage]) -> list[Submission]:
        """One for each page, given those of one file in their order. The pictures are put on record."""
        found: list[Submission] = []
        for before, page in zip([None, *pages], pages, strict=False):
            follows = before and (before.sheet, before.number + 1) == (page.sheet, page.number)
            owner = found[-1].identifiers.get("id", "") if follows else ""
            found.append(self._signed(submission_of(self.record, page), page, owner))
        return found

    def back_of(self, front: Submission, place: str, picture: bytes) -> Submission:
        """A side with writing and no code, as more work by whoever wrote its front."""
        what = f"It has no code, and seems to be the back of {front.place}."
        return replace(
            extra_side(self.record, place, picture, what),
            identifiers=front.identifiers,
            sheet=front.sheet,
            is_signed=front.is_signed,
            likely_writers=front.likely_writers,
            fault=front.fault and f"It seems to be the back of {front.place}, whose writer is not known.",
        )

    def _signed(self, submission: Submission, page: WrittenPage, owner: str) -> Submission:
        """`owner` wrote the page before this one, which is enough to bear out a name that is hard to read."""
        if (signature := page.signature) is None:
            return submission
        ids, is_sure = self.names.match(signature)
        if is_sure or ids[:1] == [owner]:
            return replace(submission, identifiers={"id": ids[0]}, is_signed=True)
        read = " ".join(filter(None, [signature.name, signature.id]))
        fault = f"Its name and id were read as {read!r}." if read else "It has no name or id."
        if ids:
            fault += f" It may be by {' or '.join(str(self.students[id]) for id in ids)}."
        if owner:
            fault += f" The page before it is by {self.students[owner]}."
        images = submission.images | {WHOLE_PAGE: _whole(page.picture)}
        likely = list(dict.fromkeys([*ids, owner] if owner else ids))
        return replace(submission, fault=fault, images=images, is_signed=True, likely_writers=likely)


def submission_of(record: Record, page: WrittenPage) -> Submission:
    """It names no student, and puts the page's picture on record."""
    sheet = printed.sheet_of(record, page.sheet)
    readings = {item: _reading(answer, page) for item, answer in page.answers.items()}
    is_extra = not sheet or (page.has_other_writing and not readings)
    images = {item: _picture(answer, page) for item, answer in page.answers.items()}
    return Submission(
        page.place,
        answers={item: text or UNREAD * bool(doubt) for item, (text, doubt) in readings.items()},
        sheet=sheet,
        doubts={item: doubt.value for item, (_, doubt) in readings.items() if doubt},
        images=images | ({WHOLE_PAGE: _whole(page.picture)} if is_extra else {}),
        page=f"{page.number}/{page.total}" if sheet else "",
        to_confirm=list(readings),
        may_be_faded=page.may_be_faded,
        extra="It holds more of this student's work." if is_extra else "",
        scan=printed.add_scan(record, page.picture),
        places={item: [round(length, 1) for length in each.place] for item, each in page.answers.items()},
        with_working=[item for item, each in page.answers.items() if each.has_working],
    )


def extra_side(record: Record, place: str, picture: bytes, what: str) -> Submission:
    """A side with writing and no code. It names no student, and puts the picture on record."""
    return Submission(
        place, extra=what, images={WHOLE_PAGE: _whole(picture)}, scan=printed.add_scan(record, picture)
    )


def _reading(answer: Answer, page: WrittenPage) -> Reading:
    if answer.reading == Reading("") and (answer.has_working or page.has_other_writing):
        return Reading("", Doubt.ONLY_WORKING)
    return answer.reading


def _picture(answer: Answer, page: WrittenPage) -> str:
    """For an empty place, the working may be anywhere on the page."""
    return (
        _whole(page.picture) if answer.reading == Reading("") and page.has_other_writing else answer.picture
    )


def _whole(jpeg: bytes) -> str:
    return preview(from_jpeg(jpeg))
