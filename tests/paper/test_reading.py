from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from autograder.paper.bubbles.page import Page
from autograder.paper.prints import PrintsOnRecord
from autograder.paper.reading import LoosePage, PictureJob, read_picture

ENTERED = {"crabs.prior_a": " 0.400", "crabs.mean_a": "-12.3456", "crabs.mean_b": "-     789"}
MEANT = {"crabs.prior_a": "0.400", "crabs.mean_a": "-12.3456", "crabs.mean_b": "-789"}


def read(quiz, picture, name="page.jpg"):
    [page] = read_all(quiz, picture, name)
    return page.submission


def read_all(quiz, picture, name="page.jpg"):
    return read_picture(
        PictureJob(PrintsOnRecord(quiz.course / "course.db", "quiz"), quiz.save(name, picture), 0, name)
    )


def is_loose(pages):
    return [type(page) for page in pages] == [LoosePage]


def entered(quiz, ink="pen"):
    paper = quiz.paper(0, ink)
    for item, text in ENTERED.items():
        paper.enter(item, text)
    return paper


def given(submission):
    assert not submission.fault
    return {item: text for item, text in submission.answers.items() if text}


def test_numbers_are_read_in_hard_conditions(printed):
    quiz = printed('paper = "a4"')
    for ink, conditions in [
        ("pen", {"degrees": 2}),
        ("pen", {"degrees": 180, "dpi": 400}),
        ("pencil", {"degrees": 90, "shadow": 0.5}),
        ("light pencil", {"degrees": 217, "dpi": 100, "printed_at": 0.9, "noise": 5}),
        ("light pencil", {"degrees": 12, "dpi": 150, "perspective": 0.07, "shadow": 0.4}),
    ]:
        assert given(read(quiz, entered(quiz, ink).scan(**conditions))) == MEANT, conditions


def test_every_sort_of_picture_is_read(printed):
    quiz = printed()
    grey = entered(quiz).scan(dpi=150)
    ink_on_nothing = Image.merge("LA", [Image.new("L", grey.size), grey.point(lambda value: 255 - value)])
    far_away = Image.new("L", (3400, 3400), 90)
    far_away.paste(grey.resize((750, 970)), (900, 1500))
    torn = grey.copy()
    ImageDraw.Draw(torn).polygon([(0, 0), (260, 0), (0, 260)], fill=0)
    for name, picture in {
        "colour.jpg": grey.convert("RGB"),
        "plain.pdf": grey.point(lambda value: 255 * (value > 160), "1"),
        "colour.png": grey.convert("RGB"),
        "grey.pdf": grey,
        "deep.tiff": Image.fromarray(np.asarray(grey).astype(np.uint16) * 257),
        "transparent.tiff": ink_on_nothing,
        "far.jpg": far_away,
        "torn.jpg": torn,
    }.items():
        assert given(read(quiz, picture, name)) == MEANT, name


@pytest.mark.parametrize("ink", ["pen", "light pencil"])
def test_what_is_doubtful_is_never_read(printed, ink):
    quiz = printed()
    paper = quiz.paper(0, ink)
    for step in "prior_a", "prior_b", "mean_a", "mean_b", "variance":
        paper.enter(f"crabs.{step}", " 1.2")
    paper.enter("crabs.boundary", " 1 2").enter("crabs.posterior_b", " 1.2.3")
    paper.hand.fill(*paper.bubble("crabs.prior_a", 4, "7"), share=0.35)
    paper.hand.strike(*paper.bubble("crabs.prior_b", 3, "2"))
    paper.hand.fill(*paper.bubble("crabs.mean_a", 1, "5"))
    paper.hand.write(paper.bubble("crabs.mean_b", 0, "-")[0], paper.panel("crabs.mean_b").y + 16)
    paper.hand.write(paper.panel("crabs.delta_a").x + 50, paper.panel("crabs.delta_a").y + 50)
    submission = read(quiz, paper.scan())
    expected = {
        "prior_a": ("1.2?", "erased"),
        "prior_b": ("1.?", "crossed out"),
        "mean_a": ("?.2", "More than one"),
        "mean_b": ("?1.2", "not bubbled"),
        "delta_a": ("?", "handwritten"),
        "boundary": ("1?2", "left empty"),
        "posterior_b": ("1.2.3", "no number"),
    }
    assert list(submission.doubts) == [f"crabs.{step}" for step in expected]
    for step, (text, why) in expected.items():
        assert submission.answers[f"crabs.{step}"] == text
        assert why in submission.doubts[f"crabs.{step}"]
    assert submission.answers["crabs.variance"] == "1.2"
    assert len(submission.images["crabs.variance"]) < 4000


def test_a_mark_under_glare_is_not_taken_for_an_empty_bubble(printed):
    quiz = printed()
    paper = entered(quiz)
    x, y = np.array(paper.bubble("crabs.mean_a", 0, "-")) * paper.hand.scale + paper.hand.origin
    paper.hand.picture[int(y) - 13 : int(y) + 13, int(x) - 13 : int(x) + 13] = 255
    assert "hidden" in read(quiz, paper.scan()).doubts["crabs.mean_a"]


def test_odd_pictures_are_faults_and_empty_ones_are_skipped(printed):
    quiz, rng = printed(), np.random.default_rng(0)
    for shape in (1, 1), (2, 5000), (5000, 3), (700, 500):
        assert is_loose(read_all(quiz, Image.fromarray(rng.integers(0, 120, shape, np.uint8)), "odd.png"))
    assert not read_all(quiz, Image.fromarray(rng.normal(240, 3, (1100, 850)).astype(np.uint8)))
    assert is_loose(read_all(quiz, entered(quiz).scan().transpose(Image.Transpose.FLIP_LEFT_RIGHT)))


def test_two_pages_in_one_picture_are_both_read(printed):
    quiz = printed()
    both = np.hstack(
        [entered(quiz).scan(degrees=0), quiz.paper(1).enter("crabs.mean_a", " 7").scan(degrees=0)]
    )
    found = [given(page.submission) for page in read_all(quiz, Image.fromarray(both))]
    assert sorted(found, key=len) == [{"crabs.mean_a": "7"}, MEANT]


@pytest.mark.parametrize("contrast", [0.15, 0.06])
def test_a_very_pale_page_is_read_or_reported(printed, contrast):
    quiz = printed()
    paper = entered(quiz)
    paper.hand.picture = (255 - (255 - paper.hand.picture) * contrast).astype(np.uint8)
    [page] = read_all(quiz, paper.scan(noise=1))
    if contrast > 0.1 or not is_loose([page]):
        answers, doubts = page.submission.answers, page.submission.doubts
        assert all(item in doubts or answers[item] == text for item, text in MEANT.items())


@pytest.mark.parametrize("ink", ["pen", "pencil", "light pencil"])
def test_bubbles_traced_along_their_ring_are_not_blank(printed, ink):
    quiz = printed()
    paper = quiz.paper(0, ink)
    paper.hand.trace(*paper.bubble("crabs.mean_a", 1, "2"))
    paper.enter("crabs.mean_b", " 3").hand.trace(*paper.bubble("crabs.mean_b", 0, "-"))
    assert list(read(quiz, paper.scan()).doubts) == ["crabs.mean_a", "crabs.mean_b"]


@pytest.mark.parametrize(("name", "width"), [("a.png", 1), ("a.pdf", 1), ("a.jpg", 1), ("a.jpg", 90)])
def test_a_scan_that_may_have_lost_light_marks_is_doubted(printed, name, width):
    quiz = printed()
    paper = quiz.paper(0).enter("crabs.mean_a", " 22.04")
    for column, symbol in (0, "-"), (6, "3"):
        paper.hand.fill(*paper.bubble("crabs.mean_a", column, symbol), share=0.25)
    grey = np.asarray(paper.scan(dpi=300))
    white = 0.76 * np.median(grey)
    harsh = Image.fromarray((255 + (grey - white) * 255 / width).clip(0, 255).astype(np.uint8))
    submission = read(quiz, harsh.convert("1", dither=None) if name == "a.pdf" else harsh, name)
    assert "crabs.mean_a" in submission.to_confirm
    assert submission.may_be_faded


def test_a_page_printed_by_version_0_2_is_read():
    data = Path(__file__).with_name("data")
    pages = {"9183cb86bfd0": Page.from_json((data / "key-0.2.json").read_text(encoding="utf-8"))}
    [page] = read_picture(PictureJob(lambda code: pages[code.name], data / "key-0.2.pdf", 0, "key.pdf"))
    assert page.is_key
    assert [float(page.submission.answers[f"crabs.{step}"]) for step in ("prior_a", "mean_b")] == [0.4, 3]
