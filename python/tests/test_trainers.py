"""The rewards, called as the trainers call them; and the real reasoning-gym and Inspect."""

import importlib
import importlib.util
import itertools
import json
import pickle
import random
import re
import statistics
import subprocess
import sys
from pathlib import Path

import datasets
import inspect_ai
import make24
import make24.evals
import make24.gym
import numpy
import pandas
import pytest
import reasoning_gym
from conftest import csv_rows, json_rows, program
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from make24.rewards import Reward, compute_score, trl_reward
from reasoning_gym.coaching import (
    CurriculumAttributeConfig,
    CurriculumExperiment,
    CurriculumExperimentConfig,
)
from reasoning_gym.composite import DatasetSpec
from reasoning_gym.factory import create_curriculum

GAMES = [
    {"game": "countdown", "unsolvable": 0.2},
    {"steps": "whole", "ops": "+-*", "targets": "10-30"},
    {"game": "make10-ordered", "unary": "neg", "join": True, "unsolvable": 0.2},
]
PUZZLE = {"numbers": [3, 3, 8, 8], "target": 24}
RIGHT = "8 / (3 - 8 / 3)"


def replies(solutions):
    """Right answers, other rows' answers and claims, in turn."""
    texts = [it or "no solution" for it in solutions]
    return [
        f"<answer>{(texts[at], texts[at - 1], 'no solution')[at % 3]}</answer>"
        for at in range(len(texts))
    ]


def programs_rewards(rows, answers):
    lines = (json.dumps(row | {"reply": answer}) for row, answer in zip(rows, answers, strict=True))
    Path("replies.jsonl").write_text("\n".join(lines))
    graded = json_rows(program("grade replies.jsonl --answer-column reply --format jsonl"))
    rewards = [float(row["correct"]) for row in graded]
    assert 0 < sum(rewards) < len(rewards)
    return rewards


@pytest.mark.parametrize("options", GAMES)
def test_rewards_agree_with_the_program_in_every_layout_and_format(options):
    for layout in ("plain", "verl"):
        program(
            "dataset --size 30 --format jsonl,parquet,csv", layout=layout, out=layout, **options
        )
    rows = json_rows(Path("plain/train.jsonl").read_text())
    answers = replies(row["solution"] for row in rows)
    expected = programs_rewards(rows, answers)

    # pandas gives numpy values, and a CSV file only text.
    stored = pandas.read_parquet("verl/train.parquet").to_dict("records")
    cases = [
        (it["reward_model"]["ground_truth"], it["extra_info"], a)
        for it, a in zip(stored, answers, strict=True)
    ]
    assert [compute_score("make24", a, truth, extra) for truth, extra, a in cases] == expected
    named = {"data_source": "make24", "reward_router_address": None, "reward_model_tokenizer": None}
    assert [
        compute_score(solution_str=a, ground_truth=truth, extra_info=extra, **named)
        for truth, extra, a in cases
    ] == expected

    chats = [[{"role": "assistant", "content": answer}] for answer in answers]
    for layout in ("plain", "verl"):
        for rows in (
            datasets.Dataset.from_list(json_rows(Path(layout, "train.jsonl").read_text())),
            csv_rows(f"{layout}/train.csv"),
        ):
            columns = {name: [row[name] for row in rows] for name in rows[0]}
            columns |= {
                "prompts": columns.pop("prompt"),
                "completion_ids": [[1]] * 30,
                "trainer_state": object(),
            }
            assert trl_reward(completions=answers, **columns) == expected
            assert trl_reward(completions=chats, **columns) == expected


def test_the_cards_setting_names_a_function_that_verl_can_load():
    make24.dataset(5, layout="verl", out="set")
    card = Path("set/README.md").read_text()
    module, name = re.search(
        r"reward.custom_reward_function.path=pkg://(\S+) \S+name=(\S+)", card
    ).groups()
    assert getattr(importlib.import_module(module), name) is compute_score
    # It may be given the file's path instead.
    spec = importlib.util.spec_from_file_location("custom", make24.rewards.__file__)
    spec.loader.exec_module(loaded := importlib.util.module_from_spec(spec))
    assert loaded.compute_score("mine", RIGHT, PUZZLE) == 1.0


def test_the_last_turn_of_a_completion_counts():
    turns = [{"role": "assistant", "content": text} for text in (RIGHT, "8 + 8 + 3 + 3")]
    tool = {"role": "tool", "content": RIGHT}
    completions = [turns, turns[::-1], [turns[1], tool]]
    assert trl_reward(None, completions, numbers=[[3, 3, 8, 8]] * 3, target=[24] * 3) == [0, 1, 0]


def test_no_reply_raises():
    class Broken:
        def __str__(self):
            raise OSError

    circle = {}
    circle["content"] = circle
    odd = [
        None,
        "",
        7,
        b"\xff",
        "\ud800\0",
        "(" * 10**6,
        "9" * 10**7,
        "9^9^9^9",
        "1/0",
        [],
        {},
        Broken(),
    ]
    odd += [circle, {"what": RIGHT}, [RIGHT, RIGHT], json.dumps([RIGHT, RIGHT]), 10**5000]
    rng = random.Random(24)
    pieces = [*"38+-*/()^!=.,{}[]\\\n²√×", "\\frac", "<answer>", "</think>", "Answer:", " "]
    odd += ["".join(rng.choices(pieces, k=rng.randint(1, 40))) for _ in range(2000)]
    for rules in (None, "--ops +-*/^ --unary neg,sqrt,fact --join"):
        rewards = [compute_score("mine", reply, PUZZLE, {"rules": rules}) for reply in odd]
        assert rewards == [0.0] * len(odd) and {type(it) for it in rewards} == {float}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: compute_score("mine", RIGHT, "24"), "no hand"),
        (lambda: compute_score("mine", RIGHT, PUZZLE | {"target": None}), "no target"),
        (lambda: compute_score("mine", RIGHT, PUZZLE, {"rules": "--ops %"}), "rules"),
        (lambda: compute_score("make24", RIGHT, PUZZLE), "lost its `rules`"),
        (lambda: trl_reward([""], [RIGHT], numbers=["3 3 8 x"]), "not a card"),
        (lambda: trl_reward([""], [RIGHT], numbers=["4 6"], ops=["+-"]), "'ops' seems"),
        (lambda: trl_reward([""], [RIGHT], numbers=[3, 3, 8, 8]), "4 values for 1"),
        (lambda: compute_score("mine", RIGHT, str(PUZZLE)), "no hand"),
        (lambda: Reward(game="chess"), "chess"),
        (lambda: Reward(format_credit=0.6, nearness_credit=0.6), "add up"),
    ],
)
def test_a_bad_row_raises(call, message):
    with pytest.raises(make24.Error, match=message):
        call()


def test_the_rows_own_target_and_rules_hold():
    answers, hands = ["4 + 6", "4 * 6"], [[4, 6]] * 2
    for reward in (trl_reward, Reward(target=None), Reward(target=24)):
        for name in ("target", "Target", "goal", "target_number"):
            assert reward(None, answers, nums=hands, **{name: [10, 10]}) == [1, 0]
    assert compute_score("", "4 + 6", {"numbers": [4, 6]}, {"target": 10}) == 1
    assert Reward(rules=None).score(RIGHT, PUZZLE | {"rules": "--steps whole"}) == 0
    assert Reward(target=10)(None, answers, nums=hands) == [1, 0]
    with pytest.warns(make24.Notice, match="no `target`"):
        assert trl_reward(None, answers, nums=hands) == [0, 1]
    with pytest.warns(make24.Notice, match="did you mean format_credit"):
        compute_score("", RIGHT, PUZZLE, format_credt=0.1)
    frame = pandas.DataFrame(
        {"numbers": hands, "target": [10, 24], "rules": ["--use any", None]}, index=[1, 0]
    )
    assert trl_reward(None, answers, **frame) == [1, 1]


def test_credit_is_an_option():
    answers = [RIGHT, "8 + 8 + 3 + 3", "1 + 1", "24", "no solution"]
    credit = {"format_credit": 0.25, "nearness_credit": 0.75}
    assert [compute_score("", it, PUZZLE) for it in answers] == [1, 0, 0, 0, 0]
    assert [compute_score("", it, PUZZLE, **credit) for it in answers] == [1, 0.5, 0, 0, 0]
    reward = pickle.loads(pickle.dumps(Reward(steps="whole", **credit)))
    assert [reward.score(it, PUZZLE) for it in answers] == [0.25, 0.5, 0, 0, 1]
    columns = {name: [value] * 5 for name, value in PUZZLE.items()}
    assert trl_reward(None, answers, **columns, **credit, steps="whole") == [0.25, 0.5, 0, 0, 1]
    loose = Reward(format_credit=0.25, strict=False)
    assert [loose.score(f"{it} 8 + 8 + 3 + 3", PUZZLE) for it in ("Answer:", "I try")] == [0.25, 0]


def test_rewards_are_strict_unless_told():
    answers = [f"So <answer>{RIGHT}</answer>", f"\\boxed{{{RIGHT}}}", RIGHT, f"I think {RIGHT}."]
    gym = reasoning_gym.create_dataset("make24", size=1)
    assert [compute_score("", it, PUZZLE) for it in answers] == [1, 1, 1, 0]
    assert [gym.score_answer(it, {"metadata": PUZZLE}) for it in answers] == [1, 1, 1, 0]
    assert [compute_score("", it, PUZZLE, strict=False) for it in answers] == [1, 1, 1, 1]


def test_our_rows_keep_their_rules_or_raise():
    for row in make24.dataset(20, game="countdown", layout="verl"):
        truth, extra = row["reward_model"]["ground_truth"], row["extra_info"]
        assert compute_score("make24", extra["solution"], truth) == 1
        assert compute_score("make24", "no solution", truth) == 0
        del truth["rules"]
        assert compute_score("make24", extra["solution"], truth, extra) == 1
    row = make24.dataset(1, game="countdown")[0]
    del row["rules"]
    with pytest.raises(make24.Error, match="lost its `rules`"):
        Reward().score(row["solution"], row)
    assert Reward(game="countdown").score(row["solution"], row) == 1
    assert Reward(rules="--steps rational").score(RIGHT, PUZZLE | {"rules": "--steps whole"}) == 1


def test_another_tasks_row_has_no_reward_in_trl():
    columns = {
        "numbers": [[4, 6], None, None],
        "nums": [None, [3, 8], None],
        "target": [24, 24, "Paris"],
        "input": [None, None, "What is the capital of France?"],
    }
    assert trl_reward(None, ["4 * 6", "3 + 8", "Paris"], **columns) == [1, 0, None]
    with pytest.warns(make24.Notice, match="no hand"):
        assert trl_reward([""], [RIGHT]) == [None]


@pytest.mark.parametrize("options", GAMES)
def test_reasoning_gym_has_the_programs_rows_and_verdicts(options):
    program("dataset --size 32 --seed 4 --out out", **options)
    by_id = {row["id"]: row for row in json_rows(Path("out/train.jsonl").read_text())}
    gym = reasoning_gym.create_dataset("make24", size=32, seed=4, **options)
    items = json.loads(json.dumps(list(gym)))
    rows = [by_id.pop(it["metadata"]["id"]) for it in items]
    assert [it["metadata"]["solution"] for it in items] == [row["solution"] for row in rows]
    assert [gym.score_answer(it["answer"], it) for it in items] == [1.0] * 32
    answers, score = (
        replies(row["solution"] for row in rows),
        reasoning_gym.get_score_answer_fn("make24"),
    )
    assert list(map(score, answers, items)) == programs_rewards(rows, answers)
    assert score(None, items[0]) == 0.0


def test_a_gym_may_be_larger_than_its_game_and_part_of_a_mix():
    gym = reasoning_gym.create_dataset("make24", size=1000, seed=numpy.int64(1))
    items = list(gym)
    ids = [it["metadata"]["id"] for it in items]
    assert len(ids) == 1000 and len(set(ids[:404])) == len(set(ids[404:808])) == 404
    assert ids[:404] != ids[404:808] and gym[-1] == items[-1]
    assert list(reasoning_gym.create_dataset("make24", size=50, seed=1)) == items[:50]
    assert pickle.loads(pickle.dumps(gym))[777] == items[777]
    parts = [DatasetSpec(name, 1, {}) for name in ("make24", "chain_sum")]
    mix = reasoning_gym.create_dataset("composite", size=20, seed=1, datasets=parts)
    assert {it["metadata"]["source_dataset"] for it in mix} == {"make24", "chain_sum"}
    assert all(mix.score_answer(it["answer"], it) == 1 for it in mix)
    mix.update_dataset_config("make24", {"tier": "expert"})
    assert {it["metadata"].get("tier") for it in mix} == {"expert", None}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "chess"}, "chess"),
        ({"split": "dev"}, '"train" or "test"'),
        ({"size": 0}, "size"),
        ({"difficulty": (99, None)}, "exactly 0"),
    ],
)
def test_a_bad_gym_raises(options, message):
    with pytest.raises(make24.Error, match=message):
        reasoning_gym.create_dataset("make24", **options)


def test_every_level_of_the_curriculum_is_drawn_and_harder_than_the_one_below():
    curriculum, ratings = create_curriculum("make24"), {}
    attributes = curriculum.attributes
    for levels in itertools.product(*(range(len(it.levels)) for it in attributes.values())):
        for name, level in zip(attributes, levels, strict=True):
            curriculum.set_attr_level(name, level)
        config = curriculum.generate_configuration({"size": 32, "seed": 1})
        rows = [it["metadata"] for it in reasoning_gym.create_dataset("make24", **vars(config))]
        assert {(row["tier"], len(row["numbers"])) for row in rows} == {(config.tier, config.cards)}
        assert len({row["id"] for row in rows}) == 32
        ratings[levels] = statistics.mean(row["rating"] for row in rows)
    assert len(ratings) == 36
    for lower, higher in itertools.combinations(ratings, 2):
        if all(a <= b for a, b in zip(lower, higher, strict=True)):
            assert ratings[lower] < ratings[higher], (lower, higher)


def test_an_experiment_moves_through_the_curriculum():
    config = CurriculumExperimentConfig({"make24": CurriculumAttributeConfig({"*": 0})})
    experiment, seen = CurriculumExperiment("run", config, size=4, seed=1), []
    for _ in range(4):
        entry = experiment.get_dataset_entry(0)
        assert experiment.score_answer_with_id(entry["answer"], entry["metadata"]["entry_id"]) == 1
        seen.append((entry["metadata"]["tier"], len(entry["metadata"]["numbers"])))
        experiment.update_difficulty("make24", "increment")
    assert seen == [("easy", 3), ("medium", 4), ("hard", 5), ("expert", 5)]


def test_a_hopeless_filter_is_tried_once(monkeypatch):
    sizes = []

    def dataset(size, **options):
        sizes.append(size)
        return make24.dataset(size, **options)

    monkeypatch.setattr("make24._stream.dataset", dataset)
    for options in ({"difficulty": (99, None)}, {"cards": 9, "ops": "+", "target": 1}):
        with pytest.raises(make24.Error, match="pass the filters"):
            reasoning_gym.create_dataset("make24", **options)
    assert len(sizes) == 2


def test_a_gyms_splits_share_no_hand_under_any_seeds():
    def hands(split, seed):
        gym = reasoning_gym.create_dataset("make24", size=404, seed=seed, split=split)
        return {tuple(sorted(it["metadata"]["numbers"])) for it in gym}

    train, test = hands("train", 1), hands("test", 2)
    assert not train & test and len(train | test) == 404 and 20 < len(test) < 60


def test_a_sorted_gym_has_the_same_puzzles_with_the_easiest_first():
    mixed, by_rating = (
        [it["metadata"]["rating"] for it in reasoning_gym.create_dataset("make24", **options)]
        for options in ({"size": 60, "seed": 3}, {"size": 60, "seed": 3, "sort": "difficulty"})
    )
    assert mixed != by_rating == sorted(mixed)


def test_inspect_finds_the_task_and_scores_as_the_program_does():
    options = {"size": 15, "seed": 2, **GAMES[0]}
    program("dataset --out out", **options)
    rows = json_rows(Path("out/train.jsonl").read_text())
    answers = replies(row["solution"] for row in rows)
    by_prompt = {row["prompt"]: answer for row, answer in zip(rows, answers, strict=True)}

    def reply(messages, *_):
        output = ModelOutput.from_content("mockllm/model", by_prompt[messages[-1].text])
        output.usage = ModelUsage()
        return output

    model = get_model("mockllm/model", custom_outputs=reply)
    [log] = inspect_ai.eval("make24/puzzles", model=model, task_args=options, display="none")
    assert log.status == "success", log.error
    scores = {it.id: float(it.scores["grader"].value == "C") for it in log.samples}
    expected = programs_rewards(rows, answers)
    assert [scores[row["id"]] for row in rows] == expected
    graded = make24.grade_batch(log.location, quiet=True)
    assert dict(zip(graded["id"], map(float, graded["correct"]), strict=True)) == scores
    assert log.results.scores[0].metrics["accuracy"].value == pytest.approx(sum(expected) / 15)


def test_a_task_takes_a_holding_that_inspect_has_cut_up():
    task = make24.evals.puzzles(size=5, game="countdown", holding=["2:25", "50", "0:75", "100"])
    assert {tuple(sorted(it.metadata["numbers"])[-2:]) for it in task.dataset} == {(25, 50)}


def test_the_package_imports_no_other():
    script = (
        "import sys; before = set(sys.modules); import make24.rewards; make24.census().to_list()\n"
    )
    script += "print({name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "{'make24'}\n"
