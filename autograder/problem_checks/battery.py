"""The one battery of checks that every problem must pass."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import fmean

from autograder import parallel
from autograder.authoring import Frozen, Problem, Variant, blaming, fill, load
from autograder.drawing import draw, mistaken_values
from autograder.errors import AutograderError
from autograder.problem_checks import honesty, promises
from autograder.problem_checks.cribs import Class
from autograder.problem_checks.report import Fault, Repeat, Report, Spread
from autograder.rendering import Cover, Document, Mode, Question, Renderer

# Every variant gets every kind of check, at one of its steps. These get them at all steps, and in PDF.
THOROUGH_FIRST, THOROUGH_EVERY = 2, 200
_ENOUGH_TO_MISS = _CLASS_SIZE = 100
_ENOUGH_TO_REPEAT, _NEARLY_ALWAYS = 20, 0.9
_NOT_PROSE = re.compile(r"<(math|code|pre|style|svg)\b.*?</\1>", re.DOTALL)
_COMMAND = re.compile(r"\\[a-zA-Z]{2,}")
_renderer = cache(Renderer)


@dataclass
class _Trial:
    """What one variant showed."""

    seed: int
    faults: list[str] = field(default_factory=list)
    given: str = ""
    keys: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, float] = field(default_factory=dict)
    mistakes: set[str] = field(default_factory=set)
    answers: dict[str, str] = field(default_factory=dict)
    four_digit_fault: str = ""
    frozen: Frozen | None = None


def check(
    problem: Problem, n: int = 100, seed: int = 0, progress: parallel.Progress = parallel.no_progress
) -> Report:
    """Try the variants of the seeds from `seed` on. In a test: `assert not check(problem).faults`."""
    jobs = [
        (seed + index, index < THOROUGH_FIRST or index % THOROUGH_EVERY == 0, index < _CLASS_SIZE)
        for index in range(n)
    ]
    trials = [_try(problem, *job) for job in jobs[:THOROUGH_FIRST]]
    # A problem that can't be drawn would fail slowly, n times over.
    if any(trial.keys for trial in trials):
        if problem.path is None:
            trials += [_try(problem, *job) for job in jobs[THOROUGH_FIRST:]]
        else:
            rest = [(problem.path, *job) for job in jobs[THOROUGH_FIRST:]]
            trials += parallel.run(_try_file, rest, problem.id, progress)
    return _summary(problem, trials)


def _try_file(job: tuple[Path, int, bool, bool]) -> _Trial:
    return _try(load(job[0]), *job[1:])


def _try(problem: Problem, seed: int, thorough: bool, in_class: bool) -> _Trial:
    trial = _Trial(seed)
    try:
        with blaming(problem.path, f"{problem.id} fails"):
            problem.validate()
            variant = draw(problem, seed)
            _describe(variant, trial, in_class)
            for fault in _faults(variant, seed, thorough):
                trial.faults.append(fault)
            losses = promises.four_digits_are_enough(variant, Random(seed), rounding=seed % 3 / 2)
            trial.four_digit_fault = next(losses, "")
    except AutograderError as error:
        trial.faults.append(str(error))
    return trial


def _faults(variant: Variant, seed: int, thorough: bool) -> Iterator[str]:
    """Each check has its own generator, so that a thorough run repeats what a quick one found."""
    steps = list(variant.problem.steps.values())
    if thorough or seed % 10 == 5:
        yield from honesty.seed_decides(variant, seed)
        yield from honesty.numbers_are_shown(variant, _renderer(), Random(seed), 60 if thorough else 2)
    yield from promises.printed_key_passes(variant)
    yield from promises.routes_agree(variant)
    for rounding in (0, 0.5, 1) if thorough else [(1, 0.5, 1, 0.5, 0)[seed % 5]]:
        yield from promises.rounding_costs_nothing(variant, Random(seed), rounding)
    for step in steps if thorough else [steps[seed % len(steps)]]:
        yield from promises.slip_costs_one_step(variant, step, Random(seed))
        yield from promises.near_miss_fails(variant, step, Random(seed))
        for mistake in step.mistakes:
            _renderer().html_setter.of(variant.problem).inline(fill(mistake.feedback, variant.scope))
        yield from promises.mistakes_are_named(variant, step)
    _render(variant, thorough)


def _render(variant: Variant, thorough: bool) -> None:
    """A solution holds all that the sheet does, and both formats refuse the same maths."""
    cover, questions = Cover("Check"), [Question.alone(variant)]
    page = _renderer().render(Document(Mode.SOLUTION, cover, questions), "html")
    if thorough:
        if stray := _COMMAND.search(_NOT_PROSE.sub("", page.decode())):
            raise AutograderError(
                f"The LaTeX {stray[0]} stands outside maths. Check the dollar signs around it."
            )
        for mode, format in (Mode.SHEET, "html"), (Mode.SHEET, "pdf"), (Mode.SOLUTION, "pdf"):
            _renderer().render(Document(mode, cover, questions), format)


def _describe(variant: Variant, trial: _Trial, in_class: bool) -> None:
    problem = variant.problem
    trial.given = json.dumps(variant.given, sort_keys=True)
    trial.keys = {name: variant.printed_key(name) for name in variant.key}
    trial.numbers = {name: key for name, key in variant.key.items() if isinstance(key, float)}
    for step in problem.steps.values():
        trial.mistakes |= {mistake.rule.name for mistake, _ in mistaken_values(variant, step)}
    trial.answers = {name: _answer(variant, name) for name in variant.key}
    trial.frozen = variant.freeze() if in_class else None


def _answer(variant: Variant, name: str) -> str:
    """An option's letter changes from sheet to sheet, so its name stands for it."""
    kind, key = variant.kinds[name], variant.key[name]
    return kind.write(key) if kind.numbers(key) else json.dumps(kind.dump(key))


def _summary(problem: Problem, trials: list[_Trial]) -> Report:
    faults: dict[str, Fault] = {}
    for trial in trials:
        for message in trial.faults:
            sort = " ".join(message.split()[:5])
            first = faults.get(sort, Fault(message, trial.seed, 0))
            faults[sort] = first._replace(times=first.times + 1)
    drawn = [trial for trial in trials if trial.keys]
    # One student in a hundred may lose, and one alone says little unless that seed was asked for.
    losers = [trial for trial in trials if trial.four_digit_fault]
    if len(losers) > max(len(trials) // 100, len(trials) > 1):
        faults["four digits"] = Fault(losers[0].four_digit_fault, losers[0].seed, len(losers))
    if len(drawn) >= _ENOUGH_TO_MISS:
        applied = set().union(*(trial.mistakes for trial in drawn))
        for step in problem.steps.values():
            for name in {mistake.rule.name for mistake in step.mistakes} - applied:
                faults[name] = Fault(f"{step.name}: the mistake {name} never applies", drawn[0].seed, 1)
    spreads = {name: _spread(name, drawn) for name in problem.steps} if drawn else {}
    total = sum(step.points for step in problem.steps.values()) or 1
    students = Class([Variant.thaw(problem, trial.frozen) for trial in drawn if trial.frozen])
    crib, crib_earns = students.best_crib()
    return Report(
        problem.id,
        variants=len(trials),
        distinct=len({trial.given for trial in drawn}),
        spreads=spreads,
        constant_guess=float(
            sum(s.share * problem.steps[name].points for name, s in spreads.items()) / total
        ),
        neighbour=students.neighbours_answers().total,
        faults=list(faults.values()),
        crib=crib,
        crib_earns=crib_earns,
        four_digit_losses=len(losers) / len(trials),
        repeats=list(_repeats(drawn)) if len(drawn) >= _ENOUGH_TO_REPEAT else [],
    )


def _repeats(trials: list[_Trial]) -> Iterator[Repeat]:
    """Two answers that never vary are alike by chance, as in a quiz of fixed questions."""
    varying = [name for name in trials[0].answers if len({trial.answers[name] for trial in trials}) > 1]
    for earlier, name in combinations(varying, 2):
        share = fmean(trial.answers[name] == trial.answers[earlier] for trial in trials)
        if share >= _NEARLY_ALWAYS:
            yield Repeat(name, earlier, share)


def _spread(name: str, trials: list[_Trial]) -> Spread:
    counts = Counter(trial.keys[name] for trial in trials)
    [(commonest, times)] = counts.most_common(1)
    numbers = [trial.numbers[name] for trial in trials if name in trial.numbers]
    return Spread(
        len(counts), commonest, times / len(trials), (min(numbers), max(numbers)) if numbers else None
    )
