"""Simulated students fill in bubble pages."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.paper.bubbles.page import DOTS_PER_MM, HEIGHT, RADIUS, WIDTH, WRITING, Panel
from autograder.paper.simulation import Pen


class Hand(Pen):
    """Marks a page of a PDF, as unevenly as people do. Places are in dots."""

    def __init__(self, pdf_page: Any, rng: Generator, ink: str = "pen", dpi: int = 200) -> None:
        super().__init__(pdf_page, rng, ink, dpi)
        self.scale = dpi / 25.4 / DOTS_PER_MM
        self.origin = (np.array(self.picture.shape[::-1]) - np.array([WIDTH, HEIGHT]) * self.scale) / 2 - 0.5

    def fill(self, x: float, y: float, share: float = 1) -> None:
        """A scribble or a blot that is off centre, and falls short of the ring or overflows it."""
        rng = self.rng
        centre = np.array([x, y]) + rng.uniform(-1.2, 1.2, 2)
        radii, turn = RADIUS * rng.uniform(0.85, 1.15, 2), rng.uniform(0, np.pi)
        if rng.random() < 0.5:
            heights = np.linspace(-0.97, 0.97, 17)
            outline = np.column_stack([np.sqrt(1 - heights**2) * (-1) ** np.arange(17), heights]) * (
                radii - 1
            )
            outline += rng.normal(0, 0.3, outline.shape)
            width = 2.2
        else:
            angles = np.linspace(0, 2 * np.pi, 14, endpoint=False)
            outline = np.column_stack([np.cos(angles), np.sin(angles)]) * radii * rng.normal(1, 0.04, (14, 1))
            width = 0
        rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
        self.draw([centre + outline @ rotation], width, share * rng.uniform(0.87, 1.08))

    def erase(self, x: float, y: float) -> None:
        """What an eraser leaves of a fill."""
        self.fill(x, y, self.rng.uniform(0.2, 0.4))

    def strike(self, x: float, y: float) -> None:
        """A cross, or one long stroke in any direction, through a bubble."""
        if self.rng.random() < 0.6:
            self.cross(x, y, self.rng.uniform(1, 2.2))
        else:
            self._lines_through(x, y, self.rng.uniform(0, np.pi, 1), self.rng.uniform(1.6, 2.2))

    def cross(self, x: float, y: float, reach: float) -> None:
        """`reach` is the length of its arms, in radii of the bubble."""
        self._lines_through(x, y, np.array([0.8, 2.35]) + self.rng.normal(0, 0.15, 2), reach)

    def _lines_through(self, x: float, y: float, angles: Any, reach: float) -> None:
        arms = np.column_stack([np.cos(angles), np.sin(angles)]) * RADIUS * reach
        self.draw([np.array([x, y]) + np.array([arm, -arm]) for arm in arms], self.rng.uniform(1.8, 2.8), 1)

    def trace(self, x: float, y: float) -> None:
        """A line along the bubble's ring, with nothing inside."""
        angles = np.linspace(0, 2 * np.pi, 20)
        ring = np.column_stack([np.cos(angles), np.sin(angles)]) * RADIUS * self.rng.uniform(0.95, 1.05)
        self.draw([ring + np.array([x, y])], 2.4)

    def write(self, x: float, y: float, size: float = 6) -> None:
        """A squiggle, for a handwritten character."""
        self.draw([np.array([x, y]) + self.rng.uniform(-1, 1, (5, 2)) * [size, 1.6 * size]], 2, 1)

    def enter(self, panel: Panel, bubbles: Sequence[tuple[int, int, str]], *, written: bool = False) -> None:
        for x, y, _ in bubbles:
            self.fill(x, y)
            if written:
                self.write(x, panel.y + WRITING / 2)
