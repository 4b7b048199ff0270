"""Grades a reply to one row of a set, however a trainer has kept that row."""

import json
import warnings
from collections.abc import Mapping
from typing import Any

from make24 import _native
from make24._native import Error, Notice
from make24._puzzles import Grade

HAND_NAMES = ("numbers", "nums", "hand", "cards")
TARGET_NAMES = ("target", "targets", "goal")
COLUMNS = frozenset({*HAND_NAMES, *TARGET_NAMES, "rules", "reward_model", "extra_info"})
"""In lower case, all that is read of a row."""


def checked(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of some keywords of `grade` that were given. A bad one raises now, not in training."""
    given = {name: value for name, value in options.items() if value is not None}
    _native.grade([1, 1], "", True, {"target": 1} | given)
    return given


def judge(reply: object, row: Mapping[str, Any], options: Mapping[str, Any]) -> Grade | None:
    """Nothing if the reply cannot be graded. Only a bad row raises."""
    columns = _record(row)
    puzzle = _record(_record(columns.get("reward_model")).get("ground_truth")) or columns
    extra = _record(columns.get("extra_info"))
    hand = _first(HAND_NAMES, puzzle)
    if hand is None:
        raise Error(
            "the row has no hand; give it `numbers` and `target`, as columns or in its "
            "`ground_truth`, and keep the trainer from removing unused columns"
        )
    target = _first(TARGET_NAMES, puzzle, columns, extra)
    is_written = isinstance(hand, str) and "=" in hand
    if target is None and not is_written and options.keys().isdisjoint(("target", "game")):
        text = "the rows have no `target`, so it is 24; pass target= to choose it"
        warnings.warn(text, Notice, stacklevel=3)
    # pandas has NaN for a gap.
    rules = next((it["rules"] for it in (columns, extra) if isinstance(it.get("rules"), str)), None)
    own = {"rules": rules, **options} | ({} if target is None else {"target": target})
    try:
        fields = _native.grade(hand, reply, True, own)
    except RuntimeError as fault:
        warnings.warn(f"a reply was not graded, for {fault}", Notice, stacklevel=3)
        return None
    return None if fields is None else Grade(*fields)


def _record(value: object) -> dict[str, Any]:
    """Its members, by their names in lower case. A CSV file holds a nested column as JSON."""
    if value is None:
        return {}
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = json.loads(value)
        except ValueError as cause:
            raise Error(f"{value[:60]!r} is not JSON ({cause}); save the set as JSON") from None
    members = value.items() if hasattr(value, "items") else ()
    return {name.lower(): member for name, member in members if isinstance(name, str)}


def _first(names: tuple[str, ...], *records: Mapping[str, Any]) -> Any:
    for record in records:
        for name in names:
            if name in record:
                if record[name] is None:
                    raise Error(f"the row has no {name}; fill it in")
                return record[name]
    return None
