"""How the gradebook, the mail preview and the feedback zip grow with the class. No mail is sent."""

import argparse
from collections import defaultdict
from pathlib import Path
from zipfile import ZipFile

from common import Cost, course_of, machine, run

from autograder import Course, Exam
from autograder.issuing.simulation import simulate_class
from autograder.tables import write_csv

MAIL = '\n[mail]\nhost = "127.0.0.1"\nsender = "teacher@example.edu"\n'


def hand_in_through_canvas(folder: Path) -> None:
    """Import the class from Canvas, and grade a download with a file from each student."""
    with Course(folder) as course:
        students, answers = course.students(), defaultdict(list)
        for student, item, answer in simulate_class(Exam(course, "midterm")):
            answers[student].append([item, answer])
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows = [[each.sort_name, 1000 + each.key, each.id, f"u{each.key}", "A"] for each in students]
    (folder / "canvas.csv").write_bytes(write_csv(header, rows))
    with ZipFile(folder / "submissions.zip", "w") as archive:
        for each in students:
            name = f"student_{1000 + each.key}_{90_000 + each.key}_answers.csv"
            archive.writestr(name, write_csv(["item", "answer"], answers[each.id]))
    run(folder, "roster", "canvas.csv")
    run(folder, "grade", "midterm.toml", "submissions.zip")


def measure(students: int, format: str) -> dict[str, Cost]:
    commands = [
        "gradebook --to canvas",
        "gradebook --to xlsx",
        f"mail --what feedback --format {format}",
        f"feedback-zip --to canvas --format {format}",
    ]
    with course_of(students) as folder:
        with (folder / "course.toml").open("a", encoding="utf-8") as settings:
            settings.write(MAIL)
        hand_in_through_canvas(folder)
        return {command: run(folder, *command.split(), "midterm.toml", "--force") for command in commands}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=500)
    parser.add_argument("--large", type=int, default=5000)
    parser.add_argument("--format", choices=["pdf", "html"], default="pdf")
    options = parser.parse_args()
    small, large = (measure(size, options.format) for size in (options.small, options.large))
    print(f"{machine()}; {options.small} and {options.large} students")
    for command, few in small.items():
        many = large[command]
        print(
            f"{command}: {few.seconds:.1f} s and {many.seconds:.1f} s (×{many.seconds / few.seconds:.1f}); "
            f"{few.megabytes:.0f} MB and {many.megabytes:.0f} MB (×{many.megabytes / few.megabytes:.1f})"
        )


if __name__ == "__main__":
    main()
