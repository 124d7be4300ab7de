"""A game with only the core interface, and games with only some of the parts."""

import json

import pytest

from tests.plugin.installing import NO_PARTS, Site

REFUSED = {
    "balance bare --out out": "Design",
    "probe bare --out out": "Design",
    "tune bare --out out/rules.toml": "Design",
    "demo bare --out out": "Design",
    "odds bare": "ExactOdds",
    "train bare --out out": "Features",
    "advise bare": "Lookahead",
    "resolve bare": "Drawing",
    "export veteran --system bare --out out/g.onnx": "Features",
    "match bare --mirror": "Variants",
    "match bare --replay out/r.json": "Drawing",
    "match bare --red tactician": "Features",
    "match bare --blue veteran": "Features",
    "match bare --red search": "Lookahead",
    "match bare --red champion": "Lookahead",
    "rank random greedy --scenario bare": "Features",
    "rank random greedy --scenario bare --drawn": "Variants",
    "rank random greedy --scenario bare --move-stats 10": "Variants",
    "table bare --no-browser --port 0 --dir out": "Editing",
    "campaign war.toml": "Campaigns",
    "balance other --out out": "Design",
    "demo other --out out": "Design",
    "advise other": "Drawing",
    "train other --settings brisk --out out": "Variants",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("parts"))
    site.add_variant("bare", {"system.py": NO_PARTS})
    scripts = {"[scripts.greedy]": 'baseline = "sly"\n[scripts.rash]', "scripts.tactician": "scripts.sly"}
    site.add_variant("other", {"system.py": {" parts.HilltopDrawing,": ""}, "scripts.toml": scripts})
    (site.work / "war.toml").write_text('system = "bare"\nchapters = []')
    return site


def test_each_command_names_the_missing_part_and_leaves_nothing_behind(site):
    for command, (status, text) in site.warenv(*REFUSED).items():
        assert (status, f" has no {REFUSED[command]} part, which is needed for " in text) == (2, True), (command, text)
    assert not (site.work / "out").exists()


def test_the_usual_general_plays_where_the_default_one_is_lacking(site):
    _, *matches = site.outputs("check bare", "match bare --json", "match other --blue rash --json")
    assert [(one["red"], one["blue"]) for one in map(json.loads, matches)] == [("random", "random"), ("sly", "rash")]
    [(status, text)] = site.warenv("match other --red greedy").values()
    assert (status, text.splitlines()[-1]) == (2, "warenv: other has no script 'greedy' (it has: rash, sly)")


def test_the_core_interface_makes_an_environment_and_each_call_names_the_missing_part(site):
    site.python("""
import gymnasium, pytest, warenv
from pettingzoo.test import api_test
from warenv.plugin import MissingPartError

api_test(env := warenv.env("bare"), 200)
env.reset(seed=0)
for name in ("bare", "other"):
    (side := gymnasium.make(f"warenv/{name}-v0")).reset(seed=0)
    assert side.step(0)[1] == 0
    warenv.vector_env(name, 4).reset(seed=0)
for part, call in [
    ("Drawing", lambda: warenv.env("bare", render_mode="ansi")),
    ("Drawing", lambda: warenv.Replay("a battle").note(env)),
    ("Saving", lambda: env.save_battle("b.json")),
    ("Features", lambda: warenv.env("bare", observation="tactical")),
    ("Features", lambda: warenv.batch("bare", observation="tactical")),
    ("Features", lambda: warenv.gym_env("bare", "greedy")),
    ("Lookahead", lambda: warenv.gym_env("bare", "search")),
    ("Lookahead", lambda: warenv.advise(env)),
    ("Variants", lambda: warenv.rank(["rash", "sly"], "other", mirror=True)),
]:
    with pytest.raises(MissingPartError, match=f"has no {part} part"):
        call()
""")
    assert not (site.work / "b.json").exists()
