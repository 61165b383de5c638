"""The answer file that an HTML sheet saves, and the sheet itself when it is handed in by mistake."""

import html
import json
import re

from autograder.errors import AutograderError
from autograder.submissions.answers import gather, unusable
from autograder.submissions.submission import Submission

_FORMAT = "autograder-answers"
_FIELDS = ("student", "name", "sheet", "version")
_SAVE_AGAIN = 'Ask the student to press "Save answers" on their sheet, and to hand in that file unchanged.'
_OBJECT_START = re.compile(r'\s*\{\s*("|\}|$)')
_SHEET_FOOTER = re.compile(r'<footer id="hand-in"[^<>]{0,5000}>')


class _Object(list[tuple[str, object]]):
    """A JSON object as its pairs, since a dict would lose a key that is repeated."""


def is_json(text: str) -> bool:
    """Whether the text is meant as JSON, even if an editor put something before it."""
    return bool(_OBJECT_START.match(text)) or f'"format": "{_FORMAT}"' in text[:1000]


def read_saved(place: str, text: str) -> Submission:
    try:
        # Numbers stay text: 2.50 is not 2.5 to a marker.
        pairs = json.loads(
            text, object_pairs_hook=_Object, parse_int=str, parse_float=str, parse_constant=str
        )
    except (json.JSONDecodeError, RecursionError) as error:
        line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise AutograderError(f"{place}{line}: the answer file is damaged. {_SAVE_AGAIN}") from None
    content = dict(pairs)
    if content.get("format") != _FORMAT:
        raise AutograderError(f"{place} is JSON, but not a saved answer file. {_SAVE_AGAIN}")
    given = content.get("answers")
    entries = given if isinstance(given, _Object) else []
    student, name, sheet, version = (_text(content.get(field)).strip() for field in _FIELDS)
    identifiers = {"any": student} if student else {}
    values = [*(content.get(field) for field in _FIELDS), *(value for _, value in entries)]
    if entries is given and len(content) == len(pairs) and all(isinstance(v, str | None) for v in values):
        answers, doubts = gather((_text(item), _text(answer)) for item, answer in entries)
        return Submission(place, identifiers, name, answers, version, sheet, doubts=doubts)
    kept = unusable(place, f"The answer file was changed after it was saved. {_SAVE_AGAIN}", text)
    return Submission(place, identifiers, name, kept.answers, version, sheet, fault=kept.fault)


def sheet_itself(place: str, page: str) -> Submission | None:
    """The fault, if the page is an issued sheet. Its answers are in the student's browser, not in it."""
    if not (footer := _SHEET_FOOTER.search(page)):
        return None
    data = {key: html.unescape(value) for key, value in re.findall(r'data-(\w+)="([^"]*)"', footer[0])}
    student, name, sheet, version = (data.get(field, "") for field in _FIELDS)
    fault = f"This is the sheet itself, which holds no answers. {_SAVE_AGAIN}"
    return Submission(place, {"any": student} if student else {}, name, {}, version, sheet, fault=fault)


def pdf_fault(place: str) -> Submission:
    return unusable(
        place, f"This is a PDF, such as the sheet itself, and answers can't be read from it. {_SAVE_AGAIN}"
    )


def _text(value: object) -> str:
    """JSON can spell half of a surrogate pair, which could not be stored."""
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else ""
