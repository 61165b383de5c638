"""One student's time with one assessment: what they may do now, and what they saved."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cache
from operator import attrgetter
from string import ascii_uppercase
from typing import NamedTuple

from werkzeug.utils import cached_property  # That of Python 3.11 makes all threads wait for one lock.

from autograder import paper
from autograder.course.exam import Exam
from autograder.course.timing import Timing
from autograder.grading.holds import Cause, Hold, holds
from autograder.record import attempts, changes, decisions, issued, online, received
from autograder.record.attempts import Check
from autograder.record.decisions import Decision, Extension, of_kind
from autograder.record.issued import Sheet, Stored, VariantId
from autograder.record.online import Box, Step, Visit
from autograder.record.students import Student
from autograder.submissions import Submission

_MAX_UNSENT = 20

_can_read_photos = cache(paper.has_extra)  # Looking for the packages takes as long as all else on a page.


class Phase(StrEnum):
    HIDDEN = "hidden"
    READY = "ready"
    OPEN = "open"
    HANDED_IN = "handed in"
    CLOSED = "closed"


def clock() -> datetime:
    return datetime.now(UTC)


def opening(exam: Exam) -> datetime | None:
    return exam.settings.opens and exam.course.moment(exam.settings.opens).astimezone(UTC)


class Recorded(NamedTuple):
    """What a sitting starts from. `visits` are by the key of a student's record."""

    assessment: int | None
    released: bool
    decisions: list[Decision]
    visits: Mapping[int, list[Visit]]


def sittings_of_class(exam: Exam, now: datetime) -> list["Sitting"]:
    """Every enrolled student's, in a few queries. Of their decisions they know only the extensions."""
    key, released, directory = exam.key, exam.release is not None, exam.course.directory()
    visits, extensions = online.visits_of_class(exam.record, key), exam.extensions()

    def sitting(student: Student) -> Sitting:
        records = [directory.students[each] for each in directory.records(student)]
        own = [each for record in records for each in extensions.get(record.key, ())]
        return Sitting(
            exam, records, now, Recorded(key, released, sorted(own, key=attrgetter("key")), visits)
        )

    return [sitting(student) for student in directory.enrolled()]


class Sitting:
    """As it stands at `now`. `records` are the student's own, and then any that were merged into it."""

    def __init__(
        self, exam: Exam, records: Sequence[Student], now: datetime, recorded: Recorded | None = None
    ) -> None:
        self.exam, self.record, self.now, self.student = exam, exam.record, now, records[0]
        self.records = records
        self.key, self.released, self.decisions, visits = recorded or self._read(records)
        self.extensions = of_kind(self.decisions, Extension)
        # Work that began under a record which was merged since goes on there, with its sheet and its clock.
        begun = ((each, found) for each in records if (found := visits.get(each.key)))
        self.owner, self.visits = next(begun, (self.student, []))
        self.timing = Timing(exam, self.extensions, self.visits, released=self.released)
        self.deadline = self.timing.deadline

    def _read(self, records: Sequence[Student]) -> Recorded:
        exam, key, keys = self.exam, self.exam.key, [each.key for each in records]
        visits = {student: online.visits(self.record, key, student) for student in keys}
        return Recorded(key, exam.release is not None, exam.decisions_in_force(keys), visits)

    @cached_property
    def phase(self) -> Phase:
        settings, opens = self.exam.settings, opening(self.exam)
        if settings.online is False or (opens and self.now < opens):
            return Phase.HIDDEN
        if not settings.is_online:
            return Phase.CLOSED if self.released else Phase.HIDDEN
        if self.handed_in:
            return Phase.HANDED_IN
        if (resume_by := self.timing.resume_by) and self.now <= resume_by and not self.saw_solution:
            return Phase.READY
        extended = self.extensions and self.ends
        if (self.ends and self.now > self.ends) or (self.released and not extended) or self.saw_solution:
            return Phase.CLOSED
        return Phase.OPEN if self.visits else Phase.READY

    @property
    def shows_marks(self) -> bool:
        return self.released and self.phase in (Phase.HANDED_IN, Phase.CLOSED) and not self.hold

    @cached_property
    def hold(self) -> Hold | None:
        """Why released feedback must wait: a classmate with the same numbers is still at work."""
        found = (
            holds(self.exam, only=self.student, now=self.now).get(self.student.key) if self.released else None
        )
        return found if found and found.cause is Cause.SHARED_PROBLEM else None

    @property
    def needs_start(self) -> bool:
        """Whether a clock starts when the student presses a button."""
        return self.phase is Phase.READY and bool(self.time_limit or self.timing.waiting)

    def takes(self, sheet: str) -> bool:
        """Whether the sheet with this code is the current one, and open."""
        return self.phase is Phase.OPEN and self.sheet is not None and self.sheet.code == sheet

    @property
    def time_limit(self) -> timedelta | None:
        return self.timing.limit

    @cached_property
    def ends(self) -> datetime | None:
        return self.timing.ends

    @property
    def handed_in(self) -> datetime | None:
        """An extension that is granted afterwards opens the sheet again, unless its solution was seen."""
        last = next((visit for visit in reversed(self.visits) if visit.kind == Step.HAND_IN), None)
        if last is None:
            return None
        reopened = any(each.key > last.newest_decision for each in self.extensions) and not self.saw_solution
        return None if reopened else datetime.fromisoformat(last.at)

    @property
    def saw_solution(self) -> bool:
        seen = [visit.sheet for visit in self.visits if visit.kind == Step.SOLUTION]
        return bool(seen and self.sheet and self.sheet.code in seen)

    @cached_property
    def holder(self) -> str:
        """A version is kept once the student has started on it."""
        if not (versions := self.exam.settings.versions):
            return issued.student_holder(self.owner.key)
        begun = self.visits and issued.holder_of(self.record, self.visits[0].sheet)
        drawn = issued.version_holder(ascii_uppercase[self.exam.seed("version", self.owner.key) % versions])
        return begun if begun and issued.version_of(begun) else drawn

    @cached_property
    def sheet(self) -> Sheet | None:
        """The current sheet, if one was issued."""
        own = issued.sheets_of(self.record, self.key, self.holder)
        return own[-1] if own else None

    @cached_property
    def stored(self) -> dict[VariantId, Stored]:
        return issued.variants(self.record, self.key, self.holder)

    @cached_property
    def labels(self) -> dict[str, str]:
        slots = self.exam.slots(self.sheet) if self.sheet else []
        return {item: label for slot in slots for item, label in slot.labels.items()}

    @property
    def codes(self) -> dict[str, str]:
        """Each problem's public code, under which the browser keeps edits until they have arrived."""
        if self.sheet is None:
            return {}
        return {
            slot.name: self.exam.code(*self.sheet.variant_id(slot)) for slot in self.exam.slots(self.sheet)
        }

    @cached_property
    def checks(self) -> list[Check]:
        return attempts.checks(self.record, self.key, [self.owner.key]) if self.visits else []

    @cached_property
    def locked(self) -> set[str]:
        """The checked items of the problems that are finished."""
        if not (self.sheet and self.checks):
            return set()
        current = set(map(self.sheet.variant_id, self.sheet.slots))
        finished = (each for each in self.checks if each.is_last and each.variant in current)
        return {f"{each.variant.name}.{step}" for each in finished for step in each.told}

    @cached_property
    def variants(self) -> dict[str, str]:
        """For each item of the sheet, which numbers it has. Answers for other numbers are not shown."""
        if self.sheet is None:
            return {}
        slots = self.exam.slots(self.sheet)
        return {item: f"{self.sheet.holder}/{slot.generation}" for slot in slots for item in slot.labels}

    @cached_property
    def boxes(self) -> dict[str, Box]:
        stored = online.boxes(self.record, self.key, self.owner.key)
        return {box.item: box for box in stored if box.variant == self.variants.get(box.item)}

    @property
    def answers(self) -> dict[str, str]:
        return {item: box.text for item, box in self.boxes.items() if box.text.strip()}

    @property
    def unsent(self) -> dict[str, str]:
        """What arrived after the end, unless its box has been saved since."""
        return {
            item: text
            for each in self._unsent
            for item, text in each.answers.items()
            if item in self.variants and (item not in self.boxes or self.boxes[item].at < each.time)
        }

    @property
    def would_be_cut_off(self) -> bool:
        """Whether a release would end the student's answering."""
        return self.phase in (Phase.READY, Phase.OPEN) and not self.extensions

    @property
    def takes_photos(self) -> bool:
        """A check must answer at once, so with attempts no answer can wait for a person to read it."""
        return self.exam.settings.photos and not self.exam.settings.attempts and _can_read_photos()

    @property
    def photos(self) -> list[Submission]:
        """The pages of the current sheet that the student uploaded, in that order."""
        return [each for each in self._sent if each.scan and self.sheet and each.sheet == self.sheet.code]

    @property
    def _unsent(self) -> list[Submission]:
        return [each for each in self._sent if each.after_end]

    @cached_property
    def _sent(self) -> list[Submission]:
        own = received.sent_by(self.record, self.key, self.owner.key) if self.visits else []
        return [each.submission for each, _ in sorted(own) if each.source is None]

    @property
    def last_saved(self) -> datetime | None:
        return datetime.fromisoformat(max(box.at for box in self.boxes.values())) if self.boxes else None

    @property
    def receipt(self) -> str:
        """A code for exactly these answers, which only this course can have made."""
        code = self.exam.code("receipt", self.owner.key, sorted(self.answers.items())).upper()
        return "-".join(code[start : start + 4] for start in range(0, 12, 4))

    def move_to(self, exam: Exam) -> None:
        """Read whatever else is needed through this exam's connection, as another thread must."""
        self.exam, self.record = exam, exam.record

    # What follows writes, and so must run inside the transaction in which the sitting was read.

    def start(self) -> None:
        if self.phase is Phase.READY and self.visits:
            decisions.add(
                self.record, key := self.exam.register(), self.timing.resumption(self.student.key, self.now)
            )
            changes.touch(self.record, key, [self.student.key])
        elif self.phase is Phase.READY:
            self._visit(Step.START)

    def save(self, sheet: str, edits: Mapping[str, tuple[str, int]]) -> None:
        """Take each item's text unless a later edit is there, if the sheet is the current one and open."""
        if not self.takes(sheet):
            return
        new = self._newer(edits)
        if changed := self._changed(new):
            self.submit("saved online", changed)
        online.put_boxes(self.record, self.key or 0, self.owner.key, new)
        self.boxes.update((box.item, box) for box in new)

    def keep_unsent(self, edits: Mapping[str, tuple[str, int]]) -> bool:
        """Put on record what did not arrive before the end. False if there is nothing new in it."""
        known = self.unsent
        new = {
            item: text for item, text in self._changed(self._newer(edits)).items() if known.get(item) != text
        }
        if not (new and self.visits) or self.phase is Phase.OPEN or len(self._unsent) >= _MAX_UNSENT:
            return False
        seen = ", and after the student saw the solution" * self.saw_solution
        self.submit(f"sent by the student's browser after answering had ended{seen}", new, after_end=True)
        return True

    def hand_in(self) -> None:
        if self.phase is Phase.OPEN:
            self.submit(f"handed in online with receipt {self.receipt}", {})
            self._visit(Step.HAND_IN)

    def see_solution(self) -> None:
        if self.sheet and not self.saw_solution:
            self._visit(Step.SOLUTION)

    def submit(self, place: str, answers: dict[str, str], *, after_end: bool = False) -> int:
        assert self.sheet and self.key
        new = Submission(
            place, answers=answers, sheet=self.sheet.code, time=self._next_time(), after_end=after_end
        )
        return received.add_online(self.record, self.key, self.owner.key, new)

    def _newer(self, edits: Mapping[str, tuple[str, int]]) -> list[Box]:
        at, open_items = self._next_time(), self.variants.keys() - self.locked
        return [
            Box(item, self.variants[item], text, edited, at)
            for item, (text, edited) in edits.items()
            if item in open_items and (item not in self.boxes or edited > self.boxes[item].edited)
        ]

    def _changed(self, new: Sequence[Box]) -> dict[str, str]:
        """An empty text is among them too, so that it takes the place of the earlier answer."""
        before, texts = self.answers, {box.item: box.text if box.text.strip() else "" for box in new}
        return {item: text for item, text in texts.items() if text != before.get(item, "")}

    def _next_time(self) -> str:
        """Grading orders saves by their times, so each gets a later one, even if the clock is set back."""
        saved = self.last_saved
        time = max(self.now, saved + timedelta(microseconds=1)) if saved else self.now
        return time.isoformat(timespec="microseconds")

    def _visit(self, step: Step) -> None:
        assert self.sheet and self.key
        newest = max((each.key for each in self.decisions), default=0)
        visit = Visit(self.owner.key, self.now.isoformat(), step, self.sheet.code, newest)
        online.add_visit(self.record, self.key, visit)
