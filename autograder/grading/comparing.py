"""How a run differs from the one on record, and how much of that changed code caused."""

from collections import defaultdict
from collections.abc import Iterator

from autograder.course.exam import Exam
from autograder.errors import counted
from autograder.grading import automatic
from autograder.grading.grader import Graded
from autograder.grading.moves import BY_CODE, describe, moves
from autograder.record import results
from autograder.record.issued import VariantId
from autograder.record.results import Grade


def compare(exam: Exam, result: Graded) -> list[Grade]:
    """Note in each grade how it moved from the one on record. Returns those that differ at all."""
    recorded, changed = results.latest(exam.record, exam.key), []
    for student, new in result.grades.items():
        old = recorded.get(student.key)
        if old is None or old._replace(moves=[]) != new:
            result.grades[student] = new = new._replace(moves=moves(old, new) if old else [])
            changed.append(new)
            result.moved += [student] if new.moves else []
    return changed


def code_difference(result: Graded, revisions: dict[VariantId, automatic.Revision]) -> Iterator[str]:
    """What changed code does to keys and to recorded marks."""
    by_problem: dict[str, list[list[str]]] = defaultdict(list)
    for id, revision in revisions.items():
        by_problem[id.name].append(revision.changes)
    for name, changes in by_problem.items():
        sheets = counted(len(changes), "sheet")
        yield f"Changed code moves the key of {name} on {sheets}, for example {changes[0][0]}."
    if moved := [(s, m) for s in result.moved for m in result.grades[s].moves if m.why == BY_CODE]:
        yield f"Changed code moves {counted(len(moved), 'recorded mark')}:"
        yield from describe(moved, "A dry run writes them all to moves.csv.")
