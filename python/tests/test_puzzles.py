"""The functions on one puzzle agree with the program, and take Python's values."""

import dataclasses
import itertools
import json
import pickle
import random
import shlex
from fractions import Fraction

import make24
import numpy
import pytest
from conftest import FIXTURES, json_rows, program

PUZZLES = [
    ("3 3 8 8", {}),
    ("1 1 1 1", {}),
    ("2 4 8 10", {"limit": 2, "explain": True}),
    ("8/3 3 8", {}),
    ("-2 -12", {"explain": True}),
    ("K Q J A = 31", {"faces_ten": True}),
    ("1158", {"digits": True, "game": "make10-ordered", "unary": "neg"}),
    ("25 50 75 100 3 6", {"game": "countdown", "target": 952}),
    ("4 4 4 4", {"game": "four-fours", "target": 19}),
    ("4 4 4 4", {"game": "four-fours", "target": 43, "no_join": True}),
    ("1 2 3 4", {"ops": "+^", "join": True, "order": "fixed", "target": 93}),
    ("3 3 8 8", {"steps": "whole", "use": "any", "tiers": "1,2,3", "model": "human-1"}),
    ("1 3 4 6", {"tiers": "relative", "deck": "1-6"}),
    ("5 5 7", {"target": 0}),
    ("2/1 4 0", {"join": True}),
    ("1 2 3 4 5 6 7 8 9 10 11 12", {"target": 777}),
]


@pytest.mark.parametrize(("hand", "options"), PUZZLES)
def test_solve_gives_what_the_program_prints(hand, options):
    printed = json.loads(program(f"solve {hand} --json", **options))
    assert make24.solve(hand, json=True, **options) == printed
    solved = make24.solve(hand, **options)
    assert solved.solutions == printed["expressions"]
    assert solved.count == (printed["solutions"] or int(printed["solvable"]))
    for name in ("hand", "target", "solvable", "difficulty", "tier", "tags"):
        assert getattr(solved, name) == printed[name]
    assert solved.fewest_cards == printed.get("fewest_cards")
    assert solved.explanation == printed.get("explanation", [])
    assert solved.steps == make24.solve(hand, json=True, **options | {"explain": True})["steps"]
    rules = {k: v for k, v in options.items() if k not in ("limit", "explain", "tiers", "model")}
    assert make24.is_solvable(hand, **rules) is bool(solved) is printed["solvable"]
    if len(solved.hand) <= 8:
        listed = json.loads(program(f"moves {hand} --json", **rules))
        assert make24.moves(hand, json=True, **rules) == listed
        assert [(it.step, " ".join(it.left), it.wins) for it in make24.moves(hand, **rules)] == [
            (it["step"], it.get("position", " ".join(it["left"])), it["wins"]) for it in listed
        ]


def reachable(numbers):
    if len(numbers) == 1:
        yield numbers[0]
    for i, j in itertools.permutations(range(len(numbers)), 2):
        a, b, rest = numbers[i], numbers[j], [x for k, x in enumerate(numbers) if k not in (i, j)]
        for value in [a + b, a - b, a * b] + ([a / b] if b else []):
            yield from reachable([value, *rest])


def test_verdicts_are_those_of_plain_search():
    rng = random.Random(24)
    for _ in range(60):
        numbers = [
            Fraction(rng.randint(-3, 13), rng.choice([1, 1, 1, 3]))
            for _ in range(rng.randint(1, 4))
        ]
        made = set(reachable(numbers))
        for target in range(30):
            assert make24.is_solvable(numbers, target=target) == (target in made), (numbers, target)


def test_what_a_move_leaves_can_be_asked_about():
    # The 2 that 1 + 1 gives may not be joined to the 4.
    rules = {"ops": "+", "join": True}
    steps = make24.moves([1, 1, 4], **rules)
    assert make24.is_solvable([2, 4], **rules)
    assert [make24.is_solvable(it.left, **rules) for it in steps] == [False] * len(steps) != []


@pytest.mark.parametrize("file", ["answers.jsonl", "replies.jsonl", "readings.jsonl"])
def test_the_known_replies_get_their_verdicts(file):
    for case in json_rows((FIXTURES / file).read_text()):
        options, words = {}, shlex.split(case["flags"])
        for word, following in itertools.pairwise([*words, "--"]):
            if word.startswith("--"):
                options[word[2:].replace("-", "_")] = following.startswith("--") or following
        grade = make24.grade(case["hand"], case["answer"], target=case["target"], **options)
        assert grade.verdict == case["expected"], case


@pytest.mark.parametrize(
    "answer",
    [
        "8 / 3 = 8/3\n3 + 8/3 = 1/3\n8 * 1/3 = 24",
        "8 * 3 + 8 / 3",
        '{"expression": "8 / (3 - 8 / 3)"}',
        "There is no solution.",
    ],
)
def test_grade_has_the_programs_columns(answer):
    checks = {"check_steps": True, "rank": True}
    row = json.loads(program("grade", hand="3 3 8 8", answer=answer, format="jsonl", **checks))
    grade = dataclasses.asdict(make24.grade([3, 3, 8, 8], answer, **checks))
    assert grade == {name: row[name] for name in grade}


def test_only_the_final_text_of_a_message_is_graded():
    right, wrong = "8 / (3 - 8 / 3)", "8 + 8 + 3 + 3"

    class Response:
        def model_dump(self):
            return {"choices": [{"message": {"role": "assistant", "content": right}}]}

    chat = [{"role": "user", "content": right}, {"role": "assistant", "content": wrong}]
    thinking = {"role": "assistant", "reasoning_content": right, "content": None}
    replies = [Response(), right.encode(), numpy.str_(right), chat, thinking, None, float("nan")]
    verdicts = [make24.grade([3, 3, 8, 8], reply).verdict for reply in replies]
    assert verdicts == ["solved"] * 3 + ["wrong_value"] + ["no_answer"] * 3
    with pytest.raises(make24.Error, match="grade_batch.*2 replies"):
        make24.grade([3, 3, 8, 8], [right, wrong])


@pytest.mark.parametrize(
    "hand",
    [
        (8, 3, 8, 3),
        "[3, 3, 8, 8]",
        ["3", 3.0, Fraction(8), numpy.uint8(8)],
        numpy.array([3, 3, 8, 8]),
        numpy.array([3, 3, 8, 8], dtype="float32"),
    ],
)
def test_a_hand_may_be_written_in_many_ways(hand):
    assert make24.solve(hand, target=numpy.int64(24)) == make24.solve([3, 3, 8, 8])
    assert make24.grade(hand, "8 / (3 - 8 / 3)", target=24.0).correct


def test_a_rows_rules_hold_unless_overridden():
    for rules in ("--ops +-*/ --steps whole --use all", "'--steps whole"):
        assert not make24.is_solvable([3, 3, 8, 8], rules=rules)
        assert make24.is_solvable([3, 3, 8, 8], rules=rules, steps="rational")


@pytest.mark.parametrize(
    ("hand", "options", "message"),
    [
        (None, {}, "None is no hand"),
        ([], {}, "empty"),
        (b"3 3 8 8", {}, "no hand"),
        ({3: 2, 8: 2}, {}, "no hand"),
        ({3, 8}, {}, "no hand"),
        (frozenset({3, 8}), {}, "no hand"),
        (bytearray(b"3388"), {}, "no hand"),
        ([3, 3, 8, None], {}, "no hand"),
        ([3, 3, "8, 8"], {}, "no hand"),
        ([[3, 3], [8, 8]], {}, "no hand"),
        ([3, 3, 8, True], {}, "True"),
        ([3, 3, 8, 8 / 3], {}, "no exact number"),
        ([3, 3, 8, 10**50], {}, "no exact number"),
        (4187, {}, "digits=True"),
        ([1] * 101, {}, "at most 100"),
        (itertools.count(), {}, "give fewer"),
        ([4, 6], {"target": -1}, "target: -1"),
        ([4, 6], {"target": True}, "target: True"),
        ([4, 6], {"target": 2.5}, "target: 2.5"),
        ([4, 6], {"target": 2**32 + 24}, "too large"),
        ("4 6 = 10", {"target": 24}, "one target"),
        ([4, 6], {"game": "countdown"}, "target=N"),
        ([4, 6], {"game": "chess"}, "no game 'chess'"),
        ([4, 6], {"steps": "any"}, "steps: .*rational, whole"),
        ([4, 6], {"join": "no"}, "True or False"),
        ([4, 6], {"join": True, "no_join": True}, "cannot go with"),
        ([4, 6], {"rules": "--colour red"}, "is no rule"),
        ([4] * 6, {"ops": "+^", "tiers": "relative"}, "tiers= cannot go with"),
        ([4, 6], {"memory": 2**28}, "MiB"),
        ([4, 6], {"threads": 0}, "1 to 1024"),
    ],
)
def test_bad_input_is_an_error_that_names_its_cause(hand, options, message):
    with pytest.raises(make24.Error, match=message) as caught:
        make24.solve(hand, **options)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), ValueError)


@pytest.mark.filterwarnings("ignore:tiers for")
def test_whether_a_hand_is_checked_does_not_depend_on_earlier_calls():
    hand, options = [1, 2, 3, 4, 5], {"tiers": "relative", "deck": "1-5"}
    for _ in range(2):
        assert make24.solve(hand, **options).solvable
        with pytest.raises(make24.Error, match="not a hand of cards=4"):
            make24.solve(hand, cards=4, **options)


def test_an_unknown_keyword_is_refused():
    with pytest.raises(TypeError, match="'targt'. Did you mean 'target'"):
        make24.is_solvable([4, 6], targt=10)
    with pytest.raises(TypeError, match="'model'"):
        make24.is_solvable([4, 6], model=None)


def test_a_model_is_only_for_ranks():
    ranks = [
        make24.grade([2, 4, 6, 8], "8 / 4 * 2 * 6", rank=True, model=model).rank
        for model in ["human-1", "human-2"]
    ]
    assert ranks == [1, 1]
    with pytest.raises(make24.Error, match="rank=True"):
        make24.grade([4, 6], "4 * 6", model="human-1")


def test_results_pickle_and_print():
    results = [make24.solve("1 2 3 4 5"), make24.moves([4, 6])[0], make24.grade([4, 6], "4 + 6")]
    assert pickle.loads(pickle.dumps(results)) == results
    assert [bool(it) for it in results] == [True, True, False]
    assert "and 44 more]" in repr(results[0])
    assert repr(results[2]).startswith(
        "Grade(correct=False, verdict='wrong_value', expression='4 + 6'"
    )
