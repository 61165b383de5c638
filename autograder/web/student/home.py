"""A student's assessments, and their standing for the term."""

from autograder.gradebook.term_grades import share_of, term_grade
from autograder.rendering import show_score
from autograder.web.caller import caller
from autograder.web.marks import grade_of
from autograder.web.sitting import Phase, Sitting
from autograder.web.student.feedback import released_grade
from autograder.web.student.finding import pages, sitting_of


@pages.get("/")
def home() -> bytes:
    me = caller()
    sittings = {served.name: sitting_of(served) for served in me.site.files.all()}
    shown = {name: sitting for name, sitting in sittings.items() if sitting.phase is not Phase.HIDDEN}
    grades = {name: grade for name, each in shown.items() if (grade := released_grade(name, each))}
    shares = {
        name: share for name, grade in grades.items() if (share := share_of(grade, is_due=True)) is not None
    }
    return me.page(
        "home.html",
        term=term_grade(me.course.settings, shares),
        sittings=shown,
        scores={
            name: show_score(g.points, g.max_points) for name, g in grades.items() if g.points is not None
        },
        so_far={name: score_so_far(each) for name, each in shown.items() if name not in grades},
        practice=bool(me.course.settings.practice),
    )


def score_so_far(sitting: Sitting) -> str:
    """What the student's checks have earned, or nothing."""
    grade = grade_of(sitting.exam, sitting.student) if sitting.checks else None
    return (
        show_score(points, grade.max_points) if grade and (points := grade.checked_points) is not None else ""
    )
