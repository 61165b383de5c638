"""How soon a first preview of each problem in the bank appears, and how even their costs are."""

import argparse
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from common import machine, run

from autograder import Bank, Problem, draw
from autograder.rendering import Cover, Document, Mode, Question, Renderer


def first_previews(problems: list[Problem]) -> None:
    with TemporaryDirectory() as name:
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variants", type=int, default=20, help="of each problem")
    options, problems = parser.parse_args(), Bank().all()
    print(f"{machine()}; {len(problems)} problems")
    first_previews(problems)
    evenness(problems, options.variants)


if __name__ == "__main__":
    main()
