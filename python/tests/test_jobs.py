"""A census, a sweep and a set have the program's options, rows and files."""

import ast
import inspect
import re
import runpy
from pathlib import Path

import make24
import pyarrow
import pyarrow.parquet
import pytest
from conftest import EXAMPLES, ROOT, csv_rows, figures, json_rows, program

CENSUSES = [
    {},
    {"game": "poker", "only": "solvable", "tiers": "relative", "threads": 1},
    {"deck": "1-30", "no_solutions": True, "target": 97, "memory": "32M"},
    {"cards": 3, "targets": "10-12", "use": "any", "holding": ["1-2:7-9", "0-1:1"]},
    {"deck": "2-6x2", "draw_target": True, "steps": "whole"},
    {"cards": 5, "deck": "1-1000", "sample": 40, "seed": 7},
    {"cards": 3, "ops": "+*^", "order": "fixed", "join": True, "unary": "sqrt", "shard": "2/3"},
    {"deck": "1-2", "only": "solvable", "target": 999},
]
SWEEPS = [
    {},
    {"target": 10, "per_hand": True},
    {"targets": "0-40", "missed": True, "distances": True, "cards": 3},
    {"deck": "2-9x4", "draw_target": True, "shard": "1/2"},
    {"game": "countdown", "holding": "4:25-100", "sample": 9, "seed": 3},
]
SETS = [
    {"size": "all", "deck": "1-5"},
    {"size": 60, "game": "poker", "split": "a=0.5,b=0.5", "unsolvable": 0.2, "balance_tiers": True},
    {"size": 30, "game": "countdown", "cards": "4-5", "layout": "verl", "sort": "difficulty"},
    {"size": 9, "layout": "moves", "tag": "division", "without_tag": "large", "seed": 5},
    {"size": 9, "tier": "easy,hard", "difficulty": "2..", "solutions": "..3"},
    {"size": 20, "targets": "10-40", "hold_out": "targets", "split": "train=0.7,test=0.3"},
    {"size": 3, "cards": 12, "deck": "1-50", "target": 100},
    {"size": "all", "exclude": EXAMPLES / "prompts.csv", "faces_ten": True},
    {"size": "all", "exclude_hands": [EXAMPLES / "prompts.csv", EXAMPLES / "replies.jsonl"]},
]


def as_csv(value, text):
    """Whether a value is what a CSV file has as this text."""
    if isinstance(value, float):
        return value == float(text)
    return text == " ".join(
        map(str, value if isinstance(value, list) else [value] * (value is not None))
    )


def assert_same_as_csv(table, path):
    rows = csv_rows(path)
    assert (len(table), ",".join(table.columns)) == (len(rows), path.read_text().split("\n")[0])
    for ours, theirs in zip(table, rows, strict=True):
        assert all(map(as_csv, ours.values(), theirs.values())), (ours, theirs)


@pytest.mark.parametrize("options", CENSUSES)
def test_a_census_has_the_programs_tables(options):
    program("census --format parquet --out out", **options)
    table, out = make24.census(**options), Path("out")
    assert table == table.tables["hands"]
    assert table.summary == figures(out / "summary.csv")
    assert {*table.tables, "summary"} == {it.stem for it in out.glob("*.[cp]*")}
    for name, rows in table.tables.items():
        if name in ("hands", "solutions"):
            pyarrow.table(rows).validate(full=True)
            theirs = pyarrow.parquet.read_table(out / f"{name}.parquet")
            assert pyarrow.table(rows).select(theirs.column_names).equals(theirs)
            is_classic = options.keys().isdisjoint(["use", "steps", "ops"])
            assert rows.columns == theirs.column_names + ["rules"] * (not is_classic)
        else:
            assert_same_as_csv(rows, out / f"{name}.csv")


@pytest.mark.parametrize("rules", [{"steps": "whole"}, {"cards": 3, "unary": "fact"}])
def test_an_audit_of_a_census_follows_its_rules(rules):
    table = make24.census(**rules)
    for rows in [table, table.to_list(), table.to_pandas()]:
        assert make24.analyze(rows, quiet=True)["solvable"] == table["solvable"]


def test_another_jobs_results_are_replaced_only_on_request():
    make24.census(out="out")
    with pytest.raises(make24.Error, match="replace="):
        make24.dataset(5, out="out")
    assert Path("out/hands.csv").exists()
    make24.dataset(5, out="out", replace=True)
    assert not Path("out/hands.csv").exists()


@pytest.mark.parametrize("options", SWEEPS)
def test_a_sweep_has_the_programs_tables(options):
    program("sweep --out out", **options)
    table, out = make24.sweep(**options), Path("out")
    assert table == table.tables["targets"]
    assert table.summary == figures(out / "summary.csv")
    assert {*table.tables, "summary"} == {it.stem for it in out.glob("*.csv")}
    for name, rows in table.tables.items():
        assert_same_as_csv(rows, out / f"{name}.csv")


@pytest.mark.parametrize("options", SETS)
def test_a_set_has_the_programs_rows(options):
    program("dataset --out out", **options)
    table = make24.dataset(**options)
    splits = {it.stem: json_rows(it.read_text()) for it in Path("out").glob("*.jsonl")}
    assert {name: rows.to_list() for name, rows in table.tables.items()} == splits
    assert table.summary == {name: len(rows) for name, rows in splits.items()}
    assert pyarrow.table(table).to_pylist() == [
        row | ({"split": name} if len(splits) > 1 else {})
        for name in table.tables
        for row in splits[name]
    ]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("census", {"format": "csv,jsonl,parquet,sqlite"}),
        ("census", {"shard": "1/2"}),
        ("sweep", {"missed": True}),
        ("dataset", {"size": 20, "layout": "verl", "format": "parquet,html", "template": "p.txt"}),
    ],
)
def test_out_writes_the_programs_files(command, options):
    Path("p.txt").write_text("Make {target} from {numbers}.")
    printed = program(command, out="out", **options)
    Path("out").rename("theirs")
    report = getattr(make24, command)(out=Path("out"), **options)
    assert f"{report}\n" == printed
    ours, theirs = (
        {it.name: it.read_bytes() for it in Path(folder).iterdir()} for folder in (report, "theirs")
    )
    assert ours == theirs
    options = {name: value for name, value in options.items() if name != "format"}
    assert report.summary == getattr(make24, command)(**options).summary


def test_values_may_be_pythons_own():
    ours = make24.dataset(
        20,
        deck=range(1, 14),
        cards=[3, 4],
        targets=[range(10, 20), 24],
        ops=["+", "*", "-"],
        unary=[],
        tier=("easy", "medium"),
        tiers=[4, 5.5, 7],
        split={"a": 0.75, "b": 0.25},
        difficulty=(None, 6.5),
    )
    spelled = {
        "deck": "1-13",
        "cards": "3,4",
        "targets": "10-19,24",
        "ops": "+*-",
        "tiers": "4,5.5,7",
    }
    assert ours == make24.dataset(
        "20", tier="easy,medium", split="a=0.75,b=0.25", difficulty="..6.5", **spelled
    )
    ours = make24.dataset(
        1e1, solutions=range(2, 4), difficulty=(4, float("inf")), targets=[10.0, 20.0]
    )
    assert ours == make24.dataset(10, solutions="2..3", difficulty="4..", targets="10,20")
    assert make24.census(shard=(2, 3)) == make24.census(shard="2/3") != make24.census()


@pytest.mark.parametrize(
    ("command", "functions"),
    [(name, [name]) for name in ("solve", "moves", "census", "sweep", "dataset", "analyze")]
    + [("grade", ["grade", "grade_batch"])],
)
def test_every_flag_is_a_keyword(command, functions):
    found = re.findall(r"^ +(?:-\w, )?--([\w-]+)", program(f"{command} --help"), re.MULTILINE)
    keywords = {
        it for name in functions for it in inspect.signature(getattr(make24, name)).parameters
    }
    own = {"hand", "position", "puzzles", "replies", "progress", "rules"}
    assert keywords - own == {flag.replace("-", "_") for flag in found} - own - {"help"}


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (make24.is_solvable, ["4 6"]),
        (make24.solve, ["4 6"]),
        (make24.moves, ["4 6"]),
        (make24.grade, ["4 6", "4 * 6"]),
        (make24.census, []),
        (make24.sweep, []),
        (make24.dataset, [5]),
        (make24.analyze, [["4 6"]]),
        (make24.grade_batch, [[{"hand": "4 6", "reply": "4 * 6"}]]),
    ],
)
def test_every_keyword_in_a_signature_is_taken_and_read(function, arguments):
    parameters = inspect.signature(function).parameters.values()
    defaults = {it.name: it.default for it in parameters if it.kind is it.KEYWORD_ONLY}
    assert function(*arguments, **defaults) == function(*arguments)
    for name in defaults.keys() - {"json"}:
        with pytest.raises(make24.Error):
            function(*arguments, **{name: object()})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: make24.census(target=5, targets="1-9"), "cannot go with"),
        (lambda: make24.sweep(seed=0), "without sample="),
        (lambda: make24.census(format="csv"), "without out="),
        (lambda: make24.census(format="html", out="out"), "dataset"),
        (lambda: make24.census(cards=5, deck="1-200"), "8.0 GB.*no_solutions=True.*out="),
        (lambda: make24.dataset(50_000_000, deck="1-1000"), "8.0 GB.*size="),
        (lambda: make24.dataset(405), "404"),
        (lambda: make24.dataset(5, layout="moves", template="p.txt"), "no prompt"),
        (lambda: make24.census(deck="1x1000000", target=4), "'deals'.*64 bits.*out="),
    ],
)
def test_what_cannot_be_done_is_refused(call, message):
    with pytest.raises(make24.Error, match=message):
        call()


def test_a_summary_is_exact_past_64_bits():
    report = make24.census(deck="1x1000000", target=4, out="out")
    assert report.summary["deals"] == 1000000 * 999999 * 999998 * 999997 // 24


def test_the_keywords_types_are_those_that_the_library_declares():
    written = runpy.run_path(str(ROOT / "scripts/type_keywords.py"))["text"]()
    installed = inspect.getsource(make24._options)
    assert ast.dump(ast.parse(installed)) == ast.dump(ast.parse(written)), "run that script"


def test_an_empty_list_clears_a_games_own_and_excuses_nothing():
    Path("held.toml").write_text('cards = 3\ndeck = "1-5"\ntarget = 6\nholding = ["1:1"]\n')
    assert [len(make24.census(game="held.toml", holding=it)) for it in (None, [])] == [10, 35]
    with pytest.raises(make24.Error, match="cannot go with"):
        make24.dataset(2, target=6, targets="5-9", exclude=[])


def test_a_set_excludes_tables_as_it_does_files(tmp_path):
    held = make24.dataset(200, game="poker", seed=1)
    make24.dataset(200, game="poker", seed=1, out="held", format="csv")
    frame, rows = held.to_pandas(), held.to_list()
    for keyword in ("exclude", "exclude_hands"):
        expected = make24.dataset(500, game="poker", **{keyword: "held"})["id"]
        assert not set(expected) & set(held["id"])
        for same in [
            held,
            frame,
            rows,
            held["numbers"],
            {"numbers": held["numbers"]},
            [frame[:50], frame[50:]],
            [held, "held/train.csv"],
            tmp_path.glob("held/*.csv"),
        ]:
            assert make24.dataset(500, game="poker", **{keyword: same})["id"] == expected
    assert len(make24.dataset(5, exclude=[])) == 5
    with pytest.raises(make24.Error, match="exclude.*cannot be read"):
        make24.dataset(5, exclude=["3 3 8 8", "3 x"])


def test_a_folder_keeps_the_tables_and_the_text_that_rebuild_it(tmp_path, monkeypatch):
    options = {
        "exclude": make24.dataset(100, seed=1),
        "exclude_hands": ["1 2 3 4", "4 6 1 1"],
        "template": "Make {target} from {faces}.",
    }
    for _ in range(2):
        make24.dataset(250, out="set", **options)
    assert len(make24.analyze("set")) == 250
    monkeypatch.chdir("set")
    card = (tmp_path / "set/README.md").read_text()
    program(card.split("\n    make24 ")[1].splitlines()[0])
    ours, rebuilt = ((tmp_path / it / "train.jsonl").read_text() for it in ("set", "set/rebuilt"))
    assert ours == rebuilt and '"prompt":"Make 24 from ' in ours
    with pytest.raises(make24.Error, match="does not say what the puzzle is"):
        make24.dataset(5, template="Make {target}.")
