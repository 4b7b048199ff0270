"""The speed of the Python package, beside reasoning-gym's Countdown scorer and the program.

Install a release wheel with pyarrow and reasoning-gym, and run: python benches/package.py PROGRAM
"""

import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import make24
import pyarrow
import reasoning_gym
from make24.rewards import compute_score

ROUNDS = 7


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def paired(*works: Callable[[], object]) -> list[list[float]]:
    """The times of each piece of work, which take turns."""
    rounds = [[seconds(work) for work in works] for _ in range(ROUNDS)]
    return [list(times) for times in zip(*rounds, strict=True)]


def ratio(top: Sequence[float], bottom: Sequence[float]) -> float:
    return statistics.median(a / b for a, b in zip(top, bottom, strict=True))


def calls() -> None:
    gym = reasoning_gym.create_dataset("countdown", size=300, seed=1)
    entries = [(it["answer"], it["metadata"], it) for it in gym]
    # Some of the gym's own answers start with a minus.
    signs: dict[str, Any] = {"allow_unary_minus": True}
    hands = [list(hand) for hand in itertools.combinations_with_replacement(range(1, 14), 4)]
    rows = make24.dataset("all", game="poker", layout="verl").to_list()
    replies = [f"So the answer is <answer>{row['extra_info']['solution']}</answer>" for row in rows]
    cases = [
        (reply, row["reward_model"]["ground_truth"], row["extra_info"])
        for reply, row in zip(replies, rows, strict=True)
    ]

    def theirs() -> None:
        assert all(gym.score_answer(answer, entry) == 1 for answer, _, entry in entries)

    def same_answers() -> None:
        for answer, it, _ in entries:
            assert make24.grade(it["numbers"], answer, target=it["target"], **signs).correct

    def short_replies() -> None:
        assert all(make24.grade(it["numbers"], reply).correct for reply, it, _ in cases)

    def rewards() -> None:
        assert all(compute_score("make24", *case) == 1 for case in cases)

    def verdicts() -> None:
        assert sum(map(make24.is_solvable, hands)) == 1362

    def solutions() -> None:
        assert sum(make24.solve(hand).solvable for hand in hands) == 1362

    works: list[tuple[str, Callable[[], None], int]] = [
        ("reasoning-gym's Countdown scorer, on its own answers", theirs, len(entries)),
        ("`grade`, on the same answers", same_answers, len(entries)),
        ("`grade`, on a short reply to each poker hand", short_replies, len(cases)),
        ("`compute_score`, on those replies", rewards, len(cases)),
        ("`is_solvable`, on each poker hand", verdicts, len(hands)),
        ("`solve`, on each poker hand", solutions, len(hands)),
    ]
    times = paired(*(work for _, work, _ in works))
    each = [[it / count for it in own] for own, (*_, count) in zip(times, works, strict=True)]
    print("| call | time | the scorer's time over it |\n|---|--:|--:|")
    for (name, *_), own in zip(works, each, strict=True):
        print(f"| {name} | {statistics.median(own) * 1e6:.1f} µs | {ratio(each[0], own):.0f} |")


def steps() -> None:
    """Each game is played to its end by its hints, which are found beforehand."""
    print("\n| cards | `Game.play` | `hint` at the start | `moves` |\n|--:|--:|--:|--:|")
    for cards in (4, 20):
        hands = make24.dataset(300, deck="1-13", cards=cards, quiet=True)["numbers"]
        games = [make24.Game(hand) for hand in hands]
        scripts = [[game.play(hint) for hint in iter(game.hint, None)] for game in games]

        def play(games: list[make24.Game] = games, scripts: list[list[str]] = scripts) -> None:
            for game, script in zip(games, scripts, strict=True):
                for step in script:
                    game.play(step)

        def undo(games: list[make24.Game] = games) -> None:
            for game in games:
                assert game.won
                while game.undo():
                    pass

        def hint(hands: list[list[int]] = hands) -> None:
            assert all(make24.Game(hand).hint() for hand in hands)

        def moves(hands: list[list[int]] = hands) -> None:
            assert all(make24.moves(hand)[0] for hand in hands if len(hand) <= 8)

        _, plays, hints, lists = map(statistics.median, paired(undo, play, hint, moves))
        each = [plays / sum(map(len, scripts)), hints / len(hands), lists / len(hands)]
        cells = [f"{time * 1e6:.1f} µs" for time in each[: 3 if cards <= 8 else 2]]
        print(f"| {cards} | {' | '.join(cells)} |")


def tables(program: str, folder: Path) -> None:
    drawn = make24.dataset(200_000, deck="1-100", targets="10-100", quiet=True)
    rows = [
        {"hand": it["numbers"], "target": it["target"], "reply": it["solution"]} for it in drawn
    ]
    path, arrow = folder / "replies.jsonl", pyarrow.Table.from_pylist(rows)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    del drawn, rows
    census: dict[str, Any] = {"deck": "1-100", "quiet": True}
    jobs: list[tuple[str, Callable[[], make24.Table], int]] = [
        ("census --deck 1-100", lambda: make24.census(**census), 4_421_275),
        (
            "census --deck 1-100 --no-solutions",
            lambda: make24.census(no_solutions=True, **census),
            4_421_275,
        ),
        ("analyze replies.jsonl", lambda: make24.analyze(arrow, quiet=True), 200_000),
        ("grade replies.jsonl", lambda: make24.grade_batch(arrow, quiet=True), 200_000),
    ]
    print("\n| job | the program | to `pyarrow.table` | ratio |\n|---|--:|--:|--:|")
    for command, job, count in jobs:
        # A new place each time, so that the program has no earlier files to remove.
        places = (f"{command.split()[0]}-{len(command)}-{turn}" for turn in itertools.count())

        def written(command: str = command, places: Any = places) -> None:
            arguments = [program, *command.split(), "--out", next(places)]
            subprocess.run(arguments, cwd=folder, check=True, capture_output=True)

        def kept(job: Callable[[], make24.Table] = job, count: int = count) -> None:
            assert pyarrow.table(job()).num_rows == count

        theirs, ours = paired(written, kept)
        medians = " | ".join(f"{statistics.median(times):.2f} s" for times in (theirs, ours))
        print(f"| `{command}` | {medians} | {ratio(ours, theirs):.2f} |")


if __name__ == "__main__":
    calls()
    steps()
    with tempfile.TemporaryDirectory() as temporary:
        tables(str(Path(sys.argv[1]).resolve()), Path(temporary))
