"""A student's scanned pages, as feedback shows them: each mark beside the box that it is for."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from io import BytesIO
from typing import Any, NamedTuple

from autograder.rendering.page_codes import DOTS_PER_MM, Rect


class ScriptPage(NamedTuple):
    """`places` are those of the answers that count. The picture is loaded late, since a class's are large."""

    caption: str
    load_jpeg: Callable[[], bytes]
    places: Mapping[str, Rect]


def script_content(pages: Sequence[ScriptPage], questions: Sequence[Any]) -> list[dict[str, Any]]:
    """`questions` are the problems' contents. Lengths are in hundredths of the picture's width."""
    parts = {part.item: part for question in questions for part in question.parts} if pages else {}
    return [_page(page, parts) for page in pages]


def _page(page: ScriptPage, parts: Mapping[str, Any]) -> dict[str, Any]:
    from PIL import Image

    width, height = Image.open(BytesIO(jpeg := page.load_jpeg())).size
    scale = 100 * DOTS_PER_MM / width
    places = sorted(page.places.items(), key=lambda pair: (round(pair[1].y), pair[1].x))
    return {
        "caption": page.caption,
        "url": f"data:image/jpeg;base64,{b64encode(jpeg).decode()}",
        "size": [width, height],
        "boxes": [
            {"part": parts[item], "place": [round(length * scale, 2) for length in rect.grown(1)]}
            for item, rect in places
            if item in parts
        ],
    }
