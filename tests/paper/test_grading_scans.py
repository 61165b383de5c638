import re
import shutil
import sys
from pathlib import Path
from random import Random
from unittest.mock import patch
from urllib.parse import urlsplit

import pypdf
import pytest
from PIL import Image, ImageDraw

from autograder import Course
from autograder.course import links
from autograder.record.staff import first_instructor
from autograder.web import Site, create_app

TWO_PAGES = {"names": ("crabs", "again")}


def verdicts(course, student, exam="quiz"):
    return {item: row["verdict"] for (who, item), row in course.marks(exam).items() if who == student}


def test_key_sheets_earn_full_marks_but_only_in_a_dry_run(course):
    problems = '[[problem]]\nid = "lda-crabs"\nchoices = 4\n[[problem]]\nid = "knn"\n'
    course.write("quiz.toml", f'title = "Quiz"\n{problems}')
    course.run("solutions", "quiz.toml", "--format", "bubbles")
    assert not (course / "handouts").exists()
    key = shutil.copy(course / "private/quiz/bubbles-key.pdf", course / "scan.pdf")
    course.run("grade", "quiz.toml", key, "--dry-run")
    assert [row["percent"] for row in course.grades("quiz/dry-run").values()] == ["100"] * 4
    assert "--dry-run" in course.run("grade", "quiz.toml", key, status=1).stderr
    assert {row["status"] for row in course.grades().values()} == {"missing"}


def test_a_slip_is_followed_through_and_shown_beside_its_scan(course, printed):
    quiz = printed()
    assert "crabs.delta_a" in quiz.messages
    paper = (
        quiz.paper(1).enter("crabs.prior_a", " 0.4").enter("crabs.mean_a", " 2.1").enter("crabs.mean_b", " 3")
    )
    path = quiz.save("scans/deep/a.png", paper.enter("crabs.variance", " 0.840").scan())
    before = path.read_bytes()
    course.run("grade", "quiz.toml", "scans")
    found = verdicts(course, "102")
    assert [found[f"crabs.{step}"] for step in ("prior_a", "prior_b", "mean_a", "variance")] == [
        "correct", "blank", "incorrect", "follow-through",
    ]  # fmt: skip
    assert path.read_bytes() == before
    assert course.grades()["102"]["status"] == "graded"
    course.run("feedback", "quiz.toml", "--format", "html", "--format", "pdf")
    page = (course / "private/quiz/feedback/102.html").read_text(encoding="utf-8")
    assert page.count('<img src="data:image/png') == len(found)
    assert "read as <code>2.1</code>" in page
    pdf = pypdf.PdfReader(course / "private/quiz/feedback/102.pdf")
    assert sum(len(each.images) for each in pdf.pages) >= len(found)


def test_a_doubt_waits_for_a_person_with_its_picture(course, printed):
    quiz = printed()
    paper = quiz.paper(0).solve()
    paper.hand.erase(*paper.bubble("crabs.mean_a", 1, "7"))
    quiz.grade("a.jpg", paper.scan())
    [case] = quiz.cases()
    assert (case["kind"], case["item"], course.grades()["007"]["status"]) == (
        "doubtful",
        "crabs.mean_a",
        "review",
    )
    assert str(Path(case["picture"]).relative_to(course.path)) in course.run("review", "quiz.toml").stdout
    with Image.open(case["picture"]) as picture:
        assert picture.height > 300
    course.run("read-as", "quiz.toml", "2", "--case", case["id"])
    assert verdicts(course, "007")["crabs.mean_a"] == "correct"
    assert not Path(case["picture"]).exists()


def test_a_cross_that_hardly_leaves_its_fill_costs_no_point_unseen(course, printed):
    quiz = printed()
    paper = quiz.paper(0).enter("crabs.mean_a", "-2").enter("crabs.mean_b", " 3").enter("crabs.prior_a", " 7")
    for place in ("crabs.mean_a", 0, "-"), ("crabs.mean_b", 1, "3"):
        paper.hand.cross(*paper.bubble(*place), reach=1)
    quiz.grade("a.jpg", paper.scan())
    assert [(case["item"], case["text"]) for case in quiz.cases()] == [("crabs.mean_a", "-2")]


def test_a_missing_page_holds_its_student_until_it_is_scanned(course, printed):
    quiz = printed(**TWO_PAGES)
    first, second, others = (quiz.paper(index).solve() for index in (0, 1, 3))
    damaged = second.scan()
    ImageDraw.Draw(damaged).rectangle([760, 40, 930, 190], fill=0)
    said = quiz.grade(
        "pile.tiff", others.scan(), damaged, Image.new("L", (850, 1100), 250), first.scan(degrees=180)
    )
    assert "Ann Lee (007), page 2 of 2: It is missing" in said
    assert "pile.tiff, page 2: It is a foreign page, or its code is unreadable" in said
    assert "Skipped 1 empty scanned page." in said
    assert [row["status"] for row in course.grades().values()] == ["review", "review", "missing", "missing"]
    quiz.grade("again.pdf", second.scan())
    assert course.grades()["007"]["status"] == "graded"
    assert verdicts(course, "007")["again.posterior_b"] == "correct"
    lost, unreadable = quiz.cases()
    assert (lost["text"], lost["students"]) == ("page 1 of 2", ["102"])
    assert Path(unreadable["picture"]).is_file()
    assert (
        "holds no answers"
        in course.run("assign", "quiz.toml", unreadable["id"], "--student", "102", status=1).stderr
    )
    course.run("dismiss", "quiz.toml", lost["id"], unreadable["id"])
    assert course.grades()["102"]["status"] == "graded"


def test_duplicates_count_once_and_only_if_they_agree(course, printed):
    quiz = printed()
    paper = quiz.paper(0).solve()
    assert "2 duplicate pages" in quiz.grade("pile.pdf", paper.scan(), paper.scan(), quiz.paper(0).scan())
    assert verdicts(course, "007")["crabs.mean_a"] == "correct"
    assert not quiz.cases()
    quiz.grade("other.jpg", quiz.paper(0).solve(but=["crabs.mean_a"]).enter("crabs.mean_a", " 9").scan())
    assert course.grades()["007"]["points"] == ""
    cases = {case["text"]: case["id"] for case in quiz.cases()}
    course.run("assign", "quiz.toml", cases["other.jpg"], "--student", "007")
    course.run("dismiss", "quiz.toml", *(case["id"] for case in quiz.cases()))
    assert verdicts(course, "007")["crabs.mean_a"] == "incorrect"
    assert course.grades()["007"]["status"] == "graded"


def test_an_empty_grid_leaves_a_typed_answer_standing(course, printed):
    quiz = printed()
    course.run("grade", "quiz.toml", course.write("typed.csv", "student,item,answer\n007,crabs.mean_a,2\n"))
    quiz.grade("a.jpg", quiz.paper(0).solve(but=["crabs.mean_a"]).scan())
    assert verdicts(course, "007")["crabs.mean_a"] == "correct"


def test_a_sheet_with_no_marks_is_no_silent_zero(course, printed):
    quiz = printed()
    assert "No mark can be seen" in quiz.grade("a.png", quiz.paper(0).scan())
    assert course.grades()["007"]["status"] == "review"


def test_pages_of_another_assessment_or_a_draft_are_foreign(course, printed):
    quiz = printed()
    shutil.copy(course / "quiz.toml", course / "final.toml")
    scan = quiz.save("a.jpg", quiz.paper(0).solve().scan())
    course.run("generate", "final.toml", "--format", "html")
    assert (
        "final has no PDF sheets or bubble sheets" in course.run("grade", "final.toml", scan, status=1).stderr
    )
    course.run("generate", "final.toml", "--format", "bubbles")
    course.run("generate", "final.toml", "--format", "bubbles", "--draft")
    said = course.run("grade", "final.toml", scan, "private/final/draft/bubbles.pdf").stderr
    assert "foreign page: it was printed for quiz" in said
    assert said.count("printed for a draft") == 4
    assert {row["status"] for row in course.grades("final").values()} == {"missing"}


def test_a_page_is_read_as_it_was_printed(course, printed):
    quiz = printed()
    first = (course / "handouts/quiz/bubbles.pdf").read_bytes()
    scan = quiz.paper(0).solve().scan()
    (course / "handouts/quiz/bubbles.pdf").unlink()
    course.run("generate", "quiz.toml", "--format", "bubbles")
    with patch("autograder.paper.bubbles.printing._render", side_effect=AssertionError):
        course.run("generate", "quiz.toml", "--format", "bubbles")
    assert (course / "handouts/quiz/bubbles.pdf").read_bytes() == first
    course.write("quiz.toml", (course / "quiz.toml").read_text() + "steps.mean_b.decimals = 9\n")
    course.run("generate", "quiz.toml", "--format", "bubbles")
    assert len(pypdf.PdfReader(course / "handouts/quiz/bubbles.pdf").pages) == 8
    quiz.grade("a.jpg", scan)
    assert course.marks()["007", "crabs.posterior_b"]["verdict"] == "correct"
    assert course.grades()["007"]["status"] == "graded"


def test_with_versions_each_page_says_whose_it_is(course, printed):
    quiz = printed("versions = 2", **TWO_PAGES)
    assert len(pypdf.PdfReader(course / "handouts/quiz/bubbles.pdf").pages) == 8
    pile = [(3, "102"), (0, "007"), (2, "102"), (1, "0 7"), (0, "999")]
    scans = [quiz.paper(index).solve().enter("", id).scan() for index, id in pile]
    said = quiz.grade("pile.pdf", *scans, quiz.paper(2).scan())
    assert "999 is not on the roster" in said
    assert [course.grades()["102"][column] for column in ("version", "status")] == ["B", "graded"]
    assert course.grades()["007"]["status"] == "review"
    [unclear] = [case for case in quiz.cases() if "0?7" in case["reason"]]
    assert Path(unclear["picture"]).is_file()
    course.run("assign", "quiz.toml", unclear["id"], "--student", "007")
    assert course.grades()["007"]["status"] == "graded"
    assert course.grades()["007"]["points"] == course.grades()["102"]["points"] != "0"
    course.run("solutions", "quiz.toml", "--format", "bubbles")
    course.run("grade", "quiz.toml", "private/quiz/bubbles-key.pdf", "--dry-run")
    assert verdicts(course, "B", "quiz/dry-run")["again.variance"] == "correct"


@pytest.mark.parametrize("ids", [("ab12", "cd345"), ("ann", "bo")])
def test_ids_need_not_be_digits(folder, printed, ids):
    folder.run("init")
    folder.run("roster", folder.write("roster.csv", "id,name\n{},Ann Lee\n{},Bo Chan\n".format(*ids)))
    quiz = printed("versions = 1", course=folder)
    number = re.sub(r"\D", "", ids[1]) or folder.rows("private/quiz/class-numbers.csv")[1]["number"]
    quiz.grade("a.jpg", quiz.paper(0).solve().enter("", number).scan())
    assert [row["status"] for row in folder.grades().values()] == ["missing", "graded"]


def test_damaged_files_are_named_and_do_not_stop_the_others(course, printed):
    quiz, random = printed(), Random(0)
    scan = quiz.paper(0).solve().scan()
    small = scan.resize((120, 150))
    for suffix in "pdf", "png", "jpg", "tiff":
        whole = quiz.save(f"whole.{suffix}", small).read_bytes()
        course.write(f"scans/cut.{suffix}", whole[:40])
        for copy in range(4):
            content = bytearray(whole)
            for _ in range(6):
                content[random.randrange(8, 200)] = random.randrange(256)
            course.write(f"scans/{copy}.{suffix}", bytes(content))
    quiz.save("scans/good.jpg", scan)
    quiz.save("scans/vast.png", Image.new("1", (13_000, 13_000)))
    said = course.run("grade", "quiz.toml", "scans", status=1).stderr
    assert "cut.pdf is damaged" in said
    assert re.search("vast.png.*megapixels", said)
    assert course.grades()["007"]["status"] == "graded"


def test_a_missing_package_is_named_before_anything_is_issued(course, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "knn"\n')
    assert (
        "pip install rapidocr" in course.run("generate", "quiz.toml", "--format", "bubbles", status=1).stderr
    )
    assert "has not been issued" in course.run("grade", "quiz.toml", status=1).stderr


def test_the_desk_pictures_a_scan_and_offers_only_what_can_settle_it(course, printed):
    quiz = printed(**TWO_PAGES)
    foreign = Image.new("L", (850, 1100), 250)
    ImageDraw.Draw(foreign).rectangle([200, 200, 600, 400], fill=0)
    paper = quiz.paper(0).solve()
    paper.hand.erase(*paper.bubble("crabs.mean_a", 1, "7"))
    quiz.grade("pile.tiff", paper.scan(), foreign)
    desk, cases = "/instructor/assessments/quiz/desk", {case["kind"]: case["id"] for case in quiz.cases()}
    with Course(course.path) as opened, Site(opened) as site:
        client = create_app(site).test_client()
        client.get(urlsplit(links.link(opened, first_instructor(opened.record))).path)
        lost, unusable = (client.get(f"{desk}/cases/{cases[kind]}").text for kind in ("missing", "unmatched"))
        doubtful = client.get(f"{desk}/questions/crabs.mean_a/next", follow_redirects=True).text
        pictures = [client.get(re.search(r'<img src="(.*?)"', page)[1]) for page in (unusable, doubtful)]
    assert "Something that the scans lack" in lost
    assert "Leave those answers blank" in lost
    assert all(each.mimetype.startswith("image/") for each in pictures) and "The picture says" in doubtful
    assert 'value="assign"' not in lost + unusable
