"""Draws one variant and makes it an item."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from markupsafe import Markup

from autograder.answers import Number, Numeric
from autograder.authoring import Variant, blaming
from autograder.course.entry import Entry
from autograder.drawing import honest_trail
from autograder.export.forms import Asker
from autograder.export.model import Blank, Change, File, Form, Item, Part, Picture
from autograder.export.typesetting import printable
from autograder.marking import Trail
from autograder.rendering import Mode, Question
from autograder.rendering.content import Content, content_of, shared_question
from autograder.rendering.typesetter import Typesetter

MAX_TYPED_DIGITS = 8
PIXELS_PER_POINT = 1.8
LEFT_OUT = "Left out, since an LMS can't mark it, and its points go to the other steps"


@dataclass(frozen=True)
class Order:
    """Which variant to make. With a `step`, only that is asked, and the results before it are given."""

    problem: str
    number: str
    ident: str
    seed: int
    step: str | None
    points: Fraction | None = None
    """For one question of a quiz, which needs no earlier results."""


def quiz_questions(entry: Entry, variant: Variant) -> dict[str, Fraction]:
    """The questions that an LMS can mark, with their points, if the problem is fixed and they stand alone."""
    problem, points = entry.problem, _points(entry)
    if variant.given or any(
        problem.needs(step.rule.inputs) or step.boxed_in for step in problem.steps.values()
    ):
        return {}
    marked = {name: worth for name, worth in points.items() if not variant.kinds[name].needs_person}
    scale = sum(points.values(), Fraction(0)) / (sum(marked.values()) or 1)
    return {name: worth * scale for name, worth in marked.items()}


def telling_step(entry: Entry, variant: Variant) -> str:
    """The step to ask alone: a typed number if there is one, with the most points and the most working."""
    steps, points = entry.problem.steps, _points(entry)

    def rank(name: str) -> tuple[bool, bool, bool, Fraction, int]:
        kind = variant.kinds[name]
        typed = isinstance(kind, Number) and not steps[name].condition
        return not kind.needs_person, points[name] > 0, typed, points[name], steps[name].room

    return max(reversed(points), key=rank)


def make_item(entry: Entry, order: Order, setter: Typesetter) -> tuple[Item, list[Change]]:
    variant, steps = entry.draw(order.seed), entry.problem.steps
    setter = setter.of(entry.problem)
    offered, variant.options = variant.options, {}
    names = entry.required
    shown = names[: names.index(order.step) + 1] if order.step else names
    asked = shown[-1:] if order.step else shown
    shown = shown if order.points is None else asked
    changes = [
        Change("Asked to 4 significant figures, since a fraction can't be typed", f"{entry.name}.{name}")
        for name in asked
        if name not in offered and _loosen(variant, name)
    ]
    points = _points(entry)
    question = Question(1, entry.name, variant, {name: points[name] for name in shown})
    content = content_of(setter, question, Mode.SOLUTION)
    contents = dict(zip(shown, content["parts"], strict=True))
    given = [name for name in shown if name not in asked]

    parts = []
    with blaming(entry.problem.path, f"{entry.problem.id} can't be exported"):
        honest = Trail(variant, _as_printed(variant, given)) if given else honest_trail(variant)
        for name in asked:
            asker = Asker(honest, steps[name], contents[name]["symbol"], contents[name]["hint"], setter)
            form = asker.form(offered.get(name, ()), bool(order.step), f"{order.seed} {name}")
            if change := form.change if form else LEFT_OUT:
                changes.append(Change(change, f"{entry.name}.{name}"))
            if form:
                # A question of one field has no room for feedback on wrong numbers.
                silent = not form.diagnoses or (order.step and isinstance(form.fields[0], Blank))
                mistakes = asker.explained_mistakes() if silent else []
                parts.append(_part(name, contents[name], form, points[name], mistakes))
    if not parts:
        message = f"An LMS can't mark {' or '.join(asked)} of {entry.name}, so nothing is left to ask."
        raise entry.file.fault(entry.place, f"{message} Take the problem out, or ask another step.")

    results = {name: _result(contents[name]) for name in given}
    if len(parts) < len(names):
        parts = _worth(sum(points.values(), Fraction(0)) if order.points is None else order.points, parts)
    parts = _share_questions(setter, variant, parts, results, one_field=bool(order.step))
    data = content["data"] and File.named_by_content(entry.name, ".csv", content["data"]["text"].encode())
    item = Item(
        order.ident,
        entry.name,
        f"{entry.name} {order.number}",
        content["title"],
        content["text"],
        _pictures(content),
        data,
        _worked_out(setter, variant, contents, results, asked[0]),
        parts,
    )
    return item, changes


@lru_cache(maxsize=256)
def _points(entry: Entry) -> dict[str, Fraction]:
    """An LMS has no bonus questions."""
    return {name: entry.worth([name]) for name in entry.required}


def _share_questions(
    setter: Typesetter, variant: Variant, parts: list[Part], results: dict[str, Markup], *, one_field: bool
) -> list[Part]:
    """Put the parts' boxes in their tables. A question of one field has that field below, and a ? in the table."""
    steps, boxes, placed = variant.problem.steps, dict(results), []
    if not any(steps[part.name].boxed_in for part in parts):
        return parts
    for part in parts:
        fits = not one_field and len(part.form.fields) == 1 and isinstance(part.form.fields[0], Blank)
        fits = fits and isinstance(variant.kinds[part.name], Number) and bool(steps[part.name].boxed_in)
        label = Markup("<strong>?</strong>") if one_field else Markup(f"({part.letter})")
        note = Markup(" {}<br><small>{}; {}</small>").format(part.gap, part.worth, part.form.hint)
        boxes[part.name] = label + note if fits else label
        placed.append(part._replace(in_shared=fits))
    firsts = {
        id(steps[part.name].boxed_in): part.name for part in reversed(parts) if steps[part.name].boxed_in
    }
    return [
        part._replace(shared=shared_question(setter, variant, steps[part.name], boxes))
        if part.name in firsts.values()
        else part
        for part in placed
    ]


def _worked_out(
    setter: Typesetter, variant: Variant, contents: dict[str, Content], results: dict[str, Markup], asked: str
) -> list[tuple[Markup, Markup]]:
    """Each earlier question with its result. The results of a shared question stand in its boxes."""
    steps, found = variant.problem.steps, []
    for name, result in results.items():
        if not steps[name].boxed_in:
            found.append((contents[name]["ask"], result))
        elif contents[name]["shared"] and steps[name].boxed_in is not steps[asked].boxed_in:
            found.append((shared_question(setter, variant, steps[name], results), Markup()))
    return found


def _loosen(variant: Variant, name: str) -> bool:
    """Give a tolerance to an exact step whose decimals go on, and say whether it was one."""
    kind = variant.kinds[name]
    if not isinstance(kind, Numeric) or kind.decimals is not None or variant.problem.steps[name].condition:
        return False
    exact = [n for n in kind.numbers(variant.key[name]) if not kind.tolerance(n) and n % 1]
    if all(len(Decimal(kind.numeral(number)).as_tuple().digits) <= MAX_TYPED_DIGITS for number in exact):
        return False
    variant.kinds[name] = kind.with_tolerance(sigfigs=4)
    return True


def _as_printed(variant: Variant, names: list[str]) -> dict[str, object]:
    kinds = {name: variant.kinds[name] for name in names if not variant.kinds[name].needs_person}
    printed = {name: kind.read(kind.write(variant.key[name])) for name, kind in kinds.items()}
    return {name: value for name, value in printed.items() if kinds[name].admits(value)}


def _worth(total: Fraction, parts: list[Part]) -> list[Part]:
    """The parts with their points scaled to that total."""
    whole = sum(part.points for part in parts)
    return [p._replace(points=total * p.points / whole if whole else total / len(parts)) for p in parts]


def _part(
    name: str, content: Content, form: Form, points: Fraction, mistakes: list[tuple[Markup, Markup]]
) -> Part:
    reasons = [(option["label"], option["why"]) for option in content["options"] if option["why"]]
    letter, ask, work = content["letter"], content["ask"], content["work"]
    return Part(
        name, letter, points, ask, form, work, _result(content), reasons + mistakes, _pictures(content)
    )


def _result(part: Content) -> Markup:
    if not part["lettered"]:
        return Markup(part["result"] or part["work"])
    return Markup("<br>").join(o["label"] for o in part["options"] if o["right"]) or Markup("None of these")


def _pictures(content: Content) -> list[Picture]:
    return [
        Picture(
            File.named_by_content("figure", ".svg", figure["svg"].encode()),
            printable(figure["alt"]),
            round(figure["width"] * PIXELS_PER_POINT),
        )
        for figure in content["figures"]
    ]
