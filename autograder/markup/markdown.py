"""Writes Markdown as HTML or Typst. Formulas and numbers have been replaced by one-character slots."""

from __future__ import annotations

import re
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from autograder.markup.errors import Unrenderable
from autograder.markup.syntax import typst_string

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token
    from markdown_it.tree import SyntaxTreeNode as Node

# Unicode noncharacters: no entity can spell them, and Markdown treats them as it does letters.
INLINE, DISPLAY, NUMBER = "\ufdd0", "\ufdd1", "\ufdd2"
SLOT = re.compile(f"[{INLINE}{DISPLAY}{NUMBER}]")
MAX_DEPTH = 16

# The sheets' font would join these pairs as TeX does, unless a non-joiner parts them.
_TEX_LIGATURE = re.compile(r"([-–])(?=-)|([`',‘’])(?=\2)|[!?](?=[`‘])")
_FORMULA = re.compile(f"({INLINE}|{DISPLAY})")
# A browser would break the line between a formula and its punctuation.
_PUNCTUATED = re.compile(f"{INLINE}[.,;:?!)]+")


def render(skeleton: str, output: str, inline: bool) -> str:
    from markdown_it.tree import SyntaxTreeNode

    tokens = _parser().parseInline(skeleton.strip()) if inline else _parser().parse(skeleton)
    _check(tokens, skeleton.split("\n"))
    root = SyntaxTreeNode(tokens)
    if any(node.type == "link" and _is_blank(node) for node in root.walk()):
        raise Unrenderable("a link has no text.")
    return _html(root) if output == "html" else _typst(root)


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "typographer": True}).enable(["table", "smartquotes"])
    # Indented text is not code, and escaped characters stay apart so that they never become dashes.
    return parser.disable(["code", "reference", "text_join"])


def _check(tokens: list[Token], lines: list[str]) -> None:
    """Refuse what the parser would drop, or the outputs could not show."""
    from markdown_it.rules_block.table import escapedSplit

    columns = depth = 0
    for token in tokens:
        depth += token.nesting
        if depth > MAX_DEPTH:
            raise Unrenderable(f"it is nested more than {MAX_DEPTH} deep.")
        if token.type == "image":
            raise Unrenderable("a picture must be a file beside the document. Save it there.")
        if token.type == "link_open" and not re.match(r"(?i)(https?://|mailto:).{1,2000}$", _address(token)):
            raise Unrenderable("a link needs an address that starts with https://, http:// or mailto:.")
        if token.type == "text" and "$$" in token.content:
            raise Unrenderable(r"a $$ is not closed. Write \$ for a dollar sign.")
        if token.type in ("fence", "code_inline") and _FORMULA.search(token.content):
            raise Unrenderable("code and a formula overlap. Check the backticks and dollars.")
        if token.type in ("table_open", "th_open"):
            columns = columns + 1 if token.type == "th_open" else 0
        if token.type == "tr_open" and token.map and columns:
            cells = escapedSplit(lines[token.map[0]].lstrip("> \t").removeprefix("|"))
            if any(cell.strip() for cell in cells[columns:]):
                raise Unrenderable(f"a table row has more cells than the {columns} of its header.")
        _check(token.children or [], lines)


def _address(link: Token | Node) -> str:
    return str(link.attrs["href"])


def _text(node: Node) -> str:
    if node.type == "softbreak":
        return " "
    if node.type == "text_special" or (node.parent and node.parent.type == "link" and node.parent.info):
        return node.content
    return node.content.replace("---", "—").replace("--", "–").replace("...", "…")


def _is_blank(node: Node) -> bool:
    return not any(part.content.strip() for part in node.walk())


def _alignment(cell: Node) -> str:
    return str(cell.attrs.get("style", "left")).removeprefix("text-align:")


def _html(node: Node) -> str:
    inner = "".join(map(_html, node.children))
    match node.type:
        case "text" | "text_special" | "softbreak":
            return _PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', escape(_text(node), quote=False))
        case "paragraph" if not node.hidden:
            return f"<p>{inner}</p>"
        case "root" | "inline" | "paragraph":
            return inner
        case "heading":
            return f"<p><strong>{inner}</strong></p>"
        case "hardbreak" | "hr":
            return f"<{node.tag}>"
        case "code_inline":
            return f"<code>{escape(node.content)}</code>"
        case "fence":
            return f'<pre class="output"><code>{escape(node.content.rstrip())}</code></pre>'
        case "link":
            return f'<a href="{escape(_address(node))}">{inner}</a>'
        case "ordered_list" if "start" in node.attrs:
            return f'<ol start="{node.attrs["start"]}">{inner}</ol>'
        case "table":
            return f'<div class="booktabs"><table>{inner}</table></div>'
        case "thead" if _is_blank(node):
            return ""
        case "th" | "td":
            tag = node.tag if inner else "td"  # An empty corner heads nothing.
            return f'<{tag} class="{_alignment(node)}">{inner}</{tag}>'
    return f"<{node.tag}>{inner}</{node.tag}>"


def _typst(node: Node) -> str:
    """Text goes out as string literals, so none of it can be read as markup or code."""
    match node.type:
        case "root" | "list_item":
            return "\n\n".join(map(_typst, node.children))
        case "paragraph" | "th" | "td":
            return _typst(node.children[0])
        case "inline":
            return _typst_run(node)
        case "heading":
            return f"#block(sticky:true,strong[{_typst(node.children[0])}]);"
        case "em" | "strong":
            return f"#{'emph' if node.type == 'em' else 'strong'}[{_typst_run(node)}];"
        case "hardbreak":
            return "#linebreak();"
        case "hr":
            return "#line(length:100%,stroke:0.4pt);"
        case "code_inline":
            return f"#raw({typst_string(node.content)});"
        case "fence":
            return f"#raw(block:true,{typst_string(node.content.rstrip())});"
        case "link":
            return f"#link({typst_string(_address(node))})[{_typst_run(node)}];"
        case "blockquote":
            return "#quote(block:true)[" + "\n\n".join(map(_typst, node.children)) + "];"
        case "table":
            return _typst_table(node)
    loose = any(
        part.type == "paragraph" and not part.hidden for item in node.children for part in item.children
    )
    opening = "list(" if node.type == "bullet_list" else f"enum(start:{node.attrs.get('start', 1)},"
    return f"#{opening}tight:{str(not loose).lower()},{_typst_arguments(node.children)});"


def _typst_run(node: Node) -> str:
    parts, text = [], ""
    for child in node.children:
        if child.type in ("text", "text_special", "softbreak"):
            text += _text(child)
        else:
            parts += [_typst_text(text), _typst(child)]
            text = ""
    return "".join(parts) + _typst_text(text)


def _typst_text(text: str) -> str:
    collapsed = re.sub(f" ?{DISPLAY} ?", DISPLAY, re.sub(r"[ \t\n]+", " ", text))
    pieces = filter(None, _FORMULA.split(_TEX_LIGATURE.sub("\\g<0>\u200c", collapsed)))
    return "".join(piece if piece in (INLINE, DISPLAY) else f"#{typst_string(piece)};" for piece in pieces)


def _typst_arguments(nodes: list[Node]) -> str:
    return "".join(f"[{_typst(node)}]," for node in nodes)


def _typst_table(table: Node) -> str:
    head, *rows = [row for section in table.children for row in section.children]
    alignments = "".join(f"{_alignment(cell)}," for cell in head.children)
    header = "" if _is_blank(head) else _typst_arguments(head.children)
    body = "".join(_typst_arguments(row.children) for row in rows)
    return f"#booktabs(({alignments}),({header}),{body});"
