"""The whole path in Chromium, against the real command."""

import re
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=60_000)

EVERY_KIND = """
from autograder import Choice, Matrix, Number, Problem, Selection, Written

problem = Problem("kinds", title="Every kind", text="The count is << n >>.")

@problem.draw
def count(rng):
    return {"n": int(rng.integers(3, 900))}

@problem.data
def table(n):
    return {"x": [n, 1]}

@problem.step(Number(decimals=1), ask="Halve it.", work="Divide.")
def half(n):
    return n / 2

@problem.step(Choice(["yes", "no"]), ask="Is it positive?", work="It is.")
def positive():
    return "yes"

@problem.step(Selection({"even": "Even", "odd": "Odd", "whole": "Whole"}), ask="Zero is what?", work="So.")
def zero():
    return ["even", "whole"]

@problem.step(Matrix(decimals=1), ask="Give the identity.", work="Ones.")
def identity():
    return [[1, 0], [0, 1]]

@problem.step(Written(), ask="Why?", work="Think.")
def why():
    return "Because."
"""


def box(page, step):
    return page.locator(f'[name="crabs.{step}"]')


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved.")


def open_quiz(context, server, student="007"):
    page = context.new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(server.links[student])
    page.get_by_role("link", name="Quiz").click()
    page.wait_for_load_state()
    return page


def tab_to(page, name):
    for _ in range(80):
        page.keyboard.press("Tab")
        if name in page.evaluate(
            "(e = document.activeElement).matches('body, [role=region]') ? '' : e.name + e.innerText"
        ):
            return
    raise AssertionError(f"The keyboard does not reach {name}.")


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def every_kind(course):
    course.write("problems/kinds.py", EVERY_KIND)
    course.write("quiz.toml", 'title = "Quiz"\nonline = true\n[[problem]]\nid = "kinds"')


def answer_every_kind(page):
    with page.expect_download() as data:
        page.get_by_role("link", name=".csv").click()
    count = data.value.path().read_text().split()[1]
    page.get_by_label("Halve it.").fill(f"{count}/2")
    page.get_by_label("yes").check()
    expect(page.get_by_role("group", name="Zero is what?")).not_to_contain_text("letters")
    for label in "None of these", "Even", "Whole":
        page.get_by_label(label).check()
    page.get_by_label("Give the identity.").fill("1 0\n0 1")
    page.get_by_label("Why?").fill("It just is.")


def expect_every_kind(page):
    expect(page.locator("#status")).to_contain_text("5 of 5 answered")
    expect(page.get_by_label("Whole")).to_be_checked()
    expect(page.get_by_label("None of these")).not_to_be_checked()


def verdicts(course):
    return [row["verdict"] for (student, _), row in course.marks().items() if student == "007"]


def test_from_the_link_to_a_settled_dispute_by_keyboard(course, serve, context, audit):
    course.crabs("online = true\ntime_limit = 30")
    server, page, keys = serve(), context.new_page(), context.pages[0].keyboard
    assert "quiz is ready" in server.stderr.readline()
    page.goto(server.links["007"])
    assert page.url == f"{server.url}/"
    for control in "Quiz", "Start":
        audit(page)
        tab_to(page, control)
        press(page, "Enter")
    expect(page.locator("#clock")).to_have_text(re.compile(r"2\d:\d\d left"))
    for step, text in ("prior_a", "2/5"), ("mean_a", "2 or so, I think"), ("mean_b", "7"):
        tab_to(page, f"crabs.{step}")
        keys.type(text)
    expect(page.locator(".reading math")).to_have_count(2)
    expect(box(page, "mean_a")).to_have_attribute("aria-invalid", "true")
    audit(page)
    tab_to(page, "Hand in")
    keys.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("but 1 can't be read")
    audit(page)
    tab_to(page, "Hand in now")
    press(page, "Enter")
    expect(page.locator("#receipt")).to_be_visible()
    audit(page)

    desk = context.new_page()
    desk.goto(server.links[None])
    for control in "Quiz", "Mark now", "Review 1 case":
        audit(desk)
        tab_to(desk, control)
        press(desk, "Enter")
        expect(desk.locator("#job")).to_have_count(0)
        desk.wait_for_load_state()
    desk.keyboard.press("Enter")
    expect(desk.get_by_label("Read it as")).to_be_visible()
    desk.keyboard.type("r2\n")
    expect(desk.get_by_text("No answer waits")).to_be_visible()
    desk.get_by_role("link", name="Overview").click()
    desk.get_by_text("Grant an extension").click()
    audit(desk)
    desk.get_by_label("Release all the same").check()
    tab_to(desk, "Release now")
    press(desk, "Enter")

    page.goto(f"{server.url}/work/quiz")
    expect(page.locator(".score")).to_have_text("2 of 12 points")
    tab_to(page, "regrade of 1d")
    keys.press("Enter")
    keys.press("Tab")
    keys.type("My 3 looks like a 7.")
    audit(page)
    keys.press("Tab")
    press(page, "Enter")
    desk.get_by_role("button", name="Mark now").click()
    desk.get_by_text("Review 1 case").click()
    audit(desk)
    desk.keyboard.press("Enter")
    expect(desk.get_by_text("My 3 looks like a 7.")).to_be_visible()
    desk.keyboard.type("cAgreed.")
    desk.keyboard.press("Escape")
    desk.keyboard.press("f")
    expect(desk.get_by_text("No answer waits")).to_be_visible()
    desk.get_by_text("Class report", exact=True).click()
    expect(desk.get_by_role("heading", level=1)).to_contain_text("Quiz")
    page.reload()
    expect(page.locator(".score")).to_have_text("3 of 12 points")


def test_answers_survive_a_reload_a_second_tab_a_dropped_connection_and_a_kill(course, serve, context):
    course.crabs("online = true")
    server = serve()
    first, second = open_quiz(context, server), open_quiz(context, server)
    box(first, "prior_a").fill("0.4")
    first.reload()  # Before it could be sent.
    expect(box(first, "prior_a")).to_have_value("0.4")
    box(second, "prior_b").fill("0.6")
    expect(box(first, "prior_b")).to_have_value("0.6")
    expect(box(second, "prior_a")).to_have_value("0.4")
    saved(second)
    second.close()

    context.set_offline(True)
    box(first, "mean_a").fill("9")
    box(first, "mean_b").fill("3")
    expect(first.get_by_role("alert")).to_contain_text("No connection")
    first.close()
    with context.browser.new_context() as phone:
        page = open_quiz(phone, server)
        box(page, "mean_a").fill("2")  # Later than the 9, though it arrives first.
        saved(page)
    context.set_offline(False)
    page = open_quiz(context, server)
    saved(page)
    expect(box(page, "mean_a")).to_have_value("2")

    server.kill()
    server.wait()
    box(page, "variance").fill("5/6")
    expect(page.locator("#saving")).to_have_text("1 not saved.")
    serve(urlsplit(server.url).port)
    saved(page)
    course.run("grade", "quiz.toml")
    assert verdicts(course)[:6] == ["correct"] * 5 + ["blank"]


def test_the_page_ends_when_time_runs_out(course, serve, context):
    course.crabs("online = true")
    page = open_quiz(context, serve())
    box(page, "mean_a").fill("2")
    saved(page)
    deadline = datetime.now(UTC) + timedelta(seconds=3)
    course.write("quiz.toml", f"deadline = {deadline.isoformat()}\n" + (course / "quiz.toml").read_text())
    page.reload()
    expect(page.get_by_text("Your saved answers count")).to_be_visible()


def test_every_kind_of_field_online_and_in_practice(course, serve, context, audit):
    every_kind(course)
    course.write("course.toml", 'practice = ["kinds"]')
    server = serve()
    page = open_quiz(context, server)
    answer_every_kind(page)
    saved(page)
    page.reload()
    expect_every_kind(page)
    audit(page)
    course.run("grade", "quiz.toml")
    assert verdicts(course) == ["correct"] * 4 + ["review"]

    page.goto(f"{server.url}/practice")
    audit(page)
    page.get_by_text("Every kind").click()
    answer_every_kind(page)
    expect(page.locator(".reading math")).to_have_count(2)
    audit(page)
    page.get_by_text("Mark my answers").click()
    expect(page.locator(".mark.full")).to_have_count(4)
    audit(page)
    page.get_by_text("New variant").click()
    expect(page.get_by_label("Halve it.")).to_be_empty()


@pytest.mark.parametrize("versions", [False, True])
def test_the_offline_sheet_is_typed_reloaded_saved_and_graded(course, context, audit, versions):
    every_kind(course)
    course.write("quiz.toml", "versions = 2\n" * versions + (course / "quiz.toml").read_text())
    course.run("generate", "quiz.toml", "--format", "html")
    page, asked = context.new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((course / f"handouts/quiz/{'B' if versions else '007'}.html").as_uri())
    answer_every_kind(page)
    if versions:
        page.get_by_text("Save answers").click()
        expect(page.locator("#status")).to_contain_text("Enter your student ID")
        page.get_by_label("Student ID").fill("007")
    page.reload()
    expect_every_kind(page)
    audit(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save answers").click()
    download.value.save_as(file := course / download.value.suggested_filename)
    course.run("grade", "quiz.toml", file)
    assert verdicts(course) == ["correct"] * 4 + ["review"]
    assert not [url for url in asked if url.startswith("http")]

    page.evaluate("localStorage.clear(), sessionStorage.clear()")
    page.reload()
    expect(page.locator("#status")).to_contain_text("0 of 5")
    page.locator("#file").set_input_files(file)
    expect_every_kind(page)
