"""Simulated students draw on printed pages, and simulated scanners and phones take their pictures."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from autograder.paper.pictures import Grey, rendered

INKS = {"pen": (0.75, 0.92), "pencil": (0.45, 0.65), "light pencil": (0.22, 0.35)}
"""How much of the paper's light each takes away."""

_FINE = 16  # OpenCV draws in sixteenths of a pixel.


class Pen:
    """Draws on a page of a PDF. Places are in millimetres, unless `scale` and `origin` are changed."""

    def __init__(self, pdf_page: Any, rng: Generator, ink: str = "pen", dpi: int = 200) -> None:
        self.picture = rendered(pdf_page, dpi)
        self.rng, self.dpi, self.darkness = rng, dpi, rng.uniform(*INKS[ink])
        self.grain = 0.05 if ink == "pen" else 0.25
        self.scale, self.origin = dpi / 25.4, np.array([-0.5, -0.5])

    def draw(self, lines: list[Any], width: float, share: float = 1) -> None:
        """With no width, the outline is filled."""
        points = [line * self.scale + self.origin for line in lines]
        margin = 4 * self.scale + 2
        left, top = corner = (np.vstack(points).min(axis=0) - margin).astype(int)
        right, bottom = (np.vstack(points).max(axis=0) + margin).astype(int)
        patch = self.picture[top:bottom, left:right]
        cover, fine = (
            np.zeros(patch.shape, np.uint8),
            [((p - corner) * _FINE).astype(np.int32) for p in points],
        )
        if width:
            cv2.polylines(cover, fine, False, 255, max(1, round(width * self.scale) - 1), cv2.LINE_AA, 4)
        else:
            cv2.fillPoly(cover, fine, 255, cv2.LINE_AA, 4)
        ink = cover / 255 * self.darkness * share * self.rng.normal(1, self.grain, patch.shape)
        patch[:] = patch * (1 - ink.clip(0, 0.97))


@dataclass(frozen=True)
class Capture:
    """How a page is printed and pictured. `perspective` is the share of its size by which corners move."""

    dpi: int = 300
    degrees: float = 0
    printed_at: float = 1
    perspective: float = 0
    shadow: float = 0
    noise: float = 3

    def take(self, hand: Pen, rng: Generator) -> Grey:
        page = self._curled(hand.picture, hand.dpi, rng) if self.perspective else hand.picture
        size = np.array(page.shape[::-1])
        outline = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
        cos, sin = np.cos(np.radians(self.degrees)), np.sin(np.radians(self.degrees))
        moved = (outline + rng.uniform(-1, 1, (4, 2)) * self.perspective) * size @ [[cos, sin], [-sin, cos]]
        moved += np.abs(moved).max(axis=0) * (1.08 if self.perspective else 1)
        canvas = (moved.max(axis=0) + moved.min(axis=0)).astype(int)
        inverse = cv2.getPerspectiveTransform(
            moved.astype(np.float32), ((outline + 0.5) * size).astype(np.float32)
        )
        smaller = np.vstack([cv2.getRotationMatrix2D(tuple(size / 2), 0, self.printed_at), [0, 0, 1]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        picture = cv2.warpPerspective(
            page, np.linalg.inv(smaller) @ inverse, canvas, flags=flags, borderValue=255
        )
        if self.perspective:
            paper = cv2.fillPoly(np.zeros_like(picture), [moved.astype(np.int32)], 255)
            picture[paper == 0] = rng.integers(40, 200)
        if (factor := self.dpi / hand.dpi) != 1:
            how = cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR
            picture = cv2.resize(picture, None, fx=factor, fy=factor, interpolation=how)
        return self._exposed(cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 0.8)), rng)

    def _curled(self, page: Grey, dpi: int, rng: Generator) -> Grey:
        """Paper on a desk is not flat: lines bend by up to 0.7 mm."""
        height, width = page.shape
        down = np.sin(np.linspace(0, np.pi, width)) * rng.uniform(-0.7, 0.7) * dpi / 25.4
        xs, ys = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
        return cv2.remap(page, xs, ys + down.astype(np.float32), cv2.INTER_LINEAR, borderValue=255)

    def _exposed(self, picture: Grey, rng: Generator) -> Grey:
        """Grey paper and ink, a shadow with a soft or sharp edge, specks of dust, and the sensor's noise."""
        (height, width), turn = picture.shape, rng.uniform(0, 2 * np.pi)
        xs, ys = np.meshgrid(np.linspace(-1, 1, 400), np.linspace(-1, 1, 400))
        edge = (xs * np.cos(turn) + ys * np.sin(turn) - rng.uniform(-0.5, 0.5)) / 10 ** rng.uniform(-2, 0)
        light = rng.uniform(215, 255) * (1 - self.shadow * (1 + np.tanh(edge)) / 2)
        picture = cv2.convertScaleAbs(picture, alpha=0.9, beta=25)
        for x, y in rng.integers(0, (width, height), (8, 2)).tolist():
            cv2.circle(picture, (x, y), self.dpi // 200, int(rng.integers(60, 180)), -1)
        picture = cv2.multiply(picture, cv2.resize(light.astype(np.uint8), (width, height)), scale=1 / 255)
        noise = rng.normal(0, self.noise, (499, 499)).round().astype(np.int8)
        noise = np.tile(noise, (height // 499 + 1, width // 499 + 1))[:height, :width]
        return cv2.add(picture, noise, dtype=cv2.CV_8U)
