"""Saves the files of a form. The browser chose their names, so none is trusted as a path."""

import re
from itertools import count
from pathlib import Path, PureWindowsPath

from flask import request
from werkzeug.datastructures import FileStorage

from autograder import files
from autograder.web import forms

_LONGEST_NAME = 180


def chosen(box: str) -> list[FileStorage]:
    return [file for file in request.files.getlist(box) if file.filename]


def save_all(box: str, folder: Path) -> list[Path]:
    """The box's files under their own names, which may say who handed them in."""
    if not (found := chosen(box)):
        raise forms.Refused("Choose a file first.", box)
    return [save(file, folder) for file in found]


def save(file: FileStorage, folder: Path) -> Path:
    """It overwrites nothing: a name that is taken gets a number."""
    name = Path(re.sub(r'[<>:"|?*\x00-\x1f]', "_", PureWindowsPath(file.filename or "").name).strip(". "))
    stem = name.stem.encode(errors="replace")[:_LONGEST_NAME].decode(errors="ignore") or "upload"
    paths = (folder / f"{stem}{f' ({n})' * (n > 1)}{name.suffix[:12]}" for n in count(1))
    with files.replacing(path := next(each for each in paths if not each.exists())) as scratch:
        file.save(scratch)
    return path
