"""Shapes and text on their way to the SVG template."""

import re
import unicodedata
from collections import defaultdict
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from jinja2 import Environment

from autograder.figures import labels
from autograder.figures.figure import Figure, Size
from autograder.figures.geometry import Box
from autograder.figures.labels import FONT_SIZE

BLACK, WHITE = "#000", "#fff"
DASHES = {"solid": "", "dashed": "4 2.5", "dotted": "1 1.6", "dashdot": "5 1.8 1 1.8"}
LINE_HEIGHT = 1.2

_SPACING_ACCENTS = {"\u0302": "ˆ", "\u0303": "˜", "\u0304": "¯"}
_ACCENT = re.compile(f"([{''.join(_SPACING_ACCENTS)}])")
_SHORT_LETTERS = "acegmnopqrsuvwxyzαγεηκμνπρστχω𝑝𝑥𝑦𝛼𝜇𝜋𝜎"
_NUMERALS = set("0123456789.−")  # The font does not kern these, so their widths add up.
_ANCHOR_SHARES = {"start": 0, "middle": 0.5, "end": 1}


class Layer(IntEnum):
    AREAS = 0
    GRID = 1
    BARS = 2
    LINES = 3
    MARKERS = 4


class Pen(NamedTuple):
    layer: Layer = Layer.LINES
    stroke: str = BLACK
    width: float = 0.6
    dash: str = ""
    fill: str = "none"


INK = Pen(stroke="none", fill=BLACK)


class Span(NamedTuple):
    """A run as SVG wants it: `dy` moves from the previous run's baseline."""

    text: str
    italic: bool
    size: float
    dy: float | str
    dx: float | str
    """A string has a move for each character."""


Text = tuple[str, str, str, float, bool, tuple[Span, ...]]
"""Its x, y, anchor and size, whether it runs upward, and its spans."""


@lru_cache(maxsize=256)
def grey_tone(darkness: float) -> str:
    return "#" + f"{round(255 * (1 - min(max(darkness, 0), 1))):02x}" * 3


class Canvas:
    """Merges all that one pen draws into one path, which keeps the SVG cheap to typeset."""

    def __init__(self) -> None:
        self.paths: dict[Pen, str] = {}
        self.texts: list[Text] = []

    def copy(self) -> "Canvas":
        copy = Canvas()
        copy.paths, copy.texts = self.paths.copy(), self.texts.copy()
        return copy

    def draw(self, pen: Pen, path: str) -> None:
        if path:
            self.paths[pen] = self.paths.get(pen, "") + path

    def write(
        self,
        x: float,
        y: float,
        text: str,
        anchor: str = "middle",
        size: float = FONT_SIZE,
        upward: bool = False,
    ) -> None:
        """Write text whose lines are centred on y, or on x if it runs upward."""
        if upward:
            x, y = -y, x
        for drop, spans in _lines(text, size):
            self.texts.append((f"{x:.2f}", f"{y + drop:.2f}", anchor, size, upward, spans))

    def svg(self, environment: Environment, figure: Figure, view: Box) -> str:
        left, top, right, bottom = view
        return environment.get_template("figures/drawing.svg").render(
            figure=figure,
            alt=labels.clean(figure.alt),
            view_box=f"{left:.2f} {top:.2f} {right - left:.2f} {bottom - top:.2f}",
            font_size=FONT_SIZE,
            paths=sorted(self.paths.items(), key=lambda item: item[0].layer),
            texts=self.texts,
            with_numbers_joined=_with_numbers_joined,
        )


def _with_numbers_joined(texts: list[Text]) -> list[Text]:
    """All numbers of one size as a single text, which jumps from place to place. It needs their widths."""
    others, numbers = [], defaultdict(list)
    for text in texts:
        x, y, anchor, size, upward, spans = text
        if not upward and (width := _numeral_width(spans)):
            left = float(x) - _ANCHOR_SHARES[anchor] * width * size
            numbers[size].append((left, left + width * size, float(y), spans[0].text))
        else:
            others.append(text)
    for size, placed in numbers.items():
        x_moves, y_moves, x_now, y_now = [], [], 0.0, 0.0
        for left, right, level, digits in placed:
            rest = " 0" * (len(digits) - 1)
            x_moves.append(f"{left - x_now:.3f}{rest}")
            y_moves.append(f"{level - y_now:.2f}{rest}")
            x_now, y_now = right, level
        joined = Span("".join([each[3] for each in placed]), False, 0, " ".join(y_moves), " ".join(x_moves))
        others.append(("0", "0", "start", size, False, (joined,)))
    return others


@lru_cache(maxsize=4096)
def _numeral_width(spans: tuple[Span, ...]) -> float:
    """In ems, or 0 unless the spans are a plain number."""
    text, *style = spans[0]
    plain = len(spans) == 1 and not any(style) and set(text) <= _NUMERALS
    return sum(map(labels.advance, text)) if plain else 0


@lru_cache(maxsize=4096)
def text_size(text: str, size: float = FONT_SIZE) -> Size:
    return labels.width(text, size), size * (1 + LINE_HEIGHT * text.count("\n"))


@lru_cache(maxsize=4096)
def _lines(text: str, size: float) -> list[tuple[float, tuple[Span, ...]]]:
    """Each line that shows something, with how far its baseline lies below the text's middle."""
    lines = text.split("\n")
    first = size * (0.32 - LINE_HEIGHT * (len(lines) - 1) / 2)
    return [
        (first + index * size * LINE_HEIGHT, spans)
        for index, line in enumerate(lines)
        if (spans := _spans(line, size))
    ]


def _spans(line: str, size: float) -> tuple[Span, ...]:
    spans: list[Span] = []
    baseline = 0.0
    for text, italic, shift in labels.parse(line).runs:
        script_size = size * labels.SCRIPT_SCALE if shift else 0
        if spans and spans[-1].text.endswith("f"):
            # Typst would join f and its subscript in a ligature.
            text = "\N{ZERO WIDTH NON-JOINER}" + text
        for piece in filter(None, _ACCENT.split(unicodedata.normalize("NFC", text))):
            # Typst can't put a combining accent in a PDF, so a spacing one is moved back over its letter.
            accent = _SPACING_ACCENTS.get(piece)
            level = shift - 0.24 * bool(accent and spans and spans[-1].text[-1] not in _SHORT_LETTERS)
            back = -0.46 * (script_size or size) if accent else 0
            spans.append(
                Span(
                    accent or piece, italic, script_size, round(size * (level - baseline), 2), round(back, 2)
                )
            )
            baseline = level
    return tuple(spans)
