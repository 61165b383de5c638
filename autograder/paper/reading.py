"""Reads whatever one scanned picture shows: pages of sheets, bubble pages, or something else."""

from enum import Enum
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from autograder.errors import AutograderError
from autograder.paper import pictures
from autograder.paper.bubbles.page import DOTS_PER_MM, Page
from autograder.paper.bubbles.reading import BubblePage, read_bubble_page
from autograder.paper.handwriting.reading import read_sheet_page
from autograder.paper.handwriting.results import WrittenPage
from autograder.paper.locating import Located, locate, warp
from autograder.paper.pictures import Grey, Picture, deepened, even_out
from autograder.paper.prints import Finder, Foreign
from autograder.rendering import page_codes

_AGAIN = "Scan it again, flat and whole."
_LARGE, _SMALL = 0.62, 0.3  # Shares of a picture. Beside a large page there is no room for another.


class Fault(Enum):
    """Why a page can't be read. The value says it, given a detail."""

    DAMAGED = "{}"
    NO_CODE = (
        f"It is a foreign page, or its code is unreadable. {_AGAIN} If it is no answer page, dismiss it."
    )
    FOREIGN = "It is a foreign page: it was printed for {}."
    OUT_OF_PLACE = f"It is a page of a sheet, but its corner marks or frames are out of place. {_AGAIN}"


class LoosePage(NamedTuple):
    """What a person must look at. `picture` is a JPEG, and is empty if the file is damaged."""

    place: str
    fault: Fault
    picture: bytes
    detail: str = ""
    is_key: bool = False
    front: str = ""
    """The place of the page on whose back this may be written."""

    @property
    def reason(self) -> str:
        return self.fault.value.format(self.detail)


ScannedPage = WrittenPage | BubblePage | LoosePage


class PictureJob(NamedTuple):
    find: Finder
    path: Path
    number: int
    place: str


def read_picture(job: PictureJob) -> list[ScannedPage]:
    """Nothing for an empty side."""
    cv2.setNumThreads(1)  # The pictures are spread over the cores already.
    try:
        picture = pictures.load(job.path, job.place, job.number)
        pages = locate(picture.grey, thoroughly=False)
        if not pages and _is_empty(picture.grey):
            return []
        if not pages or _share(picture.grey, pages[0]) < _SMALL or _has_more(picture.grey, pages):
            picture, pages = _look_closely(job, picture)
    except AutograderError as error:
        return [damaged(job.place, error)]
    unknown = not pages or (all(p.transform is not None for p in pages) and _has_more(picture.grey, pages))
    count = len(pages) + unknown
    places = [f"{job.place}, part {n + 1}" for n in range(count)] if count > 1 else [job.place]
    found = [_read(job.find, place, picture, page) for place, page in zip(places, pages, strict=False)]
    return [*found, _loose(places[-1], Fault.NO_CODE, picture.grey)] if unknown else found


def damaged(place: str, error: AutograderError) -> LoosePage:
    return LoosePage(place, Fault.DAMAGED, b"", str(error).replace(place, "It", 1))


def _look_closely(job: PictureJob, picture: Picture) -> tuple[Picture, list[Located]]:
    """Pages may be pale, or small in their picture."""
    pages = locate(deepened(even_out(picture.grey)), thoroughly=True) or locate(picture.grey, thoroughly=True)
    if pages and all(p.transform is not None and _share(picture.grey, p) > _LARGE for p in pages):
        return picture, pages
    large = pictures.load(job.path, job.place, job.number, 2 * pictures.ENOUGH)
    more = locate(large.grey, thoroughly=True) if large.grey.size > picture.grey.size else []
    return (large, more) if _merit(more) >= _merit(pages) else (picture, pages)


def _merit(pages: list[Located]) -> tuple[int, int]:
    return sum(page.transform is not None for page in pages), len(pages)


def _read(find: Finder, place: str, picture: Picture, located: Located) -> ScannedPage:
    code, transform = located
    printed = find(code)
    if isinstance(printed, Foreign):
        return _loose(place, Fault.FOREIGN, picture.grey)._replace(detail=printed.printed_for)
    page: ScannedPage | None = None
    if transform is not None:
        scale = DOTS_PER_MM if isinstance(printed, Page) else page_codes.DOTS_PER_MM
        upright = deepened(even_out(warp(picture.grey, transform, code.frame.page, scale), 6 * scale - 1))
        if isinstance(printed, Page):
            page = read_bubble_page(place, upright, printed, is_key=code.is_key, has_greys=picture.has_greys)
        else:
            page = read_sheet_page(place, upright, printed, has_greys=picture.has_greys)
    return page or _loose(place, Fault.OUT_OF_PLACE, picture.grey)._replace(is_key=code.is_key)


def _loose(place: str, fault: Fault, picture: Grey) -> LoosePage:
    shown = pictures.reduced(picture, max(picture.shape) // pictures.ENOUGH)
    return LoosePage(place, fault, pictures.jpeg(shown))


def _share(picture: Grey, page: Located) -> float:
    return cv2.contourArea(page.outline()) / picture.size


def _has_more(picture: Grey, pages: list[Located]) -> bool:
    """Whether there is room for another page beside these, and something is written there on bright paper."""
    shares = [_share(picture, page) for page in pages]
    if sum(shares) + min(shares) > 2 * _LARGE:
        return False
    own, near = np.zeros_like(picture), np.zeros_like(picture)
    for page in pages:
        cv2.fillConvexPoly(own, page.outline().astype(np.int32), 1)
        cv2.fillConvexPoly(near, page.outline(25).astype(np.int32), 1)
    bright = cv2.blur(picture, (41, 41)) > 0.6 * cv2.mean(picture, own)[0]
    return _has_writing(even_out(cv2.blur(picture, (3, 3))) < 200, bright & (near == 0), 8)


def _is_empty(picture: Grey) -> bool:
    """Bright, with no more on it than dust, the scanner's shadow along the edges, and print that shows through."""
    margin = min(picture.shape) // 40
    inner = picture[margin : picture.shape[0] - margin, margin : picture.shape[1] - margin]
    if inner.mean() < 128:
        return False
    even = even_out(cv2.blur(inner, (3, 3)))
    paper, grain = np.quantile(even[::5, ::5], [0.5, 0.16])
    if not _has_writing(even < paper - 5 - 4 * (paper - grain), True, 2):
        return True
    is_faint = not _has_writing(even < 215, True, 2)
    return is_faint and any(
        page.transform is not None
        for page in locate(deepened(even_out(cv2.flip(picture, 1))), thoroughly=True)
    )


def _has_writing(dark: Grey, where: Grey | bool, strokes: int) -> bool:
    """Whether the marks that are longer than dust add up to so many short strokes."""
    _, _, stats, _ = cv2.connectedComponentsWithStats((dark & where).view(np.uint8))
    lengths = stats[1:, 2:4].max(axis=1) / (max(dark.shape) / 140)
    return bool(lengths[lengths >= 1].sum() >= strokes)
