from collections import Counter
from itertools import combinations
from math import comb, factorial, perm
from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, require
from autograder.reference import inference, testing
from autograder.reference.inference import Alternative
from autograder.reference.linear import Floats

Sample = list[float]


class Story(NamedTuple):
    units: str
    treatments: str
    outcome: str
    span: tuple[int, int]


STORIES = {
    "plain": Story("units", "two treatments", "outcomes", (0, 20)),
    "plants": Story("seedlings", "two fertilizers", "heights in cm after a month", (14, 36)),
    "pain": Story("patients", "two kinds of physiotherapy", "recovery times in days", (9, 30)),
    "words": Story("volunteers", "two ways to memorize a list", "numbers of words recalled", (6, 27)),
    "cells": Story("batteries", "two ways of charging", "lifetimes in hours", (20, 42)),
}
# The sizes of the groups, and a level that a few of their splits can reach.
DESIGNS = [(3, 4, 0.1), (4, 3, 0.1), (3, 5, 0.1), (4, 4, 0.1), (4, 4, 0.05), (3, 6, 0.05), (4, 5, 0.05)]
CLAIMS = {
    "greater": "A gives larger values",
    "less": "A gives smaller values",
    "two-sided": "A gives either larger or smaller values",
}

problem = Problem(
    "permutation-test",
    title="An exact permutation test",
    text=r"""
    To compare << about.treatments >>, << a | length + b | length >> << about.units >> are assigned at random,
    << a | length >> to A and << b | length >> to B. The << about.outcome >> are << a | listed >> for A, and
    << b | listed >> for B.

    Test the null hypothesis that the treatment makes no difference, against the alternative that
    << claim >>. Use an exact permutation test with the statistic $T = \bar x_A - \bar x_B$.
    <% if alternative == "two-sided" %>Judge how extreme a value is by $|T|$.<% endif %>
    """,
    defaults={"story": "plain", "alternative": "two-sided", "alpha": 0.05},
)


@problem.draw
def experiment(rng: Rng) -> Given:
    story = str(rng.choice([name for name in STORIES if name != "plain"]))
    alternatives: list[Alternative] = ["greater", "less", "two-sided"]
    alternative = alternatives[rng.integers(3)]
    size, others, alpha = DESIGNS[rng.integers(len(DESIGNS))]
    pooled = sorted(rng.choice(range(*STORIES[story].span), size + others, replace=False).tolist())
    statistics = testing.permutation_distribution(pooled[:size], pooled[size:])
    # Observe a split so far out that the more extreme ones can be listed by hand.
    most = int(alpha * len(statistics) - 0.01)
    counts = range(2, most + 1) if rng.integers(2) else range(most + 2, most + 5)
    splits = [
        chosen
        for chosen, value in zip(combinations(pooled, size), statistics, strict=True)
        if testing.extreme_count(value, statistics, alternative) in counts
    ]
    require(splits)
    a = splits[rng.integers(len(splits))]
    groups = {"a": rng.permutation(a), "b": rng.permutation([value for value in pooled if value not in a])}
    return {"story": story, **groups, "alternative": alternative, "alpha": alpha}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def claim(alternative: Alternative) -> str:
    return CLAIMS[alternative]


@problem.derive
def statistics(a: Sample, b: Sample) -> Floats:
    """T for every split, the observed one first."""
    return testing.permutation_distribution(a, b)


@problem.step(
    Number(decimals=2),
    ask="Find the observed value of the statistic.",
    symbol="T",
    room=1,
    work=r"$T = \bar x_A - \bar x_B = << a | sum >> / << a | length >> - << b | sum >> / << b | length >>$.",
)
def observed(a: Sample, b: Sample) -> float:
    return testing.mean_difference(a, b)


@problem.step(
    Number(whole=True, positive=True),
    ask="In how many ways could the << about.units >> have been split into groups A and B of these sizes?",
    room=1,
    work=r"""
    Under the null hypothesis no outcome depends on its group, and all
    $\binom{<< a | length + b | length >>}{<< a | length >>}$ choices of group A were equally likely.
    """,
)
def splits(a: Sample, b: Sample) -> int:
    return comb(len(a + b), len(a))


@splits.mistake("The order within group A does not matter.")
def ordered_group(a: Sample, b: Sample) -> int:
    return perm(len(a + b), len(a))


@splits.mistake("That counts all orderings, but the order within each group does not matter.")
def all_orderings(a: Sample, b: Sample) -> int | None:
    return factorial(len(a + b)) if len(a + b) < 19 else None


@problem.derive
def extreme_rows(a: Sample, b: Sample, statistics: Floats, alternative: Alternative) -> list[list[object]]:
    """The splits that count, in order of T."""
    pairs = sorted(zip(statistics, combinations(a + b, len(a)), strict=True))
    return [
        [sorted(group), sum(group), f"${value:.2f}$"]
        for value, group in pairs
        if testing.extreme_count(statistics[0], [value], alternative)
    ]


@problem.step(
    Number(whole=True, positive=True),
    ask="""
    How many of all the possible splits give a statistic at least as extreme as the observed one? Count the
    observed split too.
    """,
    points=2,
    room=6,
    work=r"""
    $T$ rises with the sum of group A, so start from the
    << {"greater": "largest", "less": "smallest", "two-sided": "largest and the smallest"}[alternative] >>
    values and swap them one at a time. These splits have
    <% if alternative == "two-sided" %>$|T| \ge << observed | abs | fixed(2) >>$<% else %>$T
    << "\\ge" if alternative == "greater" else "\\le" >> << observed | fixed(2) >>$<% endif %><<
    " (the first 20 are shown)" if extreme > 20 else "" >>:
    << table(extreme_rows[:20], header=["Group A", "Sum", "$T$"]) >>
    """,
)
def extreme(statistics: Floats, alternative: Alternative) -> int:
    return testing.extreme_count(statistics[0], statistics, alternative)


@extreme.mistake("Count the observed split too: it is as extreme as itself.", credit=0.5)
def omits_observed(extreme: float) -> float:
    return extreme - 1


@extreme.mistake("Check the alternative: it says whether one tail counts or both.", credit=0.5)
def wrong_tails(statistics: Floats, alternative: Alternative, extreme: float) -> int | None:
    one_tail: Alternative = "greater" if statistics[0] > 0 else "less"
    other: Alternative = one_tail if alternative == "two-sided" else "two-sided"
    count = testing.extreme_count(statistics[0], statistics, other)
    return None if count in (extreme, extreme - 1) else count


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Find the exact $p$-value.",
    symbol="p",
    room=1,
    work="It is the share of the splits that are at least as extreme: $<< extreme >> / << splits >>$.",
)
def p_value(extreme: float, splits: float) -> float:
    return testing.exact_p_value(round(extreme), round(splits))


@p_value.mistake("Adding 1 above and below is for random shuffles. Here every split is counted.", credit=0.5)
def adds_one(extreme: float, splits: float) -> float:
    return (extreme + 1) / (splits + 1)


@p_value.figure
def null_distribution(statistics: Floats, alternative: Alternative) -> Plot:
    alt = "The number of splits at each value of the statistic. Dots mark the values that count as extreme."
    counts = Counter(round(value, 2) for value in statistics)
    tail = sorted({round(t, 2) for t in statistics if testing.extreme_count(statistics[0], [t], alternative)})
    values, heights = list(counts), list(counts.values())
    ticks = range(0, max(heights) + 1, 1 + max(heights) // 6)
    plot = Plot(alt, "$T$", "splits", y_range=(0, 1.1 * max(heights)), y_ticks=ticks, size=(210, 120))
    plot.segments(values, [0] * len(values), values, heights)
    return plot.points(tail, [counts[value] for value in tail], label="at least as extreme")


@problem.step(
    Choice(["reject", "do not reject"]),
    ask=r"What do you decide about the null hypothesis at the level $\alpha = << alpha >>$?",
    room=0,
    work=r"""
    <% if decision == "reject" %>$<< p_value | fixed(3) >> \le << alpha >>$: the random assignment alone would
    seldom give so extreme a difference.<% else %>$<< p_value | fixed(3) >> > << alpha >>$: the evidence is
    too weak, which does not show that the treatments are alike.<% endif %> The test needs no assumption of
    normality.
    """,
)
def decision(p_value: float, alpha: float) -> str:
    return "reject" if inference.rejects(p_value, alpha) else "do not reject"
