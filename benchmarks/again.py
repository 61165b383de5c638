"""What `generate`, `solutions` and `feedback` cost after a first run: with nothing to do, and with one change."""

import argparse
from pathlib import Path

from common import course_of, machine, run, write_answers, write_roster


def show(folder: Path, occasion: str, commands: list[str], options: argparse.Namespace) -> float:
    arguments = f"{options.assessment}.toml", "--format", options.format
    seconds = {command: run(folder, command, *arguments).seconds for command in commands}
    print(f"{occasion}:", ", ".join(f"{command} {each:.2f} s" for command, each in seconds.items()))
    return sum(seconds.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument("--assessment", default="midterm")
    parser.add_argument("--format", choices=["pdf", "html"], default="pdf")
    options, both = parser.parse_args(), ["generate", "solutions"]
    exam = f"{options.assessment}.toml"
    print(f"{machine()}; {options.assessment} as {options.format}, for {options.students} students")
    with course_of(options.students, options.assessment) as folder:
        first = show(folder, "first run", both, options)
        show(folder, "nothing to do", both, options)
        run(folder, "roster", str(write_roster(folder, options.students + 1)))
        late = show(folder, "a late enrolment", both, options)
        print(f"  The first run took {first / late:.1f} times as long.")
        run(folder, "grade", exam, write_answers(folder, options.assessment))
        show(folder, "first run", ["feedback"], options)
        show(folder, "nothing to do", ["feedback"], options)
        run(folder, "mark", exam, "1%", "--student", "20000000", "--item", "1a", "--reason", "A start.")
        run(folder, "grade", exam)
        show(folder, "one new mark", ["feedback"], options)


if __name__ == "__main__":
    main()
