"""Reward functions for verl and TRL. A reward is 1 for a correct verdict, and else 0.

Each row is graded under its own rules. No reply raises, however odd; a row with no puzzle does.
"""

# verl may load this file by its path, outside the package, so its imports are absolute.
import json
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from make24 import Error, Grade, Notice, _native, _options

__all__ = ["Reward", "compute_score", "trl_reward"]

_OPTIONS = frozenset({"format_credit", "nearness_credit", *_options.Grade.__annotations__})
_HAND_NAMES = ("numbers", "nums", "hand")
_COLUMNS = (*_HAND_NAMES, "target", "rules", "reward_model", "extra_info")


class Reward:
    """A reward with options. It is called as `trl_reward` is, and `score` takes one row.

    A wrong answer that is a well-formed expression gets `format_credit`. If only its value is
    wrong, it also gets `nearness_credit / (1 + distance)`. The other keywords are those of
    `make24.grade`, and a rule among them overrides the row's.

    >>> Reward(format_credit=0.1).score("4 + 6", {"numbers": [4, 6], "target": 24})
    0.1
    """

    __name__ = "make24"
    """TRL logs the reward under this name."""

    def __init__(
        self, *, format_credit: float = 0, nearness_credit: float = 0, **options: Any
    ) -> None:
        if not (
            format_credit >= 0 and nearness_credit >= 0 and format_credit + nearness_credit <= 1
        ):
            raise Error(
                "format_credit and nearness_credit must be 0 or more, and add up to 1 at most"
            )
        self._format_credit: float = float(format_credit)
        self._nearness_credit: float = float(nearness_credit)
        self._options: dict[str, Any] = options

    def __call__(
        self, prompts: object = None, completions: Sequence[object] = (), **columns: Any
    ) -> list[float]:
        wanted = {name: columns[name] for name in _COLUMNS if name in columns}
        for name, column in wanted.items():
            if len(column) != len(completions):
                counts = f"{len(column)} values for {len(completions)} completions"
                raise Error(f"the column {name} has {counts}; give one for each")
        return [
            self.score(_as_chat(completion), {name: column[at] for name, column in wanted.items()})
            for at, completion in enumerate(completions)
        ]

    def score(self, reply: object, row: Mapping[str, Any]) -> float:
        """The reward for one reply to a row of the `plain` or the `verl` layout."""
        hand, options = _puzzle(row)
        try:
            fields = _native.grade(hand, reply, True, options | self._options)
        except RuntimeError as fault:
            warnings.warn(f"a reply gets no reward, for {fault}", Notice, stacklevel=2)
            return 0.0
        if fields is None:
            return 0.0
        grade = Grade(*fields)
        if grade.correct:
            return 1.0
        form = 0.0 if grade.expression is None else self._format_credit
        return (
            form if grade.distance is None else form + self._nearness_credit / (1 + grade.distance)
        )

    def __repr__(self) -> str:
        credits = {"format_credit": self._format_credit, "nearness_credit": self._nearness_credit}
        chosen = {name: credit for name, credit in credits.items() if credit} | self._options
        return f"Reward({', '.join(f'{name}={value!r}' for name, value in chosen.items())})"


def _record(value: object) -> Mapping[str, Any]:
    """A nested column's value. A CSV file holds it as JSON."""
    if isinstance(value, str) and value.startswith("{"):
        value = json.loads(value)
    return value if isinstance(value, Mapping) else {}


def _puzzle(row: Mapping[str, Any]) -> tuple[object, dict[str, Any]]:
    """A row's hand, and its target and rules as keywords."""
    nested = row.get("reward_model")
    puzzle = row if nested is None else _record(_record(nested).get("ground_truth")) or row
    rules = row.get("rules") or _record(row.get("extra_info")).get("rules")
    for name in _HAND_NAMES:
        if puzzle.get(name) is None:
            continue
        if "target" in puzzle and puzzle["target"] is None:
            raise Error("the row has no target; fill it in")
        return puzzle[name], {"target": puzzle.get("target"), "rules": rules}
    raise Error(
        "the row has no hand; give it `numbers` and `target`, as columns or in its `ground_truth`, "
        "and keep the trainer from removing unused columns"
    )


def _as_chat(completion: object) -> object:
    """A completion's messages are turns, and without their prompt could be taken for samples."""
    if isinstance(completion, list) and len(completion) > 1 and isinstance(completion[0], Mapping):
        return [{"role": "user"}, *completion] if "role" in completion[0] else completion
    return completion


_PLAIN = Reward()


def compute_score(
    data_source: object,
    solution_str: object,
    ground_truth: object,
    extra_info: object = None,
    **kwargs: Any,
) -> float:
    """verl's reward for one reply to a row of the `verl` layout.

    The rules are those in `extra_info`, or else the classic ones. The keywords of `Reward` may
    come as verl's `reward_kwargs`, and any others are verl's own.

    >>> compute_score("make24", "<answer>4 * 6</answer>", {"numbers": [6, 4], "target": 24})
    1.0
    """
    options = {name: value for name, value in kwargs.items() if name in _OPTIONS}
    row = {"reward_model": {"ground_truth": ground_truth}, "extra_info": extra_info}
    return (Reward(**options) if options else _PLAIN).score(solution_str, row)


def trl_reward(prompts: object, completions: Sequence[object], **columns: Any) -> list[float]:
    """TRL's rewards for a batch, whose columns are those of the `plain` or the `verl` layout.

    A completion is text or a list of messages. For options, give TRL a `Reward` instead.

    >>> trl_reward(["", ""], ["4 * 6", "4 + 6"], numbers=[[4, 6]] * 2, target=[24, 24])
    [1.0, 0.0]
    """
    return _PLAIN(prompts, completions, **columns)
