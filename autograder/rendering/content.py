"""Turns a question into what its templates print. A student's sheet is never handed a key."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from autograder.answers import Choice, Kind, Number, Selection, Set, Unreadable
from autograder.authoring import Rule, Step, Variant, blaming, fill, names_in
from autograder.authoring.boxes import BOX
from autograder.authoring.values import as_fraction
from autograder.figures import as_figure
from autograder.marking import CREDITED
from autograder.markup import escape
from autograder.rendering.document import Marked, Mode, Question, add_points, show_points

Content = dict[str, Any]

# Kinds that fit a short box beside their question. The others get a box as wide as the page.
_SHORT = "number", "choice", "selection", "set", "interval", "region"
MAX_SHOWN = 2000  # Characters of an answer in feedback.
_LINES = {"matrix": 3, "written": 6}


def data_file(variant: Variant) -> bytes | None:
    """The student's own data as CSV, if the problem comes with any."""
    if (rule := variant.problem.dataset) is None:
        return None
    from autograder.tables import write_csv

    with blaming(variant.problem.path, f"the data file of {variant.problem.id}"):
        variant.problem.refuse_keys(rule.inputs, "The data file")
        columns = rule(variant.scope)
        return write_csv(columns, zip(*columns.values(), strict=True))


@dataclass(frozen=True, eq=False)
class Typesetter:
    """Sets Markdown in one format."""

    to_block: Callable[[str], str]
    to_inline: Callable[[str], str]
    environment: Environment
    drawable: Callable[[str], str] = str
    """Replaces what the format has no glyph for. A student's odd character must not stop a class's feedback."""

    def block(self, markdown: str) -> Markup:
        return _set(self.to_block, markdown)

    def inline(self, markdown: str) -> Markup:
        return _set(self.to_inline, markdown)

    def question(self, question: Question, mode: Mode, file_stem: str) -> Content:
        variant, problem = question.variant, question.variant.problem
        with blaming(problem.path, f"{problem.id} can't be rendered"):
            for rule in problem.figures:
                problem.refuse_keys(rule.inputs, f"The figure {rule.name}")
            text = _public(variant, problem.text, "The problem's text")
            data = data_file(variant)
            return {
                "number": question.number,
                "code": question.code,
                "id": problem.id,
                "topic": problem.topic,
                "title": self.inline(_public(variant, problem.title, "The title")),
                "points": show_points(question.total),
                "text": self.block(text),
                "long": text.count("\n") > 30 or len(text) > 2500,  # It may need more than a page.
                "figures": self._figures(variant, problem.figures),
                "data": data and {"name": data_file_name(file_stem, question.name), "text": data.decode()},
                "parts": [
                    self._part(question, problem.steps[name], letter, mode)
                    for name, letter in question.letters.items()
                ],
                "earned": show_points(add_points([marked.points for marked in question.marks.values()])),
            }

    def _part(self, question: Question, step: Step, letter: str, mode: Mode) -> Content:
        variant, name = question.variant, step.name
        symbol = _public(variant, step.symbol and f"${step.symbol.strip()}$", "A symbol")[1:-1]
        ask = _public(variant, step.ask, f"The question of {name}")
        if step.boxed_in and BOX.findall(step.boxed_in)[0] == name:
            shared = _public(variant, step.boxed_in, f"The question of {name}")
            ask = BOX.sub(lambda box: f"({question.letters.get(box[1], '…')})", shared) + f"\n\n{ask}"
        content = _asked(self, variant.asked(name), symbol, ask) | {
            "letter": letter,
            "label": f"{question.number}{letter}",
            "item": f"{question.name}.{name}",
            "points": show_points(question.points[name]),
            "room": step.room,
        }
        if mode is not Mode.SHEET:
            self._add_solution(content, variant, step, symbol)
        if mode is Mode.FEEDBACK:
            content["mark"] = self._mark(question, step, question.marks[step.name])
        return content

    def _add_solution(self, content: Content, variant: Variant, step: Step, symbol: str) -> None:
        kind, key = variant.kinds[step.name], variant.key[step.name]
        result = _result(kind, key, symbol)
        if content["options"] and isinstance(asked := variant.asked(step.name), Choice | Selection):
            picked: Any = variant.right_option(step.name) if step.name in variant.options else key
            content["options"] = [
                option
                | {
                    "right": name in picked if content["multiple"] else name == picked,
                    "why": self.inline(fill(asked.explain(name), variant.scope)),
                }
                for option, name in zip(content["options"], asked.options, strict=True)
            ]
            if asked.lettered and picked is not None:
                letters = escape(variant.printed_key(step.name))
                result = f"({letters}) {result}" if step.name in variant.options else letters
        content["work"] = self.block(fill(step.work, variant.scope))
        content["result"] = self.inline(f"For example: {result}" if step.condition else result)
        content["figures"] = self._figures(variant, step.figures) if step.figures else []

    def _mark(self, question: Question, step: Step, marked: Marked) -> Content:
        kind = question.variant.kinds[step.name]
        try:
            value = (
                None
                if marked.verdict == "blank"
                else question.variant.read(step.name, marked.reading or marked.answer)
            )
        except Unreadable:
            value = None
        # A scan has no text of its own, so a person's reading takes the place of ours.
        reread = marked.image and (marked.reading or marked.verdict == "blank")
        answer = marked.reading if reread else marked.answer
        full = marked.points >= marked.max_points and (marked.points or marked.verdict in CREDITED)
        return {
            "answer": self.drawable(answer[:MAX_SHOWN]),
            "read_as": self.inline(
                "" if value is None or kind.needs_person else self.drawable(kind.show(value, rounded=False))
            ),
            "image": marked.image,
            "verdict": marked.verdict,
            "standing": "full" if full else "partial" if marked.points else "none",
            "points": show_points(marked.points),
            "reason": self.inline(self.drawable(marked.reason)),
        }

    def _figures(self, variant: Variant, rules: list[Rule]) -> list[Content]:
        """A figure's function returns None where there is nothing to draw."""
        drawn = [(rule(variant.scope), rule.function.__doc__ or "") for rule in rules]
        figures = [as_figure(result, alt) for result, alt in drawn if result is not None]
        return [{"svg": f.svg(self.environment), "alt": f.alt, "width": f.width} for f in figures]


def data_file_name(file_stem: str, problem_name: str) -> str:
    return f"{file_stem}-{problem_name}.csv" if file_stem else f"{problem_name}.csv"


@lru_cache(maxsize=4096)
def _asked(setter: Typesetter, kind: Kind[Any], symbol: str, ask: str) -> Content:
    """The question of a part, and where and how it is answered."""
    entries = kind.entries if isinstance(kind, Choice | Selection) else ()
    return {
        "ask": setter.block(ask),
        "kind": kind.name,
        "symbol": setter.inline(f"${symbol} =$" if symbol and not entries else ""),
        "hint": setter.inline(kind.hint),
        "options": [{"value": value, "label": setter.inline(label)} for value, label in entries],
        "lettered": isinstance(kind, Choice | Selection) and kind.lettered,
        "multiple": isinstance(kind, Selection),
        "wide": kind.name not in _SHORT or (isinstance(kind, Set) and len("".join(kind.universe)) > 16),
        "lines": _LINES.get(kind.name, 1),
    }


@lru_cache(maxsize=4096)
def _set(convert: Callable[[str], str], markdown: str) -> Markup:
    return Markup(convert(markdown) if markdown else "")


def _public(variant: Variant, text: str, place: str) -> str:
    if names := names_in(text):
        variant.problem.refuse_keys(names, place)
    return fill(text, variant.scope)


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
