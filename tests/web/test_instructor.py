import re

import pytest

QUIZ = "/instructor/assessments/quiz"
ANSWER = f"{QUIZ}/desk/students/1/crabs.mean_a"


@pytest.fixture
def boss(course, web):
    """Ann has handed in and José is working. Both wrote something that can't be read."""
    course.crabs("online = true\ndeadline = 2020-03-02 11:00:00")
    ann, jose = web.student().open(), web.student("102").open()
    for each in ann, jose:
        each.save(mean_a="2 or so, I think", mean_b="3")
    ann.post("/work/quiz/hand-in")
    return web.instructor()


def test_it_shows_who_has_handed_in(web, boss):
    page = boss.text(QUIZ)
    assert "2 not started 1 handed in 1 working" in page
    assert "José Núñez 102 Working 2 of" in page
    assert "3 students can still answer" in page
    web.wait(hours=2)
    assert "José Núñez 102 Ended without handing in" in boss.text(QUIZ)
    assert re.search("Quiz .* To be marked", boss.text("/"))


def test_release_and_a_dispute(course, web, boss):
    assert "1 case awaits review" in boss.submit(QUIZ, "/release", 400)
    assert "The marks are released." in boss.submit(QUIZ, "/release", force="on")
    boss.submit(ANSWER, "mean_a", equals="on", points="0")
    ann = web.student()
    ann.post("/work/quiz/regrade", item="crabs.mean_a", explanation="I meant 2")
    assert re.search("2 or so.*I meant 2", boss.text(ANSWER))
    boss.submit(ANSWER, "mean_a", points="1", comment="So you did.")
    assert "2 of 12 points Your request about 1c was upheld. So you did." in ann.text("/work/quiz")
    assert "2 of 12 points" in boss.text(f"{QUIZ}/students/1")
    boss.post(f"{QUIZ}/undo", decisions="1-1")
    assert "of 12" not in ann.text("/work/quiz")


def test_an_extension_is_granted_once_and_withdrawn(web, boss):
    jose = web.student("102").open()
    web.wait(hours=2)
    jose.save(409, edited=9, prior_a="0.4")
    for typed, error in [
        ({"student": "Nobody", "minutes": "5"}, "Student's name or id No"),
        ({"minutes": "-5"}, "Extra minutes Give the extra time"),
        ({}, "New deadline Give the new deadline"),
        ({"until": "soon"}, "soon"),
        ({"until": "2020-03-02T11:30"}, "New deadline 2020-03-02 11:30 is in the past"),
    ]:
        assert error in boss.submit(QUIZ, "/extend", 400, **{"student": "102"} | typed)
    form = boss.form(QUIZ, "/extend") | {"student": "José Núñez (102)", "until": "2020-03-03T09:30"}
    pages = [boss.post(f"{QUIZ}/extend", **form) for _ in range(2)]
    assert all(
        "has an extension." in page and page.count("Until Tue 3 Mar 2020, 09:30") == 1 for page in pages
    )
    jose.save(prior_a="0.4")
    assert "until 2020-03-03 09:30 already" in boss.submit(
        QUIZ, "/extend", 400, student="102", until="2020-03-03T09:00"
    )
    assert "Nobody has an extension" in boss.submit(QUIZ, "/undo", decisions="1-1")
    jose.save(409, prior_a="0.5")


def test_an_extension_never_takes_time_away(course, web):
    course.crabs("online = true")
    ann = web.student().open()
    assert (
        "would lock Ann Lee (007) out"
        in course.run("extend", "quiz.toml", "007", "2020-03-01", status=1).stderr
    )
    web.instructor().submit(QUIZ, "/extend", student="007", until="2020-03-03T09:00")
    web.wait(days=2)
    ann.save(prior_a="0.4")
    course.crabs("online = true\ndeadline = 2020-03-09")
    ann.save(prior_a="0.5")
    assert "has until 2020-03-09" in course.run("extend", "quiz.toml", "102", "2020-03-08", status=1).stderr


def test_the_students_are_searched_filtered_and_sorted(boss):
    boss.post(f"{QUIZ}/mark")

    def listed(query):
        return re.findall(r"<small>(\d+)</small>", boss.get(f"{QUIZ}?{query}").text)

    assert listed("q=JOSÉ") == listed("show=working") == ["102"]
    assert listed("show=review") == listed("sort=-points")[:2] == ["007", "102"]
    assert listed("sort=odd&page=9") == ["007", "102", "103", "104"]


def test_notices_name_the_pages_own_controls(course, boss):
    assert "press “Mark now”" in boss.text(f"{QUIZ}/report")
    export = "Student,ID,SIS User ID,SIS Login ID,Quiz (7)\nPoints Possible,,,,10\nAnn Lee,41,007,ann,\n"
    course.run("roster", course.write("canvas.csv", export), "--add")
    boss.post(f"{QUIZ}/mark")
    assert "Review them" in boss.text(f"{QUIZ}/report")
    course.run("excuse", "quiz.toml", "104")
    form = {"assessment": "quiz", "to": "canvas"}
    pages = {
        "Decide them under “Marking”. To go on with the marks as they stand, tick": (400, form),
        "Choose “Scale the points” to convert the marks. Choose “Keep": (400, form | {"force": "on"}),
        "The marks are scaled": (200, form | {"force": "on", "points": "scale"}),
        "To fill another, name it under “Columns in the LMS”": (200, form | {"force": "on", "to": "moodle"}),
    }
    for notice, (status, choices) in pages.items():
        page = boss.submit("/instructor/grades", "/gradebook", status, **choices)
        assert notice in page
        assert "--" not in page
    assert "undone already" in boss.post(f"{QUIZ}/undo", 400, decisions="99-99")


def test_each_sort_of_late_case_offers_what_settles_it(course, web):
    course.crabs("late_penalty = 0.5")
    course.run("roster", course.write("c.csv", "Student,ID,SIS User ID,SIS Login ID\nAnn Lee,41,007,ann\n"))
    course.grade("student,1a\n007,0.1\n")
    course.write("in/leeann_LATE_41_900_a.txt", "1a: 0.4")
    course.run("grade", "quiz.toml", "in")
    boss = web.instructor()
    page = boss.text(case := f"{QUIZ}/desk/cases/{course.cases()[0]['id']}")
    assert "gives no time" in page and "changes answers that were on time" in page
    boss.post(case, **boss.form(case, case) | {"action": "dismiss"})
    boss.post(f"{QUIZ}/mark")
    assert (course.points()["007"], course.cases()) == ("0", [])
    course.run("late", "quiz.toml", "007", "--use")
    assert (course.points()["007"], course.cases()) == ("0.5", [])


def test_the_report_and_the_gradebook_are_those_of_the_commands(course, boss):
    boss.get(f"{QUIZ}/report.html", 400)
    boss.post(f"{QUIZ}/mark")
    assert boss.get(f"{QUIZ}/report.html").data == (course / "private/quiz/report.html").read_bytes()
    refused = boss.submit("/instructor/grades", "/gradebook", 400, assessment="quiz", to="xlsx")
    assert "Write the gradebook In quiz, 1 case awaits review" in refused
    page = boss.post("/instructor/gradebook", assessment="quiz", to="xlsx", force="on")
    assert "Download quiz/gradebook.xlsx" in page
    download = boss.get("/instructor/gradebook/quiz/gradebook.xlsx").data
    assert download == (course / "private/quiz/gradebook.xlsx").read_bytes()
    course.write("gradebook.csv", "outside private/")
    for other in "quiz/grades.csv", "%2e%2e/gradebook.csv":
        boss.get(f"/instructor/gradebook/{other}", 404)


def test_a_misfit_is_marked_on_the_sheet_that_fits_with_one_button(course, web):
    quiz = 'title = "Quiz"\nversions = 2\nproblem = [{ id = "ols-sums" }, { id = "lda-priors" }]'
    course.run("solutions", course.write("quiz.toml", quiz), "--format", "html")
    key = [row for row in course.rows("private/quiz/key.csv") if row["version"] == "B"]
    course.grade(
        "student,version,item,answer\n" + "".join(f'007,A,{r["item"]},"{r["answer"]}"\n' for r in key)
    )
    course.write("quiz.toml", quiz.replace('"ols-sums"', '"ols-sums", name = "sums"'))
    boss = web.instructor()
    case = f"{QUIZ}/desk/cases/{course.cases()[0]['id']}"
    assert "fit version B" in boss.text(case)
    assert re.search(r"sheet that fits: Ann Lee \(007\) goes from", boss.text(case))
    boss.post(case, **boss.form(case, case) | {"action": "fitting"})
    boss.post(f"{QUIZ}/mark")
    assert course.grades()["007"]["percent"] == "100"
