"""The syntax trees behind compiled code, which marking needs in order to see inside a calculation."""

import ast
import linecache
from collections import defaultdict
from functools import lru_cache
from types import CodeType

_remembered: defaultdict[str, list[ast.Module]] = defaultdict(list)


def compiled(tree: ast.Module, filename: str) -> CodeType:
    """Compile a tree that can't be had again by parsing its file, such as a document's cells."""
    _remembered[filename].append(tree)
    return compile(tree, filename, "exec", dont_inherit=True)


def trees(filename: str) -> list[ast.Module]:
    """The trees that code of this file may come from, the latest first. They must not be changed."""
    if filename in _remembered:
        return _remembered[filename][::-1]
    linecache.checkcache(filename)
    return _parsed("".join(linecache.getlines(filename)))


@lru_cache(maxsize=64)
def _parsed(source: str) -> list[ast.Module]:
    try:
        return [ast.parse(source)]
    except SyntaxError:  # The file was edited after it was loaded.
        return []
