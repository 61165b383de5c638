"""What every channel delivers: who handed in which raw text, and when."""

from dataclasses import dataclass, field

UNREAD = "?"
"""The text of a scanned answer of which nothing could be read."""
WHOLE_PAGE = ""
"""The heading of the picture that shows whose page it is, or why it can't be used."""


@dataclass(frozen=True)
class Submission:
    """One student's answers from one row or file, as they were received. It is stored as JSON."""

    place: str
    """Where it came from, for messages: 'answers.csv, row 4'."""
    identifiers: dict[str, str] = field(default_factory=dict)
    """By kind: id, lms_id, login, email or any. Where an LMS names the uploader, these are the LMS's."""
    name: str = ""
    answers: dict[str, str] = field(default_factory=dict)
    """Text that is not blank, under its heading as written: an item's name, or a label such as 2c."""
    version: str = ""
    sheet: str = ""
    """The code of the issued sheet, from a saved answer file, a scanned page or the server."""
    time: str = ""
    """ISO 8601, by the form, the LMS or the server, never the student. No offset means the course's zone."""
    late: bool = False
    """The LMS calls it late."""
    participant: str = ""
    """Moodle's number for the student in this assignment, which ties its zip to its grading worksheet."""
    scores: dict[str, str] = field(default_factory=dict)
    """Points that a person entered, as typed, under an item's or a problem's name or label."""
    comments: dict[str, str] = field(default_factory=dict)
    marker: str = ""
    doubts: dict[str, str] = field(default_factory=dict)
    """Why a person must look at an answer before it counts, under its heading."""
    images: dict[str, str] = field(default_factory=dict)
    """A scanned answer's picture as a data URL, under its heading."""
    page: str = ""
    """Which page of its sheet a scan is, and of how many: '2/3'."""
    fault: str = ""
    """Why it can't be used as it is. It is kept and reported."""
    cleared: list[str] = field(default_factory=list)
    """The headings of a score sheet's rows that are there with empty points, which takes points back."""
    extension: str = ""
    """Until when the LMS has extended the student's deadline, in the form of `time`."""
    draft: bool = False
    """The LMS holds the work as a draft, which the student never handed in."""
    of_group: bool = False
    """Moodle's worksheet says that the assignment is handed in by groups."""
    after_end: bool = False
    """The student's browser held it when answering ended, and sent it later."""
    to_confirm: list[str] = field(default_factory=list)
    """The headings of answers that a machine may have misread. A person confirms any without full credit."""
    may_be_faded: bool = False
    """The scanner may have lost light writing, so that an answer only looks empty."""
    is_signed: bool = False
    """Its sheet was printed without a name, so it is the work of whoever signed it."""
    likely_writers: list[str] = field(default_factory=list)
    """Where its signature is in doubt, the ids of those who may have written it, the likeliest first."""
    extra: str = ""
    """What it is, if it is a scanned side with writing but no places for answers."""
    scan: str = ""
    """The digest under which the record keeps the picture of its whole page."""
    places: dict[str, list[float]] = field(default_factory=dict)
    """Where each answer is on that page: left, top, width and height in millimetres."""
    with_working: list[str] = field(default_factory=list)
    """The headings whose pictures show working beside the box."""

    @property
    def holds_work(self) -> bool:
        return bool(self.answers or self.scores or self.extra)

    @property
    def page_number(self) -> int:
        return int(self.page.partition("/")[0] or 0)

    @property
    def is_empty_page(self) -> bool:
        return bool(self.page) and not (self.extra or any(self.answers.values()))

    @property
    def is_notice(self) -> bool:
        """Whether it hands in nothing, and only clears scores or tells of an extension or a draft."""
        hands_in = (
            self.holds_work
            or self.comments
            or self.fault
            or (self.extension and self.time and not self.draft)
        )
        return bool(self.cleared or self.extension or self.draft) and not hands_in
