"""What can be done with a table."""

import copy
import pickle

import make24
import numpy
import polars
import pyarrow
import pytest


@pytest.fixture(scope="module")
def table():
    return make24.census(deck="1-20")


def test_every_reader_sees_the_same_rows(table):
    rows = table.to_list()
    assert len(rows) == len(table) == 8855
    assert pyarrow.table(table).to_pylist() == polars.DataFrame(table).to_dicts() == rows
    assert (
        table.to_pandas()["solutions"].tolist()
        == table["solutions"]
        == [it["solutions"] for it in rows]
    )
    for key in (0, -1, numpy.int64(4100), slice(4000, 8300), slice(9, 2), slice(None, None, -999)):
        assert table[key] == rows[key]
    assert "hand" in table and rows[5] in table and "reply" not in table
    with pytest.raises(IndexError):
        table[8855]
    with pytest.raises(KeyError, match="tables"):
        table["solution_counts"]


def test_pandas_needs_no_pyarrow(table, monkeypatch):
    monkeypatch.setattr("make24._table.find_spec", lambda _: None)
    assert table.to_pandas()["hand"].tolist() == table["hand"]


def test_tables_and_reports_pickle(table):
    empty = make24.census(deck="1", only="solvable")
    for original in (table, empty):
        for again in (pickle.loads(pickle.dumps(original)), copy.deepcopy(original)):
            assert (again, again.tables, again.summary) == (
                original,
                original.tables,
                original.summary,
            )
    assert (empty.to_list(), list(empty.to_pandas())) == ([], table.columns)
    report = make24.sweep(out="out")
    assert pickle.loads(pickle.dumps(report)) == report


def test_a_table_prints_its_first_rows(table):
    lines = repr(table).split("\n")
    assert lines[0].startswith("make24.Table: 8,855 rows") and len(lines) == 11
    assert lines[1].split() == table.columns


def test_text_stays_text_in_a_notebook():
    page = make24.analyze([{"hand": "4 6", "<b>": "<script>x</script>"}])._repr_html_()
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>" not in page
