"""Times `autograder export` on the six-problem midterm, beside R/exams' Moodle export if a script is given."""

import argparse
from pathlib import Path

from common import course_of, machine, r_exams, run

FILES = {"moodle": "moodle.xml", "canvas": "canvas.zip"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variants", type=int, default=1000, help="of each problem")
    parser.add_argument("--r-exams", type=Path, help="an R script that takes a format and a count")
    parser.add_argument("--r-variants", type=int, default=20)
    options = parser.parse_args()

    print(machine())
    peer = r_exams(options.r_exams, "moodle", options.r_variants)
    if peer:
        print(f"R/exams to moodle: {1000 * peer:.0f} ms a variant, without starting R")
    with course_of(1) as folder:
        for lms, name in FILES.items():
            cost = run(folder, "export", "midterm.toml", "--to", lms, "-n", str(options.variants))
            each = cost.seconds / options.variants
            size = (folder / "private" / "midterm" / name).stat().st_size / options.variants
            ratio = f", {peer / each:.0f} times faster than R/exams" if peer and lms == "moodle" else ""
            print(
                f"{options.variants} variants to {lms}: {cost.seconds:.1f} s and {cost.megabytes:.0f} MB of memory; "
                f"{1000 * each:.1f} ms and {size / 1000:.0f} kB a variant{ratio}"
            )


if __name__ == "__main__":
    main()
