"""Issues sheets. What is on record is read back; only what is missing is drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from string import ascii_uppercase
from typing import NamedTuple

from autograder import parallel
from autograder.authoring import Variant
from autograder.course.assessment import Assessment
from autograder.course.entry import Entry
from autograder.course.exam import Exam
from autograder.course.extras import try_extras
from autograder.errors import AutograderError, Remedy
from autograder.issuing.layout import Renewal, lay_out
from autograder.issuing.notes import unfollowed
from autograder.issuing.provenance import former_name, refuse_foreign_handouts
from autograder.parallel import Progress, no_progress
from autograder.record import issued
from autograder.record.database import to_json
from autograder.record.issued import Sheet, Slot, Stored, VariantId, student_holder, version_holder
from autograder.record.students import Student

Confirm = Callable[[str], bool]
"""Puts a question to the instructor."""


def decline(question: str) -> bool:
    return False


class Holder(NamedTuple):
    """Whom a sheet is for: a student, or whoever gets a version."""

    key: str
    file_name: str
    student: Student | None = None


@dataclass
class Issue:
    """The current sheets, and the variants on them."""

    sheets: dict[Holder, Sheet]
    variants: dict[VariantId, Stored]
    notes: list[str] = field(default_factory=list)
    new_sheets: list[Sheet] = field(default_factory=list)
    new_variants: dict[VariantId, Stored] = field(default_factory=dict)


def holders(exam: Exam) -> list[Holder]:
    if versions := exam.settings.versions:
        return [Holder(version_holder(letter), letter) for letter in ascii_uppercase[:versions]]
    if not (students := exam.course.students()):
        raise AutograderError(
            f"The class is empty. {exam.advice(Remedy.IMPORT_ROSTER)} Or set versions = 4 in {exam.path.name}."
        )
    return [Holder(student_holder(student.key), student.file_name, student) for student in students]


def issue(
    exam: Exam, *, draft: bool = False, confirm: Confirm | None = None, progress: Progress = no_progress
) -> Issue:
    """Give everyone a sheet with the assessment's problems. A draft records nothing.

    Once answers exist, issued sheets gain a problem only if `confirm` agrees. With nobody to ask, they stay as
    they are, and a note says so.
    """
    try_extras(exam.course.settings, exam.assessment)
    with exam.course.taking_turns():
        current = prepare(exam, draft=draft, confirm=confirm, progress=progress)
        if not draft:
            freeze(exam, current)
        return current


def prepare(
    exam: Exam,
    *,
    draft: bool = False,
    renewal: Renewal | None = None,
    confirm: Confirm | None = None,
    only: Holder | None = None,
    progress: Progress = no_progress,
) -> Issue:
    """Lay out and draw what is missing, for everyone or `only` one, without recording it."""
    history = issued.sheets(exam.record, exam.key)
    variants = issued.variants(exam.record, exam.key, only.key if only else None)
    everyone, renewed = [only] if only else holders(exam), renewal.holders if renewal else ()
    stems = {holder.key: holder.file_name for holder in everyone}
    if not set(stems).issubset(renewed):
        refuse_other_mode(exam, history)
    # Former holders come first, so that the newest sheet tells the mode.
    everyone = [*(Holder(key, "") for key in history if key in renewed and key not in stems), *everyone]
    layouts = {
        key: lay_out(exam, key, history.get(key, []), renewal if key in renewed else None)
        for key, *_ in everyone
    }
    result = Issue({}, variants)
    if not draft and (added := _added_after_answers(exam, history, layouts)):
        if confirm is None:
            layouts |= {key: history[key][-1].slots for key in layouts if key in history}
            result.notes.append(
                f"{exam.name} has answers, so issued sheets stay without {added}. {exam.advice(Remedy.ADD_PROBLEM)}"
            )
        else:
            _ask_to_add(exam, added, confirm)
    for holder in everyone:
        earlier, slots = history.get(holder.key, []), layouts[holder.key]
        if not earlier or slots != earlier[-1].slots or holder.key in renewed:
            code = "draft" if draft else exam.code(holder.key, len(earlier))
            result.new_sheets.append(Sheet(0, holder.key, code, slots))
            earlier = result.new_sheets
        result.sheets[holder] = earlier[-1]
    if not draft:
        refuse_foreign_handouts(exam, stems, history, result.new_sheets)
        _ask_if_renamed(exam, confirm)
    result.new_variants = _draw_missing(exam, result.new_sheets, variants, progress)
    variants |= result.new_variants
    result.notes += unfollowed(exam, result.sheets.values(), variants)
    return result


def _ask_to_add(exam: Exam, added: str, confirm: Confirm) -> None:
    if not confirm(
        f"{exam.name} has answers. Those who have handed in would score 0 on {added}. Add that to their sheets?"
    ):
        raise AutograderError(
            f"Nothing was issued: {exam.name} has answers, and those who have handed in would score 0 on "
            f"{added}. {exam.advice(Remedy.CONFIRM)}"
        )


def freeze(exam: Exam, prepared: Issue) -> None:
    """The server gives a student their sheet without waiting for a command, so some may be on record by now."""
    if not prepared.new_sheets:
        return
    with exam.record.transaction():
        record, key = exam.record, exam.register()
        done = {sheet.holder for sheet in prepared.new_sheets if _is_on_record(exam, sheet)}
        issued.add_variants(
            record, key, {id: each for id, each in prepared.new_variants.items() if id.holder not in done}
        )
        issued.add_sheets(record, key, [sheet for sheet in prepared.new_sheets if sheet.holder not in done])


def stored(entry: Entry, variant: Variant) -> Stored:
    frozen = variant.freeze() | {"pinned": entry.settings.given is not None}
    if not variant.restored:
        frozen["plain_in"] = entry.fingerprint  # The code that needs the data in no other form than JSON's.
    return Stored(entry.fingerprint, to_json(frozen))


def _is_on_record(exam: Exam, sheet: Sheet) -> bool:
    if not issued.holder_of(exam.record, sheet.code):
        return False
    earlier = issued.sheets_of(exam.record, exam.key, sheet.holder)
    if (earlier[0].code, earlier[0].slots) != (sheet.code, sheet.slots):
        raise AutograderError(
            f"A student got another sheet of {exam.name} meanwhile, so nothing was issued. Try again."
        )
    return True


def has_answers(exam: Exam) -> bool:
    from autograder.record import received  # It loads every reader of submissions.

    return received.any_submissions(exam.record, exam.key)


def _added_after_answers(exam: Exam, history: dict[str, list[Sheet]], layouts: dict[str, list[Slot]]) -> str:
    """The names of the problems that issued sheets would gain, if answers exist."""
    added: set[str] = set()
    for holder in layouts.keys() & history.keys():
        added |= {slot.name for slot in layouts[holder]} - {slot.name for slot in history[holder][-1].slots}
    return ", ".join(sorted(added)) if added and has_answers(exam) else ""


def _ask_if_renamed(exam: Exam, confirm: Confirm | None) -> None:
    if former := former_name(exam):
        doubt = f"{exam.path.name} seems to be {former}.toml, which was issued and is gone."
        if not (confirm and confirm(f"{doubt} Issue it as a new assessment, with new numbers?")):
            raise AutograderError(
                f"{doubt} {exam.advice(Remedy.RENAME, former=former)} {exam.advice(Remedy.ISSUE_ANEW)}"
            )


def refuse_other_mode(exam: Exam, history: dict[str, list[Sheet]]) -> None:
    newest = max((sheets[-1] for sheets in history.values()), key=lambda sheet: sheet.key, default=None)
    if newest and bool(newest.version) != bool(exam.settings.versions):
        was = "in versions" if newest.version else "with a sheet for each student"
        raise AutograderError(
            f"{exam.path.name} (versions): {exam.name} was issued {was}. Put the setting back. "
            f"{exam.advice(Remedy.REISSUE_ALL)}"
        )


def _draw_missing(
    exam: Exam, sheets: list[Sheet], variants: dict[VariantId, Stored], progress: Progress
) -> dict[VariantId, Stored]:
    jobs = []
    for sheet in sheets:
        ids = (sheet.variant_id(slot) for slot in exam.slots(sheet))
        if seeds := {id: exam.seed("variant", *id) for id in ids if id not in variants}:
            jobs.append((exam.assessment, seeds))
    if jobs:
        import_module(
            "numpy.random"
        )  # Here once, and not by each worker that draws, and again by each that renders.
    drawn = parallel.run_batches(_draw, jobs, "Drawing", progress)
    return {id: each for own in drawn for id, each in own.items()}


def _draw(jobs: Sequence[tuple[Assessment, dict[VariantId, int]]]) -> list[dict[VariantId, Stored]]:
    seeds = {id: seed for _, own in jobs for id, seed in own.items()}
    drawn: dict[VariantId, Stored] = {}
    for name, entry in jobs[0][0].entries.items():
        ids = [id for id in seeds if id.name == name]
        variants = entry.draw_all([seeds[id] for id in ids])
        drawn |= {id: stored(entry, variant) for id, variant in zip(ids, variants, strict=True)}
    return [{id: drawn[id] for id in own} for _, own in jobs]
