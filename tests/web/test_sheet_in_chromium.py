"""What needs a connection that drops, a clock that runs on, or a phone."""

from datetime import UTC, datetime, timedelta
from io import BytesIO

from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.web.test_attempts import HALVES, WRITTEN, homework
from tests.web.test_both_browsers import WIDE
from tests.web.test_browser import box, open_quiz, saved


def due_in(course, seconds, settings=""):
    deadline = datetime.now(UTC) + timedelta(seconds=seconds)
    course.crabs(f"online = true\ndeadline = {deadline.isoformat()}\n{settings}")


def test_an_outage_that_outlasts_the_end_locks_the_sheet_and_loses_nothing(course, serve, context):
    due_in(course, 3600)
    context.clock.install()
    page = open_quiz(context, server := serve())
    context.set_offline(True)
    box(page, "mean_a").fill("2")
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    page.clock.fast_forward(3600_000)
    expect(page.get_by_role("alert")).to_contain_text(
        "Answering has ended. The marked answers did not arrive"
    )
    expect(box(page, "mean_b")).to_be_disabled()
    expect(page.get_by_text("This did not arrive in time.")).to_have_count(1)
    page.close()
    due_in(course, -1)
    context.set_offline(False)
    page = open_quiz(context, server)
    expect(page.locator(".notice.bad")).to_contain_text("1c: 2")
    course.run("grade", "quiz.toml")
    assert [case["kind"] for case in course.cases()] == ["late"]


def test_the_deadline_counts_down_and_then_states_its_cost(course, serve, context, audit):
    due_in(course, 290, late := "late_penalty = 0.1")
    page = open_quiz(context, serve())
    expect(page.locator("#clock")).to_contain_text("Due in 0")
    expect(page.locator("#late")).to_contain_text("Late answers lose 10%")
    box(page, "mean_a").fill("2")
    saved(page)
    due_in(course, 0, late)
    box(page, "mean_a").fill("7")
    expect(page.locator("#late")).to_contain_text("1 day late, which costs 10%")
    expect(page.locator("main .late")).to_contain_text("Your earlier answer, “2”, counts")
    audit(page)
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_role("dialog")).to_contain_text("costs 10%")


def test_checks_and_the_live_view_are_accessible_and_follow_each_other(course, serve, context, audit):
    homework(course)
    server, staff = serve(), context.new_page()
    staff.goto(server.links[None])
    staff.goto(f"{server.url}/instructor/assessments/quiz/progress")
    page, other_tab = open_quiz(context, server), open_quiz(context, server)
    box(page, "half").fill("1")
    page.get_by_role("button", name="Check").dblclick()
    expect(page.locator(".check")).to_contain_text("2 tries left")
    audit(page)
    box(other_tab, "more").fill("2")
    expect(other_tab.locator(".check")).to_contain_text("2 tries left")
    expect(staff.locator("#live")).to_contain_text("1 stuck")
    audit(staff)


def test_feedback_fits_a_phone_or_visibly_scrolls_and_is_whole(course, context):
    essay = " ".join(f"word{n}" for n in range(400))
    course.write("problems/halves.md", HALVES + WIDE + WRITTEN)
    course.write("quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "halves"\n[[problem]]\nid = "lda-crabs"')
    course.run("generate", "quiz.toml", "--format", "html")
    course.grade(f"student,1c\n007,{essay}\n")
    course.run("feedback", "quiz.toml", "--format", "html", "--format", "pdf")
    page = context.new_page()
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto((course / "private/quiz/feedback/007.html").as_uri())
    expect(page.locator("math.scrolls").first).to_have_css("border-right-style", "dotted")
    expect(page.locator(".mark code")).to_have_text(essay)
    unseen = (
        "(each) => each.scrollWidth > each.clientWidth + 1 && getComputedStyle(each).overflowX !== 'visible'"
    )
    assert (
        page.evaluate(
            f"[...document.querySelectorAll('main :not(.scrolls, svg, svg *)')].filter({unseen}).length"
        )
        == 0
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert "word399" in "".join(
        each.extract_text() for each in PdfReader(course / "private/quiz/feedback/007.pdf").pages
    )

    page.set_viewport_size({"width": 195, "height": 350})  # The same phone at 200%.
    page.goto((course / "handouts/quiz/007.html").as_uri())
    assert (
        min(each.bounding_box()["width"] for each in page.locator(".answer :is(input, textarea)").all()) > 170
    )


def test_figures_stay_legible_where_the_browser_darkens_pages(course, context):
    course.run("preview", "knn", "--format", "html")
    page = context.new_page()
    context.new_cdp_session(page).send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    for forced in "none", "active":
        page.emulate_media(color_scheme="dark", forced_colors=forced)
        page.goto((course / "private/previews/knn.html").as_uri())
        shades = Image.open(BytesIO(page.locator("figure svg").first.screenshot())).convert("L").histogram()
        assert sum(shades[200:]) > 4 * sum(shades[:100]) > 0
