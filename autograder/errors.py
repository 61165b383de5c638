"""The one kind of error that users see: a message, never a traceback. Also phrases that messages share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from enum import Enum


class AutograderError(Exception):
    """Something that the user can mend. The message names the file, the place and the fix."""


class Remedy(Enum):
    """What mends something, in words that fit anywhere. The commands and the pages each have their own."""

    GENERATE = "Issue its sheets first."
    CONFIRM = "To go on, pass a `confirm` that agrees."
    IMPORT_ROSTER = "Import a roster."
    ADD_PROBLEM = "To add that to them, generate the sheets again."
    RENAME = "To keep its numbers and marks, rename the assessment {former} to {exam}."
    ISSUE_ANEW = "For new numbers, generate it with a `confirm` that agrees."
    REISSUE_LAYOUT = "To renumber them, reissue their layout."
    REISSUE_PROBLEM = "To replace it, reissue that problem."
    REISSUE_ALL = "Or reissue all sheets."
    GRADE = "Grade it again."
    GRADE_FILES = "Grade it with the students' answers first."
    DRY_RUN = "Only a dry run takes it."
    ACCEPT_CHANGES = "To accept this, grade it with `accept_changes`."
    REVIEW = "See its review queue."
    MARK_CASE = "Give it points."
    HISTORY = "See its history."
    UNDO = "To count it again, undo decision {number}."
    FORCE_MARKS = "To go on with the marks as they stand, set `force`."
    FORCE_RELEASE = "To release the marks all the same, set `force`."
    FORCE_IMPORT = "To record it all the same, set `force`."
    NEW_EXPORT = "Then import a new export as the roster."
    IMPORT_EXPORT = "Import {lms}'s gradebook export as the roster, or choose another layout."
    NAME_COLUMN = "Rename the others in {lms}, and import a new export as the roster."
    SEPARATE_COLUMNS = "Give one of them another column or title."
    OTHER_COLUMN = "To fill another, give it this title in {lms}, and import a new export as the roster."
    ONE_UPLOAD = "Upload them one after another."
    SCALE_POINTS = 'Set `points` to "scale" to convert the marks.'
    KEEP_POINTS = 'Set `points` to "keep" to write them as they are.'
    FRESH_EXPORT = "If the column is newer than that file, give a new export."
    PREVIEW_CHANGES = "Grade it to see what that moves, and to accept it."
    LIST_PROBLEMS = "Look for it in the bank."
    NAME_ROSTER_COLUMN = (
        "Name the right one in `columns` (roles: {roles}), or add a header row such as id,name,email."
    )
    NO_NAME_COLUMN = "If there is none, name the empty heading for it."
    NEW_COURSE = "For a new class, start a new course from this one."
    ADD_SECTION = "To add a section, set `add`."
    FORCE_ROSTER = "{condition}, set `force`."
    MERGE = "If they are one person, merge {keep} and {other}."
    ADD_CATEGORIES = (
        'Add tables such as:\n[[category]]\nname = "Homework"\nweight = 40\nassessments = ["hw1", "hw2"]'
    )
    SET_DATES = 'Write dates = "day-first" or dates = "month-first" in course.toml.'
    CHOOSE_STEP = "To ask another step, name it in `steps`."

    def advice(self, **about: object) -> str:
        """The remedy in the terms of whoever will read it."""
        return _wording.get({}).get(self, self.value).format(**about)


_wording: ContextVar[Mapping[Remedy, str]] = ContextVar("wording")


@contextmanager
def worded(wording: Mapping[Remedy, str]) -> Iterator[None]:
    """Within the block, remedies are put in these words: those of the commands, or of the pages."""
    token = _wording.set(wording)
    try:
        yield
    finally:
        _wording.reset(token)


def nearest(name: str, known: Iterable[str]) -> str | None:
    folded = {known_name.casefold(): known_name for known_name in known}
    return next((folded[close] for close in get_close_matches(name.casefold(), folded, n=1)), None)


def suggest(name: str, known: Iterable[str]) -> str:
    """The fix for an unknown name: the nearest known one, or else the list."""
    if close := nearest(name, names := list(dict.fromkeys(known))):
        return f"Did you mean {close!r}?"
    return f"Choose from: {first_few(names, 15)}." if names else ""


def first_few(things: Sequence[object], most: int, separator: str = ", ") -> str:
    """As in 'a, b, …'."""
    return separator.join([*map(str, things[:most]), *["…"] * (len(things) > most)])


def first_few_and_count(things: Sequence[object], most: int) -> str:
    """As in 'a, b and 7 more'."""
    return ", ".join(map(str, things[:most])) + f" and {len(things) - most} more" * (len(things) > most)


def counted(count: int, one: str, several: str = "") -> str:
    """As in '1 case' and '2 cases', or with a verb, '1 case awaits' and '2 cases await'."""
    return f"{count} {one if count == 1 else several or one + 's'}"
