"""Collects what needs a person, with equal answers grouped."""

from hashlib import sha256

from autograder.course.course import Course
from autograder.record.decisions import Decision
from autograder.record.results import Case, CaseKind

ABOUT_ANSWERS = CaseKind.UNREADABLE, CaseKind.WRITTEN, CaseKind.DOUBTFUL, CaseKind.CHANGED
LATE_WORK_HELD = "Late work changes answers that were on time. Those count until you decide."


class Queue:
    def __init__(self) -> None:
        self._cases: dict[str, Case] = {}

    def add(
        self,
        kind: CaseKind,
        reason: str,
        *,
        item: str = "",
        text: str = "",
        student: int | None = None,
        submission: int | None = None,
        apart: object = "",
    ) -> None:
        """Cases that differ in nothing but the student become one, unless `apart` differs.

        Dismissals are on record by the case's id, so rewording a reason reopens those that were dismissed.
        """
        same = repr((kind.value, item, " ".join(text.split()), reason, apart))
        id = sha256(same.encode()).hexdigest()[:8]
        case = self._cases.setdefault(id, Case(id, kind, item, text, reason, [], []))
        for member, members in (student, case.students), (submission, case.submissions):
            if member is not None and member not in members[-1:]:
                members.append(member)

    def cases(self) -> list[Case]:
        return sorted(self._cases.values(), key=lambda case: (case.kind, case.item, -len(case.students)))


def holds_work_back(case: Case) -> bool:
    """Whether a late case asks which answers count, and not how late they are.

    One submission can raise both, and then a stored case differs from the other in nothing but its reason.
    """
    return case.reason == LATE_WORK_HELD


def dispute_reason(course: Course, dispute: Decision) -> str:
    deadline = dispute.data["deadline"]
    missed = deadline and course.moment(dispute.at) > course.moment(deadline)
    return f"Dispute {dispute.key}{', recorded after its deadline' if missed else ''}."
