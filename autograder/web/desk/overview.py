"""The desk's lists: assessments, questions, answers, students and decisions."""

from flask import request
from werkzeug import Response

from autograder.desk import audit, progress
from autograder.desk.history import describe
from autograder.grading import is_graded
from autograder.grading.deciding.decide import MARKING
from autograder.grading.freshness import newer_than_marks
from autograder.record import cases, current, deciders, decisions, printed, waiting
from autograder.web import forms
from autograder.web.caller import caller
from autograder.web.deciding import exam_named, marking_state
from autograder.web.desk.frame import (
    DESK,
    NAMES_COOKIE,
    called,
    dealer,
    item_named,
    marker,
    may_decide,
    page,
    pages,
    shows_names,
)
from autograder.web.guard import for_markers
from autograder.web.listing import Listing


@pages.get("/marking")
@for_markers
def home() -> bytes:
    me = caller()
    exams = me.exams().values()
    return me.page(
        "desk/home.html",
        rows=[(each, cases.count(each.record, each.key)) for each in exams if is_graded(each)],
    )


@pages.post("/marking/names")
@for_markers
def names() -> Response:
    """The choice lasts until the browser is closed."""
    response, path = (
        forms.done(f"Names are {'hidden' if shows_names() else 'shown'}."),
        request.script_root or "/",
    )
    if shows_names():
        response.delete_cookie(NAMES_COOKIE, path=path)
    else:
        response.set_cookie(NAMES_COOKIE, "1", path=path, httponly=True, samesite="Lax")
    return response


@pages.get(DESK)
@for_markers
def overview(name: str) -> bytes:
    exam = exam_named(name)
    questions = progress.questions(exam)
    left = next((each for each in questions if each.item == request.args.get("left")), None)
    others = waiting.other_cases(exam.record, exam.key)
    return page(
        "overview.html",
        exam,
        questions=questions,
        tally=audit.tally(exam) if printed.any_pages(exam.record, exam.key) else None,
        left=left,
        holders=dealer().holders(exam, marker(), left.item) if left else {},
        cases=list(filter(may_decide, others)),
        for_instructors=sum(not may_decide(each) for each in others),
        markers=deciders.answers_marked(exam.record, exam.key),
        is_graded=is_graded(exam),
        newer=newer_than_marks(exam) if is_graded(exam) else [],
        **marking_state(name),
    )


@pages.get(f"{DESK}/questions/<item>")
@for_markers
def question(name: str, item: str) -> bytes:
    exam, shown = exam_named(name), request.args.get("show", "")
    found, students = item_named(exam, item), exam.course.directory().students
    left, rows = (
        set(waiting.students(exam.record, exam.key, found)),
        current.rows_of(exam.record, exam.key, found),
    )
    listed = [row for row in rows if shown in ("", "waiting" if row.student in left else row.verdict)]
    orders = {
        "answer": lambda row: row.answer.casefold(),
        "points": lambda row: float(row.points),
        "marker": lambda row: row.marker,
    }
    return page(
        "question.html",
        exam,
        question=progress.Question(found, progress.label(exam, found), len(rows), len(left)),
        listing=Listing(
            listed, lambda row: f"{called(students[row.student])} {row.answer} {row.marker}", orders
        ),
        verdicts=sorted({row.verdict for row in rows if row.student not in left}),
        shown=shown,
        left=left,
        students=students,
    )


@pages.get(f"{DESK}/students")
@for_markers
def students(name: str) -> bytes:
    exam, shown = exam_named(name), request.args.get("show", "")
    everyone, left = exam.course.directory().students, waiting.by_student(exam.record, exam.key)
    rows = [
        (everyone[key], total, left.get(key, 0))
        for key, total in current.totals(exam.record, exam.key).items()
        if total.points is not None and (key in left or not shown)
    ]
    orders = {"points": lambda row: float(row[1].points), "waiting": lambda row: row[2]}
    return page("students.html", exam, listing=Listing(rows, lambda row: called(row[0]), orders), shown=shown)


@pages.get(f"{DESK}/decisions")
@for_markers
def history(name: str) -> bytes:
    """A marker sees only what markers can decide, since the reason for an extension is private."""
    me, exam, author = caller(), exam_named(name), request.args.get("by", "")
    everyone, kinds = exam.course.directory().students, {each.kind for each in MARKING}
    actions = [
        each for each in deciders.actions(exam.record, exam.key) if me.is_instructor or each.kind in kinds
    ]

    def words(action: deciders.Action) -> str:
        student = called(everyone[action.student]) if action.student else ""
        return f"{action.kind} {student} {action.item} {action.reason}"

    listing = Listing((each for each in actions if author in ("", each.author)), words, {})
    made = decisions.with_keys(exam.record, [each.first for each in listing.rows])
    return page(
        "decisions.html",
        exam,
        listing=listing,
        described={each.key: describe(exam, each) for each in made},
        authors=sorted({each.author for each in actions}),
        author=author,
        students=everyone,
    )
