"""Reads one upright page of a sheet."""

import cv2
import numpy as np

from autograder.paper.handwriting.boxes import read_box
from autograder.paper.handwriting.decoding import free_text
from autograder.paper.handwriting.flattening import blank_page, flattened
from autograder.paper.handwriting.ink import Ink, pixels
from autograder.paper.handwriting.options import read_options, rows, strokes_at
from autograder.paper.handwriting.printed import Box, Places, PrintedSheet
from autograder.paper.handwriting.recognizer import View, recognize
from autograder.paper.handwriting.results import Answer, Doubt, Reading, Signature, WrittenPage
from autograder.paper.handwriting.shapes import Shape
from autograder.paper.pictures import Grey, data_url, jpeg
from autograder.rendering.page_codes import Frame, Rect

_NEAR = 2.5  # Millimetres around a box, in which writing may belong to its answer.


def read_sheet_page(place: str, upright: Grey, sheet: PrintedSheet, *, has_greys: bool) -> WrittenPage | None:
    """None unless the picture shows the page of this sheet that its counter names."""
    number = _page_number(upright, sheet.code.frame)
    if not 1 <= number <= len(sheet.pages):
        return None
    blank = blank_page(sheet.pdf, number, upright.shape)
    if (flat := flattened(upright, blank)) is None:
        return None
    ink, places = Ink(flat, blank), sheet.pages[number - 1]
    lines = [line for line in (places.name, places.id) if line]
    in_place = set().union(
        *(ink.strokes_in(rect) for rect in [*lines, *(box.rect for box in places.boxes)]),
        *(strokes_at(ink, options) for options in places.options),
    )
    # Evening out the light took solid print, such as a histogram's bars, for paper in the shade.
    shown = np.minimum(flat, cv2.dilate(blank, np.ones((7, 7), np.uint8)))
    answers = _answers(shown, ink, places, in_place)
    in_areas = set().union(*(ink.writing_in(answer.area) for answer in answers.values()))
    elsewhere = set(np.flatnonzero(ink.is_writing).tolist()) - in_place - in_areas
    signature = Signature(_line(ink, places.name), _line(ink, places.id)) if lines else None
    return WrittenPage(
        place,
        sheet.code.name,
        number,
        len(sheet.pages),
        answers,
        signature,
        _is_much(ink, elsewhere),
        jpeg(cv2.convertScaleAbs(shown, alpha=1.05)),  # Grain on the paper would double its size.
        may_be_faded=not (has_greys and _shows_pale_bar(flat, blank, sheet.code.frame)),
    )


def _page_number(upright: Grey, frame: Frame) -> int:
    """0 if it can't be read. Its last two bits are a check."""
    bars = np.array_split(upright[pixels(frame.counter)].mean(axis=0), 20)
    first, second = np.array([np.median(bar) for bar in bars]).reshape(10, 2).T
    number, check = divmod(int("".join(map(str, (second < first).astype(int))), 2), 4)
    return number if check == number % 3 and np.abs(first - second).min() > 30 else 0


def _shows_pale_bar(flat: Grey, blank: Grey, frame: Frame) -> bool:
    """Whether the bar beside the page's number survived the scan. It is a little paler than light pencil."""
    x, y, width, height = frame.counter
    part = pixels(Rect(x + width + 1, y - 1, 12, height + 2))
    scanned, is_bar = flat[part], blank[part] < 240
    return not is_bar.any() or bool(scanned[~is_bar].mean() - scanned[is_bar].mean() > 10)


def _answers(page: Grey, ink: Ink, places: Places, in_place: set[int]) -> dict[str, Answer]:
    def answer(reading: Reading, frames: list[Rect], place: Rect, area: Rect) -> Answer:
        if not all(map(ink.shows_print, frames)):
            reading = reading._replace(doubt=Doubt.HIDDEN)
        has_working = _is_much(ink, ink.writing_in(area) - in_place)
        shown = _around([place.grown(5), area]) if has_working else place.grown(5)
        return Answer(reading, place, area, has_working, data_url(page[pixels(shown)], 1, 2))

    answers = {
        box.item: answer(_box(ink, box, in_place), [box.rect], box.rect, box.area) for box in places.boxes
    }
    for each in places.options:
        place = _around(list(rows(each).values()))
        answers[each.item] = answer(read_options(ink, each), list(each.marks.values()), place, each.area)
    return dict(sorted(answers.items(), key=lambda pair: (pair[1].place.y, pair[1].place.x)))


def _box(ink: Ink, box: Box, in_place: set[int]) -> Reading:
    own, beside = ink.strokes_in(box.rect), ink.writing_in(box.rect.grown(_NEAR)) - in_place
    if not ink.writing_in(box.rect):
        is_faint = ink.has_traces(box.rect.grown(-1))
        return Reading("", Doubt.BESIDE if beside else Doubt.FAINT if is_faint else None)
    text, doubt = read_box(ink.crop(own), box.kind)
    # What is far paler than the answer shows through from the back, or was erased.
    if not doubt and beside and ink.depth(beside) > 0.3 * ink.depth(own):
        doubt = Doubt.BESIDE
    return Reading(text, doubt)


def _line(ink: Ink, line: Rect | None) -> str:
    if line is None or not ink.writing_in(line):
        return ""
    return free_text(recognize(Shape(ink.crop(ink.strokes_in(line))).darkness, View()))


def _is_much(ink: Ink, strokes: set[int]) -> bool:
    """More than a speck or a hair: a digit or two."""
    return sum(max(ink.bounds({stroke})[2:]) for stroke in strokes) >= 4


def _around(rects: list[Rect]) -> Rect:
    xs, ys = zip(*(corner for rect in rects for corner in rect.corners), strict=True)
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
