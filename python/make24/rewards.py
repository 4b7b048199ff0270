"""Reward functions for verl and TRL. A reward is 1 for a correct verdict, and else 0.

Each row is graded under its own rules, and strictly: the answer must be in a tag or a box, or be
the whole reply. No reply raises, however odd; a row with a bad puzzle does.
"""

# verl may load this file by its path, outside the package, so its imports are absolute.
import difflib
import warnings
from collections.abc import Iterable, Mapping, Sized
from typing import Any

from make24 import Error, Notice, _options, _rows

__all__ = ["Reward", "compute_score", "trl_reward"]

_OPTIONS = frozenset({"format_credit", "nearness_credit", *_options.Grade.__annotations__})
_IGNORED: set[str] = set()
_ON_THE_CARDS = frozenset({"division_by_zero", "illegal_step", "wrong_value", "false_step"})


class Reward:
    """A reward with options. It is called as `trl_reward` is, and `score` takes one row.

    A wrong answer that is a marked expression on the dealt cards gets `format_credit`. If only its
    value is wrong, it also gets `nearness_credit / (1 + distance)`. The other keywords are those of
    `make24.grade`, but `strict` is on. A rule overrides the row's; `target` is for rows with none.

    >>> Reward(format_credit=0.1).score("4 + 6", {"numbers": [4, 6], "target": 24})
    0.1
    """

    __name__ = "make24"
    """TRL logs the reward under this name."""

    def __init__(
        self, *, format_credit: float = 0, nearness_credit: float = 0, **options: Any
    ) -> None:
        form, nearness = float(format_credit or 0), float(nearness_credit or 0)
        if not (form >= 0 and nearness >= 0 and form + nearness <= 1):
            raise Error("format_credit and nearness_credit are 0 or more, and add up to 1 at most")
        self._format_credit: float = form
        self._nearness_credit: float = nearness
        self._options: dict[str, Any] = _rows.checked(options)

    def __call__(
        self, prompts: object = None, completions: Iterable[object] = (), **columns: Any
    ) -> list[float | None]:
        completions = list(completions)
        lists: dict[str, list[Any]] = {}
        options: dict[str, Any] = {}
        for name, value in columns.items():
            is_list = isinstance(value, Sized) and not isinstance(value, str | Mapping)
            if is_list and len(value) == len(completions):
                if name != "completion_ids":
                    lists[name] = list(value)
            elif _is_option(name):
                options[name] = value
            elif is_list:
                counts = f"{len(value)} values for {len(completions)} completions"
                raise Error(f"the column {name} has {counts}; give one for each")
        reward = Reward(**self._keywords() | options) if options else self
        rewards: list[float | None] = []
        for at, completion in enumerate(completions):
            try:
                row = {name: column[at] for name, column in lists.items()}
                rewards.append(reward.score(_as_chat(completion), row))
            except _rows.NoPuzzle as lack:
                rewards.append(None)
                if at + 1 == len(completions) == rewards.count(None):
                    warnings.warn(f"a whole batch has no reward: {lack}", Notice, stacklevel=2)
        return rewards

    def score(self, reply: object, row: Mapping[str, Any]) -> float:
        """The reward for one reply to a row of the `plain` or the `verl` layout."""
        grade = _rows.judge(reply, row, self._options)
        if grade is None:
            return 0.0
        if grade.correct:
            return 1.0
        is_marked = grade.found != "prose" and not (grade.expression or "0").isdigit()
        form = self._format_credit if is_marked and grade.verdict in _ON_THE_CARDS else 0.0
        return (
            form if grade.distance is None else form + self._nearness_credit / (1 + grade.distance)
        )

    def _keywords(self) -> dict[str, Any]:
        credits = {"format_credit": self._format_credit, "nearness_credit": self._nearness_credit}
        return {name: credit for name, credit in credits.items() if credit} | self._options

    def __repr__(self) -> str:
        return f"Reward({', '.join(f'{name}={it!r}' for name, it in self._keywords().items())})"


def _is_option(name: str) -> bool:
    """Trainers pass keywords of their own too, so only one that looks like a slip is remarked on."""
    if name not in _OPTIONS and name not in _IGNORED:
        _IGNORED.add(name)
        for alike in difflib.get_close_matches(name, _OPTIONS, n=1, cutoff=0.8):
            warnings.warn(f"{name} is ignored; did you mean {alike}?", Notice, stacklevel=1)
    return name in _OPTIONS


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

    The rules are those in `ground_truth` or `extra_info`. With none, they are the classic ones,
    unless the `data_source` is make24. The keywords of `Reward` may come as verl's `reward_kwargs`.

    >>> compute_score("mine", "<answer>4 * 6</answer>", {"numbers": [6, 4], "target": 24})
    1.0
    """
    options = {name: value for name, value in kwargs.items() if _is_option(name)}
    row = {
        "data_source": data_source,
        "reward_model": {"ground_truth": ground_truth},
        "extra_info": extra_info,
    }
    return (Reward(**options) if options else _PLAIN).score(solution_str, row)


def trl_reward(
    prompts: object, completions: Iterable[object], **columns: Any
) -> list[float | None]:
    """TRL's rewards for a batch, whose columns are those of the `plain` or the `verl` layout.

    A completion is text or a list of messages. A row with no puzzle, as of another task, gets
    `None`. A keyword of `Reward` with one value for the whole batch is that option.

    >>> trl_reward(["", ""], ["4 * 6", "4 + 6"], numbers=[[4, 6]] * 2, target=[24, 24])
    [1.0, 0.0]
    """
    return _PLAIN(prompts, completions, **columns)
