"""Regular expressions that are compiled when first used.

The answer grammar has some two hundred. Compiling them all would take a sixth of the start-up of every command,
though most commands read no answer.
"""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`. Use the result's methods, since the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Uncompiled(pattern, flags))
