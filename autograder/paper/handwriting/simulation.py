"""Simulated students write on ordinary sheets, in strokes that are drawn here."""

from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np
import pypdfium2
from numpy.random import Generator
from numpy.typing import NDArray

from autograder.paper.handwriting.printed import Options, PrintedSheet
from autograder.paper.simulation import Pen
from autograder.rendering.page_codes import Rect

Strokes = list[NDArray[Any]]

# A stroke passes through points, each a digit for x and one for y. Capitals run from y = 0 down to 8.
_GLYPHS = {
    "0": "20 02 06 28 46 42 20", "1": "11 20,20 28", "2": "02 10 30 42 25 08,08 48", "3": "01 20 42 14,14 45 47 28 07",
    "4": "20 05,05 55,42 48", "5": "40 10,10 04,04 33 46 28 07", "6": "30 12 06 28 46 34 05", "7": "00 40,40 18",
    "8": "41 20 02 24 46 28 06 24 41", "9": "41 20 02 24 42,41 45 38", "-": "04 34", "+": "04 44,22 26",
    "=": "03 43,05 45", "/": "30 08", "(": "20 03 06 29", ")": "00 23 26 09", "[": "20 00,00 09,09 29",
    "]": "00 20,20 29,29 09", "{": "30 11 13 04,04 15 18 39", "}": "00 21 23 34,34 25 28 09", "<": "42 04,04 46",
    ">": "02 44,44 06", "|": "10 19", "*": "13 35,15 33", "^": "02 10,10 22", ",": "17 18 09", "_": "09 49",
    "A": "08 20,20 48,15 35", "B": "00 08,00 30 32 04,04 45 47 08", "C": "41 20 02 06 28 47", "D": "00 08,00 42 46 08",
    "E": "00 08,00 40,04 34,08 48", "F": "00 08,00 40,04 34", "G": "41 20 02 06 28 47 45,25 55",
    "H": "00 08,40 48,04 44", "I": "10 18,00 20,08 28", "J": "30 36 28 07", "K": "00 08,40 04,04 48",
    "L": "00 08,08 48", "M": "08 00,00 35,35 60,60 68", "N": "08 00,00 48,48 40", "O": "20 02 06 28 56 52 20",
    "P": "00 08,00 41 43 05", "Q": "20 02 06 28 56 52 20,36 59", "R": "00 08,00 41 43 04,04 48",
    "S": "41 20 02 24 46 28 07", "T": "00 40,20 28", "U": "00 06 28 46 40", "V": "00 28,28 40",
    "W": "00 18,18 33,33 58,58 60", "X": "00 48,40 08", "Y": "00 24,40 24,24 28", "Z": "00 40,40 08,08 48",
    "f": "30 11 18,04 34",
}  # fmt: skip
_POINT = np.array([(0.2, 7.6), (0.6, 7.7), (0.4, 8), (0.2, 7.6)])
STRIKES = "line", "two lines", "slash", "cross", "scribble"


class Writer(Pen):
    """One student's handwriting on one page. Places are in millimetres."""

    def __init__(
        self, sheet: PrintedSheet, number: int, rng: Generator, ink: str = "pen", dpi: int = 200
    ) -> None:
        with pypdfium2.PdfDocument(sheet.pdf) as document:
            super().__init__(document[number - 1], rng, ink, dpi)
        self.places = sheet.pages[number - 1]
        self.width, self.slant = rng.uniform(0.3, 0.5), rng.uniform(-0.05, 0.2)

    def strokes(self, text: str) -> Strokes:
        """The text, one unit high. Small letters are small capitals."""
        strokes, left = [], 0.0
        for character in text:
            own = [_curve(points + self.rng.normal(0, 0.1, points.shape)) for points in _glyph(character)]
            strokes += [(points + np.array([left, 0])) / 8 for points in own]
            left += max((points[:, 0].max() for points in own), default=1) + self.rng.uniform(1.8, 2.6)
        return [points @ [[1, 0], [-self.slant, 1]] for points in strokes]

    def put(self, strokes: Strokes, rect: Rect, height: float = 5) -> Rect:
        """Draws them in the rectangle, smaller if need be, and gives the part of it that they take."""
        points = np.vstack(strokes)
        size = np.ptp(points, axis=0) + 1e-6
        factor = min(height / size[1], (rect.width - 3) / size[0])
        spare = np.array(rect[2:]) - size * factor
        corner = rect[:2] + spare * self.rng.uniform([0.15, 0.3], [0.7, 0.7])
        self.draw([(each - points.min(axis=0)) * factor + corner for each in strokes], self.width)
        return Rect(*corner, *size * factor)

    def write(self, text: str, rect: Rect, height: float = 5) -> Rect:
        return self.put(self.strokes(text), rect, height)

    def strike(self, rect: Rect, how: str) -> None:
        """Strikes out what is in the rectangle, in one of the ways in `STRIKES`."""
        rng, zigzags = self.rng, int(self.rng.integers(5, 14))
        shapes: dict[str, list[list[tuple[float, float]]]] = {
            "line": [[(0, 0.5), (1, 0.5)]],
            "two lines": [[(0, 0.35), (1, 0.35)], [(0, 0.65), (1, 0.65)]],
            "slash": [[(0, 1), (1, 0)]],
            "cross": [[(0, 1), (1, 0)], [(0, 0), (1, 1)]],
            "scribble": [[(n / zigzags, 0.1 + 0.8 * (n % 2)) for n in range(zigzags + 1)]],
        }
        over = rng.uniform(0.3, 2)
        corner, size = np.array([rect.x - over, rect.y]), np.array([rect.width + 2 * over, rect.height])
        ends = [np.array(line) + rng.normal(0, [0.02, 0.08], (len(line), 2)) for line in shapes[how]]
        bent = [np.insert(e, 1, e[:2].mean(axis=0) + rng.normal(0, 0.04, 2), axis=0) for e in ends]
        self.draw([corner + _curve(points) * size for points in bent], self.width)

    def choose(self, options: Options, value: str, how: str = "tick") -> None:
        """With a "tick", a "cross", a "fill" or a "ring"."""
        mark, turns = options.marks[value], np.linspace(0, 6.6, 24) + self.rng.uniform(0, 6)
        circle = np.column_stack([np.cos(turns), np.sin(turns)])
        lines = {
            "tick": [np.array([(-1.3, -0.2), (-0.3, 1), (2.4, -2.6)])],
            "cross": [np.array([(-2, -2), (2, 2)]), np.array([(-2, 2), (2, -2)])],
            "fill": [circle * radius for radius in (0.2, 0.6, 1, 1.4, 1.7)],
            "ring": [circle * (5.6, 3.4) + (2, 0)],
        }[how]
        centre = np.array(mark[:2]) + mark.width / 2 + self.rng.normal(0, 0.25, 2)
        self.draw([centre + line * self.rng.uniform(0.92, 1.1) for line in lines], self.width)

    def sign(self, name: str, id: str) -> None:
        for text, line in (name, self.places.name), (id, self.places.id):
            if text and line:
                self.write(text, line, 4)

    def answer(self, answers: Mapping[str, str]) -> None:
        """Fills in those of the items that are on this page, given what a student would type for them."""
        for box in self.places.boxes:
            if text := answers.get(box.item, "").strip():
                self.write(text, box.rect, self.rng.uniform(4, 6))
        for options in self.places.options:
            text = answers.get(options.item, "")
            for value in options.marks.keys() & {text, *text.strip("{}").split(", ")}:
                self.choose(options, value, "cross" if options.multiple else "tick")


def _glyph(character: str) -> Strokes:
    if character == ".":
        return [_POINT]
    if character not in _GLYPHS and character.upper() in _GLYPHS:
        return [points * (0.8, 0.6) + (0, 3.2) for points in _glyph(character.upper())]
    strokes = _GLYPHS[character].split(",") if character in _GLYPHS else []
    return [np.array([list(point) for point in stroke.split()], float) for stroke in strokes]


def _curve(points: NDArray[Any]) -> NDArray[Any]:
    """A smooth line through the points."""
    fine = cv2.resize(points, (2, 6 * len(points)), interpolation=cv2.INTER_CUBIC)
    return np.asarray(fine[2:-2])
