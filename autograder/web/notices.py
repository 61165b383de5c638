"""What a page says about the form that led to it: that it took effect, or why it did not."""

import secrets
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from threading import Lock
from typing import Generic, TypeVar

from werkzeug.datastructures import MultiDict

Value = TypeVar("Value")

SERVER_RUN = secrets.token_hex(4)
"""Every form carries it, and so tells whether the server was restarted since it was shown."""


@dataclass(frozen=True)
class Notice:
    """`undo` is the address and the fields of a form that takes it back. `links` are addresses by their words."""

    text: str
    undo: tuple[str, Mapping[str, str]] | None = None
    links: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Refusal:
    """`box` is the field at fault, if there is one."""

    text: str
    form: str
    box: str
    typed: "MultiDict[str, str]"

    @property
    def sentences(self) -> list[str]:
        """What would be tedious to type again, should the form be gone."""
        return [text for name, text in self.typed.items() if " " in text.strip() and name != "form"]


class Recent(Generic[Value]):
    """Remembers the newest values, for any number of threads."""

    def __init__(self, most: int) -> None:
        self._most, self._lock = most, Lock()
        self._values: dict[Hashable, Value] = {}

    def first(self, key: Hashable, value: Value) -> Value:
        """The value that was first given for this key."""
        with self._lock:
            value = self._values.setdefault(key, value)
            if len(self._values) > self._most:
                del self._values[next(iter(self._values))]
            return value

    def get(self, key: Hashable) -> Value | None:
        return self._values.get(key)

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._values.pop(key, None)


class Forms:
    """What the macros of web/forms.html know while one page is rendered. It can be sent to a worker."""

    def __init__(self, proof: str, back: str, said: Notice | Refusal | None) -> None:
        self._hidden = {"proof": proof, "once": secrets.token_hex(8), "run": SERVER_RUN, "back": back}
        self.notice = said if isinstance(said, Notice) else None
        self.refusal = said if isinstance(said, Refusal) else None
        self._open: Refusal | None = None
        self._is_shown, self._boxes = False, 0

    def begin(self, name: str) -> dict[str, str]:
        """Start on the form of this name. Returns its hidden fields."""
        self._open = self.refusal if self.was_refused(name) else None
        return self._hidden | {"form": name}

    def was_refused(self, name: str) -> bool:
        return self.refusal is not None and self.refusal.form == name

    def typed(self, box: str, otherwise: object = "") -> object:
        return self._open.typed.get(box, "") if self._open else otherwise

    def is_chosen(self, box: str, value: object, otherwise: bool = False) -> bool:
        return str(value) in self._open.typed.getlist(box) if self._open else otherwise

    def error(self, box: str | None = None) -> str:
        """The refusal, if it is about this box of the form. Without a box, if none of them has shown it."""
        if self._open is None or self._is_shown or box not in (None, self._open.box):
            return ""
        self._is_shown = True
        return self._open.text

    def new_id(self) -> str:
        self._boxes += 1
        return f"box-{self._boxes}"

    def unshown(self) -> Refusal | None:
        """A refusal whose form is no longer on the page."""
        return None if self._is_shown else self.refusal
