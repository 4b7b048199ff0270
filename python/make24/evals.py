"""A task and a scorer for Inspect, which finds them as `make24/puzzles` and `make24/grader`.

inspect eval make24/puzzles -T game=countdown -T size=200 --model PROVIDER/MODEL
"""

from dataclasses import asdict
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState, generate

import make24
from make24 import _native

__all__ = ["grader", "puzzles"]


@scorer(metrics=[accuracy(), stderr()])
def grader(strict: bool = False, allow_unary_minus: bool = False) -> Scorer:
    """Grades the model's final text against the sample's `numbers`, `target` and any `rules`."""

    async def score(state: TaskState, target: Target) -> Score:
        row = state.metadata
        if not {"numbers", "target"} <= row.keys():
            raise make24.Error(
                "the sample has no puzzle; put `numbers` and `target` in its metadata"
            )
        options = {
            "target": row["target"],
            "rules": row.get("rules"),
            "strict": strict,
            "allow_unary_minus": allow_unary_minus,
        }
        fields = _native.grade(row["numbers"], state.output.completion, True, options)
        if fields is None:
            return Score(value=INCORRECT, explanation="The reply cannot be graded as one answer.")
        grade = make24.Grade(*fields)
        return Score(
            value=CORRECT if grade.correct else INCORRECT,
            answer=grade.expression,
            explanation=grade.reason,
            metadata=asdict(grade),
        )

    return score


@task
def puzzles(
    size: Any = 100, strict: bool = False, allow_unary_minus: bool = False, **options: Any
) -> Task:
    """Puzzles drawn by `make24.dataset`, whose keywords it takes, with one reply to each."""
    if options.get("layout", "plain") != "plain" or "out" in options:
        raise make24.Error("a task draws plain rows and writes none; leave out layout and out")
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
