"""Accommodations, extra minutes, late work, and answers that miss the end."""

import pytest

from autograder.record import decisions

DUE = "online = true\ndeadline = 2020-03-02 11:00:00\n"


@pytest.fixture
def web(web, monkeypatch):
    """Decisions are made at the site's time."""
    monkeypatch.setattr(decisions, "now", lambda: web.now.isoformat())
    return web


def begin(web, id="007"):
    student = web.student(id)
    student.post("/work/quiz/start")
    return student.open()


def minutes_left(student):
    state = student.open().state
    return (state["ends"] - state["now"]) / 60_000


def test_a_factor_moves_every_time_limit_and_its_deadline(course, web):
    course.crabs(DUE + "time_limit = 60")
    assert "Ann Lee (007): 1.5" in course.run("accommodate", "007", "1.5").stdout
    assert "Due Mon 2 Mar 2020, 11:30 EST. Time limit: 90 minutes" in web.student().text("/")
    ann, jose = begin(web), begin(web, "102")
    assert (minutes_left(ann), minutes_left(jose)) == (90, 60)
    web.wait(minutes=61)
    course.run("release", "quiz.toml", "--force")
    ann.save(mean_a="2")
    course.run("accommodate", "007", "1")  # It still holds for what she has begun.
    course.run("grade", "quiz.toml")
    assert (course.points()["007"], course.grades()["007"]["days_late"]) == ("1", "0")
    assert course.run("accommodate").stdout == ""


def test_a_factor_is_set_on_a_page_and_leaves_untimed_work_alone(course, web):
    course.crabs(DUE)
    staff, page = web.instructor(), "/instructor/accommodations"
    assert "from 1 to 10" in staff.submit(page, "accommodations", 400, student="007", factor="nan")
    assert "Ann Lee (007) 2" in staff.submit(page, "accommodations", student="007", factor="2")
    assert minutes_left(web.student()) == 60


@pytest.mark.parametrize("settings", ["online = true\ntime_limit = 60", DUE + "time_limit = 60", DUE])
def test_minutes_granted_after_the_end_run_from_when_the_student_resumes(course, web, settings):
    course.crabs(settings)
    ann = begin(web)
    for text in "7", "2":
        web.wait(minutes=66)
        course.run("extend", "quiz.toml", "007", "--minutes", 5)
        web.wait(minutes=20)
        assert "5 minutes more, from when you resume" in ann.text("/work/quiz")
        ann.save(409, mean_a="9")
        for _ in range(2):
            ann.post("/work/quiz/start")
        assert minutes_left(ann) == 5
        course.run("extend", "quiz.toml", "007", "--minutes", 2)
        web.wait(minutes=7)
        ann.save(mean_a=text)
    web.wait(seconds=1)
    ann.save(409, mean_a="9")
    course.run("grade", "quiz.toml")
    assert [course.grades()["007"][column] for column in ("points", "days_late", "status")] == [
        "1",
        "0",
        "graded",
    ]


def test_minutes_that_wait_hold_shared_solutions_back_for_a_day(course, web):
    course.crabs(DUE + "time_limit = 60")
    begin(web)
    (jose := begin(web, "102")).save(mean_a="2")
    web.wait(hours=2)
    course.run("extend", "quiz.toml", "007", "--minutes", 5)
    course.run("release", "quiz.toml")
    assert "yours wait until Tue 3 Mar 2020, 12:00" in jose.text("/work/quiz")
    web.wait(hours=25)
    assert "1 of 12 points" in jose.text("/work/quiz")
    assert "Resume" not in web.student().text("/work/quiz")


def test_what_missed_the_end_is_shown_and_counts_only_if_a_person_says_so(course, web):
    course.crabs(DUE)
    ann = web.student().open()
    ann.save(mean_a="2")

    def send():
        edits = {"crabs.mean_a": ["2", 5], "crabs.mean_b": ["3", 5]}
        return ann.client.post("/work/quiz/unsent", json={"edits": edits}, headers={"X-Proof": ann.proof})

    assert send().status_code == 409
    web.wait(hours=2)
    assert [send().json["new"] for _ in range(2)] == [True, False]
    assert "instructor decides so. 1d: 3 Receipt" in ann.text("/work/quiz")
    course.run("grade", "quiz.toml")
    assert (course.points()["007"], [case["kind"] for case in course.cases()]) == ("1", ["late"])
    course.run("late", "quiz.toml", "007", "--use")
    assert (course.points()["007"], course.cases()) == ("2", [])


def test_the_sheet_and_the_receipt_say_what_is_late_and_which_answer_counts(course, web):
    course.crabs(DUE + "late_penalty = 0.1")
    ann = web.student().open()
    assert ann.save(mean_a="2")["late"] == ""
    web.wait(hours=2)
    state = ann.save(mean_a="7", mean_b="3")
    assert "1 day late, which costs 10%" in state["late"]
    notes = [state["boxes"][f"crabs.{step}"]["note"] for step in ("mean_a", "mean_b")]
    assert (
        "Your earlier answer, “2”, counts" in notes[0] and "This answer counts, and is 1 day late" in notes[1]
    )
    receipt = ann.post("/work/quiz/hand-in")
    assert f"1c 7 {notes[0]} 1d 3 {notes[1]}" in receipt and "Some of your work was late" in receipt


def test_an_extension_that_runs_out_after_the_release_shows_the_right_score(course, web):
    course.crabs(DUE)
    course.run("extend", "quiz.toml", "007", "2020-03-05")
    ann = web.student().open()
    ann.save(mean_a="2")
    web.wait(days=1)
    course.run("release", "quiz.toml")
    ann.save(mean_b="3")
    web.wait(days=3)
    assert "2 of 12 points" in ann.text("/") and "2 of 12 points" in ann.text("/work/quiz")


def test_a_request_that_is_sent_twice_is_recorded_once_and_confirmed(course, web):
    course.crabs(DUE)
    (ann := web.student().open()).save(mean_a="7")
    course.run("release", "quiz.toml", "--force")
    form = ann.form("/work/quiz", "regrade")
    address = form.pop("action")
    for _ in range(2):
        assert "Your request was sent." in ann.post(address, **form, explanation="Please")
    assert [case["kind"] for case in course.cases()] == ["dispute"]
