"""A dict of columns, as `datasets` gives a batch and takes one back."""

import copy
import reprlib
from collections.abc import Iterator, Mapping, Sized
from typing import Any

from make24 import _native
from make24._native import Error

_ONE_ROW = "if this is one row, put it in a list"


def checked_columns(
    name: str, given: Mapping[Any, Any], options: Mapping[str, Any]
) -> dict[Any, Any]:
    """A copy of them. The `name` is for messages, and the `options` are those of the call."""
    columns = dict(given)
    for key, column in columns.items():
        if hasattr(column, "column_names") or hasattr(column, "columns"):
            splits = ", ".join(repr(str(it)) for it in columns)
            raise Error(f"{name}: it holds the splits {splits}; choose one, as in [{str(key)!r}]")
        is_single = isinstance(column, str | bytes | Mapping) or getattr(column, "ndim", 1) == 0
        if is_single or not isinstance(column, Sized):
            raise Error(
                f"{name}: a dict is read as columns, but {key!r} is {reprlib.repr(column)}; "
                f"give it a list with a value for each row, or {_ONE_ROW}"
            )
        first = next(iter(columns))
        if len(column) != len(columns[first]):
            raise Error(
                f"{name}: the column {first!r} has a length of {len(columns[first]):,}, and "
                f"{key!r} of {len(column):,}; give each a value for every row, or {_ONE_ROW}"
            )
    if options.get("hand_column") is None and _is_one_row(columns, options):
        raise Error(
            f"{name}: a dict is read as columns, but each hand would be one card; {_ONE_ROW}"
        )
    return {key: copy.copy(column) for key, column in columns.items()}


def rows_of(columns: Mapping[Any, Any]) -> Iterator[dict[Any, Any]]:
    """The rows of some checked columns."""
    return (
        dict(zip(columns, row, strict=True))
        for row in zip(*map(_values, columns.values()), strict=True)
    )


def _values(column: Any) -> Any:
    """Iterating would give pyarrow's scalars, pandas' mark for a gap, and polars' series for lists."""
    if hasattr(column, "isna"):
        return column.to_numpy(object, na_value=None)
    if hasattr(column, "to_pylist"):
        return column.to_pylist()
    return column.to_list() if hasattr(column, "to_list") else column


def _is_one_row(columns: dict[Any, Any], options: Mapping[str, Any]) -> bool:
    """Whether there is a puzzle in the whole, as in `{"numbers": [4, 6]}`, and none in its first row."""

    def has_puzzle(row: object) -> bool:
        try:
            return _native.grade_row(row, "", {"digits": options.get("digits")}) is not None
        except Error:
            return False

    first = next(rows_of(columns), None)
    return first is not None and not has_puzzle(first) and has_puzzle(columns)


class Blank(list[Any]):
    """A column with no value to tell its type by. It tells pyarrow, so that all batches agree."""

    def __init__(self, values: list[Any], table: object) -> None:
        super().__init__(values)
        self._table: object = table

    def __arrow_array__(self, type: object = None) -> object:
        import pyarrow

        own = None if any(self) else pyarrow.table(self._table).schema.types[0]
        return pyarrow.array(list(self), type or own)
