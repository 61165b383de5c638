"""What stands below each problem that can be checked. Nothing here may hold a key."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from flask import url_for
from markupsafe import Markup

from autograder import markup
from autograder.answers.shares import in_words
from autograder.grading.grader import Grader, Outcome
from autograder.grading.points.attempts import ONE_GUESS, Attempt, best
from autograder.grading.points.scoring import penalty
from autograder.marking import Verdict
from autograder.record.issued import Slot
from autograder.record.items import Item
from autograder.record.results import total
from autograder.rendering import show_points, show_score
from autograder.web.caller import caller
from autograder.web.sitting import Sitting
from autograder.web.student.tries import Tries


class Line(NamedTuple):
    """What a check says of one step."""

    item: Item
    letter: str
    answer: str
    verdict: str
    follows: str
    reason: Markup


def panels(sitting: Sitting, outcome: Outcome | None = None) -> dict[str, Any]:
    """By problem. `outcome` is the student's, if it is at hand."""
    has_attempts = sitting.exam.settings.attempts  # If they were turned off, what was finished stays so.
    if not (sitting.sheet and (has_attempts or sitting.locked)):
        return {}
    if sitting.checks and not outcome:
        outcome = Grader(sitting.exam).outcome_of(sitting.student)
    everything = (Tries(sitting, slot) for slot in sitting.exam.slots(sitting.sheet))
    tried = outcome.attempts if outcome else {}
    return {
        each.slot.name: _panel(each, tried.get(each.slot.name, []))
        for each in everything
        if each.is_finished or (has_attempts and each.steps)
    }


def letters(slot: Slot) -> dict[Item, str]:
    return {item: label.removeprefix(str(slot.number)) for item, label in slot.labels.items()}


def _panel(tries: Tries, tried: Sequence[Attempt]) -> dict[str, Any]:
    checked = [each for each in tried if each.check]  # What was only saved must not be told.
    last = next((each for each in reversed(checked) if each.slot == tries.slot), None)
    lines = [_line(last, item) for item in last.items] if last else []
    used = sum(each.check.uses_try for each in checked if each.check)
    cost = penalty(tries.settings.attempt_penalty, used)
    html = caller().site.renderer.text(
        "web/panel.html",
        tries=tries,
        lines=lines,
        score=last and _score(last),
        best=checked and best(checked) is not last and _score(best(checked)),
        penalty=cost and show_points(100 * cost),
        solution=url_for("student.solution", name=tries.sitting.exam.path.stem, problem=tries.slot.name),
    )
    return {
        "html": html,
        "items": [Item.of(tries.slot.name, step) for step in tries.steps],
        "told": {line.item: [line.answer, line.verdict] for line in lines},
        "finished": tries.is_finished,
        "left": tries.left,
    }


def _score(attempt: Attempt) -> str:
    return show_score(attempt.points, total(m.max_points for m in attempt.marks if m.item in attempt.items))


def _line(attempt: Attempt, item: Item) -> Line:
    """Which entries or members are wrong is not told, since a few tries would then give the key."""
    mark, named = attempt.step(item), letters(attempt.slot)
    follows = [f"({named[each]})" for step in mark.follows if (each := Item.of(item.problem, step)) in named]
    is_told = mark.verdict in (Verdict.MISTAKE, Verdict.FOLLOW_THROUGH) and not mark.holds_key
    reason = _typeset(mark.reason) if is_told or mark.reason == ONE_GUESS else Markup()
    return Line(item, named[item], attempt.work.text(item), mark.verdict, in_words(follows or [""]), reason)


@lru_cache(maxsize=4096)
def _typeset(markdown: str) -> Markup:
    return Markup(markup.to_html_inline(markdown))
