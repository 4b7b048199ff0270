"""Importing this registers the dataset `make24` with reasoning-gym.

>>> import reasoning_gym
>>> puzzles = reasoning_gym.create_dataset("make24", size=10, seed=1, game="countdown")
>>> puzzles.score_answer(puzzles[0]["answer"], puzzles[0])
1.0
"""

from dataclasses import asdict, field, make_dataclass
from typing import Any

from reasoning_gym.dataset import ProceduralDataset
from reasoning_gym.factory import register_dataset

import make24
from make24 import _options
from make24.rewards import Reward

__all__ = ["Make24Config", "Make24Dataset"]

NAME = "make24"
MOST_DRAWN = 20_000
"""The most puzzles that are drawn at a time, since a gym's size may be far more than is used."""

_NOT_FOR_A_GYM = {"seed", "split", "hold_out", "layout", "format", "progress", "quiet"}
_DRAWING = [name for name in _options.Dataset.__annotations__ if name not in _NOT_FOR_A_GYM]
_SCORING = {
    "format_credit": 0.0,
    "nearness_credit": 0.0,
    "strict": False,
    "allow_unary_minus": False,
}
_DEFAULTS: dict[str, Any] = {"seed": None, "size": 500, **dict.fromkeys(_DRAWING), **_SCORING}

Make24Config = make_dataclass(
    "Make24Config",
    [(name, Any, field(default=default)) for name, default in _DEFAULTS.items()],
    namespace={"__doc__": "`seed`, `size`, and the keywords of `make24.dataset` and of `Reward`."},
)
Make24Config.__module__ = __name__


class Make24Dataset(ProceduralDataset):
    """Puzzles in rounds, each of which is a `make24.dataset` with the next seed.

    A round has no puzzle twice, and is as long as the size and the rules allow.
    """

    def __init__(self, config: Any) -> None:
        super().__init__(config=config, seed=config.seed, size=config.size)
        options = asdict(config)
        self._reward: Reward = Reward(**{name: options[name] for name in _SCORING})
        self._drawing: dict[str, Any] = {name: options[name] for name in _DRAWING}
        self._rounds: dict[int, make24.Table] = {0: self._first_round()}

    def _draw(self, size: int, number: int) -> make24.Table:
        # reasoning-gym gives neighbouring seeds to the parts of a mix, so rounds count elsewhere.
        seed = (int(self.seed) + (number << 40)) % 2**64
        rows: make24.Table = make24.dataset(size, seed=seed, quiet=True, **self._drawing)
        return rows

    def _first_round(self) -> make24.Table:
        size = max(1, min(int(self.size), MOST_DRAWN))
        while size > 1:
            try:
                return self._draw(size, 0)
            except make24.Error:
                # The classic game has only 404 puzzles. Any other error is raised for one too.
                size = size * 3 // 4
        return self._draw(1, 0)

    def __getitem__(self, idx: int) -> dict[str, Any]:
        if idx < 0:
            idx = range(self.size)[idx]
        number, place = divmod(int(idx), len(self._rounds[0]))
        if number not in self._rounds:
            self._rounds[number] = self._draw(len(self._rounds[0]), number)
        row = self._rounds[number][place]
        question, rating = row.pop("prompt"), row.pop("difficulty")
        chosen = {name: value for name, value in self._drawing.items() if value is not None}
        return {
            "question": question,
            "answer": row["solution"] or "no solution",
            "metadata": {
                "source_dataset": NAME,
                "source_index": idx,
                **row,
                "rating": rating,
                # In reasoning-gym, this is the settings that the item was made with.
                "difficulty": {"cards": len(row["numbers"])}
                | {k: str(v) for k, v in chosen.items() if k != "cards"},
            },
        }

    def score_answer(self, answer: str | None, entry: dict[str, Any]) -> float:
        """1 for a correct answer under the entry's own rules, and else 0 or the chosen credit."""
        return self._reward.score(answer, entry["metadata"])


register_dataset(NAME, Make24Dataset, Make24Config)
