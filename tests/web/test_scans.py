import os
import re
from datetime import UTC, datetime, timedelta
from io import BytesIO
from unittest.mock import patch
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, Request, build_opener

import numpy as np
import pytest
from PIL import Image
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from autograder.course import links, team
from autograder.paper.handwriting.printed import PrintedSheet
from autograder.paper.handwriting.simulation import Writer
from autograder.paper.pictures import jpeg
from autograder.paper.simulation import Capture
from autograder.rendering.page_codes import Rect
from tests.web.conftest import Visitor

DESK, PHOTOS = "/instructor/assessments/quiz/desk", "/work/quiz/photos"
RIGHT = {"crabs.prior_a": "0.4", "crabs.mean_a": "2", "crabs.mean_b": "3"}


@pytest.fixture(autouse=True)
def same_sheets_each_time():
    """The course's secret is fixed, but each form still needs a name of its own."""
    with patch("secrets.token_bytes", bytes), patch("secrets.token_hex", lambda size: os.urandom(size).hex()):
        yield


def photo(pdf, answers=RIGHT, page=1, name="", id=""):
    writer = Writer(PrintedSheet.from_pdf(pdf), page, np.random.default_rng(0), dpi=150)
    writer.sign(name, id)
    writer.answer(answers)
    return jpeg(Capture(150, 3, perspective=0.02).take(writer, writer.rng))


def upload(student, *contents, status=200):
    files = [(BytesIO(content), f"{number}.jpg") for number, content in enumerate(contents, 1)]
    return student.submit(PHOTOS, "photos", status, photos=files)


def graded_scans(course, handout, answers, settings="", **signed):
    course.crabs(settings)
    course.run("generate", "quiz.toml")
    pdf = (course / f"handouts/quiz/{handout}.pdf").read_bytes()
    for page in range(1, len(PrintedSheet.from_pdf(pdf).pages) + 1):
        course.write(f"scans/{page}.jpg", photo(pdf, answers, page, **signed))
    course.run("grade", "quiz.toml", "scans")


def test_a_downloaded_sheet_is_uploaded_as_photos_and_the_later_answer_counts(course, web):
    course.crabs("online = true\ndeadline = 2020-03-03T10:00:00")
    ann = web.student().open()
    ann.save(prior_a="0.9", prior_b="0.6")
    pdf = ann.get("/work/quiz/sheet.pdf").data
    web.wait(minutes=1)
    assert "Page 1 of" in upload(ann, photo(pdf, RIGHT | {"crabs.mean_a": "7"}))
    web.wait(minutes=1)
    said = upload(ann, photo(pdf), b"no picture")
    assert "1 page arrived" in said
    assert "2.jpg is neither a photo nor a PDF" in said
    address = re.search(r'<img src="([^"]+)"', ann.get(PHOTOS).text)[1]
    assert Image.open(BytesIO(ann.get(address).data)).format == "JPEG"
    web.student("102").open().get(address, 404)
    form = ann.form(PHOTOS, "photos")
    web.wait(days=2)
    assert "nothing was kept" in ann.post(
        form.pop("action"), 400, **form, photos=(BytesIO(photo(pdf)), "a.jpg")
    )
    assert "uploaded 2 photos" in ann.text("/work/quiz/receipt")
    course.run("grade", "quiz.toml")
    assert {course.marks()["007", item]["verdict"] for item in [*RIGHT, "crabs.prior_b"]} == {"correct"}
    assert course.cases() == []


def test_a_persons_reading_does_not_outlast_the_photo_that_they_saw(course, web):
    course.crabs("online = true")
    ann = web.student().open()
    pdf = ann.get("/work/quiz/sheet.pdf").data
    upload(ann, photo(pdf, {"crabs.mean_a": "7"}))
    course.run("grade", "quiz.toml")
    course.run("read-as", "quiz.toml", "2", "--case", course.cases()[0]["id"])
    assert course.cases() == []
    web.now = datetime.now(UTC) + timedelta(minutes=1)
    upload(ann, photo(pdf, {"crabs.mean_a": "7"}))
    assert course.cases() == []  # The same picture again changes nothing.
    upload(ann, photo(pdf, {"crabs.mean_a": "7", "crabs.mean_b": "3"}))
    assert [case["item"] for case in course.cases()] == ["crabs.mean_a"]


def test_a_classmates_page_is_refused_and_plain_paper_reaches_a_person(course, web):
    course.crabs("online = true")
    ann, other = web.student().open(), web.student("102").open()
    pdf = other.get("/work/quiz/sheet.pdf").data
    assert "no page of your own sheet" in upload(ann, photo(pdf), status=400)
    plain = Writer(PrintedSheet.from_pdf(pdf), 1, np.random.default_rng(0), dpi=100)
    plain.picture[:] = 255
    plain.write("2 + 2 = 4", Rect(50, 90, 70, 10))
    for _ in range(2):
        assert "kept as extra working" in upload(ann, jpeg(plain.picture))
    course.run("grade", "quiz.toml")
    assert [(case["kind"], case["students"]) for case in course.cases()] == [("extra", ["007"])]


@pytest.mark.parametrize("settings", ["online = true\nphotos = false", "attempts = 2"])
def test_photos_can_be_off(course, web, settings):
    course.crabs(settings)
    assert PHOTOS not in web.student().get("/work/quiz").text
    web.student().get(PHOTOS, 404)


def test_the_audit_confirms_and_corrects_settled_boxes(course, web):
    graded_scans(course, "007", RIGHT)
    marker = web.instructor()
    assert "0 checked, 0 misread, 3 not checked" in marker.text(DESK)
    form = marker.form(f"{DESK}/audit", "audit")
    form["card"] = re.findall(r'name="card" value="([^"]+)"', marker.get(f"{DESK}/audit").text)
    picture = re.search(r'<img src="([^"]+)"', marker.get(f"{DESK}/audit").text)[1]
    assert Image.open(BytesIO(marker.get(picture).data)).height < 150
    address, box = form.pop("action"), "reading-1-crabs.mean_b"
    assert "can't be read" in marker.post(address, 400, **form, **{box: "(("})
    assert "3 checked, 1 misread, 0 not checked" in marker.post(address, **form, **{box: "8"})
    assert "has changed" in marker.post(address, 400, **form)
    course.run("grade", "quiz.toml")
    assert course.points()["007"] == "2"


def test_a_dispute_shows_the_marker_the_page_that_the_student_got_back(course, web):
    graded_scans(course, "007", RIGHT | {"crabs.mean_b": "8"})
    marker, answer = web.instructor(), f"{DESK}/students/1/crabs.mean_b"
    marker.submit(answer, "crabs.mean_b", reading="8", points="0.5", comment="Good start")
    course.run("release", "quiz.toml")
    ann = web.student()
    [returned, *_] = re.findall(r'<figure class="script">.*?</figure>', ann.get("/work/quiz").text, re.S)
    assert "Good start" in returned
    assert returned not in marker.get(answer).text
    ann.post("/work/quiz/regrade", item="crabs.mean_b", explanation="It is a 3.")
    assert returned in marker.get(answer).text.replace(
        ' aria-current="true">\n      <p><strong>', ">\n      <p><strong>"
    )


def test_one_key_gives_an_unread_formula_its_points_without_putting_words_in_its_place(course, web):
    graded_scans(course, "007", {"crabs.delta_a": "2x - 3"})
    marker, answer = web.instructor(), f"{DESK}/students/1/crabs.delta_a"
    form = marker.form(answer, "crabs.delta_a")
    marker.post(form["action"], **form | {"action": "key", "reading": "?"})
    course.run("grade", "quiz.toml")
    mark = course.marks()["007", "crabs.delta_a"]
    assert (mark["points"], mark["verdict"], course.cases()) == (mark["max_points"], "by-hand", [])


def test_the_likeliest_writer_is_filled_in(course, web):
    graded_scans(course, "A", RIGHT, "versions = 2", name="ANN LEE", id="607")
    case = web.instructor().get(f"{DESK}/cases/{course.cases()[0]['id']}").text
    assert re.search(r'name="student"[^>]* value="007"', case)


def test_the_server_takes_a_large_photo_from_a_student_and_from_nobody_else(course, web, serve):
    course.crabs("online = true")
    ann, url = web.student().open(), serve().url
    large = photo(ann.get("/work/quiz/sheet.pdf").data) + bytes(3 * 10**6)
    kind, body = encode_multipart({"proof": ann.proof, "photos": FileStorage(BytesIO(large), "a.jpg")})
    request = Request(url + PHOTOS, body, {"Content-Type": f"multipart/form-data; boundary={kind}"})
    with pytest.raises(OSError, match=r"413|Broken pipe|reset"):
        build_opener().open(request)
    browser = build_opener(HTTPCookieProcessor())
    browser.open(url + urlsplit(web.link("007")).path).close()
    with browser.open(request) as response:
        assert b"1 page arrived" in response.read()


def test_a_marker_closes_cases_about_pages_and_no_others(course, web):
    graded_scans(course, "007", RIGHT)
    course.run("spares", "quiz.toml", "--sheets", "0")
    pdf = (course / "handouts/quiz/spare/extra-page.pdf").read_bytes()
    for name, id in ("ANN LEE", "007"), ("NOBODY", "555"):
        course.write(f"more/{id}.jpg", photo(pdf, name=name, id=id))
    course.run("grade", "quiz.toml", "more")
    extra, unmatched = (f"{DESK}/cases/{case['id']}" for case in course.cases())
    tess = Visitor(web.app, links.link(web.course, team.add(web.course, "Tess")))
    overview = tess.get(DESK).text
    assert (extra in overview, unmatched in overview, "1 more" in overview) == (True, False, True)
    assert not re.search('value="assign"|Ann Lee', tess.get(extra).text)
    form = tess.form(extra, extra) | {"action": "dismiss"}
    tess.post(unmatched, 403, **form | {"once": "other"})
    tess.post(extra, **form)
    assert [case["kind"] for case in course.cases()] == ["unmatched"]
