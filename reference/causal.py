"""Association and causal effect. Each difference is treated minus control.

C₀ and C₁ are a unit's potential outcomes, and X = 1 means treated.
"""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeVar

from .descriptive import binary, by_class, mean, proportion, proportions
from .errors import common_length, in_unit_interval
from .linear import Floats, Line, Vector, dot, subtract

Level = TypeVar("Level", bound=Hashable)


def rate(successes: float, total: float) -> float:
    """successes / total. Refuses an empty group, and more successes than members.

    >>> rate(3, 12)
    0.25
    """
    return in_unit_interval(proportion(successes, total), "a success rate")


def stratum_rates(successes: Vector, totals: Vector) -> Floats:
    """One arm's rate in each stratum. Refuses an empty stratum.

    >>> stratum_rates([1, 6], [4, 8])
    (0.25, 0.75)
    """
    common_length(successes, totals)
    return tuple(map(rate, successes, totals))


def pooled_rate(successes: Vector, totals: Vector) -> float:
    """One arm's rate, ignoring the strata. Refuses an empty arm.

    >>> pooled_rate([1, 5], [4, 8])
    0.5
    """
    common_length(successes, totals)
    return rate(math.fsum(successes), math.fsum(totals))


def stratum_weights(treated_totals: Vector, control_totals: Vector) -> Floats:
    """P(Z = z): each stratum's share of both arms together. Refuses strata that are all empty.

    >>> stratum_weights([1, 5], [3, 7])
    (0.25, 0.75)
    """
    common_length(treated_totals, control_totals)
    return proportions([a + b for a, b in zip(treated_totals, control_totals, strict=True)])


def adjust(stratum_values: Vector, weights: Vector) -> float:
    """Σ_z value(z)·P(Z = z), for weights that sum to 1 up to rounding; they are not rescaled.

    Adjusting the stratum effects θ(z) gives θ, if Z is the only confounder.

    >>> adjust([4, 8], [0.25, 0.75])
    7.0
    """
    return dot(stratum_values, weights)


def is_reversal(association: float, stratum_effects: Vector) -> bool:
    """Simpson's paradox: whether every stratum's effect has the opposite sign to the association.

    >>> is_reversal(-0.1, [0.05, 0.2])
    True
    """
    return all(association * effect < 0 for effect in stratum_effects)


class Stratified(NamedTuple):
    """A comparison of two arms, pooled and within strata."""

    treated_rate: float
    control_rate: float
    association: float
    treated_rates: Floats
    control_rates: Floats
    effects: Floats
    weights: Floats
    adjusted_effect: float


def stratify(
    treated_successes: Vector, treated_totals: Vector, control_successes: Vector, control_totals: Vector
) -> Stratified:
    """Compare two arms over any number of strata. Refuses a stratum in which an arm is empty.

    >>> stratify([3, 4], [4, 16], [8, 0], [16, 4]).adjusted_effect
    0.25
    """
    arms = (treated_successes, treated_totals), (control_successes, control_totals)
    treated, control = (pooled_rate(*arm) for arm in arms)
    treated_rates, control_rates = (stratum_rates(*arm) for arm in arms)
    effects, weights = subtract(treated_rates, control_rates), stratum_weights(treated_totals, control_totals)
    return Stratified(
        treated,
        control,
        treated - control,
        treated_rates,
        control_rates,
        effects,
        weights,
        adjust(effects, weights),
    )


def observed_outcomes(x: Sequence[int], c0: Vector, c1: Vector) -> Floats:
    """Y = C_X for each unit. Refuses an X other than 0 and 1.

    >>> observed_outcomes([0, 1], c0=[3, 4], c1=[5, 6])
    (3.0, 6.0)
    """
    common_length(x, c0, c1)
    return tuple([float(outcomes[arm]) for arm, *outcomes in zip(binary(x), c0, c1, strict=True)])


def association(x: Sequence[int], y: Vector) -> float:
    """α = E(Y | X = 1) − E(Y | X = 0). Refuses an empty arm.

    >>> association([0, 0, 1], [1, 3, 7])
    5.0
    """
    control, treated = by_class(y, binary(x))
    return mean(treated) - mean(control)


def causal_effect(c0: Vector, c1: Vector) -> float:
    """θ = E(C₁) − E(C₀), over all the units. Refuses an empty sample.

    >>> causal_effect(c0=[3, 4], c1=[5, 8])
    3.0
    """
    return mean(subtract(c1, c0))


def conditional_effects(z: Sequence[Level], c0: Vector, c1: Vector) -> dict[Level, float]:
    """θ(z) = E(C₁ | Z = z) − E(C₀ | Z = z) at each level. With X as Z, θ(1) is the effect on the treated.

    >>> conditional_effects(["young", "old"], c0=[3, 4], c1=[5, 8])
    {'young': 2.0, 'old': 4.0}
    """
    return means_by_level(z, subtract(c1, c0))


def means_by_level(levels: Sequence[Level], y: Vector) -> dict[Level, float]:
    """The mean of y at each level, in order of appearance. By exposure, this is r(x) = E(Y | X = x).

    Refuses missing values.

    >>> means_by_level(["a", "b", "a"], [1, 5, 3])
    {'a': 2.0, 'b': 5.0}
    """
    common_length(levels, y)
    groups: dict[Level, list[float]] = {}
    for level, value in zip(levels, y, strict=True):
        groups.setdefault(level, []).append(value)
    return {level: mean(values) for level, values in groups.items()}


def causal_line(lines: Sequence[Line], weights: Vector) -> Line:
    """θ(x) = E{C(x)} = Σ_z E{C(x) | Z = z}·P(Z = z), from each stratum's line and weight.

    >>> causal_line([Line(0, 1), Line(4, 3)], [0.5, 0.5])
    Line(intercept=2.0, slope=2.0)
    """
    intercepts, slopes = zip(*lines, strict=True)
    return Line(adjust(intercepts, weights), adjust(slopes, weights))


def association_curve(lines: Sequence[Line], share: Line) -> tuple[float, float, float]:
    """The coefficients of 1, x and x² in r(x) = E(Y | X = x), if a 0/1 variable Z is the only confounder.

    `lines` are E{C(x) | Z = z} for z = 0 and 1, and `share` is P(Z = 1 | X = x).

    >>> association_curve([Line(0, 1), Line(4, 3)], share=Line(0, 0.5))
    (0, 3.0, 1.0)
    """
    base, other = lines
    gap = other - base
    return (
        base.intercept + gap.intercept * share.intercept,
        base.slope + gap.intercept * share.slope + gap.slope * share.intercept,
        gap.slope * share.slope,
    )
