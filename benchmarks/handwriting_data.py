"""Real handwritten numbers from two public data sets, each split into a part for tuning and one for measuring."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zlib import crc32

import cv2
import numpy as np

_FOLDERS = "TrainINKML", "testDataGT", "TestINKMLGT", "TestEM2014GT", "TEST2016_INKML_GT"
_NUMBER = re.compile(r"(?:(?<![\w})\]])-)?(?<![\d.])\d+(?:\.\d+)?")
_FRACTION = re.compile(r"\\frac\{(\d+)\}\{(\d+)\}")


class Sample(NamedTuple):
    """Either the strokes of a pen, or a photographed cell."""

    text: str
    writer: str
    strokes: Sequence[Any] = ()
    photo: Path | None = None

    @property
    def part(self) -> str:
        return "tuning" if crc32(self.writer.encode()) % 5 < 2 else "measuring"


class Symbol(NamedTuple):
    label: str
    strokes: list[Any]

    @property
    def bounds(self) -> Any:
        points = np.vstack(self.strokes)
        return np.concatenate([points.min(axis=0), points.max(axis=0)])


def crohme(folder: Path) -> tuple[list[Sample], list[Sample]]:
    """The numbers of two or more characters, or alone in their expression, and the stacked fractions."""
    numbers, fractions = [], []
    for path in sorted(path for name in _FOLDERS for path in (folder / name).rglob("*.inkml")):
        try:
            root = ElementTree.parse(path).getroot()
        except ElementTree.ParseError:
            continue
        notes = {note.get("type"): note.text or "" for note in root.findall("{*}annotation")}
        truth = re.sub(r"[\s$]", "", notes.get("truth", ""))
        texts = {text for text in _NUMBER.findall(truth) if len(text) > 1 or text == truth}
        if not (texts or _FRACTION.search(truth)):
            continue
        # One of the collections names no writers, but its files are named for their sitting.
        writer, symbols = notes.get("writer") or path.stem.rpartition("-")[0], _symbols(root)
        for text in sorted(texts):
            numbers += [_sample(text, writer, run) for run in _runs(symbols, text) if _in_a_row(run)][:1]
        for above, below in sorted(set(_FRACTION.findall(truth))):
            runs = [run for run in _runs(symbols, f"{above}-{below}") if run[0].bounds[3] < run[-1].bounds[1]]
            fractions += [_sample(f"{above}/{below}", writer, run) for run in runs[:1]]
    return _distinct(numbers), _distinct(fractions)


def _distinct(samples: list[Sample]) -> list[Sample]:
    """Some expressions are in two of the folders."""
    firsts: dict[bytes, Sample] = {}
    for sample in samples:
        firsts.setdefault(np.vstack(sample.strokes).tobytes(), sample)
    return list(firsts.values())


def joined(numbers: list[Sample]) -> Iterator[Sample]:
    """Decimals as long as our keys, each from two whole numbers by one writer and a point that is drawn here."""
    waiting: dict[str, Sample] = {}
    for sample in (each for each in numbers if re.fullmatch(r"-?\d{1,3}", each.text)):
        if sample.writer not in waiting or not sample.text.isdigit():
            waiting[sample.writer] = sample
            continue
        first = waiting.pop(sample.writer)
        whole, decimals = _one_high(first.strokes), _one_high(sample.strokes)
        end = np.array([np.vstack(whole)[:, 0].max(), 0])
        point = end + np.array([(0.2, 0.92), (0.24, 0.95), (0.2, 0.98)])
        strokes = [*whole, point, *(stroke + end + (0.45, 0) for stroke in decimals)]
        yield Sample(f"{first.text}.{sample.text}", sample.writer, strokes)


def meza(folder: Path) -> list[Sample]:
    """The cells name no writers, so each counts as its own."""
    with (folder / "training_set_values.txt").open(encoding="utf-8") as file:
        rows = [
            (row["filename"], row["value"].replace(",", ".")) for row in csv.DictReader(file, delimiter=";")
        ]
    return [
        Sample(text, name, photo=folder / "training_set" / name)
        for name, text in rows
        if _NUMBER.fullmatch(text)
    ]


def cell_ink(path: Path) -> Any:
    """The share of the light that a cell's writing lets through, without the logbook's ruled lines."""
    grey = np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE), np.float32)
    height, width = grey.shape
    light = grey / cv2.blur(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((9, 9))), (5, 5))
    level = cv2.morphologyEx(light, cv2.MORPH_CLOSE, np.ones((1, width * 2 // 3)))
    upright = cv2.morphologyEx(light, cv2.MORPH_CLOSE, np.ones((height * 3 // 4, 1)))
    upright[:, width // 6 : -width // 6] = 1  # What stands in the middle is a 1.
    light = light / np.minimum(np.minimum(level, upright), np.median(light))
    return np.minimum(light, 1)


def _one_high(strokes: Sequence[Any]) -> list[Any]:
    points = np.vstack(strokes)
    return [(stroke - points.min(axis=0)) / np.ptp(points[:, 1]) for stroke in strokes]


def _symbols(root: Any) -> list[Symbol]:
    """In the order in which they were begun."""
    traces = {trace.get("id"): (order, trace.text) for order, trace in enumerate(root.findall("{*}trace"))}
    found = []
    for group in root.findall("{*}traceGroup/{*}traceGroup"):
        if own := sorted(
            traces[ref] for v in group.findall("{*}traceView") if (ref := v.get("traceDataRef")) in traces
        ):
            strokes = [np.array([point.split()[:2] for point in text.split(",")], float) for _, text in own]
            found.append((own[0][0], Symbol(group.findtext("{*}annotation"), strokes)))
    return [symbol for _, symbol in sorted(found, key=lambda pair: pair[0])]


def _runs(symbols: list[Symbol], text: str) -> Iterator[list[Symbol]]:
    runs = (symbols[start : start + len(text)] for start in range(len(symbols)))
    return (run for run in runs if [symbol.label for symbol in run] == list(text))


def _in_a_row(run: list[Symbol]) -> bool:
    """Else the symbols only happen to spell the number, as a bar and a denominator do."""
    bounds = np.array([symbol.bounds for symbol in run])
    digits = bounds[[symbol.label.isdigit() for symbol in run]]
    top, bottom, height = digits[:, 1].min(), digits[:, 3].max(), np.ptp(digits[:, 1::2], axis=1).max()
    in_order = (np.diff(bounds[:, 0] + bounds[:, 2]) > 0).all()
    signed = run[0].label != "-" or top < bounds[0, 1::2].mean() < bottom
    return bool(in_order and signed and 0 < bottom - top < 1.5 * height)


def _sample(text: str, writer: str, run: list[Symbol]) -> Sample:
    return Sample(text, writer, [stroke for symbol in run for stroke in symbol.strokes])
