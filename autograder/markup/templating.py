"""Jinja templates of Markdown, with delimiters that leave LaTeX's braces alone."""

from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import jinja2
from jinja2 import meta, nodes
from jinja2.defaults import DEFAULT_NAMESPACE

Functions = Mapping[str, Callable[..., Any]]


class Unknown(jinja2.StrictUndefined):
    """A name without a value. It raises when it is used, also by a filter for numbers."""

    def _refuse(self, *arguments: Any) -> NoReturn:
        self._fail_with_undefined_error()

    __abs__ = __format__ = __index__ = __round__ = _refuse


class Language:
    """What texts may use, and how they write a value."""

    def __init__(self, write: Callable[[Any], str], filters: Functions, functions: Functions) -> None:
        self.environment = jinja2.Environment(
            "<%", "%>", "<<", ">>", "<#", "#>", undefined=Unknown, finalize=write, optimized=False
        )
        self.environment.filters.update(filters)
        # As globals, the functions would hide values of the same name.
        self.environment.globals.clear()
        self.functions = {**DEFAULT_NAMESPACE, **functions}


class Template:
    """`range(3)` calls the function, and `range` alone is a value, so a step may have a function's name."""

    def __init__(self, source: str, language: Language) -> None:
        environment = language.environment
        tree = environment.parse(source)
        macros = {macro.name for macro in tree.find_all(nodes.Macro)}
        called = {}
        for callee in [call.node for call in tree.find_all(nodes.Call)]:
            if isinstance(callee, nodes.Name) and callee.name in language.functions.keys() - macros:
                function, callee.name = language.functions[callee.name], f"_{callee.name}_function"
                called[callee.name] = function
        self.names = tuple(sorted(_free_names(tree) - called.keys()))
        # `from_string` would chain these globals to the environment's, and copying a chain is slow.
        self._template = jinja2.Template.from_code(environment, environment.compile(tree), called)

    def fill(self, scope: Mapping[str, Any]) -> str:
        return self._template.render({name: _look_up(name, scope) for name in self.names})


def _free_names(tree: nodes.Template) -> set[str]:
    """Jinja finds them by compiling the text, which a text of nothing but values does not need."""
    if all(isinstance(statement, nodes.Output) for statement in tree.body):
        return {name.name for name in tree.find_all(nodes.Name)}
    return meta.find_undeclared_variables(tree)


def _look_up(name: str, scope: Mapping[str, Any]) -> Any:
    """The scope raises a NameError for a name that it lacks. That counts only if the text uses the value."""
    try:
        return scope[name]
    except NameError as error:
        if error.name != name:
            raise
        return Unknown(str(error), name=name, exc=NameError)  # type: ignore[arg-type]
