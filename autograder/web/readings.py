"""How an answer is read, to show beside its box. Only answer kinds are used here, and they hold no key."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypedDict

from markupsafe import escape

from autograder import markup
from autograder.answers import Kind, Question, Unreadable, WithOptions, from_spec, is_blank
from autograder.record.database import to_json
from autograder.record.items import Item
from autograder.web.course_files import Served
from autograder.web.sitting import Sitting

_TYPICAL_ANSWERS = "0.25", "x = 1/4 + 2"
"""Reading them builds the parser, and compiles most of the grammar's patterns."""
_kinds: dict[str, Kind[Any]] = {}


class Reading(TypedDict):
    html: str
    readable: bool


def typed_kinds(name: str, frozen: Mapping[str, Any]) -> dict[Item, Kind[Any]]:
    """The kinds of a variant's items that are typed, and read by machine."""
    kinds = {
        Item.of(name, step): _kind(spec)
        for step, spec in frozen["specs"].items()
        if step not in frozen["options"]
    }
    return {
        item: kind for item, kind in kinds.items() if not (kind.needs_person or isinstance(kind, WithOptions))
    }


def reading_on(served: Served, sitting: Sitting, item: Item, text: str) -> Reading:
    """For an item of the sitting's sheet."""

    def question() -> Question:
        assert sitting.sheet
        stored = sitting.stored[sitting.sheet.variant_id(sitting.sheet.slot(item.problem))]
        return served.assessment.entries[item.problem].thaw(stored.frozen, unsolved=True).question(item.step)

    return reading(_kinds_on(served, sitting).get(item), text, question)


def prepare_readings(served: Served, sitting: Sitting) -> None:
    """Do ahead what would hold up the student's first save, and what the whole class's would each set out to do."""
    is_first = not served.kinds
    for item in _kinds_on(served, sitting):
        for text in _TYPICAL_ANSWERS if is_first else ():
            reading_on(served, sitting, item, text)


def reading(kind: Kind[Any] | None, text: str, question: Callable[[], Question]) -> Reading:
    """The question is fetched only for an answer that leans on its words."""
    if kind is None or is_blank(text):
        return Reading(html="", readable=True)
    try:
        shown = dict.fromkeys(kind.show(value, rounded=False) for value in kind.readings(text, question))
    except Unreadable as error:
        return Reading(html=str(escape(error)), readable=False)
    return Reading(html=_typeset(" or ".join(shown)), readable=True)


def _kinds_on(served: Served, sitting: Sitting) -> dict[Item, Kind[Any]]:
    """The typed kinds of the sitting's sheet, at today's tolerances."""
    sheet = sitting.sheet
    assert sheet
    if sheet.code not in served.kinds:
        kinds: dict[Item, Kind[Any]] = {}
        for slot in sitting.exam.slots(sheet):
            for item, kind in typed_kinds(slot.name, sitting.stored[sheet.variant_id(slot)].frozen).items():
                tolerance = served.assessment.entries[slot.name].step(item.step).tolerance
                kinds[item] = kind.with_tolerance(**tolerance) if tolerance else kind
        served.kinds[sheet.code] = kinds
    return served.kinds[sheet.code]


def _kind(spec: Mapping[str, Any]) -> Kind[Any]:
    """Sheets share their kinds, which saves memory and what each kind has worked out."""
    key = to_json(spec)
    return _kinds.get(key) or _kinds.setdefault(key, from_spec(spec))


@lru_cache(maxsize=4096)
def _typeset(markdown: str) -> str:
    try:
        return f"Read as {markup.to_html_inline(markdown)}"
    except markup.MarkupError:
        return "It can be read."
