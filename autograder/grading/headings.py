"""Which item a heading means on one sheet: by its name, or by a label such as 2c."""

import re
from collections.abc import Sequence
from functools import lru_cache

from autograder.record.issued import Slot
from autograder.tables.headings import fold

_LABEL = re.compile(
    r"""(?:q|question|problem|part|exercise|\#)?[\s.]*0*(\d{1,3})
    (?: \s*\(([a-z])\) | [._-]?([a-z])(?![\w-]) | [._-]?\s([a-z])(?=[.):]|$) | [.):]?$ )""",
    re.VERBOSE,
)
_LEADING_NAME = re.compile(r"[\w-]+\.\w+")


class Headings:
    def __init__(self, slots: Sequence[Slot]) -> None:
        self.labels = {item: label for slot in slots for item, label in slot.labels.items()}
        self.problems = {slot.name: list(slot.labels) for slot in slots}
        self._by_label = {label: item for item, label in self.labels.items()}
        self._by_label |= {str(slot.number): slot.name for slot in slots}
        self._exact = {name.casefold(): name for name in [*self.problems, *self.labels]}
        self._loose: dict[str, set[str]] = {}
        for name in [*self.problems, *self.labels]:
            for spelling in name, name.rpartition(".")[2]:
                self._loose.setdefault(fold(spelling), set()).add(name)

    def find(self, heading: str) -> str | None:
        """The name of an item, or of a whole problem."""
        text = heading.strip().casefold()
        if text in self._exact:
            return self._exact[text]
        if label := _LABEL.match(text):
            return self._by_label.get("".join(filter(None, label.groups())))
        if (leading := _LEADING_NAME.match(text)) and leading[0] in self._exact:
            return self._exact[leading[0]]
        names = self._loose.get(fold(text), set())
        return next(iter(names)) if len(names) == 1 else None

    def items(self, name: str | None) -> list[str]:
        """The items that an item's or a problem's name covers."""
        return [name] if name in self.labels else self.problems.get(name or "", [])


def headings_of(slots: Sequence[Slot]) -> Headings:
    """Most sheets of an assessment share a layout."""
    return _shared(tuple((slot.number, slot.name, *slot.steps) for slot in slots))


@lru_cache(maxsize=256)
def _shared(layout: tuple[tuple[object, ...], ...]) -> Headings:
    return Headings([Slot(int(str(n)), str(name), 0, list(map(str, steps))) for n, name, *steps in layout])
