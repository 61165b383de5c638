"""Writes an assessment as pools of variants, from which an LMS draws and which it marks."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from importlib import import_module
from itertools import groupby, islice
from pathlib import Path
from pkgutil import iter_modules
from typing import NamedTuple

from autograder import files, parallel
from autograder.course.assessment import Assessment
from autograder.course.entry import Entry
from autograder.course.exam import Exam
from autograder.course.own_templates import features_of, refuse_lacking
from autograder.errors import AutograderError, suggest
from autograder.export.items import LEFT_OUT, Order, make_items, quiz_questions, telling_step
from autograder.export.model import Change, Format, Group, WrittenItem
from autograder.export.typesetting import typesetter
from autograder.files import Written

MAX_VARIANTS = 2000
_FEW = 100  # Items that take less time than starting the workers.
_QUIZ_SETTINGS = (
    "instructions",
    "formula_sheet",
    "tables",
    "append",
    "shuffle",
    "opens",
    "deadline",
    "time_limit",
    "late_penalty",
)


class _Plan(NamedTuple):
    """A group, before its items are made."""

    names: list[str]
    points: Fraction
    orders: list[Order]


def export(
    exam: Exam,
    to: str,
    count: int = 50,
    *,
    steps: Sequence[str] = (),
    progress: parallel.Progress = parallel.no_progress,
) -> Written:
    """Write `count` variants of each problem for the LMS `to`. Nothing is recorded.

    Where a question holds only one step, `steps` chooses it, as in "crabs.boundary".
    """
    format, assessment = _format(to), exam.assessment
    needed = features_of(entry.problem for entry in assessment.entries.values())
    refuse_lacking(assessment.folders, needed, for_export=True)
    if not 1 <= count <= MAX_VARIANTS:
        raise AutograderError(f"Export from 1 to {MAX_VARIANTS} variants of each problem, not {count}.")
    if steps and not format.one_field:
        raise AutograderError(f"{to.capitalize()} asks every step, so there is none to choose.")
    changes: dict[Change, None] = {}
    plans = list(_plans(exam, format, count, steps, changes))
    jobs = [(assessment, format, order) for plan in plans for order in plan.orders]
    items = _noting(changes, parallel.run_batches(_write, jobs, "Exporting", progress, _FEW))
    groups = [_group(exam, plan, _numbered(n, len(plans)), items) for n, plan in enumerate(plans, 1)]
    path = exam.private / format.file_name
    with (
        exam.course.taking_turns(),
        closing(items),
        files.replacing(path, exam.course.folders.staging) as scratch,
        scratch.open("wb") as file,
    ):
        file.writelines(format.package(assessment.materials.renderer, exam, groups))
    return Written(
        [path], [*_listed([*changes, *_changed_settings(exam, format)]), *format.advice(exam, groups)]
    )


def _plans(
    exam: Exam, format: Format, count: int, steps: Sequence[str], changes: dict[Change, None]
) -> Iterator[_Plan]:
    asked = _steps_to_ask(exam, steps) if format.one_field else {}
    for members in _slots(exam.assessment):
        may_split = format.one_field and not any(step.startswith(f"{members[0].name}.") for step in steps)
        questions = _quiz(exam, members[0], count, changes) if may_split and len(members) == 1 else []
        yield from questions or [_plan(exam, members, count, asked, changes)]


def _slots(assessment: Assessment) -> list[list[Entry]]:
    """A pool is split, since a student who drew twice from one group could get the same problem twice."""
    slots = [pool.members[first :: pool.pick] for pool in assessment.pools for first in range(pool.pick)]
    return [required for members in slots if (required := [each for each in members if each.required])]


def _group(exam: Exam, plan: _Plan, number: str, items: Iterator[WrittenItem]) -> Group:
    """It takes its share of the items as they are written."""
    name = f"{number} {' or '.join(plan.names)}"[:200]
    return Group(f"g{exam.code('export', *plan.names)}", name, plan.points, islice(items, len(plan.orders)))


def _plan(
    exam: Exam, members: list[Entry], count: int, asked: dict[str, str], changes: dict[Change, None]
) -> _Plan:
    alone = "Asked alone for the problem's points, with the earlier results given"
    names = [entry.name for entry in members]
    changes.update({Change(alone, f"{name}.{asked[name]}"): None for name in names if name in asked})
    orders = [_order(exam, name, n, count, asked.get(name)) for name in names for n in range(1, count + 1)]
    return _Plan(names, members[0].worth(members[0].required), orders)


def _quiz(exam: Exam, entry: Entry, count: int, changes: dict[Change, None]) -> list[_Plan]:
    """Where a question holds one field, each question of a fixed quiz is a group of its own."""
    name, plans = entry.name, []
    questions = quiz_questions(entry, entry.draw(exam.seed("export", name, 1)))
    for step, points in questions.items():
        orders = [_order(exam, name, number, count, step) for number in range(1, count + 1)]
        orders = [replace(order, ident=f"{order.ident}_{step}", points=points) for order in orders]
        plans.append(_Plan([f"{name}.{step}"], points, orders))
    left_out = [step for step in entry.required if step not in questions] if questions else []
    changes.update({Change(LEFT_OUT, f"{name}.{step}"): None for step in left_out})
    return plans


def _noting(changes: dict[Change, None], items: Iterable[WrittenItem]) -> Generator[WrittenItem, None, None]:
    for item in items:
        changes.update(dict.fromkeys(item.changes))
        yield item


def _format(name: str) -> Format:
    modules = (module.name for module in iter_modules([str(Path(__file__).parent)]))
    known = [module.removeprefix("to_") for module in modules if module.startswith("to_")]
    if name.casefold() not in known:
        raise AutograderError(f"There is no export to {name!r}. {suggest(name, known)}")
    format: Format = import_module(f"autograder.export.to_{name.casefold()}").FORMAT
    return format


def _steps_to_ask(exam: Exam, chosen: Sequence[str]) -> dict[str, str]:
    """The same step in all of a problem's variants, so that all students have the same task."""
    entries = {name: entry for name, entry in exam.assessment.entries.items() if entry.required}
    known = [f"{name}.{step}" for name, entry in entries.items() for step in entry.required]
    steps: dict[str, str] = {}
    for item in chosen:
        if item not in known:
            raise AutograderError(f"{exam.path.name} has no step {item!r}. {suggest(item, known)}")
        problem, step = item.split(".")
        if steps.setdefault(problem, step) != step:
            raise AutograderError(f"A question can ask only one step of {problem}. Choose one.")

    def default(entry: Entry) -> str:
        return telling_step(entry, entry.draw(exam.seed("export", entry.name, 1)))

    return {name: steps.get(name) or default(entry) for name, entry in entries.items()}


def _order(exam: Exam, problem: str, number: int, count: int, step: str | None) -> Order:
    place = "export", problem, number
    return Order(problem, _numbered(number, count), f"i{exam.code(*place)}", exam.seed(*place), step)


def _numbered(number: int, count: int) -> str:
    """With leading zeros, since an LMS sorts names as text."""
    return str(number).zfill(len(str(count)))


def _write(jobs: Sequence[tuple[Assessment, Format, Order]]) -> list[WrittenItem]:
    assessment, format, _ = jobs[0]
    renderer = assessment.materials.renderer
    alike = groupby((order for _, _, order in jobs), lambda order: (order.problem, order.step))
    made = [
        item
        for (name, _), orders in alike
        for item in make_items(assessment.entries[name], list(orders), typesetter(renderer))
    ]
    written = [(format.item(renderer, item), changes) for item, changes in made]
    return [replace(item, changes=changes + item.changes) for item, changes in written]


def _changed_settings(exam: Exam, format: Format) -> list[Change]:
    assessment = exam.assessment
    lost = [name for name in _QUIZ_SETTINGS if getattr(exam.settings, name) and name not in format.settings]
    pinned = [name for name, entry in assessment.entries.items() if entry.settings.given is not None]
    split = [
        entry.name for pool in assessment.pools if 1 < pool.pick < len(pool.members) for entry in pool.members
    ]
    bonus = [
        f"{name}.{step}" if entry.required else name
        for name, entry in assessment.entries.items()
        for step in entry.asked
        if step in entry.bonus
    ]
    return [
        *(Change("Left out, since an LMS would count a bonus in the total", name) for name in bonus),
        *(Change("Pinned, so every variant has the same numbers", name) for name in pinned),
        *(Change("Split into one pool for each pick, so that nobody gets a problem twice", n) for n in split),
        *(Change("Not in the file, so set them in the LMS", name) for name in lost),
    ]


def _listed(changes: Iterable[Change]) -> list[str]:
    places: dict[str, list[str]] = {}
    for what, where in dict.fromkeys(changes):
        places.setdefault(what, []).append(where)
    return [f"{what}: {', '.join(wheres)}." for what, wheres in places.items()]
