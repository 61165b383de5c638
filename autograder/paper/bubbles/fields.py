"""How each kind of answer is asked on paper. Sizes follow from the whole class's keys, never from one."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from autograder.answers import (
    Choice,
    Interval,
    Kind,
    Matrix,
    Number,
    Selection,
    Set,
    Vector,
    WithOptions,
    rounding,
)
from autograder.paper.bubbles.page import DIGITS, NONE, PITCH, WIDTH, WRITING, Column, Field, Form, Panel
from autograder.rendering import Question

GAP, TITLE = 16, 26
"""Between frames, and above one for its label."""

_ACROSS = {8: 4, 11: 3, 17: 2}  # How many grids of so many columns fit side by side.
_MAX_GRIDS, _MAX_OPTIONS, _OPTIONS_DOWN = 8, 66, 11
_MARGIN = 5
_LETTER_WIDTH = 8

Shape = tuple[int, ...]
Numbers = Number | Interval | Vector | Matrix


class Asked(NamedTuple):
    """An item on one sheet. `key` is the right answer's text."""

    item: str
    label: str
    kind: Kind[Any]
    key: str

    @property
    def numerals(self) -> list[str]:
        """The key's numbers as they are bubbled, if the answer is made of numbers alone."""
        kind = self.kind
        if not isinstance(kind, Numbers):
            return []
        return [_numeral(kind, number) for number in kind.numbers(kind.read(self.key))]  # type: ignore[arg-type]

    @property
    def shape(self) -> Shape:
        if isinstance(self.kind, Matrix):
            rows = self.kind.read(self.key)
            return len(rows), len(rows[0])
        return (len(self.numerals),)

    @property
    def picks(self) -> list[str]:
        """The symbols of the key's bubbles, if the answer is picked from options."""
        kind = self.kind
        if isinstance(kind, Selection):
            return [kind.write(frozenset([name])) for name in kind.dump(kind.read(self.key))] or [NONE]
        return (kind.dump(kind.read(self.key)) or [NONE]) if isinstance(kind, Set) else [self.key]


def asked_in(questions: Iterable[Question]) -> Iterator[Asked]:
    for question in questions:
        variant = question.variant
        for step, letter in question.letters.items():
            kind = variant.asked(step)
            # In full, so that an exact third is still known as one.
            exact = isinstance(kind, Numbers) and kind.exact
            key = kind.write(variant.key[step], rounded=False) if exact else variant.printed_key(step)
            yield Asked(f"{question.name}.{step}", f"{question.number}{letter}", kind, key)


class Sizes:
    """All grids of an assessment are equally wide, with a column to spare beyond its longest key."""

    def __init__(self, everything: Iterable[Asked]) -> None:
        shapes: dict[str, set[Shape]] = defaultdict(set)
        lengths: dict[str, int] = defaultdict(int)
        for asked in everything:
            if numerals := asked.numerals:
                shapes[asked.item].add(asked.shape)
                lengths[asked.item] = max(lengths[asked.item], *(len(n.lstrip("-")) for n in numerals))
        # Vectors of different lengths get the grids of the longest, but a matrix has to keep its shape.
        self.shapes = {
            item: max(own)
            for item, own in shapes.items()
            if lengths[item] < max(_ACROSS)
            and math.prod(max(own)) <= _MAX_GRIDS
            and (len(own) == 1 or all(len(shape) == 1 for shape in own))
        }
        self.fewest = {item: math.prod(min(own)) for item, own in shapes.items()}
        longest = max((lengths[item] for item in self.shapes), default=0)
        self.columns = min(columns for columns in _ACROSS if columns > longest)
        self.across = _ACROSS[self.columns]
        self.slot = (WIDTH + GAP) // self.across

    def field(self, asked: Asked) -> Field:
        """The field, with its top left at the origin."""
        item, label, kind, _ = asked
        shape = self.shapes.get(item)
        if shape and asked.numerals and math.prod(shape) <= 2 * self.across:
            pattern, captions = _entries(kind, shape, self.fewest[item])
            symbols = f".{DIGITS}{'/' * getattr(kind, 'exact', False)}"
            grid = self._grid(["-", *[symbols] * self.columns])
            panels = [
                grid._replace(caption=caption).moved(right * self.slot, down * (grid.height + TITLE + GAP))
                for index, caption in enumerate(captions)
                for down, right in [divmod(index, self.across)]
            ]
            return Field(item, label, Form.NUMBERS, pattern, panels)
        if isinstance(kind, WithOptions | Set):
            names = list(kind.universe) if isinstance(kind, Set) else [typed for typed, _ in kind.entries]
            if isinstance(kind, Choice):
                return Field(item, label, Form.ONE, "#", [self._options(names, "fill one")])
            if len(names) < _MAX_OPTIONS:
                panel = self._options([*names, NONE], "fill all that apply")
                return Field(item, label, Form.MANY, "{#}" if isinstance(kind, Set) else "#", [panel])
        slots, height = (self.across, 220) if kind.needs_person else (math.ceil(self.across / 2), 125)
        box = Panel(0, TITLE, slots * self.slot - GAP, height, caption="write your answer")
        return Field(item, label, Form.BOX, "#", [box])

    def identity(self, form: Form, digits: int, caption: str = "") -> Field:
        label = "ID" if form is Form.ID else "Class number"
        return Field("", label, form, "#", [self._grid([DIGITS] * digits)._replace(caption=caption)])

    def _grid(self, columns: Sequence[str]) -> Panel:
        top, rows = TITLE + WRITING + _MARGIN + PITCH // 2, max(map(len, columns))
        placed = [
            Column(_MARGIN + PITCH // 2 + index * PITCH, top, each) for index, each in enumerate(columns)
        ]
        return Panel(
            0, TITLE, len(columns) * PITCH + 2 * _MARGIN, WRITING + rows * PITCH + 2 * _MARGIN, placed
        )

    def _options(self, names: list[str], caption: str) -> Panel:
        count = math.ceil(len(names) / _OPTIONS_DOWN)
        rows = math.ceil(len(names) / count)
        wanted = count * (2 * PITCH + _LETTER_WIDTH * max(map(len, names)))
        width = min(math.ceil((wanted + GAP) / self.slot), self.across) * self.slot - GAP
        first = _MARGIN + PITCH // 2
        columns = [
            Column(first + index * (width // count), TITLE + first, names[index * rows : (index + 1) * rows])
            for index in range(count)
        ]
        return Panel(0, TITLE, width, rows * PITCH + 2 * _MARGIN, columns, caption)


def _entries(kind: Kind[Any], shape: Shape, fewest: int) -> tuple[str, list[str]]:
    """The answer's pattern, and each grid's caption."""
    precision = getattr(kind, "precision", "")
    if isinstance(kind, Number):
        return "#", [precision]
    if isinstance(kind, Interval):
        return "[#, #]", [f"lower end; {precision}", f"upper end; {precision}"]
    row = ", ".join("#" * shape[-1])
    if len(shape) == 1:
        numbers = range(1, shape[0] + 1)
        return f"({row})", [f"entry {n}{', if any' * (n > fewest)}; {precision}" for n in numbers]
    captions = [f"row {r + 1}, column {c + 1}; {precision}" for r in range(shape[0]) for c in range(shape[1])]
    return f"[{', '.join([f'[{row}]'] * shape[0])}]", captions


def _numeral(kind: Numbers, number: float) -> str:
    """A number of the printed key, with no exponent."""
    if kind.exact and (fraction := rounding.simple_fraction(number)):
        return str(fraction)
    rounded = kind.numeral(number)
    return f"{Decimal(rounded if float(rounded) == number else rounding.full(number)):f}"
