import re

import pytest
from pypdf import PdfReader

from tests.web.desk_course import PROBLEM

ONLINE = "online = true\n"
DUE = ONLINE + "deadline = 2020-03-02 11:00:00\n"


def marks(course, student="007"):
    course.run("grade", "quiz.toml")
    return {item.removeprefix("crabs."): row for (who, item), row in course.marks().items() if who == student}


def edit(course, old, new, name="quiz.toml"):
    course.write(name, (course / name).read_text().replace(old, new))


@pytest.mark.parametrize(
    "settings",
    ["", "deadline = 2021-01-01", "opens = 2020-03-02 10:00:01", "opens = 2020-01-01\nonline = false"],
)
def test_what_is_not_open_looks_like_what_does_not_exist(course, web, settings):
    course.crabs(settings)
    ann = web.student()
    assert "Quiz" not in ann.text("/")
    for path in "", "/sheet.pdf", "/receipt", "/feedback.pdf":
        assert ann.get(f"/work/quiz{path}", 404).text == ann.get(f"/work/other{path}", 404).text
    for path in "start", "hand-in":
        ann.post(f"/work/quiz/{path}", 404)
    ann.state = {"sheet": "x"}
    ann.save(404, mean_a="2")


def test_it_opens_on_time(course, web):
    course.crabs("opens = 2020-03-02 10:00:01")
    ann = web.student()
    web.wait(seconds=1)
    assert "Quiz Open" in ann.text("/")
    assert "Problem 1." in ann.text("/work/quiz")


def test_saves_are_graded_in_order_and_a_cleared_box_is_blank(course, web):
    course.crabs(ONLINE)
    ann = web.student().open()
    for text in "2", "7", "2":  # All at the same instant.
        ann.save(mean_a=text, mean_b="3", prior_a="0.4")
    ann.save(mean_b=" ")
    web.wait(minutes=-5)  # The server's clock is set back.
    ann.save(prior_a="0.5")
    assert ann.boxes() == {"crabs.mean_a": "2", "crabs.mean_b": " ", "crabs.prior_a": "0.5"}
    found = marks(course)
    assert [found[step]["verdict"] for step in ("mean_a", "mean_b", "prior_a")] == [
        "correct",
        "blank",
        "mistake",
    ]
    assert course.grades()["102"]["status"] == "missing"
    assert course.run("history", "quiz.toml", "007").stdout.count("crabs.prior_a: '") == 2


def test_an_edit_that_arrives_late_or_twice_changes_nothing(course, web):
    course.crabs(ONLINE)
    ann = web.student().open()
    ann.save(edited=20, mean_a="2")
    assert ann.save(edited=10, mean_a="9", mean_b="3")["boxes"]["crabs.mean_a"]["text"] == "2"
    ann.save(edited=20, mean_a="2")
    assert ann.boxes() == {"crabs.mean_a": "2", "crabs.mean_b": "3"}
    assert web.course.record.rows("SELECT count(*) FROM submissions") == [(2,)]


def test_a_reading_says_how_it_is_read_and_not_whether_it_is_right(course, web):
    course.crabs(ONLINE)
    ann = web.student().open()
    right, wrong, neither = (
        ann.save(mean_a=t)["boxes"]["crabs.mean_a"]["reading"] for t in ("2", "7", "2 or 3")
    )
    assert "<math" in right["html"]
    assert wrong == {"html": right["html"].replace("2", "7"), "readable": True}
    assert not neither["readable"]
    assert neither["html"]


def test_a_reading_knows_the_words_of_its_question(course, web):
    course.write(
        "quiz.toml", f'title = "Quiz"\n{ONLINE}\n[[problem]]\nid = "dag-factorization"\nname = "crabs"'
    )
    course.run("generate", "quiz.toml", "--format", "html")
    boxes = web.student().open().save(parameters="12 parameters")["boxes"]
    assert boxes["crabs.parameters"]["reading"]["readable"]


def test_handing_in_gives_a_receipt_and_ends_saving(course, web):
    course.crabs(ONLINE)
    ann = web.student().open()
    ann.save(mean_a="2")
    receipt = ann.post("/work/quiz/hand-in")
    assert "Handed in Mon 2 Mar 2020, 10:00 EST" in receipt
    assert "1c 2 1d No answer" in receipt
    ann.save(409, mean_a="7")
    assert ann.post("/work/quiz/hand-in") == receipt == ann.text("/work/quiz")
    assert re.search(r"Receipt (\S+) for", receipt)[1] in course.run("history", "quiz.toml", "007").stdout
    assert marks(course)["mean_a"]["answer"] == "2"


def test_handing_in_nothing_is_a_zero_and_not_missing(course, web):
    course.crabs(ONLINE)
    web.student().open().post("/work/quiz/hand-in")
    course.run("grade", "quiz.toml")
    assert course.grades()["007"]["points"] == "0"


def test_saving_stops_at_the_deadline_and_what_was_saved_counts(course, web):
    course.crabs(DUE)
    ann = web.student().open()
    web.wait(hours=1)
    ann.save(mean_a="2")
    web.wait(microseconds=1)
    ann.save(409, mean_a="7")
    assert "Your saved answers count" in ann.text("/work/quiz")
    assert "Problem 1" not in web.student("102").text("/work/quiz")
    assert marks(course)["mean_a"]["points"] == "1"


def test_late_work_is_taken_while_it_can_earn_something(course, web):
    course.crabs(DUE + "late_penalty = 0.5")
    ann = web.student().open()
    ann.save(mean_a="2", mean_b="9")
    ann.save(mean_b="")
    web.wait(hours=25)
    assert "lose 50% for each day" in ann.text("/work/quiz")
    ann.save(mean_a="7", mean_b="3")
    web.wait(seconds=1)
    ann.save(409, prior_a="0.4")
    found = marks(course)
    assert (found["mean_a"]["points"], found["mean_b"]["points"]) == ("1", "0.5")
    assert course.grades()["007"]["status"] == "review"


def test_the_time_limit_runs_from_the_start_and_nothing_shows_before(course, web):
    course.crabs(ONLINE + "time_limit = 10")
    ann = web.student()
    assert "Problem 1" not in ann.text("/work/quiz")
    ann.get("/work/quiz/sheet.pdf", 404)
    web.wait(hours=3)
    assert "Problem 1" in ann.post("/work/quiz/start")
    web.wait(minutes=10)
    ann.post("/work/quiz/start")
    ann.open().save(mean_a="2")
    web.wait(seconds=1)
    ann.save(409, mean_a="7")


def test_extra_minutes_move_the_limit_and_the_deadline_and_are_not_late(course, web):
    course.crabs(DUE + "time_limit = 60")
    for minutes in 20, 10:
        course.run("extend", "quiz.toml", "007", "--minutes", minutes)
    ann, jose = web.student(), web.student("102")
    for each in ann, jose:
        each.post("/work/quiz/start")
        each.open().save(mean_a="7")
    web.wait(minutes=90)
    ann.save(mean_a="2")
    jose.save(409, mean_a="2")
    web.wait(seconds=1)
    ann.save(409, mean_a="9")
    assert marks(course)["mean_a"]["verdict"] == "correct"
    assert course.grades()["007"]["days_late"] == "0"


def test_a_time_limit_is_real_time_when_the_clocks_change(course, web):
    course.crabs(ONLINE + "deadline = 2020-03-08 01:45:00")
    course.run("extend", "quiz.toml", "007", "--minutes", 120)
    assert "Due Sun 8 Mar 2020, 04:45 EDT" in web.student().text("/")


def test_only_a_later_extension_undoes_a_hand_in(course, web):
    course.crabs(DUE)
    course.run("extend", "quiz.toml", "007", "2020-03-03")
    ann = web.student().open()
    ann.post("/work/quiz/hand-in")
    ann.save(409, mean_a="2")
    course.run("extend", "quiz.toml", "007", "2020-03-04")
    ann.save(mean_a="2")


def test_release_shows_feedback_and_undo_hides_it(course, web):
    course.crabs(ONLINE)
    ann, jose = web.student().open(), web.student("102").open()
    ann.save(mean_a="2")
    jose.save(mean_a="2")
    number = re.search(r"undo quiz.toml (\d+)", course.run("release", "quiz.toml", "--force").stderr)[1]
    assert "released already" in course.run("release", "quiz.toml", "--force", status=1).stderr
    jose.save(409, mean_b="3")
    assert "1 of 12 points" in ann.text("/")
    assert "Correct 1 of 1 You wrote 2" in ann.text("/work/quiz")
    assert ann.get("/work/quiz/feedback.pdf").data.startswith(b"%PDF")
    assert "no answers of yours" in web.student("103").text("/work/quiz")
    course.run("undo", "quiz.toml", number)
    assert "Correct" not in ann.text("/work/quiz")
    jose.save(mean_b="3")
    course.run("extend", "quiz.toml", "007", "2999-01-01")
    ann.save(409, mean_b="3")  # She has seen the solution.


def test_release_before_the_deadline_must_be_meant(course, web):
    course.crabs(ONLINE + "deadline = 2999-01-01")
    ann = web.student().open()
    assert "add --force" in course.run("release", "quiz.toml", status=1).stderr
    ann.save(mean_a="2")
    course.run("release", "quiz.toml", "--force")
    ann.save(409, mean_a="7")


def test_an_extension_outlasts_the_release_and_holds_the_solution_back(course, web):
    course.crabs(DUE)
    course.run("extend", "quiz.toml", "007", "2020-03-05")
    ann = web.student().open()
    ann.save(mean_a="2")
    web.wait(days=1)
    course.run("release", "quiz.toml")
    assert "points" not in ann.text("/")
    ann.get("/work/quiz/feedback.pdf", 404)
    web.wait(days=1)
    ann.open().save(mean_b="3")
    ann.post("/work/quiz/hand-in")
    assert "2 of 12 points" in ann.text("/work/quiz")


def test_released_feedback_waits_for_a_classmate_with_the_same_numbers(course, web):
    course.crabs(DUE)
    jose = web.student("102").open()
    jose.save(mean_a="2")
    course.run("extend", "quiz.toml", "007", "2020-03-05")
    web.wait(days=1)
    course.run("release", "quiz.toml")
    assert "yours wait until Thu 5 Mar 2020" in jose.text("/work/quiz")
    jose.get("/work/quiz/feedback.pdf", 404)
    web.student().open().post("/work/quiz/hand-in")
    assert "1 of 12 points" in jose.text("/work/quiz")


def test_a_paper_exam_shows_only_its_released_feedback(course, web):
    course.crabs()
    course.run("grade", "quiz.toml", course.write("a.csv", "student,item,answer\n007,crabs.mean_a,2\n"))
    web.student().get("/work/quiz", 404)
    course.run("release", "quiz.toml")
    assert "1 of 12 points" in web.student().text("/work/quiz")
    assert "Problem" not in web.student("102").text("/work/quiz")
    web.student("102").get("/work/quiz/sheet.pdf", 404)


def test_a_regrade_can_be_asked_for_from_release_to_its_deadline(course, web):
    course.crabs(ONLINE + "regrade_deadline = 2020-03-03")
    ann = web.student().open()
    ann.save(mean_a="7")
    course.run("grade", "quiz.toml")

    def ask(status, item="crabs.mean_a", explanation="I misread the table"):
        return ann.post("/work/quiz/regrade", status, item=item, explanation=explanation)

    ask(400)
    course.run("release", "quiz.toml", "--force")
    ask(400, explanation=" ")
    ask(400, explanation="x" * 2001)
    ask(400, item="crabs.other")
    assert "You asked for a regrade: I misread the table" in ask(200)
    ask(400, explanation="And again")
    web.wait(days=2)
    ask(400, item="crabs.mean_b")
    assert "Ask for a regrade" not in ann.text("/work/quiz")
    course.run("grade", "quiz.toml")
    assert [row["text"] for row in course.rows("private/quiz/review.csv")] == ["I misread the table"]


def test_each_student_gets_their_own_sheet_even_after_enrolling_late(course, web, tmp_path):
    course.write(
        "quiz.toml", 'title = "Quiz"\nonline = true\n[[problem]]\nid = "lda-crabs"\nname = "crabs"\n'
    )
    first = web.student().get("/work/quiz").text
    course.run(
        "roster",
        course.write("roster.csv", (course / "roster.csv").read_text() + "105,Eve Ng,e@example.edu\n"),
    )
    eve = web.student("105").open()
    course.run("generate", "quiz.toml", "--format", "html", "--format", "pdf")
    for page, id in (first, "007"), (eve.get("/work/quiz").text, "105"):
        assert (
            re.search(r"(?s)<section.*</section>", page)[0]
            in (course / f"handouts/quiz/{id}.html").read_text()
        )
    download = course.write("download.pdf", eve.get("/work/quiz/sheet.pdf").data)
    assert "Eve Ng" in PdfReader(download).pages[0].extract_text()
    assert download.read_bytes() == (course / "handouts/quiz/105.pdf").read_bytes()


def test_a_version_is_kept_and_graded(course, web):
    course.crabs(ONLINE + "versions = 26")
    students = {id: web.student(id).open() for id in ("007", "102", "103", "104")}
    versions = {id: re.search(r"Version (\w)", each.text("/work/quiz"))[1] for id, each in students.items()}
    assert "Student ID" not in students["007"].text("/work/quiz")
    edit(course, "versions = 26", "versions = 2")
    for each in students.values():
        each.save(mean_a="2")
    course.run("grade", "quiz.toml")
    assert {id: (row["version"], row["points"]) for id, row in course.grades().items()} == {
        id: (version, "1") for id, version in versions.items()
    }


def test_answers_for_reissued_numbers_are_neither_taken_nor_shown(course, web):
    course.crabs(ONLINE)
    ann = web.student().open()
    ann.save(mean_a="2")
    course.run("reissue", "quiz.toml", "--all", "--force")
    assert ann.save(409, mean_b="3")["open"]
    assert ann.boxes() == {}


def test_merged_records_keep_their_work_and_their_clock(course, web):
    course.crabs(ONLINE + "time_limit = 10")
    alex = web.student("104")
    alex.post("/work/quiz/start")
    alex.open().save(mean_a="2")
    web.course.record.rows("UPDATE students SET merged_into = 3, standing = 'left' WHERE id = '104'")
    other = web.student("103")
    assert other.boxes() == alex.boxes() == {"crabs.mean_a": "2"}
    other.save(mean_b="3")
    web.wait(minutes=11)
    other.save(409, mean_a="7")
    course.run("grade", "quiz.toml")
    assert course.grades()["103"]["points"] == "2"


def test_edited_files_take_effect_and_broken_ones_stop_nothing(course, web):
    course.crabs(DUE)
    ann = web.student().open()
    web.wait(hours=2)
    ann.save(409, mean_a="2")
    edit(course, "2020-03-02 11", "2020-03-12 11")
    ann.save(mean_a="2")
    edit(course, "deadline", "dedline")
    edit(course, "timezone", "time zone", "course.toml")
    ann.open().save(mean_b="3")
    assert "Did you mean 'deadline'?" in web.instructor().text("/instructor")
    (course / "quiz.toml").unlink()
    ann.get("/work/quiz", 404)


def test_a_save_does_not_wait_for_a_command(course, web):
    course.crabs(ONLINE)
    ann = web.student().open()
    with web.course.taking_turns():
        web.course.record.rows("BEGIN")
        web.course.record.rows("SELECT * FROM submissions")
        ann.save(mean_a="2")
        web.course.record.rows("COMMIT")


def test_the_standing_for_the_term_counts_only_what_is_released(course, web):
    category = '[[category]]\nname = "Quizzes"\nweight = 1\nassessments = ["quiz"]'
    course.write("course.toml", f"letters = {{ A = 90, F = 0 }}\n{category}")
    course.crabs()
    course.grade("student,item,points\n007,1,11.4\n")
    assert "standing" not in web.student().text("/")
    course.run("release", "quiz.toml")
    assert "Your standing 95%, A" in web.student().text("/")
    assert "Your standing 0%, F" in web.student("102").text("/")


def test_while_a_key_is_being_mended_students_are_told_so(course, web):
    course.write("problems/halving.md", PROBLEM)
    course.write("quiz.toml", 'title = "Quiz"\nattempts = 2\n[[problem]]\nid = "halving"')
    course.run("generate", "quiz.toml", "--format", "html")
    ann = web.student().open()

    def send(action, **body):
        body["sheet"] = ann.state["sheet"]
        return ann.client.post(f"/work/quiz/{action}", json=body, headers={"X-Proof": ann.proof}).status_code

    def mend(text):
        course.write("problems/halving.md", text)
        web.site.files.notice_code()

    mend(mended := PROBLEM.replace("half + 1", "half + 22"))
    assert [send("save", edits={"halving.half": ["1", 1]}), send("check", problem="halving")] == [200, 200]
    ann.open()
    mend(PROBLEM)
    course.run("release", "quiz.toml", "--force")
    mend(mended)
    for page in "/work/quiz", "/work/quiz/feedback.pdf":
        assert "is correcting one of the problems" in ann.text(page, 409)
