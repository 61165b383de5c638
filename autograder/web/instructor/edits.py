"""What the forms that change a settings file share: none overwrites what was changed since it was shown."""

import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from flask import current_app, request, url_for

from autograder.course.editing import Draft
from autograder.course.settings_file import SettingsFault
from autograder.web import forms
from autograder.web.notices import Recent

_KEPT = 100


def edition(values: object) -> str:
    """Stands for the settings that a form shows. It is the form's name, so what was typed stays off a newer one."""
    return sha256(ascii(values).encode()).hexdigest()[:16]


def refuse_other_edition(path: Path, values: object) -> None:
    if request.form.get("form") != edition(values):
        raise forms.Refused(
            f"{path.name} was changed elsewhere after you opened this page, so nothing was saved. "
            "The page now shows it as it is. Make your change again."
        )


@contextmanager
def faults_beside(boxes: Mapping[tuple[str | int, ...], str]) -> Iterator[None]:
    """Show a fault in the settings beside the box of its place."""
    try:
        yield
    except SettingsFault as fault:
        for place, box in boxes.items():
            if tuple(fault.place[: len(place)]) == place:
                raise forms.Refused(fault.reason, box) from fault
        raise forms.Refused(str(fault) if fault.place else fault.reason) from fault


def number(box: str, *, whole: bool = False) -> float | None:
    """None if the box is empty. A whole number stays whole in the file."""
    if not (text := request.form.get(box, "").strip().replace(",", ".")):
        return None
    if not re.fullmatch(r"[0-9]{1,9}" if whole else r"[0-9]{0,9}\.?[0-9]{1,9}", text):
        raise forms.Refused(f"Give a {'whole ' * whole}number, such as 5.", box)
    return int(float(text)) if float(text).is_integer() else float(text)


def undo_form(draft: Draft) -> tuple[str, dict[str, str]] | None:
    if draft.file.text == draft.original:
        return None
    undoable().first(id := secrets.token_hex(8), draft)
    return url_for("settings.undo"), {"edit": id}


def undoable() -> Recent[Draft]:
    found: Recent[Draft] = current_app.extensions.setdefault("edits", Recent(_KEPT))
    return found
