"""The example game, installed beside warenv as its README says."""

import ast
import json
import re
import sys
import sysconfig

import pytest

import warenv.plugin
from tests.plugin.installing import EXAMPLE, NO_PARTS, ROOT, Site, edited

PACKAGE = EXAMPLE / "warenv_hilltop"
SOURCES = sorted(PACKAGE.glob("*.py"))
GUIDE = (ROOT / "docs" / "architecture.md").read_text("utf-8")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("hilltop"))
    site.pip_install("--target", site.packages)
    return site


def test_it_is_short_and_imports_only_the_public_module():
    assert 200 < sum(len(path.read_text("utf-8").splitlines()) for path in SOURCES) <= 400
    nodes = [node for path in SOURCES for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert modules - sys.stdlib_module_names == {"warenv.plugin", "warenv_hilltop", "pydantic"}
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "wp"}
    assert {"System", "Kernels"} < used <= set(warenv.plugin.__all__)


def test_the_guide_describes_every_public_name():
    assert {name for name in vars(warenv.plugin) if not name.startswith("_")} == set(warenv.plugin.__all__)
    described = re.findall(r"`(\w+)[`(\[.]", re.sub(r"```.*?```", "", GUIDE, flags=re.DOTALL))
    assert set(warenv.plugin.__all__) - set(described) == set()


def test_the_guide_shows_every_file_as_it_is():
    for path in (EXAMPLE / "pyproject.toml", *SOURCES, *PACKAGE.rglob("*.toml")):
        text = edited(path.read_text("utf-8"), NO_PARTS if path.name == "system.py" else {})
        assert text in GUIDE or path.name == "__init__.py", path


def test_it_is_every_kind_of_environment(site):
    site.python("""
import gymnasium, numpy as np, warenv
from pettingzoo.test import api_test, parallel_api_test, seed_test

for observation in ("grid", "tactical"):
    api_test(warenv.env("hilltop", observation=observation, render_mode="rgb_array"), 300)
parallel_api_test(warenv.parallel_env("hilltop"), 300)
seed_test(lambda: warenv.env("hilltop"))
for env in (warenv.gym_env("hilltop"), gymnasium.make("warenv/hilltop-v0")):
    env.reset(seed=1)
    assert warenv.advise(env, playouts=10).general == "tactician"
    steps = [env.step(0) for _ in range(4)]
    assert not any(step[2] for step in steps)
    while not (step := env.step(0))[2]:
        pass
    assert step[1] == -1  # bands that never move hold no hill

many, general = warenv.batch("hilltop", 64, seed=0, threads=2), warenv.agents.load_general("random")
many.reset()
for _ in range(100):
    many.step(general.act(many))
assert many.battles.status["number"].min() >= 64
""")


def test_the_rules_play_as_the_readme_says(site):
    (site.work / "s.toml").write_text('system = "hilltop"\nround_limit = 2\nrows = ["RB", "Rn"]')
    site.python("""
import warenv, warenv.plugin as wp

env = warenv.env("s.toml")
next(seed for seed in range(20) if env.reset(seed=seed) or env.agent_selection == "blue_0")
state = env.system.record_of(env.battles.memory)
assert env.last()[0]["action_mask"].nonzero()[0].tolist() == [0, 5, 6, 7]
assert env.order_text(7) == "Band at B1: charge A1 (4d6, hitting on 4+)"
env.step(wp.PASS)
wp.fix_rolls(state.dice, 3, 4, 6, 1)  # braced and flanked cancel out
env.step(3)
assert env.log() == ["red band 1 charges band 3: 2 of 4 dice hit on 4+"]
assert state.strength[:] == [1, 0.5]
wp.fix_rolls(state.dice, 6, 6, 6, 6)
env.step(2)
assert env.log()[1:] == ["red band 2 moves to B1", "Red wins: blue has nobody left in the fight"]
assert env.rewards == {"red_0": 1, "blue_0": -1}
""")


def test_the_commands_work_with_their_default_arguments(site):
    check, match, advice, story, frames, ranking, search, usage = site.outputs(
        "check hilltop",
        "match hilltop --replay first.json --json",
        "advise hilltop --json",
        "resolve hilltop",
        "replay first.json --out first.gif --json",
        "rank random greedy tactician --scenario hilltop --json",
        "match hilltop --red search --blue random --battles 10 --json",
        "match --help",
    )
    assert check == "hilltop: valid scenario file\n"
    assert (json.loads(match)["red"], json.loads(match)["battles"]) == ("tactician", 1000)
    assert 0.35 < json.loads(match)["red_score"] < 0.65
    assert (json.loads(advice)["general"], len(json.loads(advice)["orders"])) == ("tactician", 4)
    assert re.search(r"^(Red wins|Blue wins|A draw): ", story, re.MULTILINE)
    assert json.loads(frames)["frames"] == 17
    assert [one["general"] for one in json.loads(ranking)["standings"]] == ["tactician", "greedy", "random"]
    assert json.loads(search)["red_wins"] == 10
    assert "hilltop" in usage


def test_a_saved_battle_goes_on_as_the_original_does_and_an_unsound_one_is_refused(site):
    site.python("""
import json, pathlib, pytest, warenv

env, general = warenv.env("hilltop"), warenv.agents.load_general("greedy")
env.reset(seed=3)
while not env.battles.first.result:
    env.save_battle("b.json")
    loaded, action = warenv.load_battle("b.json"), general.act(env)
    assert (loaded.state() == env.state()).all()
    loaded.step(action), env.step(action)
    assert (loaded.log(), loaded.rewards) == (env.log(), env.rewards)

table = json.loads(pathlib.Path("b.json").read_text())
table["position"]["bands"][0] |= {"x": 2, "y": 1, "figures": 1}
pathlib.Path("rock.json").write_text(json.dumps(table))
with pytest.raises(warenv.InputError, match=r"position.bands.0.: its square has a rock"):
    warenv.load_battle("rock.json")
""")
    assert "Round 8 of 8" in site.outputs("advise b.json")[0]


def test_a_general_is_trained_resumed_and_exported(site):
    pytest.importorskip("torch")
    first, second, match, _, exported = site.outputs(
        "train hilltop --minutes 0.1 --out run --threads 1 --json",
        "train hilltop --minutes 0.05 --out run --threads 1 --json --resume",
        "match hilltop --red run --blue random --json",
        "export run --out run.onnx",
        "match hilltop --red run.onnx --blue random --battles 100 --json",
    )
    assert json.loads(second)["samples"] > json.loads(first)["samples"]
    assert min(json.loads(match)["low"], json.loads(exported)["low"]) > 0.6


def test_an_editable_install_is_cached_until_its_own_files_change(tmp_path):
    site = Site(tmp_path)
    site.pip_install("--prefix", tmp_path / "prefix", "--editable")
    installed = sysconfig.get_path("purelib", vars={"base": str(tmp_path / "prefix")})
    site.variables["NUMBA_CACHE_DIR"] = str(tmp_path / "compiled")
    code = f"import site; site.addsitedir({installed!r}); import sys; sys.path.insert(0, sys.path.pop())\n"
    code += "import warenv; env = warenv.env('hilltop'); env.reset(seed=0); print(env.battles.first.round)"

    def round_and_compiled():
        done = site.python(code)
        return int(done.stdout), "compiling 'start battles'" in done.stderr

    assert [round_and_compiled(), round_and_compiled()] == [(1, True), (1, False)]
    rules = tmp_path / "source" / "warenv_hilltop" / "rules.py"
    rules.write_text(edited(rules.read_text("utf-8"), {"first_side = 1, ": "first_side = 1 + 2, "}), "utf-8")
    assert round_and_compiled() == (3, True)
