"""A task and a scorer for Inspect, which finds them as `make24/puzzles` and `make24/grader`.

inspect eval make24/puzzles -T game=countdown -T size=200 --model PROVIDER/MODEL
"""

import re
from dataclasses import asdict
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState, generate

import make24
from make24 import _rows

__all__ = ["grader", "puzzles"]


@scorer(metrics=[accuracy(), stderr()])
def grader(strict: bool = True, allow_unary_minus: bool = False) -> Scorer:
    """Grades the model's final text against the sample's `numbers`, `target` and any `rules`."""

    options = _rows.checked({"strict": strict, "allow_unary_minus": allow_unary_minus})

    async def score(state: TaskState, target: Target) -> Score:
        grade = _rows.judge(state.output.completion, state.metadata, options)
        if grade is None:
            return Score(value=INCORRECT, explanation="The reply cannot be graded as one answer.")
        return Score(
            value=CORRECT if grade.correct else INCORRECT,
            answer=grade.expression,
            explanation=grade.reason,
            metadata=asdict(grade),
        )

    return score


@task
def puzzles(
    size: Any = 100, strict: bool = True, allow_unary_minus: bool = False, **options: Any
) -> Task:
    """Puzzles drawn by `make24.dataset`, whose keywords it takes, with one reply to each."""
    if options.get("layout", "plain") != "plain" or "out" in options:
        raise make24.Error("a task draws plain rows and writes none; leave out layout and out")
    if isinstance(holding := options.get("holding"), list):
        # Inspect's command line cuts a value at its commas, and `2:25,50` is one condition.
        options["holding"] = re.split(r",(?=[^,]*:)", ",".join(map(str, holding)))
    samples = [
        Sample(
            input=row.pop("prompt"),
            target=row["solution"] or "no solution",
            id=row["id"],
            metadata=row,
        )
        for row in make24.dataset(size, **options)
    ]
    return Task(
        dataset=MemoryDataset(samples, name="make24"),
        solver=generate(),
        scorer=grader(strict, allow_unary_minus),
    )
