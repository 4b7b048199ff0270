"""These tests take the installed package, and hold it to the program that MAKE24 names."""

import csv
import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("MAKE24", ROOT / "target/debug/make24")).resolve()
EXAMPLES = ROOT / "data/examples"
FIXTURES = ROOT / "tests/fixtures"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def flags(options):
    """Keywords as the program's flags. A list is a flag that is repeated."""
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        for item in value if isinstance(value, list) else [value]:
            yield flag if item is True else f"{flag}={item}"


def program(command, **options):
    arguments = [PROGRAM, *shlex.split(command), *flags(options)]
    done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def json_rows(text):
    return [json.loads(line) for line in text.split("\n") if line]


def csv_rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def figures(path):
    return {row["metric"]: json.loads(row["value"] or "null") for row in csv_rows(path)}
