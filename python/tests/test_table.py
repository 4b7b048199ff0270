"""What can be done with a table."""

import copy
import datetime
import decimal
import pickle

import make24
import numpy
import polars
import pyarrow
import pytest
from conftest import csv_rows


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
    assert table.to_dict() == pyarrow.table(table).to_pydict()
    assert "hand" in table and rows[5] in table and "reply" not in table
    with pytest.raises(IndexError):
        table[8855]
    with pytest.raises(KeyError, match="tables"):
        table["solution_counts"]


def test_pandas_needs_no_pyarrow(table, monkeypatch):
    monkeypatch.setattr("make24._table.find_spec", lambda _: None)
    assert table.to_pandas()["hand"].tolist() == table["hand"]


TIERS = ["easy", "medium", "hard", "expert"]


@pytest.mark.parametrize("has_pyarrow", [True, False])
def test_tiers_are_ordered_in_pandas(table, monkeypatch, has_pyarrow):
    if not has_pyarrow:
        monkeypatch.setattr("make24._table.find_spec", lambda _: None)
    tiers = table.to_pandas()["tier"]
    assert tiers.sort_values().dropna().unique().tolist() == TIERS
    assert (tiers >= "hard").tolist() == [it in TIERS[2:] for it in table["tier"]]
    assert make24.analyze(["1 1"]).to_pandas()["tier"].dtype == tiers.dtype


def test_tiers_are_ordered_in_polars(table):
    frame = table.to_polars()
    assert frame.to_dicts() == table.to_list() and frame["tier"].dtype == polars.Enum(TIERS)
    assert frame["tier"].drop_nulls().unique().sort().to_list() == TIERS
    assert (frame["tier"] >= "hard").sum() == sum(it in TIERS[2:] for it in table["tier"])


def test_tiers_stay_ordered_through_another_job():
    puzzles = make24.dataset(20)
    for rows in (puzzles, puzzles.to_pandas(), puzzles.to_polars()):
        audited = make24.analyze(rows)
        frame = audited.to_pandas()
        assert frame["input_tier"].cat.ordered and frame["input_tier"].equals(frame["tier"])
        assert audited.to_polars()["input_tier"].dtype == polars.Enum(TIERS)


@pytest.mark.parametrize("own", [["easy", "gold"], [1, 2], [["easy"], ["hard"]]])
def test_someones_own_tiers_are_left_alone(own):
    graded = make24.grade_batch({"hand": ["4 6"] * 2, "reply": ["4 * 6"] * 2, "tier": own})
    tiers = graded.to_pandas()["tier"]
    assert tiers.dtype != "category" and numpy.array(tiers.tolist()).tolist() == own
    assert graded.to_polars()["tier"].equals(polars.Series(own), check_dtypes=True)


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


MOMENT = datetime.datetime(2020, 1, 2, 3, 4, 5, 6000)
PRICE = decimal.Decimal("-1.50")
# Each type, a value of it, and that value in JSON.
TYPES = [
    (pyarrow.null(), None, None),
    (pyarrow.bool_(), True, True),
    (pyarrow.int8(), -3, -3),
    (pyarrow.uint64(), 2**64 - 1, 2**64 - 1),
    (pyarrow.float16(), numpy.float16(0.5), 0.5),
    (pyarrow.float32(), 0.1, 0.1),
    (pyarrow.float64(), float("nan"), None),
    (pyarrow.float64(), 1e300, 1e300),
    (pyarrow.decimal128(5, 2), PRICE, -1.5),
    (pyarrow.decimal256(50, 2), PRICE, -1.5),
    *((kind(), 'é"\n' * 9, 'é"\n' * 9) for kind in (pyarrow.large_string, pyarrow.string_view)),
    *((kind(), b"a\xff", "a\ufffd") for kind in (pyarrow.large_binary, pyarrow.binary_view)),
    (pyarrow.binary(2), b"ab", "ab"),
    *(
        (kind(pyarrow.int32()), [1, None], [1, None])
        for kind in (pyarrow.list_, pyarrow.large_list, pyarrow.list_view, pyarrow.large_list_view)
    ),
    (pyarrow.list_(pyarrow.string(), 1), ["a"], ["a"]),
    (pyarrow.struct({"a": pyarrow.list_(pyarrow.int8())}), {"a": []}, {"a": []}),
    (pyarrow.map_(pyarrow.string(), pyarrow.int8()), [("a", 1), ("b", 2)], {"a": 1, "b": 2}),
    (pyarrow.dictionary(pyarrow.int8(), pyarrow.string()), "a", "a"),
    (pyarrow.run_end_encoded(pyarrow.int16(), pyarrow.string()), "a", "a"),
    (pyarrow.timestamp("ms"), MOMENT, "2020-01-02T03:04:05.006"),
    (pyarrow.timestamp("us", "UTC"), MOMENT, "2020-01-02T03:04:05.006Z"),
    (pyarrow.timestamp("ns", "Asia/Tokyo"), MOMENT, "2020-01-02T12:04:05.006+09:00"),
    (pyarrow.date32(), MOMENT.date(), "2020-01-02"),
    (pyarrow.date64(), MOMENT.date(), "2020-01-02T00:00:00"),
    (pyarrow.time64("us"), MOMENT.time(), "03:04:05.006"),
    (pyarrow.duration("ms"), datetime.timedelta(seconds=1.5), "PT1.5S"),
]


@pytest.mark.parametrize(("kind", "value", "as_json"), TYPES, ids=str)
def test_a_column_of_any_type_is_read_kept_and_pickled(kind, value, as_json):
    column = pyarrow.array([None, None, None, value, None, value], kind)
    rows = pyarrow.table({"hand": ["4 6"] * 6, "mine": column})[3:]
    audited = make24.analyze(rows)
    for table in (audited, pickle.loads(pickle.dumps(audited))):
        assert table["mine"] == [as_json, None, as_json]
        assert pyarrow.table(table)["mine"].type == kind


def test_floats_from_a_table_keep_their_spelling_in_a_file():
    spellings = ["1.0e20", "1.0e-7", "-1.5e16", "1.0e10", "0.000025", "0.00001", "24.0", "0.0"]
    for kind in (pyarrow.float32(), pyarrow.float64()):
        numbers = pyarrow.array(map(float, spellings), kind)
        make24.analyze(pyarrow.table({"hand": ["4 6"] * 8, "x": numbers}), out="out.csv")
        assert [row["x"] for row in csv_rows("out.csv")] == spellings


def test_a_table_prints_its_first_rows(table):
    lines = repr(table).split("\n")
    assert lines[0].startswith("make24.Table: 8,855 rows") and len(lines) == 11
    assert lines[1].split() == table.columns


def test_text_stays_text_in_a_notebook():
    page = make24.analyze([{"hand": "4 6", "<b>": "<script>x</script>"}])._repr_html_()
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>" not in page
