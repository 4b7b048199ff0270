"""Opens make24's outputs with the readers that its users have, and gives make24 files of theirs.

Usage: python scripts/check_readers.py PATH/TO/make24
"""

import decimal
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import datasets
import dplib
import jsonschema
import pandas
import pyarrow
import pyarrow.parquet

PROGRAM: Path = Path(sys.argv[1]).resolve()


def run(*command: str | Path, status: int = 0) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def make24(arguments: str, status: int = 0) -> str:
    return run(PROGRAM, *arguments.split(), status=status)


def validate(folder: str) -> None:
    package = json.loads(Path(f"{folder}/datapackage.json").read_text())
    # Profile 2.0 forbids the `type` that frictionless needs in order to check a Parquet file.
    has_parquet = any(resource["format"] == "parquet" for resource in package["resources"])
    for version in ["1.0"] if has_parquet else ["1.0", "2.0"]:
        profile = Path(dplib.__file__).parent / "profiles" / version / "datapackage.json"
        jsonschema.validate(package, json.loads(profile.read_text()))
    run(sys.executable, "-m", "frictionless", "validate", f"{folder}/datapackage.json")


def json_lines(path: str) -> list[dict[str, object]]:
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def check_census() -> None:
    make24("census --game poker --format csv,jsonl,parquet,sqlite --out poker")
    validate("poker")
    for table in ["hands", "solutions"]:
        rows = pyarrow.parquet.read_table(f"poker/{table}.parquet").to_pylist()
        assert rows == json_lines(f"poker/{table}.jsonl")
    schema = pyarrow.parquet.read_schema("poker/hands.parquet")
    assert schema.field("hand").type.value_type == pyarrow.int64()
    assert schema.field("tags").type.value_type == pyarrow.string()

    for hands in [
        pandas.read_csv("poker/hands.csv"),
        pandas.read_json("poker/hands.jsonl", lines=True),
        pandas.read_parquet("poker/hands.parquet"),
    ]:
        assert (hands.solvable.dtype, hands.difficulty.dtype) == (bool, float)
        assert (len(hands), hands.difficulty.count()) == (1820, 1362)
        assert hands.deals[hands.solvable].sum() == 217_817

    query = """PRAGMA integrity_check;
        SELECT count(*) FROM hands JOIN solutions USING (hand) WHERE solvable;
        SELECT count(*) FROM hands WHERE solvable AND tags NOT LIKE '%fraction%';
        SELECT value FROM rules WHERE key = 'deck';"""
    assert run("sqlite3", "poker/puzzles.sqlite", query).split() == ["ok", "3017", "1346", "1-13x4"]


def check_sweep() -> None:
    make24("sweep --targets 0-100 --per-hand --out sweep")
    validate("sweep")
    targets = pandas.read_csv("sweep/targets.csv", index_col="target")
    assert targets.solvable_hands.idxmax() == 2


def census_rows(rules: str, folder: str) -> list[dict[str, object]]:
    """The hands of a census in every format, whose package is valid and whose Parquet agrees."""
    make24(f"census {rules} --format csv,jsonl,parquet,sqlite --out {folder}")
    validate(folder)
    rows = json_lines(f"{folder}/hands.jsonl")
    assert pyarrow.parquet.read_table(f"{folder}/hands.parquet").to_pylist() == rows
    return rows


def check_research() -> None:
    rules = "--deck 1-6x2,25 --use any --holding 0-1:25 --draw-target --sample 40"
    rows = census_rows(rules, "drawn")
    make24(f"sweep {rules} --missed --distances --out drawn-sweep")
    validate("drawn-sweep")
    assert pandas.read_csv("drawn-sweep/distances.csv").puzzles.sum() == len(rows)


def check_house_rules() -> None:
    rules = "--deck 0-4 --order fixed --join --unary neg,fact --targets 0,24"
    census_rows(rules, "house")
    for name, game in [("ordered", rules), ("large", "--cards 20 --deck 1-100")]:
        for layout in ["plain", "verl"]:
            folder = f"{name}-{layout}"
            make24(f"dataset {game} --size 30 --layout {layout} --out {folder}")
            validate(folder)
            loaded = datasets.load_dataset(folder, cache_dir="cache")
            assert loaded["train"].to_list() == json_lines(f"{folder}/train.jsonl")


def hands_met_in_training(split: str) -> set[object]:
    """The ids of a later split's puzzles whose hands are positions of the first. They may have no row."""
    earlier = [] if split == "train" else json_lines("moves-jsonl/train.jsonl")
    positions = {str(row["numbers"]) for row in earlier}
    puzzles = json_lines(f"plain-jsonl/{split}.jsonl")
    return {
        row["id"] for row in puzzles if str([str(n) for n in sorted(row["numbers"])]) in positions
    }


def check_datasets() -> None:
    for layout in ["plain", "verl", "moves"]:
        for formats in ["jsonl", "parquet", "csv", "html,parquet,jsonl,csv"]:
            folder = f"{layout}-{formats.replace(',', '-')}"
            make24(
                "dataset --cards 3-5 --targets 10-40 --size 200 --split train=0.9,test=0.1 "
                f"--unsolvable 0.1 --layout {layout} --format {formats} --out {folder}"
            )
            validate(folder)
            assert datasets.get_dataset_config_names(folder) == ["default"]
            loaded = datasets.load_dataset(folder, cache_dir="cache")
            assert list(loaded) == ["train", "test"]
            for split, puzzles in [("train", 180), ("test", 20)]:
                rows = json_lines(f"{layout}-jsonl/{split}.jsonl")
                assert loaded[split].num_rows == len(rows)
                if layout == "moves":
                    assert len({row["id"] for row in rows} | hands_met_in_training(split)) == puzzles
                else:
                    assert len(rows) == puzzles
                if formats != "csv":
                    assert loaded[split].to_list() == rows
    for seed in [1, 2]:
        make24(f"dataset --size 20 --seed {seed} --out redrawn --replace")
        loaded = datasets.load_dataset("redrawn", cache_dir="cache")
        assert loaded["train"].to_list() == json_lines("redrawn/train.jsonl")
    make24("dataset --size 20 --format html --out worksheet")
    validate("worksheet")


def check_passed_types() -> None:
    table = pyarrow.table(
        {
            "task": [{"nums": [8, 3, 8, 3], "target": 24}, {"nums": [1, 2], "target": 9}],
            "reply": pyarrow.array(["8/(3-8/3)", None], pyarrow.large_string()),
            "small": pyarrow.array([1, None], pyarrow.int8()),
            "loss": pyarrow.array([0.1, float("inf")], pyarrow.float32()),
            "model": pyarrow.array(["a", "b"]).dictionary_encode(),
            "when": pyarrow.array([0, 10**15], pyarrow.timestamp("us", "Europe/Paris")),
            "blob": [b"\x00\xff", b""],
        }
    )
    for compression in ["snappy", "zstd", "gzip", "lz4"]:
        pyarrow.parquet.write_table(table, "theirs.parquet", compression=compression)
        # The null reply is a failed request.
        for command, column, second in [("analyze", "solvable", False), ("grade", "correct", None)]:
            job = f"{command} theirs.parquet --hand-column task.nums --out ours.parquet"
            make24(job, status=int(second is None))
            ours = pyarrow.parquet.read_table("ours.parquet")
            assert ours.select(table.column_names).equals(table)
            assert ours[column].to_pylist() == [True, second]


def check_pandas_types() -> None:
    columns = {"hand": ["4 6", "1 1"], "error": pandas.array([2**60 + 1, None], "Int64")}
    theirs = pandas.DataFrame(columns, index=pandas.Index(["a", "b"], name="name"))
    theirs.to_parquet("theirs.parquet")
    make24("analyze theirs.parquet --out ours.parquet")
    ours = pandas.read_parquet("ours.parquet")
    pandas.testing.assert_frame_equal(
        ours[["hand", "input_error"]], theirs.rename(columns={"error": "input_error"})
    )


def check_parquet_values() -> None:
    """Each column holds a value and a null, and must read as the JSON beside it."""
    nested = [[], None, ["\n"]]
    cases: dict[str, tuple[object, pyarrow.DataType, object]] = {
        "hand": ([4, 6], pyarrow.list_(pyarrow.int16(), 2), [4, 6]),
        "unsigned": (2**64 - 1, pyarrow.uint64(), 2**64 - 1),
        "single": (0.1, pyarrow.float32(), 0.1),
        "huge": (1.5e300, pyarrow.float64(), 1.5e300),
        "decimal": (decimal.Decimal("-0.05"), pyarrow.decimal128(5, 2), -0.05),
        "day": (20_000, pyarrow.date32(), "2024-10-04"),
        "clock": (2000, pyarrow.time64("us"), "00:00:00.002"),
        "naive": (5, pyarrow.timestamp("ns"), "1970-01-01T00:00:00.000000005"),
        "paris": (10**12, pyarrow.timestamp("ms", "Europe/Paris"), "2001-09-09T03:46:40+02:00"),
        "offset": (0, pyarrow.timestamp("us", "+05:30"), "1970-01-01T05:30:00+05:30"),
        "taken": (1500, pyarrow.duration("ms"), "PT1.5S"),
        "blob": (b"\x00\xff", pyarrow.binary(), "00ff"),
        "map": ([('a"', 1)], pyarrow.map_(pyarrow.string(), pyarrow.int8()), {'a"': 1}),
        "lists": (nested, pyarrow.list_(pyarrow.list_(pyarrow.string())), nested),
        # A column with one of make24's own names is renamed.
        "tier": ("top", pyarrow.dictionary(pyarrow.int8(), pyarrow.string()), "top"),
    }
    columns = {name: pyarrow.array([value, None], kind) for name, (value, kind, _) in cases.items()}
    table = pyarrow.table(columns | {"hand": columns["hand"].take([0, 0])})
    pyarrow.parquet.write_table(table, "values.parquet", row_group_size=1)
    make24("analyze values.parquet --out values.jsonl")
    first, second = (list(row.values())[: len(cases)] for row in json_lines("values.jsonl"))
    assert first == [expected for _, _, expected in cases.values()], first
    assert second[1:] == [None] * (len(cases) - 1)
    make24("analyze values.parquet --out passed.parquet")
    passed = pyarrow.parquet.read_table("passed.parquet").select(range(len(cases)))
    assert passed.rename_columns(list(cases)).equals(pyarrow.parquet.read_table("values.parquet"))


def main() -> None:
    datasets.disable_progress_bars()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        checks = [check_census, check_sweep, check_research, check_datasets, check_passed_types]
        for check in [*checks, check_pandas_types, check_parquet_values, check_house_rules]:
            check()
            print(f"{check.__name__}: ok")


if __name__ == "__main__":
    main()
