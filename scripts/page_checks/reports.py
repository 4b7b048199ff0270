"""The results that the checks open, and what their data files say."""

import csv
import subprocess
from collections.abc import Callable
from pathlib import Path

JOBS: dict[str, str] = {
    "classic": "census",
    "few": "census --deck 1-1000 --sample 60",
    "poker": "census --game poker",
    "drawn": "census --deck 2-9x4 --draw-target",
    "countdown": "sweep --game countdown --distances",
    "sample": "sweep --deck 1-50 --targets 1-60 --sample 500",
    "fours": "sweep --game four-fours --no-decimals",
    "house": "census --deck 0-5 --order fixed --join --ops +-*/^",
    "unrated": "census --cards 6 --deck 0-3 --join",
}
# Each set's flags, its puzzles, and how many fit a page.
WORKSHEETS: dict[str, tuple[str, int, int]] = {
    "four": ("", 60, 8),
    "short": ("", 24, 8),
    "six": ("--game countdown", 60, 8),
    "twelve": ("--cards 12", 60, 6),
    "hundred": ("--cards 100 --deck 1-200", 5, 2),
}
PAGE_SIZE: int = 50

Row = dict[str, str]


def write(program: Path) -> None:
    sets = {
        out: f"dataset {flags} --size {size} --format html,csv"
        for out, (flags, size, _) in WORKSHEETS.items()
    }
    for out, job in (JOBS | sets).items():
        subprocess.check_output([program, *job.split(), "--out", out])


def read(path: str) -> list[Row]:
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def poker_hands(wanted: Callable[[Row], bool]) -> list[str]:
    hands = [row["hand"] for row in read("poker/hands.csv") if wanted(row)]
    assert hands
    return hands
