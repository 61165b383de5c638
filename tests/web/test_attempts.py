"""Homework with attempts, through the pages and the commands."""

import html
import json
import re

import pytest

from autograder import Exam, grade, recorded
from autograder.grading.grader import Grader

HALVES = """\
# Halves

```{python}
n = rng.integers(1001, 9000) * 2 + 1
```

The count is << n >>.

## Halve it.

```{python}
half = step(n / 2, Number(decimals=1))
doubles = mistake(2 * n, "You doubled it.")
forgets = mistake(n, "You should have got << half >>.")
```

Divide to get << half >>.

Hint: Think of sharing.

Hint: It is << half >>.

## Add ten.

```{python}
more = step(half + 10, Number(decimals=1))
```

Add.
"""
CHOICE = """
## Which colour is the sky?

- [x] Blue
- [ ] Green
- [ ] Brown

Look up.
"""
WRITTEN = """
## Why?

```{python}
why = step("The model answer.", Written())
```

Think.
"""


def homework(course, settings="attempts = 3", more="", given=""):
    course.write("problems/halves.md", HALVES + more)
    course.write(
        "quiz.toml", f'title = "Quiz"\n{settings}\n[[problem]]\nid = "halves"\nname = "crabs"\n{given}'
    )
    course.run("generate", "quiz.toml", "--format", "html")
    course.run("grade", "quiz.toml")


class Solver:
    def __init__(self, web, id="007"):
        self.visitor = web.student(id)
        self.open()

    def open(self):
        self.page = self.visitor.get("/work/quiz").text
        self.visitor.open()
        self.n = int(re.search(r"The count is \D*(\d+)", self.page)[1])
        self.half, self.more = str(self.n / 2), str(self.n / 2 + 10)

    def press(self, action, status=200, **more):
        body = {"sheet": self.visitor.state["sheet"], "problem": "crabs", **more}
        response = self.visitor.client.post(
            f"/work/quiz/{action}", json=body, headers={"X-Proof": self.visitor.proof}
        )
        assert response.status_code == status, response.text
        return response.json

    def check(self, giving_up=False, **answers):
        """The panel's words, after any refusal."""
        self.visitor.save(**answers)
        self.news = self.press("check", giving_up=giving_up)
        text = f"{self.news.get('refusal', '')} {self.news['problems']['crabs']['html']}"
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", text)).split())

    def restart(self):
        self.press("restart")
        self.open()

    def option(self, words):
        return re.search(rf"\((\w)\) {words}", self.page)[1]

    @property
    def choice(self):
        return re.search(r'type="radio" name="crabs\.(\w+)"', self.page)[1]


def stored(web, id="007"):
    """The grade on record, which must be what marking everything anew gives."""
    exam = Exam(web.course, "quiz.toml")
    [found], [anew] = (
        [g for s, g in each.items() if s.id == id] for each in (recorded(exam)[0], grade(exam).grades)
    )
    assert found._replace(moves=[]) == anew._replace(moves=[])
    return found


@pytest.fixture
def same_numbers(monkeypatch):
    """It must come before the course, whose secret it fixes."""
    monkeypatch.setattr("secrets.token_bytes", bytes)


def test_a_check_names_the_mistake_and_what_follows_from_it(course, web):
    homework(course)
    ann = Solver(web)
    told = ann.check(half=str(2 * ann.n), more=str(2 * ann.n + 10))
    assert re.search(
        r"1 of 2 points.*A mistake. You doubled it.*Follows from your slip in \(a\).*2 tries left", told
    )
    assert stored(web).points == 1
    told = ann.check(half=ann.half, more=ann.more)
    assert "2 of 2 points" in told and "This problem is finished" in told
    assert "Divide to get" in ann.visitor.text("/work/quiz/solution/crabs")
    assert "So far: 2 of 2 points" in ann.visitor.text("/")
    assert course.run("history", "quiz.toml", "007").stdout.count("crabs checked online") == 2


def test_no_key_reaches_the_browser_until_the_problem_is_finished(course, web):
    homework(course)
    ann = Solver(web)
    assert "A mistake." in ann.check(half=str(ann.n), more="1")
    news = json.dumps(ann.news)
    ann.open()
    assert "Think of sharing" in ann.page
    for sent in news, ann.page, ann.visitor.get("/work/quiz/solution/crabs").text:
        assert ann.half not in sent and ann.more not in sent and "Divide to get" not in sent
    ann.check(giving_up=True)
    assert f"You should have got {ann.half}" in ann.visitor.text("/work/quiz/solution/crabs")


def test_blank_unreadable_right_and_repeated_answers_use_up_nothing(course, web):
    homework(course, "attempts = 2")
    ann = Solver(web)
    assert re.search("Answer at least one part.*2 tries left", ann.check(half=" "))
    assert re.search(r"\(b\) can't be read.*2 tries left", ann.check(half="1", more="1 or 2"))
    assert re.search("Correct.*2 tries left", ann.check(half=ann.half, more=""))
    assert "1 try left" in ann.check(more="5")
    assert re.search("checked these answers already.*1 try left", ann.check(more="5"))
    assert "finished" in ann.check(more="6")
    assert "This problem is finished" in ann.check(more=ann.more)
    assert ann.visitor.boxes()["crabs.more"] == "6"
    assert stored(web).points == 1


def test_the_best_attempt_counts_after_its_penalty(course, web):
    homework(course, 'attempts = "unlimited"\nattempt_penalty = 0.2')
    ann = Solver(web)
    assert "next attempt loses 20%" in ann.check(half=ann.half, more="1")
    assert "Your best, which counts: 1 of 2" in ann.check(half="3", more="4")
    assert [mark.answer for mark in stored(web).marks] == [ann.half, "1"]
    ann.check(half=ann.half, more=ann.more)
    assert float(stored(web).points) == 1.2
    assert "attempt 3, which costs 40%" in course.marks()["007", "crabs.half"]["feedback"]


def test_unchecked_answers_count_but_no_page_tells_whether_they_are_right(course, web):
    homework(course)
    ann = Solver(web)
    ann.check(half=ann.half)
    before = ann.visitor.open().state["problems"]
    ann.visitor.save(more=ann.more)
    course.run("grade", "quiz.toml")
    assert (stored(web).points, stored(web).checked_points) == (2, 1)
    assert ann.visitor.open().state["problems"] == before
    assert "So far: 1 of 2" in ann.visitor.text("/")


def test_trying_each_option_earns_one_guess_even_with_new_numbers(course, web):
    homework(course, 'attempts = "unlimited"\nnew_numbers = true', CHOICE)
    ann = Solver(web)
    for colour in "Green", "Brown":
        ann.check(**{ann.choice: ann.option(colour)})
    assert re.search("0 of 3.*Correct. A choice earns no more", ann.check(**{ann.choice: ann.option("Blue")}))
    ann.check(giving_up=True)
    ann.restart()
    assert "0 of 3" in ann.check(**{ann.choice: ann.option("Blue")})
    assert "3 of 3" in ann.check(half=ann.half, more=ann.more)


def test_new_numbers_keep_the_best_attempt_for_feedback_disputes_and_marks(course, web):
    homework(course, "attempts = 1\nnew_numbers = true")
    ann = Solver(web)
    ann.press("restart", 409)
    first = ann.n
    ann.check(half=ann.half, more="1")
    old_sheet = ann.visitor.state["sheet"]
    ann.restart()
    ann.press("restart", 409, sheet=old_sheet)  # A double click.
    assert ann.n != first and ann.visitor.boxes() == {}
    assert "Your best, which counts: 1 of 2" in ann.check(half="1", more="2")
    assert stored(web).points == 1
    course.run("release", "quiz.toml", "--force")
    assert f"The count is {first}" in ann.visitor.text("/work/quiz")
    ann.visitor.post("/work/quiz/regrade", item="crabs.more", explanation="A slip of the pen.")
    course.run("settle", "quiz.toml", course.cases()[0]["id"], "--uphold", "--points", "1", "--reason", "Yes")
    assert (stored(web).points, course.cases()) == (2, [])
    course.run("report", "quiz.toml")


def test_a_reissue_ends_the_attempts_on_the_old_numbers(course, web):
    homework(course)
    ann = Solver(web)
    ann.check(half=ann.half, more=ann.more)
    course.run("reissue", "quiz.toml", "--all", "--force")
    ann.open()
    assert "2 tries left" in ann.check(half="1")
    assert stored(web).points == 0


@pytest.mark.parametrize(("settings", "given"), [("versions = 1", ""), ("", "given = { n = 3001 }")])
def test_the_solution_waits_for_those_with_the_same_numbers(course, web, settings, given):
    homework(course, f"attempts = 1\n{settings}", given=given)
    ann, jose, alex = (Solver(web, id) for id in ("007", "102", "103"))
    for each in ann, jose, alex:
        each.check(half=str(each.n))
    assert ann.half not in json.dumps(ann.news)
    assert "its solution waits" in ann.visitor.text("/work/quiz/solution/crabs")
    web.student("104").open().post("/work/quiz/hand-in")
    assert "Divide to get" in ann.visitor.text("/work/quiz/solution/crabs")


def test_a_written_part_stays_open_and_keeps_its_model_answer(course, web):
    homework(course, "attempts = 1\nnew_numbers = true", WRITTEN)
    ann = Solver(web)
    assert "new numbers" not in ann.check(half=ann.half, more=ann.more)
    solution = ann.visitor.text("/work/quiz/solution/crabs")
    assert "Divide to get" in solution and "The model answer" not in solution
    ann.visitor.save(why="Because.")
    course.run("grade", "quiz.toml")
    course.run("mark", "quiz.toml", "1", "--case", course.cases()[0]["id"], "--reason", "Good")
    assert stored(web).points == 3


def test_a_late_attempt_counts_if_it_is_better_after_the_penalty(course, web):
    homework(course, "attempts = 3\ndeadline = 2020-03-02 11:00:00\nlate_penalty = 0.25")
    ann = Solver(web)
    ann.check(half=ann.half, more="1")
    web.wait(hours=2)
    assert "1.75 of 2" in ann.check(more=ann.more)
    assert (stored(web).status, stored(web).days_late) == ("graded", 1)
    course.run("late", "quiz.toml", "007", "--days", "0")
    assert stored(web).points == 2


def test_a_table_that_comes_after_the_solution_is_a_case_and_earns_nothing(course, web):
    homework(course, "attempts = 1")
    ann = Solver(web)
    ann.check(half="1")
    course.grade(f"student,1a,1b\n007,{ann.half},{ann.more}\n")
    assert (course.points()["007"], course.cases()[0]["kind"]) == ("0", "outdated")


def test_a_check_is_of_its_own_answers_whatever_else_is_on_record(course, web):
    homework(course)
    ann = Solver(web)
    course.grade(f"student,1b\n007,{ann.more}\n")
    ann.visitor.save(half="1")
    web.wait(minutes=9)
    assert "0 of 2" in ann.check()
    web.wait(minutes=-5)  # The server's clock is set back.
    assert "Your last check: 1 of 2" in ann.check(half=ann.half)


def test_a_mended_key_moves_the_best_attempt_only_once_it_is_accepted(course, web):
    homework(course)
    ann = Solver(web)
    ann.check(half=ann.half, more="1")
    ann.check(more=str(ann.n / 2 + 20))
    course.write("problems/halves.md", HALVES.replace("half + 10", "half + 20"))
    assert "Changed code moves 1 recorded mark" in course.run("grade", "quiz.toml", status=1).stderr
    course.run("grade", "quiz.toml", "--accept-changes")
    assert course.points()["007"] == "2"


def test_checking_a_classmates_answers_earns_no_follow_through(same_numbers, course, web):
    course.write("quiz.toml", 'title = "Quiz"\nattempts = 3\n[[problem]]\nid = "lda-crabs"\nname = "crabs"')
    course.run("solutions", "quiz.toml", "--format", "html")
    course.run("grade", "quiz.toml")
    keys = {
        (row["student"], row["item"].partition(".")[2]): row["answer"]
        for row in course.rows("private/quiz/key.csv")
    }
    ann = web.student().open()
    ann.save(**{step: text for (who, step), text in keys.items() if who == "102"})
    ann.client.post(
        "/work/quiz/check",
        json={"sheet": ann.state["sheet"], "problem": "crabs"},
        headers={"X-Proof": ann.proof},
    )
    followed = [mark for mark in stored(web).marks if mark.verdict == "follow-through"]
    assert followed and not any(mark.points for mark in followed)
    assert stored(web).checked_points == stored(web).points
    assert [case["kind"] for case in course.cases()] == ["misfit"]
    ann.save(**{step: text for (who, step), text in keys.items() if who == "007"})
    ann.client.post(
        "/work/quiz/check",
        json={"sheet": ann.state["sheet"], "problem": "crabs"},
        headers={"X-Proof": ann.proof},
    )
    assert (stored(web).points, course.cases()) == (12, [])


def test_an_exam_has_no_checks_and_no_hints(course, web):
    homework(course, "online = true")
    ann = Solver(web)
    ann.visitor.save(half=ann.half)
    assert "Think of sharing" not in ann.page and ann.visitor.state["problems"] == {}
    body = {"sheet": ann.visitor.state["sheet"], "problem": "crabs"}
    for action in "check", "restart":
        assert ann.press(action, 404, **body) is None
    ann.visitor.get("/work/quiz/solution/crabs", 404)


def test_the_instructor_sees_where_the_class_is_stuck(course, web):
    homework(course)
    staff, ann, jose = web.instructor(), Solver(web), Solver(web, "102")
    assert "Nobody has checked" in staff.text("/instructor/assessments/quiz/progress")
    for each in ann, jose:
        each.check(half=str(2 * each.n), more=str(2 * each.n + 10))
    assert "2 stuck Halves (a)" in staff.text("/instructor/assessments/quiz/progress")
    ann.check(half=ann.half, more=ann.more)
    page = staff.text("/instructor/assessments/quiz/progress")
    assert "1 stuck Halves (a) Halve it. 1 now, 2 so far You doubled it. Who José Núñez (102)" in page
    assert "2 started · 1 solved" in page
    ann.visitor.get("/instructor/assessments/quiz/progress", 403)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("attempts = 0", "a number of tries"),
        ("attempts = true", "a number of tries"),
        ("attempt_penalty = 0.1", "needs attempts"),
        ("attempts = 2\nnew_numbers = true\nversions = 2", "Take out versions"),
    ],
)
def test_settings_that_make_no_sense_are_refused(course, settings, message):
    course.write("quiz.toml", f'title = "Quiz"\n{settings}\n[[problem]]\nid = "knn"')
    assert message in course.run("generate", "quiz.toml", status=1).stderr


def mark_by_hand(course, item, points):
    course.run("mark", "quiz.toml", points, "--student", "007", "--item", item, "--reason", "Sound")


def test_an_attempt_stays_the_best_through_its_mark_by_hand(course, web):
    homework(course, "attempts = 3\nattempt_penalty = 0.25")
    ann = Solver(web)
    ann.check(half=ann.half, more="1")
    mark_by_hand(course, "crabs.more", "100%")
    ann.check(half=ann.half, more=ann.more)
    assert (stored(web).points, course.cases()) == (2, [])


def test_a_mark_by_hand_goes_to_the_best_attempt_on_earlier_numbers(course, web):
    homework(course, "attempts = 1\nnew_numbers = true")
    ann = Solver(web)
    ann.check(half=ann.half, more="1")
    ann.restart()
    ann.check(half="1", more="1")
    mark_by_hand(course, "crabs.more", "0.5")
    assert stored(web).points == 1.5


def test_a_check_of_another_problem_is_no_attempt_at_this_one(course, web):
    homework(
        course, "attempts = 3\nattempt_penalty = 0.25", given='[[problem]]\nid = "halves"\nname = "other"'
    )
    ann = Solver(web)
    ann.check(half="1")
    edits = {"other.half": ["1", 1]}
    ann.press("save", edits=edits)
    ann.press("check", problem="other")
    ann.check(half=ann.half, more=ann.more)
    assert stored(web).points == 1.5


def test_what_was_saved_is_another_attempt_only_if_it_differs_from_the_last_check(course, web):
    def attempts():
        outcome = Grader(Exam(web.course, "quiz.toml")).outcome_of(web.course.directory().find("007"))
        return [(each.number, bool(each.check)) for each in outcome.attempts["crabs"]]

    homework(course, "attempts = 3\nnew_numbers = true")
    ann = Solver(web)
    ann.check(half="1")
    ann.visitor.save(half="1")
    assert attempts() == [(1, True)]
    ann.check(giving_up=True)
    ann.restart()
    ann.visitor.save(half="1")
    assert attempts()[-1] == (2, False)
