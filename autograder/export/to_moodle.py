"""Moodle XML: a category for each problem, and a cloze question for each variant."""

import math
import re
from base64 import b64encode
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from markupsafe import Markup

from autograder.course.exam import Exam
from autograder.export.model import GAP, Blank, Field, Format, Group, Item, Span, WrittenItem, numeral
from autograder.export.typesetting import as_files, fill_template, printable
from autograder.rendering import Renderer, show_points

MAX_WEIGHT = 50_000  # Moodle stores a question's mark with five digits before the point.
_FOLDER = "@@PLUGINFILE@@/"
_GAP = re.compile(f"{GAP}(\\w*){GAP}")
# Moodle takes "{1:" for a gap and "{#1}" for a gap's place. Its maths filter escapes all tags from a "{" to
# the next "}".
_MISREAD_BRACE = re.compile(r"\{(?=\d*:|#|[^}<]*(?:<|$))")
_FALSE_END = re.compile(r"~|\\$")


def write_item(renderer: Renderer, item: Item) -> WrittenItem:
    fields, shares = [], []
    for part in item.parts:
        fields += (own := part.form.fields)
        shares += [part.points / len(own) if len(own) > 1 else part.points] * len(own)
    written = map(_gap, fields, whole_weights(shares))
    gaps = {part.name: [next(written) for _ in part.form.fields] for part in item.parts}
    # The fields below the questions come in order, and those in a table by their step's name.
    gaps[""] = [gap for part in item.parts if not part.in_shared for gap in gaps[part.name]]
    # A picture inside a gap stays a data URL, which needs no file.
    question, question_files = as_files(
        fill_template(renderer, "question.html", item=item, folder=_FOLDER, gap=Markup(2 * GAP)), _FOLDER
    )
    solution, solution_files = as_files(
        fill_template(renderer, "solution.html", item=item, folder=_FOLDER, factor=1), _FOLDER
    )
    xml = fill_template(
        renderer,
        "moodle_question.xml",
        item=item,
        question=_GAP.sub(lambda place: gaps[place[1]].pop(0), _shield(question)),
        question_files=item.question_files + question_files,
        solution=_shield(solution),
        solution_files=item.solution_files + solution_files,
        base64=lambda content: Markup(b64encode(content).decode()),
    )
    return WrittenItem(Markup(xml))


def whole_weights(points: list[Fraction]) -> list[int]:
    """In the points' proportions. A gap of weight 0.5 is no gap, and shows its answer to the student."""
    scale = math.lcm(*(share.denominator for share in points))
    weights = [share.numerator * scale // share.denominator for share in points]
    divisor = max(math.gcd(*weights) if scale > 1 else 1, -(-sum(weights) // MAX_WEIGHT))
    return [-(-weight // divisor) for weight in weights]


def _gap(field: Field, weight: int) -> str:
    if isinstance(field, Blank):
        # Moodle takes the first answer that fits, and shows the first right one as the key.
        right = dict.fromkeys([f"={numeral(field.key)}:0", *(f"={_around(span)}" for span in field.accepted)])
        wrong = [_answer(credit, _around(span), feedback) for span, credit, feedback in field.diagnoses]
        return f"{{{weight}:NUMERICAL:{'~'.join([*right, *wrong])}}}"
    answers = [_answer(credit, _quoted(text), feedback) for text, credit, feedback in field.options]
    # Not a drop-down, which can't show maths.
    return f"{{{weight}:{'MULTIRESPONSE' if field.multiple else 'MULTICHOICE_V'}:{'~'.join(answers)}}}"


def _answer(credit: Fraction, answer: str, feedback: str) -> str:
    """A wrong answer always states its credit, or a leading "=" in its text would make it right."""
    percent = 100 * credit.numerator // credit.denominator
    grade = "=" if percent == 100 else f"%{percent}%"
    return f"{grade}{answer}#{_quoted(feedback)}" if feedback else f"{grade}{answer}"


def _around(span: Span) -> str:
    centre, radius = (span.high + span.low) / 2, (span.high - span.low) / 2
    return f"{numeral(centre.normalize())}:{numeral(radius.normalize())}"


def _shield(html: str) -> str:
    return _MISREAD_BRACE.sub("&#123;", html)


@lru_cache(maxsize=1024)
def _quoted(html: str) -> str:
    """HTML inside a gap, where Moodle decodes entities once, and then unescapes } and #."""
    html = _FALSE_END.sub(lambda found: f"&#{ord(found[0])};", _shield(str(html)))
    return html.replace("&", "&amp;").replace("}", r"\}").replace("#", r"\#")


def package(renderer: Renderer, exam: Exam, groups: list[Group]) -> Iterable[bytes]:
    # Named after the file, since two assessments with one title would mix their questions.
    return renderer.stream("export/moodle.xml", name=printable(exam.name), groups=groups, points=show_points)


def advice(exam: Exam, groups: list[Group]) -> list[str]:
    return [
        "Moodle can't follow errors through. Each box accepts what honest rounding of earlier steps leads to.",
        "Import the file into the question bank as Moodle XML. Then give a quiz one random question from each "
        "category, with this maximum mark:",
        *(f"  {exam.name}/{group.name}: {show_points(group.points, 5)}" for group in groups),
    ]


FORMAT = Format("moodle.xml", False, write_item, package, advice)
