"""Decides what each name in a document is, and makes a rule of each calculation."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from autograder.authoring.documents.code import (
    Namespace,
    assigned,
    changed_in_place,
    located,
    nodes,
    returning,
)
from autograder.authoring.problem import Problem
from autograder.authoring.rule import LineError, Rule
from autograder.authoring.text import mentions


def _is_definition(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(value=ast.Call(ast.Name("namedtuple") | ast.Attribute(attr="namedtuple"))):
            return True
    return isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


class CellRule(Rule):
    """Takes a step as an array or a DataFrame if it was computed as one, even when it is a student's answer."""

    def __call__(self, values: Any) -> Any:
        return self.function(*map(values.as_computed, self.inputs))


class Graph:
    """A name is shared, or else a value: drawn, derived or a step. The values in a calculation are its inputs."""

    def __init__(self, problem: Problem, namespace: Namespace, code: Sequence[ast.stmt]) -> None:
        self.problem, self.namespace = problem, namespace
        self.drawn: dict[str, int] = {}
        """Each name that the draw sets, with its line."""
        self.used: set[str] = set()
        self.functions: set[str] = set()
        """Those that use values, and so are values themselves."""
        self._offered: dict[str, ast.stmt] = {}
        self.methods: set[str] = set()
        """The names of routes and mistakes."""
        self._bindings = Counter(name for statement in code for name in assigned(statement))
        self._altered = {name for statement in code for name in changed_in_place(statement)}

    def is_value(self, name: str) -> bool:
        return name in self.drawn or self.problem.works_out(name)

    def share(self, statement: ast.stmt) -> bool:
        """Run an import, a function or a constant once and for all, unless it stands on a value."""
        if isinstance(statement, ast.Import | ast.ImportFrom):
            self.namespace.run(statement)
            return True
        names = assigned(statement)
        constant = isinstance(statement, ast.Assign | ast.AnnAssign) and all(map(self._is_constant, names))
        if not (_is_definition(statement) or (names and constant)):
            return False
        free = self.namespace.free_names([statement])
        if any(name == "rng" or self.is_value(name) for name in free):
            return False
        self.refuse_unknown(free, later=not constant)
        self.namespace.run(statement)
        return True

    def refuse_unknown(self, free: dict[str, int], *, later: bool = False) -> None:
        """With `later`, a name may be defined further down, as the callee of a function may."""
        for name, line in free.items():
            if self.is_value(name) or name in self.namespace or (later and name in self._bindings):
                continue
            if name in self.methods:
                raise LineError(line, f"{name} is a mistake or a route. Give the value a name of its own.")
            if name in self._bindings:
                raise LineError(line, f"{name} is used before it is defined. Move its definition up.")
            raise self.namespace.unknown(
                name, line, [*self.drawn, *self.problem.derived, *self.problem.steps]
            )

    def rule(self, name: str, body: list[ast.stmt], *, extra: Iterable[str] = ()) -> Rule:
        """`extra` are further names that the body may use."""
        free = self.namespace.free_names(body)
        self.derive_functions(free.__contains__)
        inputs = [each for each in free if self.is_value(each) or each in extra]
        self.refuse_unknown({each: line for each, line in free.items() if each not in inputs})
        self._refuse_calls(body, set(inputs) - self.functions)
        self.used.update(inputs)
        function = self.namespace.function(name, inputs, body)
        steps = [self.problem.steps[each] for each in inputs if each in self.problem.steps]
        return CellRule(function) if any(step.may_be_array for step in steps) else Rule(function)

    def expression(self, name: str, value: ast.expr, *, extra: Iterable[str] = ()) -> Rule:
        return self.rule(name, [returning(value, value.lineno)], extra=extra)

    def constant(self, value: ast.expr, what: str) -> Any:
        if isinstance(value, ast.Constant):
            return value.value
        if (rule := self.expression("constant", value)).inputs:
            name = rule.inputs[0]
            raise LineError(value.lineno, f"{what} can't depend on {name}. In a text, write << {name} >>.")
        return rule.function()

    def derive(self, run: list[ast.stmt]) -> None:
        """Make derived values of statements that stand together.

        Each assignment is a rule of its own. Where loops or changes in place tie the statements together,
        each name's rule runs them all.
        """
        names = [name for statement in run for name in assigned(statement)]
        separate = all(isinstance(each, ast.Assign | ast.AnnAssign) or _is_definition(each) for each in run)
        if (
            separate
            and len(set(names)) == len(names)
            and not any(any(changed_in_place(each)) for each in run)
        ):
            for statement in run:
                if not self.share(statement):
                    self.derive_from([statement], assigned(statement))
            return
        run = [each for each in run if not (_is_definition(each) and self.share(each))]
        for statement in run:
            for name in changed_in_place(statement):
                if self.is_value(name) and name not in names:
                    fix = f"Work on a copy with a new name: other = {name}.copy()."
                    raise LineError(statement.lineno, f"This would change {name} for every step. {fix}")
        results = [
            name for each in run if not isinstance(each, ast.For | ast.While) for name in assigned(each)
        ]
        if not results:
            raise LineError(run[0].lineno, "This has no effect. Give its result a name: name = ….")
        self.derive_from(run, list(dict.fromkeys(results)))

    def derive_from(self, body: list[ast.stmt], names: list[str]) -> None:
        self._refuse_rebinding(body)
        last = body[-1].end_lineno or body[-1].lineno
        rules = [self.rule(name, [*body, returning(ast.Name(name, ast.Load()), last)]) for name in names]
        self.functions.update(each.name for each in body if isinstance(each, ast.FunctionDef | ast.ClassDef))
        for rule in rules:
            self.claim(rule.name, body[0].lineno)
            self.problem.derive(rule)

    def offer_function(self, definition: ast.FunctionDef) -> None:
        """A function of the draw that uses drawn values becomes a value only if later cells want it."""
        self._offered[definition.name] = definition

    def derive_functions(self, is_wanted: Callable[[str], bool]) -> None:
        for name in filter(is_wanted, list(self._offered)):
            if (definition := self._offered.pop(name, None)) and name in self.drawn:
                del self.drawn[name]
                self.derive_from([definition], [name])

    def claim(self, name: str, line: int) -> None:
        """A name that the draw used only for itself is free for a step or a derived value."""
        is_given = name in self.drawn and (name in self.used or mentions([self.problem.text], name))
        if is_given or self.problem.works_out(name):
            raise LineError(line, f"{name} already has a value. Give this one another name.")
        self.drawn.pop(name, None)

    def _is_constant(self, name: str) -> bool:
        return name.isupper() and self._bindings[name] == 1 and name not in self._altered

    def _refuse_rebinding(self, body: list[ast.stmt]) -> None:
        """In `x = x + 1`, Python would not look for the earlier x."""
        bound: set[str] = set()
        for statement in body:
            if isinstance(statement, ast.Assign | ast.AugAssign):
                reads = self.namespace.free_names([located(ast.Expr(statement.value), statement.lineno)])
                for name in set(assigned(statement)) - bound:
                    if name in reads or isinstance(statement, ast.AugAssign):
                        message = f"{name} is worked out from itself. Give the result another name."
                        raise LineError(statement.lineno, message)
            bound.update(assigned(statement))

    def _refuse_calls(self, body: list[ast.stmt], values: set[str]) -> None:
        for node in (node for statement in body for node in nodes(statement)) if values else ():
            match node:
                case ast.Call(func=ast.Name(name)) if name in values and (node.args or not node.keywords):
                    raise LineError(
                        node.lineno,
                        f"{name} is a value, so it can't be called. To repeat a calculation, write it as a "
                        f"function with def. To evaluate a formula, name its variable: {name}(x=2).",
                    )
