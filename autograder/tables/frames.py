"""A DataFrame stands in for a table's file, and is kept on record as one."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from pandas import DataFrame

Source: TypeAlias = "Path | str | DataFrame"


@contextmanager
def as_paths(sources: "Source | Iterable[Source]") -> Iterator[list[Path]]:
    """The path of one source or of several. A DataFrame's lasts until the block ends."""
    is_one = isinstance(sources, str | PathLike) or hasattr(sources, "to_csv")
    listed: list[Source] = [sources] if is_one else list(sources)  # type: ignore[list-item, arg-type]
    with TemporaryDirectory() as folder:
        yield [
            Path(each)
            if isinstance(each, str | PathLike)
            else _write(each, Path(folder, f"DataFrame {number}.csv"))
            for number, each in enumerate(listed, 1)
        ]


def _write(frame: "DataFrame", path: Path) -> Path:
    """A named index is a column. Ids that a missing value turned into floats are whole numbers again."""
    frame.convert_dtypes().to_csv(path, index=any(frame.index.names), encoding="utf-8")
    return path
