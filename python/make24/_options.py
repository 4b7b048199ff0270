"""The keywords of each function. Each is a flag of the program, and `None` leaves it out."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Literal, SupportsIndex, TypeAlias, TypedDict, TypeVar

from make24._meanings import MEANINGS

Path: TypeAlias = str | PathLike[str]
Whole: TypeAlias = SupportsIndex
Numbers: TypeAlias = str | Whole | Iterable[str | Whole | range]
"""Text like "1-9,25", or one number, a range or a list."""
Words: TypeAlias = str | Iterable[str]
Bounds: TypeAlias = str | float | range | tuple[float | None, float | None]
Progress: TypeAlias = Callable[[int, int | None, str], object]


class Running(TypedDict, total=False):
    threads: Whole | None
    memory: str | Whole | None
    progress: bool | Progress | None
    quiet: bool | None


class Moves(Running, total=False):
    game: Path | None
    deck: Numbers | None
    target: Whole | None
    ops: Words | None
    steps: Literal["rational", "whole"] | None
    use: Literal["all", "any"] | None
    unary: Words | None
    join: bool | None
    no_join: bool | None
    order: Literal["any", "fixed"] | None
    rules: str | None


class Puzzle(Moves, total=False):
    cards: Whole | None
    faces_ten: bool | None
    digits: bool | None


class Rating(TypedDict, total=False):
    model: Path | None
    tiers: str | Sequence[float] | None


class Solve(Puzzle, Rating, total=False):
    explain: bool | None
    limit: Whole | None


class Grade(Puzzle, total=False):
    strict: bool | None
    allow_unary_minus: bool | None
    check_steps: bool | None


class Deal(Moves, total=False):
    holding: Words | None
    draw_target: bool | None
    targets: Numbers | None
    seed: Whole | None
    replace: bool | None


class Enumerate(Deal, total=False):
    cards: Whole | None
    sample: Whole | None
    shard: str | tuple[int, int] | None


class Census(Enumerate, Rating, total=False):
    only: Literal["solvable", "unsolvable"] | None
    no_solutions: bool | None
    format: Words | None


class Sweep(Enumerate, total=False):
    per_hand: bool | None
    missed: bool | None
    distances: bool | None


class Dataset(Deal, Rating, total=False):
    cards: Numbers | None
    split: str | Mapping[str, float] | None
    hold_out: Literal["hands", "targets"] | None
    unsolvable: float | str | None
    tier: Words | None
    balance_tiers: bool | None
    tag: Words | None
    without_tag: Words | None
    difficulty: Bounds | None
    solutions: Bounds | None
    exclude: Path | Iterable[Path] | None
    exclude_hands: Path | Iterable[Path] | None
    faces_ten: bool | None
    sort: Literal["random", "difficulty"] | None
    layout: Literal["plain", "verl", "moves"] | None
    template: Path | None
    format: Words | None


class Files(TypedDict, total=False):
    hand_column: str | int | Iterable[str | int] | None
    target_column: str | int | None
    target_last: bool | None
    rows: str | None
    input_format: Literal["csv", "tsv", "jsonl", "json", "parquet", "text"] | None
    format: Literal["csv", "jsonl", "parquet"] | None
    summary: Path | None
    keep_formulas: bool | None


class Analyze(Puzzle, Rating, Files, total=False):
    against: object
    nearest: bool | None
    positions: bool | None


class GradeBatch(Grade, Files, total=False):
    answer_column: str | int | None
    samples: bool | None
    puzzles: object
    key: str | int | None
    by: Words | None


Function = TypeVar("Function", bound=Callable[..., object])


def takes(keywords: type) -> Callable[[Function], Function]:
    """Spells out and explains a function's `**options`, for `help()` and a notebook's completion."""

    def spell_out(function: Function) -> Function:
        *own, _ = inspect.signature(function).parameters.values()
        more = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
            for name in keywords.__annotations__
        ]
        bare = [it.replace(annotation=it.empty) for it in own]
        vars(function)["__signature__"] = inspect.Signature(bare + more)
        notes = (f"{it.name:<18}{MEANINGS[it.name]}" for it in more)
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", *notes])
        return function

    return spell_out
