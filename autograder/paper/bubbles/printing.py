"""Lays out each sheet's bubble pages, freezes them in the record, and writes them as one PDF."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from autograder import files, parallel
from autograder.course.exam import Exam
from autograder.files import Written
from autograder.issuing.documents import Job
from autograder.issuing.inputs import digest, digests
from autograder.issuing.manifest import Made, Manifest
from autograder.issuing.sheets import issue
from autograder.paper.bubbles import page as geometry
from autograder.paper.bubbles.fields import Asked, Sizes, asked_in
from autograder.paper.bubbles.identity import class_number, identity_field
from autograder.paper.bubbles.layout import paginate
from autograder.paper.bubbles.page import Field, Form, Page, Panel
from autograder.paper.packages import require_extra
from autograder.parallel import Progress, no_progress
from autograder.record import printed
from autograder.record.database import to_json
from autograder.rendering import Mode, merge_for_printing
from autograder.rendering.page_codes import BUBBLES, Code
from autograder.rendering.pdf import can_draw, drawable
from autograder.tables import write_csv


@dataclass(frozen=True)
class Booklet:
    """One holder's pages, by their codes, and what is asked on them."""

    job: Job
    pages: dict[str, Page]
    asked: dict[str, Asked]


def bubble_sheets(exam: Exam, *, draft: bool = False, progress: Progress = no_progress) -> Written:
    """Issue the sheets, and write everyone's empty answer pages to handouts/EXAM/bubbles.pdf."""
    with exam.course.taking_turns():
        booklets = lay_out(exam, Mode.SHEET, draft=draft, progress=progress)
        students, folder = exam.course.students(), exam.private / "draft" if draft else exam.handouts
        written = _print(exam, booklets, folder / "bubbles.pdf", max(len(booklets), len(students)), progress)
        fields = [field for booklet in booklets for page in booklet.pages.values() for field in page.fields]
        written.notes += _notes(booklets, fields)
        if any(field.form is Form.CLASS_NUMBER for field in fields):
            table = write_csv(
                ["student", "name", "number"], [[s.id, s.name, class_number(s)] for s in students]
            )
            written.paths.append(exam.write(exam.private / "class-numbers.csv", table))
            written.notes.append(
                "These students' ids can't be bubbled as digits. Tell each their number from class-numbers.csv."
            )
        return written


def bubble_key(exam: Exam, *, draft: bool = False, progress: Progress = no_progress) -> Written:
    """Write the same pages, filled in with the key, to private/EXAM/bubbles-key.pdf."""
    with exam.course.taking_turns():
        booklets = lay_out(exam, Mode.SOLUTION, draft=draft, progress=progress)
        path = exam.private / ("draft" if draft else "") / "bubbles-key.pdf"
        return _print(exam, booklets, path, len(booklets), progress)


def lay_out(
    exam: Exam, mode: Mode, *, draft: bool = False, progress: Progress = no_progress
) -> list[Booklet]:
    """Pages that differ from those on record are added to it, so that every print stays readable."""
    require_extra()
    current = issue(exam, draft=draft, progress=progress)
    jobs = [Job.of(exam, mode, sheet, current.variants, who.student) for who, sheet in current.sheets.items()]
    everything = [list(asked_in(job.document(solved=True).questions)) for job in jobs]
    sizes = Sizes(asked for own in everything for asked in own)
    identity = identity_field(exam.course.students(), sizes) if exam.settings.versions else None
    booklets, frozen = [], {}
    for job, own in zip(jobs, everything, strict=True):
        cover, pages = replace(job.cover, draft=draft), {}
        parts = paginate(map(sizes.field, own), sizes, identity)
        for number, fields in enumerate(parts, 1):
            page = Page(cover.code, cover.version, number, len(parts), fields)
            code = exam.code("page", draft, text := to_json(page))[:12]
            pages[code], frozen[code] = page, text
        booklets.append(Booklet(replace(job, cover=cover), pages, {asked.item: asked for asked in own}))
    if not draft:
        with exam.record.transaction():
            printed.add(exam.record, exam.register(), frozen)
    return booklets


def filled(field: Field, asked: Asked) -> list[list[tuple[int, int, str]]]:
    """For each panel, the bubbles that give this answer."""
    if field.form is not Form.NUMBERS:
        return [[bubble for bubble in panel.bubbles if bubble[2] in asked.picks] for panel in field.panels]
    numerals = asked.numerals + [""] * len(field.panels)
    return [
        spelled(panel, numeral if numeral.startswith("-") else f" {numeral}")
        for panel, numeral in zip(field.panels, numerals, strict=False)
    ]


def spelled(grid: Panel, text: str) -> list[tuple[int, int, str]]:
    """The bubbles that spell the text, one character a column."""
    return [
        (x, y + symbols.index(character) * geometry.PITCH, character)
        for (x, y, symbols), character in zip(grid.columns, text, strict=False)
        if character != " "
    ]


def _notes(booklets: Sequence[Booklet], fields: Sequence[Field]) -> list[str]:
    notes = ["Print bubbles.pdf on one side of the paper, and hand it out with the questions."]
    kinds = {item: asked.kind for booklet in booklets for item, asked in booklet.asked.items()}
    if boxes := {f.item: None for f in fields if f.form is Form.BOX and not kinds[f.item].needs_person}:
        notes.append(
            f"A person must read the handwritten answers to {', '.join(boxes)}. To have them bubbled, give "
            "those steps choices = 5 and reissue their problems."
        )
    return notes


def _print(exam: Exam, booklets: list[Booklet], path: Path, copies: int, progress: Progress) -> Written:
    """Versions take turns through the pile, as in print.pdf. A file that is up to date is left alone."""
    jobs = {",".join(booklet.pages): booklet.job for booklet in booklets}
    is_draft = any(job.cover.draft for job in jobs.values())
    manifest = Manifest(exam, "draft-" * is_draft + path.stem, path.parent)
    if manifest.current(path.stem, inputs := digest(digests(exam, jobs), copies)):
        return Written([path], unchanged=[path])
    with TemporaryDirectory() as folder:
        rendered = enumerate(parallel.run(_render, booklets, "Rendering bubbles", progress, few=8))
        parts = [files.write(Path(folder, f"{index}.pdf"), content) for index, content in rendered]
        with files.replacing(path, exam.course.folders.staging) as scratch:
            merge_for_printing(islice(cycle(parts), copies), scratch, duplex=False)
    # Otherwise it is made anew next time, since the missing font may have been installed.
    if all(can_draw(job.cover.name + job.cover.id) for job in jobs.values()):
        manifest.documents[path.stem] = Made(inputs, {path.name: files.state_of(path)}, {})
        manifest.save()
    return Written([path])


def _render(booklet: Booklet) -> bytes:
    cover, is_key = booklet.job.cover, booklet.job.mode is Mode.SOLUTION
    pages = [
        {
            "number": page.number,
            "code": str(code := Code(BUBBLES, name, is_key)),
            "modules": [
                (x, y) for y, row in enumerate(code.rows()) for x, white in enumerate(row) if not white
            ],
            "panels": [
                panel
                for field in page.fields
                for panel in _panels(field, booklet.asked.get(field.item) if is_key else None)
            ],
        }
        for name, page in booklet.pages.items()
    ]
    cover = replace(cover, name=cover.name if can_draw(cover.name) else "", id=drawable(cover.id))
    return booklet.job.assessment.materials.renderer.pdf(
        "paper/bubbles.typ", cover=cover, pages=pages, is_key=is_key, geometry=geometry
    )


def _panels(field: Field, key: Asked | None) -> list[dict[str, Any]]:
    marks = filled(field, key) if key else [[] for _ in field.panels]
    return [
        panel._asdict()
        | {
            "columns": [(x - panel.x, y - panel.y, list(symbols)) for x, y, symbols in panel.columns],
            "label": field.label,
            "grid": field.is_grid,
            "marks": own,
            "written": drawable(key.key[:300]) if key and field.form is Form.BOX else "",
        }
        for panel, own in zip(field.panels, marks, strict=True)
    ]
