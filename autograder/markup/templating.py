"""Jinja, tuned for filling small templates thousands of times."""

from collections.abc import MutableMapping
from typing import Any

import jinja2


class Environment(jinja2.Environment):
    """A template sees the globals as they were when it was loaded."""

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return {**self.globals, **(d or {})}

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Looks in a dict before it looks for its methods, which spares an exception."""
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)
