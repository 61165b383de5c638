"""Commands that set up a course and its class."""

from pathlib import Path

import click

from autograder.cli.app import (
    EXAM,
    FILE,
    FOLDER,
    force_option,
    main,
    open_course,
    open_exam,
    progress_bar,
    say,
    say_wrote,
    show,
    show_json,
    show_table,
)


@main.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, default="demo")
def demo(folder: Path) -> None:
    """Make an example course and run the whole loop in it, with simulated students.

    Example: autograder demo
    """
    from autograder.demo import run_demo

    with progress_bar() as progress:
        written, grades = run_demo(folder, progress)
    say_wrote(written.paths, written.notes)
    show_table(grades)
    say(f"See a marked script in {folder / 'private/midterm/feedback/S001.pdf'}.")
    say(f"To mark the rest at the desk: cd {folder}, then autograder serve")
    say(
        f"Look in {folder / 'handouts'} and {folder / 'private'}. To start your own course: autograder init DIR"
    )


@main.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, default=".")
@click.option("--with", "ready", multiple=True, metavar="NAME", help="Copy in a ready assessment.")
@click.option("--from", "earlier", type=FOLDER, metavar="DIR", help="Reuse an earlier course's files.")
def init(folder: Path, ready: tuple[str, ...], earlier: Path | None) -> None:
    """Start a course folder with an empty class. It overwrites nothing.

    For next year's class, --from copies this year's settings, assessments, problems and templates. The new
    course has its own secret, so all numbers are new.

    Example: autograder init stat101 --with midterm-regression
    """
    from autograder.course import starting

    written = starting.init(folder, ready, earlier=earlier)
    say_wrote(written)
    if earlier:
        say(*starting.left_to_do(written))
    say("Next, in that folder: autograder roster FILE" if written else "The course is there already.")
    if not (ready or earlier):
        say(f"Ready assessments for `autograder init --with NAME`: {', '.join(starting.starters())}")


@main.command()
@click.argument("file", type=FILE, required=False)
@click.option("--add", is_flag=True, help="Keep the students who are not in the file.")
@click.option("--column", multiple=True, metavar="ROLE=HEADING", help="Name a column, such as id=Key.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@force_option("most of the class is replaced, or an id has another name and email")
def roster(file: Path | None, add: bool, column: tuple[str, ...], as_json: bool, force: bool) -> None:
    """Import or update the class from an LMS's export or a table, and print it.

    Example: autograder roster canvas_gradebook.csv
    """
    from autograder.course.roster import import_roster

    if any("=" not in each for each in column):
        raise click.BadParameter('Write it as ROLE=HEADING, such as id="Student key".', param_hint="--column")
    course = open_course()
    news: list[str] = []
    if file:
        first = not course.students()
        columns = {role: heading for role, _, heading in (each.partition("=") for each in column)}
        changes = import_roster(course, file, columns=columns, add=add, force=force)
        news += [*changes.notes, *(f"Added {student}." for student in changes.added if not first)]
        news += [f"Left: {student}. Their work stays on record." for student in changes.left]
        news += [
            f"{len(changes.added)} added, {len(changes.left)} left, {len(course.students())} in the class."
        ]
        if changes.added and not first:
            news += [
                "For an assessment that is under way, run `autograder generate` or `autograder links` again."
            ]
    students = course.students()
    if as_json:
        show_json([{"id": student.id, "name": student.name, "email": student.email} for student in students])
    elif students:
        show_table([[s.id, s.name, s.email, s.section, s.standing.replace("enrolled", "")] for s in students])
    else:
        say("The class is empty. Import it with `autograder roster FILE`.")
    say(*news)  # Last, so that a long class does not push them off the screen.


@main.command()
@click.argument("keep")
@click.argument("other")
def merge(keep: str, other: str) -> None:
    """Make two student records one. The work of OTHER then counts for KEEP.

    Example: autograder merge 20481137 jalvarez@example.edu
    """
    from autograder.course.roster import merge_students

    say(
        f"{other} is now {merge_students(open_course(), keep, other)}. Run `autograder grade` to update grades."
    )


@main.command()
@click.argument("student", default="")
@click.argument("factor", type=float, required=False)
def accommodate(student: str, factor: float | None) -> None:
    """Give a student a factor on every time limit, or list those who have one.

    The extra minutes also put off their deadline. A factor of 1 ends the accommodation.

    Example: autograder accommodate 20481137 1.5
    """
    from autograder.course import accommodations

    course = open_course()
    if student and factor is None:
        raise click.UsageError("Give the factor too, such as 1.5.")
    if factor is not None:
        say(f"Recorded for {accommodations.accommodate(course, student, factor)}.")
    lines = [f"{who}: {own:g}" for who, own in accommodations.accommodated(course).items()]
    show("\n".join(lines)) if lines else say("Nobody has a factor on time limits.")


@main.command()
@EXAM
@click.argument("name")
def rename(path: Path, name: str) -> None:
    """Rename an assessment with its file and folders. Its numbers and marks stay.

    Example: autograder rename midterm.toml midterm-1
    """
    from autograder.course import exam

    say(f"{path} is now {exam.rename(open_exam(path), name).path.name}.")
