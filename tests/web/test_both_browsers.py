"""The students' pages, behind nginx with HTTPS and a path, and the offline sheet. Each runs in both browsers."""

import json
import re
import socket
import subprocess
from io import BytesIO

import pytest
from pypdf import PdfReader

from tests.web.drivers import Chromium, firefox
from tests.web.test_attempts import CHOICE, HALVES, WRITTEN
from tests.web.test_nginx import EXAMPLES, nginx

HALF, MORE, ID = '[name$=".half"]', '[name$=".more"]', "#student-id"
WIDE = "\n$$\\frac{" + " + ".join(str(n) for n in range(101, 125)) + " + 77777}{2}$$\n"


@pytest.fixture(scope="module")
def running_firefox(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as driver:
        yield driver


@pytest.fixture(params=["chromium", "firefox"])
def page(request, tmp_path_factory):
    if request.param == "firefox":
        yield request.getfixturevalue("running_firefox")
        return
    with request.getfixturevalue("browser").new_context(ignore_https_errors=True) as context:
        yield Chromium(context.new_page(), tmp_path_factory.mktemp("downloads"))


@pytest.fixture
def link(course, serve):
    """Ann's link, through the manual's example for a path."""
    course.write("problems/halves.md", HALVES + CHOICE)
    course.write("course.toml", 'practice = ["halves"]')
    course.write("quiz.toml", 'title = "Quiz"\nattempts = 2\nnew_numbers = true\n[[problem]]\nid = "halves"')
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    course.run("links", "--base-url", f"https://127.0.0.1:{port}/stats")
    server, key = serve(), course / "key.pem"
    assert "quiz is ready" in server.stderr.readline()
    certify = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=127.0.0.1"
    subprocess.run(
        [*certify.split(), "-keyout", key, "-out", course / "cert.pem"], check=True, capture_output=True
    )
    example = EXAMPLES[1].replace("http://127.0.0.1:8000", server.url.removesuffix("/stats"))
    with nginx(
        course / "nginx",
        f"{port} ssl",
        f"ssl_certificate {course / 'cert.pem'}; ssl_certificate_key {key}; {example}",
    ):
        yield server.links["007"]


def count(page):
    return int(page.until(r"document.body.innerText.match(/The count is (\d+)/)?.[1]"))


def test_homework_and_practice_behind_an_https_proxy(course, page, link):
    page.go(link)
    page.click(".cards a")
    n = count(page)
    page.click(".hint summary")
    page.shows("Think of sharing.")
    page.click("[type=radio]")
    page.click(".clear")
    page.shows("0 of 3 answered")
    page.type(HALF, str(2 * n))
    page.type(MORE, str(2 * n + 10))
    page.click("[value=check]")
    page.shows("You doubled it.", ".check")
    page.reload()
    page.shows("Follows from your slip in (a)", ".check")
    page.type(HALF, "1")
    page.answer_questions(True)
    page.click("[value=check]")
    page.shows("This problem is finished")
    assert "last try" in page.js("asked[0]") and page.js(f"document.querySelector('{HALF}').disabled")
    page.click(".check a")
    page.shows("Divide to get")
    page.back()
    page.click("[value=restart]")
    page.shows("Your best with earlier numbers: 1 of 3")
    assert count(page) != n and page.value(HALF) == ""
    page.type(HALF, str(count(page) / 2))
    page.type(MORE, str(count(page) / 2 + 10))
    page.click("#finish")
    page.shows("count as one more attempt", "dialog[open]")
    page.click("#confirmed")
    page.shows("Handed in")
    course.run("release", "quiz.toml", "--force")
    page.go(link)
    page.shows("2 of 3 points")

    page.go(link.partition("/link/")[0] + "/practice/halves")
    page.type(HALF, answer := str(count(page) / 2))
    page.reload()
    page.shows("Read as")
    page.click("#mark")
    page.shows("1 of 3 points")
    page.reload()
    page.shows("Divide to get")
    page.click("#hand-in a")
    page.shows("Mark my answers")
    page.back()
    page.shows("1 of 3 points")
    page.back()
    page.shows("Mark my answers")
    assert page.value(HALF) == answer


def offline(course, settings="", problems=("halves",), more=""):
    course.write("problems/halves.md", HALVES + more)
    listed = "".join(f'[[problem]]\nid = "halves"\nname = "{name}"\n' for name in problems)
    course.write("quiz.toml", f'title = "Quiz"\n{settings}\n{listed}')
    course.run("generate", "quiz.toml", "--format", "html")
    return (course / f"handouts/quiz/{'A' if settings else '007'}.html").as_uri()


def test_two_students_use_one_versions_sheet_on_one_computer(course, page):
    sheet = offline(course, "versions = 2")
    for name, id, answer in ("Ann Lee", "007", "11"), ("José Núñez", "102", "22"):
        page.go(sheet)
        assert [page.value(each) for each in ("#student-name", ID, HALF)] == ["", "", ""]
        page.type(HALF, answer)
        page.type("#student-name", name)
        page.type(ID, id)
        page.reload()
        saved = json.loads(page.download("#save").read_text(encoding="utf-8"))
        assert (saved["name"], saved["student"], saved["answers"]["halves.half"]) == (name, id, answer)
    page.go("about:blank")
    for leave in page.back, lambda: page.go(sheet):  # José has saved and gone. Someone tries both IDs.
        leave()
        for id in "007", "102":
            page.type(ID, id)
            page.click(MORE)
            assert [page.value(each) for each in ("#student-name", HALF)] == ["", ""]
        page.go("about:blank")


def test_a_versions_sheet_keeps_what_is_not_saved_yet_in_its_tab_alone(course, page):
    page.go(sheet := offline(course, "versions = 2"))
    page.type(ID, "070")
    page.type(HALF, "31415")
    page.type(ID, "007")
    page.shows("Save your answers before you close this tab")
    page.go("about:blank")
    page.back()
    assert [page.value(each) for each in (ID, HALF)] == ["007", "31415"]
    assert "31415" not in page.js("JSON.stringify(localStorage)")
    file = page.download("#save")
    page.go("about:blank")
    page.go(sheet)
    assert "31415" not in page.js("JSON.stringify(sessionStorage)")
    page.choose_file("#file", file)
    page.shows("Opened")
    assert [page.value(each) for each in (ID, HALF)] == ["007", "31415"]


def test_previews_of_two_seeds_share_no_answers(course, page):
    course.write("problems/halves.md", HALVES)
    for seed, expected in (1, ""), (2, ""), (1, "1"):
        course.run("preview", "halves", "--format", "html", "--sheet", "--seed", seed)
        page.go("about:blank")
        page.go((course / "private/previews/halves-sheet.html").as_uri())
        assert page.value(HALF) == expected
        page.type(HALF, str(seed))


def test_a_saved_file_opens_after_a_reissue_and_asks_before_it_replaces(course, page):
    page.go(sheet := offline(course, problems="ab"))
    for item in "a.half", "a.more", "b.half":
        page.type(f'[name="{item}"]', "1")
    file = page.download("#save")
    offline(course, problems="abc")
    course.run("reissue", "quiz.toml", "--problem", "b")
    course.run("generate", "quiz.toml", "--format", "html")
    page.js("localStorage.clear()")
    page.go(sheet)
    page.type(HALF, "2")
    for agrees, expected in (False, "2"), (True, "1"):
        page.answer_questions(agrees)
        page.choose_file("#file", file)
        page.until("asked.length")
        page.shows("1 of its answers were for numbers that have changed")
        assert [page.value(f'[name="{item}"]') for item in ("a.half", "a.more", "b.half")] == [
            expected,
            "1",
            "",
        ]


def test_a_long_answer_and_a_wide_formula_print_whole(course, page):
    essay = " ".join(f"word{n}" for n in range(400))
    page.go(offline(course, more=WRITTEN.replace("## Why?\n", f"## Why?\n{WIDE}")))
    page.until("document.querySelector('.scrolls')")
    page.js(f"void (document.querySelector('textarea').value = '{essay}')")
    printed = PdfReader(BytesIO(page.print()))
    text = " ".join(each.extract_text() for each in printed.pages)
    assert re.findall(r"word\d+", text) == essay.split() and "77777" in text
