"""Grades a reply to one row of a set, however a trainer has kept that row."""

import warnings
from collections.abc import Mapping
from typing import Any

from make24 import _native
from make24._native import Error, Notice
from make24._puzzles import Grade


class NoPuzzle(Error):
    """The row has no hand."""


def checked(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of some keywords of `grade` that were given, with `strict` on unless it is turned off.

    A bad one raises now, not in training.
    """
    given = {name: value for name, value in options.items() if value is not None}
    _native.grade([1, 1], "", {"target": 1} | given)
    return {"strict": True} | given


def judge(reply: object, row: Mapping[str, Any], options: Mapping[str, Any]) -> Grade | None:
    """Nothing if the reply cannot be graded. Only a bad row raises."""
    try:
        judged = _native.grade_row(row, reply, options)
    except RuntimeError as fault:
        warnings.warn(f"a reply was not graded, for {fault}", Notice, stacklevel=3)
        return None
    if judged is None:
        raise NoPuzzle(
            "the row has no hand; give it `numbers` and `target`, as columns or in its "
            "`ground_truth`, and keep the trainer from removing unused columns"
        )
    has_target, fields = judged
    if not has_target and options.keys().isdisjoint(("target", "game")):
        text = "the rows have no `target`, so it is 24; pass target= to choose it"
        warnings.warn(text, Notice, stacklevel=3)
    return None if fields is None else Grade(*fields)
