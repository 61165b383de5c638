"""The one kind of error that users see: a message, never a traceback. Also phrases that messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class AutograderError(Exception):
    """Something that the user can mend. The message names the file, the place and the fix."""


def suggest(name: str, known: Iterable[str]) -> str:
    """The fix for an unknown name: the nearest known one, or else the list."""
    names = list(known)
    folded = {known_name.casefold(): known_name for known_name in names}
    if close := get_close_matches(name.casefold(), folded, n=1):
        return f"Did you mean {folded[close[0]]!r}?"
    return f"Choose from: {first_few(names, 15)}." if names else ""


def first_few(things: Sequence[object], most: int, separator: str = ", ") -> str:
    """As in 'a, b, …'."""
    return separator.join([*map(str, things[:most]), *["…"] * (len(things) > most)])


def first_few_and_count(things: Sequence[object], most: int) -> str:
    """As in 'a, b and 7 more'."""
    return ", ".join(map(str, things[:most])) + f" and {len(things) - most} more" * (len(things) > most)


def counted(count: int, one: str, several: str = "") -> str:
    """As in '1 case' and '2 cases', or with a verb, '1 case awaits' and '2 cases await'."""
    return f"{count} {one if count == 1 else several or one + 's'}"
