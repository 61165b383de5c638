"""Wrong answers that may deserve credit for a reason that marking can't check. A person looks at those."""

from typing import Any

from autograder.authoring import Step
from autograder.marking.ranges import nearest, point
from autograder.marking.trail import Trail
from autograder.marking.trial import results
from autograder.marking.verdicts import CREDITED
from autograder.marking.work import Work

# Textbook routes, rounded as the sheet allows, stay within one of these of the author's own.
_NEAR_SHARE, _NEAR_TOLERANCES = 0.01, 4
_NEVER_NEAR_SHARE = 0.1
"""Where few digits are asked for, as in 0.03, the last one is most of the answer."""


def cannot_be_followed(work: Work, step: Step) -> bool:
    """Whether the step rests on a wrong but possible answer from which it can't be worked out."""
    variant = work.variant
    uncarried = variant.problem.ancestors(step, step.rule) & work.values.keys() - work.astray
    errors = [name for name in uncarried if work.marks[name].verdict not in CREDITED]
    if errors:
        return all(variant.kinds[name].admits(work.values[name]) for name in errors)
    return bool(work.errors_before(step, step.rule)) and _fails_on_own_answers(work, step)


def _fails_on_own_answers(work: Work, step: Step) -> bool:
    """As log(1 - p) does on a p of 1.000, and a solver on probabilities that do not add up to 1."""
    variant = work.variant
    names = variant.problem.needs(step.rule.inputs, step.name)
    ranges = {name: work.own.exact.handed_on(name) for name in names}
    if not all(ranges.values()):
        return True
    written = [point(variant.kinds[name], boxes[0].anchor) for name, boxes in ranges.items()]
    return results(variant, step, step.rule, names, written)[0] is None


def is_near(trail: Trail, step: Step, value: Any) -> bool:
    """Whether rounding along a route that the author did not name could explain the value."""
    kind = trail.variant.kinds[step.name]
    for box in trail.recomputed(step, step.rule):
        if box.low and (pair := nearest(kind, [box], value)):
            written, target = pair
            if all(map(_is_near, kind.numbers(written), kind.numbers(target), kind.tolerances(target))):
                return True
    return False


def _is_near(number: float, right: float, tolerance: float) -> bool:
    """An exact answer has no near ones."""
    in_last_digit = min(_NEAR_TOLERANCES * tolerance, _NEVER_NEAR_SHARE * abs(right))
    room = max(_NEAR_SHARE * abs(right), in_last_digit, tolerance) if tolerance else 0
    return abs(number - right) <= room * (1 + 1e-9)
