"""How quickly commands start, how even the bank is, and how the course's commands grow with the class."""

import argparse
import time
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from common import Cost, count_for_the_term, course_of, machine, run, write_answers, write_roster

from autograder import Bank, Problem, draw
from autograder.rendering import Cover, Document, Mode, Question, Renderer


def starts(problems: list[Problem]) -> None:
    with TemporaryDirectory() as name:
        for command in "--help", "list":
            print(f"{command}: {median(run(Path(name), command).seconds for _ in range(3)):.2f} s")
        previews = {problem.id: run(Path(name), "preview", problem.id).seconds for problem in problems}
    slowest = max(previews, key=previews.__getitem__)
    print(
        f"first preview: median {median(previews.values()):.2f} s, at most {previews[slowest]:.2f} s ({slowest})"
    )


def seconds_a_variant(problem: Problem, renderer: Renderer, format: str, variants: int) -> float:
    """CPU time to draw a variant and render its solution, once its libraries are loaded."""

    def make(seed: int) -> None:
        renderer.render(
            Document(Mode.SOLUTION, Cover(problem.id), [Question.alone(draw(problem, seed))]), format
        )

    make(variants)
    start = time.process_time()
    for seed in range(variants):
        make(seed)
    return (time.process_time() - start) / variants


def evenness(problems: list[Problem], variants: int) -> None:
    renderer = Renderer()
    for format in "pdf", "html":
        times = {problem.id: seconds_a_variant(problem, renderer, format, variants) for problem in problems}
        middle, slowest = median(times.values()), sorted(times, key=times.__getitem__, reverse=True)[:5]
        ratios = ", ".join(f"{id} ×{times[id] / middle:.1f}" for id in slowest)
        print(f"draw and render as {format}: median {1000 * middle:.1f} ms; slowest {ratios}")


def course_costs(students: int, assessment: str, format: str) -> dict[str, Cost]:
    exam, costs = f"{assessment}.toml", {}
    with course_of(0, assessment) as folder:
        write_roster(folder, students)
        costs["roster"] = run(folder, "roster", "roster.csv")
        for command in "generate", "solutions":
            costs[command] = run(folder, command, exam, "--format", format)
        costs["generate again"] = run(folder, "generate", exam, "--format", format)
        costs["score-sheet"] = run(folder, "score-sheet", exam)
        costs["grade"] = run(folder, "grade", exam, write_answers(folder, assessment))
        costs["grade again"] = run(folder, "grade", exam)
        costs["feedback"] = run(folder, "feedback", exam, "--format", format)
        for command in "review", "history", "results", "report":
            costs[command] = run(folder, command, exam)
        costs["gradebook"] = run(folder, "gradebook", exam, "--to", "xlsx", "--force")
        count_for_the_term(folder)
        costs["term"] = run(folder, "term", "--force")
        costs["links"] = run(folder, "links", "--base-url", "https://stats.example.edu")
    return costs


def growth(sizes: list[int], assessment: str, format: str) -> None:
    costs = [course_costs(size, assessment, format) for size in sizes]
    print(f"{assessment} as {format}, for {', '.join(map(str, sizes))} students:")
    for command, first in costs[0].items():
        cells = [f"{first.seconds:5.1f} s {first.megabytes:4.0f} MB"] + [
            f"{more.seconds:5.1f} s (×{more.seconds / fewer.seconds:4.1f}) "
            f"{more.megabytes:4.0f} MB (×{more.megabytes / max(fewer.megabytes, 1):.1f})"
            for fewer, more in pairwise(each[command] for each in costs)
        ]
        print(f"  {command:14}", " | ".join(cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["starts", "evenness", "growth"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--sizes", nargs="+", type=int, default=[30, 500, 5000])
    parser.add_argument("--assessment", default="homework-regression")
    parser.add_argument("--format", choices=["pdf", "html"], default="html")
    parser.add_argument("--variants", type=int, default=20, help="of each problem")
    options, problems = parser.parse_args(), Bank().all()
    print(f"{machine()}; {len(problems)} problems")
    if "starts" in options.parts:
        starts(problems)
    if "evenness" in options.parts:
        evenness(problems, options.variants)
    if "growth" in options.parts:
        growth(options.sizes, options.assessment, options.format)


if __name__ == "__main__":
    main()
