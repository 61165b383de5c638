"""Answers typed one a line, in a text file or in an LMS's text box."""

import html
import re
from html.parser import HTMLParser

from autograder.submissions import vocabulary
from autograder.submissions.answers import gather, unusable
from autograder.submissions.columns import identity_role, role_of
from autograder.submissions.submission import Submission
from autograder.tables.headings import terms
from autograder.tables.identity import KINDS

MAX_CHARACTERS = 250_000

_NUMBER = rf"(?:(?:{'|'.join(terms(vocabulary.PROBLEM_WORDS))})\.? ?)?[0-9]{{1,3}}"
_LABEL = rf"{_NUMBER}\.?(?: ?\([a-c]?[a-z]\)|[a-c]?[a-z]| [a-z](?=\)| ?:))"
_ITEM = r"[a-z][\w-]{0,60}\.[a-z_]\w{1,60}"
_ANSWER_LINE = re.compile(
    r"\s*(?:[*•-] )?(?:"
    rf"({_LABEL}|{_ITEM})(?:[.)]? *[:=\t]|(?:[.)]|(?<=\)))(?:\s|$))"  # 1a: 5, a.b = 5, 1a) 5
    rf"|({_LABEL})(?<=[a-h]) +(?=[-−]?[\w(\[{{])"  # 1a 5, but not 2x + 1
    rf"|({_NUMBER})(?: ?:|[.)])\s)",  # 2: 5, but not 2:5 or 2.5
    re.IGNORECASE,
)
_NEXT_ANSWER = re.compile(rf"(?<=\s)(?=(?:{_LABEL}|{_ITEM}) ?[:=])", re.IGNORECASE)
_FIELD_LINE = re.compile(r"([^:=\t]{1,40})[:=\t](.*)")
_NO_ANSWERS = "No answers were found in the text. Each goes on a line of its own, such as 1a: -12.35."

_PAGE = re.compile(r"\s*<(!|\?xml|html|head|meta|body|div|p\b|h1|table)", re.IGNORECASE)
_STRAY_BRACKET = re.compile(r"<(?![^<>]*+>|!--)")
_BLOCKS = {"blockquote", "br", "div", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "li", "p", "pre", "tr"}
_HIDDEN = {"script", "style", "title"}
# Without these marks, 10<sup>3</sup> would be read as 103.
_MARKS = {
    "sup": ("^(", ")"),
    "sub": ("_", ""),
    "td": ("", "\t"),
    "th": ("", "\t"),
    "math": ("[formula: ", "]"),
}
_MARKS |= dict.fromkeys(("s", "del", "strike"), ("[struck out: ", "]"))


def read_typed(place: str, text: str, *, flattened: bool = False) -> Submission:
    """A line that starts no answer continues the one before. `flattened` text has lost its line breaks."""
    blocks: list[tuple[str, list[str]]] = [("text before the first answer", [])]
    fields: dict[str, str] = {}
    for line in (_NEXT_ANSWER.sub("\n", text) if flattened else text).splitlines():
        if start := _ANSWER_LINE.match(line):
            blocks.append((start[1] or start[2] or start[3], [line[start.end() :]]))
        elif (field := _FIELD_LINE.match(line)) and (role := _field_role(field[1])) and role not in fields:
            fields[role] = field[2].strip()
        else:
            blocks[-1][1].append(line)
    if len(blocks) == 1:
        return unusable(place, _NO_ANSWERS, text)
    answers, doubts = gather((heading, "\n".join(lines).strip()) for heading, lines in blocks)
    identifiers = {kind: fields[kind] for kind in KINDS if fields.get(kind)}
    return Submission(
        place, identifiers, fields.get("name", ""), answers, fields.get("version", ""), doubts=doubts
    )


def is_page(text: str) -> bool:
    return bool(_PAGE.match(text))


def html_text(page: str) -> str:
    """The text as a browser lays it out, with a line for each paragraph."""
    parser = _TextParser()
    try:
        parser.feed(_STRAY_BRACKET.sub("&lt;", page))
    except AssertionError:  # How the library refuses a malformed declaration.
        return page
    # Closing the parser would take quadratic time on markup that is left open, so the rest stays text.
    parser.handle_data(html.unescape(parser.rawdata))
    return "\n".join(filter(None, map(str.strip, "".join(parser.pieces).splitlines())))


def _field_role(heading: str) -> str | None:
    role = identity_role(heading) or role_of(heading)
    return role if role in (*KINDS, "name", "version") else None


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._inside: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._inside.add(tag)
        if tag == "img":  # Canvas's equation editor leaves its LaTeX here.
            self.pieces.append(dict(attrs).get("data-equation-content") or "[picture]")
        self._mark(tag, 0)

    def handle_endtag(self, tag: str) -> None:
        self._inside.discard(tag)
        self._mark(tag, 1)

    def handle_data(self, data: str) -> None:
        if self._inside.isdisjoint(_HIDDEN):
            self.pieces.append(data if "pre" in self._inside else re.sub(r"\s+", " ", data))

    def _mark(self, tag: str, side: int) -> None:
        if tag in _BLOCKS:
            self.pieces.append(" " if "td" in self._inside and tag == "p" else "\n")
        elif tag in _MARKS:
            self.pieces.append(_MARKS[tag][side])
