"""Signs that an item's key is wrong.

Each student has their own numbers, so a wrong key doesn't show as one popular answer. It shows in how many
agree with it, in who does, and in how the others' answers relate to it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from autograder.answers import rounding
from autograder.marking.verdicts import CREDITED, WRONG
from autograder.reporting import measures
from autograder.reporting.items import ItemAnalysis, Response
from autograder.reporting.scripts import Reading, outcome

_HARDLY_ANYONE = 0.2
_LEVEL = 0.02
_LEVEL_OF_CORRELATION = 0.001  # Stricter, as an item that everyone finds equally easy is at the null itself.

Range = tuple[float, float]


class Doubt(NamedTuple):
    """`signs` are sentences in plain text."""

    item: ItemAnalysis
    signs: list[str]


def doubts(items: Iterable[ItemAnalysis]) -> list[Doubt]:
    return [Doubt(item, signs) for item in items if (signs := list(_signs(item)))]


def _signs(item: ItemAnalysis) -> Iterator[str]:
    answered = [
        each for each in item.responses if each.mark.answer and outcome(each.mark) in CREDITED + WRONG
    ]
    wrong = [each for each in answered if outcome(each.mark) in WRONG]
    right = len(answered) - len(wrong)
    if not wrong:
        return
    if measures.p_at_most(right, len(answered), _HARDLY_ANYONE) < _LEVEL:
        yield f"Hardly anyone agrees with the key: {right:,} of the {len(answered):,} who answered."
    if sign := _strong_students_fail(answered):
        yield sign
    rivals = [(each.students, f"made the named mistake {each.name}") for each in item.mistakes[:1]]
    count, what = max([*rivals, _pattern(wrong)], key=lambda rival: rival[0])
    if count and measures.p_at_most(right, right + count, 0.5) < _LEVEL:
        yield f"{count:,} students {what}, while {right:,} agree with the key."
    elif sign := _strongest_share_a_pattern(answered):
        yield sign


def _strongest_share_a_pattern(answered: Sequence[Response]) -> str:
    """This shows a key that is wrong for only some of the numbers drawn."""
    ranked = sorted((each for each in answered if each.rest is not None), key=lambda each: -(each.rest or 0))
    strongest = ranked[: len(ranked) // 3]
    count, what = _pattern([each for each in strongest if outcome(each.mark) in WRONG])
    if not count or measures.p_at_most(len(strongest) - count, len(strongest), 1 - _HARDLY_ANYONE) >= _LEVEL:
        return ""
    return f"Of the {len(strongest):,} strongest students, {count:,} {what}."


def _strong_students_fail(answered: Sequence[Response]) -> str:
    pairs = [(outcome(each.mark) in CREDITED, each.rest) for each in answered if each.rest is not None]
    agreeing, others = ([rest for right, rest in pairs if right is side] for side in (True, False))
    # With only a few on one side, a single weak student would decide the test.
    if min(len(agreeing), len(others)) < 2 * measures.FEWEST:
        return ""
    r = measures.correlation([float(right) for right, _ in pairs], [rest for _, rest in pairs])
    if r is None or measures.p_negative(r, len(pairs)) >= _LEVEL_OF_CORRELATION:
        return ""
    return (
        f"Stronger students miss it more often. Those marked wrong earned {measures.mean(others).value:.0%} "
        f"of the other points, and those marked right {measures.mean(agreeing).value:.0%}."
    )


def _pattern(wrong: Sequence[Response]) -> tuple[int, str]:
    """What most of the wrong answers without a named mistake have in common, and how many they are."""
    readings = [
        each.reading for each in wrong if each.reading and each.reading.written and not each.mark.mistake
    ]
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
