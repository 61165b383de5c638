"""The words that give a statement in a cell its role, such as `step` and `mistake`."""

import ast
from dataclasses import dataclass
from typing import Any, NamedTuple

from autograder.authoring.documents.code import located
from autograder.authoring.documents.graph import Graph
from autograder.authoring.rule import LineError, Rule
from autograder.authoring.text import Prose
from autograder.errors import suggest


class _Usage(NamedTuple):
    example: str
    required: tuple[str, ...] = ("value",)
    optional: tuple[str, ...] = ()


WORDS = {
    "step": _Usage(
        "name = step(EXPRESSION, Number(decimals=2))",
        ("value", "kind"),
        ("symbol", "points", "room", "hints"),
    ),
    "mistake": _Usage(
        'name = mistake(EXPRESSION, "feedback", credit=0.5)', ("value", "feedback"), ("credit",)
    ),
    "route": _Usage("name = route(EXPRESSION)"),
    "derived": _Usage("name = derived(EXPRESSION)"),
    "shown": _Usage("name = shown(EXPRESSION)"),
    "accepts": _Usage("accepts(CONDITION)"),
    "figure": _Usage("figure(FIGURE)", optional=("alt",)),
    "sketch": _Usage("sketch(AXES)", optional=("alt",)),
    "dataset": _Usage("dataset(COLUMNS)"),
    "defaults": _Usage('defaults({"story": "plain"})'),
}
_TYPES: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(["symbol", "feedback", "alt"], (str, "a text in quotes")),
    **dict.fromkeys(["points", "credit"], (int | float, "a number")),
    "room": (int, "a whole number"),
    "hints": (list, "a list of texts"),
}


@dataclass(frozen=True)
class Call:
    word: str
    name: str
    line: int
    value: ast.expr
    arguments: dict[str, ast.expr]
    """All but the first."""

    def options(self, graph: Graph, but: str = "") -> dict[str, Any]:
        options = {name: graph.constant(value, name) for name, value in self.arguments.items() if name != but}
        for name, value in options.items():
            if not isinstance(value, _TYPES[name][0]):
                raise LineError(self.line, f"Write {name} as {_TYPES[name][1]}, not {value!r}.")
        texts = {name: value for name, value in options.items() if isinstance(value, str)}
        return options | {name: Prose.at(self.arguments[name].lineno, text) for name, text in texts.items()}

    def figure(self, graph: Graph) -> Rule:
        rule = graph.expression(f"on line {self.line}", self.value)
        rule.function.__doc__ = self.options(graph).get("alt")
        return rule

    def as_assignment(self) -> ast.stmt:
        return located(ast.Assign([ast.Name(self.name, ast.Store())], self.value), self.line)


def call_in(statement: ast.stmt) -> Call | None:
    match statement:
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name(word)) as call) if word in WORDS:
            pass
        case ast.Assign(_, ast.Call(ast.Name(word)) as call) | ast.Expr(ast.Call(ast.Name(word)) as call) if (
            word in WORDS
        ):
            name = ""
        case _:
            return None
    usage, line = WORDS[word], statement.lineno
    known = usage.required + usage.optional
    arguments = dict(zip(usage.required, call.args, strict=False))
    for keyword in call.keywords:
        if keyword.arg not in known:
            raise LineError(
                line, f"{word} has no argument {keyword.arg}. {suggest(str(keyword.arg), known[1:])}"
            )
        arguments[keyword.arg] = keyword.value
    if (
        len(arguments) != len(call.args) + len(call.keywords)
        or not arguments.keys() >= set(usage.required)
        or usage.example.startswith("name") != bool(name)
        or any(isinstance(argument, ast.Starred) for argument in call.args)
    ):
        raise LineError(line, f"Write this in the form {usage.example}.")
    return Call(word, name, line, arguments.pop("value"), arguments)
