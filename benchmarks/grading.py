"""`grade` of a simulated class and `check`, on the midterm's six problems, as whole commands."""

import argparse

from common import course_of, machine, run, write_answers

from autograder import Course, Exam


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument("--variants", type=int, default=500, help="of each problem, for check")
    options = parser.parse_args()
    print(machine())
    with course_of(options.students) as folder:
        answers = write_answers(folder, "midterm")
        count = len((folder / answers).read_bytes().splitlines()) - 1
        cost = run(folder, "grade", "midterm.toml", answers)
        print(
            f"grade: {cost.seconds:.1f} s and {cost.megabytes:.0f} MB for {options.students} students "
            f"with {count:,} answers"
        )
        with Course(folder) as course:
            ids = [entry.problem.id for entry in Exam(course, "midterm").assessment.entries.values()]
        cost, variants = run(folder, "check", *ids, "-n", str(options.variants)), len(ids) * options.variants
        print(f"check: {1000 * cost.seconds / variants:.1f} ms a variant, over {variants:,} variants")


if __name__ == "__main__":
    main()
