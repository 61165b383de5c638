"""The review queue, and the decisions that settle it. Each decision marks those whom it concerns again at once."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder.cli.app import EXAM, main, open_exam, progress_bar, relative, say, show, show_json
from autograder.cli.grades import summarize
from autograder.errors import counted, first_few_and_count

if TYPE_CHECKING:
    from autograder.grading import Decide
    from autograder.record.cases import Case
    from autograder.record.students import Student

_NEXT = {
    "unmatched": "assign {exam} {id} --student STUDENT (or --version LETTER, or dismiss it)",
    "outdated": "dismiss {exam} {id}",
    "missing": "grade {exam} SCAN-OF-THE-PAGE",
    "extra": "dismiss {exam} {id} (after giving any marks for it with mark)",
    "heading": "assign {exam} {id} --item ITEM",
    "replaced": "assign {exam} {id} --student STUDENT (or dismiss it, if the row is this student's)",
    "misfit": "assign {exam} {id} --sheet fitting (or own, or none; or --student STUDENT, if the row is theirs)",
    "cleared": "dismiss {exam} {id} (or void the import that is wrong)",
    "late": "late {exam} STUDENT --use (or --keep, or --days N)",
    "dispute": "settle {exam} {id} --uphold --points POINTS --reason TEXT (or --reject)",
    "points": "grade {exam} CORRECTED-FILE",
    "unreadable": "read-as {exam} TEXT --case {id}",
    "unanswered": "grade {exam} FILE-WITH-THOSE-ANSWERS (or dismiss it, or drop the item)",
    "doubtful": "read-as {exam} TEXT --case {id}",
}
_OTHERWISE = "mark {exam} POINTS --case {id} --reason TEXT"


@main.command()
@EXAM
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def review(path: Path, as_json: bool) -> None:
    """Show what needs a person, with equal answers grouped and the command that settles each case.

    Example: autograder review midterm.toml
    """
    from autograder import grading
    from autograder.grading.output.pictures import picture_path

    exam = open_exam(path)
    cases, students = grading.recorded(exam)[1], exam.course.directory().students
    paths = {case.id: picture_path(exam.private, case) for case in cases}
    pictures = {id: str(path) for id, path in paths.items() if path.is_file()}
    if as_json:
        show_json(
            [
                case._asdict()
                | {"students": [students[key].id for key in case.students], "picture": pictures.get(case.id)}
                for case in cases
            ]
        )
        return
    for case in cases:
        names = first_few_and_count([students[key] for key in case.students], 4)
        hint = "autograder " + _next(case).format(exam=exam.path.name, id=case.id)
        lines = [
            " ".join(filter(None, [case.id, case.kind, case.item])),
            case.text and repr(case.text),
            case.reason,
        ]
        picture = str(relative(paths[case.id])) if case.id in pictures else ""
        show("\n    ".join(filter(None, [*lines, names, picture, hint])))
    say(
        f"{counted(len(cases), 'case')}. `autograder dismiss` closes one as it stands."
        if cases
        else "Nothing needs review."
    )
    if pictures:
        say("Scans are quicker to mark in the browser: run `autograder open`, and choose Marking.")


def _next(case: "Case") -> str:
    from autograder.submissions.submission import UNREAD

    if case.kind == "doubtful" and case.text == UNREAD:  # Words or a sketch, for all that the machine knows.
        return f"{_OTHERWISE} (or read-as, for a number or a formula)"
    return _NEXT.get(case.kind, _OTHERWISE)


def _decision(name: str, *, reason_required: bool = False) -> Callable[[Callable[..., None]], click.Command]:
    """A command whose function records decisions on an assessment."""

    def command(function: Callable[..., None]) -> click.Command:
        @wraps(function)
        def run(path: Path, by: str, reason: str | None, **arguments: Any) -> None:
            from autograder import grading

            exam = open_exam(path)
            with exam.course.taking_turns():
                decide = grading.Decide(exam, by)
                with exam.record.transaction():
                    function(decide, reason=reason or "", **arguments)
                first, last = decide.made[0], decide.made[-1]
                say(
                    f"Recorded decision {first}."
                    if first == last
                    else f"Recorded decisions {first} to {last}."
                )
                if grading.is_graded(exam):
                    with progress_bar() as progress:
                        graded = grading.grade_changes(exam, progress=progress)
                    summarize(exam, graded)

        why = "Why. Students see the reason for a mark."
        with_reason = click.option("--reason", required=reason_required, help=why)(EXAM(run))
        return main.command(name)(
            click.option("--by", default="", help="Who decides; by default, you.")(with_reason)
        )

    return command


def _which_answers(function: Callable[..., None]) -> Callable[..., None]:
    function = click.option("--item", help="The item's name, or its label on that student's sheet.")(function)
    function = click.option("--student", help="One student, with --item.")(function)
    return click.option("--case", help="Everyone in this review case.")(function)


def _answers(decide: "Decide", case: str, student: str, item: str) -> "list[tuple[Student, str]]":
    if case and not (student or item):
        return decide.answers_of(case)
    if student and item and not case:
        return [(decide.directory.find(student), item)]
    raise click.UsageError("Give either --case, or both --student and --item.")


@_decision("mark", reason_required=True)
@click.argument("points")
@_which_answers
def mark(decide: "Decide", points: str, case: str, student: str, item: str, reason: str) -> None:
    """Set the points of an item, or of a whole problem, by hand.

    Example: autograder mark midterm.toml 1.5 --student 20481137 --item 2c --reason "Right method"
    """
    for who, name in _answers(decide, case, student, item):
        decide.mark(who, name, points, reason)


@_decision("read-as")
@click.argument("text")
@_which_answers
def read_as(decide: "Decide", text: str, case: str, student: str, item: str, reason: str) -> None:
    """Say how an answer should be read. It is then marked as usual.

    Example: autograder read-as midterm.toml 5/6 --case 3fa2b1c0
    """
    for who, name in _answers(decide, case, student, item):
        decide.read_as(who, name, text, reason)


read_as.context_settings["ignore_unknown_options"] = True  # So that TEXT may be -1.5.


@_decision("drop", reason_required=True)
@click.argument("item")
@click.option("--give-points", is_flag=True, help="Give everyone its points, and keep it in the total.")
def drop(decide: "Decide", item: str, give_points: bool, reason: str) -> None:
    """Leave an item or a problem out of everyone's total.

    Example: autograder drop midterm.toml lda-crabs.boundary --reason "Not covered in class"
    """
    decide.drop(item, reason, give_points=give_points)


@_decision("assign")
@click.argument("case")
@click.option("--student", default="", help="Whose submission it is.")
@click.option("--version", default="", help="Which version it is for.")
@click.option("--item", default="", help="Which item the heading means.")
@click.option(
    "--sheet",
    type=click.Choice(["fitting", "own", "none"]),
    help="Mark a misfit on the sheet that fits, on its own with follow-through, or not at all.",
)
def assign(
    decide: "Decide", case: str, student: str, version: str, item: str, sheet: str | None, reason: str
) -> None:
    """Place an unmatched submission or heading, or answers that do not fit their sheet.

    Example: autograder assign midterm.toml 3fa2b1c0 --student 20481137
    """
    decide.assign(case, student=student, version=version, item=item, sheet=sheet or "", reason=reason)


@_decision("dismiss")
@click.argument("cases", metavar="CASE...", nargs=-1, required=True)
def dismiss(decide: "Decide", cases: tuple[str, ...], reason: str) -> None:
    """Close review cases, leaving the points as they are.

    Example: autograder dismiss midterm.toml 3fa2b1c0
    """
    for case in cases:
        decide.dismiss(case, reason)


@_decision("void")
@click.argument("source", metavar="IMPORT")
def void(decide: "Decide", source: str, reason: str) -> None:
    """Stop counting an import, given by its file's name or its number in `history`.

    Example: autograder void midterm.toml last-year.csv
    """
    decide.void(source, reason)


@_decision("extend")
@click.argument("student")
@click.argument("until", default="")
@click.option("--minutes", type=click.IntRange(0, 10**5), default=0, help="Extra time on the time limit.")
def extend(decide: "Decide", student: str, until: str, minutes: int, reason: str) -> None:
    """Give a student a deadline of their own, or extra time.

    Example: autograder extend homework.toml 20481137 "2027-03-16 23:59"
    """
    decide.extend(student, until=until, minutes=minutes, reason=reason)


@_decision("excuse")
@click.argument("student")
def excuse(decide: "Decide", student: str, reason: str) -> None:
    """Excuse a student, who then has no result.

    Example: autograder excuse midterm.toml 20481137 --reason "Ill"
    """
    decide.excuse(student, reason)


@_decision("late")
@click.argument("student")
@click.option("--use/--keep", default=None, help="Let late answers replace on-time ones, or keep those.")
@click.option(
    "--days", type=click.IntRange(0, 1000), help="Count it as so many days late; 0 waives the penalty."
)
def late(decide: "Decide", student: str, use: bool | None, days: int | None, reason: str) -> None:
    """Decide on a student's late work.

    Example: autograder late homework.toml 20481137 --use --days 0
    """
    decide.late(student, use=use, days=days, reason=reason)


@_decision("dispute", reason_required=True)
@click.argument("student")
@click.argument("item")
@click.option("--deadline", default="", help="The deadline for such requests; by default regrade_deadline.")
def dispute(decide: "Decide", student: str, item: str, deadline: str, reason: str) -> None:
    """Record a student's request for a regrade, with their explanation as the reason.

    Example: autograder dispute midterm.toml 20481137 2c --reason "I used the t table"
    """
    decide.dispute(student, item, reason, deadline)


@_decision("settle", reason_required=True)
@click.argument("case")
@click.option("--uphold/--reject", default=None, help="The outcome.")
@click.option("--points", default="", help="The item's new points.")
def settle(decide: "Decide", case: str, uphold: bool | None, points: str, reason: str) -> None:
    """Record the outcome of a dispute.

    Example: autograder settle midterm.toml 3fa2b1c0 --uphold --points 1 --reason "The table's value is fine"
    """
    if uphold is None:
        raise click.UsageError("Give the outcome: --uphold or --reject.")
    decide.settle(case, reason, upheld=uphold, points=points)


@_decision("undo")
@click.argument("numbers", metavar="DECISION...", nargs=-1, required=True, type=int)
def undo(decide: "Decide", numbers: tuple[int, ...], reason: str) -> None:
    """Take decisions back, by their numbers in `history`. They stay on record.

    Example: autograder undo midterm.toml 4
    """
    for number in numbers:
        decide.undo(number, reason)
