"""Reads a TOML file of settings, and says where a fault is and how to mend it."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from autograder import files
from autograder.course import settings
from autograder.errors import AutograderError, suggest

Model = TypeVar("Model", bound=settings.Settings)
Place = Sequence[str | int]

_SECTIONS: dict[str | int, type[settings.Settings]] = {
    "problem": settings.ProblemSettings,
    "pool": settings.ProblemSettings,
    "steps": settings.StepSettings,
    "rubric": settings.RubricSettings,
    "mail": settings.MailSettings,
    "category": settings.CategorySettings,
}
_REPEATED = "problem", "category"
_FIXES = {
    "string_pattern_mismatch": "Start it with a letter, and use only letters, digits, hyphens and underscores.",
    "list_type": "It must be a list. For problems, head each with [[problem]], in double brackets.",
    "datetime_type": "Write it as 2027-03-14 23:59:00.",
}


class SettingsFault(AutograderError):
    """`place` and `reason` are those of the first fault, for a form to show beside its box."""

    place: Place = ()
    reason = ""


class SettingsFile:
    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path = path
        self.text = re.sub(r"\r\n?", "\n", files.read_text(path) if text is None else text)

    def parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise AutograderError(f"{self.path.name}: {error}. {self._syntax_fix(str(error))}") from None
        except RecursionError:
            raise AutograderError(f"{self.path.name} nests its brackets too deeply.") from None

    def read(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.parse())
        except ValidationError as error:
            faults = [self.fault(each["loc"], _explain(model, each)) for each in error.errors()[:10]]
            faults[0].args = ("\n".join(map(str, faults)),)
            raise faults[0] from None

    def fault(self, place: Place, message: str) -> SettingsFault:
        """An error at a setting, such as ("problem", 2, "points")."""
        names = " ".join(str(part + 1) if isinstance(part, int) else part for part in place)
        line = self._line(place)
        fault = SettingsFault(f"{self.path.name}{f', line {line}' if line else ''} ({names}): {message}")
        fault.place, fault.reason = place, message
        return fault

    def _line(self, place: Place) -> int | None:
        """Follow the place's names down the file, as far as they can be found."""
        position = None
        for part, index in zip(place, [*place[1:], 0], strict=False):
            if isinstance(part, str):
                name = re.compile(rf"""(?m)^[^#\n]*?(?<![\w-])["']?({re.escape(part)})["']?[ \t]*[=.\]]""")
                header = re.compile(rf"(?m)^\s*(\[\[\s*{re.escape(part)}\s*\]\])")
                start = self.text.rfind("\n", 0, position or 0) + 1
                found = list((header if part in _REPEATED else name).finditer(self.text, start))
                nth = index if part in _REPEATED and isinstance(index, int) else 0
                position = found[nth].start(1) if nth < len(found) else position
        return None if position is None else self.text.count("\n", 0, position) + 1

    def _syntax_fix(self, message: str) -> str:
        number = re.search(r"line (\d+)", message)
        line = self.text.split("\n")[int(number[1]) - 1] if number else ""
        if re.search("[“”‘’\u00a0]", line):
            return "Retype that line in a plain text editor: it has curly quotes or a no-break space."
        if "\\" in line:
            return "Put text with LaTeX in single quotes: '$\\alpha$'."
        return 'Each line is name = value, with text in quotes: title = "Midterm".'


def _explain(model: type[settings.Settings], error: Any) -> str:
    *above, name = error["loc"]
    if error["type"] == "extra_forbidden":
        section = next((_SECTIONS[part] for part in reversed(above) if part in _SECTIONS), model)
        if section is not model and name in model.model_fields:
            return f"{name} belongs at the top of the file, above the first heading in brackets. Move it."
        return f"There is no setting {name!r}. {suggest(name, section.model_fields)}"
    if error["type"] == "missing":
        example = '[[problem]] and below it id = "lda-crabs"' if name == "problem" else f'{name} = "…"'
        return f"It is missing. Add {example}."
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    wanted = error["msg"].replace("Input should", "It must").replace("a valid ", "a ")
    return _FIXES.get(error["type"], f"{wanted}, not {error['input']!r:.60}.")
