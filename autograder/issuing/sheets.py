"""Issues sheets. What is on record is read back; only what is missing is drawn."""

from collections.abc import Collection
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import NamedTuple

from autograder import parallel
from autograder.course.assessment import Assessment, Entry
from autograder.course.exam import Exam
from autograder.drawing import flaws
from autograder.errors import AutograderError
from autograder.parallel import Progress, no_progress
from autograder.record import issued
from autograder.record.database import to_json
from autograder.record.issued import Sheet, Slot, Stored, VariantId
from autograder.record.students import Student


class Holder(NamedTuple):
    """Whom a sheet is for: a student, or whoever gets a version."""

    key: str
    file_name: str
    student: Student | None = None


@dataclass(frozen=True)
class Renewal:
    """What `reissue` replaces: these problems on these holders' sheets, or just their layout."""

    holders: Collection[str] = ()
    problems: Collection[str] = ()
    layout: bool = False


@dataclass
class Issue:
    """The current sheets, and the variants on them."""

    sheets: dict[Holder, Sheet]
    variants: dict[VariantId, Stored]
    notes: list[str] = field(default_factory=list)


def holders(exam: Exam) -> list[Holder]:
    if versions := exam.settings.versions:
        return [Holder(f"version:{letter}", letter) for letter in ascii_uppercase[:versions]]
    if not (students := exam.course.students()):
        raise AutograderError(
            f"The class is empty. Import it with `autograder roster FILE`, or set versions = 4 in {exam.path.name}."
        )
    return [Holder(f"student:{student.key}", student.file_name, student) for student in students]


def issue(
    exam: Exam, *, draft: bool = False, renewal: Renewal | None = None, progress: Progress = no_progress
) -> Issue:
    """Give everyone a sheet with all of the assessment's problems. A draft records nothing."""
    with exam.course.taking_turns():
        history, variants = issued.sheets(exam.record, exam.key), issued.variants(exam.record, exam.key)
        everyone, renewed = holders(exam), renewal.holders if renewal else ()
        current = {holder.key for holder in everyone}
        if not current.issubset(renewed):
            refuse_other_mode(exam, history)
        # Former holders come first, so that the newest sheet tells the mode.
        everyone = [*(Holder(key, "") for key in history if key in renewed and key not in current), *everyone]
        result, changed = Issue({}, variants), []
        for holder in everyone:
            earlier = history.get(holder.key, [])
            slots = _layout(exam, holder.key, earlier, renewal if holder.key in renewed else None)
            if not earlier or slots != earlier[-1].slots or holder.key in renewed:
                code = "draft" if draft else exam.code(holder.key, len(earlier))
                changed.append(Sheet(0, holder.key, code, slots))
                earlier = [changed[-1]]
            result.sheets[holder] = earlier[-1]
        drawn = _draw_missing(exam, changed, variants, progress)
        variants |= drawn
        result.notes = _notes(exam, result)
        if changed and not draft:
            with exam.record.transaction():
                issued.add_variants(exam.record, key := exam.register(), drawn)
                issued.add_sheets(exam.record, key, changed)
        return result


def refuse_other_mode(exam: Exam, history: dict[str, list[Sheet]]) -> None:
    newest = max((sheets[-1] for sheets in history.values()), key=lambda sheet: sheet.key, default=None)
    if newest and bool(newest.version) != bool(exam.settings.versions):
        was = "in versions" if newest.version else "with a sheet for each student"
        raise AutograderError(
            f"{exam.path.name} (versions): {exam.name} was issued {was}. Put the setting back, or replace all "
            f"sheets with `autograder reissue {exam.path.name} --all`."
        )


def _layout(exam: Exam, holder: str, earlier: list[Sheet], renewal: Renewal | None) -> list[Slot]:
    """Problems keep their numbers and labels. New ones go at the end."""
    slots = list(earlier[-1].slots) if earlier else []
    generations = {slot.name: slot.generation for sheet in earlier for slot in sheet.slots}
    entries = exam.assessment.entries
    wanted = _picks(exam, holder, {slot.name for slot in slots}, trim=bool(renewal and renewal.layout))
    if renewal:
        generations |= {name: generations[name] + 1 for name in renewal.problems if name in generations}
        renewed = {slot.name for slot in slots} & set(renewal.problems)
        slots = [
            Slot(slot.number, slot.name, generations[slot.name], list(entries[slot.name].problem.steps))
            if slot.name in renewed
            else slot
            for slot in slots
        ]
    steps = {slot.name: slot.steps for slot in slots}
    if renewal and renewal.layout:
        slots = []
    placed = {slot.name for slot in slots}
    for number, name in enumerate((name for name in wanted if name not in placed), len(slots) + 1):
        slots.append(
            Slot(number, name, generations.get(name, 0), steps.get(name, list(entries[name].problem.steps)))
        )
    return slots


def _picks(exam: Exam, holder: str, present: Collection[str], *, trim: bool) -> list[str]:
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


def _draw_missing(
    exam: Exam, sheets: list[Sheet], variants: dict[VariantId, Stored], progress: Progress
) -> dict[VariantId, Stored]:
    jobs = []
    for sheet in sheets:
        ids = (VariantId(sheet.holder, slot.name, slot.generation) for slot in exam.slots(sheet))
        if seeds := {id: exam.seed("variant", *id) for id in ids if id not in variants}:
            jobs.append((exam.assessment, seeds))
    return {
        id: stored for drawn in parallel.run(_draw, jobs, "Drawing", progress) for id, stored in drawn.items()
    }


def _draw(job: tuple[Assessment, dict[VariantId, int]]) -> dict[VariantId, Stored]:
    assessment, seeds = job
    drawn = {}
    for id, seed in seeds.items():
        entry = assessment.entries[id.name]
        frozen = entry.draw(seed).freeze() | {"pinned": entry.settings.given is not None}
        drawn[id] = Stored(entry.fingerprint, to_json(frozen))
    return drawn


def _notes(exam: Exam, result: Issue) -> list[str]:
    """Where the file now asks for something that issued sheets can't follow."""
    notes, command = [], f"autograder reissue {exam.path.name}"
    oldest: dict[str, VariantId] = {}
    outdated = False
    for sheet in sorted(result.sheets.values(), key=lambda sheet: sheet.key or float("inf")):
        oldest = {s.name: VariantId(sheet.holder, s.name, s.generation) for s in exam.slots(sheet)} | oldest
        names = [slot.name for slot in sheet.slots]
        outdated = outdated or names != _picks(exam, sheet.holder, names, trim=True)
    if outdated:
        notes.append(
            f"Issued sheets keep their order and labels. To renumber them, run `{command} --layout`."
        )
    for name, id in oldest.items():
        entry = exam.assessment.entries[name]
        if difference := _difference(entry, result.variants[id]):
            notes.append(f"{name} stays as it was issued, with other {difference}. To replace it, run "
                         f"`{command} --problem {name}`.")  # fmt: skip
        elif entry.settings.given is not None:
            notes += [f"With the numbers pinned for {name}, {flaw}." for flaw in flaws(entry.draw(0))]
    return notes


def _difference(entry: Entry, stored: Stored) -> str:
    frozen = stored.frozen
    if frozen["problem"] != entry.problem.id:
        return ""  # Rendering refuses that.
    pinned = entry.settings.given is not None
    if pinned != frozen["pinned"] or (
        pinned and entry.draw(0).given != entry.problem.defaults | frozen["given"]
    ):
        return "numbers"
    if list(frozen["key"]) != list(entry.problem.steps):
        return "steps"
    open_ended = [name for name, spec in frozen["specs"].items() if spec["kind"] not in ("choice", "written")]
    return "choices" if {name for name in open_ended if entry.choices(name)} != set(frozen["options"]) else ""
