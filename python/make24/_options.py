"""The types of each function's keywords. `scripts/type_keywords.py` writes this file."""

from typing import Literal, TypedDict

from make24._types import Bounds, Path, Progress, Text, Whole, Words


class _RuleChanges(TypedDict, total=False):
    game: Path | None
    deck: Text | None


class _MoveChanges(TypedDict, total=False):
    ops: Text | None
    steps: Literal["rational", "whole", "integer"] | None
    use: Literal["all", "any"] | None
    unary: Text | None
    join: bool | None
    no_join: bool | None
    decimals: bool | None
    no_decimals: bool | None
    order: Literal["any", "fixed"] | None


class _Notation(TypedDict, total=False):
    faces_ten: bool | None
    digits: bool | None


class _Calling(TypedDict, total=False):
    rules: Text | None
    progress: bool | Progress | None
    quiet: bool | None


class _Running(TypedDict, total=False):
    threads: Whole | None
    memory: Text | None
    effort: Text | None


class _Setup(TypedDict, total=False):
    model: Path | None


class _GradeOptions(TypedDict, total=False):
    strict: bool | None
    allow_unary_minus: bool | None
    check_steps: bool | None
    rank: bool | None


class _FileOptions(TypedDict, total=False):
    hand_column: Text | None
    target_column: Text | None
    target_last: bool | None
    rows: Text | None
    input_format: Literal["csv", "tsv", "jsonl", "json", "parquet", "text"] | None
    faces_ten: bool | None
    digits: bool | None
    positions: bool | None
    keep_formulas: bool | None


class _Output(TypedDict, total=False):
    format: Literal["csv", "jsonl", "parquet"] | None
    summary: Path | None


class Puzzle(_RuleChanges, _MoveChanges, _Notation, _Calling, _Running, total=False):
    cards: Whole | None
    target: Whole | None


class Moves(_RuleChanges, _MoveChanges, _Notation, _Calling, _Running, _Setup, total=False):
    cards: Whole | None
    target: Whole | None


class Solve(_RuleChanges, _MoveChanges, _Notation, _Calling, _Running, _Setup, total=False):
    explain: bool | None
    limit: Whole | None
    cards: Whole | None
    target: Whole | None
    tiers: Text | None


class Grade(
    _RuleChanges, _MoveChanges, _Notation, _Calling, _Running, _Setup, _GradeOptions, total=False
):
    cards: Whole | None
    target: Whole | None


class Census(_RuleChanges, _MoveChanges, _Calling, _Running, _Setup, total=False):
    format: Words | None
    only: Literal["solvable", "unsolvable"] | None
    no_solutions: bool | None
    replace: bool | None
    targets: Text | None
    sample: Whole | None
    seed: Whole | None
    shard: Text | None
    cards: Whole | None
    target: Whole | None
    holding: Text | None
    draw_target: bool | None
    tiers: Text | None


class Sweep(_RuleChanges, _MoveChanges, _Calling, _Running, total=False):
    per_hand: bool | None
    missed: bool | None
    only: Literal["solvable", "unsolvable"] | None
    distances: bool | None
    replace: bool | None
    targets: Text | None
    target: Whole | None
    sample: Whole | None
    seed: Whole | None
    shard: Text | None
    cards: Whole | None
    holding: Text | None
    draw_target: bool | None


class Dataset(_RuleChanges, _MoveChanges, _Calling, _Running, _Setup, total=False):
    seed: Whole | None
    unsolvable: Text | None
    matched: bool | None
    cards: Text | None
    targets: Text | None
    tier: Words | None
    balance_tiers: bool | None
    tag: Words | None
    without_tag: Words | None
    difficulty: Bounds | None
    solutions: Bounds | None
    largest_step: Whole | None
    fewest_cards: Bounds | None
    split: Text | None
    hold_out: Literal["hands", "targets"] | None
    exclude: object | None
    exclude_hands: object | None
    faces_ten: bool | None
    format: Words | None
    sort: Literal["random", "difficulty"] | None
    layout: Literal["plain", "verl", "moves", "hints"] | None
    template: Path | None
    replace: bool | None
    target: Whole | None
    holding: Text | None
    draw_target: bool | None
    tiers: Text | None


class Analyze(
    _RuleChanges, _MoveChanges, _Calling, _Running, _Setup, _FileOptions, _Output, total=False
):
    against: object | None
    nearest: bool | None
    cards: Whole | None
    target: Whole | None
    tiers: Text | None


class GradeBatch(
    _RuleChanges,
    _MoveChanges,
    _Calling,
    _Running,
    _Setup,
    _GradeOptions,
    _FileOptions,
    _Output,
    total=False,
):
    samples: bool | None
    by: Text | None
    puzzles: object | None
    key: Text | None
    answer_column: Text | None
    cards: Whole | None
    target: Whole | None
    tiers: Text | None
