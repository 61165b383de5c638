"""Marks one problem: raw text for each step in, a verdict for each step out."""

from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from autograder.answers import Choice, Unreadable, is_blank
from autograder.authoring import Rule, Step, Variant, fill
from autograder.marking.options import DEFAULT_OPTIONS, MarkingOptions
from autograder.marking.trail import Trail
from autograder.markup import escape

NONE, FULL = Fraction(0), Fraction(1)
MAX_COUNT_RATIO = 10_000


class Verdict(StrEnum):
    BLANK = "blank"
    UNREADABLE = "unreadable"
    REVIEW = "review"
    CORRECT = "correct"
    FOLLOW_THROUGH = "follow-through"
    MISTAKE = "mistake"
    INCORRECT = "incorrect"


CREDITED = Verdict.CORRECT, Verdict.FOLLOW_THROUGH
WRONG = Verdict.MISTAKE, Verdict.INCORRECT


class Mark(NamedTuple):
    """`credit` is the share of the step's points. `reason` is Markdown for the student."""

    verdict: Verdict
    credit: Fraction = NONE
    reason: str = ""
    mistake: str = ""
    value: Any = None
    """What the answer was read as."""
    follows: tuple[str, ...] = ()
    """The earlier steps whose wrong answers this one was worked out from."""
    reason_holds_key: bool = False

    @property
    def reason_without_key(self) -> str:
        """What a student may be told while the problem is still open."""
        return "" if self.reason_holds_key else self.reason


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
    return _Marker(variant, answers, options).marks


class _Marker:
    def __init__(self, variant: Variant, answers: Mapping[str, str], options: MarkingOptions) -> None:
        self.variant, self.options, self.follow_through = variant, options, options.follow_through
        self.texts = {name: text for name, text in answers.items() if not is_blank(text)}
        self.values: dict[str, Any] = {}
        unread = self._read()
        self.correct: dict[str, Any] = {}
        self.astray: set[str] = set()
        self.right = Trail(variant, self.correct, unrounded=self.astray)
        admissible = {name: value for name, value in self.values.items() if self._can_carry(name, value)}
        self.own = Trail(variant, admissible)
        self.marks: dict[str, Mark] = {}
        for name, step in variant.problem.steps.items():
            self.marks[name] = unread.get(name) or self._mark(step, self.values[name])
            if self.marks[name].verdict is Verdict.CORRECT:
                self.correct[name] = self.values[name]
            elif name in admissible:
                self.astray.add(name)

    def _read(self) -> dict[str, Mark]:
        """Fill `values`, and return the marks of the answers that have none."""
        marks = {}
        for name, kind in self.variant.kinds.items():
            if name not in self.texts:
                marks[name] = Mark(Verdict.BLANK)
            elif kind.needs_person:
                marks[name] = Mark(Verdict.REVIEW, reason="This answer waits for a person to mark it.")
            else:
                try:
                    self.values[name] = self.variant.read(name, self.texts[name])
                except Unreadable as error:
                    marks[name] = Mark(Verdict.UNREADABLE, reason=escape(str(error)))
        return marks

    def _can_carry(self, name: str, value: Any) -> bool:
        """A later step may loop up to a count, so one that is far beyond its key is not carried on."""
        kind = self.variant.kinds[name]
        keys = kind.numbers(self.variant.key[name])
        if keys and not any(key % 1 for key in keys):
            limit = MAX_COUNT_RATIO * max(1, *map(abs, keys))
            if any(abs(number) > limit for number in kind.numbers(value)):
                return False
        return kind.admits(value)

    def _mark(self, step: Step, value: Any) -> Mark:
        """A fault that only this answer meets goes to a person, and does not stop the class."""
        try:
            return self._scored(step, self._judge(step, value))._replace(value=value)
        except Exception as error:
            # Students see the reason, and the error's own text may hold a key.
            cause = type(error).__name__
            return Mark(Verdict.UNREADABLE, reason=f"The problem's code fails on this answer ({cause}).")

    def _scored(self, step: Step, mark: Mark) -> Mark:
        if mark.verdict not in WRONG:
            return mark
        credit = NONE if self.options.all_or_nothing else mark.credit
        if not credit and isinstance(self.variant.asked(step.name), Choice):
            credit = -self.options.negative_marks
        return mark._replace(credit=credit)

    def _judge(self, step: Step, value: Any) -> Mark:
        kind, key = self.variant.kinds[step.name], self.variant.key[step.name]
        if kind.matches(value, key) or self.right.meets_condition(step, value):
            return Mark(Verdict.CORRECT, FULL)
        if self.right.leads_to(step, step.routes, value):
            return Mark(
                Verdict.CORRECT, FULL, "It differs from the key only by rounding or by a valid route."
            )
        if self._follows(step, step.routes, value) or (
            step.condition
            and self._may_follow(step, step.condition)
            and self.own.meets_condition(step, value)
        ):
            reason = "Your method is right; the value differs because of an earlier answer."
            return Mark(Verdict.FOLLOW_THROUGH, self.follow_through, reason)
        return self._diagnose(step, value)

    def _diagnose(self, step: Step, value: Any) -> Mark:
        """Say what went wrong, if that can be told."""
        kind, key = self.variant.kinds[step.name], self.variant.key[step.name]
        partial = kind.credit(value, key)
        for mistake in step.mistakes:
            on_key = self.right.leads_to(step, [mistake.rule], value)
            if on_key or self._follows(step, [mistake.rule], value):
                credit = mistake.credit if on_key else mistake.credit * self.follow_through
                feedback = self._fill(mistake.feedback)
                return Mark(Verdict.MISTAKE, max(credit, partial), feedback, mistake.rule.name)
        own = self.own.recomputed(step, step.rule) if self._may_follow(step, step.rule) else []
        for target in (key, *(box.anchor for box in own)):
            if slip := kind.slip(value, target):
                return Mark(Verdict.MISTAKE, partial, escape(slip))
        if partial:
            return Mark(Verdict.INCORRECT, partial, "Partly right.")
        explanation = self._fill(kind.explain(value)) if isinstance(kind, Choice) else ""
        return Mark(Verdict.INCORRECT, reason=explanation or "It matches neither the key nor your own work.")

    def _fill(self, feedback: str) -> str:
        return fill(feedback, self.variant.scope)

    def _follows(self, step: Step, rules: list[Rule], value: Any) -> bool:
        return self.own.leads_to(step, [rule for rule in rules if self._may_follow(step, rule)], value)

    def _may_follow(self, step: Step, rule: Rule) -> bool:
        """Follow-through needs an error to follow, in work that is mostly the student's own."""
        if not self.astray:
            return False
        ancestors = self.variant.problem.ancestors(step, rule)
        verdicts = [self.marks[name].verdict for name in ancestors]
        surplus = sum(verdict in WRONG for verdict in verdicts) - sum(v in CREDITED for v in verdicts)
        return bool(ancestors & self.astray) and surplus < 2 and not self._constant

    @cached_property
    def _constant(self) -> bool:
        return is_constant(self.variant, self.texts, self.values)


def is_constant(variant: Variant, texts: Mapping[str, str], values: Mapping[str, Any]) -> bool:
    """Whether the same thing was written everywhere, such as 0, which many formulas map to itself."""
    lettered = variant.lettered().keys() | variant.options.keys()
    typed = [text.strip() for name, text in texts.items() if name not in lettered]
    numbers = (variant.kinds[name].numbers(value) for name, value in values.items() if name not in lettered)
    numeric = [own for own in numbers if own]
    same_text = len(typed) > 1 and len(set(typed)) == 1
    return same_text or (len(numeric) > 1 and len(set().union(*numeric)) == 1)
