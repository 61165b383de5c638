"""Runs a function so that each quotient, log, exponential and root in it passes through a given function.

Python has no hook on float arithmetic. So a problem's functions, and the solvers that they call, are compiled a
second time from their syntax trees, with `a / b` as `note(a / b)` and `f(x)` as `callee(f)(x)`.
"""

import ast
import pickle
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import cache, lru_cache
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType
from typing import Any

from autograder.authoring import sources
from autograder.authoring.bank import BANK

Function = Callable[..., Any]

# What a student gets in one go from a calculator or a table, however it is worked out inside. These functions are
# told by name, so that math.log and np.log are alike.
_NOTED_FROM_LIBRARIES = frozenset({
    "truediv", "divide", "true_divide", "reciprocal", "mean", "fmean", "average", "var", "variance", "cov",
    "inv", "solve", "log", "log2", "log10", "log1p", "logit", "exp", "exp2", "expm1", "expit", "tanh",
    "pow", "power", "sqrt", "cbrt", "hypot", "dist", "norm", "std", "stdev", "corrcoef", "corr",
    "pdf", "pmf", "cdf", "sf", "ppf", "isf", "inv_cdf", "erf", "erfc",
})  # fmt: skip
_NOTED_FROM_SOLVERS = frozenset(
    {"mean", "inverse", "solve", "determinant", "log_determinant", "standard_normal_cdf"}
)
_NOTE, _CALLEE = "__note__", "__callee__"
_note_in_use: ContextVar[Function] = ContextVar("note")


@contextmanager
def noting(note: Function) -> Iterator[None]:
    """Meanwhile, rewritten functions go on with `note(value)` in place of each such value."""
    token = _note_in_use.set(note)
    try:
        yield
    finally:
        _note_in_use.reset(token)


def _note(value: Any) -> Any:
    """A function or a generator that outlives the call notes nothing more."""
    note = _note_in_use.get(None)
    return note(value) if note else value


def _callee(function: Any) -> Any:
    """What rewritten code calls in place of the function."""
    if isinstance(function, type):
        return _map if function is map else function
    name = getattr(function, "__name__", None)
    noted = _NOTED_FROM_SOLVERS if _is_solver(function) else _NOTED_FROM_LIBRARIES
    if name not in noted or _is_authors(function):
        return rewritten(function)
    if name == "solve":
        return _solve_by_inverse
    if name == "expm1":  # A calculator has no such key.
        return lambda power: _note(function(power) + 1) - 1
    return lambda *arguments, **named: _note(function(*arguments, **named))


def _map(function: Function, *values: Any) -> Iterator[Any]:
    return map(_callee(function), *values)


def _solve_by_inverse(matrix: Any, right_side: Any, **_: Any) -> Any:
    """As it is done by hand."""
    import numpy as np

    return _note(_note(np.linalg.inv(matrix)) @ np.asarray(right_side))


def rewritten(function: Any) -> Any:
    """The same function, method or callable object, but subject to `noting`."""
    if isinstance(function, BuiltinFunctionType):
        return function
    if isinstance(function, MethodType):
        return MethodType(rewritten(function.__func__), function.__self__)
    if isinstance(function, FunctionType):
        return _rewritten_function(function)
    call = type(function).__call__
    return MethodType(rewritten(call), function) if isinstance(call, FunctionType) else function


@lru_cache(maxsize=2048)
def _rewritten_function(function: FunctionType) -> FunctionType:
    """A library's function stays as it is, and so does one that was made by rewritten code."""
    original = function.__code__
    if not (_is_authors(function) or _is_solver(function)) or _CALLEE in original.co_names:
        return function
    if not (code := _rewritten_code(original, original.co_filename)):
        return function
    function.__globals__.update({_NOTE: _note, _CALLEE: _callee})
    copy = FunctionType(code, function.__globals__, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _is_authors(function: Any) -> bool:
    if not (code := getattr(function, "__code__", None)):
        return False
    if (filename := code.co_filename).startswith(str(BANK)):
        return True
    is_installed = (
        "site-packages" in filename or "dist-packages" in filename or filename.startswith(_stdlib())
    )
    return not (is_installed or _module(function).startswith("autograder."))


def _is_solver(function: Any) -> bool:
    return _module(function).startswith("autograder.reference")


def _module(function: Any) -> str:
    return getattr(function, "__module__", None) or ""


@cache
def _stdlib() -> str:
    return sysconfig.get_path("stdlib")


@lru_cache(maxsize=4096)
def _rewritten_code(code: CodeType, filename: str) -> CodeType | None:
    """Code objects compare by content, so a function that differs from its file finds nothing."""
    for tree in sources.trees(filename):
        for statement in tree.body:
            first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", ())])
            if first <= code.co_firstlineno <= (statement.end_lineno or first):
                changed = _Rewriter().visit(pickle.loads(pickle.dumps(statement)))  # A quick deep copy.
                before, after = (_compiled(each, tree, filename) for each in (statement, changed))
                if found := dict(zip(_nested(before), _nested(after), strict=False)).get(code):
                    return found
    return None


def _compiled(statement: ast.stmt, tree: ast.Module, filename: str) -> CodeType:
    """One statement of a file, after the file's imports, on which its bytecode depends."""
    return compile(ast.Module([*_imports(tree), statement], []), filename, "exec", dont_inherit=True)


def _imports(node: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import | ast.ImportFrom):
            yield child
        elif isinstance(child, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from _imports(child)


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


class _Rewriter(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.func = _through(_CALLEE, node.func)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return _through(_NOTE, node) if _is_noted(node.op, node.right) else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if not _is_noted(node.op, node.value):
            return node
        current = copy(node.target)
        current.ctx = ast.Load()
        result = ast.copy_location(ast.BinOp(current, node.op, node.value), node)
        return ast.copy_location(ast.Assign([node.target], _through(_NOTE, result)), node)


def _is_noted(operator: ast.operator, right: ast.expr) -> bool:
    """A power such as x ** 2 is a product, but x ** 0.5 is a root and 2 ** x an exponential."""
    is_whole = isinstance(right, ast.Constant) and isinstance(right.value, int)
    return isinstance(operator, ast.Div) or (isinstance(operator, ast.Pow) and not is_whole)


def _through(hook: str, node: ast.expr) -> ast.expr:
    name = ast.copy_location(ast.Name(hook, ast.Load()), node)
    return ast.copy_location(ast.Call(name, [node], []), node)
