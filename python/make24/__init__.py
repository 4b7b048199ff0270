"""Exact, fast arithmetic card puzzles: the 24 game, Countdown, Krypto and your own rules.

>>> import make24
>>> make24.solve([3, 3, 8, 8]).solutions
['8 / (3 - 8 / 3)']

Each function is a command of the `make24` program, and takes its flags as keywords.
`make24.rewards`, `make24.env`, `make24.gym` and `make24.evals` connect it to trainers.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from make24._game import Game
from make24._jobs import analyze, census, dataset, grade_batch, sweep
from make24._native import VERSION as __version__
from make24._native import Error, Notice
from make24._puzzles import Grade, Move, Solved, grade, is_solvable, moves, solve
from make24._table import Report, Table
from make24._types import FoundIn, State, Tag, Tier, Verdict

if TYPE_CHECKING:
    from make24 import env as env
else:

    def __getattr__(name: str) -> object:
        """`env` loads Gymnasium, so it waits until it is asked for."""
        if name == "env":
            return import_module("make24.env")
        raise AttributeError(f"module 'make24' has no attribute {name!r}")


__all__ = [
    "Error",
    "FoundIn",
    "Game",
    "Grade",
    "Move",
    "Notice",
    "Report",
    "Solved",
    "State",
    "Table",
    "Tag",
    "Tier",
    "Verdict",
    "__version__",
    "analyze",
    "census",
    "dataset",
    "grade",
    "grade_batch",
    "is_solvable",
    "moves",
    "solve",
    "sweep",
]

# Pickles name a class by its module, and must open wherever it is defined later.
for _class in (Game, Grade, Move, Report, Solved, Table):
    _class.__module__ = __name__
