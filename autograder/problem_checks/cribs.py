"""What answers that were not worked out for a sheet earn, when the problem is all that is on it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from statistics import fmean

from autograder.authoring import Variant
from autograder.marking import mark
from autograder.marking.fit import evidence, fit
from autograder.marking.key_index import KeyIndex
from autograder.problem_checks.report import Earnings

Texts = Mapping[str, str]

# The search grows with the class, so that a quick check stays quick.
_VARIANTS_PER_TRIAL, _MOST_TRIALS = 12, 8
_KEYS_TRIED, _MOST_CHANGES = 2, 12


class Class:
    """Students with these variants, graded as `grade` would: follow-through that the fit doubts is withheld."""

    def __init__(self, variants: Sequence[Variant]) -> None:
        self.variants, self.frozen = variants, [variant.freeze() for variant in variants]
        self.keys = [{name: variant.printed_key(name) for name in variant.key} for variant in variants]
        self.index = KeyIndex().adding(enumerate(self.frozen))

    def neighbours_answers(self) -> Earnings:
        places = range(1, min(len(self.variants), _MOST_TRIALS + 1))
        return _mean([self._earned(place, self.keys[place - 1]) for place in places])

    def best_crib(self) -> tuple[dict[str, str], Earnings]:
        """The same answers for everyone. They are sought on some students, and measured on others."""
        trials = min(len(self.variants) // _VARIANTS_PER_TRIAL, _MOST_TRIALS)
        if not trials:
            return {}, Earnings()

        def score(crib: Texts) -> float:
            return _mean([self._earned(place, crib) for place in range(trials)]).total

        # A key that is tried on its own sheet would look better than it is.
        sources = self.keys[-_KEYS_TRIED:]
        commonest = {
            name: Counter(key[name] for key in self.keys).most_common(1)[0][0] for name in self.keys[0]
        }
        starts = [commonest, *sources, *self._without_work()]
        best, crib = max(((score(start), start) for start in starts), key=lambda pair: pair[0])
        # A blank can pay, since it is not counted against the sheet's fit.
        changes = ({name: source.get(name, "")} for source in (commonest, {}) for name in commonest)
        for change in islice((each for each in changes if each.items() - crib.items()), _MOST_CHANGES):
            if (earned := score(crib | change)) > best:
                best, crib = earned, crib | change
        others = range(trials, min(len(self.variants) - _KEYS_TRIED, 4 * trials))
        return crib, _mean([self._earned(place, crib) for place in others])

    def _without_work(self) -> Iterator[dict[str, str]]:
        yield tiny_numbers(self.variants[0])
        for constant in 0.5, 1:
            yield filled(self.variants[0], [constant] * len(self.keys[0]))

    def _earned(self, place: int, texts: Texts) -> Earnings:
        variant = self.variants[place]
        problem, marks = variant.problem, mark(variant, texts)
        points = {name: float(marks[name].credit * step.points) for name, step in problem.steps.items()}
        followed = sum(points[name] for name in points if marks[name].follows)
        own, most = (
            sum(points.values()) - followed,
            float(sum(step.points for step in problem.steps.values())),
        )
        if followed:
            answers = evidence(problem.id, self.frozen[place], texts, marks)
            followed *= not fit(answers, self.index, followed=followed / most).doubts(problem.id)
        return Earnings((own + followed) / most, followed / most)


def tiny_numbers(variant: Variant) -> dict[str, str]:
    """0.00001, 0.00002 and so on, which many formulas take to one another within their tolerance."""
    return filled(variant, [place / 100_000 for place, _ in enumerate(variant.key, 1)])


def filled(variant: Variant, numbers: Sequence[float]) -> dict[str, str]:
    """Each step that has numbers, with one of these in place of them all."""
    texts = {}
    for (name, key), number in zip(variant.key.items(), numbers, strict=True):
        kind = variant.kinds[name]
        if count := len(kind.numbers(key)):
            texts[name] = kind.write(kind.with_numbers(key, [number] * count), rounded=False)
    return texts


def _mean(earnings: Sequence[Earnings]) -> Earnings:
    return Earnings(*map(fmean, zip(*earnings, strict=True)))
