"""The desk in Chromium, against the real command."""

import pytest
from playwright.sync_api import expect

from tests.web.desk_course import DESK, WHY, scan, set_up

expect.set_options(timeout=60_000)


@pytest.fixture
def markers(course, serve, browser, context):
    """The pages of Tess and Sam, each in a browser of their own, at the first answer that is dealt to them."""
    set_up(course, {id: ["10", "11", f"Reason {id}"] for id in ("007", "102", "103")})
    scan(course, "104", {"halving.half": "72", "halving.more": "13"}, ["halving.half"])
    server = serve()
    with browser.new_context() as other:
        pages = [context.new_page(), other.new_page()]
        for page, name in zip(pages, ["Tess", "Sam"], strict=True):
            page.goto(course.run("staff", name, "--role", "marker").stdout.strip())
            page.goto(f"{server.url}{DESK}/questions/{WHY}/next")
            page.root = server.url + DESK
        yield pages


def says(page, text):
    expect(page.locator(".said")).to_contain_text(text)
    expect(page.locator("#main")).not_to_have_attribute("aria-busy", "true")


def type_in_boxes(page, first, second):
    page.keyboard.type(first)
    page.keyboard.press("Tab")
    page.keyboard.type(second)


def points(course):
    course.run("grade", "quiz.toml")
    return [row["points"] for (_, item), row in course.marks().items() if item == WHY]


def test_two_markers_work_side_by_side(course, markers, audit):
    tess, sam = markers
    expect(tess.locator(".handed-in")).to_have_text("Reason 007")
    expect(sam.locator(".handed-in")).to_have_text("Reason 102")
    audit(tess)
    tess.keyboard.type("13")
    expect(tess.locator("output")).to_have_text("to 0.5")
    type_in_boxes(tess, "a-0.25", "Vague\n")
    says(tess, "in the rubric")
    tess.keyboard.type("4\n")
    says(tess, "Student 1, 1c: 0.25 of 2")
    expect(tess.locator(".handed-in")).to_have_text("Reason 103")

    sam.goto(tess.url)
    type_in_boxes(tess, "p1", "Hers")
    type_in_boxes(sam, "p2", "His")
    for page in markers:
        page.keyboard.press("Enter")
    for page in markers:
        expect(page.locator(".said:has-text('Student 3'), .error")).to_be_visible()
    [told] = [page for page in markers if page.locator(".error").count()]
    expect(told.locator(".error")).to_contain_text("has changed since it was shown")
    expect(told.get_by_label("Comment")).to_have_value("Hers" if told is tess else "His")
    audit(told)
    assert points(course) == ["0.25", "0", "2" if told is tess else "1", "0"]


def test_a_double_click_an_undo_a_reload_and_back_each_count_once(course, markers):
    tess = markers[0]
    button = tess.get_by_role("button", name="Full points")
    button.hover()
    for count in 1, 2:  # The next answer is there before the second click.
        tess.mouse.down(click_count=count)
        tess.mouse.up(click_count=count)
        says(tess, "Student 1, 1c: 2 of 2")
        button.hover()
    tess.reload()
    says(tess, "Student 1, 1c: 2 of 2")
    assert points(course) == ["2", "0", "0", "0"]
    tess.keyboard.press("u")
    says(tess, "undone")
    tess.keyboard.type("p9\n")
    expect(tess.get_by_label("Points out of")).to_be_focused()
    expect(tess.locator(".field .error")).to_have_text("9 points is not between 0 and 2.")
    tess.keyboard.press("Control+a")
    tess.keyboard.type("1\n")
    says(tess, "Student 1, 1c: 1 of 2")
    tess.go_back()
    expect(tess.locator(".told")).to_contain_text("1 of 2")
    assert points(course) == ["1", "0", "0", "0"]


def test_a_picture_is_enlarged_and_read_and_every_view_is_accessible(course, markers, audit):
    tess = markers[0]
    for view in "", "/students", "/students/4", f"/questions/{WHY}", "/questions/halving.half/grid":
        tess.goto(tess.root + view)
        audit(tess)
    tess.keyboard.press("g")
    expect(tess.get_by_label("The picture says")).to_have_value("72")
    tess.keyboard.press("e")
    expect(tess.locator("dialog img")).to_have_js_property("naturalWidth", 260)
    audit(tess)
    tess.keyboard.press("Escape")
    tess.keyboard.type("r12\n")
    says(tess, "Student 4, 1a: 0 of 1")
    tess.get_by_role("link", name="Decisions").click()
    audit(tess)
    course.run("grade", "quiz.toml")
    assert course.marks()["104", "halving.more"]["verdict"] == "follow-through"


def test_a_double_click_grants_one_extension_and_releases_once(course, serve, context):
    set_up(course, {"007": ["10", "11", ""]}, settings="online = true\ndeadline = 2020-01-01")
    server, page = serve(), context.new_page()
    page.goto(server.links[None])
    page.goto(server.url + DESK.removesuffix("/desk"))
    page.get_by_text("Grant an extension").click()
    page.get_by_label("Student's name or id").fill("007")
    page.get_by_label("Extra minutes").fill("10")
    page.get_by_role("button", name="Grant extension").dblclick()
    says(page, "has an extension")
    page.reload()
    page.get_by_label("Release all the same").check()
    page.get_by_role("button", name="Release now").dblclick()
    says(page, "The marks are released")
    assert course.run("history", "quiz.toml").stdout.count("Decision") == 2
