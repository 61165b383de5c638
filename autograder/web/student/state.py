"""All that the sheet's script is ever told."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from autograder.errors import counted
from autograder.grading.grader import Grader, Outcome
from autograder.grading.points.scoring import penalty
from autograder.grading.work.counting import Answer, days_late
from autograder.record.items import Item
from autograder.rendering import show_points
from autograder.web.course_files import Served
from autograder.web.readings import reading_on
from autograder.web.sitting import Phase, Sitting
from autograder.web.student.panels import panels

_QUOTED = 60


class Known(BaseModel):
    """What the page has: its sheet, the time of its newest box, and its newest check. It gets what is newer."""

    sheet: str
    seen: str = ""
    checked: int | None = None


def state_of(
    served: Served, sitting: Sitting, known: Known, edited: Iterable[str] = (), outcome: Outcome | None = None
) -> dict[str, Any]:
    """Times are in milliseconds."""
    is_open, checked = (
        sitting.phase is Phase.OPEN,
        max((each.submission for each in sitting.checks), default=0),
    )
    news = [box for box in sitting.boxes.values() if box.at > known.seen or box.item in edited]
    counting = what_counts(sitting) if news else {}
    times = {"now": sitting.now, "deadline": sitting.deadline, "ends": sitting.ends}
    return {
        "open": is_open,
        "sheet": sitting.sheet.code if sitting.sheet and sitting.visits else "",
        "seen": max((box.at for box in news), default=known.seen),
        "checked": checked,
        "late": late_cost(sitting),
        "problems": panels(sitting, outcome) if is_open and checked != known.checked else {},
        "boxes": {
            box.item: {
                "text": box.text,
                "edited": box.edited,
                "reading": reading_on(served, sitting, Item.named(box.item), box.text),
                "note": late_note(sitting, box.text, counting.get(box.item)),
            }
            for box in news
        },
        **{name: time and round(time.timestamp() * 1000) for name, time in times.items()},
    }


def what_counts(sitting: Sitting) -> dict[str, Answer]:
    """After the deadline, the answers that marking will take. Those with attempts or on photos are left out."""
    if not (sitting.deadline and sitting.now > sitting.deadline):
        return {}
    work = Grader(sitting.exam).work_of(list(sitting.records))
    answers = work.answers if work else {}
    return {item: answer for item, answer in answers.items() if not answer.placed.submission.scan}


def late_cost(sitting: Sitting) -> str:
    """What an answer that is given now loses, or nothing."""
    days = days_late(sitting.exam, sitting.now, sitting.deadline) if sitting.deadline else 0
    if not (days and sitting.exam.settings.late_penalty):
        return ""
    return f"The deadline has passed. Answers given now are {_cost(sitting, days)}."


def late_note(sitting: Sitting, text: str, counts: Answer | None) -> str:
    """What the student must know of a box whose text is late, or does not count."""
    if counts and counts.text.strip() != text.strip():
        quoted = counts.text if len(counts.text) <= _QUOTED else f"{counts.text[:_QUOTED]}…"
        return f"This change is late. Your earlier answer, “{quoted}”, counts unless your instructor decides otherwise."
    is_late = counts and counts.text and counts.days_late
    return f"This answer counts, and is {_cost(sitting, counts.days_late)}." if counts and is_late else ""


def _cost(sitting: Sitting, days: int) -> str:
    share = penalty(sitting.exam.settings.late_penalty, days)
    return f"{counted(days, 'day')} late, which costs {show_points(100 * share)}%"
