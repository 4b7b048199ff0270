"""The types that keywords take and results have, and the decorator that spells a function's keywords out."""

import inspect
from collections.abc import Callable, Iterable
from os import PathLike
from typing import Literal, SupportsIndex, TypeAlias, TypeVar

from make24 import _native

Path: TypeAlias = str | PathLike[str]
Whole: TypeAlias = SupportsIndex
Text: TypeAlias = str | float | Whole | Iterable[object]
"""A flag's text, like "1-9,25"; or one number, a range, a list or a dict."""
Words: TypeAlias = str | Iterable[str]
Bounds: TypeAlias = str | float | range | tuple[float | None, float | None]
Progress: TypeAlias = Callable[[int, int | None, str], object]

Verdict: TypeAlias = Literal[
    "no_answer",
    "unclear",
    "unsolvable",
    "missed_solution",
    "illegal_operation",
    "malformed",
    "wrong_cards",
    "division_by_zero",
    "illegal_step",
    "wrong_value",
    "false_step",
    "solved",
]
FoundIn: TypeAlias = Literal["tag", "box", "label", "whole", "prose"]
State: TypeAlias = Literal["open", "won", "lost"]
Tier: TypeAlias = Literal["easy", "medium", "hard", "expert"]
Tag: TypeAlias = Literal[
    "unique",
    "fraction",
    "division",
    "additive",
    "large",
    "branching",
    "power",
    "join",
    "negation",
    "root",
    "factorial",
    "decimal",
]

Function = TypeVar("Function", bound=Callable[..., object])

_KEYWORDS = dict(_native.keywords())


def takes(keywords: type) -> Callable[[Function], Function]:
    """Spells out and explains a function's `**options`, for `help()` and a notebook's completion."""
    meanings = {name: meaning for name, meaning, *_ in _KEYWORDS[keywords.__name__]}

    def spell_out(function: Function) -> Function:
        *own, _ = inspect.signature(function).parameters.values()
        more = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
            for name in meanings
        ]
        bare = [it.replace(annotation=it.empty) for it in own]
        vars(function)["__signature__"] = inspect.Signature(bare + more)
        notes = (f"{name:<18}{meaning}" for name, meaning in meanings.items())
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", *notes])
        return function

    return spell_out
