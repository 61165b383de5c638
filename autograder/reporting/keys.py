"""Signs that an item's key is wrong.

Each student has their own numbers, so a wrong key doesn't show as one popular answer. It shows in how many
agree with it, in who does, and in how the others' answers relate to it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from autograder.answers import rounding
from autograder.marking.verdicts import CREDITED, WRONG
from autograder.markup import plain_text
from autograder.reporting import measures
from autograder.reporting.items import ItemAnalysis
from autograder.reporting.measures import Floats
from autograder.reporting.scripts import Reading

_HARDLY_ANYONE = 0.2
_NEARLY_ALL = 0.8
_LEVEL = 0.02
_LEVEL_OF_CORRELATION = 0.001  # Stricter, as an item that everyone finds equally easy is at the null itself.

_ANSWERED = {*CREDITED, *WRONG}

Range = tuple[float, float]
Places = NDArray[np.intp]
"""Among an item's responses."""


class Doubt(NamedTuple):
    """`signs` are sentences in plain text."""

    item: ItemAnalysis
    signs: list[str]


def doubts(items: Iterable[ItemAnalysis]) -> list[Doubt]:
    return [Doubt(item, signs) for item in items if (signs := list(_signs(item)))]


def _signs(item: ItemAnalysis) -> Iterator[str]:
    outcomes = [score.outcome if score.is_answered else "" for score in item.responses]
    answered = np.array([each in _ANSWERED for each in outcomes], dtype=bool)
    is_wrong = np.array([each in WRONG for each in outcomes], dtype=bool)
    everyone, wrong = int(answered.sum()), np.flatnonzero(is_wrong)
    right = everyone - len(wrong)
    if right == everyone:
        return
    if measures.p_at_most(right, everyone, _HARDLY_ANYONE) < _LEVEL:
        yield f"Hardly anyone agrees with the key: {right:,} of the {everyone:,} who answered."
    ranked = np.flatnonzero(answered & ~np.isnan(item.rests))
    if sign := _strong_students_fail(is_wrong[ranked], item.rests[ranked]):
        yield sign
    strongest = ranked[np.argsort(-item.rests[ranked], kind="stable")][: len(ranked) // 3]
    if sign := _rival(item, wrong, right) or _pattern_of_strongest(item, strongest, is_wrong[strongest]):
        yield sign


def _rival(item: ItemAnalysis, wrong: Places, right: int) -> str:
    rivals = [(each.students, f"made the named mistake {each.name}") for each in item.mistakes[:1]]
    option = 0, ""
    if len(wrong) > right:
        option = _commonest_option(item, wrong)
        rivals += [option, _pattern(item, wrong)]
    count, what = max(rivals, key=lambda rival: rival[0], default=(0, ""))
    # A small class can pass no test, and yet nearly all of it may pick one option.
    is_nearly_all = option[0] >= max(measures.FEWEST, _NEARLY_ALL * (right + len(wrong)))
    if not count or not (is_nearly_all or measures.p_at_most(right, right + count, 0.5) < _LEVEL):
        return ""
    return f"{count:,} students {what}, while {right:,} agree with the key."


def _pattern_of_strongest(item: ItemAnalysis, strongest: Places, is_wrong: NDArray[np.bool_]) -> str:
    """This shows a key that is wrong for only some of the numbers drawn."""
    if is_wrong.sum() <= _HARDLY_ANYONE * len(strongest):
        return ""
    count, what = _pattern(item, strongest[is_wrong])
    if not count or measures.p_at_most(len(strongest) - count, len(strongest), 1 - _HARDLY_ANYONE) >= _LEVEL:
        return ""
    return f"Of the {len(strongest):,} strongest students, {count:,} {what}."


def _strong_students_fail(is_wrong: NDArray[np.bool_], rests: Floats) -> str:
    agreeing, others = rests[~is_wrong], rests[is_wrong]
    # With only a few on one side, a single weak student would decide the test.
    if min(len(agreeing), len(others)) < 2 * measures.FEWEST:
        return ""
    r = measures.correlation((~is_wrong).astype(float), rests)
    if r is None or measures.p_negative(r, len(rests)) >= _LEVEL_OF_CORRELATION:
        return ""
    return (
        f"Stronger students miss it more often. Those marked wrong earned {others.mean():.0%} "
        f"of the other points, and those marked right {agreeing.mean():.0%}."
    )


def _commonest_option(item: ItemAnalysis, wrong: Places) -> tuple[int, str]:
    """Among wrong answers that are not numbers."""
    scripts = (item.scripts[place] for place in wrong if item.name not in item.scripts[place].keys)
    picks = Counter(each.answer_in_words(item.name) for each in scripts)
    return max(
        ((count, f"answered “{plain_text(words)}”") for words, count in picks.items() if words),
        default=(0, ""),
    )


def _pattern(item: ItemAnalysis, wrong: Places) -> tuple[int, str]:
    """What most of the wrong answers without a named mistake have in common, and how many they are."""
    unnamed = (item.scripts[place] for place in wrong if not item.responses[place].mistake)
    readings = [script.reading(item.name) for script in unnamed if item.name in script.written]
    return max(_patterns(readings), key=lambda pattern: pattern[0], default=(0, ""))


def _patterns(readings: Sequence[Reading]) -> Iterator[tuple[int, str]]:
    """The commonest value, ratio to the key, offset and sum with it, each with its count. Simplest first."""
    for written, count in Counter(each.written for each in readings).most_common(1):
        yield count, f"wrote {', '.join(map(rounding.significant, written))}"
    relations: dict[str, Callable[[float, float, float], Range | None]] = {
        "wrote about {} times their key": _ratio,
        "wrote their key plus about {}": lambda x, key, room: (x - key - 2 * room, x - key + 2 * room),
        "wrote about {} minus their key": lambda x, key, room: (x + key - 2 * room, x + key + 2 * room),
    }
    for wording, relation in relations.items():
        if ranges := [found for each in readings if (found := _common_range(each, relation))]:
            count, (low, high) = _most_covered(ranges)
            yield count, wording.format(_simplest(low, high)).replace("plus about -", "minus about ")


def _ratio(written: float, key: float, room: float) -> Range | None:
    if abs(key) <= room:
        return None
    corners = [(written + a) / (key + b) for a in (-room, room) for b in (-room, room)]
    return min(corners), max(corners)


def _common_range(reading: Reading, relation: Callable[[float, float, float], Range | None]) -> Range | None:
    """What the relation's constant could be, given rounding, if one fits all the numbers that are off."""
    if len(reading.written) != len(reading.key):
        return None
    pairs = zip(reading.written, reading.key, strict=True)
    found = [relation(x, key, reading.kind.reach(key)) for x, key in pairs if x != key]
    if not (ranges := [each for each in found if each]):
        return None
    low, high = max(low for low, _ in ranges), min(high for _, high in ranges)
    return (low, high) if low <= high else None


def _most_covered(ranges: Sequence[Range]) -> tuple[int, Range]:
    """The stretch that lies in the most ranges, and their number."""
    ends = sorted([(low, False) for low, _ in ranges] + [(high, True) for _, high in ranges])
    depth, best = 0, (0, (0.0, 0.0))
    for index, (place, closes) in enumerate(ends):
        depth += -1 if closes else 1
        if depth > best[0]:
            best = depth, (place, ends[index + 1][0])
    return best


def _simplest(low: float, high: float) -> str:
    middle = (low + high) / 2
    texts = (rounding.significant(middle, digits) for digits in range(1, 5))
    return next((text for text in texts if low <= float(text) <= high), rounding.significant(middle, 4))
