"""Jinja, tuned for filling small templates thousands of times."""

from collections.abc import Mapping, MutableMapping
from functools import lru_cache
from typing import Any, cast

import jinja2
import markupsafe
from jinja2 import compiler, nodes, runtime

_SHORT = 200  # Characters of a text whose escaped form is worth keeping.


def escape(value: Any) -> str:
    """As markupsafe's, which copies even a text that needs no escaping."""
    if type(value) is markupsafe.Markup:
        return value
    if type(value) is int:
        return str(value)
    return _escape_short(value) if type(value) is str and len(value) < _SHORT else markupsafe.escape(value)


_escape_short = lru_cache(maxsize=4096)(markupsafe.escape)


class Filler:
    """A template that stands alone, with no blocks or includes, and so can keep its context."""

    def __init__(self, template: jinja2.Template) -> None:
        self._render, self._blank = template.root_render_func, cast("_Context", template.new_context())
        # jinja2.meta tells the same, but compiles the template a second time.
        self.names = tuple(sorted(self._render.__globals__["looked_up"] - template.globals.keys()))

    def __call__(self, values: Mapping[str, Any]) -> str:
        parent = self._blank.parent.copy()
        for name in self.names:
            parent[name] = values[name]
        return "".join(self._render(self._blank.over(parent)))


class _CodeGenerator(compiler.CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: compiler.Frame | None = None) -> None:  # noqa: N802
        self.looked_up: set[str] = set()
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escape")
        self.writeline(f"looked_up = set({sorted(self.looked_up)})")

    def visit_Output(self, node: nodes.Output, frame: compiler.Frame) -> None:  # noqa: N802
        """Yields a run of texts and values as one piece, since each piece passes through every enclosing block."""
        if frame.buffer is not None or frame.require_output_check or len(node.nodes) == 1:
            super().visit_Output(node, frame)
            return
        self.buffer(buffered := frame.copy())
        super().visit_Output(node, buffered)
        self.writeline(f"yield ''.join({buffered.buffer})")

    def enter_frame(self, frame: compiler.Frame) -> None:
        super().enter_frame(frame)
        self.looked_up |= {
            name for action, name in frame.symbols.loads.values() if action == "resolve" and name
        }


class _Context(runtime.Context):
    def derived(self, locals: dict[str, Any] | None = None) -> runtime.Context:
        """For a scoped block. It shares the table of blocks, which is complete by then."""
        parent = self.parent | self.vars
        for name, value in (locals or {}).items():
            if value is not runtime.missing:  # type: ignore[attr-defined]
                parent[name] = value
        return self.over(parent)

    def over(self, parent: dict[str, Any]) -> "_Context":
        context = object.__new__(_Context)
        context.__dict__ = self.__dict__.copy()
        context.parent, context.vars, context.exported_vars = parent, {}, set()
        return context


class Environment(jinja2.Environment):
    """A template sees the globals as they were when it was loaded."""

    code_generator_class = _CodeGenerator
    context_class = _Context

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return {**self.globals, **(d or {})}

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Looks in a dict before it looks for its methods, which spares an exception."""
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        try:
            return getattr(obj, attribute)
        except AttributeError:
            return super().getattr(obj, attribute)
