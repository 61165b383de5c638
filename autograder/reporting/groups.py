"""Whether versions, or the problems of a pool, differed in difficulty."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from autograder.reporting import measures
from autograder.reporting.items import Analysis
from autograder.reporting.scripts import Script

_LEVEL = 0.05


class Comparison(NamedTuple):
    """Mean shares of the points by group. `p` is adjusted for all the comparisons in the report."""

    subject: str
    means: dict[str, measures.Mean]
    p: float | None

    @property
    def differs(self) -> bool:
        return self.p is not None and self.p < _LEVEL

    @property
    def hardest(self) -> str:
        return min(self.means, key=lambda name: self.means[name].value)

    @property
    def easiest(self) -> str:
        return max(self.means, key=lambda name: self.means[name].value)


def compare(
    totals: Mapping[Script, float], analysis: Analysis, pools: Iterable[Sequence[str]]
) -> tuple[list[Comparison], list[Comparison]]:
    """Versions, as a whole and then by problem; and pools."""
    problems = analysis.problems
    versions = {"Whole assessment": _by_version(totals)}
    if len(problems) > 1:
        versions |= {name: _by_version(problem.shares) for name, problem in problems.items()}
    picks = {
        f"Pool {number}": {
            name: list(problems[name].shares.values())
            for name in pool
            if name in problems and problems[name].shares
        }
        for number, pool in enumerate(pools, 1)
    }
    versions, picks = ({name: g for name, g in each.items() if len(g) > 1} for each in (versions, picks))
    tests = len(versions) + len(picks)

    def comparison(subject: str, groups: Mapping[str, list[float]]) -> Comparison:
        p = measures.p_equal_means(list(groups.values()))
        means = {name: measures.mean(group) for name, group in groups.items()}
        return Comparison(subject, means, None if p is None else min(1, p * tests))

    return [comparison(*each) for each in versions.items()], [comparison(*each) for each in picks.items()]


def _by_version(shares: Mapping[Script, float]) -> dict[str, list[float]]:
    groups = defaultdict(list)
    for script, share in shares.items():
        groups[script.version].append(share)
    return dict(sorted(groups.items()))
