"""What the templates print of one step: its question and box, its solution, and a student's mark."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from autograder.answers import Kind, Number, Selection, Unreadable, WithOptions, Written
from autograder.answers.kinds.written import MAX_LENGTH
from autograder.authoring import Step, Variant, fill
from autograder.authoring.text import placed
from autograder.authoring.values import as_fraction
from autograder.marking import CREDITED
from autograder.markup import MarkupError, escape
from autograder.rendering.boxes import Size, size_for_words, size_of
from autograder.rendering.document import Mode, Question, show_points
from autograder.rendering.pieces import (
    Content,
    figures_of,
    public_figures,
    public_text,
    question_figures,
    sketched,
    typeset,
)
from autograder.rendering.typesetter import Typesetter

_MAX_ROOM = 12  # Lines for the working of a part and of the steps before it that are not asked.
_CUT = f" … (cut after {MAX_LENGTH:,} characters)"


class Part:
    """Builds `content`, in stages. `unasked` are the steps that it needs, and that the sheet leaves out."""

    def __init__(self, setter: Typesetter, question: Question, step: Step, unasked: Sequence[Step]) -> None:
        self.setter, self.question, self.step, self.unasked = setter, question, step, unasked
        self.variant = question.variant
        self.kind = self.variant.kinds[step.name]

    @classmethod
    def build(cls, parts: Sequence["Part"], mode: Mode) -> None:
        """Each stage runs for all of the parts in a row."""
        solution = [cls._fill_work, cls._set_work, cls._draw, cls._write_result, cls._set_result]
        for stage in [cls._ask, *(solution if mode is not Mode.SHEET else [])]:
            for part in parts:
                try:
                    stage(part)
                except Exception as error:
                    raise placed(error, _likely_source(error, part.variant, part.step)) from error
        for part in parts if mode is Mode.FEEDBACK else ():
            part.content["mark"] = _mark(part.setter, part.question, part.step)

    def _ask(self) -> None:
        setter, question, step = self.setter, self.question, self.step
        variant, name = self.variant, step.name
        text, is_bonus = public_text(variant, step.ask, f"The question of {name}"), name in question.bonus
        ask = typeset(setter.block, step.ask, _as_bonus(text) if is_bonus else text)
        if step.question_figures and not step.boxed_in:
            ask += question_figures(setter, variant, step)
        self.symbol = public_text(variant, step.symbol and f"${step.symbol.strip()}$", "A symbol")[1:-1]
        letter, room = question.letters[name], step.room + sum([each.room for each in self.unasked])
        self.content: Content = _asked(setter, variant.asked(name), self.symbol) | {
            "ask": ask,
            "letter": letter,
            "label": f"{question.number}{letter}",
            "item": f"{question.name}.{name}",
            "points": show_points(question.points[name]),
            "bonus": is_bonus,
            "room": min(room, max(step.room, _MAX_ROOM)),
            "axes": next(iter(public_figures(setter, variant, [step.axes])), None) if step.axes else None,
            "shared": None,
            "in_shared": False,
        }
        if self.kind.needs_person:
            self.content |= _box(size_for_words(question.points[name], step.room)) | {"room": 0}

    def _fill_work(self) -> None:
        self.work = fill(self.step.work, self.variant.scope)

    def _set_work(self) -> None:
        work = typeset(self.setter.block, self.step.work, self.work)
        if isinstance(self.kind, Written):
            work += self.setter.block(self._model_answer(self.kind))
        for earlier in reversed(self.unasked):
            work = _worked_aside(self.setter, self.variant, earlier) + work
        self.content["work"] = work

    def _model_answer(self, kind: Written) -> str:
        variant, name = self.variant, self.step.name
        scale = self.question.points[name] / self.step.points
        rubric = [
            f"- **{show_points(scale * points)}** · {fill(text, variant.scope)}"
            for points, text in kind.rubric
        ]
        return "\n\n".join([variant.key[name], *["**Points**", "\n".join(rubric)] * bool(rubric)])

    def _draw(self) -> None:
        self.content["figures"] = figures_of(self.setter, self.variant, self.step.figures)

    def _write_result(self) -> None:
        variant, name, content = self.variant, self.step.name, self.content
        key = variant.key[name]
        self.result = "" if isinstance(self.kind, Written) else _result(self.kind, key, self.symbol)
        if content["options"] and isinstance(asked := variant.asked(name), WithOptions):
            picked: Any = variant.right_option(name) if name in variant.options else key
            content["options"] = [
                option
                | {
                    "right": each in picked if content["multiple"] else each == picked,
                    "why": typeset(self.setter.inline, why := asked.explain(each), fill(why, variant.scope)),
                }
                for option, each in zip(content["options"], asked.options, strict=True)
            ]
            if asked.lettered and picked is not None:
                letters = escape(variant.printed_key(name))
                self.result = f"({letters}) {self.result}" if name in variant.options else letters

    def _set_result(self) -> None:
        is_example = self.step.condition and self.result
        self.content["result"] = self.setter.inline(
            f"For example: {self.result}" if is_example else self.result
        )


def _as_bonus(markdown: str) -> str:
    """A list, a table or a display must still start its line."""
    return f"**Bonus.** {markdown}" if markdown[:1].isalpha() else f"**Bonus.**\n\n{markdown}"


def _likely_source(error: Exception, variant: Variant, step: Step) -> str:
    """The symbol or the option that a fault in a part's markup quotes, or else its question."""
    kind = variant.kinds[step.name]
    options = dict(kind.statements).values() if isinstance(kind, WithOptions) else ()
    quoted = error.source if isinstance(error, MarkupError) else None
    return next(
        (text for text in (step.symbol, *options) if quoted and quoted.rstrip(" =") in text), step.ask
    )


def _worked_aside(setter: Typesetter, variant: Variant, step: Step) -> Markup:
    """The solution of a step that was not asked, as the start of a later one's."""
    symbol = fill(step.symbol and f"${step.symbol.strip()}$", variant.scope)[1:-1]
    result = _result(variant.kinds[step.name], variant.key[step.name], symbol)
    texts = fill(step.ask, variant.scope), fill(step.work, variant.scope), f"This gives {result}."
    return typeset(setter.block, step.work, "\n\n".join(texts)) + Markup("\n\n")


def _mark(setter: Typesetter, question: Question, step: Step) -> Content:
    kind, marked = question.variant.kinds[step.name], question.marks[step.name]
    try:
        value = (
            None
            if marked.verdict == "blank"
            else question.variant.read(step.name, marked.reading or marked.answer)
        )
    except Unreadable:
        value = None
    # A scan has no text of its own, so a person's reading takes the place of ours.
    reread = marked.is_scanned and (marked.reading or marked.verdict == "blank")
    answer = marked.reading if reread else marked.answer
    drawing, answer = sketched(setter, question.variant, step, answer)
    full = marked.points >= marked.max_points and (marked.points or marked.verdict in CREDITED)
    return {
        "answer": setter.drawable(answer if len(answer) <= MAX_LENGTH else answer[:MAX_LENGTH] + _CUT),
        "read_as": setter.inline(
            "" if value is None or kind.needs_person else setter.drawable(kind.show(value, rounded=False))
        ),
        "image": marked.image,
        "is_scanned": marked.is_scanned,
        "drawing": drawing,
        "verdict": marked.verdict,
        "standing": "full" if full else "partial" if marked.points else "none",
        "points": "" if marked.of_whole else show_points(marked.points),
        "reason": setter.inline(setter.drawable(marked.reason)),
        "rubric": [(points, setter.inline(setter.drawable(words))) for points, words in marked.rubric],
    }


@lru_cache(maxsize=4096)
def _asked(setter: Typesetter, kind: Kind[Any], symbol: str) -> Content:
    """Where and how a part is answered."""
    entries = kind.entries if isinstance(kind, WithOptions) else ()
    return {
        "kind": kind.name,
        "symbol": setter.inline(f"${symbol} =$" if symbol and not entries else ""),
        "hint": setter.inline(kind.hint),
        "options": [{"value": value, "label": setter.inline(label)} for value, label in entries],
        "lettered": isinstance(kind, WithOptions) and kind.lettered,
        "multiple": isinstance(kind, Selection),
    } | _box(size_of(kind))


def _box(size: Size) -> Content:
    return size._asdict() | {"wide": not size.width}


def _result(kind: Kind[Any], key: Any, symbol: str) -> str:
    """The key as asked for, after its symbol."""
    if isinstance(kind, Number):
        return _number(kind, key, symbol)
    shown = kind.show(key)
    return f"${symbol} = {shown[1:]}" if symbol and shown.startswith("$") else shown


@lru_cache(maxsize=4096)
def _number(kind: Number, key: float, symbol: str) -> str:
    """Where it is rounded and is a simple fraction, that comes first."""
    lead, relation, written = symbol, "=", kind.write(key)
    if "/" not in written and abs(float(written) - key) > 1e-12 * abs(key):
        relation = r"\approx"
        if abs(key) < 10 and (fraction := as_fraction(key, largest=30)):
            lead = f"{symbol} = {fraction}" if symbol else fraction
    return f"${lead} {relation} {kind.show(key)[1:]}" if lead else kind.show(key)
