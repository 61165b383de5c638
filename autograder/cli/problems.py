"""Commands about problems and answers. They work outside a course too."""

import json
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any

import click

from autograder.cli.app import (
    FILE,
    main,
    open_exam,
    progress_bar,
    say,
    say_wrote,
    show,
    show_json,
    show_table,
)
from autograder.errors import AutograderError, counted

if TYPE_CHECKING:
    from autograder.course.materials import Materials
    from autograder.problem_checks import Report

_topic = click.option("--topic", default="", help="Only problems of this topic.")
_seed = click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Which variant.")
_output = click.option("-o", "--output", type=FILE, help="Where to write the file.")


def _ids(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return [each.id for each in _materials().summaries() if each.id.startswith(start)]


def _materials() -> "Materials":
    from autograder.course.materials import Materials

    return Materials.around(Path.cwd())


@main.command("list")
@click.argument("words", nargs=-1)
@_topic
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def list_problems(words: tuple[str, ...], topic: str, as_json: bool) -> None:
    """List the bank's problems and the course's own, or those that mention all WORDS.

    Given an assessment's file instead, list its problems and add up their minutes.

    Example: autograder list --topic regression slope
    """
    from autograder.authoring.summary import Summary

    materials = _materials()
    assessment = open_exam(Path(words[0])).assessment if words and words[0].endswith(".toml") else None
    problems = (
        [Summary.of(e.problem) for e in assessment.entries.values()]
        if assessment
        else materials.summaries(words, topic)
    )
    if as_json:
        fields = "id", "topic", "title", "minutes", "software"
        show_json([{name: getattr(problem, name) for name in fields} for problem in problems])
    elif problems:
        show_table([[p.id, p.topic, _effort(p.minutes, p.software), p.title] for p in problems])
    else:
        say("No problem matches.")
    if assessment:
        software = " and needs software" * assessment.needs_software
        untimed = ", ".join(assessment.untimed)
        without = f" That leaves out those that state no time: {untimed}." * bool(untimed)
        say(f"A sheet takes about {assessment.minutes} minutes{software}.{without}")
    materials.refuse_broken()


def _effort(minutes: int | None, software: bool) -> str:
    return ", ".join([f"{minutes} min"] * bool(minutes) + ["software"] * software)


@main.command()
@click.argument("id", shell_complete=_ids)
@_seed
@click.option("--given", type=FILE, help="A JSON file with the numbers to use.")
@click.option("--format", type=click.Choice(["pdf", "html", "json"]), default="pdf", show_default=True)
@click.option("--sheet", is_flag=True, help="Show the student's sheet, not the solution.")
@click.option("--watch", is_flag=True, help="Show both in the browser, and again after each save.")
@_output
def preview(
    id: str, seed: int, given: Path | None, format: str, sheet: bool, watch: bool, output: Path | None
) -> None:
    """Show one variant of a problem with its solution. ID may also be a problem's file.

    Example: autograder preview lda-crabs --seed 3
    """
    from autograder.drawing import flaws

    materials = _materials()
    if watch:
        if output:
            raise click.UsageError("--watch writes no file. Leave out --output.")
        _watch(materials, id, seed, given)
        return
    variant = materials.variant(id, seed, given)
    if given:
        say(*(f"With these numbers, {flaw}." for flaw in flaws(variant)))
    if format == "json":
        if output:
            raise click.UsageError("JSON is printed. Send it to a file with > FILE.")
        show_json({"given": variant.given, "key": variant.dumped_key()})
    else:
        say_wrote([materials.preview(variant, format, sheet=sheet, path=output)])


def _watch(materials: "Materials", id: str, seed: int, given: Path | None) -> None:
    import webbrowser

    from autograder.course.watching import INTERVAL, Watch

    with Watch(materials, id, seed, given) as watch, suppress(KeyboardInterrupt):
        watch.refresh()
        say(
            f"Showing {watch.path.name} at {watch.address}",
            "Save it to see your changes. Press Ctrl+C to stop.",
        )
        # Opening can last as long as the browser runs.
        Thread(target=webbrowser.open, args=[watch.address], daemon=True).start()
        while True:
            time.sleep(INTERVAL)
            watch.refresh()


@main.command()
@click.argument("words", nargs=-1)
@_topic
@_seed
@click.option("--format", type=click.Choice(["pdf", "html"]), default="pdf", show_default=True)
@_output
def catalogue(words: tuple[str, ...], topic: str, seed: int, format: str, output: Path | None) -> None:
    """Render every problem, or those that mention all WORDS, with its solution in one file.

    Example: autograder catalogue --topic causality
    """
    materials = _materials()
    say_wrote([materials.catalogue(materials.search(words, topic), format, seed=seed, path=output)])
    materials.refuse_broken()


@main.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=_ids)
@click.option("-n", type=click.IntRange(1, 10**6), default=100, show_default=True, help="Variants of each.")
@click.option("--seed", type=click.IntRange(0), default=0, help="The first variant's seed.")
def check(ids: tuple[str, ...], n: int, seed: int) -> None:
    """Test problems, by default all, on many variants. Exits with 1 on a fault.

    Example: autograder check lda-crabs -n 1000
    """
    from autograder import problem_checks

    materials = _materials()
    problems = [materials.problem(id) for id in ids] or materials.search()
    failed = 0
    for problem in problems:
        with progress_bar() as progress:
            report = problem_checks.check(problem, n, seed, progress)
        _show_report(report)
        failed += bool(report.faults)
    say(f"{len(problems) - failed} of {len(problems)} problems pass.")
    if not ids:
        materials.refuse_broken()
    sys.exit(1 if failed else 0)


@main.command()
@click.argument("id")
@click.option(
    "--from", "source", default="", shell_complete=_ids, help="The id of a problem to copy and adapt."
)
def new(id: str, source: str) -> None:
    """Start a document of your own in problems/, from a working example or from another problem.

    Example: autograder new mean-interval
    """
    say_wrote(_materials().start_problem(id, source))
    say(f"Edit it, then run `autograder preview {id}` and `autograder check {id}`.")


@main.command()
@click.argument("file", type=FILE, required=False)
def judge(file: Path | None) -> None:
    """Judge single answers, given as JSON Lines, and print a verdict for each.

    It reads FILE, or else standard input. A line looks like this:
    {"spec": {"kind": "number", "value": 0.8333, "decimals": 2}, "answer": "5/6"}.

    Example: autograder judge cases.jsonl
    """
    from autograder.files import read_text

    lines = (
        read_text(file).split("\n") if file else click.open_file("-", encoding="utf-8-sig", errors="replace")
    )
    faults = 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            result = _judge_line(line)
        except AutograderError as error:
            result = {"verdict": "error", "read_as": None, "reason": f"Line {number}: {error}"}
            say(result["reason"])
            faults += 1
        click.echo(json.dumps(result))
    sys.exit(1 if faults else 0)


def _judge_line(line: str) -> dict[str, Any]:
    from autograder import answers

    try:
        case = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise AutograderError(f"This is not JSON: {error}.") from error
    match case:
        case {"spec": dict(spec), "answer": str() | int() | float() | None as answer}:
            result = answers.judge(spec, "" if answer is None else str(answer))
            return {"verdict": result.verdict, "read_as": result.read_as, "reason": result.reason}
    raise AutograderError('A line needs an object "spec" and a string "answer".')


def _show_report(report: "Report") -> None:
    total, followed = report.crib_earns
    crib = f"The best crib found earns {total:.0%} ({followed:.0%} by follow-through)"
    guess = crib if report.crib else f"The best constant guess earns {report.constant_guess:.0%}"
    show(
        f"{report.problem}: {'FAILED' if report.faults else 'ok'}. {counted(report.distinct, 'distinct variant')} in "
        f"{report.variants}. {guess}, and a neighbour's answers {report.neighbour:.0%}."
    )
    show_table(
        [
            [
                "",
                name,
                counted(spread.distinct, "key"),
                "{:.4g} to {:.4g}".format(*spread.extremes) if spread.extremes else "",
                f"{spread.share:.0%} are {spread.commonest[:40]}",
            ]
            for name, spread in report.spreads.items()
        ]
    )
    for step, earlier, share in report.repeats:
        show(f"  Note: {step} has the same answer as {earlier} in {share:.0%} of the variants.")
    for fault in report.faults:
        show(f"  Fault ({fault.times}×): {fault.message}")
        show(f"    Repeat it with: autograder check {report.problem} --seed {fault.seed} -n 1")
