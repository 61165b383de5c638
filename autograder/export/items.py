"""Draws variants and makes each an item."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache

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
from autograder.rendering.content import contents_of, shared_question
from autograder.rendering.document import add_points
from autograder.rendering.pieces import Content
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


def make_items(entry: Entry, orders: Sequence[Order], setter: Typesetter) -> list[tuple[Item, list[Change]]]:
    """For orders that ask the same steps. Each stage runs for all of them in a row."""
    setter = setter.of(entry.problem)
    variants = entry.draw_all([order.seed for order in orders])
    drafts = [_Draft(entry, order, variant, setter) for order, variant in zip(orders, variants, strict=True)]
    contents = contents_of(setter, [draft.question for draft in drafts], Mode.SOLUTION)
    with blaming(entry.problem.path, f"{entry.problem.id} can't be exported"):
        for name in drafts[0].asked:
            for draft, content in zip(drafts, contents, strict=True):
                draft.ask(name, content["parts"][draft.shown.index(name)])
    return [(draft.item(content), draft.changes) for draft, content in zip(drafts, contents, strict=True)]


class _Draft:
    """An item in the making. It shows some steps, of which it asks some and gives the others' results."""

    def __init__(self, entry: Entry, order: Order, variant: Variant, setter: Typesetter) -> None:
        self.entry, self.order, self.variant, self.setter = entry, order, variant, setter
        self.offered, variant.options = variant.options, {}
        self.asked = [order.step] if order.step else entry.required
        needs_earlier = order.step and order.points is None
        self.given = entry.required[: entry.required.index(self.asked[0])] if needs_earlier else []
        self.shown, self.points = self.given + self.asked, _points(entry)
        self.parts: list[Part] = []
        self.changes = [
            Change("Asked to 4 significant figures, since a fraction can't be typed", f"{entry.name}.{name}")
            for name in self.asked
            if name not in self.offered and _loosen(variant, name)
        ]
        self.question = Question(1, entry.name, variant, {name: self.points[name] for name in self.shown})

    @cached_property
    def honest(self) -> Trail:
        variant = self.variant
        return Trail(variant, _as_printed(variant, self.given)) if self.given else honest_trail(variant)

    def ask(self, name: str, content: Content) -> None:
        step, one_field = self.entry.problem.steps[name], bool(self.order.step)
        asker = Asker(self.honest, step, content["symbol"], content["hint"], self.setter)
        form = asker.form(self.offered.get(name, ()), one_field, f"{self.order.seed} {name}")
        if change := form.change if form else LEFT_OUT:
            self.changes.append(Change(change, f"{self.entry.name}.{name}"))
        if form:
            # A question of one field has no room for feedback on wrong numbers.
            silent = not form.diagnoses or (one_field and isinstance(form.fields[0], Blank))
            mistakes = asker.explained_mistakes() if silent else []
            self.parts.append(_part(name, content, form, self.points[name], mistakes))

    def item(self, content: Content) -> Item:
        entry, order, parts = self.entry, self.order, self.parts
        if not parts:
            message = (
                f"An LMS can't mark {' or '.join(self.asked)} of {entry.name}, so nothing is left to ask."
            )
            raise entry.file.fault(entry.place, f"{message} Take the problem out, or ask another step.")
        if len(parts) < len(entry.required):
            parts = _worth(add_points(self.points.values()) if order.points is None else order.points, parts)
        contents = dict(zip(self.shown, content["parts"], strict=True))
        results = {name: _result(contents[name]) for name in self.given}
        return Item(
            order.ident,
            entry.name,
            f"{entry.name} {order.number}",
            content["title"],
            content["text"],
            _pictures(content),
            content["data"] and File.named_by_content(entry.name, ".csv", content["data"]["text"].encode()),
            _worked_out(self.setter, self.variant, contents, results, self.asked[0]),
            _share_questions(self.setter, self.variant, parts, results, one_field=bool(order.step)),
        )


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
