"""The functions on many rows. Each gives a `Table`, or with `out=` writes files as the program does."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, overload

from make24 import _native, _options
from make24._columns import checked_columns, rows_of
from make24._frames import labels, readable
from make24._table import Report, Table
from make24._types import Path, Whole, takes

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Arrow(Protocol):
    """A table of pyarrow, polars, pandas, DuckDB or make24."""

    def __arrow_c_stream__(self) -> object: ...


Rows: TypeAlias = Path | Arrow | Mapping[str, object] | Iterable[object]


def _read(name: str, rows: Any, options: Mapping[str, Any]) -> tuple[Any, dict[Any, Any] | None]:
    """Someone's rows as the library takes them, and their columns if they came as a dict."""
    if not isinstance(rows, Mapping):
        return readable(rows), None
    columns = checked_columns(name, rows, options)
    return rows_of(columns), columns


def _is_file(value: object) -> bool:
    return isinstance(value, os.PathLike) or (isinstance(value, str) and os.path.exists(value))


def _sources(name: str, value: Any, options: Mapping[str, Any]) -> list[Any] | None:
    """Each file or table that is to be excluded. A list may hold those, or else rows."""
    if isinstance(value, Iterator | set | frozenset | tuple):
        value = list(value)
    is_several = isinstance(value, list) and all(
        _is_file(it) or any(hasattr(it, sign) for sign in ("__arrow_c_stream__", "column_names"))
        for it in value
    )
    sources = value if is_several else [] if value is None else [value]
    return [_read(name, source, options)[0] for source in sources] or None


def _result(
    outcome: _native.Outcome, index: object = None, columns: dict[Any, Any] | None = None
) -> Table | Report:
    summary, groups, rows = outcome["summary"], dict(outcome["groups"]), outcome["rows"]
    if outcome["written"] is not None:
        path, text = outcome["written"]
        return Report(path, summary, groups, text)
    assert rows is not None, "rows that were not written are kept"
    tables = {name: Table(rows, {}, {}, {}) for name, rows in outcome["tables"]}
    return Table(rows, tables, summary, groups, index, columns)


@overload
def census(*, out: None = None, **options: Unpack[_options.Census]) -> Table: ...
@overload
def census(*, out: Path, **options: Unpack[_options.Census]) -> Report: ...
@takes(_options.Census)
def census(*, out: Path | None = None, **options: Unpack[_options.Census]) -> Table | Report:
    """Solves every hand of a deck, or a `sample` of its deals.

    The rows are those of `hands.csv`, and `.tables` has "solutions", "solution_counts" and
    "difficulty" too. With `out`, the whole report goes to that folder instead.

    >>> census(game="poker").summary["solvable_hands"]
    1362
    """
    return _result(_native.census({**options, "out": out}))


@overload
def sweep(*, out: None = None, **options: Unpack[_options.Sweep]) -> Table: ...
@overload
def sweep(*, out: Path, **options: Unpack[_options.Sweep]) -> Report: ...
@takes(_options.Sweep)
def sweep(*, out: Path | None = None, **options: Unpack[_options.Sweep]) -> Table | Report:
    """Counts the hands of a deck that make each of many `targets`.

    There is a row for each target. With `per_hand`, `missed` or `only`, `.tables` has "reach", and
    with `distances` it has "distances". With `out`, the whole report goes to that folder instead.

    >>> sweep(targets=range(23, 26))["solvable_hands"]
    [297, 404, 300]
    """
    return _result(_native.sweep({**options, "out": out}))


@overload
def dataset(
    size: Whole | Literal["all"], *, out: None = None, **options: Unpack[_options.Dataset]
) -> Table: ...
@overload
def dataset(
    size: Whole | Literal["all"], *, out: Path, **options: Unpack[_options.Dataset]
) -> Report: ...
@takes(_options.Dataset)
def dataset(
    size: Whole | Literal["all"], *, out: Path | None = None, **options: Unpack[_options.Dataset]
) -> Table | Report:
    """Draws a benchmark set, with checked solutions and splits that share no hand.

    `.tables` has each split by its name. The table itself has them all, and if there are several,
    a last column `split`. With `out`, the files and the dataset card go to that folder instead.
    `exclude` and `exclude_hands` take whatever `analyze` does, or a list of files and tables.
    `template` may be the prompt's own text.

    >>> dataset(100, game="poker", split={"train": 0.9, "test": 0.1}).summary
    {'train': 90, 'test': 10}
    """
    keywords: dict[str, Any] = {**options, "size": size, "out": out}
    for name in ("exclude", "exclude_hands"):
        keywords[name] = _sources(name, keywords.get(name), options)
    template = options.get("template")
    is_text = isinstance(template, str) and not _is_file(template) and {"{", "\n"} & set(template)
    text = keywords.pop("template") if is_text else None
    return _result(_native.dataset(keywords, text))


@overload
def analyze(puzzles: Rows, *, out: None = None, **options: Unpack[_options.Analyze]) -> Table: ...
@overload
def analyze(puzzles: Rows, *, out: Path, **options: Unpack[_options.Analyze]) -> Report: ...
@takes(_options.Analyze)
def analyze(
    puzzles: Rows, *, out: Path | None = None, **options: Unpack[_options.Analyze]
) -> Table | Report:
    """Audits puzzles: adds solvability, difficulty and duplicates to every row.

    `puzzles` is a path, a list of paths, a list of rows, a dict of columns or a table, and so may
    `against` be, but for several paths. A row is a dict or a hand. One that cannot be done has an
    `error`, and the rest go on. With `out`, the rows go to that file instead.

    >>> analyze([[3, 3, 8, 8], "1 1 1 1"], quiet=True)["solvable"]
    [True, False]
    """
    rows, columns = _read("the input", puzzles, options)
    against, _ = _read("against", options.get("against"), options)
    outcome = _native.analyze(rows, {**options, "against": against, "out": out})
    return _result(outcome, labels(puzzles), columns)


@overload
def grade_batch(
    replies: Rows, *, out: None = None, **options: Unpack[_options.GradeBatch]
) -> Table: ...
@overload
def grade_batch(replies: Rows, *, out: Path, **options: Unpack[_options.GradeBatch]) -> Report: ...
@takes(_options.GradeBatch)
def grade_batch(
    replies: Rows, *, out: Path | None = None, **options: Unpack[_options.GradeBatch]
) -> Table | Report:
    """Grades every row's reply, under the row's own rules if it has some.

    `replies` is a path, a list of paths, a list of dicts, a dict of columns or a table, and so may
    `puzzles` be, but for several paths. `.summary` has the accuracy and pass@k, and `.groups` has
    them for each value of `by`. A row that cannot be done has an `error`, and the rest go on. With
    `out`, the rows go to that file instead.

    >>> grade_batch([{"hand": [4, 6], "reply": "4 * 6"}], quiet=True)["verdict"]
    ['solved']
    """
    rows, columns = _read("the input", replies, options)
    puzzles, _ = _read("puzzles", options.get("puzzles"), options)
    outcome = _native.grade_batch(rows, {**options, "puzzles": puzzles, "out": out})
    return (
        _result(outcome) if options.get("samples") else _result(outcome, labels(replies), columns)
    )
