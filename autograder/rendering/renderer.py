"""One pipeline for every document: content, then a template, then HTML or PDF."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, MutableMapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from operator import methodcaller
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined, TemplateError, select_autoescape
from markupsafe import Markup

import autograder.templates
from autograder import markup
from autograder.errors import AutograderError
from autograder.files import read_text
from autograder.rendering.appending import fill_last_pages
from autograder.rendering.content import content_of, contents_of, data_file_name
from autograder.rendering.document import Cover, Document, Mode, Question, add_points, show_points
from autograder.rendering.page_codes import SHEETS, with_code
from autograder.rendering.pdf import TypesettingError, can_draw, compile_pdf, drawable
from autograder.rendering.pieces import Content
from autograder.rendering.scripts import script_content
from autograder.rendering.typesetter import HtmlEmbedder, Typesetter, TypstEmbedder

FORMATS = "pdf", "html"
TEMPLATES = Path(autograder.templates.__file__).parent
_encode = methodcaller("encode", "utf-8", "replace")


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Ours are set once. Jinja's default follows later changes, and is slow to copy for every figure."""
        return {**self.globals, **(d or {})}


class Renderer:
    """Renders with our templates, or with those of the same name in a course's `overrides` folder."""

    def __init__(self, overrides: Path | None = None) -> None:
        self.folders = [overrides, TEMPLATES] if overrides else [TEMPLATES]
        self.root = overrides and overrides.parent
        """The course's folder, from which a template's paths lead."""
        self.environment = _Environment(
            loader=FunctionLoader(self._load),
            autoescape=select_autoescape(["html", "svg", "xml"]),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            cache_size=-1,
            optimized=False,
        )
        self.environment.filters["base64"] = lambda text: b64encode(text.encode()).decode()
        self.environment.globals.update(asset=cache(self._asset), asset_base64=cache(self._asset_base64))
        self.environment.globals["sheet_frames"] = SHEETS
        self.typst_environment = self.environment.overlay(finalize=_typst_value, comment_start_string="{##")
        self.html_setter = Typesetter(markup.to_html, markup.to_html_inline, self.environment, HtmlEmbedder())
        for_figures = self.environment.overlay()
        for_figures.globals = {**self.environment.globals, "for_typst": True}
        self.typst_setter = Typesetter(
            markup.to_typst, markup.to_typst_inline, for_figures, TypstEmbedder(), drawable
        )

    def render(self, document: Document, format: str) -> bytes:
        return next(self.render_all([document], format))

    def render_all(self, documents: Sequence[Document], format: str) -> Iterator[bytes]:
        """Stage by stage, which is quicker than one document after another. Only one file is in memory at a time."""
        if format == "html":
            filled = zip(documents, _values(self.html_setter, documents), strict=True)
            return (self.page(f"{document.mode}.html", **values) for document, values in filled)
        filled = zip(documents, _values(self.typst_setter, list(map(_drawable, documents))), strict=True)
        sources = [self._source(document, values) for document, values in filled]
        return map(self._compile, documents, sources)

    def html(self, document: Document, template: str, **values: Any) -> str:
        """The document in a template that extends its mode's."""
        return self.text(template, **_values(self.html_setter, [document])[0], **values)

    def as_seen(self, question: Question) -> Content:
        """All that a student's sheet shows of a question."""
        return content_of(self.html_setter, question, Mode.SHEET)

    def text(self, template: str, **values: Any) -> str:
        with _template_faults(template):
            return self.environment.get_template(template).render(values)

    def page(self, template: str, **values: Any) -> bytes:
        return b"".join(self.stream(template, **values))

    def stream(self, template: str, **values: Any) -> Iterator[bytes]:
        """Encoded piece by piece, since one mathematical letter would make a whole page four bytes a character."""
        with _template_faults(template):
            yield from map(_encode, self.environment.get_template(template).generate(values))

    def pdf(self, template: str, **values: Any) -> bytes:
        return self._pdf(self._typst(template, values))

    def extra_page(self, cover: Cover) -> bytes:
        """A scannable page for more working, which may be photocopied."""
        source = self._typst("paper/extra.typ", {"cover": cover, "questions": []})
        return self._pdf(with_code(source, cover.paper, cover.code))

    def _source(self, document: Document, values: dict[str, Any]) -> str:
        source, cover = self._typst(f"{document.mode}.typ", values), document.cover
        return with_code(source, cover.paper, cover.code) if document.mode is Mode.SHEET else source

    def _compile(self, document: Document, source: str) -> bytes:
        appended = document.cover.extras.appended if document.mode is Mode.SHEET else []
        if not all(each.digest in source for each in appended):
            raise AutograderError(
                "The course's templates/sheet.typ leaves no pages for `append`. Copy ours anew, or delete it."
            )
        pdf = self._pdf(source)
        return fill_last_pages(pdf, appended) if appended else pdf

    def _pdf(self, source: str) -> bytes:
        try:
            return compile_pdf(source, self.root)
        except TypesettingError as error:
            own = [path for folder in self.folders[:-1] for path in sorted(folder.rglob("*.typ"))]
            if not own:
                raise
            raise AutograderError(
                f"{error}\nThe likely cause is a template of the course's own, perhaps from an earlier release: "
                f"{', '.join(map(str, own))}. Mend it, copy ours anew from {TEMPLATES}, or delete it."
            ) from error

    def _typst(self, template: str, values: dict[str, Any]) -> str:
        with _template_faults(template):
            return self.typst_environment.get_template(template).render(values)

    def _path(self, name: str) -> Path:
        return next((folder / name for folder in self.folders if (folder / name).is_file()), TEMPLATES / name)

    def _load(self, name: str) -> tuple[str, str, None] | None:
        """A course's template is in whatever encoding its editor chose."""
        path = self._path(name)
        return (read_text(path), str(path), None) if path.is_file() else None

    def _asset(self, name: str) -> Markup:
        return Markup(read_text(self._path(name)))

    def _asset_base64(self, name: str) -> Markup:
        return Markup(b64encode(self._path(name).read_bytes()).decode())


def _values(setter: Typesetter, documents: Sequence[Document]) -> list[dict[str, Any]]:
    """What each document's template is handed. All variants of a problem are set in a row."""
    alike = defaultdict(list)
    for document in documents:
        for question in document.questions:
            alike[question.variant.problem, document.mode].append(question)
    contents = {
        id(question): content
        for (_, mode), questions in alike.items()
        for question, content in zip(questions, contents_of(setter, questions, mode), strict=True)
    }
    own = (
        [_for_template(contents[id(question)], question, document.cover) for question in document.questions]
        for document in documents
    )
    return [
        {
            "cover": document.cover,
            "questions": questions,
            "script": script_content(document.cover.script, questions),
            "total": show_points(add_points(question.total for question in document.questions)),
            "bonus": show_points(add_points(question.bonus_points for question in document.questions)),
            "instructions": setter.block(document.cover.instructions),
            "references": document.cover.extras.references(setter) if document.mode is Mode.SHEET else [],
        }
        for document, questions in zip(documents, own, strict=True)
    ]


def _for_template(content: Content, question: Question, cover: Cover) -> SimpleNamespace:
    """Jinja finds `part.label` several times sooner as an attribute than in a dict."""
    parts = [SimpleNamespace(**part) for part in content["parts"]]
    data = content["data"] and content["data"] | {"name": data_file_name(cover.file_stem, question.name)}
    return SimpleNamespace(**content | {"parts": parts, "data": data})


def _drawable(document: Document) -> Document:
    cover = document.cover
    name, notes = cover.name if can_draw(cover.name) else "", tuple(map(drawable, cover.notes))
    return replace(document, cover=replace(cover, name=name, id=drawable(cover.id), notes=notes))


def _typst_value(value: Any) -> str:
    """Whatever a Typst template prints becomes a literal, so that nobody's text can become code."""
    if isinstance(value, str):
        return _typst_text(value)
    if isinstance(value, list | tuple):
        return f"({''.join([f'{_typst_value(member)},' for member in value])})"
    if isinstance(value, dict):
        return f"({','.join([f'{name}:{_typst_value(member)}' for name, member in value.items()])})"
    return "none" if value is None else str(value).lower()


@lru_cache(maxsize=1024, typed=True)
def _typst_text(text: str) -> str:
    """Markup varies in shape, so it arrives as one string too. templates/markup.typ says why."""
    if not isinstance(text, Markup):
        return markup.typst_string(text)
    return f"evaluated({markup.typst_string(f'[{text}]' if text else 'none')})"


@contextmanager
def _template_faults(template: str) -> Iterator[None]:
    try:
        yield
    except (TemplateError, UnicodeError) as error:
        place = getattr(error, "filename", None) or f"The template {template}, or one that it uses"
        line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        raise AutograderError(f"{place}{line}: {error}. Mend it, or delete it to use ours.") from error
