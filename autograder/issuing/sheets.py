"""Issues sheets. What is on record is read back; only what is missing is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import NamedTuple

from autograder import parallel
from autograder.course.assessment import Assessment
from autograder.course.exam import Exam
from autograder.errors import AutograderError
from autograder.issuing.layout import Renewal, lay_out
from autograder.issuing.notes import unfollowed
from autograder.parallel import Progress, no_progress
from autograder.record import issued
from autograder.record.database import to_json
from autograder.record.issued import Sheet, Stored, VariantId, student_holder, version_holder
from autograder.record.students import Student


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


def holders(exam: Exam) -> list[Holder]:
    if versions := exam.settings.versions:
        return [Holder(version_holder(letter), letter) for letter in ascii_uppercase[:versions]]
    if not (students := exam.course.students()):
        raise AutograderError(
            f"The class is empty. Import it with `autograder roster FILE`, or set versions = 4 in {exam.path.name}."
        )
    return [Holder(student_holder(student.key), student.file_name, student) for student in students]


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
            slots = lay_out(exam, holder.key, earlier, renewal if holder.key in renewed else None)
            if not earlier or slots != earlier[-1].slots or holder.key in renewed:
                code = "draft" if draft else exam.code(holder.key, len(earlier))
                changed.append(Sheet(0, holder.key, code, slots))
                earlier = [changed[-1]]
            result.sheets[holder] = earlier[-1]
        drawn = _draw_missing(exam, changed, variants, progress)
        variants |= drawn
        result.notes = unfollowed(exam, result.sheets.values(), variants)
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


def _draw_missing(
    exam: Exam, sheets: list[Sheet], variants: dict[VariantId, Stored], progress: Progress
) -> dict[VariantId, Stored]:
    jobs = []
    for sheet in sheets:
        ids = (sheet.variant_id(slot) for slot in exam.slots(sheet))
        if seeds := {id: exam.seed("variant", *id) for id in ids if id not in variants}:
            jobs.append((exam.assessment, seeds))
    drawn = parallel.run_batches(_draw, jobs, "Drawing", progress)
    return {id: stored for own in drawn for id, stored in own.items()}


def _draw(jobs: Sequence[tuple[Assessment, dict[VariantId, int]]]) -> list[dict[VariantId, Stored]]:
    seeds = {id: seed for _, own in jobs for id, seed in own.items()}
    drawn = {}
    for name, entry in jobs[0][0].entries.items():
        variants = {id: entry.draw(seed) for id, seed in seeds.items() if id.name == name}
        for id, variant in variants.items():
            frozen = variant.freeze() | {"pinned": entry.settings.given is not None}
            drawn[id] = Stored(entry.fingerprint, to_json(frozen))
    return [{id: drawn[id] for id in own} for _, own in jobs]
