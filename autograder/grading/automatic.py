"""Marks the answers that count, and notices what changed code does to the issued keys."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from hashlib import blake2b
from sys import intern
from typing import NamedTuple

from autograder import parallel
from autograder.answers import plain
from autograder.authoring import exact
from autograder.course.assessment import Assessment
from autograder.course.exam import Exam
from autograder.grading.counting import Work
from autograder.issuing.documents import key_changes
from autograder.marking import Verdict, mark
from autograder.record.database import to_json
from autograder.record.decisions import Act, Decision
from autograder.record.issued import Sheet, Stored, VariantId


class Automatic(NamedTuple):
    verdict: str = Verdict.BLANK.value
    credit: Fraction = Fraction(0)
    reason: str = ""
    mistake: str = ""
    read_as: str = ""


class Revision(NamedTuple):
    """A variant whose key today's code has moved."""

    stored: Stored
    changes: list[str]


def reading(work: Work, item: str) -> Decision | None:
    """The decision on how the item's answer should be read, if there is one."""
    text = work.answers[item].text if item in work.answers else ""
    about = (d for d in reversed(work.decisions) if d.act is Act.READ and d.item == item)
    return next((decision for decision in about if decision.data["answer"] == text), None)


def texts(work: Work) -> dict[str, dict[str, str]]:
    """What is to be marked, by problem and step. A doubtful answer waits for a person."""
    found: dict[str, dict[str, str]] = {}
    for item in {*work.answers, *(d.item for d in work.decisions if d.act is Act.READ)}:
        problem, _, step = map(intern, item.partition("."))
        if decision := reading(work, item) if work.decisions else None:
            found.setdefault(problem, {})[step] = decision.data["reading"]
        elif (answer := work.answers.get(item)) and item not in answer.attempt.doubts:
            found.setdefault(problem, {})[step] = answer.text
    return found


def bases(exam: Exam, work: Work) -> dict[str, str]:
    """For each problem, 'ANSWERS SETTINGS' as digests. If its marks move while these stay, the code did it."""
    answers, digests = texts(work), {}
    for slot in exam.slots(work.sheet):
        steps = exam.assessment.entries[slot.name].settings.steps
        own = work.sheet.holder, slot.generation, sorted(answers.get(slot.name, {}).items())
        tolerances = (
            exam.settings.follow_through,
            [(name, s.tolerance) for name, s in steps.items() if s.tolerance],
        )
        digests[slot.name] = " ".join(
            blake2b(ascii(part).encode(), digest_size=6).hexdigest() for part in (own, tolerances)
        )
    return digests


def mark_all(
    exam: Exam, works: list[Work], variants: Mapping[VariantId, Stored], progress: parallel.Progress
) -> Iterator[dict[str, Automatic]]:
    """Each student's marks, by item."""
    jobs = []
    for work in works:
        answers = texts(work)
        slots = [slot for slot in exam.slots(work.sheet) if slot.name in answers]
        own = [(s.name, variants[work.sheet.variant_id(s)], answers[s.name]) for s in slots]
        jobs.append((exam.assessment, own))
    return parallel.run(_mark, jobs, "Marking", progress, few=150)


def revisions(
    exam: Exam,
    sheets: Mapping[str, list[Sheet]],
    variants: Mapping[VariantId, Stored],
    progress: parallel.Progress,
) -> dict[VariantId, Revision]:
    jobs = []
    for own in sheets.values():
        ids = (own[-1].variant_id(slot) for slot in exam.slots(own[-1]))
        entries = exam.assessment.entries
        if older := {
            id: variants[id] for id in ids if variants[id].fingerprint != entries[id.name].fingerprint
        }:
            jobs.append((exam.assessment, older))
    found = parallel.run(_revise, jobs, "Comparing keys", progress, few=150)
    return {id: revision for each in found for id, revision in each.items()}


def _mark(job: tuple[Assessment, list[tuple[str, Stored, dict[str, str]]]]) -> dict[str, Automatic]:
    assessment, problems = job
    follow_through, marks = exact(assessment.settings.follow_through), {}
    for name, stored, answers in problems:
        variant = assessment.entries[name].thaw(stored.frozen)
        for step, result in mark(variant, answers, follow_through).items():
            read_as = "" if result.value is None else plain(variant.kinds[step], result.value)
            marks[f"{name}.{step}"] = Automatic(
                result.verdict.value, result.credit, result.reason, result.mistake, read_as
            )
    return marks


def _revise(job: tuple[Assessment, dict[VariantId, Stored]]) -> dict[VariantId, Revision]:
    assessment, older = job
    revised = {}
    for id, stored in older.items():
        entry = assessment.entries[id.name]
        variant = entry.thaw(stored.frozen)
        if changes := key_changes(entry, stored, variant):
            today = variant.freeze()
            issued = {
                part: {step: today[part][step] for step in stored.frozen["key"]} for part in ("key", "specs")
            }
            revised[id] = Revision(Stored(entry.fingerprint, to_json(stored.frozen | issued)), changes)
    return revised
