"""The results of the functions on many rows."""

from __future__ import annotations

import copy
import html
import json
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from make24._columns import Blank
from make24._frames import column_to_pandas, with_pandas_tiers, with_polars_tiers
from make24._native import Batches

if TYPE_CHECKING:
    from pandas import DataFrame as _DataFrame
    from polars import DataFrame as _PolarsFrame

STEP_ROWS = 8192
"""Rows become Python's values so many at a time."""
SHOWN_ROWS = 8
SHOWN_CHARACTERS = 32


def _rows(batches: Batches) -> Iterator[dict[str, Any]]:
    for start in range(0, len(batches), STEP_ROWS):
        lines = batches.slice(start, start + STEP_ROWS).json()
        yield from json.loads(b"[" + b",".join(lines.splitlines()) + b"]")


def _shown(value: object) -> str:
    text = " ".join(str("" if value is None else value).split())
    return text if len(text) <= SHOWN_CHARACTERS else text[: SHOWN_CHARACTERS - 3] + "..."


@dataclass(eq=False, repr=False)
class Table:
    """Rows in Arrow's layout, which `pyarrow.table` and `polars.DataFrame` take with no copy.

    It has a length and yields its rows as dicts. `table[0]` is a row, `table[:5]` is a list of
    them, and `table["hand"]` is a column as a list.
    """

    _batches: Batches
    tables: dict[str, Table]
    """Every table of a census, a sweep or a set, by the name of its file."""
    summary: dict[str, Any]
    """The job's figures by name. For a set, the rows of each split."""
    groups: dict[str, dict[str, Any]]
    """With `by=`, the figures of each group."""

    _labels: Any = None
    """The index of the pandas frame that the rows came from."""
    _given: dict[Any, Any] | None = None
    """The dict of columns that the rows came from. They are its first columns."""

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return self._batches.columns()

    def to_list(self) -> list[dict[str, Any]]:
        """The rows as dicts, with the values that they have in JSON."""
        return list(self)

    def to_dict(self) -> dict[str, Any]:
        """The columns as lists, which is what a batched `map` of `datasets` takes back.

        If the rows came from a dict of columns, those are as they were given.
        """
        columns = dict(
            zip(self.columns, map(copy.copy, (self._given or {}).values()), strict=False)
        )
        for place, name in list(enumerate(self.columns))[len(columns) :]:
            values = self[name]
            if all(it in (None, []) for it in values):
                values = Blank(values, Table(self._batches.column(place).slice(0, 0), {}, {}, {}))
            columns[name] = values
        return columns

    def to_pandas(self) -> _DataFrame:
        """The rows as a pandas frame, with the index of any frame that they came from.

        Tiers are an ordered category. It is far faster if pyarrow is installed.
        """
        import pandas

        if find_spec("pyarrow") is None:
            frame = pandas.DataFrame(self.to_list(), columns=self.columns)
        else:
            import pyarrow

            columns = map(column_to_pandas, pyarrow.table(self).columns)
            frame = pandas.DataFrame(dict(zip(self.columns, columns, strict=True)), copy=False)
        frame = with_pandas_tiers(frame)
        return frame if self._labels is None else frame.set_axis(self._labels)

    def to_polars(self) -> _PolarsFrame:
        """The rows as a polars frame, in which tiers are an `Enum`."""
        import polars

        frame: _PolarsFrame = with_polars_tiers(polars.DataFrame(self))
        return frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """The rows as Arrow's C stream, in their own types."""
        return self._batches.stream()

    def __len__(self) -> int:
        return len(self._batches)

    def __contains__(self, item: object) -> bool:
        return item in (self.columns if isinstance(item, str) else iter(self))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return _rows(self._batches)

    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    @overload
    def __getitem__(self, key: slice) -> list[dict[str, Any]]: ...
    @overload
    def __getitem__(self, key: SupportsIndex) -> dict[str, Any]: ...
    def __getitem__(self, key: str | slice | SupportsIndex) -> list[Any] | dict[str, Any]:
        if isinstance(key, str):
            if key not in self.columns:
                hint = f"; use .tables[{key!r}]" if key in self.tables else ""
                raise KeyError(f"{key} is none of the columns {', '.join(self.columns)}{hint}")
            return [row[key] for row in _rows(self._batches.column(self.columns.index(key)))]
        if isinstance(key, slice):
            places = range(len(self))[key]
            if places.step == 1:
                return list(_rows(self._batches.slice(places.start, places.stop)))
            return [self[place] for place in places]
        if not -len(self) <= operator.index(key) < len(self):
            raise IndexError(f"there is no row {key}; the table has {len(self):,}")
        place = operator.index(key) % len(self)
        return next(_rows(self._batches.slice(place, place + 1)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return NotImplemented
        alike = (self.columns, len(self)) == (other.columns, len(other))
        return alike and all(map(operator.eq, self, other))

    def _preview(self) -> tuple[str, list[list[str]]]:
        """A title, and the header and the first rows as text."""
        title = f"make24.Table: {len(self):,} row{'s' * (len(self) != 1)}"
        if self.tables:
            title += f"; .tables has {', '.join(self.tables)}"
        rows = [self.columns, *(row.values() for row in self[:SHOWN_ROWS])]
        more = [["..."] * len(self.columns)] * (len(self) > SHOWN_ROWS)
        return title, [[_shown(value) for value in row] for row in rows] + more

    def __repr__(self) -> str:
        title, rows = self._preview()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join(
            [title, *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)]
        )

    def _repr_html_(self) -> str:
        def line(tag: str, row: list[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(it)}</{tag}>" for it in row) + "</tr>"

        title, (header, *rows) = self._preview()
        body = line("th", header) + "".join(line("td", row) for row in rows)
        # These classes keep a notebook from typesetting the LaTeX in a reply.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore">'
            f"<caption>{html.escape(title)}</caption>{body}</table>"
        )


@dataclass(repr=False)
class Report:
    """What a job wrote to `out`. It prints as the program's summary."""

    path: Path
    summary: dict[str, Any]
    """The job's figures by name. For a set, the rows of each split."""
    groups: dict[str, dict[str, Any]]
    """With `by=`, the figures of each group."""
    _text: str

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"{self._text}\n\nWrote {self.path}"
