"""`Game`, and the environment on top of it."""

import copy
import pickle
import subprocess
import sys
import warnings
from fractions import Fraction

import make24
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import SyncVectorEnv
from make24.env import Env


def finish(env):
    """The last reward and `info` of a player who follows the hints."""
    while True:
        text, reward, terminated, truncated, info = env.step(env.hint())
        assert text in env.observation_space and not truncated and info["error"] is None
        if terminated:
            return reward, info


def test_a_game_is_played_lost_undone_and_won():
    game = make24.Game("3 3 8 8 = 24")
    assert (game.play("8 + 3"), game.left) == ("8 + 3 = 11", ["3", "8", "11"])
    assert (game.state, game.hint(), game.won) == ("lost", None, False)
    with pytest.raises(make24.Error, match="on 3 8 11. It uses 5, which is not among"):
        game.play("8 * 5")
    with pytest.raises(make24.Error, match="no step"):
        game.play(None)
    assert (game.undo(), game.undo(), game.state) == ("8 + 3 = 11", None, "open")
    while hint := game.hint():
        game.play(hint)
    assert (game.state, game.left, game.steps[0]) == ("won", ["24"], "8 / 3 = 8/3")


def test_a_game_takes_every_rule_and_any_position():
    assert make24.Game([0.5, Fraction(1, 3), -2], target=1).left == ["-2", "1/3", "1/2"]
    assert make24.Game("A K Q", faces_ten=True).play("K * Q") == "10 * 10 = 100"
    with pytest.raises(make24.Error, match="whole"):
        make24.Game([25, 50, 3], game="countdown", target=100).play("25 / 3")
    with pytest.raises(TypeError, match="'target'"):
        make24.Game([4, 6], targt=24)


def test_a_copy_goes_its_own_way():
    game = make24.Game([1, 1, 5, 1, 1], order="fixed", target=9)
    game.play(next(it for it in make24.moves(game.left, order="fixed") if it.left[-1] == "2"))
    for other in (copy.copy(game), copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert (other.left, other.target) == (["1", "1", "5", "2"], 9)
        assert other.undo() and len(other.left) == 5 and len(game.left) == 4


def test_moves_have_their_parts_and_grade_takes_a_position():
    step = make24.moves([1, 3, 8], use="any")[0]
    assert (step.operands, step.operator, step.result, step.steps_left) == (
        ["3", "8"],
        "*",
        "24",
        0,
    )
    assert make24.grade([0.5, 12], "12 / 0.5") and make24.grade("8/3 3 8", "8/(3-8/3)")
    rows = [{"left": ["1/3", "8"], "reply": "8 / (1/3)"}]
    assert make24.grade_batch(rows, positions=True)["verdict"] == ["solved"]


@pytest.mark.parametrize(
    "options",
    [{}, {"game": "countdown", "split": "test"}, {"size": 3, "template": "{faces}：凑24"}],
)
def test_gymnasiums_checker_passes(options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(Env(**options), skip_render_check=True)


@pytest.mark.parametrize(
    "options",
    [
        {"game": "poker", "unsolvable": 0.3, "matched": True},
        {"game": "countdown", "split": "train"},
        {"game": "four-fours"},
        {"game": "make10-ordered", "unary": "neg"},
        {"deck": "1-13", "cards": "3,20"},
        {"deck": "20-30", "use": "any"},
    ],
)
def test_a_player_who_follows_the_hints_always_wins(options):
    env = Env(**options)
    ids = set()
    for episode in range(30):
        _, info = env.reset(seed=episode if episode < 3 else None)
        ids.add(info["id"])
        assert finish(env)[0] == 1
    assert len(ids) > 20


def test_an_illegal_step_has_a_reason_and_uses_up_a_turn():
    env = Env(deck="3,8", tag="fraction", max_turns=4)
    text, info = env.reset(seed=0)
    assert "Make 24" in text and "no solution" not in text and info["turns_left"] == 4
    text, *outcome, info = env.step("8 × 5 ☺")
    assert outcome == [0, False, False] and "It uses 5" in text and text in env.observation_space
    assert info["left"] == ["3", "3", "8", "8"] and "It uses 5" in info["error"]
    assert env.step("<answer>8 + 3</answer>")[0].startswith("8 + 3 = 11. Numbers left: 3 8 11.")
    assert env.step("That was wrong. <answer>Undo.</answer>")[0].startswith("Took back 8 + 3 = 11.")
    assert env.step("undo")[1:4] == (0, False, True)
    with pytest.raises(make24.Error, match="reset"):
        env.step("8 + 3")


def test_a_miss_or_a_claim_ends_the_episode():
    env = Env(deck="3,8", tag="fraction")
    for action, reward in [("8 + 8 + 3 + 3", 0), ("no solution", 0), ("8 / (3 - 8 / 3)", 1)]:
        env.reset()
        assert env.step(action)[1:4] == (reward, True, False)
    env = Env(unsolvable=1)
    assert "no solution" in env.reset()[0]
    assert env.step("I tried them all. <answer>no solution</answer>")[1:4] == (1, True, False)


def test_words_choose_between_undo_a_claim_and_a_step():
    env = Env(deck="3,8", tag="fraction", max_turns=99)
    env.reset()
    for undo in ["Action: undo", "Dead end.\nundo", "<answer>Undo last step</answer>"]:
        env.step("Undo is not needed yet. <answer>8 + 3</answer>")
        assert env.step(undo)[0].startswith("Took back 8 + 3")
    for unclear in ["<answer>undo, then 8 + 3</answer>", "No solution, but let me try 8 + 3"]:
        *_, terminated, _, info = env.step(unclear)
        assert not terminated and info["error"] and len(info["left"]) == 4
    assert env.step("I checked every way. There is no solution.")[2]
    assert "(left:" in Env(game="make10-ordered").reset()[0] and "(left:" not in env.reset()[0]


def hands(env, seeds):
    return [tuple(sorted(env.reset(seed=seed)[1]["numbers"])) for seed in seeds]


def test_seeds_splits_and_sizes_choose_the_puzzles():
    train, test = (hands(Env(game="poker", split=it), range(150)) for it in ("train", "test"))
    assert not set(train) & set(test) and len(set(test)) > 50
    assert hands(Env(game="poker", split="test"), range(150)) == test
    few = hands(Env(game="poker", size=5), [0] + [None] * 9)
    assert few[:5] == few[5:] and len(set(few)) == 5
    env = Env(game="poker", unsolvable=0.04)
    assert 4 < sum(env.reset(seed=seed)[1]["tier"] is None for seed in range(300)) < 24


def test_what_is_excluded_stays_out_of_every_draw():
    held = make24.dataset(390).to_list()
    env = Env(exclude=iter(held))
    assert not {env.reset(seed=seed)[1]["id"] for seed in range(20)} & {it["id"] for it in held}


@pytest.mark.parametrize(
    "options",
    [{"layout": "verl"}, {"split": "dev"}, {"max_turns": 0}, {"deck": "24", "use": "any"}],
)
def test_settings_that_cannot_work_are_refused(options):
    with pytest.raises(make24.Error):
        Env(**options).reset()


def test_several_run_side_by_side():
    envs = SyncVectorEnv([lambda: Env(game="poker")] * 8)
    envs.reset(seed=5)
    for _ in range(3):
        _, rewards, *_ = envs.step(tuple(env.hint() for env in envs.envs))
    assert list(rewards) == [1] * 8


def test_it_needs_no_other_package():
    script = (
        "import sys; sys.modules['gymnasium'] = None; import make24; env = make24.env.Env(); "
        "env.reset(seed=1); print([env.step(env.hint())[1] for _ in range(3)])"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout == "[0.0, 0.0, 1.0]\n"
