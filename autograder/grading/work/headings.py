"""Which item a heading means on one sheet: by its name, or by a label such as 2c."""

import re
from collections.abc import Sequence
from functools import lru_cache
from string import digits

from autograder.course.exam import Exam
from autograder.record.issued import Slot
from autograder.record.items import Item
from autograder.tables.headings import fold

_LABEL = re.compile(
    r"""(?:q|question|problem|part|exercise|\#)?[\s.]*0*(\d{1,3})
    (?: \s*\(([a-c]?[a-z])\) | [._-]?([a-c]?[a-z])(?![\w-]) | [._-]?\s([a-z])(?=[.):]|$) | [.):]?$ )""",
    re.VERBOSE,
)
_DOTTED = re.compile(r"(?<![\w-])(?=([\w-]+\.\w+))")
_ITEM_NAME = re.compile(r"[^\W\d][\w-]+\.[^\W\d]\w+")


class Headings:
    def __init__(self, slots: Sequence[Slot]) -> None:
        self.labels = {item: label for slot in slots for item, label in slot.labels.items()}
        self.problems = {Item.named(slot.name): list(slot.labels) for slot in slots}
        self._by_label = {label: item for item, label in self.labels.items()}
        self._numbers = {Item.named(slot.name): str(slot.number) for slot in slots}
        self._by_label |= {number: name for name, number in self._numbers.items()}
        self._exact = {name.casefold(): name for name in [*self.problems, *self.labels]}
        self._loose: dict[str, set[Item]] = {}
        for name in [*self.problems, *self.labels]:
            for spelling in name, name.step or name:
                self._loose.setdefault(fold(spelling), set()).add(name)

    def find(self, heading: str) -> Item | None:
        """The name of an item, or of a whole problem. A name wins, since labels differ between sheets."""
        text = heading.strip().casefold()
        if text in self._exact:
            return self._exact[text]
        label = _LABEL.match(text)
        if items := {self._exact[word] for word in _DOTTED.findall(text) if word in self._exact}:
            return _only(items)
        if not label:
            return _only(self._loose.get(fold(text), set()))
        return self._labelled("".join(filter(None, label.groups())), text[label.end() :].strip(" .:()[]-–"))

    def _labelled(self, label: str, rest: str) -> Item | None:
        """What a label means, given the rest of its heading. None where the two may disagree."""
        if _ITEM_NAME.match(rest):  # An item of another student's sheet.
            return None
        if (problem := self._exact.get(rest)) and problem in self._numbers:
            return self._by_label.get(self._numbers[problem] + label.lstrip(digits))
        name, alike = self._by_label.get(label), self._loose.get(fold(rest))
        return name if not alike or name in alike else None

    def items(self, name: Item | None) -> list[Item]:
        """The items that an item's or a problem's name covers."""
        return [] if name is None else [name] if name in self.labels else self.problems.get(name, [])


def find_item(exam: Exam, headings: Headings, heading: str) -> Item | None:
    """As `Headings.find`, but a problem may also go by the name that its file has given it since the issue."""
    if found := headings.find(heading):
        return found
    return headings.find(exam.assessment.with_issued_names(heading)) if exam.path.is_file() else None


def _only(names: set[Item]) -> Item | None:
    return next(iter(names)) if len(names) == 1 else None


def headings_of(slots: Sequence[Slot]) -> Headings:
    """Most sheets of an assessment share a layout."""
    return _shared(tuple((slot.number, slot.name, *slot.steps) for slot in slots))


@lru_cache(maxsize=256)
def _shared(layout: tuple[tuple[object, ...], ...]) -> Headings:
    return Headings([Slot(int(str(n)), str(name), 0, list(map(str, steps))) for n, name, *steps in layout])
