"""Which problems a sheet has, and in what order."""

from collections.abc import Collection
from dataclasses import dataclass

from autograder.course.exam import Exam
from autograder.record.issued import Sheet, Slot


@dataclass(frozen=True)
class Renewal:
    """What `reissue` replaces: these problems on these holders' sheets, or just their layout."""

    holders: Collection[str] = ()
    problems: Collection[str] = ()
    layout: bool = False


def lay_out(exam: Exam, holder: str, earlier: list[Sheet], renewal: Renewal | None) -> list[Slot]:
    """Problems keep their numbers and labels. New ones go at the end."""
    slots = list(earlier[-1].slots) if earlier else []
    generations = {slot.name: slot.generation for sheet in earlier for slot in sheet.slots}
    entries = exam.assessment.entries
    wanted = picks(exam, holder, {slot.name for slot in slots}, trim=bool(renewal and renewal.layout))
    if renewal:
        generations |= {name: generations[name] + 1 for name in renewal.problems if name in generations}
        renewed = {slot.name for slot in slots} & set(renewal.problems)
        slots = [
            Slot(slot.number, slot.name, generations[slot.name], entries[slot.name].asked)
            if slot.name in renewed
            else slot
            for slot in slots
        ]
    steps = {slot.name: slot.steps for slot in slots}
    if renewal and renewal.layout:
        slots = []
    placed = {slot.name for slot in slots}
    for number, name in enumerate((name for name in wanted if name not in placed), len(slots) + 1):
        slots.append(Slot(number, name, generations.get(name, 0), steps.get(name, entries[name].asked)))
    return slots


def picks(exam: Exam, holder: str, present: Collection[str], *, trim: bool) -> list[str]:
    """The holder's problems, in order. Each is ranked by its own hash, so others come and go freely."""
    names = []
    for pool in exam.assessment.pools:
        members = [entry.name for entry in pool.members]
        if len(members) > pool.pick:
            ranked = sorted(members, key=lambda name: (name not in present, exam.seed("pick", holder, name)))
            keep = pool.pick if trim else max(pool.pick, sum(name in present for name in members))
            members = [name for name in members if name in ranked[:keep]]
        names += members
    return (
        sorted(names, key=lambda name: exam.seed("order", holder, name)) if exam.settings.shuffle else names
    )
