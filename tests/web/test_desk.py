import html
import re

import pytest

from autograder import AutograderError, Decide, Exam
from autograder.course import links, team
from autograder.desk import Dealer
from autograder.issuing.simulation import simulate_class
from autograder.record.items import Item
from autograder.tables import write_csv
from tests.web.conftest import Visitor
from tests.web.desk_course import DESK, WHY, scan, set_up

ANSWERS = {
    "007": ["10", "11", r"As $\frac{1}{2} < 1$, <b>it</b> $\oops$ shrinks."],
    "102": ["12", "13", "It is halved."],
    "103": ["10", "5-Jun", "Because"],
    "104": ["10", "11", " Because"],
}


def at(key, item=WHY):
    return f"{DESK}/students/{key}/{item}"


def marker(web, name):
    return Visitor(web.app, links.link(web.course, team.add(web.course, name)))


def rubric_of(who, page):
    return re.findall(r'name="rubric" value="(\w+)"', who.get(page).text)


def undo(who, response):
    fields = dict(re.findall(r'name="(decisions|to)" value="([^"]*)"', response.text))
    data = {"proof": who.proof} | {name: html.unescape(value) for name, value in fields.items()}
    return who.client.post(DESK.replace("/desk", "/undo"), data=data, follow_redirects=True)


def send(who, page, **typed):
    form = who.form(page, page.partition("?")[0].rpartition("/")[2] + "".join(page.partition("?")[1:]))
    return who.client.post(form.pop("action"), data=form | typed, follow_redirects=True)


def marks(course, item=WHY, column="points"):
    """As a whole new run gives them."""
    course.run("grade", "quiz.toml")
    return [row[column] for (_, own), row in course.marks().items() if own == item]


@pytest.fixture
def tess(course, web):
    set_up(course, ANSWERS)
    return marker(web, "Tess")


def test_an_answer_stands_beside_its_key_without_a_name(tess):
    page = tess.get(at(1)).text
    assert "<mfrac>" in page and r"&lt;b&gt;it&lt;/b&gt; $\oops$ shrinks" in page
    assert "Ann" not in page and "Says that 20 is positive." in page
    assert re.search(r"Model answer</dt><dd><p>Since .*<math.*shrinks it to 10\.</p>", page)
    assert re.search(r"Key .*11.* From their earlier answers 13", tess.text(at(2, "halving.more")))
    assert "shrinks it to 12" in tess.text(at(2)) and "earlier answers" not in tess.text(at(1))
    lists = f"{DESK}/students", f"{DESK}/students/1", f"{DESK}/questions/{WHY}"
    assert not any("Ann" in tess.text(each) for each in lists)
    assert "Student 1" not in tess.text(f"{DESK}/students?q=Ann")
    tess.submit(at(1), "/names")
    assert all("Ann Lee (007)" in tess.text(each) for each in lists)


def test_a_mark_follows_its_rubric(course, tess):
    positive, factor, _ = rubric_of(tess, at(1))
    send(tess, at(1), rubric=[positive, factor], comment="Neat")
    tess.submit(at(2), "/rubric", worth="-0.25", words="Too *brief*")
    brief = rubric_of(tess, at(2))[-1]
    send(tess, at(2), rubric=[positive, brief])
    assert marks(course) == ["2", "0.75", "0", "0"]
    assert marks(course, column="feedback")[1] == "[+1] Says that 20 is positive. [−0.25] Too *brief*"
    stale = tess.form(at(2), f"/{positive}")
    assert "marks of 2 students" in tess.submit(at(1), f"/{positive}", worth="0.5", words="Knows the sign")
    assert "someone has changed" in tess.post(stale.pop("action"), 400, **stale, worth="1", words="Mine")
    assert marks(course) == ["1.5", "0.25", "0", "0"]
    tess.submit(at(1), f"/{brief}", remove="1")
    assert marks(course)[1] == "0.5"
    course.run("feedback", "quiz.toml", "--format", "html", "--format", "pdf")
    assert re.search(
        r"\+0.5.*Knows the sign.*Neat", (course / "private/quiz/feedback/007.html").read_text(), re.S
    )
    course.run("undo", "quiz.toml", 4, 5)
    assert marks(course)[:2] == ["2", "0.75"]
    assert "Points 3 points is not between" in tess.submit(at(1), "/rubric", 400, worth="3", words="x")
    assert "A new item" in tess.submit(at(1), "/rubric", 400, worth="1", words=r"$\oops$")


def test_deductions_alone_start_from_full_points(course, tess):
    tess.submit(at(1, "halving.half"), "/rubric", worth="−25%", words="No unit")
    send(tess, at(1, "halving.half"), rubric=rubric_of(tess, at(1, "halving.half")))
    assert marks(course, "halving.half") == ["0.75", "0", "1", "1"]


def test_a_comment_alone_leaves_the_mark_automatic_and_is_offered_again(course, tess):
    send(tess, at(2, "halving.half"), comment="Check your division.", reading="12")
    assert 'data-comment="Check your division."' in tess.get(at(1, "halving.half")).text
    assert marks(course, "halving.half", "verdict")[1] == "incorrect"
    assert marks(course, "halving.half", "feedback")[1].endswith(" Check your division.")


@pytest.mark.parametrize(("pinned", "expected"), [(True, ["2", "2"]), (False, ["2", "0"])])
def test_equal_answers_are_marked_once_only_for_the_same_question(course, web, pinned, expected):
    set_up(course, {"007": ["", "", "Because"], "102": ["", "", "Because "]}, pinned=pinned)
    assert len(course.cases()) == 2 - pinned
    send(web.instructor(), at(1), action="full", equals="on")
    assert marks(course) == expected


def test_equal_words_after_different_errors_are_not_one_answer(course, web):
    set_up(course, {"007": ["10", "", "Because"], "102": ["40", "", "Because"]})
    assert len(course.cases()) == 2 and "equal answer" not in web.instructor().text(at(1))


def test_of_two_markers_one_is_told_and_loses_nothing(course, web, tess):
    sam = marker(web, "Sam")
    assert [each.get(f"{DESK}/questions/{WHY}/next").request.path for each in (tess, sam)] == [at(1), at(2)]
    assert "Tess has this answer open too" in sam.text(at(1))
    form = sam.form(at(1), WHY) | {"points": "0.5", "comment": "Sam's words"}
    send(tess, at(1), points="1.5", comment="Tess's words")
    page = sam.client.post(form.pop("action"), data=form, follow_redirects=True)
    assert page.request.path == at(1) and "It now has 1.5 of 2, from Tess." in page.text
    assert 'value="0.5"' in page.text and 'value="Sam&#39;s words"' in page.text
    assert (marks(course)[0], marks(course, column="marked_by")[0]) == ("1.5", "Tess")
    assert "A marker can undo only their own" in sam.post(
        DESK.replace("/desk", "/undo"), 400, decisions="1-1"
    )


def test_a_hold_lapses(course, web, tess):
    now, exam = [0], Exam(web.course, "quiz.toml")
    dealer, (one, other) = Dealer(lambda: now[0]), team.members(web.course)
    assert dealer.deal(exam, one, Item(WHY), [1, 2, 3, 4], after=2, count=2) == [3, 1]
    assert dealer.deal(exam, other, Item(WHY), [1, 4]) == []
    now[0] = 301
    assert dealer.deal(exam, other, Item(WHY), [1, 4]) == [1]


def test_undo_returns_to_the_answer(course, tess):
    page = send(tess, at(3), action="full", equals="on")
    assert page.request.path == at(1) and "as for 1 equal answer" in page.text
    assert undo(tess, page).request.path == at(3)
    send(tess, at(3), points="25%")
    assert marks(course) == ["0", "0", "0.5", "0"]
    listed = tess.text(f"{DESK}/decisions")
    assert re.search(
        "Gave 25% of the points Undo.*Student 3 and others.*Gave 100% of the points undone", listed
    )
    assert "Tess last" in tess.text(DESK) and "3 of 4" in tess.text(DESK)


def test_bad_entries_stand_beside_their_box(course, web, tess):
    for page, typed, error in [
        (at(1), {"points": "7"}, "7 points is not between 0 and 2"),
        (at(1), {}, "be closed unmarked"),
        (at(3, "halving.more"), {"reading": "5-Jun"}, "be closed unmarked"),
        (at(3, "halving.more"), {"reading": "x y z"}, "be read either"),
    ]:
        response = send(tess, page, comment="Kept words", **typed)
        assert response.status_code == 400 and 'value="Kept words"' in response.text
        assert re.search(rf'aria-invalid="true"[^>]*>\s*<p class="error"[^>]*>[^<]*{error}', response.text)
    assert web.course.record.rows("SELECT count(*) FROM decisions") == [(0,)]


def test_what_a_picture_says_marks_it_and_the_later_steps(course, web):
    set_up(course, {"104": ["10", "11", ""]})
    for student, half in ("007", "72"), ("102", "?"), ("103", "14"):
        scan(course, student, {"halving.half": half, "halving.more": "13"}, ["halving.half"])
    tess, page = marker(web, "Tess"), at(1, "halving.half")
    picture = html.unescape(re.search(r'<img src="([^"]*)"', tess.get(page).text)[1])
    assert tess.get(picture).data.startswith(b"\x89PNG")
    web.student().get(picture, 403)
    assert send(tess, at(2, "halving.half"), reading="?").status_code == 400
    send(tess, page, reading="12")
    send(tess, at(2, "halving.half"), action="key", reading="?")
    send(tess, at(3, "halving.half"), reading="14", points="0.5")
    assert marks(course, "halving.half") == ["0", "1", "0.5", "1"]
    assert marks(course, "halving.more", "verdict") == ["follow-through", "incorrect", "incorrect", "correct"]


def test_a_grid_confirms_many_at_once_and_spares_what_changed(course, web):
    set_up(course, {"104": ["10", "11", ""]})
    for student in "007", "102", "103":
        scan(course, student, {"halving.half": "10"}, ["halving.half"])
    tess = marker(web, "Tess")
    shown = tess.get(f"{DESK}/questions/halving.half/grid")
    grid, chosen = shown.request.full_path, re.findall(r'name="chosen" value="([^"]*)" checked', shown.text)
    readings = {"reading-1": "10", "reading-2": "70", "reading-3": "10"}
    send(web.instructor(), at(3, "halving.half"), points="0.5", reading="10")
    refused = send(tess, grid, chosen=chosen, **readings)
    assert "changed for Student 3" in refused.text and refused.text.count(" checked") == 2
    assert "2 answers marked" in send(tess, grid, chosen=chosen[:2], **readings).text
    assert marks(course, "halving.half") == ["1", "0", "0.5", "1"]
    assert tess.text(f"{DESK}/decisions").count("Undo") == 2  # A heading, and the one action.


def test_a_dispute_is_upheld_by_more_points_and_refused_with_a_reason(course, tess):
    for student in "007", "102":
        course.run("dispute", "quiz.toml", student, "1a", "--reason", "I misread")
    assert "I misread" in tess.text(at(2, "halving.half"))
    assert "Tell the student why" in send(tess, at(1, "halving.half")).text
    send(tess, at(1, "halving.half"), comment="It has full points.")
    send(tess, at(2, "halving.half"), points="0.5")
    assert re.findall(r"upheld: (\w+)", course.run("history", "quiz.toml").stdout) == ["False", "True"]


def test_a_marker_only_marks(course, web, tess):
    course.run("extend", "quiz.toml", "007", "--minutes", 5, "--reason", "Private matter")
    assert "Private matter" not in tess.text(f"{DESK}/decisions")
    assert "Private matter" in web.instructor().text(f"{DESK}/decisions")
    assert "Only an instructor" in tess.post(DESK.replace("/desk", "/undo"), 400, decisions="1-1")
    assert "Quiz" in tess.text("/")
    with pytest.raises(AutograderError, match="Only an instructor"):
        Decide(Exam(web.course, "quiz.toml"), team.find(web.course, "Tess")).release()


def case_page(boss, words=""):
    return re.search(rf'href="({DESK}/cases/\w+)">{words}', boss.get(DESK).text)[1]


def test_late_work_shows_every_change_with_its_times_and_points(course, web):
    settings = "deadline = 2026-09-14\nlate_penalty = 0.25"
    set_up(course, {"007": ["9", "8", ""]}, settings=settings, dated="2026-09-14 10:00,")
    course.grade("Timestamp,student,1a,1b\n2026-09-15 09:30,007,10,11", "late.csv")
    boss = web.instructor()
    page = boss.text(address := case_page(boss))
    for part, early, late in ("1a", 9, 10), ("1b", 8, 11):
        assert f"{part} {early} Mon 14 Sep 2026, 10:00 EDT {late} Tue 15 Sep 2026, 09:30 EDT" in page
    assert (
        "late work: Ann Lee (007) goes from 0 to 1.5" in page
        and "penalty: Ann Lee (007) goes from 0 to 2" in page
    )
    assert marks(course, "halving.half") == ["0"]
    stale = boss.form(address, address[-8:])
    assert undo(boss, send(boss, address, action="use")).request.path == address
    assert "has changed since" in boss.post(stale.pop("action"), 400, **stale, action="waive")
    send(boss, address, action="waive")
    assert marks(course, "halving.half") == ["1"]


def test_a_row_that_would_replace_work_shows_that_first(course, web):
    set_up(course, {"007": ["10", "11", ""], "999": ["3", "11", ""], "998": ["10", "", ""]})
    boss = web.instructor()
    page = send(boss, case_page(boss), action="assign", student="007")
    assert page.status_code == 400 and "Ann Lee (007) goes from 2 to 1" in page.text
    assert marks(course, "halving.half") == ["1"]
    send(boss, page.request.path, action="assign", student="007",
         effect_seen=re.search(r'name="effect_seen" value="(\w+)"', page.text)[1])  # fmt: skip
    assert send(boss, case_page(boss, "A submission"), action="assign", student="102").status_code == 200
    assert marks(course, "halving.half") == ["0", "1"]


def test_the_report_links_to_the_sheets_that_it_flags_and_its_remedies_are_buttons(course, web):
    course.run("roster", course.write("class.csv", "id,name\n" + "\n".join(f"S{n},N{n}" for n in range(30))))
    course.write(
        "quiz.toml", 'title = "Quiz"\n[[problem]]\nid = "ols-simple"\n[[problem]]\nid = "confusion-rates"'
    )
    rows = [row for row in simulate_class(Exam(web.course, "quiz.toml")) if row[0] != "S1"]
    rows = [[id, item, "77" if item == "ols-simple.slope" else text] for id, item, text in rows]
    rows += [["S1", *row[1:]] for row in rows if row[0] == "S2"]
    course.grade(write_csv(["student", "item", "answer"], rows))
    boss, report = web.instructor(), DESK.replace("desk", "report")
    sheets = re.findall(r'href="([^"]*)">The sheet of (N\d+)', boss.get(report).text)
    assert [name for _, name in sheets] == ["N1", "N2"] and "Problem 2." in boss.text(sheets[0][0])
    assert "autograder" not in boss.text(report)
    assert "ols-simple.slope no longer counts. Undo" in boss.submit(report, "slope/drop", reason="Unclear")
    assert set(marks(course, "ols-simple.slope", "verdict")) == {"dropped"}


@pytest.mark.parametrize("version", ["", "B"])
def test_a_student_without_work_is_marked_on_a_blank_sheet(course, web, version):
    set_up(course, {}, settings="versions = 2" * bool(version))
    boss, typed = web.instructor(), {"student": "José Núñez", "version": version}
    assert "counts 0 until" in boss.submit(f"{DESK}/students", "/students", **typed)
    boss.submit(f"{DESK}/decisions", "/undo", decisions="1-1")
    course.run("grade", "quiz.toml")
    assert course.grades()["102"]["status"] == "missing"
    boss.submit(f"{DESK}/students", "/students", **typed)
    boss.submit(f"{DESK}/students/2/{WHY}", WHY, points="1.5")
    course.run("grade", "quiz.toml")
    grade = course.grades()["102"]
    assert (grade["status"], grade["points"], grade.get("version", "")) == ("graded", "1.5", version)


def test_a_blank_sheet_is_not_for_a_student_who_has_work(course, web):
    set_up(course, {"007": ["10", "11", ""]})
    with pytest.raises(AutograderError, match="has work in quiz already"):
        Decide(Exam(web.course, "quiz.toml")).start_blank_sheet("007")


def test_a_blank_sheet_can_be_the_first_work_of_an_assessment(course, web):
    course.crabs()
    Decide(Exam(web.course, "quiz.toml")).start_blank_sheet("007")
    course.run("grade", "quiz.toml")
    assert [course.grades()[id]["status"] for id in ("007", "102")] == ["graded", "missing"]
