"""Kinds as JSON data."""

from collections.abc import Mapping
from dataclasses import MISSING, fields
from typing import Any

from autograder.answers.kind import Kind
from autograder.answers.kinds.arrays import Matrix, Vector
from autograder.answers.kinds.choices import Choice, Selection
from autograder.answers.kinds.factorization import Factorization
from autograder.answers.kinds.formula import Formula
from autograder.answers.kinds.interval import Interval
from autograder.answers.kinds.number import Number
from autograder.answers.kinds.region import Region
from autograder.answers.kinds.sets import Set
from autograder.answers.kinds.written import Written
from autograder.errors import suggest

_ALL = (Number, Vector, Matrix, Interval, Formula, Region, Set, Choice, Selection, Factorization, Written)
KINDS: dict[str, type[Kind[Any]]] = {kind.name: kind for kind in _ALL}
_FIELDS = {name: {f.name: f.default is MISSING for f in fields(kind)} for name, kind in KINDS.items()}


def to_spec(kind: Kind[Any]) -> dict[str, Any]:
    """The kind as JSON data. Defaults are left out, but the tolerance is always stated."""
    return {"kind": kind.name, **kind.spec()}


def from_spec(spec: Mapping[str, Any]) -> Kind[Any]:
    """The kind that a spec describes. ValueError if it describes none."""
    arguments = dict(spec)
    name = str(arguments.pop("kind", ""))
    if name not in KINDS:
        problem = f"The kind {name!r} is not known." if name else "The field 'kind' is missing."
        raise ValueError(f"{problem} {suggest(name, KINDS)}")
    for field in arguments:
        if field not in _FIELDS[name]:
            raise ValueError(
                f"The kind {name!r} has no field {field!r}. {suggest(str(field), _FIELDS[name])}"
            )
    for field, required in _FIELDS[name].items():
        if required and field not in arguments:
            raise ValueError(f"The kind {name!r} needs the field {field!r}.")
    return KINDS[name](**arguments)
