"""One student's tries at one problem: how many are left, and what a check puts on record."""

from collections.abc import Mapping
from functools import cached_property

from autograder.answers import from_spec
from autograder.grading.points.problem_marks import StepMark
from autograder.marking import Verdict
from autograder.record import attempts, received
from autograder.record.attempts import Check, Told
from autograder.record.issued import Slot, Stored
from autograder.record.items import Item
from autograder.web.sitting import Sitting


class Tries:
    """A check uses up a try only if it has a wrong answer that was not checked before."""

    def __init__(self, sitting: Sitting, slot: Slot) -> None:
        assert sitting.sheet
        self.sitting, self.slot, self.settings = sitting, slot, sitting.exam.settings
        self.variant = sitting.sheet.variant_id(slot)
        self.checks = [each for each in sitting.checks if each.variant == self.variant]

    @property
    def stored(self) -> Stored:
        return self.sitting.stored[self.variant]

    @cached_property
    def steps(self) -> list[str]:
        """Those that are marked by machine."""
        if self.checks:
            return list(self.checks[0].told)
        specs = self.stored.frozen["specs"]
        return [step for step in self.slot.steps if not from_spec(specs[step]).needs_person]

    @property
    def answers(self) -> dict[str, str]:
        boxes = self.sitting.answers
        return {step: boxes[item] for step in self.steps if (item := Item.of(self.slot.name, step)) in boxes}

    @property
    def is_finished(self) -> bool:
        return bool(self.checks) and self.checks[-1].is_last

    @property
    def left(self) -> int | None:
        """None if there is no limit. A limit that was lowered takes nobody's last try."""
        limit = self.settings.attempts
        return max(limit - sum(each.uses_try for each in self.checks), 1) if isinstance(limit, int) else None

    @property
    def can_restart(self) -> bool:
        """A written answer belongs to its numbers, and fixed questions have no others."""
        if not (self.settings.new_numbers and self.is_finished and self.steps == self.slot.steps):
            return False
        pinned = self.sitting.exam.assessment.entries[self.slot.name].settings.given is not None
        return bool(self.stored.frozen["given"]) and not pinned

    def record(self, answers: Mapping[str, str], marks: Mapping[str, StepMark], *, giving_up: bool) -> None:
        """Call it in the transaction in which the sitting was read. Doing so twice changes nothing."""
        sitting, name = self.sitting, self.slot.name
        earlier = [received.submission(sitting.record, each.submission).answers for each in self.checks]
        given = {Item.of(name, step): text for step, text in answers.items()}
        if self.is_finished or answers != self.answers or (earlier[-1:] == [given] and not giving_up):
            return
        wrong = [Item.of(name, step) for step in answers if marks[step].verdict != Verdict.CORRECT]
        is_solved = not wrong and len(answers) == len(self.steps)
        uses_try = any(all(given[item] != each.get(item) for each in earlier) for item in wrong)
        # Giving up at once costs a try, or it would be a free look at a solution before new numbers.
        uses_try |= giving_up and not is_solved and not any(each.uses_try for each in self.checks)
        is_last = is_solved or giving_up or (uses_try and self.left == 1)
        outcome = "solved" if is_solved else "given up" if giving_up else "last try" if is_last else ""
        key = sitting.submit(
            ", ".join(filter(None, [f"{name} checked online", outcome])), dict(given.items())
        )
        told = {step: Told(marks[step].verdict, marks[step].mistake) for step in self.steps}
        check = Check(key, sitting.owner.key, self.variant, uses_try, is_last, told)
        attempts.add_check(sitting.record, sitting.exam.register(), check)
