"""Importing this registers the dataset `make24` and its curriculum with reasoning-gym.

>>> import reasoning_gym
>>> puzzles = reasoning_gym.create_dataset("make24", size=10, seed=1, game="countdown")
>>> puzzles.score_answer(puzzles[0]["answer"], puzzles[0])
1.0
"""

import math
from dataclasses import asdict, field, make_dataclass
from typing import Any, get_args

from reasoning_gym.coaching import BaseCurriculum, ScalarAttributeDefinition
from reasoning_gym.dataset import ProceduralDataset
from reasoning_gym.factory import register_dataset

from make24 import Error, _options
from make24._stream import Stream, check_split
from make24._types import Tier
from make24.rewards import Reward

__all__ = ["Make24Config", "Make24Curriculum", "Make24Dataset"]

NAME = "make24"

_NOT_FOR_A_GYM = {"seed", "split", "hold_out", "layout", "format", "progress", "quiet"}
_DRAWING = [name for name in _options.Dataset.__annotations__ if name not in _NOT_FOR_A_GYM]
_SCORING = {
    "format_credit": 0.0,
    "nearness_credit": 0.0,
    "strict": True,
    "allow_unary_minus": False,
}
_DEFAULTS: dict[str, Any] = {
    "seed": None,
    "size": 500,
    **dict.fromkeys(_DRAWING),
    **_SCORING,
    "split": None,
    "test_share": 0.1,
}
# From five cards to six, and between smaller decks, some tiers' ratings fall.
_LEVELS = [
    ("tier", get_args(Tier), "The band of difficulty"),
    ("cards", (3, 4, 5), "The size of a hand"),
    ("deck", ("1-25", "1-50", "1-99"), "The cards that are dealt from"),
]


def _reward(config: Any) -> Reward:
    return Reward(**{name: getattr(config, name) for name in _SCORING})


def _validate(config: Any) -> None:
    """Raises `make24.Error` for a bad setting. Those of the draw are checked when it starts."""
    if config.size < 1:
        raise Error(f"size: {config.size} is too small; give 1 or more")
    check_split(config.split, config.test_share)
    _reward(config)


Make24Config = make_dataclass(
    "Make24Config",
    [(name, Any, field(default=default)) for name, default in _DEFAULTS.items()],
    namespace={
        "__doc__": """`seed`, `size`, and the keywords of `make24.dataset` and of `Reward`.

        `split` is "train" or "test". A hand is in the same one under every seed, and `test_share`
        of all hands are in "test".
        """,
        "validate": _validate,
    },
)
Make24Config.__module__ = __name__


class Make24Dataset(ProceduralDataset):
    """Puzzles in the seed's order, whatever the size. None recurs until all have been used."""

    def __init__(self, config: Any) -> None:
        super().__init__(config=config, seed=config.seed, size=config.size)
        options = asdict(config)
        self._reward: Reward = _reward(config)
        self._chosen: dict[str, Any] = {
            name: options[name] for name in _DRAWING if options[name] is not None
        }
        is_sorted = config.sort == "difficulty"
        drawing = self._chosen | ({"sort": None} if is_sorted else {})
        self._stream: Stream = Stream(int(self.seed), drawing, config.split, config.test_share)
        self._order: range | list[int] = range(self.size)
        if is_sorted:
            self._order = sorted(self._order, key=self._rating)

    def _rating(self, idx: int) -> float:
        rating = self._stream[idx]["difficulty"]
        return math.inf if rating is None else float(rating)

    def __getitem__(self, idx: int) -> dict[str, Any]:
        row = self._stream[self._order[idx] if idx < self.size else int(idx)]
        question, rating = row.pop("prompt"), row.pop("difficulty")
        return {
            "question": question,
            "answer": row["solution"] or "no solution",
            "metadata": {
                "source_dataset": NAME,
                "source_index": idx if idx >= 0 else self.size + idx,
                **row,
                "rating": rating,
                # In reasoning-gym, this is the settings that the item was made with.
                "difficulty": {"cards": len(row["numbers"])}
                | {k: str(v) for k, v in self._chosen.items() if k != "cards"},
            },
        }

    def score_answer(self, answer: str | None, entry: dict[str, Any]) -> float:
        """1 for a correct answer under the entry's own rules, and else 0 or the chosen credit."""
        return self._reward.score(answer, entry["metadata"])


class Make24Curriculum(BaseCurriculum):
    """Harder tiers, more cards and larger cards, each of which raises the mean rating."""

    def __init__(self) -> None:
        super().__init__(type(self).__name__, Make24Config)
        for name, levels, description in _LEVELS:
            self.attributes[name] = ScalarAttributeDefinition(
                name=name, field_name=name, levels=list(levels), description=description
            )


# It takes a class, though it is annotated as taking an instance.
register_dataset(NAME, Make24Dataset, Make24Config, Make24Curriculum)  # type: ignore[arg-type]
