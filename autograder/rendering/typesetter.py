"""Sets a problem's Markdown in one format, with the pictures, files and answer boxes that stand in it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from html import escape
from pathlib import Path
from posixpath import normpath
from typing import Any, Protocol

from jinja2 import Environment
from markupsafe import Markup

from autograder.authoring.boxes import BOX
from autograder.errors import AutograderError
from autograder.files import read_text
from autograder.markup import Embed, MarkupError, Reference, typst_string
from autograder.rendering.pictures import SVG, Picture, data_url, read_picture

PAGE_WIDTH = 430  # Points, of which `{width=50%}` takes its share.
_DATA_FILES = ".csv", ".tsv", ".txt"
_BOX_ADDRESS = "box:"


class Source(Hashable, Protocol):
    """Where texts come from, such as a problem."""

    @property
    def path(self) -> Path | None: ...

    @property
    def files(self) -> Mapping[str, str]:
        """A digest of each file that they may show, by its path from there."""


class Embedder(Protocol):
    """Writes what Markdown only refers to."""

    def picture(self, picture: Picture, alt: str, width: float | None, inline: bool) -> str:
        """`width` is in points, and None for the picture's own."""

    def download(self, label: str, name: str, text: str) -> str: ...

    def box(self, part: Mapping[str, Any], environment: Environment) -> str:
        """A part's answer box, small enough for a table's cell."""


class HtmlEmbedder:
    def picture(self, picture: Picture, alt: str, width: float | None, inline: bool) -> str:
        pixels = f' width="{round(width * 4 / 3)}"' if width else ""
        place = "vertical-align:middle" if inline else "display:block;margin:0.5em auto"
        style = f"max-width:100%;background-color:#fff;{place}"
        return f'<img src="{picture.url}" alt="{escape(alt)}"{pixels} style="{style}">'

    def download(self, label: str, name: str, text: str) -> str:
        return (
            f'<a download="{escape(name)}" href="{data_url("text/csv", text.encode())}">{escape(label)}</a>'
        )

    def box(self, part: Mapping[str, Any], environment: Environment) -> str:
        return environment.get_template("cell.html").render(part=part).strip()


class TypstEmbedder:
    def picture(self, picture: Picture, alt: str, width: float | None, inline: bool) -> str:
        wanted = f"{width}pt" if width else "none"
        return f"#pictured({typst_string(picture.svg)},{typst_string(alt)},{wanted},{str(inline).lower()});"

    def download(self, label: str, name: str, text: str) -> str:
        return f"#attached({','.join(map(typst_string, (label, name, text)))});"

    def box(self, part: Mapping[str, Any], environment: Environment) -> str:
        texts = ",".join(typst_string(part[name]) for name in ("item", "kind", "letter", "points"))
        return f"#cell-box({texts},[{part['hint']}]);"


@dataclass(frozen=True, eq=False)
class Typesetter:
    to_block: Callable[[str, Embed], str]
    to_inline: Callable[[str, Embed], str]
    environment: Environment
    embedder: Embedder
    drawable: Callable[[str], str] = str
    """Replaces what the format has no glyph for. A student's odd character must not stop a class's feedback."""
    source: Source | None = None

    def of(self, source: Source) -> "Typesetter":
        """The typesetter for a source's texts, which may show the files beside it and no others."""
        return _of(self, source) if source.files or self.source else self

    def block(self, markdown: str) -> Markup:
        return _set(self, markdown, False)

    def inline(self, markdown: str) -> Markup:
        return _set(self, markdown, True)

    def with_boxes(self, markdown: str, boxes: Mapping[str, str]) -> Markup:
        """A block in which `[[name]]` gives way to something that is already in this format."""

        def embed(reference: Reference) -> str | None:
            name = reference.address.removeprefix(_BOX_ADDRESS)
            return boxes[name] if name != reference.address else self.embed(reference, inline=False)

        marked = BOX.sub(lambda box: f"![]({_BOX_ADDRESS}{box[1]})" if box[1] in boxes else box[0], markdown)
        return Markup(self.to_block(marked, embed))

    def drawing(self, svg: str, alt: str, width: float) -> Markup:
        return Markup(self.embedder.picture(Picture(SVG, svg.strip().encode()), alt, width, False))

    def embed(self, reference: Reference, *, inline: bool) -> str | None:
        try:
            return self._embedded(reference, inline)
        except AutograderError as error:
            raise MarkupError(str(error), f"]({reference.address})") from error

    def _embedded(self, reference: Reference, inline: bool) -> str | None:
        name, source = normpath(reference.address), self.source
        is_data = name.casefold().endswith(_DATA_FILES)
        if not (reference.is_picture or is_data):
            return None
        if not (source and source.path and name in source.files):
            raise AutograderError(
                f"There is no file {reference.address} beside the document. Put it there, and name it "
                "relative to the document's folder."
            )
        path = source.path.parent / name
        if not reference.is_picture:
            return self.embedder.download(reference.label or path.name, path.name, read_text(path))
        picture = _picture(path, source.files[name])
        width = reference.share * PAGE_WIDTH if reference.share else picture.size and picture.size[0]
        return self.embedder.picture(picture, reference.label or "A picture", width, inline)


@lru_cache(maxsize=256)
def _of(setter: Typesetter, source: Source) -> Typesetter:
    return replace(setter, source=source)


@lru_cache(maxsize=64)
def _picture(path: Path, digest: str) -> Picture:
    return read_picture(path)


def _set(setter: Typesetter, markdown: str, inline: bool) -> Markup:
    """A text that differs between students must not keep a copy of its picture for each of them."""
    return (_convert if setter.source and "](" in markdown else _remembered)(setter, markdown, inline)


def _convert(setter: Typesetter, markdown: str, inline: bool) -> Markup:
    convert = setter.to_inline if inline else setter.to_block
    return Markup(convert(markdown, lambda found: setter.embed(found, inline=inline)) if markdown else "")


_remembered = lru_cache(maxsize=4096)(_convert)
