"""Turns a question's prose, lists and cells into steps."""

import ast
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from inspect import Parameter, Signature
from typing import Any

from autograder.answers import Kind, WithOptions, Written
from autograder.authoring.boxes import box_labels
from autograder.authoring.documents.calls import Call, call_in
from autograder.authoring.documents.fixed import Fixed, fixed_answer, refuse_second_answer
from autograder.authoring.documents.graph import Graph
from autograder.authoring.documents.outline import Cell, Line, Section
from autograder.authoring.problem import Step
from autograder.authoring.rule import LineError, Rule, at_line
from autograder.authoring.text import Prose, fill, names_in
from autograder.errors import suggest

_HINT = re.compile(r"\**Hint\**:\**\s*(.+)")
_ATTRIBUTES = "name", "points", "room"


class _Values(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        raise NameError(f"{name} is not defined above this question's answer.", name=name)


def prose(parts: Iterable[Line | Cell]) -> Prose:
    """A cell ends a paragraph."""
    return Prose.of([(part.number, part.text if isinstance(part, Line) else "") for part in parts])


class Question:
    """Whatever stands above the answer belongs to the question, and whatever stands below it to the solution."""

    def __init__(self, graph: Graph, section: Section, code: dict[Cell, list[ast.stmt]]) -> None:
        self.graph, self.problem, self.section, self.code = graph, graph.problem, section, code
        self.steps: list[Step] = []
        self._figures: list[Rule] = []
        self._axes: Rule | None = None
        body = section.body
        start = next((place for place, part in enumerate(body) if self._has_step(part)), None)
        self.fixed = fixed_answer(body[:start])
        if self.fixed and start is not None:
            raise LineError(body[start].number, "This question already has an answer. Start another with ##.")
        if self.fixed is None and start is None:
            raise LineError(
                section.number,
                "This question has no answer. Add options (- [x] …), a rubric (- [1] …), a line "
                "`Answer: …`, or a ```{python} cell with `name = step(…)`.",
            )
        self.start, self.end = (self.fixed.start, self.fixed.end) if self.fixed else (start or 0, start or 0)
        self.ask = prose([Line(section.number, section.heading), *body[: self.start]])
        self.hints, solution = _without_hints(body[self.end :])
        self.work = prose(solution)
        refuse_second_answer(solution, self.fixed)

    @property
    def texts(self) -> list[str]:
        return [self.ask, self.work, *self.hints]

    def build(self) -> None:
        for place, part in enumerate(self.section.body):
            if self.fixed and place == self.start:
                with at_line(part.number):
                    self._add_fixed(self.fixed)
            if isinstance(part, Cell):
                self._read(self.code[part])
        first, last = self.steps[0], self.steps[-1]
        first.question_figures, first.hints = self._figures, [*self.hints, *first.hints]
        if not (self.fixed and self.fixed.key is None):
            last.work = self.work
        if self._axes:
            if not isinstance(first.kind, Written):
                raise LineError(self.section.number, "A sketch needs a rubric. List its items: - [1] ….")
            first.kind, first.axes = replace(first.kind, sketch=True), self._axes
        self._place_boxes()

    def _has_step(self, part: Line | Cell) -> bool:
        calls = map(call_in, self.code[part]) if isinstance(part, Cell) else ()
        return any(call and call.word == "step" for call in calls)

    def _read(self, statements: list[ast.stmt]) -> None:
        run: list[ast.stmt] = []
        for statement in statements:
            if (call := call_in(statement)) is None:
                run.append(statement)
            elif call.word == "derived":
                run.append(call.as_assignment())
            else:
                self.graph.derive(run)
                run = []
                with at_line(call.line):
                    self._follow(call)
        self.graph.derive(run)

    def _follow(self, call: Call) -> None:
        graph = self.graph
        if call.word == "step":
            self._add_step(call)
        elif call.word == "shown":
            graph.claim(call.name, call.line)
            self.problem.show(graph.expression(call.name, call.value))
        elif call.word == "dataset":
            self.problem.data(graph.expression("dataset", call.value))
        elif call.word == "sketch":
            self._axes = call.figure(graph)
        elif call.word == "figure":
            (self.steps[-1].figures if self.steps else self._figures).append(call.figure(graph))
        elif call.word == "defaults":
            raise LineError(call.line, "defaults belongs to the draw. Move it above the first question.")
        elif not self.steps:
            raise LineError(call.line, f"{call.word} belongs to a step. Move it below that step.")
        elif call.word == "accepts":
            self.steps[-1].accepts(graph.expression("accepts", call.value, extra=["answer"]))
        else:
            add = (
                self.steps[-1].route
                if call.word == "route"
                else self.steps[-1].mistake(**call.options(graph))
            )
            add(graph.expression(call.name, call.value))
            graph.methods.add(call.name)

    def _add_step(self, call: Call) -> None:
        if "name" in self.section.attributes:
            raise LineError(self.section.number, "This step has its name from its cell. Remove the #name.")
        rule = self.graph.expression(call.name, call.value)
        asked = self.graph.expression(f"kind of {call.name}", call.arguments["kind"])
        kind = asked if asked.inputs else asked.function()
        if not isinstance(kind, Kind | Rule):
            raise LineError(call.line, "A step's second argument is its kind, such as Number(decimals=2).")
        self._add(rule, kind, self._attributes() | call.options(self.graph, but="kind"), call.line)

    def _add_fixed(self, fixed: Fixed) -> None:
        name = self.section.attributes.get("name", f"q{len(self.problem.steps) + 1}")
        if not (name.isidentifier() and name.isascii()):
            raise LineError(
                self.section.number, f"Write the name #{name} in letters, digits and underscores."
            )
        kind: Kind[Any] | Rule = fixed.kind
        if isinstance(options := fixed.kind, WithOptions):
            texts = dict(options.statements)
            if any(map(names_in, texts.values())):
                kind = self._filling(name, texts, lambda filled: type(options)(filled, options.why))
        if fixed.key is None:
            rule = self._filling(name, {"model": self.work}, lambda filled: filled["model"])
        else:
            rule = self._filling(name, {}, lambda filled: fixed.key)
        if fixed.key is None and self._attributes().get("points", fixed.points) != fixed.points:
            raise LineError(
                self.section.number, f"The rubric adds up to {fixed.points:g}. Leave out points=."
            )
        room = 2 if isinstance(fixed.key, float) else 0
        self._add(
            rule, kind, {"points": fixed.points, "room": room} | self._attributes(), self.section.number
        )

    def _filling(self, name: str, texts: dict[str, str], make: Callable[[dict[str, str]], Any]) -> Rule:
        """The rule that makes something of the texts, with their values put in."""
        used = dict.fromkeys(each for text in texts.values() for each in names_in(text))
        inputs = [each for each in used if self.graph.is_value(each)]
        self.graph.used.update(inputs)
        shared = {
            each: self.graph.namespace.shared[each] for each in used if each in self.graph.namespace.shared
        }

        def function(*arguments: Any) -> Any:
            values = _Values(shared | dict(zip(inputs, arguments, strict=True)))
            return make({key: fill(text, values) for key, text in texts.items()})

        parameters = map(partial(Parameter, kind=Parameter.POSITIONAL_ONLY), inputs)
        function.__name__, vars(function)["__signature__"] = name, Signature(list(parameters))
        return Rule(function)

    def _add(self, rule: Rule, kind: Kind[Any] | Rule, options: dict[str, Any], line: int) -> None:
        self.graph.claim(rule.name, line)
        self.steps.append(self.problem.step(kind, ask=self.ask, **options)(rule))

    def _attributes(self) -> dict[str, Any]:
        options: dict[str, Any] = {}
        for name, text in self.section.attributes.items():
            if name not in _ATTRIBUTES:
                raise LineError(
                    self.section.number, f"A question has no {name}. {suggest(name, _ATTRIBUTES)}"
                )
            if name != "name":
                if not re.fullmatch(r"\d{1,3}(\.\d+)?" if name == "points" else r"\d{1,2}", text):
                    raise LineError(self.section.number, f"Write {name} as a number, such as {name}=2.")
                options[name] = float(text) if name == "points" else int(text)
        return options

    def _place_boxes(self) -> None:
        with at_line(self.section.number):
            labels = box_labels(self.ask, [step.name for step in self.steps])
        for step in self.steps if labels else ():
            step.ask, step.boxed_in = Prose.at(self.section.number, labels[step.name]), self.ask


def _without_hints(parts: Sequence[Line | Cell]) -> tuple[list[str], list[Line | Cell]]:
    """A hint is a paragraph that starts with `Hint:`."""
    hints: list[list[Line]] = []
    rest: list[Line | Cell] = []
    in_hint = False
    for part in parts:
        if isinstance(part, Cell) or part.literal or not part.text:
            in_hint = False
        elif found := _HINT.fullmatch(part.text):
            in_hint = True
            hints.append([Line(part.number, found[1])])
        elif in_hint:
            hints[-1].append(part)
        if not in_hint:
            rest.append(part)
    return list(map(prose, hints)), rest
