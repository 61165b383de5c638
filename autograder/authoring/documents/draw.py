"""The cells above the first question. Those of their values that are used later are the given data."""

import ast
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from autograder.authoring.advice import explained
from autograder.authoring.documents.code import assigned, returning
from autograder.authoring.documents.graph import Graph
from autograder.authoring.forms import is_plain, like, plain
from autograder.authoring.problem import MAX_ATTEMPTS, Given, Reject
from autograder.authoring.rule import LineError, blaming
from autograder.authoring.text import mentions
from autograder.errors import AutograderError

if TYPE_CHECKING:
    from numpy.random import Generator


class Draw:
    def __init__(self, graph: Graph, texts: list[str]) -> None:
        self.graph, self.texts = graph, texts
        self._body: list[ast.stmt] = []
        self._derived: list[ast.stmt] = []
        self._is_checked = False

    def add(self, statement: ast.stmt) -> None:
        graph = self.graph
        if graph.share(statement):
            return
        free = graph.namespace.free_names([statement])
        graph.refuse_unknown({name: line for name, line in free.items() if name != "rng"})
        for name in assigned(statement):
            if graph.problem.works_out(name):
                raise LineError(statement.lineno, f"{name} already has a value. Give this one another name.")
            graph.drawn[name] = statement.lineno
        if isinstance(statement, ast.FunctionDef) and "rng" not in free:
            graph.offer_function(statement)
        self._body.append(statement)

    def add_derived(self, statement: ast.stmt) -> None:
        """A value that is worked out from the given data, and not stored. The draw may use it too."""
        self.graph.derive_from([statement], assigned(statement))
        self._body.append(statement)
        self._derived.append(statement)

    def __call__(self, rng: "Generator") -> Given:
        given = self._function(rng)
        if not self._is_checked:
            self._refuse_unstorable(given)
            self._is_checked = True
        return given

    def as_drawn(self, given: Given) -> Given:
        """Given data are stored as JSON. One draw shows which of them were arrays or DataFrames."""
        return {name: like(self._example[name], given[name]) for name in given if name in self._example}

    @cached_property
    def _function(self) -> Callable[["Generator"], Given]:
        used = self.graph.used
        given = [name for name in self.graph.drawn if name in used or mentions(self.texts, name)]
        body = self._needed()
        line = (body[-1].end_lineno or 1) if body else 1
        values = [ast.Name(name, ast.Load()) for name in given]
        result = returning(ast.Dict([ast.Constant(name) for name in given], list(values)), line)
        return self.graph.namespace.function("draw", ["rng"], [*body, result])

    def _needed(self) -> list[ast.stmt]:
        """The statements, without the derived values that the draw has no use for."""
        if not self._derived:
            return self._body
        body: list[ast.stmt] = []
        read: set[str] = set()
        for statement in reversed(self._body):
            if statement not in self._derived or not read.isdisjoint(assigned(statement)):
                body.append(statement)
                read.update(self.graph.namespace.free_names([statement]))
        return body[::-1]

    @cached_property
    def _example(self) -> dict[str, Any]:
        from numpy.random import default_rng

        rng, problem = default_rng(0), self.graph.problem
        with blaming(problem.path, f"{problem.id} can't be drawn"):
            for _ in range(MAX_ATTEMPTS):
                with suppress(Reject):
                    return {name: value for name, value in self(rng).items() if not is_plain(value)}
        return {}

    def _refuse_unstorable(self, given: Given) -> None:
        for name, value in given.items():
            try:
                plain(value)
            except AutograderError as error:
                fix = f"If {name} can be worked out from other drawn values, write {name} = derived(…)."
                message = f"{error} {fix}" if explained(error) == str(error) else explained(error)
                raise LineError(self.graph.drawn[name], message) from error
