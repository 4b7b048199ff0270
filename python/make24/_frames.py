"""The ways in which pandas, polars and `datasets` differ from plain Arrow. None is imported until it is met."""

import sys
from typing import Any, get_args

from make24._native import Error
from make24._types import Tier

_TIERS = list(get_args(Tier))
_TIER_COLUMNS = ("tier", "input_tier")


def _is(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def readable(rows: Any) -> Any:
    """Someone's rows, as a path, a list or an Arrow table that can be read."""
    if _is(rows, "datasets", "Dataset") or _is(rows, "datasets", "IterableDataset"):
        return _unformatted(rows)
    if _is(rows, "pandas", "Series") or _is(rows, "polars", "Series"):
        rows = rows.to_frame("hand")
    if _is(rows, "polars", "LazyFrame"):
        rows = rows.collect()
    if _is(rows, "polars", "DataFrame"):
        return rows.cast({name: _without_null(kind) for name, kind in rows.schema.items()})
    return _of_pandas(rows) if _is(rows, "pandas", "DataFrame") else rows


def labels(rows: Any) -> Any:
    """The index of a pandas frame. Its names go, since `readable` makes columns of them."""
    if _is(rows, "pandas", "DataFrame") or _is(rows, "pandas", "Series"):
        return rows.index.set_names([None] * rows.index.nlevels)
    return None


def _unformatted(rows: Any) -> Any:
    """A table of `datasets` that yields dicts, where a format might yield tensors or frames."""
    shown = getattr(rows, "format", {})
    if shown.get("type") == "custom":
        # A transform is the caller's own, and may make the very columns that are wanted.
        return rows
    if not shown or shown["output_all_columns"]:
        return rows.with_format(None)
    return rows.with_format(None, columns=shown["columns"])


def _without_null(kind: Any) -> Any:
    """polars exports its type `Null` with a buffer, which Arrow's Rust reader refuses."""
    polars = sys.modules["polars"]
    if kind == polars.List:
        return polars.List(_without_null(kind.inner))
    if kind == polars.Struct:
        return polars.Struct({it.name: _without_null(it.dtype) for it in kind.fields})
    return polars.String if kind == polars.Null else kind


def _of_pandas(frame: Any) -> Any:
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise Error(f"two columns are named {twice!r}; rename one")
    named = [it for it in frame.index.names if it is not None and it not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    try:
        import pyarrow

        return pyarrow.Table.from_pandas(frame, preserve_index=False, nthreads=1)
    except (ImportError, NotImplementedError, OverflowError, TypeError, ValueError):
        # Arrow is not installed, or has no type for a column that mixes text and numbers.
        return frame.to_dict("records")


def column_to_pandas(column: Any) -> Any:
    """One of pyarrow's columns. With a gap, pyarrow alone would round whole numbers to floats."""
    import pandas
    import pyarrow

    kind = str(column.type)
    if column.null_count and (kind == "bool" or pyarrow.types.is_integer(column.type)):
        name = "boolean" if kind == "bool" else kind.replace("u", "U").replace("i", "I")
        return column.to_pandas(types_mapper=lambda _: pandas.api.types.pandas_dtype(name))
    try:
        return column.to_pandas()
    except NotImplementedError:
        return pandas.Series(column.to_pylist())


def with_pandas_tiers(frame: Any) -> Any:
    """Its tiers become an ordered category. A column with other values or another type stays."""
    import pandas

    for name in frame.columns.intersection(_TIER_COLUMNS):
        column = frame[name]
        is_text = pandas.api.types.infer_dtype(column) in ("string", "empty")
        if is_text and column.dropna().isin(_TIERS).all():
            frame[name] = column.astype(pandas.CategoricalDtype(_TIERS, ordered=True))
    return frame


def with_polars_tiers(frame: Any) -> Any:
    """As `with_pandas_tiers`, with an `Enum`."""
    import polars

    for name in _TIER_COLUMNS:
        if frame.schema.get(name) in (polars.String, polars.Categorical):
            column = frame[name].cast(polars.String)
            if column.is_in(_TIERS).all():
                frame = frame.with_columns(column.cast(polars.Enum(_TIERS)))
    return frame
