"""When one student's time with an assessment ends."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from autograder.course.exam import Exam, extra_time
from autograder.record.decisions import Extension
from autograder.record.online import Visit

TO_RESUME = timedelta(days=1)


class Timing:
    """Minutes that are granted after the time ran out wait, and run from when the student resumes."""

    def __init__(
        self, exam: Exam, extensions: Sequence[Extension], visits: Sequence[Visit], *, released: bool
    ) -> None:
        self.exam, self.start = exam, visits[0] if visits else None
        self.is_released = released
        first = self._first_waiting(extensions)
        self.running, self.waiting = extensions[:first], extensions[first:]

    @property
    def deadline(self) -> datetime | None:
        return self._deadline([*self.running, *self.waiting])

    @property
    def limit(self) -> timedelta | None:
        minutes = self.exam.settings.time_limit
        return timedelta(minutes=minutes) + extra_time(self.running) if minutes else None

    @property
    def time_waiting(self) -> timedelta:
        return extra_time(self.waiting)

    @property
    def ends(self) -> datetime | None:
        """When saving stops."""
        return self._ends(self.running)

    @property
    def resume_by(self) -> datetime | None:
        """Until when the minutes that wait can be taken up."""
        granted = [datetime.fromisoformat(each.at) + TO_RESUME for each in self.waiting]
        return max([*granted, *(each.until for each in self.waiting if each.until)], default=None)

    def resumption(self, student: int, now: datetime) -> Extension:
        """It moves the deadline along, unless the student was late already when their time ran out."""
        ends, ended = now + self.time_waiting, self.ends
        before, after = self._deadline(self.running), self.deadline
        moves = ended and before and after and ended <= before and after < ends
        about = {"author": "the server", "reason": "The student resumed."}
        return Extension.model_validate(
            {"student": student, "until": ends if moves else None, "resumed_until": ends, **about}
        )

    def _first_waiting(self, extensions: Sequence[Extension]) -> int:
        since = max((each.key for each in extensions if each.resumed_until), default=0)
        for place, each in enumerate(extensions) if self.start else ():
            assert self.start
            if each.minutes and each.key > max(since, self.start.newest_decision):
                ended = self._ends(extensions[:place])
                needs_clock = self.exam.settings.time_limit or not any(e.until for e in extensions[place:])
                if ended and ended < datetime.fromisoformat(each.at) and needs_clock:
                    return place
        return len(extensions)

    def _ends(self, extensions: Sequence[Extension]) -> datetime | None:
        limit, closing = self.exam.settings.time_limit, self._closing(extensions)
        for place, each in reversed(list(enumerate(extensions))):
            if each.resumed_until:
                own = each.resumed_until + extra_time(extensions[place + 1 :])
                return own if limit else max(own, closing or own)
        if not (limit and self.start):
            return closing
        own = datetime.fromisoformat(self.start.at) + timedelta(minutes=limit) + extra_time(extensions)
        return min(own, closing or own)

    def _deadline(self, extensions: Sequence[Extension]) -> datetime | None:
        """Where the class has none, an extension's would cut the student short, until the release."""
        return self.exam.deadline(extensions) if self.exam.settings.deadline or self.is_released else None

    def _closing(self, extensions: Sequence[Extension]) -> datetime | None:
        """Late work is taken only under a late penalty, while it can still earn something, and until the release."""
        penalty, deadline = self.exam.settings.late_penalty, self._deadline(extensions)
        days = math.ceil(1 / max(penalty, 1e-3)) - 1 if penalty and not self.is_released else 0
        return deadline and deadline.astimezone(UTC) + timedelta(days=days)
