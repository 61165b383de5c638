"""Where an assessment's file now asks for something that issued sheets can't follow."""

from collections.abc import Collection

from autograder.course.entry import Entry
from autograder.course.exam import Exam
from autograder.drawing import flaws, pin
from autograder.errors import Remedy
from autograder.issuing.layout import picks
from autograder.record.issued import Sheet, Slot, Stored, VariantId


def unfollowed(exam: Exam, sheets: Collection[Sheet], variants: dict[VariantId, Stored]) -> list[str]:
    """A note on each such place, with the command that would follow it."""
    notes = about_names(exam)
    oldest: dict[str, tuple[Sheet, Slot]] = {}
    outdated = False
    for sheet in sorted(sheets, key=lambda sheet: sheet.key or float("inf")):
        oldest |= {slot.name: (sheet, slot) for slot in exam.slots(sheet) if slot.name not in oldest}
        names = [slot.name for slot in sheet.slots]
        outdated = outdated or names != picks(exam, sheet.holder, names, trim=True)
    if outdated:
        notes.append(f"Issued sheets keep their order and labels. {exam.advice(Remedy.REISSUE_LAYOUT)}")
    for name, (sheet, slot) in oldest.items():
        entry = exam.assessment.entries[name]
        if difference := _difference(entry, slot, variants[sheet.variant_id(slot)]):
            remedy = exam.advice(Remedy.REISSUE_PROBLEM, problem=name)
            notes.append(f"{name} stays as it was issued, with other {difference}. {remedy}")
        elif entry.settings.given is not None:
            pinned = entry.retune(pin(entry.authored, entry.settings.given))
            notes += [f"With the numbers pinned for {name}, {flaw}." for flaw in flaws(pinned)]
    return notes


def about_names(exam: Exam) -> list[str]:
    return [
        f"{new} was issued as {old}, and keeps that name in the results. Tables of answers may use either."
        for new, old in exam.assessment.renamed.items()
    ]


def _difference(entry: Entry, slot: Slot, stored: Stored) -> str:
    frozen = stored.frozen
    if frozen["problem"] != entry.problem.id:
        return ""  # Rendering refuses that.
    pinned = entry.settings.given is not None
    if pinned != frozen["pinned"] or (
        pinned and entry.draw(0).given != entry.problem.defaults | frozen["given"]
    ):
        return "numbers"
    if slot.steps != entry.asked:
        return "steps"
    open_ended = [name for name, spec in frozen["specs"].items() if spec["kind"] not in ("choice", "written")]
    return "choices" if {name for name in open_ended if entry.choices(name)} != set(frozen["options"]) else ""
