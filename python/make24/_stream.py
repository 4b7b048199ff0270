"""An endless sequence of a game's puzzles, which depends on the seed and not on how many are read."""

import hashlib
import random
import re
from collections.abc import Iterator, Mapping
from typing import Any

from make24._jobs import dataset
from make24._native import Error
from make24._table import Table

FIRST_DRAW = 8
GROWTH = 4
MOST_DRAWN = 2**21


def check_split(split: object, test_share: float) -> None:
    if split not in (None, "train", "test"):
        raise Error(f'split: there is no {split!r}; choose "train" or "test"')
    if not 0 < test_share < 1:
        raise Error(f"test_share: {test_share} is no share; give one between 0 and 1")


class Stream:
    """Ever larger sets are drawn with one seed, and each adds the puzzles that are new.

    Once there are no more, those that were found recur, each time in a new order.
    """

    def __init__(
        self,
        seed: int,
        drawing: Mapping[str, Any],
        split: str | None,
        test_share: float,
        first_draw: int = FIRST_DRAW,
    ) -> None:
        check_split(split, test_share)
        self._first_draw: int = first_draw
        self._seed: int = seed % 2**64
        # An iterator would be empty after the first draw.
        self._drawing: Mapping[str, Any] = {
            name: list(it) if isinstance(it, Iterator) else it for name, it in drawing.items()
        }
        self._split: str | None = split
        self._test_share: float = test_share
        self._seen: set[str] = set()
        self._rows: list[tuple[Table, int]] = []
        self._next_draw: int | None = first_draw
        self._pass: tuple[int, list[int]] = (0, [])
        self._reach(0)
        if not self._rows:
            raise Error(f"no puzzle is in the split {split}; change test_share, or widen the game")

    def with_seed(self, seed: int) -> "Stream":
        return Stream(seed, self._drawing, self._split, self._test_share, self._first_draw)

    def __getitem__(self, index: int) -> dict[str, Any]:
        self._reach(index)
        number, place = divmod(index, len(self._rows))
        if number > 0:
            if self._pass[0] != number:
                shuffler = random.Random(f"{self._seed} {number}")
                self._pass = (
                    number,
                    sorted(range(len(self._rows)), key=lambda _: shuffler.random()),
                )
            place = self._pass[1][place]
        table, row = self._rows[place]
        return table[row]

    def _reach(self, index: int) -> None:
        while index >= len(self._rows) and (size := self._next_draw):
            try:
                self._add(dataset(size, seed=self._seed, quiet=True, **self._drawing))
                self._next_draw = size * GROWTH if size < MOST_DRAWN else None
            except Error as shortage:
                # Only a small game is searched to its end, and says exactly how many puzzles it has.
                # The rare puzzles of a large one end with those already found.
                if re.search(r"exactly [1-9]", str(shortage)):
                    self._add(dataset("all", seed=self._seed, quiet=True, **self._drawing))
                elif not self._rows:
                    raise
                self._next_draw = None

    def _add(self, table: Table) -> None:
        ids, hands = table["id"], table["numbers"]
        # Relative tiers take up to a second to place, so later draws are told them.
        if len(set(map(len, hands))) == 1 and (scale := table["tier_scale"][0]):
            self._drawing = {**self._drawing, "tiers": scale.rpartition(" ")[2]}
        new = [row for row, it in enumerate(ids) if it not in self._seen and self._fits(hands[row])]
        self._seen.update(ids[row] for row in new)
        self._rows.extend((table, row) for row in new)

    def _fits(self, hand: list[int]) -> bool:
        if self._split is None:
            return True
        digest = hashlib.sha256(" ".join(map(str, sorted(hand))).encode()).digest()
        is_test = int.from_bytes(digest[:8], "big") < self._test_share * 2**64
        return is_test == (self._split == "test")
