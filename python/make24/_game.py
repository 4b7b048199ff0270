"""One puzzle, played a step at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from make24 import _native, _options
from make24._native import Error
from make24._puzzles import Hand, Move
from make24._types import State, takes

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Game:
    """A puzzle that is played a step at a time. It can be copied and pickled.

    >>> game = Game([3, 3, 8, 8], target=24)
    >>> game.play("8 ÷ 3"), game.left, game.state
    ('8 / 3 = 8/3', ['8/3', '3', '8'], 'open')
    >>> game.hint()
    '3 - 8/3 = 1/3'
    """

    @takes(_options.Moves)
    def __init__(self, hand: Hand, **options: Unpack[_options.Moves]) -> None:
        """Starts from a hand of up to 100 cards, or a position of up to 8 numbers."""
        self._game: _native.Game = _native.Game(hand, options)
        self._start: tuple[list[str], dict[str, Any]] = (
            self.left,
            {**options, "target": self.target},
        )
        self._played: list[str] = []

    def play(self, step: str | Move) -> str:
        """Takes a step, in any spelling that `grade` reads, and returns it as "8 / 3 = 8/3".

        It needs no search. An illegal step raises `make24.Error` with the reason, and changes nothing.
        """
        if isinstance(step, Move):
            step = f"{step.step} (left: {' '.join(step.left)})"
        elif not isinstance(step, str):
            raise Error(f'{step!r} is no step; give text like "8 * 3"')
        played = self._game.play(step)
        self._played.append(step)
        return played

    def undo(self) -> str | None:
        """Takes the last step back and returns it, if there is one."""
        del self._played[-1:]
        return self._game.undo()

    def hint(self) -> str | None:
        """A step to `play`, unless the game is won or lost. Following the hints always wins."""
        return self._game.hint()

    @property
    def left(self) -> list[str]:
        """The numbers that are left, ascending unless their order is fixed."""
        return self._game.left()

    @property
    def target(self) -> int:
        return self._game.target()

    @property
    def steps(self) -> list[str]:
        """The steps that were taken."""
        return self._game.steps()

    @property
    def won(self) -> bool:
        """Whether the target is made. Unlike `state`, it needs no search."""
        return self._game.is_won()

    @property
    def state(self) -> State:
        """It is "open", "won", or "lost" once it cannot be won. That takes one search."""
        return self._game.state()

    def __repr__(self) -> str:
        return f"Game(left={self.left}, target={self.target})"

    def __getstate__(self) -> tuple[list[str], dict[str, Any], list[str]]:
        return (*self._start, self._played)

    def __setstate__(self, stored: tuple[list[str], dict[str, Any], list[str]]) -> None:
        hand, options, played = stored
        Game.__init__(self, hand, **options)
        for step in played:
            self.play(step)
