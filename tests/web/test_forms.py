from concurrent.futures import ThreadPoolExecutor
from time import sleep

import pytest
from flask import request

from autograder.errors import AutograderError
from autograder.record import staff
from autograder.record.staff import Role
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.guard import for_markers

PAGE = """{% extends "web/staff/base.html" %}{% from "web/forms.html" import form, field, tick with context %}
{% block main %}{% if shown %}{% call form("/try") %}
{{ field("count", "Count") }} {{ field("why", "Why") }} {{ tick("sure", "Sure") }}
{% endcall %}{% endif %}{% endblock %}"""


@pytest.fixture
def taken(course, web):
    """The counts that a form at /try has applied."""
    taken = []
    course.write("templates/web/try.html", PAGE)

    @for_markers
    def view():
        if request.method == "GET":
            return caller().page("try.html", shown="gone" not in request.args)
        with forms.about("count"):
            if not request.form["count"].isdigit():
                raise AutograderError("That is no count.")
        sleep(0.05)
        taken.append(request.form["count"])
        return forms.done(f"Counted {taken[-1]}.")

    web.app.add_url_rule("/try", "try", forms.once(view), methods=["GET", "POST"])
    return taken


def test_a_form_that_is_sent_twice_takes_effect_once(web, taken):
    boss = web.instructor()
    form = boss.form("/try") | {"count": "3"}
    with ThreadPoolExecutor(2) as clicks:
        pages = list(clicks.map(lambda each: each.post("/try", **form), [boss, web.instructor()]))
    assert all("Counted 3." in page for page in [*pages, boss.post("/try", **form)])
    boss.post("/try", **form | {"count": "4"})
    boss.submit("/try", count="4")
    assert taken == ["3", "4", "4"]


def test_an_error_stands_beside_its_box_with_what_was_typed(web, taken):
    boss = web.instructor()
    form = boss.form("/try") | {"count": "many", "why": "Two <b>words", "sure": "on"}
    page = boss.client.post("/try", data=form, follow_redirects=True)
    assert page.status_code == 400
    assert (
        page.text.index('value="many"') < page.text.index("no count") < page.text.index("Two &lt;b&gt;words")
    )
    assert page.text.count("no count") == 1 and " checked" in page.text
    assert "no count. You had typed: Two <b>words" in boss.post("/try", 400, **form | {"back": "/try?gone=1"})
    for elsewhere in "//example.org", "https://example.org", "/\\example.org":
        assert boss.client.post("/try", data=form | {"back": elsewhere}).status_code == 400
    assert taken == []


def test_a_marker_gets_only_the_pages_that_say_so(course, web, taken):
    course.crabs()
    boss = web.instructor()
    said = boss.client.post("/try", data=boss.form("/try") | {"count": "3"}).location
    member = staff.add(web.course.record, "Tess", Role.MARKER)
    marker = web.nobody()
    marker.client.set_cookie(web.app.extensions["gate"].cookies["staff"], member.token)
    assert "Counted" not in marker.text(said)
    assert "for instructors" in marker.text("/instructor/assessments/quiz", 403)


def test_a_form_from_before_a_restart_comes_back_to_be_checked(course, web):
    course.crabs("online = true\ntime_limit = 30")
    boss, page = web.instructor(), "/instructor/assessments/quiz"
    form = boss.form(page, "/extend") | {"student": "007", "minutes": "5", "reason": "A fire alarm"}
    boss.post(form["action"], **form)
    web.restart()
    again = boss.client.post(form["action"], data=form, follow_redirects=True).text
    assert "was restarted" in again and 'value="A fire alarm"' in again
    assert boss.text(page).count("+5 minutes") == 1
    boss.submit(page, "/extend", student="007", minutes="5")
    assert boss.text(page).count("+5 minutes") == 2


def test_a_restart_stops_no_student_and_repeats_no_hand_in(course, web):
    course.crabs("online = true\ntime_limit = 30\ndeadline = 2020-03-03")
    ann = web.student()
    start = ann.form("/work/quiz")
    web.restart()
    ann.post(start["action"], **start)
    hand_in = ann.form("/work/quiz")
    web.restart()
    assert ann.post(hand_in["action"], **hand_in) == ann.post(hand_in["action"], **hand_in)
    course.run("extend", "quiz.toml", "007", "2999-01-01")
    web.restart()
    assert "was restarted" in ann.post(hand_in["action"], 400, **hand_in)
    ann.open().save(mean_a="2")
