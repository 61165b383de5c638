"""Whose upload a file is, by the name that Canvas or Moodle gave it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from autograder.submissions.submission import Submission
from autograder.tables.headings import fold

# A name ends at the first number between underscores, since the student chose the end of the file's name.
_NAME = r"(?P<name>(?:(?!_\d+_).)*?)"
_MOODLE = re.compile(rf"{_NAME}_(?P<participant>\d+)_assignsubmission_")
_CANVAS = re.compile(
    rf"{_NAME}(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_(?:(?P<file>[1-9]\d*)_.|(?P<page>text|link)\.html$)"
)
# In a quiz's uploads, the user's number follows the name directly.
_CANVAS_QUIZ = re.compile(rf"{_NAME}_?(?P<id>[1-9]\d*)_question_\d+_(?P<file>[1-9]\d*)_.")
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_[A-Za-z0-9]+_(?:\d+_.|(?P<page>text|link)\.html$)")
_COUNT_OR_YEAR = re.compile(r"\d\d?|20\d\d")


@dataclass(frozen=True)
class Uploader:
    identifiers: dict[str, str] = field(default_factory=dict)
    name: str = ""
    participant: str = ""
    late: bool = False
    titled: bool = False
    """The file is a page to which Canvas added a heading."""

    def claim(self, found: Submission) -> Submission:
        """The answers as this student's, without anything that a student must not decide."""
        # A version's sheet names nobody, so its typed id is all that tells two namesakes apart.
        typed = found.identifiers if found.sheet and found.version else {}
        return replace(
            Submission(found.place, self.identifiers or typed, self.name, found.answers),
            version=found.version,
            sheet=found.sheet,
            late=self.late,
            participant=self.participant,
            doubts=found.doubts,
            fault=found.fault,
        )


def uploader_of(path: str, *, among_uploads: bool = False) -> Uploader | None:
    """Unless it is `among_uploads`, a name such as quiz_1_2027_answers.csv is not taken for Canvas's."""
    parts = re.split(r"[/\\]", path)
    for part in parts:
        if moodle := _MOODLE.match(part):
            return Uploader(name=moodle["name"], participant=moodle["participant"])
    if anonymous := _CANVAS_ANONYMOUS.match(parts[-1]):
        return Uploader(late=bool(anonymous["late"]), titled=bool(anonymous["page"]))
    canvas = _CANVAS_QUIZ.match(parts[-1]) or _CANVAS.match(parts[-1])
    if canvas and (among_uploads or not _COUNT_OR_YEAR.fullmatch(canvas["file"] or "")):
        late, page = map(canvas.groupdict().get, ("late", "page"))
        return Uploader({"lms_id": canvas["id"]}, late=bool(late), titled=bool(page))
    return None


def same_name(one: str, other: str) -> bool:
    """An LMS reorders a name's words in a file's name, and leaves out its spaces and punctuation."""
    return sorted(fold(one)) == sorted(fold(other))


def named_for_groups(uploads: Collection[tuple[str, bool]]) -> bool:
    """Whether a download is of a group assignment. Each upload is its name, and whether that is a student's.

    In anonymous marking, all have one name.
    """
    strange = [name for name, is_a_students in uploads if not is_a_students]
    return 2 * len(strange) > len(uploads) and (len(strange) == 1 or len(set(strange)) > 1)
