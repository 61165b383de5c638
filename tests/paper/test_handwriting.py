import os
import re
import subprocess
import sys
from collections import defaultdict
from io import BytesIO
from itertools import groupby, product
from unittest.mock import patch
from zipfile import ZIP_DEFLATED, ZipFile

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image

from autograder import Course, Exam, generate, init
from autograder.paper.handwriting import decoding
from autograder.paper.handwriting.boxes import likeliest
from autograder.paper.handwriting.ink import pixels
from autograder.paper.handwriting.names import Names
from autograder.paper.handwriting.printed import PrintedSheet
from autograder.paper.handwriting.recognizer import characters
from autograder.paper.handwriting.results import Doubt, Reading, Signature
from autograder.paper.handwriting.simulation import STRIKES, Writer
from autograder.paper.pictures import from_jpeg
from autograder.paper.piles import read_piles
from autograder.paper.prints import Foreign
from autograder.paper.reading import Fault
from autograder.paper.simulation import Capture
from autograder.rendering import Cover, Renderer
from autograder.rendering.page_codes import Rect

QUIZ = """
title = "Quiz"
versions = 2
paper = "a4"
[[problem]]
id = "lda-crabs"
name = "crabs"
[[problem]]
id = "knn"
choices = 4
"""


class Quiz:
    """Two versions and an extra page, on A4. Page 1 has boxes for numbers, and the last has options."""

    def __init__(self, folder):
        with patch("secrets.token_bytes", bytes):  # The same secret gives the same sheets each time.
            init(folder, [])
        (folder / "quiz.toml").write_text(QUIZ)
        with Course(folder) as course:
            generate(Exam(course, "quiz"))
        self.sheet, self.other = (
            PrintedSheet.from_pdf((folder / f"handouts/quiz/{v}.pdf").read_bytes()) for v in "AB"
        )
        self.extra = PrintedSheet.from_pdf(Renderer().extra_page(Cover("Quiz", code="extra")))
        self.folder = folder

    def writer(self, number=1, sheet=None, ink="pen"):
        return Writer(sheet or self.sheet, number, np.random.default_rng(number), ink, dpi=150)

    def find(self, code):
        return next((sheet for sheet in (self.sheet, self.extra) if sheet.code == code), Foreign())

    def save(self, name, *pictures):
        first, *others = (
            each if isinstance(each, Image.Image) else Image.fromarray(each) for each in pictures
        )
        first.save(self.folder / name, **({"save_all": True, "append_images": others} if others else {}))
        return self.folder / name

    def pile(self, path):
        [pile] = read_piles(self.find, [(path, path.name)])
        return pile

    def read(self, picture):
        [page] = self.pile(self.save("scan.jpg", picture)).pages
        return page


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    return Quiz(tmp_path_factory.mktemp("quiz"))


def scan(writer, **conditions):
    return Capture(**{"dpi": 150, "degrees": 1} | conditions).take(writer, writer.rng)


def numeric(writer):
    return [box for box in writer.places.boxes if box.kind == "number"]


def test_the_exported_places_are_where_the_frames_are_drawn(quiz):
    with pypdfium2.PdfDocument(quiz.sheet.pdf) as pdf:
        for page, places in zip(pdf, quiz.sheet.pages, strict=True):
            paths = np.array(
                [path.get_bounds() for path in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_PATH])]
            )
            drawn = paths * 25.4 / 72 * (1, -1, 1, -1) + (0, 297, 0, 297)
            marks = [mark for options in places.options for mark in options.marks.values()]
            for x, y, width, height in marks + [box.rect for box in places.boxes]:
                assert np.abs(drawn - (x, y + height, x + width, y)).max(axis=1).min() < 0.4
    items = [each.item for page in quiz.sheet.pages for each in (*page.boxes, *page.options)]
    assert len(items) == len(set(items)) > 12
    assert quiz.sheet.code != quiz.other.code


@pytest.mark.parametrize(
    ("ink", "conditions"),
    [("pen", {"degrees": 181}), ("pencil", {"degrees": 80, "perspective": 0.05, "shadow": 0.4})],
)
def test_numbers_are_read(quiz, ink, conditions):
    writer = quiz.writer(ink=ink)
    meant = dict(zip((box.item for box in numeric(writer)), ["-22.043", "0.875", "3/8", "169"], strict=False))
    writer.answer(meant)
    page = quiz.read(scan(writer, **conditions))
    assert (page.sheet, page.number, page.is_unused) == (quiz.sheet.code.name, 1, False)
    for item, answer in page.answers.items():
        assert (answer.reading, answer.has_working) == (Reading(meant.get(item, "")), False)
    assert from_jpeg(page.picture)[pixels(page.answers["crabs.prior_a"].place.grown(-1))].min() < 180


def test_a_list_of_numbers_is_read(quiz):
    box = quiz.writer().places.boxes[0]
    sheet = quiz.sheet._replace(pages=[quiz.sheet.pages[0]._replace(boxes=[box._replace(kind="vector")])])
    writer = quiz.writer(sheet=sheet)
    writer.write("(2.5, -3)", box.rect)
    [pile] = read_piles(lambda code: sheet, [(quiz.save("list.png", scan(writer)), "list.png")])
    assert pile.pages[0].answers[box.item].reading == Reading("(2.5, -3)")


def test_what_is_struck_out_is_never_confident(quiz):
    writer = quiz.writer()
    boxes = numeric(writer)[: len(STRIKES)]
    for box, how in zip(boxes, STRIKES, strict=True):
        writer.strike(writer.write("0.25", box.rect), how)
    answers = quiz.read(scan(writer)).answers
    assert {answers[box.item].reading.doubt for box in boxes} == {Doubt.STRUCK}


def test_other_things_that_a_person_must_see(quiz):
    writer = quiz.writer()
    two, stacked, beside, working, hidden = numeric(writer)[:5]
    writer.write("12", two.rect._replace(width=14))
    writer.write("13", two.rect._replace(x=two.rect.x + 26, width=14))
    x, y, _, _ = stacked.rect
    writer.write("3", Rect(x + 10, y + 1, 6, 4), 3.5)
    writer.draw([np.array([(x + 9, y + 5.5), (x + 17, y + 5.5)])], 0.4)
    writer.write("8", Rect(x + 10, y + 6.3, 6, 4), 3.5)
    writer.write("7", beside.rect)
    writer.write("5", Rect(beside.rect.x + beside.rect.width + 0.8, beside.rect.y + 5, 5, 5), 4)
    writer.write("3 + 4 = 7", Rect(40, working.rect.y + 5, 50, 6))
    left, top = (np.array(hidden.rect[:2]) * writer.scale).astype(int)
    writer.picture[top - 5 : top + 75, left - 5 : left + 120] = 255
    answers = quiz.read(scan(writer)).answers
    doubts = [answers[box.item].reading.doubt for box in (two, stacked, beside, working, hidden)]
    assert doubts == [Doubt.SEVERAL, Doubt.STACKED, Doubt.BESIDE, None, Doubt.HIDDEN]
    assert answers[working.item].has_working
    assert not answers[two.item].has_working


def test_light_writing_is_never_taken_for_an_empty_box(quiz):
    writer = quiz.writer()
    writer.darkness = 0.07
    writer.answer({"crabs.prior_a": "0.48"})
    picture = scan(writer)
    assert quiz.read(picture).answers["crabs.prior_a"].reading.doubt is Doubt.FAINT
    for name in "plain.pdf", "plain.png":
        [page] = quiz.pile(quiz.save(name, Image.fromarray(picture > 190))).pages
        assert page.may_be_faded
    assert not quiz.read(picture).may_be_faded
    harsh = (picture / (0.8 * np.median(picture)) * 255).clip(0, 255).astype(np.uint8)
    assert quiz.read(harsh).may_be_faded


def test_a_formula_goes_to_a_person(quiz):
    writers = [quiz.writer(number + 1) for number in range(len(quiz.sheet.pages))]
    for writer in writers:
        writer.answer({"crabs.delta_a": "2x - 3"})
    pages = [writer.picture for writer in writers]
    answers = {
        item: a for page in quiz.pile(quiz.save("all.pdf", *pages)).pages for item, a in page.answers.items()
    }
    assert {item for item, answer in answers.items() if answer.reading != Reading("")} == {"crabs.delta_a"}
    assert answers["crabs.delta_a"].reading.doubt is Doubt.FOR_A_PERSON


@pytest.mark.parametrize("how", ["tick", "cross", "fill", "ring"])
def test_an_option_is_picked_in_any_usual_way(quiz, how):
    writer = quiz.writer(len(quiz.sheet.pages))
    meant = {options.item: list(options.marks)[n % 2] for n, options in enumerate(writer.places.options)}
    for options in writer.places.options:
        writer.choose(options, meant[options.item], how)
    answers = quiz.read(scan(writer)).answers
    assert len(meant) == 3
    assert not quiz.read(writer.picture).has_other_writing  # The page has a plot with a pale grid.
    assert {item: answers[item].reading for item in meant} == {
        item: Reading(text) for item, text in meant.items()
    }


@pytest.mark.parametrize("change", ["line", "second tick", "scribble"])
def test_changed_or_ruled_out_options_go_to_a_person(quiz, change):
    writer = quiz.writer(len(quiz.sheet.pages))
    for options in writer.places.options:
        (first, mark), (second, _), *_ = options.marks.items()
        if change == "line":
            writer.strike(mark._replace(width=9), "line")
            continue
        writer.choose(options, first)
        if change == "second tick":
            writer.choose(options, second)
        else:
            writer.strike(mark.grown(1), "scribble")
    answers = quiz.read(scan(writer)).answers
    assert all(answers[options.item].reading.doubt for options in writer.places.options)


def test_an_extra_page_is_matched_to_its_writer(quiz):
    writer = quiz.writer(sheet=quiz.extra)
    assert quiz.read(scan(writer)).is_unused
    writer.sign("ANN LEE", "20481137")
    writer.write("2 + 3 = 5", Rect(40, 120, 60, 10))
    page = quiz.read(scan(writer))
    assert page.has_other_writing
    names = Names([("20481137", "Lee, Ann"), ("20481187", "Bo Chan")])
    assert names.match(page.signature).ids[0] == "20481137"
    assert names.match(page.signature).is_sure


@pytest.mark.parametrize(
    ("name", "id", "first", "is_sure"),
    [
        ("Chloe Moreav", "s0I2", "S012", True),
        ("Ann Lee", "S012", "S013", False),  # A slip of the pen gives a classmate's id.
        ("Ann Lea", "S013", "S013", False),
        ("", "S012", "S012", False),
        ("Chloe Moreau", "", "S012", False),
    ],
)
def test_a_name_must_bear_out_its_id(name, id, first, is_sure):
    names = Names([("S012", "Chloé Moreau"), ("S013", "Ann Lee"), ("S977", "Ann Lea")])
    match = names.match(Signature(name, id))
    assert (match.ids[0], match.is_sure) == (first, is_sure)


def test_a_zip_of_two_sided_scans_is_sorted_out(quiz):
    first, back, through = quiz.writer(1), quiz.writer(1), quiz.writer(2)
    back.picture[:] = 255
    back.write("12", Rect(60, 100, 30, 10))
    through.picture = 255 - (255 - through.picture[:, ::-1]) // 10
    sides = [scan(first), scan(back), scan(through), scan(quiz.writer(2), degrees=180)]
    with ZipFile(path := quiz.folder / "scans.zip", "w", ZIP_DEFLATED) as archive:
        archive.write(quiz.save("pile.pdf", *sides), "week/pile.pdf")
        archive.write(quiz.save("b.webp", scan(quiz.writer(sheet=quiz.other))), "b.webp")
        archive.writestr("cut.pdf", b"%PDF-1.4")
        archive.writestr("phone.heic", b"\0\0\0\x18ftypheic")
        archive.writestr("__MACOSX/._b.webp", b"")
    pile = quiz.pile(path)
    cut, phone, one, written, two, foreign = pile.pages
    assert (one.number, two.number, pile.empty_sides) == (1, 2, 1)
    assert (written.fault, written.front) == (Fault.NO_CODE, "scans.zip, week/pile.pdf, page 1")
    assert (cut.fault, foreign.fault) == (Fault.DAMAGED, Fault.FOREIGN)
    assert "JPEG" in phone.reason


def test_a_zip_that_unpacks_to_too_much_is_refused(quiz):
    with ZipFile(path := quiz.folder / "vast.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("a.png", bytes(10**7))
    assert "limit" in quiz.pile(path).error


def test_no_page_in_a_picture_is_dropped(quiz):
    one, two = (scan(quiz.writer(number), degrees=0) for number in (1, 2))
    pages = quiz.pile(quiz.save("both.jpg", np.hstack([one, two]))).pages
    assert sorted(page.number for page in pages) == [1, 2]
    two[-180:] = 240  # With its code.
    page, loose = quiz.pile(quiz.save("both.jpg", np.hstack([one, two]))).pages
    assert (page.number, loose.fault) == (1, Fault.NO_CODE)


def test_the_kept_page_shows_solid_print(quiz):
    bars = pypdfium2.PdfDocument(quiz.sheet.pdf)
    bar = pypdfium2.raw.FPDFPageObj_CreateNewRect(100, 70, 90, 60)
    pypdfium2.raw.FPDFPageObj_SetFillColor(bar, 100, 100, 100, 255)
    pypdfium2.raw.FPDFPath_SetDrawMode(bar, 1, False)
    pypdfium2.raw.FPDFPage_InsertObject(page := bars[0], bar)
    page.gen_content()
    bars.save(pdf := BytesIO())
    sheet = quiz.sheet._replace(pdf=pdf.getvalue())
    path = quiz.save("bar.png", scan(quiz.writer(sheet=sheet)))
    [pile] = read_piles(lambda code: sheet, [(path, "bar.png")])
    assert from_jpeg(pile.pages[0].picture)[pixels(Rect(45, 258, 10, 8))].mean() < 130


def test_a_stapled_corner_does_not_matter(quiz):
    writer = quiz.writer(2)
    cv2.fillConvexPoly(writer.picture, np.array([(0, 0), (190, 0), (0, 190)]), 255)
    assert quiz.read(scan(writer)).number == 2


def test_a_page_with_the_number_of_another_is_not_placed(quiz):
    writer = quiz.writer(1)
    writer.picture[-150:] = quiz.writer(2).picture[-150:]
    assert quiz.read(scan(writer)).fault is Fault.OUT_OF_PLACE


def test_decoding_agrees_with_adding_up_every_path(monkeypatch):
    monkeypatch.setattr(decoding, "_BEAM", 4**3)  # Wide enough to lose no path.
    monkeypatch.setattr(decoding, "_LEAST", 0)
    symbols, rng = ["", "1", ".", "-"], np.random.default_rng(0)
    for _ in range(20):
        steps, totals = rng.dirichlet([0.5] * 4, 3), defaultdict(float)
        for path in product(range(4), repeat=3):
            text = "".join(symbols[index] for index, _ in groupby(path))
            if re.fullmatch(r"-?(1+|1*\.1+)\.?", text):
                totals[text.rstrip(".")] += steps[range(3), path].prod()
        probabilities = np.zeros((3, len(characters())))
        probabilities[:, [characters().index(symbol) for symbol in symbols]] = steps
        assert decoding.decode(probabilities, decoding.NUMBER) == pytest.approx(totals, abs=1e-3)


def test_a_rival_with_another_sign_or_point_weighs_more_than_one_with_another_digit():
    found = [likeliest([{"125": 0.99, rival: 0.01}]) for rival in ("126", "1.25", "-12.5")]
    assert {text for text, _ in found} == {"125"}
    assert found[0][1] > found[1][1] > found[2][1]
    assert likeliest([{"7": 1}, {"1": 0.9, "7": 0.1}]) == ("7", pytest.approx(0.55))
    assert likeliest([{}]) == ("", 0)


def test_a_point_too_pale_for_a_stroke_is_not_lost(quiz):
    writer = quiz.writer()
    writer.darkness, (x, y, _, _) = 0.3, (box := numeric(writer)[0]).rect
    whole = writer.write("13", Rect(x + 4, y + 2, 12, 7))
    end = whole.x + whole.width
    writer.put(writer.strokes("5"), Rect(end + 2.5, whole.y, 6.5, whole.height), whole.height)
    low = whole.y + whole.height - 0.3
    writer.draw([np.array([(end + 1.5, low), (end + 1.7, low)])], 0.7, share=0.25)
    assert quiz.read(scan(writer, noise=1)).answers[box.item].reading == Reading("13.5")


def test_the_runtime_is_told_not_to_report_before_it_is_imported(tmp_path):
    (tmp_path / "onnxruntime.py").write_text(
        "import os; print(os.getenv('ORT_DISABLE_TELEMETRY')); os._exit(0)"
    )
    script = "import autograder.paper.piles, autograder.paper.handwriting.recognizer as m; m.characters()"
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    result = subprocess.run(
        [sys.executable, "-uc", script], cwd=tmp_path, env=environment, capture_output=True
    )
    assert result.stdout.strip() == b"1"


def test_printing_needs_none_of_the_extra(quiz):
    script = """
import sys
sys.modules.update(cv2=None, PIL=None, onnxruntime=None, rapidocr=None)
from autograder.paper.handwriting.printed import PrintedSheet
from autograder.rendering import Cover, Renderer
print(PrintedSheet.from_pdf(Renderer().extra_page(Cover("Quiz", code="extra"))).code)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == str(quiz.extra.code)


def test_a_selection_has_a_box_for_none_of_its_options(tmp_path):
    init(tmp_path, [])
    (tmp_path / "quiz.toml").write_text(
        'title = "Quiz"\nversions = 1\n[[problem]]\nid = "variance-inflation"\n'
    )
    with Course(tmp_path) as course:
        generate(Exam(course, "quiz"))
    sheet = PrintedSheet.from_pdf((tmp_path / "handouts/quiz/A.pdf").read_bytes())
    (options,) = Writer(sheet, 1, np.random.default_rng(0), "pen", dpi=150).places.options
    assert list(options.marks) == ["A", "B", "C", "D", "none"]
