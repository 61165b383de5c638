"""From an empty folder to printed sheets and grades, in Chromium, against the real command."""

import os
import re
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.conftest import ROSTER, Folder


@pytest.fixture
def opened(tmp_path):
    """The link that `autograder open` hands to the browser."""
    (folder := tmp_path / "stat101").mkdir()
    command = [sys.executable, "-c", "from autograder.cli import main; main()", "open", "--port", "0"]
    browser = {"BROWSER": f'"{sys.executable}" -c "import sys; print(sys.argv[1])" %s'}
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | browser, stdout=subprocess.PIPE, text=True
    ) as process:
        yield process.stdout.readline().strip()
        process.send_signal(signal.SIGTERM)


def test_a_course_is_not_started_among_other_folders_unasked(tmp_path):
    (tmp_path / "Documents").mkdir()
    assert "Name one for the course" in Folder(tmp_path).run("open", status=1).stderr
    assert not (tmp_path / "course.toml").exists()


def test_from_an_empty_folder_to_printed_sheets_and_grades(tmp_path, opened, context, audit):
    page = context.new_page()

    def go(role, name):
        with page.expect_navigation():
            page.locator("main").get_by_role(role, name=name).first.press("Enter")
        expect(page.locator("#job")).to_have_count(0, timeout=60_000)
        page.wait_for_load_state()

    def choose(label, name, text):
        page.get_by_label(label, exact=True).set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        )

    assert opened.startswith("http://127.0.0.1:")
    page.goto(opened)
    assert context.request.get(opened).status == 403
    go("link", "Upload the roster")
    choose("Roster", "class.csv", ROSTER)
    go("button", "See what it changes")
    go("button", "Import this roster")
    go("link", "Next, make an assessment")
    page.get_by_label("Title").fill("Quiz 1")
    go("button", "Pick problems")
    page.get_by_label("Search the problems").fill("lda-crabs")
    expect(page.locator("#preview h2")).to_contain_text("crabs with LDA", timeout=60_000)
    audit(page)
    go("button", "Add this problem")
    go("link", "Done adding")
    page.get_by_label("Points").fill("10")
    audit(page)
    go("button", "See a draft")
    expect(page.get_by_alt_text("Page 1 of the draft")).to_be_visible()
    go("link", "On to issuing")
    go("button", "Issue the sheets")
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("link", name="ready to print").click()
    assert download.value.path().read_bytes() == (tmp_path / "stat101/handouts/quiz-1/print.pdf").read_bytes()
    go("link", "Upload answers")
    choose("Files", "points.csv", "student,item,points\n007,1,8\n102,1,9\n" + "\n" * 300_000)
    go("button", "Upload and mark")
    go("link", "Overview")
    expect(page.locator(".tiles")).to_contain_text(re.compile(r"2\s+of 4 have a result\s*85%"))
    audit(page)
