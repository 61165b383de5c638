import pytest

both = pytest.mark.parametrize("platform", ["canvas", "moodle"], indirect=True)
ANSWERS = "student,crabs.prior_a,crabs.mean_a,crabs.mean_b\n007,0.4,2,3\n102,0.4,,\n"
PAGE = "/instructor/lms/grades/quiz"


@pytest.fixture
def quiz(course, lms):
    """It is linked and marked. Its column is out of 100. In Canvas, nobody has opened its link."""

    def quiz(settings="", answers=ANSWERS):
        course.crabs(settings)
        lms.connect()
        lms.add_link(out_of=100)
        if lms.platform.is_moodle:
            lms.launch("a")
        course.grade(answers)

    return quiz


def regrade(course, points, student="007"):
    course.run(
        "mark", "quiz.toml", points, "--student", student, "--item", "crabs.mean_b", "--reason", "Again"
    )


@both
def test_grades_go_on_release_and_after_a_regrade_once_each(course, lms, platform, quiz):
    quiz()
    lms.send()
    assert platform.scores == []
    assert "not released" in lms.instructor.text(PAGE)
    course.run("release", "quiz.toml")
    lms.send()
    assert platform.grades == {"ann": 25, "jose": 8.33, "kim1": 0, "kim2": 0}
    regrade(course, 0.5)
    lms.send()
    course.run("grade", "quiz.toml")
    lms.restart()
    lms.send(9999)
    assert platform.scores[4:] == [("ann", 2.5)]
    assert "4 sent 0 waiting" in lms.instructor.text(PAGE)
    assert platform.calls.count("token") == 4


@both
def test_through_an_outage_and_a_restart_only_the_newest_grade_arrives(course, lms, platform, quiz):
    quiz()
    course.run("release", "quiz.toml")
    platform.faults["score"] = [503, 429]
    lms.send()
    lms.send(1)
    assert platform.calls.count("score") == 1
    assert "503: Not today" in lms.instructor.text(PAGE)
    regrade(course, 0)
    lms.send(10)
    platform.tokens.clear()
    lms.restart()
    lms.send()
    assert sorted(platform.scores) == [("ann", 2), ("jose", 1), ("kim1", 0), ("kim2", 0)]


@both
def test_a_score_whose_answer_was_lost_is_not_sent_twice_nor_taken_for_a_teachers(
    course, lms, platform, quiz
):
    quiz()
    course.run("release", "quiz.toml")
    platform.faults["score"] = ["lost"]
    lms.send()
    lms.send(10)
    assert len(platform.scores) == 4
    platform.faults["score"] = ["lost"]
    regrade(course, 0)
    lms.send()
    regrade(course, 1)
    lms.send(10)
    assert platform.scores[4:] == [("ann", 2), ("ann", 3)]


@pytest.mark.parametrize("platform", ["moodle"], indirect=True)
def test_a_second_score_in_one_second_is_sent_again(course, lms, platform, quiz):
    quiz()
    course.run("release", "quiz.toml")
    lms.send()
    regrade(course, 0)
    platform.columns[0]["times"]["ann"] += 20
    lms.send()
    assert "409" in lms.instructor.text(PAGE)
    lms.send(30)
    assert platform.grades["ann"] == 16.67


def test_a_refusal_is_shown_and_holds_nobody_up(course, lms, platform, quiz):
    quiz()
    ann = platform.people.pop("ann")
    course.run("release", "quiz.toml")
    lms.send()
    assert len(platform.grades) == 3
    assert "422: Not a student" in lms.instructor.text(PAGE)
    platform.people["ann"] = ann
    lms.instructor.submit(PAGE, "/again")
    lms.send(0)
    assert platform.grades["ann"] == 25


def overwrite(lms):
    score = lms.instructor.get(PAGE).text.split('name="overwrite" value="')[1].split('"')[0]
    lms.instructor.submit(PAGE, "/again", overwrite=score)
    lms.send()


@both
def test_a_grade_entered_in_the_lms_stays_until_the_instructor_overwrites_it(course, lms, platform, quiz):
    quiz()
    platform.grades.update(kim1=80)
    course.run("release", "quiz.toml")
    lms.send()
    lms.instructor.submit(PAGE, "/again")
    lms.send(9999)
    assert platform.grades["kim1"] == 80 and "The LMS has 80 out of 100" in lms.instructor.text(PAGE)
    for overridden, grade in [(["kim1"], 80)] * platform.is_moodle + [([], 0)]:
        platform.columns[0]["overridden"] = overridden
        overwrite(lms)
        assert platform.grades["kim1"] == grade
        assert ("overridden" in lms.instructor.text(PAGE)) == bool(overridden)
    platform.grades.update(ann=75)
    regrade(course, 0)
    lms.send()
    assert platform.grades["ann"] == 75
    assert ("75 out of 100" if platform.is_moodle else "9 out of 12") in lms.instructor.text(PAGE)


@pytest.mark.parametrize("is_typed", [True, False])
@pytest.mark.parametrize(("user", "id", "regraded"), [("ann", "007", 20.83), ("kim2", "104", 4.17)])
def test_a_regrade_spares_a_typed_grade_that_canvas_does_not_report(
    course, lms, platform, quiz, user, id, regraded, is_typed
):
    """Ann's first score is 3, and Kim's is 0."""
    quiz()
    platform.grades.update({user: 70} if is_typed else {})
    platform.columns[0]["unreported"] = [user]
    course.run("release", "quiz.toml")
    lms.send()
    regrade(course, 0.5, id)
    platform.faults["score"] = ["lost"]
    lms.send()
    lms.send(10)
    if is_typed:
        assert platform.grades[user] == 70 and "The LMS has a grade, which" in lms.instructor.text(PAGE)
        overwrite(lms)
        lms.send(10)
    assert platform.grades[user] == regraded and "4 sent" in lms.instructor.text(PAGE)


def test_an_early_release_sends_0_for_missing_work_but_nothing_in_review_or_excused(
    course, lms, platform, quiz
):
    quiz("deadline = 2999-01-01", ANSWERS.replace("102,0.4", "102,no idea at all"))
    course.run("excuse", "quiz.toml", "103", "--reason", "Ill")
    course.run("release", "quiz.toml", "--force")
    lms.send()
    assert platform.scores == [("ann", 3), ("kim2", 0)]
    page = lms.instructor.text(PAGE)
    assert all(why in page for why in ("awaits review", "Excused"))
    course.run("excuse", "quiz.toml", "007", "--reason", "Ill")
    lms.send()
    assert platform.grades == {"ann": 25, "kim2": 0}


def test_held_back_feedback_holds_the_grade_too(course, lms, platform, quiz):
    quiz()
    course.run("extend", "quiz.toml", "103", "2999-01-01")
    course.run("release", "quiz.toml", "--force")
    lms.send()
    assert platform.scores == []
    assert "held back" in lms.instructor.text(PAGE)


def test_a_release_that_is_undone_takes_waiting_grades_back(course, lms, platform, quiz):
    quiz()
    number = course.run("release", "quiz.toml").stderr.split("undo quiz.toml ")[1].split("`")[0]
    platform.faults["score"] = [503]
    lms.send()
    course.run("undo", "quiz.toml", number)
    lms.send(9999)
    assert platform.scores == []


def test_marks_that_are_out_of_date_wait(course, lms, platform, quiz):
    quiz()
    course.run("release", "quiz.toml")
    course.write("quiz.toml", (course / "quiz.toml").read_text().replace("points = 12", "points = 20"))
    lms.send()
    assert platform.scores == []
    course.run("grade", "quiz.toml")
    lms.send()
    assert platform.grades["ann"] == 15


def test_a_merged_student_gets_the_grade_of_the_record_that_is_kept(course, lms, platform, quiz):
    quiz()
    course.run("merge", "102", "104", input="y\n")
    course.run("release", "quiz.toml")
    lms.send()
    assert platform.grades["kim2"] == 8.33


def test_a_column_on_another_server_is_not_called(course, lms, platform, quiz):
    quiz()
    platform.columns[0]["id"] = platform.columns[0]["id"].replace("localhost", "127.0.0.1")
    course.run("release", "quiz.toml")
    lms.send()
    assert not {"score", "results"} & set(platform.calls)
    assert "was not called" in lms.instructor.text(PAGE)


@both
def test_each_attempt_sends_what_was_checked_and_the_release_sends_the_rest(course, lms, web, platform):
    course.crabs("online = true\nattempts = 3")
    lms.connect()
    lms.add_link()
    ann = web.student().open()
    lms.launch("ann")
    course.run("grade", "quiz.toml")  # Or the first check would leave that to another process.

    def check(**answers):
        ann.save(**answers)
        body = {"sheet": ann.state["sheet"], "problem": "crabs"}
        assert (
            ann.client.post("/work/quiz/check", json=body, headers={"X-Proof": ann.proof}).status_code == 200
        )
        lms.send()

    check(prior_a="0.4")
    check(mean_a="2")
    ann.save(mean_b="3")
    course.run("grade", "quiz.toml")
    lms.send(99)
    assert platform.scores == [("ann", 1), ("ann", 2)]
    course.run("release", "quiz.toml", "--force")
    lms.send()
    assert [points for user, points in platform.scores if user == "ann"] == [1, 2, 3]


def test_a_waiting_score_does_not_go_to_a_link_that_now_has_another_assessment(course, lms, platform, quiz):
    quiz()
    course.run("release", "quiz.toml")
    platform.faults["score"] = [503]
    lms.send()
    course.write("second.toml", (course / "quiz.toml").read_text())
    platform.columns[0]["tag"] = "second/0"
    lms.send(9999)
    assert platform.scores == []


def test_an_upgrade_holds_no_grade_back(course, lms, platform, quiz, monkeypatch):
    quiz()
    course.run("release", "quiz.toml", "--force")
    monkeypatch.setattr("autograder.grading.freshness.program_version", lambda: "99")
    lms.send()
    assert ("ann", 3) in platform.scores
