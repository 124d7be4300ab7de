"""A built-in name beside a file or folder of the user's that has the same name."""

import json
import os
import shutil
from pathlib import Path

import gymnasium
import pytest

import warenv
from warenv.agents import load_general
from warenv.agents.lookup import built_in_generals
from warenv.core.names import BuiltIn
from warenv.game.catalogue import built_in_scenarios, load_system, rules_reference
from warenv.game.design import Design
from warenv.table.library import Library
from warenv.training.checkpoint import load_league, save_league
from warenv.training.learner import new_league
from warenv.training.settings import read_settings

STORED = Path(__file__).parents[1] / "stored" / "1"
SCENARIO = built_in_scenarios()["defence"].read_text(encoding="utf-8")
RULES = "[units.fighter]\nhp = 77\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make_run(name):
    Path(name).mkdir()
    shutil.copy(STORED / "general.safetensors", name)


def fighters_hp(system):
    return Design.of(system).rules["units"]["fighter"]["hp"]


@pytest.fixture
def all_shadowed():
    for name in map(BuiltIn, built_in_generals()):
        make_run(name)
    for name in ("skirmish", "war", "hordes"):
        Path(name).write_text(SCENARIO, encoding="utf-8")
    for name in ("as-written", "tuned"):
        Path(name).write_text(RULES)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("match --red veteran", "veteran"),
        ("match --blue veteran:cautious", "veteran"),
        ("rank search:quick ./greedy", "search"),
        ("export veteran --out x.onnx", "veteran"),
        ("train --out run --opponent greedy", "greedy"),
        ("train --out run --from recruit", "recruit"),
        ("train --out run --settings brisk", "brisk"),
        ("match skirmish", "skirmish"),
        ("advise war", "war"),
        ("advise defence", "defence"),
        ("check tuned", "tuned"),
        ("match --rules tuned", "tuned"),
        ("balance --against as-written", "as-written"),
        ("campaign korog", "korog"),
        ("check based.toml", "tuned"),
        ("check mapped.toml", "war"),
    ],
)
def test_a_command_says_how_to_write_each(run, all_shadowed, command, name):
    Path("brisk").write_text("battles = 16")
    Path("based.toml").write_text('base = "tuned"')
    Path("mapped.toml").write_text('map = "war"')
    shutil.copy(STORED / "campaign.toml", "korog")
    shutil.copy(STORED / "battle-war-scene.json", "defence")
    message = run(command, 2).err
    assert all(part in message for part in (f"'{name}' is ambiguous", f" ./{name} ", f" builtin:{name} "))


@pytest.mark.parametrize(
    "call",
    [
        lambda: warenv.env("skirmish"),
        lambda: warenv.env(rules="tuned"),
        lambda: warenv.gym_env(opponent="greedy"),
        lambda: load_general("champion"),
    ],
)
def test_the_python_calls_refuse_too(all_shadowed, call):
    with pytest.raises(warenv.InputError, match="is ambiguous"):
        call()


def test_each_can_be_named(all_shadowed):
    assert load_general("builtin:veteran:easy").name == "veteran:easy"
    assert load_general("./veteran:easy").name == "./veteran:easy"
    assert load_general(Path("veteran")).about == load_general(STORED / "general.safetensors").about
    assert load_general("builtin:champion").network.about == load_general("builtin:veteran").about
    theirs, ours = load_system("./skirmish", "./tuned"), load_system("builtin:skirmish", "builtin:tuned")
    assert theirs.documents()[0] == load_system("defence").documents()[0] != ours.documents()[0]
    assert fighters_hp(theirs) == 77 != fighters_hp(ours)


@pytest.mark.parametrize("stored", ["general.safetensors", "general.onnx", "run"])
def test_a_generals_file_or_a_run_without_one_yet_counts(stored):
    (shutil.copytree if stored == "run" else shutil.copy)(STORED / stored, "veteran")
    with pytest.raises(warenv.InputError, match="is ambiguous"):
        load_general("veteran")


def test_a_scenario_with_a_fault_in_it_counts():
    Path("war").write_text(SCENARIO + "oops =", encoding="utf-8")
    with pytest.raises(warenv.InputError, match="is ambiguous"):
        load_system("war")


@pytest.mark.parametrize(
    "make",
    [
        lambda path: (path.mkdir(), (path / "balance.json").write_text("{}")),
        lambda path: path.write_text("Notes on warenv: the map is too small.\n"),
        lambda path: path.write_bytes(bytes(range(256))),
        lambda path: shutil.copy(STORED / "replay.json", path),
        lambda path: shutil.copy(STORED / "campaign.toml", path),
        lambda path: path.symlink_to("nowhere"),
        Path.touch,
        os.mkfifo,
    ],
    ids=["report", "notes", "binary", "replay", "campaign", "broken link", "empty", "pipe"],
)
def test_anything_else_of_that_name_does_not_count(make):
    for name in ("skirmish", "tuned", "veteran", "brisk"):
        make(Path(name))
    system = load_system("skirmish", "tuned")
    assert (system.scenario_name, system.rules_name, load_general("veteran").name) == ("skirmish", "tuned", "veteran")
    assert read_settings("brisk") == read_settings("builtin:brisk")


def test_a_thing_of_another_kind_does_not_count():
    make_run("exploiter"), make_run("skirmish")
    Path("tuned").write_text(SCENARIO, encoding="utf-8")
    assert load_system("skirmish", "tuned").rules_name == "tuned"
    assert read_settings("exploiter") == read_settings("builtin:exploiter")


def test_a_file_does_not_mean_itself_by_its_base():
    Path("tuned").write_text('base = "tuned"\n' + RULES)
    assert fighters_hp(load_system("skirmish", "./tuned")) == 77


def test_defaults_are_the_built_in_ones(run, all_shadowed):
    figures = json.loads(run("match --battles 2 --threads 1 --json").out)
    assert figures == json.loads(
        run("match builtin:skirmish --red builtin:tactician --battles 2 --threads 1 --json").out
    )
    for env in (warenv.gym_env(), gymnasium.make("warenv/skirmish-v0").unwrapped):
        env.reset(seed=0)
        assert warenv.advise(env).orders
    assert fighters_hp(warenv.env().system) != 77
    assert fighters_hp(warenv.load_battle(STORED / "battle-war-scene.json").system) != 77
    run(f"advise {STORED / 'battle-war-scene.json'}")
    run("campaign korog")
    run("balance --quick --precision 50 --threads 1")


def test_a_table_offers_the_built_in_ones_under_their_own_names(all_shadowed):
    library = Library(["./skirmish"], None, ["./veteran"])
    assert library.scenarios["skirmish"][0] == load_system("builtin:skirmish").documents()[0]
    assert library.scenarios["skirmish+"][0] == load_system("defence").documents()[0]
    assert (library.general("veteran").name, library.general("veteran+").name) == ("veteran", "./veteran")


@pytest.mark.parametrize("settings", [None, "dogged", "elsewhere/settings.toml"])
def test_a_run_keeps_the_built_in_opponents_that_it_began_with(tmp_path, all_shadowed, settings):
    Path("elsewhere").mkdir()
    Path("elsewhere/settings.toml").write_text('opponents = ["greedy"]\nteacher = "search:quick"')
    system = warenv.env().system
    save_league(new_league(system, 1, read_settings(settings)), tmp_path)
    [job] = load_league(system, tmp_path).plan(1, "cpu")
    assert "greedy" in [general.name for general, _ in job.opponents]
    assert job.teacher.name in ("tactician", "search:quick")


def test_a_written_file_names_its_base_so_that_it_reads_back(tmp_path):
    assert rules_reference("skirmish", "tuned", tmp_path) == "tuned"
    Path("tuned").write_text(RULES)
    assert rules_reference("skirmish", "./tuned", tmp_path) == "./tuned"
    assert rules_reference("skirmish", "builtin:tuned", tmp_path) == "builtin:tuned"


def test_no_module_passes_a_built_in_name_as_if_the_user_had_typed_it():
    folders = (Path(__file__).parents[2] / name for name in ("warenv", "agents", "evaluation", "training"))
    texts = {path: path.read_text(encoding="utf-8") for folder in folders for path in folder.rglob("*.py")}
    assert not [path for path, text in texts.items() if 'load_general("' in text or 'load_system("' in text]
