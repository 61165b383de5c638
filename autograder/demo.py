"""An example course, run from roster to feedback with simulated students."""

from pathlib import Path

from autograder import files
from autograder.course.course import Course
from autograder.course.exam import Exam
from autograder.course.roster import import_roster
from autograder.course.starting import init
from autograder.errors import AutograderError
from autograder.grading import feedback, grade
from autograder.issuing import generate, solutions
from autograder.issuing.simulation import simulate_class
from autograder.parallel import Progress, no_progress
from autograder.rendering import show_points
from autograder.tables import write_csv

_NAMES = (
    "Amara Okoye", "Björn Lindqvist", "Chloé Moreau", "Dmitri Volkov", "Elena Ruiz", "Farid Haddad",
    "Grace Whitfield", "Hana Novák", "Isaac Mensah", "Julia Kowalska", "Kenji Mori", "Leila Farouk",
)  # fmt: skip


def run_demo(folder: Path, progress: Progress = no_progress) -> tuple[list[Path], list[list[str]]]:
    """The files that were written, and the grades as a table. It runs again in its own folder, but no other."""
    roster = write_csv(
        ["id", "name", "email"],
        [[f"S{n:03}", name, f"s{n:03}@example.edu"] for n, name in enumerate(_NAMES, 1)],
    )
    path = folder / "roster.csv"
    if folder.is_dir() and any(folder.iterdir()) and not (path.is_file() and path.read_bytes() == roster):
        raise AutograderError(f"{folder} is not empty. Name a new folder: autograder demo DIR")
    files.write(path, roster)
    paths = init(folder, ["midterm"])
    with Course(folder) as course:
        import_roster(course, path)
        exam = Exam(course, "midterm.toml")
        paths += generate(exam, ["pdf", "html"], progress=progress).paths
        paths += solutions(exam, progress=progress).paths
        answers = exam.write(
            folder / "answers.csv", write_csv(["student", "item", "answer"], simulate_class(exam))
        )
        graded = grade(exam, [answers], progress=progress)
        paths += [answers, *graded.paths, *feedback(exam, progress=progress).paths]
    rows = [
        [s.id, s.name, show_points(g.points), f"of {show_points(g.max_points)}"]
        for s, g in graded.grades.items()
        if g.points is not None
    ]
    return paths, rows
