"""An environment in which a model plays a puzzle over several turns. It follows Gymnasium's conventions.

>>> env = Env(game="poker")
>>> text, info = env.reset(seed=1)
>>> terminated = False
>>> while not terminated:
...     text, reward, terminated, truncated, info = env.step(env.hint())
>>> reward, info["left"]
(1.0, ['24'])
"""

import random
import re
import string
from typing import TYPE_CHECKING, Any

from make24._game import Game
from make24._native import Error, grade_row
from make24._puzzles import Grade
from make24._stream import Stream

__all__ = ["Env"]

if TYPE_CHECKING:
    import gymnasium

    _Base = gymnasium.Env[str, str]
else:
    try:
        import gymnasium

        _Base = gymnasium.Env
    except ImportError:
        gymnasium, _Base = None, object

_OPENING = (
    "Make {target} from the numbers {numbers}. {rules} Take one step in each turn. A step such as "
    '8 * 3 replaces its numbers by its result. To take your last step back, say "undo". '
    "Put each turn's step between <answer> and </answer>."
)
# What else a player must know, by the words in a row's rules.
_NOTES = {
    "neg": 'To change a sign, write "-(4)".',
    "--join": 'Joining is a step of its own, such as "join 1 2".',
    "--decimals": 'Adding a point is a step of its own, such as "point 4".',
    "--join|--decimals": "A digit that a step gave is shown like 3/1, and is no card.",
    "fixed": 'If a step fits in two places, say what it leaves, as in "1 + 1 (left: 1 1 5 2)".',
}
# It stands alone in the last mark or line, perhaps after a label, and no number follows.
_UNDO = re.compile(
    r"(<answer>|\\boxed\{(\\text\{)?|</think>|^)\W*(\w+:\W*)?undo\b(?!.*(\d|<answer>|\\boxed))",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_ARITHMETIC = re.compile(r"\d\s*[-+*/×÷]")
_NOT_FOR_AN_ENV = ("format", "hold_out", "layout", "out", "quiet", "render_mode", "replace", "sort")
_MOST_FEEDBACK = 1000
# It is the same for every puzzle, since a vector of environments needs equal spaces.
_MOST_TEXT = 2**16
_MOST_PASSED_OVER = 1000


class Env(_Base):
    """Each episode is one puzzle, drawn with the keywords of `make24.dataset`.

    An action is text: a step, "undo" or "no solution". An illegal one gets its reason, and uses up a
    turn. The reward is 1 for making the target or for a true "no solution", and otherwise 0.

    `split` is "train" or "test". A hand is in the same one under every seed, and `test_share` of all
    hands are in "test". With `size`, the episodes go round that many puzzles, which `seed` chooses.
    `max_turns` is 10 and three for each card, unless it is given.
    """

    def __init__(
        self,
        *,
        split: str | None = None,
        test_share: float = 0.1,
        size: int | None = None,
        seed: int | None = None,
        max_turns: int | None = None,
        **drawing: Any,
    ) -> None:
        drawing = {name: value for name, value in drawing.items() if value is not None}
        for name in drawing.keys() & _NOT_FOR_AN_ENV:
            raise Error(f"{name}= does nothing in an Env; leave it out")
        for name, count in (("size", size), ("max_turns", max_turns)):
            if count is not None and (isinstance(count, str) or count < 1):
                raise Error(f"{name}: {count!r} is no count; give 1 or more, or leave it out")
        if seed is None:
            seed = 0 if size else random.SystemRandom().getrandbits(63)
        has_template = "template" in drawing
        drawing.setdefault("template", _OPENING)
        # A seed's first puzzle should be unsolvable as often as any other.
        first_draw = {"first_draw": 100} if drawing.get("unsolvable") else {}
        self._stream: Stream = Stream(seed, drawing, split, test_share, **first_draw)
        self._size: int | None = size
        self._max_turns: int | None = max_turns
        self._faces_ten: bool = bool(drawing.get("faces_ten"))
        self._next: int = 0
        self._row: dict[str, Any] = self._stream[0]
        notes = (note for word, note in _NOTES.items() if re.search(word, self._row["rules"]))
        self._notes: str = "" if has_template else "".join(f" {note}" for note in notes)
        self._turns_left: int = 0
        self.game: Game = self._deal()
        """The episode's game. Its `state` says whether the puzzle can still be won."""
        if gymnasium:
            opening = self._row["prompt"]
            most = _MOST_TEXT * (1 + 2 * len(opening) // _MOST_TEXT)
            letters = "".join(sorted(set(string.printable + opening)))
            self.observation_space = gymnasium.spaces.Text(most, charset=letters)
            self.action_space = gymnasium.spaces.Text(_MOST_FEEDBACK, charset=letters)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        """Deals the next puzzle, or the first of a `seed`, and gives the opening text."""
        if options:
            raise Error("options= does nothing in reset; give keywords to Env instead")
        if gymnasium:
            super().reset(seed=seed)
        if seed is not None and self._size:
            self._next = seed
        elif seed is not None:
            self._stream, self._next = self._stream.with_seed(seed), 0
        for _ in range(_MOST_PASSED_OVER):
            self._row = self._stream[self._next % self._size if self._size else self._next]
            self._next += 1
            self.game = self._deal()
            if not self.game.won:
                self._turns_left = self._max_turns or 10 + 3 * len(self._row["numbers"])
                return self._row["prompt"] + self._notes, self._info(None)
        raise Error("every hand holds its target, so there is no step to take; change the targets")

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """Gives the feedback, the reward, `terminated`, `truncated` and `info`."""
        if not self._turns_left:
            raise Error("no episode is under way; call reset()")
        if not isinstance(action, str):
            raise Error(f'{action!r} is no action; give text like "8 * 3"')
        feedback, error, is_right = self._act(action)
        self._turns_left -= 1
        terminated = is_right is not None
        truncated = not terminated and not self._turns_left
        if terminated:
            self._turns_left = 0
        else:
            feedback += f" Numbers left: {' '.join(self.game.left)}. Target: {self.game.target}."
            feedback += f" Turns left: {self._turns_left}."
        return feedback, float(bool(is_right)), terminated, truncated, self._info(error)

    def hint(self) -> str:
        """The action of a player who always wins."""
        return self.game.hint() or ("undo" if self.game.steps else "no solution")

    def _deal(self) -> Game:
        row = self._row
        return Game(
            row["numbers"], target=row["target"], rules=row["rules"], faces_ten=self._faces_ten
        )

    def _act(self, action: str) -> tuple[str, str | None, bool | None]:
        """The feedback; why the action is illegal, if it is; and whether it was right, if it is the last."""
        game = self.game
        if _UNDO.search(action[-_MOST_FEEDBACK:]):
            step = game.undo()
            error = None if step else "There is no step to take back."
            return error or f"Took back {step}.", error, None
        if self._is_claim(action):
            is_right = not self._row["solvable"]
            return f"{'Right' if is_right else 'Wrong'}. The game is over.", None, is_right
        try:
            step = game.play(action)
        except Error as illegal:
            shown = str(illegal)[:_MOST_FEEDBACK]
            return "".join(c if c in string.printable else "?" for c in shown), str(illegal), None
        if game.won:
            return f"{step}. You have made {game.target}.", None, True
        if len(game.left) == 1 and game.state == "lost":
            return f"{step}. That is not {game.target}, so the game is lost.", None, False
        return f"{step}.", None, None

    def _is_claim(self, action: str) -> bool:
        puzzle = {name: self._row[name] for name in ("numbers", "target", "rules", "solvable")}
        # With its `solvable`, even a large hand's claim gets a verdict at once. Beside arithmetic, an
        # unmarked claim may be only a remark.
        _, found = grade_row(puzzle, action, {"strict": bool(_ARITHMETIC.search(action))})
        return found is not None and Grade(*found).verdict in ("unsolvable", "missed_solution")

    def _info(self, error: str | None) -> dict[str, Any]:
        shown = {name: self._row[name] for name in ("id", "numbers", "target", "rules", "tier")}
        return shown | {"left": self.game.left, "turns_left": self._turns_left, "error": error}
