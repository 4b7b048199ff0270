"""`analyze` and `grade_batch` give the program's rows, from a file, a list or an Arrow table."""

import dataclasses
import datetime
import decimal
import itertools
import json
import random
from pathlib import Path

import datasets
import make24
import numpy
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
from conftest import EXAMPLES, FIXTURES, csv_rows, figures, json_rows, program


def make_rows(count):
    rng = random.Random(24)
    rows = []
    for number in range(count):
        hand = [rng.randint(1, 9) for _ in range(rng.randint(3, 4))]
        reply = rng.choice([" + ".join(map(str, hand)), "no solution", "é\n\u2028", None])
        rules = rng.choice(["--steps whole", "--use any", "--ops +*^"])
        more = {"n": -number, "share": number / 7, "tags": ["a"] * (number % 2)}
        rows.append(
            {
                "hand": hand,
                "target": rng.choice([sum(hand), 24]),
                "rules": rules,
                "reply": reply,
                "more": more if number % 5 else None,
            }
        )
    return rows


def in_pieces(rows):
    """Uneven batches, some empty, that start in the middle of their buffers."""
    table = pyarrow.Table.from_pylist(rows[:3] + rows)
    cuts = [3, 4, 4, 1500, len(table)]
    return pyarrow.concat_tables(table[a:b] for a, b in itertools.pairwise(cuts))


def as_columns(rows):
    return {name: [row[name] for row in rows] for name in rows[0]}


ROWS = make_rows(5000)
FORMS = {
    "path": lambda _: "rows.jsonl",
    "list": list,
    "generator": iter,
    "columns": as_columns,
    "pandas columns": lambda rows: dict(pandas.DataFrame(rows).convert_dtypes()),
    "polars columns": lambda rows: polars.DataFrame(rows).to_dict(),
    "arrow columns": lambda rows: {name: in_pieces(rows)[name] for name in rows[0]},
    "numpy batch": lambda rows: (
        as_columns(rows)
        | datasets.Dataset.from_list(rows).with_format("numpy", ["hand", "target"])[:]
    ),
    "numpy": lambda rows: [
        row | {"hand": numpy.array(row["hand"]), "target": numpy.int32(row["target"])}
        for row in rows
    ],
    "pieces": in_pieces,
    "reader": lambda rows: pyarrow.Table.from_pylist(rows).to_reader(999),
    "polars": polars.DataFrame,
    "pandas": pandas.DataFrame,
    "datasets": datasets.Dataset.from_list,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("command", "function", "options"),
    [
        ("analyze", make24.analyze, {"nearest": True}),
        ("grade", make24.grade_batch, {"check_steps": True}),
    ],
)
def test_every_form_gives_the_programs_rows(form, command, function, options):
    Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    printed = program(f"{command} rows.jsonl --format jsonl --summary theirs.csv", **options)
    table = function(FORMS[form](ROWS), summary="ours.csv", **options)
    assert table.to_list() == pyarrow.table(table).to_pylist() == json_rows(printed)
    assert table.summary == figures("theirs.csv") == figures("ours.csv")


@pytest.mark.parametrize(
    ("path", "options"),
    [
        (EXAMPLES / "puzzles.csv", {"against": EXAMPLES / "replies.jsonl", "faces_ten": True}),
        (EXAMPLES / "prompts.csv", {"hand_column": 2, "target_last": True, "input_format": "csv"}),
        (FIXTURES / "files/joined-digits.txt", {"digits": True, "game": "make10"}),
        (FIXTURES / "files/one-table.xlsx", {"tiers": "1,2,3"}),
        (FIXTURES / "files/wrapped-puzzles.json", {"positions": True}),
    ],
)
def test_files_are_read_as_the_program_reads_them(path, options):
    printed = program(f"analyze {path} --format jsonl", **options)
    assert make24.analyze(path, **options).to_list() == json_rows(printed)
    report = make24.analyze(path, out="out.txt", format="jsonl", **options)
    assert report.path.read_text() == printed
    assert report.summary["rows"] == len(json_rows(printed))


def test_samples_and_groups():
    path = EXAMPLES / "samples.jsonl"
    printed = json_rows(program(f"grade {path} --samples --format jsonl"))
    for rows in (path, json_rows(path.read_text()), polars.read_ndjson(path)):
        assert make24.grade_batch(rows, samples=True).to_list() == printed
    assert "samples=True" in make24.grade_batch(path)[0]["error"]

    path = EXAMPLES / "prompts.csv"
    program(f"grade {path} --by prompt --summary groups.csv")
    groups = make24.grade_batch(path, by="prompt").groups
    assert [(group, *figure) for group in groups for figure in groups[group].items()] == [
        (row["group"], row["metric"], json.loads(row["value"] or "null"))
        for row in csv_rows("groups.csv")
    ]


def test_an_arrow_table_keeps_its_columns():
    table = pyarrow.table(
        {
            "hand": pyarrow.array([[4, 6], [5, 5]], pyarrow.list_(pyarrow.uint8(), 2)),
            "reply": [b"4 * 6", b"\xff 5 * 5"],
            "verdict": pyarrow.array(["mine", None]).dictionary_encode(),
            "when": pyarrow.array(
                [datetime.datetime(2020, 1, 2, tzinfo=datetime.timezone.utc)] * 2,
                pyarrow.timestamp("s", "Asia/Tokyo"),
            ),
            "price": [decimal.Decimal("1.10"), None],
            "image": [b"\xff\x00", b""],
        }
    )
    graded = pyarrow.table(make24.grade_batch(table))
    assert graded.column_names[2] == "input_verdict"
    assert graded.select(range(6)).rename_columns(table.column_names).equals(table)
    assert graded["verdict"].to_pylist() == ["solved", "wrong_value"]


def test_a_pandas_frame_keeps_its_index_and_its_whole_numbers():
    frame = pandas.DataFrame(
        {"hand": ["1 1", "4 6", "x"], "big": pandas.array([2**60 + 1, None, 0])},
        index=pandas.Index([7, 3, 5], name="id"),
    )
    audited = make24.analyze(frame).to_pandas()
    assert audited["big"].equals(frame["big"]) and audited["id"].tolist() == [7, 3, 5]
    assert frame[audited["solvable"]]["hand"].tolist() == ["4 6"]
    assert make24.analyze(frame["hand"]).to_pandas()["solvable"].equals(audited["solvable"])
    with pytest.raises(make24.Error, match="no hand"):
        make24.solve(pandas.DataFrame([[3, 3, 8, 8]]))


def test_rows_with_named_fields_keep_the_names():
    frame = pandas.DataFrame({"c1": [1], "c2": [1], "target": [2]}, index=[11])
    row = dataclasses.make_dataclass("Row", ["c1", "c2", "target"])(1, 1, 2)
    for rows in (frame.itertuples(), (it for _, it in frame.iterrows()), [row]):
        assert make24.analyze(rows)["puzzle"] == ["1 1 = 2"]


def test_frames_that_arrow_cannot_take_as_they_are():
    rows = [
        {"hand": [4, 6], "reply": "4 * 6 \ud800", "note": 1},
        {"hand": "5 5", "reply": 25, "note": "x"},
    ]
    assert make24.grade_batch(pandas.DataFrame(rows))["correct"] == [True, False]
    frame = polars.DataFrame([{"hand": "4 6", "a": None, "b": [], "c": {"d": None}, "e": ["x"]}])
    for rows in (frame, frame.lazy()):
        assert make24.analyze(rows).to_pandas()["e"].tolist() == [["x"]]
        assert make24.analyze(rows)[0].items() >= frame.to_dicts()[0].items()
    assert make24.analyze(frame["hand"])["solvable"] == [True]


@pytest.mark.parametrize(
    ("columns", "options", "solvable"),
    [
        ({"c1": [4, 5], "c2": [6, 6]}, {}, [True, False]),
        ({"numbers": numpy.array([[4, 6], [5, 6]])}, {}, [True, False]),
        ({"hand": [46, 56]}, {"digits": True}, [True, False]),
        ({"cards": [2, 2], "mine": ["4 6", "5 6"]}, {"hand_column": "mine"}, [True, False]),
        *(({"hand": [bad, "4 6"]}, {}, [None, True]) for bad in (None, "", "7", [], "x")),
    ],
)
def test_columns_are_not_taken_for_one_row(columns, options, solvable):
    assert make24.analyze(columns, **options)["solvable"] == solvable


def test_columns_serve_as_the_second_table():
    puzzles = {"id": ["a", "b"], "hand": ["4 6", "3 8"]}
    log = {"id": ["b", "a"], "reply": ["3 * 8", "3 * 8"]}
    assert make24.grade_batch(log, puzzles=puzzles)["verdict"] == ["solved", "wrong_cards"]
    assert make24.analyze(["8 3", "1 1"], against=puzzles).summary["overlap"] == 1


def test_a_dict_of_splits_asks_for_one():
    table = datasets.Dataset.from_list(ROWS[:2])
    for splits in (
        datasets.DatasetDict(train=table, test=table),
        datasets.IterableDatasetDict(dict.fromkeys(["train", "test"], table.to_iterable_dataset())),
        make24.dataset(10, split={"train": 0.5, "test": 0.5}).tables,
    ):
        with pytest.raises(make24.Error, match="splits 'train', 'test'; choose one"):
            make24.grade_batch(splits)


@pytest.mark.parametrize("kind", [None, "numpy"])
@pytest.mark.parametrize("function", [make24.analyze, make24.grade_batch])
def test_a_batched_map_adds_our_columns_and_keeps_theirs(function, kind):
    """The first batch has no value in several of our columns."""
    columns = {
        "hand": ["1 1", "4 6", "x", "3 3 8 8"],
        "reply": ["Hmm.", "4 * 6", "1", "8 / 3 + 3 + 8"],
        "error": ["mine", "a", "b", "c"],
        "image": [b"\xff\x01"] * 4,
        "when": [datetime.datetime(2020, 1, 2, tzinfo=datetime.timezone.utc)] * 4,
    }
    table = datasets.Dataset.from_dict(columns).with_format(kind)
    mapped = table.map(lambda batch: function(batch).to_dict(), batched=True, batch_size=1)
    whole = function(columns)
    ours = {name: whole[name] for name in whole.columns[5:]}
    assert mapped.to_dict() == columns | {"input_error": columns["error"]} | ours
    assert whole.to_dict() == mapped.to_dict()


def test_a_batched_map_may_split_its_rows():
    table = datasets.Dataset.from_dict({"hand": ["4 6"], "replies": [["4 * 6", "4 + 6"]]})
    mapped = table.map(lambda it: make24.grade_batch(it, samples=True).to_dict(), batched=True)
    assert mapped["correct"] == [True, False]


FORMATS = [None, "numpy", "pandas", "arrow", "polars"]
VIEWS = {
    "whole": lambda rows: rows,
    "select": lambda rows: rows.select([41, 3, 3, 17]),
    "shuffle": lambda rows: rows.shuffle(seed=1),
    "filter": lambda rows: rows.filter(lambda row: row["target"] == 24),
    "iterable": lambda rows: rows.shuffle(seed=1).to_iterable_dataset(num_shards=3),
    "streamed": lambda rows: rows.to_iterable_dataset().map(lambda row: {"n": row["target"] / 7}),
}


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("view", VIEWS)
def test_a_datasets_table_is_its_rows_in_any_format(view, kind):
    plain = VIEWS[view](datasets.Dataset.from_list(ROWS[:60]))
    rows, formatted = list(plain), plain.with_format(kind)
    assert make24.analyze(formatted) == make24.analyze(rows)
    assert make24.grade_batch(formatted) == make24.grade_batch(rows)
    assert make24.analyze(rows, against=formatted).summary["overlap"] == len(rows)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_datasets_table_gives_only_the_columns_that_it_shows(kind):
    table = datasets.Dataset.from_list(ROWS[:9]).select([8, 2])
    shown = [{"hand": row["hand"], "target": row["target"]} for row in (ROWS[8], ROWS[2])]
    options = {"type": kind, "columns": ["hand", "target"]}
    assert make24.analyze(table.with_format(**options)) == make24.analyze(shown)
    everything = table.with_format(**options, output_all_columns=True)
    assert make24.analyze(everything) == make24.analyze([ROWS[8], ROWS[2]])


def test_a_datasets_transform_is_applied():
    table = datasets.Dataset.from_dict({"n": [6, 7]})
    table.set_transform(lambda batch: {"hand": [[4, n] for n in batch["n"]]})
    assert make24.analyze(table)["solvable"] == [True, False]


def test_lists_of_hands_and_of_paths():
    hands = ["3 3 8 8", [1, 1, 1, 1], "3.0 8.0", "4 x"]
    table = make24.analyze(hands, against=[(8, 8, 3, 3)])
    assert table["solvable"] == [True, False, True, None]
    assert (table.summary["overlap"], table.summary["unreadable"]) == (1, 1)
    for name in ("a.txt", "b.txt"):
        Path(name).write_text("4 6\n")
    assert (
        len(make24.analyze(["a.txt", "b.txt"]))
        == len(make24.analyze(sorted(Path().iterdir())))
        == 2
    )


def test_a_late_column_and_a_missing_value_are_kept():
    rows = [{"hand": "4 6", "x": float("nan")}] * 12_000 + [{"hand": "4 6", "x": 1.5, "late": 1}]
    table = make24.analyze(rows)
    assert (table[0]["x"], table[-1]["x"], table[-1]["late"], table[-1]["error"]) == (
        None,
        1.5,
        1,
        None,
    )


CIRCLE = []
CIRCLE.append(CIRCLE)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([], {}, "no rows"),
        (pyarrow.table({"hand": ["4 6"]})[:0], {}, "no rows"),
        (5, {}, "cannot read 5"),
        (b"4 6", {}, "list of rows"),
        ({}, {}, "no rows"),
        ({"hand": []}, {}, "no rows"),
        ({"hand": ["4 6"], "n": [1, 2]}, {}, "'hand' has a length of 1, and 'n' of 2"),
        ({"numbers": [3, 3, 8, 8], "target": 24}, {}, "'target' is 24.*one row"),
        ({"numbers": [4, 6], "target": numpy.array(24)}, {}, "one row"),
        ({"numbers": [4, 6], "reply": "24"}, {}, "'reply' is '24'.*one row"),
        ({"numbers": numpy.array([3, 3, 8, 8])}, {}, "one card.*one row"),
        ({"hand": ["K", "Q"], "replies": ["13 + 12", "1"]}, {}, "one card.*one row"),
        (["4 6"], {"against": {"hand": "4 6"}}, "against: .*one row"),
        (CIRCLE, {}, "holds itself"),
        ("absent.csv", {}, "cannot read absent.csv"),
        (["absent.csv"], {}, "cannot read absent.csv"),
        (pyarrow.chunked_array([["4 6"]]), {}, "no table"),
        (pyarrow.table([["4 6"], ["5 5"]], names=["hand", "hand"]), {}, "two columns"),
        ([{"a": "4 6"}], {}, 'hand_column="NAME"'),
        (["4 6"], {"input_format": "csv"}, "for files"),
    ],
)
def test_bad_rows_are_refused(rows, options, message):
    with pytest.raises(make24.Error, match=message):
        make24.analyze(rows, **options)


def test_a_log_meets_its_puzzles_in_a_table_or_a_file():
    puzzles = make24.dataset(4, game="countdown")
    log = [{"n": row["id"], "model": "a", "reply": row["solution"]} for row in puzzles][::-1]
    make24.dataset(4, game="countdown", out="set")
    for given in (puzzles, "set/train.jsonl"):
        graded = make24.grade_batch(log, puzzles=given, key="n", by=["model", "hand_size"])
        assert graded["verdict"] == ["solved"] * 4 and list(graded.groups) == ["a,6"]
    with pytest.raises(make24.Error, match="puzzles="):
        make24.grade_batch(log, key="n")


def test_parquet_bytes_that_are_text_are_read_as_text():
    replies = [b"4 * 6", "4 * 6 = 24 好".encode()[:-1]]
    table = pyarrow.table({"hand": [b"4 6"] * 2, "reply": replies, "blob": [b"\0\xff"] * 2})
    pyarrow.parquet.write_table(table, "in.parquet")
    rows = json_rows(program("grade in.parquet --format jsonl"))
    assert [(row["verdict"], row["blob"]) for row in rows] == [("solved", "00ff")] * 2
