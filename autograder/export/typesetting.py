"""Markdown as HTML for a page that has MathJax, and none of our style sheets."""

import re
from base64 import b64decode
from functools import cache, lru_cache
from html import escape
from typing import Any

from autograder.export.model import File
from autograder.markup import Embed, to_html_with
from autograder.markup.latex import MACROS, rewrite
from autograder.markup.syntax import UNPRINTABLE
from autograder.rendering import Renderer
from autograder.rendering.typesetter import HtmlEmbedder, Typesetter

_INDEPENDENT = r"\mathrel{\perp\!\!\!\perp}"
# Commands that our sheets know and MathJax does not. It would print their names in red.
_STAND_INS = {
    name: meaning.replace("⫫", _INDEPENDENT) for name, meaning in MACROS.items() if meaning.endswith("⫫")
} | {
    **dict.fromkeys(["mathds", "mathbbm"], r"\mathbb"),
    **dict.fromkeys(["nicefrac", "sfrac"], r"\tfrac"),
    **dict.fromkeys(["mathclap", "mathllap", "mathrlap", "ensuremath"], ""),
    "bm": r"\boldsymbol",
    "coloneqq": r"\mathrel{:=}",
    "argmax": r"\operatorname*{arg\,max}",
    "argmin": r"\operatorname*{arg\,min}",
}
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)")
_TEXT = re.compile(r"\\text[a-z]*\{(?:[^{}\\]|\\.|\{\})*\}")
_ESCAPED_IN_TEXT = re.compile(r"\\([%&#_])(?:\{\})?")
_SUFFIXES = {"image/png": ".png", "image/jpeg": ".jpg", "image/svg+xml": ".svg", "text/csv": ".csv"}
_DATA_URL = re.compile(f"data:({'|'.join(map(re.escape, _SUFFIXES))});base64,([A-Za-z0-9+/=]*)")
_TABLE = '<div style="overflow:auto;margin:1em 0"><table border="1" cellpadding="6" style="border-collapse:collapse">'


@cache
def typesetter(renderer: Renderer) -> Typesetter:
    return Typesetter(_block, _inline, renderer.environment, HtmlEmbedder())


def fill_template(renderer: Renderer, name: str, **values: Any) -> str:
    """As a plain string, so that an XML template escapes it."""
    return renderer.text(f"export/{name}", **values)


def as_files(html: str, folder: str) -> tuple[str, list[File]]:
    """The HTML with the pictures and data in it replaced by addresses in the folder, and those files."""
    found: dict[File, None] = {}

    def address(url: re.Match[str]) -> str:
        found[file := File.named_by_content("file", _SUFFIXES[url[1]], b64decode(url[2]))] = None
        return folder + file.name

    return _DATA_URL.sub(address, html), list(found)


def printable(text: str) -> str:
    """XML has no way to write control characters."""
    return UNPRINTABLE.sub(" ", text)


def _block(markdown: str, embed: Embed) -> str:
    if "<table>" not in (html := to_html_with(_formula, markdown, embed)):
        return html
    for side in "left", "center", "right":
        html = html.replace(f' class="{side}">', f' style="text-align:{side}">')
    return html.replace('<div class="booktabs"><table>', _TABLE)


def _inline(markdown: str, embed: Embed) -> str:
    return to_html_with(_formula, markdown, embed, inline=True)


@lru_cache(maxsize=4096)
def _formula(latex: str, display: bool) -> str:
    if "\\\\" in latex and "\\begin" not in latex:
        latex = rewrite(latex)  # It gives the lines an environment.
    # In text, MathJax prints the backslash of \% and needs none.
    latex = _TEXT.sub(lambda text: _ESCAPED_IN_TEXT.sub(r"\1", text[0]), latex)
    if not _STAND_INS.keys().isdisjoint(_COMMAND.findall(latex)):
        latex = _COMMAND.sub(lambda command: _STAND_INS.get(command[1], command[0]), latex)
    html = escape(" ".join(latex.split()), quote=False)
    return rf"\[{html}\]" if display else rf"\({html}\)"
