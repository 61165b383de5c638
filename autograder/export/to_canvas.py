"""A Canvas quiz in QTI 1.2: a group for each problem, and one step of each variant as an item."""

from dataclasses import replace
from datetime import UTC
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from markupsafe import Markup

from autograder.course.exam import Exam
from autograder.errors import AutograderError, Remedy
from autograder.export.model import Blank, Change, Format, Group, Item, Options, WrittenItem, numeral
from autograder.export.typesetting import as_files, fill_template, printable, typesetter
from autograder.rendering import Renderer, show_points

# Canvas replaces a text past 16,384 characters with a notice, after it has lengthened links and tags.
MAX_TEXT = 15_000
KEPT_PLACES = 4  # Some releases round what the student types to so many.
_FILES = "files/"
_FOLDER = f"%24IMS-CC-FILEBASE%24/{_FILES}"


def write_item(renderer: Renderer, item: Item) -> WrittenItem:
    (part,) = item.parts
    (field,) = part.form.fields
    power = _power(field) if isinstance(field, Blank) else 0
    question = fill_template(renderer, "one_step.html", item=item, folder=_FOLDER, factor=10**power)
    if (length := len(as_files(question, _FOLDER)[0])) > MAX_TEXT:
        raise AutograderError(
            f"{item.problem} has {length:,} characters of HTML, and Canvas takes {MAX_TEXT:,}. Put its "
            f"data in a file with dataset(…), or ask an earlier step. {Remedy.CHOOSE_STEP.advice()}"
        )
    xml = fill_template(
        renderer,
        "canvas_item.xml",
        item=item,
        points=show_points(part.points, 5),
        question=question,
        solution=fill_template(renderer, "solution.html", item=item, folder=_FOLDER, factor=10**power),
        choice=field if isinstance(field, Options) else None,
        spans=[
            [numeral(end.scaleb(power)) for end in span]
            for span in (field.accepted if isinstance(field, Blank) else ())
        ],
    )
    changes = [Change(what, f"{item.problem}.{part.name}") for what in _changes(field, power)]
    xml, files = as_files(xml, _FOLDER)
    return WrittenItem(Markup(xml), item.question_files + item.solution_files + files, changes)


def _power(blank: Blank) -> int:
    """The power of ten, a multiple of three, that brings the key's digits within the places that are kept."""
    lost = -int(blank.key.as_tuple().exponent) - KEPT_PLACES
    return 3 * -(-lost // 3) if lost > 0 else 0


def _changes(field: Blank | Options, power: int) -> list[str]:
    answers = field.diagnoses if isinstance(field, Blank) else field.options
    applies = {
        f"Asked times a power of ten where Canvas might keep too few decimals ({KEPT_PLACES})": power > 0,
        "Canvas gives no partial credit for a named mistake": any(0 < each.credit < 1 for each in answers),
        "Canvas shares the credit for ticks by its own rule": isinstance(field, Options) and field.multiple,
    }
    return [what for what, so in applies.items() if so]


def package(renderer: Renderer, exam: Exam, groups: list[Group]) -> list[bytes]:
    groups = [replace(group, items=list(group.items)) for group in groups]
    settings, quiz = exam.settings, f"q{exam.code('export')}"
    files = {
        _FILES + name: content for group in groups for item in group.items for name, content in item.files
    }
    values = {
        "quiz": quiz,
        "title": printable(settings.title),
        "instructions": _description(renderer, exam),
        "opens": settings.opens and exam.course.moment(settings.opens).astimezone(UTC),
        "deadline": exam.deadline([]),
        "time_limit": settings.time_limit,
        "groups": groups,
        "files": list(files),
        "points": lambda points: show_points(points, 5),
    }
    # Canvas ignores the settings unless their folder is named as the quiz's ident.
    pages = {
        "imsmanifest.xml": "canvas_manifest.xml",
        f"{quiz}/{quiz}.xml": "canvas_quiz.xml",
        f"{quiz}/assessment_meta.xml": "canvas_settings.xml",
    }
    members = {name: renderer.page(f"export/{page}", **values) for name, page in pages.items()} | files
    with BytesIO() as buffer:
        with ZipFile(buffer, "w") as archive:
            for name, content in members.items():
                member = ZipInfo(name)  # With no time of its own.
                member.external_attr = 0o644 << 16
                archive.writestr(member, content, ZIP_DEFLATED)
        return [buffer.getvalue()]


def advice(exam: Exam, groups: list[Group]) -> list[str]:
    return [
        "Import the file under Settings, Import Course Content, as a QTI .zip file. The quiz arrives "
        "unpublished. Once everyone is done, tick “Let Students See Their Quiz Responses” to show the solutions."
    ]


def _description(renderer: Renderer, exam: Exam) -> str:
    """Canvas shows it above the questions."""
    setter = typesetter(renderer)
    references = (
        f"<details><summary>{each['title']}</summary>{each['text']}</details>"
        for each in exam.cover().extras.references(setter)
    )
    return "".join([setter.block(exam.settings.instructions), *references])


FORMAT = Format(
    "canvas.zip",
    True,
    write_item,
    package,
    advice,
    frozenset({"instructions", "formula_sheet", "tables", "opens", "deadline", "time_limit"}),
)
