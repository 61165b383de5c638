"""The one kind of error that users see: a message, never a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class AutograderError(Exception):
    """Something that the user can mend. The message names the file, the place and the fix."""


def suggest(name: str, known: Iterable[str]) -> str:
    """The fix for an unknown name: the nearest known one, or else the list."""
    names = list(known)
    folded = {known_name.casefold(): known_name for known_name in names}
    if close := get_close_matches(name.casefold(), folded, n=1):
        return f"Did you mean {folded[close[0]]!r}?"
    listed = ", ".join(names[:15]) + (", …" if len(names) > 15 else "")
    return f"Choose from: {listed}." if names else ""
