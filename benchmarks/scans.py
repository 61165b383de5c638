"""How well and how fast scans are read, on simulated pages.

Example: python benchmarks/scans.py --pages 1000
"""

import argparse
import shutil
import subprocess
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
import pypdfium2
from common import course_of, machine
from numpy.random import Generator
from PIL import Image

from autograder import Course, Exam, parallel
from autograder.paper import bubble_sheets
from autograder.paper.bubbles.page import DIGITS, NONE, Field, Form, Page
from autograder.paper.bubbles.printing import lay_out, spelled
from autograder.paper.bubbles.reading import BubblePage
from autograder.paper.bubbles.simulation import Hand
from autograder.paper.prints import PrintsOnRecord
from autograder.paper.reading import PictureJob, read_picture
from autograder.paper.simulation import INKS, Capture
from autograder.rendering import Mode

R_EXAMS_SECONDS = 0.36
_NOPS_SCAN = """
setwd(tempdir())
files <- rep(system.file("nops", c("nops_scan1.png", "nops_scan2.png"), package = "exams"), 5)
invisible(file.copy(files, names <- sprintf("%d.png", seq_along(files))))
invisible(exams::nops_scan(names[1], file = FALSE, verbose = FALSE))
spent <- system.time(exams::nops_scan(names, file = FALSE, verbose = FALSE))
cat(sum(spent[-3]) / length(files), files[1])
"""


class Trial(NamedTuple):
    """One page to fill in, picture and read. `keep` is a folder for the pictures that were misread."""

    folder: Path
    position: int
    page: Page
    seed: int
    keep: Path | None = None


class Meant(NamedTuple):
    """`mishap` is empty for an answer that was marked cleanly."""

    text: str
    mishap: str = ""


def answer(hand: Hand, field: Field, rng: Generator, mishaps: float) -> Meant:
    """Give any answer, or none. The starter midterm has one panel in each field."""
    [panel] = field.panels
    if rng.random() < 0.05:
        return Meant("")
    if field.form is Form.BOX:
        hand.write(panel.x + 60, panel.y + 60, 10)
        return Meant("?", "handwriting")
    if field.form is Form.NUMBERS:
        characters = list(rng.choice(list(DIGITS), rng.integers(1, 8)))
        if rng.random() < 0.8:
            characters.insert(rng.integers(len(characters)), ".")
        sign = rng.choice(["-", " "])
        bubbles = spelled(panel, sign + " " * rng.choice([0, 0, 8 - len(characters)]) + "".join(characters))
    else:
        count = 1 if field.form is Form.ONE else rng.integers(1, len(panel.bubbles))
        picked = rng.choice(len(panel.bubbles) - (field.form is Form.MANY), count, replace=False)
        bubbles = [panel.bubbles[index] for index in sorted(picked)]
    hand.enter(panel, bubbles, written=field.is_grid and rng.random() < 0.7)
    mishap = rng.choice(["erased", "struck out", "double"]) if rng.random() < mishaps else ""
    # Half of the changes are to a bubble that nothing replaces, which is the harder case.
    rivals = [b for b in panel.bubbles if b not in bubbles and b[0] in [x for x, _, _ in bubbles]]
    if mishap and mishap != "double" and rng.random() < 0.5:
        rivals = [b for b in panel.bubbles if b not in bubbles and b[0] >= bubbles[-1][0]][:11]
    if mishap == "double" and field.form is Form.MANY:
        rivals = [b for b in rivals if b[2] == NONE]
    if mishap and rivals:
        x, y, _ = rivals[rng.integers(len(rivals))]
        (hand.erase if mishap == "erased" else hand.fill)(x, y)
        if mishap == "struck out":
            hand.strike(x, y)
    text = ("" if field.is_grid else ", ").join(symbol for _, _, symbol in bubbles)
    return Meant(field.pattern.replace("#", text), str(mishap) if rivals else "")


def filled_in(
    trial: Trial, rng: Generator, ink: str, dpi: int, mishaps: float
) -> tuple[Hand, dict[str, Meant]]:
    with pypdfium2.PdfDocument(trial.folder / "handouts/midterm/bubbles.pdf") as pdf:
        hand = Hand(pdf[trial.position], rng, ink, min(max(dpi, 200), 300))
    return hand, {field.item: answer(hand, field, rng, mishaps) for field in trial.page.fields}


def read_page(path: Path) -> BubblePage | None:
    found = read_picture(
        PictureJob(PrintsOnRecord(path.with_name("course.db"), "midterm"), path, 0, path.name)
    )
    return next((page for page in found if isinstance(page, BubblePage)), None)


def run_trial(trial: Trial) -> tuple[list[str], Counter[str]]:
    """The page's conditions, and how its answers fared."""
    rng = np.random.default_rng(trial.seed)
    ink, phone, shadow = str(rng.choice(list(INKS))), rng.random() < 0.35, rng.random() < 0.5
    capture = Capture(
        dpi=int(rng.choice([100, 150, 200, 300, 600], p=[0.25, 0.2, 0.2, 0.27, 0.08])),
        degrees=rng.uniform(0, 360) if rng.random() < 0.5 else 90 * rng.integers(4) + rng.uniform(-3, 3),
        printed_at=rng.uniform(0.9, 1),
        perspective=rng.uniform(0.02, 0.07) * phone,
        shadow=rng.uniform(0.2, 0.55) * shadow,
        noise=rng.uniform(1, 6),
    )
    hand, meant = filled_in(trial, rng, ink, capture.dpi, 0.1)
    path = trial.folder / f"{trial.seed}.jpg"
    Image.fromarray(capture.take(hand, rng)).save(path, quality=int(rng.integers(40, 91)))
    read = read_page(path)
    counts: Counter[str] = Counter(pages=1, unread=not read or bool(read.submission.fault))
    for item, (text, mishap) in meant.items():
        doubted = not read or counts["unread"] > 0 or item in read.submission.doubts
        # What a machine may have misread reaches a person whenever it would cost a point.
        to_confirm = bool(read and not doubted and item in read.submission.to_confirm)
        counts["clean to confirm"] += to_confirm and not mishap
        doubted |= to_confirm and bool(mishap)
        counts[mishap or "clean"] += 1
        counts[f"{mishap or 'clean'} to review"] += doubted
        if read and not doubted and (read.submission.answers[item] != text or mishap == "double"):
            counts["misread"] += 1
            print(f"Misread: {path.name}, {item}, {text!r} {mishap} as {read.submission.answers[item]!r}")
    if trial.keep and (counts["misread"] or counts["clean to review"]):
        shutil.copy(path, trial.keep)
    path.unlink()
    return ["all", f"{capture.dpi} dpi", ink, "phone" if phone else "scanner", *["shadow"] * shadow], counts


def accuracy(trials: list[Trial]) -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for conditions, counts in parallel.run(run_trial, trials, "Reading"):
        for condition in conditions:
            totals[condition].update(counts)
    print(f"{'':14}{'pages':>7}{'unread':>8}{'clean answers':>15}{'to review':>11}{'silent misreads':>17}")
    for name, n in sorted(totals.items()):
        share = n["clean to review"] / n["clean"]
        print(f"{name:14}{n['pages']:7}{n['unread']:8}{n['clean']:15}{share:11.2%}{n['misread']:17}")
    share = totals["all"]["clean to confirm"] / totals["all"]["clean"]
    print(f"clean answers that a person confirms unless they earn full credit: {share:.2%}")
    for mishap in "erased", "struck out", "double", "handwriting":
        print(f"{mishap}: {totals['all'][f'{mishap} to review']} of {totals['all'][mishap]} went to review")


def r_exams() -> tuple[float, str]:
    """CPU seconds for one of the 300-dpi scans that come with R/exams, and where that figure is from."""
    if shutil.which("Rscript"):
        result = subprocess.run(["Rscript", "-e", _NOPS_SCAN], capture_output=True, text=True, check=False)
        if result.returncode == 0:
            return float(result.stdout.split()[0]), "nops_scan on its own sample PNGs, in this run"
    return R_EXAMS_SECONDS, "an earlier measurement, since R lacks the package exams or png"


def speed(trials: list[Trial]) -> None:
    theirs, source = r_exams()
    print(f"\nCPU time for a 300-dpi page, from its file to its answers and their pictures; {machine()}")
    print(f"{'R/exams':26}{1000 * theirs:6.0f} ms  ({source})")
    seconds = defaultdict(list)
    for trial in trials:
        rng = np.random.default_rng(trial.seed)
        hand, _ = filled_in(trial, rng, "pen", 300, 0)
        grey = Image.fromarray(Capture(degrees=rng.uniform(-2, 2)).take(hand, rng))
        plain = grey.point(lambda value: 255 * (value > 150), "1")
        for name, image, file in [
            ("black and white PNG", plain, "page.png"),
            ("black and white TIFF", plain, "page.tiff"),
            ("black and white PDF", plain, "page.pdf"),
            ("grey JPEG", grey, "page.jpg"),
            ("grey PDF", grey, "page.pdf"),
            ("grey PNG with noise", grey, "page.png"),
            ("colour PNG with noise", grey.convert("RGB"), "page.png"),
            ("colour PDF", grey.convert("RGB"), "page.pdf"),
        ]:
            options = {"compression": "group4"} if file.endswith("tiff") else {"resolution": 300}
            image.save(path := trial.folder / file, None, **options)
            start = time.process_time()
            read = read_page(path)
            seconds[name].append(time.process_time() - start)
            assert read and not read.submission.fault
    for name, each in seconds.items():
        print(f"{name:26}{1000 * median(each):6.0f} ms  {theirs / median(each):.1f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000, help="for accuracy")
    parser.add_argument("--timed", type=int, default=9, help="pages for speed, in each format")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for pages with a misread or a needless doubt")
    options = parser.parse_args()
    with course_of(6) as folder:
        with Course(folder) as course:
            bubble_sheets(exam := Exam(course, "midterm"))
            pages = [page for booklet in lay_out(exam, Mode.SHEET) for page in booklet.pages.values()]
        trials = [
            Trial(folder, n % len(pages), pages[n % len(pages)], options.seed * 10**6 + n, options.keep)
            for n in range(max(options.pages, options.timed))
        ]
        if options.pages:
            accuracy(trials[: options.pages])
        if options.timed:
            speed(trials[: options.timed])


if __name__ == "__main__":
    main()
