"""Names and students' text as Markdown that shows them as they are."""

import re
from functools import lru_cache


@lru_cache(maxsize=1024)
def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>$&~|#!{}]", r"\\\g<0>", " ".join(text.split()))
