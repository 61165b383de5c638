"""How well real handwriting is read, once it is put in a sheet's boxes and pictured by simulated devices.

DATA holds clones of vndee/offline-crohme, as offline-crohme, and of
Charitable-Analytics-International/AI4Good---Meza-OCR-Challenge, as meza.

Example: python benchmarks/handwriting.py DATA
"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import cv2
import numpy as np
from common import course_of, machine
from handwriting_data import Sample, cell_ink, crohme, joined, meza
from handwriting_desk import key_presses
from numpy.random import Generator
from PIL import Image

from autograder import Course, Exam, generate
from autograder.paper.handwriting.printed import Box, PrintedSheet
from autograder.paper.handwriting.results import Doubt, Reading, WrittenPage
from autograder.paper.handwriting.simulation import STRIKES, Writer
from autograder.paper.prints import Foreign
from autograder.paper.reading import PictureJob, ScannedPage, read_picture
from autograder.paper.simulation import Capture
from autograder.rendering.page_codes import Rect

_QUESTION = "## Find value {0}.\n\n```{{python}}\nv{0} = step(n / {0}, Number(decimals=3), room=0)\n```\n\nDivide.\n\n"
_EIGHT_BOXES = (
    "# Values\n\n```{python}\nn = int(rng.integers(11, 900))\n```\n\nThe count is << n >>.\n\n"
    + "".join(map(_QUESTION.format, range(1, 9)))
)


class Entry(NamedTuple):
    """What goes in one box. `trial` names its row in the results."""

    trial: str
    sample: Sample
    second: Sample | None = None


class Printed:
    """The printed sheets, and a folder for their pictures."""

    def __init__(self, folder: Path, assessment: str, seed: int) -> None:
        with Course(folder) as course:
            paths = generate(Exam(course, assessment)).paths
        pdfs = (path.read_bytes() for path in paths if path.stem.isdigit())
        sheets = [sheet for sheet in map(PrintedSheet.from_pdf, pdfs) if sheet]
        self.sheets = {sheet.code.name: sheet for sheet in sheets}
        self.pages = [(sheet, number + 1) for sheet in sheets for number in range(len(sheet.pages))]
        self.path, self.rng = folder / "scan.jpg", np.random.default_rng(seed)

    def read(self, writer: Writer, capture: Capture, quality: int) -> tuple[list[ScannedPage], float]:
        Image.fromarray(capture.take(writer, self.rng)).save(self.path, quality=quality)
        start = time.process_time()
        job = PictureJob(lambda code: self.sheets.get(code.name, Foreign()), self.path, 0, "scan.jpg")
        return read_picture(job), time.process_time() - start


def scanner(rng: Generator) -> Capture:
    return Capture(
        300, 180 * rng.integers(2) + rng.uniform(-2, 2), rng.uniform(0.94, 1), noise=rng.uniform(1, 4)
    )


def phone(rng: Generator) -> Capture:
    degrees = 90 * rng.integers(4) + rng.uniform(-12, 12)
    return Capture(150, degrees, 1, rng.uniform(0.02, 0.06), rng.uniform(0, 0.5), rng.uniform(2, 5))


def put(writer: Writer, sample: Sample, rect: Rect, height: float) -> Rect:
    if sample.strokes:
        return writer.put([np.vstack([stroke, stroke[-1:]]) for stroke in sample.strokes], rect, height)
    assert sample.photo
    ink, scale = cell_ink(sample.photo), writer.scale
    factor = min(rect.height * scale / len(ink), rect.width * scale / ink.shape[1])
    ink = cv2.resize(ink, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC).clip(0, 1)
    left, top = (
        round(rect.x * scale + writer.rng.uniform(0, rect.width * scale - ink.shape[1])),
        round(rect.y * scale),
    )
    patch = writer.picture[top : top + len(ink), left : left + ink.shape[1]]
    patch[:] = patch * ink
    return rect


def enter(writer: Writer, entry: Entry, box: Rect) -> None:
    rng = writer.rng
    if entry.second:
        across, down = (box.width / 2, 0) if rng.random() < 0.7 else (0, box.height / 2)
        first = Rect(box.x, box.y, box.width - across, box.height - down)
        put(writer, entry.sample, first, 4.5)
        put(writer, entry.second, first._replace(x=box.x + across, y=box.y + down), 4.5)
    elif entry.trial == "stacked fraction":
        put(writer, entry.sample, box, rng.uniform(8, 13))
    else:
        # One answer in ten is off centre, so that it may cross the frame.
        shift = rng.uniform(-3, 3) * (rng.random() < 0.1 and bool(entry.sample.strokes))
        written = put(writer, entry.sample, box._replace(y=box.y + shift), rng.uniform(4, 7.5))
        if entry.trial == "struck out":
            writer.strike(written, rng.choice(STRIKES))


def readings(
    printed: Printed, entries: list[Entry], poor: bool, seconds: list[float]
) -> Iterator[tuple[Entry, Reading | None]]:
    """No reading means that the page was not placed, so a person sees all of it."""
    waiting, rng = iter(entries), printed.rng
    for sheet, number in cycle(printed.pages):
        if not (own := list(zip(numeric(sheet, number), waiting, strict=False))):
            return
        writer = Writer(sheet, number, rng, "pen" if rng.random() < 0.7 else "pencil", 200 if poor else 300)
        for box, entry in own:
            enter(writer, entry, box.rect)
        found, spent = printed.read(writer, phone(rng) if poor else scanner(rng), 60 if poor else 80)
        seconds += [spent] * (len(own) == 8 and not poor)
        page = next((page for page in found if isinstance(page, WrittenPage)), None)
        yield from ((entry, page and page.answers[box.item].reading) for box, entry in own)


def numeric(sheet: PrintedSheet, number: int) -> list[Box]:
    return [box for box in sheet.pages[number - 1].boxes if box.kind == "number"]


def value(text: str) -> Fraction | None:
    try:
        return Fraction(text)
    except (ValueError, ZeroDivisionError):
        return None


def near_misses(text: str) -> list[set[Fraction]]:
    """The keys from which this answer differs by one digit, by its sign, and by the place of its point."""
    own = Fraction(text)
    digits = {
        text[:at] + new + text[at + 1 :]
        for at, old in enumerate(text)
        if old.isdigit()
        for new in "0123456789"
    }
    points = {own * Fraction(10) ** power for power in (-3, -2, -1, 1, 2, 3)}
    return [keys - {own} for keys in (set(map(Fraction, digits)), {-own}, points) if keys - {own}]


def count(entry: Entry, reading: Reading | None) -> Counter[str]:
    """A confident reading is credited against the key that equals it, and against no other."""
    reading = reading or Reading("", Doubt.HIDDEN)
    sure = reading.doubt is None
    read, text = value(reading.text) if sure else None, entry.sample.text
    keys = {value(text), value(entry.second.text) if entry.second else None, *map(value, text.split("/"))} - {
        None
    }
    counts = Counter(boxes=1, sure=sure, credited=read in keys, empty=sure and not reading.text)
    counts["right"] = value(reading.text) in keys
    misses = near_misses(text.partition("/")[0])
    counts["near misses in a million"] = round(1e6 * mean((read in own) / len(own) for own in misses))
    return counts


def reading_trials(printed: Printed, data: Path, part: str, boxes: int) -> Counter[str]:
    def chosen(samples: list[Sample]) -> list[Sample]:
        own = [sample for sample in samples if sample.part == part]
        return [own[index] for index in printed.rng.permutation(len(own))]

    numbers, fractions = map(chosen, crohme(data / "offline-crohme/CROHME_labeled_2016"))
    cells, few = chosen(meza(data / "meza/cell_images")), boxes // 5
    print(
        f"The {part} part: {len(numbers)} numbers by {len({s.writer for s in numbers})} writers, {len(cells)} cells"
    )
    pairs = [
        (one, other) for one, other in zip(numbers, numbers[::-1], strict=True) if one.text != other.text
    ]
    mishaps = [
        *(Entry("struck out", sample) for sample in numbers[-2 * few :]),
        *(Entry("two answers", *pair) for pair in pairs[:few]),
        *(Entry("stacked fraction", sample) for sample in fractions[:few]),
    ]
    long = [Entry("clean writing, joined", sample) for sample in islice(joined(numbers), 2 * few)]
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    seconds: list[float] = []
    for entries, poor in [
        ([Entry("clean writing", sample) for sample in numbers[:boxes]] + long + mishaps[::2], False),
        ([Entry("poor photos", sample) for sample in cells[:boxes]] + mishaps[1::2], True),
    ]:
        for entry, reading in readings(printed, entries, poor, seconds):
            totals[entry.trial].update(counts := count(entry, reading))
            if entry.trial in ("clean writing", "poor photos") and len(entry.sample.text) >= 5:
                totals[f"{entry.trial}, 5+ characters"].update(counts)
    print(f"{'':30}{'boxes':>6}{'credited':>10}{'confident':>11}{'as empty':>10}{'near misses credited':>22}")
    for name, n in sorted(totals.items()):
        near = n["near misses in a million"] / 1e6 / n["boxes"]
        shares = (
            f"{n[what] / n['boxes']:{width}}" for what, width in [("credited", "10.1%"), ("sure", "11.1%")]
        )
        print(f"{name:30}{n['boxes']:6}{''.join(shares)}{n['empty']:10}{near:22.2%}")
    print(
        f"CPU for a 300-dpi JPEG with eight boxes: {median(seconds):.2f} s, median of {len(seconds)}; {machine()}"
    )
    return totals["clean writing, joined"]


def placing_trials(printed: Printed, pages: int) -> None:
    """Each page has one written answer, so that the reading of the others shows ink where there is none."""
    counts: Counter[str] = Counter()
    rng = printed.rng
    for sheet, number in islice(cycle(printed.pages), pages):
        dpi, is_photo = int(rng.choice([100, 120, 150])), rng.random() < 0.4
        writer = Writer(sheet, number, rng, dpi=150)
        used = writer.places.boxes[:1]
        writer.answer({box.item: "12.5" for box in used})
        degrees = rng.uniform(0, 360) if rng.random() < 0.3 else 90 * rng.integers(4) + rng.uniform(-3, 3)
        perspective, shadow = rng.uniform(0.02, 0.07) * is_photo, rng.uniform(0, 0.55) * is_photo
        capture = Capture(dpi, degrees, rng.uniform(0.9, 1), perspective, shadow, rng.uniform(1, 6))
        found, _ = printed.read(writer, capture, int(rng.integers(40, 91)))
        placed = [page for page in found if isinstance(page, WrittenPage)]
        wrong = any((page.sheet, page.number) != (sheet.code.name, number) for page in placed)
        outcome = "placed wrongly" if wrong else "placed" if placed else "reported" if found else "dropped"
        counts.update([outcome, f"{outcome} at {dpi} dpi"])
        counts["with a needless report"] += len(found) > 1
        counts["taken for faded"] += any(page.may_be_faded for page in placed)
        for answer in (
            a for page in placed for item, a in page.answers.items() if item not in [b.item for b in used]
        ):
            counts["empty places"] += 1
            counts["empty places sent to a person"] += answer.reading != Reading("") or answer.has_working
    print(f"Of {pages} pages: {counts['placed wrongly']} placed wrongly, {counts['dropped']} dropped")
    print(*(f"  {name}: {number}" for name, number in sorted(counts.items())), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["tuning", "measuring"], default="measuring")
    parser.add_argument("--boxes", type=int, default=1200, help="of clean writing, and of poor photos")
    parser.add_argument("--pages", type=int, default=1000, help="for placing")
    parser.add_argument("--students", type=int, default=100, help="for the key presses")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with course_of(6) as folder:
        (folder / "problems/eight_boxes.md").write_text(_EIGHT_BOXES, encoding="utf-8")
        (folder / "boxes.toml").write_text(
            'title = "Boxes"\n[[problem]]\nid = "eight-boxes"\n', encoding="utf-8"
        )
        if options.boxes:
            printed = Printed(folder, "boxes", options.seed)
            rates = reading_trials(printed, options.data, options.part, options.boxes)
            if options.students:
                key_presses(rates, options.students)
        if options.pages:
            placing_trials(Printed(folder, "midterm", options.seed), options.pages)


if __name__ == "__main__":
    main()
