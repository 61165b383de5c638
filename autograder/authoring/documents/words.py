"""The words that give a statement in a cell its role, and the arguments of each."""

from typing import NamedTuple


class _Usage(NamedTuple):
    example: str
    required: tuple[str, ...] = ("value",)
    optional: tuple[str, ...] = ()


WORDS = {
    "step": _Usage(
        "name = step(EXPRESSION, Number(decimals=2))",
        ("value", "kind"),
        ("symbol", "points", "room", "hints"),
    ),
    "mistake": _Usage(
        'name = mistake(EXPRESSION, "feedback", credit=0.5)', ("value", "feedback"), ("credit",)
    ),
    "route": _Usage("name = route(EXPRESSION)"),
    "derived": _Usage("name = derived(EXPRESSION)"),
    "shown": _Usage("name = shown(EXPRESSION)"),
    "accepts": _Usage("accepts(CONDITION)"),
    "figure": _Usage("figure(FIGURE)", optional=("alt",)),
    "sketch": _Usage("sketch(AXES)", optional=("alt",)),
    "dataset": _Usage("dataset(COLUMNS)"),
    "defaults": _Usage('defaults({"story": "plain"})'),
}
