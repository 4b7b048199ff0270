"""The `Literal` types list exactly the library's words."""

from typing import get_args

import make24
import pytest
from make24._types import FoundIn, Tag, Tier, Verdict


@pytest.mark.parametrize(("keyword", "words"), [("tier", Tier), ("tag", Tag)])
def test_tiers_and_tags_are_those_that_a_filter_takes(keyword, words):
    with pytest.raises(make24.Error, match=f"one of: {', '.join(get_args(words))}$"):
        make24.dataset(1, **{keyword: "?"})


def test_verdicts_and_places_are_those_that_a_summary_counts():
    summary = make24.grade_batch([{"hand": "4 6", "reply": "4 * 6"}]).summary
    counts = {name for name, value in summary.items() if isinstance(value, int)}
    totals = {"rows", "unreadable", "undecided", "correct", "puzzles", "puzzles_solved"}
    places = {f"found_{place}" for place in get_args(FoundIn)}
    assert counts - totals == {*get_args(Verdict), *places}
