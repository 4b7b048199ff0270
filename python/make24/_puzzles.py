"""The functions on one puzzle, and their results."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from fractions import Fraction
from json import loads
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias, overload

from make24 import _native, _options
from make24._types import FoundIn, Tag, Tier, Verdict, takes

if TYPE_CHECKING:
    from typing_extensions import Unpack

Hand: TypeAlias = str | int | Iterable[SupportsIndex | str | float | Fraction]


def _brief(result: Solved | Grade) -> str:
    """A repr without the fields that are empty, and with long lists cut short."""

    def shown(value: object) -> str:
        if isinstance(value, list) and len(value) > 8 and isinstance(value[0], str):
            return f"{repr(value[:3])[:-1]}, and {len(value) - 3:,} more]"
        return repr(value)

    values = ((it.name, getattr(result, it.name)) for it in fields(result))
    parts = (f"{name}={shown(value)}" for name, value in values if value not in (None, []))
    return f"{type(result).__name__}({', '.join(parts)})"


@dataclass(slots=True)
class Solved:
    """What is known of one puzzle. It is true if the puzzle has a solution."""

    hand: list[int] | list[str]
    """The cards, ascending unless their order is fixed. A position that is no hand has text."""
    target: int
    count: int
    """The distinct solutions, listed or not. A puzzle that has no rating has 1 or 0."""
    solutions: list[str]
    """Easiest first. A puzzle that has no rating gets just one."""
    difficulty: float | None
    tier: Tier | None
    tags: list[Tag]
    steps: list[str]
    """The first solution's steps, each with the numbers left after it."""
    explanation: list[str]
    """With `explain=True`, sentences on why the puzzle is as hard as it is."""
    fewest_cards: int | None
    """With `use="any"`, the fewest cards that make the target."""

    @property
    def solvable(self) -> bool:
        return self.count > 0

    def __bool__(self) -> bool:
        return self.solvable

    def __repr__(self) -> str:
        return _brief(self)


@dataclass(slots=True)
class Move:
    """One legal step. It is true if it wins."""

    step: str
    """Such as "8 / 3 = 8/3"."""
    left: list[str]
    """The position after it. Where digits may be joined, "3/1" is a result, which may not."""
    wins: bool
    """Whether the game can still be won."""
    operands: list[str] = field(repr=False)
    operator: str = field(repr=False)
    """One of + - * / ^, or "neg", "sqrt", "fact", "join" or "point"."""
    result: str = field(repr=False)
    steps_left: int | None = field(repr=False)
    """If it wins, the fewest steps that finish the game after it."""

    def __bool__(self) -> bool:
        return self.wins


@dataclass(slots=True)
class Grade:
    """The judgement of one reply. It is true if the reply is correct."""

    correct: bool
    """Whether it is a solution, or a true claim that there is none."""
    verdict: Verdict
    """Such as "solved", "wrong_value" or "no_answer"."""
    expression: str | None
    """What was graded, in ASCII."""
    value: str | None
    """Its exact value, such as "49/2"."""
    reason: str
    """The verdict as a sentence."""
    distance: float | None
    """How far the value is from the target, if the answer is legal in every other way."""
    first_false_step: int | None
    """With `check_steps=True`, the first step whose result is untrue, counted from 1."""
    first_dead_step: int | None
    """With `check_steps=True`, the first step after which the game cannot be won."""
    found: FoundIn | None
    """Where the answer stood: "tag", "box", "label", "whole" or "prose"."""
    rank: int | None
    """With `rank=True`, which of the distinct solutions it is, from 1 for the easiest."""

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return _brief(self)


@takes(_options.Puzzle)
def is_solvable(hand: Hand, **options: Unpack[_options.Puzzle]) -> bool:
    """Whether a hand or a position makes the target. It is faster than `solve`.

    >>> is_solvable([4, 1, 8, 7]), is_solvable([3, 3, 8, 8], steps="whole")
    (True, False)
    """
    return _native.is_solvable(hand, options)


@overload
def solve(
    hand: Hand, *, json: Literal[False] = False, **options: Unpack[_options.Solve]
) -> Solved: ...
@overload
def solve(
    hand: Hand, *, json: Literal[True], **options: Unpack[_options.Solve]
) -> dict[str, Any]: ...
@overload
def solve(
    hand: Hand, *, json: bool, **options: Unpack[_options.Solve]
) -> Solved | dict[str, Any]: ...
@takes(_options.Solve)
def solve(
    hand: Hand, *, json: bool = False, **options: Unpack[_options.Solve]
) -> Solved | dict[str, Any]:
    """The distinct solutions of a hand, easiest first, with its rating.

    A hand is a list of up to 100 cards, or text like "A 10 Q 4 = 36". A position has up to 8
    numbers, which may be fractions or negative. With `json=True` the result is the program's
    object, as a dict, which also has the `nearest` number that the hand makes.

    >>> solve([25, 50, 75, 100, 3, 6], game="countdown", target=952).count
    2
    """
    result = _native.solve(hand, json, options)
    if json:
        return dict(loads(result))
    position, cards, *rest = result
    return Solved(position or cards, *rest)


@overload
def moves(
    position: Hand, *, json: Literal[False] = False, **options: Unpack[_options.Moves]
) -> list[Move]: ...
@overload
def moves(
    position: Hand, *, json: Literal[True], **options: Unpack[_options.Moves]
) -> list[dict[str, Any]]: ...
@overload
def moves(
    position: Hand, *, json: bool, **options: Unpack[_options.Moves]
) -> list[Move] | list[dict[str, Any]]: ...
@takes(_options.Moves)
def moves(
    position: Hand, *, json: bool = False, **options: Unpack[_options.Moves]
) -> list[Move] | list[dict[str, Any]]:
    """Every legal step from 1 to 8 numbers. Those that win come first, led by the best hint.

    With `json=True` each is the program's object, as a dict.

    >>> moves(["8/3", 3, 8])[0]
    Move(step='3 - 8/3 = 1/3', left=['1/3', '8'], wins=True)
    """
    found = _native.moves(position, json, options)
    if json:
        return [loads(line) for _, line in found]
    return [Move(*parts) for parts, _ in found]


@takes(_options.Grade)
def grade(hand: Hand, answer: object, **options: Unpack[_options.Grade]) -> Grade:
    """Grades one reply to a hand or a position. For many, `grade_batch` uses every core.

    The answer is an expression or a whole reply: text, a message, a chat or an API's response.
    For a row of a set, pass its `target` and its `rules`.

    >>> grade([3, 3, 8, 8], "So it is <answer>8 / (3 - 8/3)</answer>").verdict
    'solved'
    """
    return Grade(*_native.grade(hand, answer, options))
