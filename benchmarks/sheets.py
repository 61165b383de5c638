"""`generate` plus `solutions` of the midterm's six problems, as whole commands, beside R/exams if it is at hand."""

import argparse
from pathlib import Path

from common import course_of, machine, r_exams, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument("--formats", nargs="+", choices=["pdf", "html"], default=["pdf", "html"])
    parser.add_argument("--r-exams", type=Path, metavar="SCRIPT", help="run as Rscript SCRIPT FORMAT COUNT")
    parser.add_argument("--r-students", type=int, default=5, help="the COUNT for R/exams")
    options = parser.parse_args()
    print(f"{machine()}; {options.students} students")
    for format in options.formats:
        with course_of(options.students) as folder:
            sheets = run(folder, "generate", "midterm.toml", "--format", format)
            solutions = run(folder, "solutions", "midterm.toml", "--format", format)
        seconds = sheets.seconds + solutions.seconds
        each = seconds / options.students
        print(
            f"{format}: {seconds:.1f} s (generate {sheets.seconds:.1f} s, solutions {solutions.seconds:.1f} s), "
            f"{1000 * each:.1f} ms a student, at most {max(sheets.megabytes, solutions.megabytes):.0f} MB"
        )
        if theirs := r_exams(options.r_exams, format, options.r_students):
            print(f"  R/exams: {1000 * theirs:.0f} ms a student, {theirs / each:.1f} times as long")


if __name__ == "__main__":
    main()
