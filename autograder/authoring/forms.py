"""Given data are stored as JSON, and answers as tuples. In a document's cells, both get their form back."""

import math
from collections.abc import Mapping
from typing import Any

from autograder.errors import AutograderError


def is_pandas(value: Any) -> bool:
    return hasattr(value, "iloc")


def plain(value: Any) -> Any:
    """The value as it will come back from the course record, without float noise."""
    if type(value) is int or type(value) is str:
        return value
    if is_pandas(value):
        value = _columns(value)
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        if not math.isfinite(value):
            raise AutograderError(f"Given data must be finite, not {value}.")
        return float(f"{value:.15g}") + 0.0
    if isinstance(value, (list, tuple)):
        return [plain(member) for member in value]
    if isinstance(value, Mapping):
        return {str(name): plain(member) for name, member in value.items()}
    if value is None or isinstance(value, int | str):
        return value
    raise AutograderError(f"Given data must be numbers, strings, lists, dicts or DataFrames, not {value!r}.")


def is_plain(value: Any) -> bool:
    """Whether the value loses nothing as JSON but its tuples."""
    if isinstance(value, Mapping):
        return all(isinstance(key, str) and is_plain(member) for key, member in value.items())
    if isinstance(value, list | tuple):
        return not hasattr(value, "_make") and all(map(is_plain, value))
    return not getattr(value, "ndim", 0)


def has_row_labels(table: Any) -> bool:
    """An index of nameless integers only numbers the rows, even after `sample` has mixed it up."""
    return table.index.name is not None or table.index.dtype.kind not in "iu"


def as_rows(table: Any) -> tuple[list[Any], list[list[Any]]]:
    """The header and the rows of a DataFrame or a Series. Row labels come first, and what is missing is None."""
    frame = table.to_frame(table.name or "") if table.ndim == 1 else table
    header, columns = list(frame.columns), [_cells(column).tolist() for _, column in frame.items()]
    if has_row_labels(frame):
        header[:0] = [name or "" for name in frame.index.names]
        columns[:0] = [_cells(column).tolist() for _, column in frame.index.to_frame().items()]
    return header, list(map(list, zip(*columns, strict=True)))


def _cells(column: Any) -> Any:
    return (
        column.astype(str if column.dtype.kind == "M" else object).astype(object).where(column.notna(), None)
    )


def _columns(table: Any) -> Any:
    """A DataFrame is a dict of its columns. A column is a list, or a dict if the rows have labels."""
    if table.index.nlevels > 1 or (has_row_labels(table) and not table.index.is_unique):
        raise AutograderError("A DataFrame's rows need single, distinct labels. Use .reset_index().")
    if table.ndim == 2:
        if table.columns.nlevels > 1 or not table.columns.is_unique:
            raise AutograderError("A DataFrame's columns need single, distinct names. Rename them.")
        return dict(table.items())
    cells = _cells(table)
    return dict(cells.items()) if has_row_labels(table) else cells.tolist()


def like(example: Any, value: Any) -> Any:
    """Stored data in the form of an example of them: an array, a DataFrame, or lists and dicts of those."""
    if not isinstance(value, list | dict):
        return value
    if is_pandas(example):
        return _frame(example, value) if example.ndim == 2 else _series(example, value)
    if getattr(example, "ndim", 0):
        return _array(example, value)
    if isinstance(value, list) and isinstance(example, list | tuple) and example:
        members = [like(example[min(place, len(example) - 1)], each) for place, each in enumerate(value)]
        return example._make(members) if hasattr(example, "_make") else members
    if isinstance(value, dict) and isinstance(example, Mapping) and example:
        first = next(iter(example.values()))
        labels = _labels(list(example), value)
        return {
            key: like(example.get(key, first), each) for key, each in zip(labels, value.values(), strict=True)
        }
    return value


def like_result(result: Any, answer: Any) -> Any:
    """An answer to a step in the form of the step's own result."""
    if not isinstance(answer, tuple):
        return answer
    import numpy as np

    array = np.array(answer)
    if not is_pandas(result):
        return array
    return type(result)(array, *result.axes)


def _array(example: Any, value: Any) -> Any:
    import numpy as np

    return np.array(value, dtype=float if example.dtype.kind == "f" else None)


def _labels(examples: list[Any], stored: Mapping[str, Any]) -> list[Any]:
    """JSON's keys are strings, even where the labels were numbers."""
    import json

    known = {str(label): label for label in examples}
    numeric = not any(isinstance(label, str) for label in examples)
    return [known[key] if key in known else json.loads(key) if numeric else key for key in stored]


def _series(example: Any, value: Any) -> Any:
    import pandas as pd

    index = None
    if isinstance(value, dict):
        index, value = (
            pd.Index(_labels(example.index.tolist(), value), name=example.index.name),
            [*value.values()],
        )
    dtype = example.dtype if example.dtype.kind in "fM" else None
    series = pd.Series(value, index, dtype, example.name)
    if example.dtype == "category":
        known = series.dropna().isin(example.dtype.categories).all()
        return series.astype(example.dtype if known else "category")
    return series


def _frame(example: Any, value: Any) -> Any:
    import pandas as pd

    labels = _labels(example.columns.tolist(), value)
    columns = {
        label: _series(example[label] if label in example else example.iloc[:, 0].astype(object), column)
        for label, column in zip(labels, value.values(), strict=True)
    }
    return pd.DataFrame(columns).rename_axis(columns=example.columns.name)
