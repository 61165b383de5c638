"""What changed code does to the issued keys and to the marks on record."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from autograder import parallel
from autograder.course.assessment import Assessment
from autograder.course.exam import Exam
from autograder.errors import counted
from autograder.grading.moves import describe
from autograder.issuing.documents import key_changes
from autograder.record import issued
from autograder.record.database import to_json
from autograder.record.issued import Sheet, Stored, VariantId
from autograder.record.results import Grade
from autograder.record.students import Student


class Revision(NamedTuple):
    """A variant whose key today's code has moved."""

    stored: Stored
    changes: list[str]


def revisions(
    exam: Exam, sheets: Mapping[str, list[Sheet]], progress: parallel.Progress
) -> dict[VariantId, Revision]:
    entries, variants, jobs = exam.assessment.entries, issued.variants(exam.record, exam.key), []
    for own in sheets.values():
        # The best attempt may be on earlier numbers.
        counted_on = own if exam.settings.attempts else own[-1:]
        ids = (sheet.variant_id(slot) for sheet in counted_on for slot in exam.slots(sheet))
        if older := {
            id: variants[id] for id in ids if variants[id].fingerprint != entries[id.name].fingerprint
        }:
            jobs.append((exam.assessment, older))
    found = parallel.run(_revise, jobs, "Comparing keys", progress, few=150)
    return {id: revision for each in found for id, revision in each.items()}


def differences(
    grades: Mapping[Student, Grade], revised: Mapping[VariantId, Revision]
) -> Iterator[list[str]]:
    """Each as a sentence, and then its details."""
    by_problem: dict[str, list[list[str]]] = defaultdict(list)
    for id, revision in revised.items():
        by_problem[id.name].append(revision.changes)
    for name, changes in by_problem.items():
        yield [
            f"Changed code moves the key of {name} on {counted(len(changes), 'sheet')}, for example {changes[0][0]}."
        ]
    if moved := [
        (student, move) for student, grade in grades.items() for move in grade.moves if move.by_code
    ]:
        details = describe(moved, "A dry run writes them all to moves.csv.")
        yield [f"Changed code moves {counted(len(moved), 'recorded mark')}.", *details]


def _revise(job: tuple[Assessment, dict[VariantId, Stored]]) -> dict[VariantId, Revision]:
    assessment, older = job
    revised = {}
    for id, stored in older.items():
        entry = assessment.entries[id.name]
        variant = entry.thaw(stored.frozen)
        if changes := key_changes(entry, stored, variant):
            today = variant.freeze()
            asked = {
                part: {step: today[part][step] for step in stored.frozen["key"]} for part in ("key", "specs")
            }
            revised[id] = Revision(Stored(entry.fingerprint, to_json(stored.frozen | asked)), changes)
    return revised
