"""A statement that calls one of the format's own words, such as `step` or `mistake`."""

import ast
import re
from dataclasses import dataclass
from typing import Any

from autograder.authoring import habits
from autograder.authoring.documents.code import located
from autograder.authoring.documents.graph import Graph
from autograder.authoring.documents.words import WORDS
from autograder.authoring.rule import LineError, Rule
from autograder.authoring.text import Prose
from autograder.errors import suggest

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
            if isinstance(value, str) and re.search("[\a\b\f\r\t\v]", value):
                raise LineError(self.arguments[name].lineno, habits.RAW_STRING)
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
