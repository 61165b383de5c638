"""Marks one problem: raw text for each step in, a verdict for each step out."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from autograder.answers import Unreadable, is_blank
from autograder.authoring import Step, Variant
from autograder.marking.judge import Judge, is_picked
from autograder.marking.options import DEFAULT_OPTIONS, MarkingOptions
from autograder.marking.verdicts import WRONG, Mark, Verdict
from autograder.marking.work import Work
from autograder.markup import escape


def mark(
    variant: Variant,
    answers: Mapping[str, str],
    follow_through: Fraction | None = None,
    *,
    options: MarkingOptions = DEFAULT_OPTIONS,
) -> dict[str, Mark]:
    """Mark the answers, given by step name. `follow_through` replaces that one of the options."""
    if follow_through is not None:
        options = replace(options, follow_through=follow_through)
    return _marked(variant, answers, options).marks


def followed(variant: Variant, answers: Mapping[str, str]) -> dict[str, Any]:
    """What each step comes to on the student's own earlier answers, where that is not the key."""
    work, found = _marked(variant, answers, DEFAULT_OPTIONS), {}
    for name, step in variant.problem.steps.items():
        boxes = work.own.exact.recomputed(step, step.rule) if work.errors_before(step, step.rule) else []
        kind, key = variant.kinds[name], variant.key[name]
        if boxes and kind.write(boxes[0].anchor) != kind.write(key):
            found[name] = boxes[0].anchor
    return found


def _marked(variant: Variant, answers: Mapping[str, str], options: MarkingOptions) -> Work:
    values, unread = _read(variant, answers)
    work = Work(variant, values)
    for name, step in variant.problem.steps.items():
        work.record(name, unread.get(name) or _mark(work, step, values[name], answers[name], options))
    return work


def _read(variant: Variant, answers: Mapping[str, str]) -> tuple[dict[str, Any], dict[str, Mark]]:
    """The values of the answers, and the marks of those that have none."""
    values, marks = {}, {}
    for name, kind in variant.kinds.items():
        if name not in answers or is_blank(answers[name]):
            marks[name] = Mark(Verdict.BLANK)
        elif kind.needs_person:
            marks[name] = Mark(Verdict.REVIEW, reason="This answer waits for a person to mark it.")
        else:
            try:
                values[name] = variant.read(name, answers[name])
            except Unreadable as error:
                marks[name] = Mark(Verdict.UNREADABLE, reason=escape(str(error)))
    return values, marks


def _mark(work: Work, step: Step, value: Any, typed: str, options: MarkingOptions) -> Mark:
    """A fault that only this answer meets goes to a person, and does not stop the class."""
    variant = work.variant
    try:
        if variant.kinds[step.name].matches(value, variant.key[step.name]):
            return Mark(Verdict.CORRECT, Fraction(1), value=value)
        found = Judge(work, step, value, options.follow_through, typed).mark()
    except Exception as error:
        # Students see the reason, and the error's own text may hold a key.
        cause = type(error).__name__
        return Mark(Verdict.UNREADABLE, reason=f"The problem's code fails on this answer ({cause}).")
    credit = found.credit
    if found.verdict in WRONG:
        credit = Fraction(0) if options.all_or_nothing else credit
        if not credit and is_picked(variant, step):
            credit = -options.negative_marks
    return found._replace(credit=credit, value=value)
