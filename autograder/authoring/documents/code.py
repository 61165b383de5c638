"""Python from a document's cells: parsed, inspected, and compiled with the document's own line numbers."""

import ast
import builtins
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from textwrap import dedent
from types import CodeType
from typing import Any, TypeVar

from autograder import answers
from autograder.authoring import habits
from autograder.authoring.documents.outline import Cell
from autograder.authoring.documents.words import WORDS
from autograder.authoring.problem import Reject, require
from autograder.authoring.rule import LineError
from autograder.authoring.sources import compiled
from autograder.errors import nearest

Node = TypeVar("Node", bound=ast.AST)

_KINDS = "Choice Expression Factorization Formula Interval Intervals Matrix Number Region Selection Set Vector Written"
PROVIDED: dict[str, Any] = {
    **{name: getattr(answers, name) for name in _KINDS.split()},
    "Reject": Reject,
    "require": require,
}
FIGURES = "Graph", "Network", "Plot", "Split", "Tree"
LIBRARIES = {"np": "numpy", "pd": "pandas"}
_BINDING = {ast.Store, ast.Del, ast.arg, ast.alias, ast.FunctionDef, ast.ClassDef, ast.Try, ast.Match}
_READERS = "read_csv", "read_excel", "read_table", "read_json", "loadtxt", "genfromtxt", "open"
_SYNTAX_FIXES = {
    "never closed|unmatched|does not match": "Give each bracket its partner.",
    "unterminated": "End the text with the quote that opens it.",
    "unicode error": habits.RAW_STRING,
    "indent": "Indent with four spaces, and only below a line that ends with a colon.",
    "expected ':'": "End the line with a colon.",
    "'=='": "Compare with ==, and assign with = to a plain name.",
    "outside": "Move it into a function or a loop.",
    "too deeply": "Give names to some of its parts.",
    "": "Look for a comma, a bracket or an operator that is missing or left over.",
}


def statements(cell: Cell) -> list[ast.stmt]:
    """The cell's code, without the habits from R that Python would silently misread."""
    source = "\n" * (cell.number - 1) + dedent(cell.code)
    try:
        tree = ast.parse(source)
        # Compiling refuses a stray `return`, which parsing does not.
        compile(tree, "cell", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", 0) or cell.number
        reason = getattr(error, "msg", "it is nested too deeply").rstrip(".?")
        fix = habits.syntax_fix("".join(source.split("\n")[line - 1 : line])) or next(
            fix for pattern, fix in _SYNTAX_FIXES.items() if re.search(pattern, reason)
        )
        raise LineError(line, f"This is not Python: {reason}. {fix}") from None
    if any(sign in source for sign in ("^", "<-", *_READERS)):
        tree = _RHabits().visit(tree)
    return tree.body


class _RHabits(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name(reader) | ast.Attribute(attr=reader), [ast.Constant(str(name)), *_]):
                if reader in _READERS:
                    fix = f'Put the file beside the document, and write HERE / "{Path(name).name}".'
                    raise LineError(node.lineno, f"{name} would not be found from every folder. {fix}")
        return self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if isinstance(node.op, ast.BitXor) and isinstance(node.value, ast.Constant):
            raise LineError(node.lineno, habits.POWER)
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Compare(ops=[ast.Lt(), *_]) | ast.BinOp(op=ast.LShift()):
                raise LineError(node.lineno, habits.ASSIGNMENT)
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.BitXor):
            return node
        if _is_numeric(node.left) or _is_numeric(node.right):
            raise LineError(node.lineno, habits.POWER)
        return located(ast.Call(ast.Name("__either__", ast.Load()), [node.left, node.right], []), node.lineno)


def _is_numeric(node: ast.expr) -> bool:
    """Arithmetic binds more tightly than ^, so in `s^2 / n` the right side is `2 / n`."""
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Add | ast.Mult | ast.Div | ast.Pow) or _is_numeric(node.left)
    return isinstance(node, ast.Constant) or (isinstance(node, ast.UnaryOp) and _is_numeric(node.operand))


def _either(left: Any, right: Any) -> Any:
    """`left ^ right`, which is meant only between sets or truth values."""
    if not (isinstance(left, bool | set | frozenset) or getattr(left, "dtype", None) == "bool"):
        raise ValueError(habits.POWER)
    return left ^ right


def located(node: Node, line: int) -> Node:
    """A new node, with this line for all of it that has none."""
    vars(node).update(_place(line))
    for child in ast.iter_child_nodes(node):
        if not hasattr(child, "lineno"):
            located(child, line)
    return node


def _place(line: int) -> dict[str, Any]:
    return {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}


@lru_cache(maxsize=256)
def nodes(statement: ast.stmt) -> list[ast.AST]:
    """Several checks go through each statement."""
    return list(ast.walk(statement))


def returning(value: ast.expr, line: int) -> ast.stmt:
    return located(ast.Return(value), line)


def assigned(statement: ast.AST) -> list[str]:
    """The names that a statement binds in its own scope, in order."""
    match statement:
        case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.alias(name=name, asname=other):
            return [other or name.partition(".")[0]]
        case ast.Lambda() | ast.comprehension() | ast.Call():
            return []
    return [name for child in ast.iter_child_nodes(statement) for name in assigned(child)]


def changed_in_place(statement: ast.AST) -> Iterator[str]:
    """The names whose value a statement may alter, as `x[0] = 1` and `x.sort()` do."""
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
            yield from _root(method)
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            yield from _root(statement)
        case ast.FunctionDef() | ast.ClassDef() | ast.Call():
            pass
        case _:
            for child in ast.iter_child_nodes(statement):
                yield from changed_in_place(child)


def _root(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(id=name):
            yield name
        case ast.Attribute(value=inner) | ast.Subscript(value=inner) | ast.Call(func=inner):
            yield from _root(inner)


class Namespace:
    """What all of a document's cells share: imports, functions, constants and the names that we provide."""

    def __init__(self, path: Path, module: str) -> None:
        self.path = path
        self.shared = PROVIDED | {"HERE": path.resolve().parent, "__name__": module, "__either__": _either}

    def __contains__(self, name: str) -> bool:
        self.load(name)
        return name in self.shared or hasattr(builtins, name)

    def load(self, name: str) -> None:
        """A library is imported only once its name is met."""
        if name in LIBRARIES and name not in self.shared:
            self.shared[name] = import_module(LIBRARIES[name])
        elif name in FIGURES and name not in self.shared:
            self.shared[name] = getattr(import_module("autograder.figures"), name)

    def run(self, statement: ast.stmt) -> None:
        exec(self._compile(statement), self.shared)

    def function(self, name: str, inputs: Sequence[str], body: list[ast.stmt]) -> Callable[..., Any]:
        made: dict[str, Callable[..., Any]] = {}
        exec(self._compile(_definition(name, inputs, body)), self.shared, made)
        return made[name]

    def free_names(self, body: list[ast.stmt]) -> dict[str, int]:
        """The names that the statements take from outside, each with the line of its first use."""
        everything = [node for statement in body for node in nodes(statement)]
        names = [node for node in everything if isinstance(node, ast.Name)]
        names.sort(key=lambda node: (node.lineno, node.col_offset))
        lines: dict[str, int] = {}
        for node in names:
            lines.setdefault(node.id, node.lineno)
        if _BINDING.isdisjoint(map(type, everything)):
            return lines
        # Python's compiler knows the scopes: offered every name, the inner function takes those that it needs.
        probe = _definition("outer", lines, [_definition("inner", [], body)])
        outer = _inner(compile(ast.Module([probe], []), str(self.path), "exec", dont_inherit=True))
        free = _inner(outer).co_freevars
        return {name: line for name, line in lines.items() if name in free}

    def unknown(self, name: str, line: int, values: Collection[str]) -> LineError:
        if name == "rng":
            return LineError(line, "Only the draw may use rng. Move this above the first question.")
        close = nearest(name, [*values, *WORDS, *FIGURES, *(each for each in self.shared if each[0] != "_")])
        fix = habits.where_to_find(name) or (close and f"Did you mean {close!r}?")
        return LineError(line, f"{name} is not defined. {fix or 'Define or import it above this line.'}")

    def _compile(self, statement: ast.stmt) -> CodeType:
        return compiled(ast.Module([statement], []), str(self.path))


def _definition(name: str, inputs: Iterable[str], body: list[ast.stmt]) -> ast.stmt:
    place = _place(body[0].lineno)
    arguments = ast.arguments([], [ast.arg(each, **place) for each in inputs], None, [], [], None, [])
    fields: dict[str, Any] = {"name": name, "args": arguments, "body": body, "decorator_list": []}
    return ast.FunctionDef(**fields, **place)


def _inner(code: CodeType) -> CodeType:
    return next(constant for constant in code.co_consts if isinstance(constant, CodeType))
