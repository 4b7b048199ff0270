from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict, final, type_check_only

from typing_extensions import Self

__all__ = [
    "VERSION",
    "Batches",
    "Error",
    "Notice",
    "analyze",
    "census",
    "dataset",
    "grade",
    "grade_batch",
    "grade_row",
    "is_solvable",
    "moves",
    "panic",
    "solve",
    "sweep",
]

VERSION: str

class Error(ValueError):
    """Bad input. The message names the place, the cause and the remedy."""

class Notice(UserWarning):
    """What the program would say on standard error, such as which column was read."""

@final
class Batches:
    def __new__(cls, stream: bytes) -> Self: ...
    def __getnewargs__(self) -> tuple[bytes]: ...
    def __len__(self) -> int: ...
    def columns(self) -> list[str]: ...
    def slice(self, start: int, stop: int) -> Batches: ...
    def column(self, place: int) -> Batches: ...
    def json(self) -> bytes: ...
    def stream(self) -> object: ...

@type_check_only
class Outcome(TypedDict):
    rows: Batches | None
    tables: list[tuple[str, Batches]]
    written: tuple[Path, str] | None
    summary: dict[str, Any]
    groups: list[tuple[str, dict[str, Any]]]

def is_solvable(hand: object, keywords: Mapping[str, object]) -> bool: ...
def solve(hand: object, json: bool, keywords: Mapping[str, object]) -> Any: ...
def moves(
    position: object, json: bool, keywords: Mapping[str, object]
) -> list[tuple[str, list[str], bool, str]]: ...
def grade(hand: object, answer: object, keywords: Mapping[str, object]) -> Any: ...
def grade_row(row: object, answer: object, keywords: Mapping[str, object]) -> Any: ...
def census(keywords: Mapping[str, object]) -> Outcome: ...
def sweep(keywords: Mapping[str, object]) -> Outcome: ...
def dataset(keywords: Mapping[str, object]) -> Outcome: ...
def analyze(puzzles: object, keywords: Mapping[str, object]) -> Outcome: ...
def grade_batch(replies: object, keywords: Mapping[str, object]) -> Outcome: ...
def panic(parallel: bool) -> None: ...
