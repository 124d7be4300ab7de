"""An option that is given either takes effect or is refused."""

import json
from pathlib import Path

import pytest

import warenv

SYSTEMS = ["skirmish", "demon-siege", "army-clash", "stamina", "hordes"]


def saved(scenario):
    env = warenv.env(scenario)
    env.reset(seed=1)
    env.save_battle("b.json")
    return env


def resolved(run, words=""):
    return json.loads(run(f"resolve b.json --general greedy --json {words}").out)


@pytest.mark.parametrize("scenario", SYSTEMS)
def test_a_seed_rolls_new_dice_for_a_saved_battle(run, scenario):
    saved(scenario)
    own, *seeded = (resolved(run, words) for words in ("", "--seed 1", "--seed 2", "--seed 3"))
    assert len({tuple(one["log"]) for one in (own, *seeded)}) == 4
    assert [one["seed"] for one in (own, *seeded)] == [None, 1, 2, 3]
    assert (resolved(run), resolved(run, "--seed 2")) == (own, seeded[1])


def test_without_a_seed_the_saved_dice_go_on_and_no_seed_is_claimed(run):
    saved("demon-siege")
    from_the_start = json.loads(run("resolve demon-siege --general greedy --seed 1 --json").out)
    assert resolved(run)["log"] == from_the_start["log"]
    assert run("resolve b.json").out.endswith("(its own dice)\n")


def test_a_battle_that_is_over_claims_no_seed(run):
    env = saved("demon-lord")
    while not any(env.terminations.values()):
        env.step(0)
    env.save_battle("b.json")
    assert resolved(run, "--seed 5")["seed"] is None


def test_rolls_that_a_file_fixes_come_first_under_any_seed(run):
    saved("demon-lord")
    table = json.loads(Path("b.json").read_text("utf-8"))
    table["dice"]["fixed"] = [2] * 32
    Path("b.json").write_text(json.dumps(table))
    assert resolved(run, "--seed 1")["log"][:12] == resolved(run)["log"][:12]


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("odds b.json --seed 0", "--seed"),
        ("campaign korog --seed 4", "--seed"),
        ("campaign korog --next n.toml --general greedy", "--general"),
        ("probe --minutes 0.001 --out o --finding 2", "--finding"),
        ("probe --recheck b.json --out o", "--out"),
        ("probe --recheck b.json --min 5", "--minutes"),
    ],
)
def test_an_option_that_would_have_no_effect_is_refused(run, command, option):
    saved("demon-lord")
    assert f"{option} would have no effect" in run(command, 2).err
    assert [path.name for path in Path().iterdir()] == ["b.json"]


def test_a_campaign_claims_a_seed_only_for_what_it_fought(run):
    assert json.loads(run("campaign korog --json").out)["seed"] is None
    assert json.loads(run("campaign korog --fight --general greedy --seed 6 --json").out)["seed"] == 6


def test_a_finding_is_not_rechecked_under_the_name_of_another_general(run):
    probe = {"scenario": "skirmish", "rules": "as-written", "rules_hash": "", "general": "greedy", "seed": 0}
    Path("p.json").write_text(json.dumps(probe))
    assert "played by greedy" in run("probe --recheck p.json --general kiter", 2).err
    assert "no finding 1" in run("probe --recheck p.json --general Greedy", 2).err


def test_a_resumed_run_takes_no_other_seed(run):
    Path("s.toml").write_text("battles = 16\nsteps = 4\nimitation_seconds = 0.1")
    run("train --minutes 0.005 --threads 1 --settings s.toml --seed 3 --out run")
    assert "the run's own seed, 3" in run("train --threads 1 --out run --resume --seed 0", 2).err
    run("train --threads 1 --out run --resume --seed 3")
