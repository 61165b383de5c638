"""When two named mistakes are one, and when a mistake's feedback gives a key away."""

import re

from autograder.authoring import Mistake, Step, Variant, names_in
from autograder.marking.intermediates import printed

_NUMERAL = re.compile(r"\d+(?:\.\d+)?")
_WORD = re.compile(r"\w+")
_IN_MOST_FORMULAS = {0, 1, 2}


def identities(step: Step, mistake: Mistake) -> tuple[str, str]:
    """Mistakes of two steps are the same one if they share either of these.

    A name may end as its step's does: `omits_prior_a` of `delta_a` is `omits_prior_b` of `delta_b`.
    """
    ending = "_" + step.name.rpartition("_")[2]
    return mistake.rule.name.removesuffix(ending), " ".join(mistake.feedback.split())


def holds_key(variant: Variant, step: Step, template: str, feedback: str) -> bool:
    """Whether the feedback uses a value that the question does not show, or spells out a key. In doubt it does."""
    visible = variant.given.keys() | printed(variant.problem)
    if not visible.issuperset(names_in(template)):
        return True
    kind, key = variant.kinds[step.name], variant.key[step.name]
    if not kind.numbers(key):
        words = _WORD.findall(f"{kind.dump(key)}".casefold())
        if not set(words).isdisjoint(_WORD.findall(feedback.casefold())):
            return True
    numbers = set(map(float, _NUMERAL.findall(feedback)))
    numbers -= _IN_MOST_FORMULAS - set(map(abs, kind.numbers(key)))
    return any(
        abs(number - abs(right)) <= max(tolerance, abs(right) / 200)
        for name, each in variant.kinds.items()
        for right, tolerance in zip(
            each.numbers(variant.key[name]), each.tolerances(variant.key[name]), strict=True
        )
        for number in numbers
    )
