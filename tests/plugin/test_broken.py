"""A broken plug-in says what is wrong when it is used, and costs the other systems nothing."""

import json
import shutil

import pytest

from tests.plugin.installing import Site

BROKEN = {
    "imports": ({"rules.py": {"from enum": "from no_enum"}}, "ModuleNotFoundError: No module named 'no_enum' ("),
    "syntax": ({"rules.py": {"class EventKind(": "class ("}}, "SyntaxError: invalid syntax (rules.py, line 16)"),
    "raises": ({"rules.py": {"= range(3)": "= range(2)"}}, "rules.py, line 9)"),
    "misnamed": ({"system.py": {'name = "hilltop"': 'name = "hill"'}}, "that of its entry point, 'misnamed'"),
    "abstract": ({"system.py": {"def card(": "def cards("}}, "Hilltop does not define card"),
    "noloop": ({"features.py": {"    loop =": "    lop ="}}, "HilltopFeatures does not define loop"),
    "nopart": ({"system.py": {"wp.Lookahead": "wp.Card"}}, "system.py, line 22)"),
    "noscenario": ({"hilltop.toml": None}, "noscenario.toml is missing"),
    "norules": ({"as-written.toml": None}, "as-written.toml is missing"),
    "noscripts": ({"scripts.toml": None}, "scripts.toml: No such file"),
    "badtoml": ({"scripts.toml": {"[scripts.greedy]": "[scripts.greedy"}}, "scripts.toml: "),
    "feature": ({"scripts.toml": {"closer": "closr"}}, "unknown feature 'closr'; did you mean 'closer'?"),
    "weight": ({"scripts.toml": {"kills = 2": 'kills = "lots"'}}, "kills: a weight should be a number, not 'lots'"),
    "unmarked": ({"rules.py": {"braced: bool": "braced: int"}}, "Band.braced has no mark to say how it is saved"),
    "silent": (
        {"rules.py": {"    count_strength(battle)\n    list_orders(battle)": "    count_strength(battle)"}},
        "lists no legal order",
    ),
    "stuck": ({"rules.py": {"    judge(battle)\n": ""}}, "lists no legal order"),
    "endless": ({"rules.py": {"round == battle.round_limit": "round == 0"}}, "plays on past the round limit"),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("broken"))
    for name, (changes, _) in BROKEN.items():
        site.add_variant(name, changes)
    site.add_variant("narrow", {"system.py": {"len(rules.DX)": "3"}})
    site.add_variant("crossed", {"system.py": {"sides=(0, 1)": "sides=(0, 0, 1)"}})
    site.add_entry_point("absent", "no_such_package.system:Game")
    site.add_entry_point("War_Scene", "no_such_package.system:Game")

    data = site.add_variant("greedy", {"scripts.toml": {"scripts.greedy": "scripts.random"}}) / "data"
    for name in ("Skirmish", "demon_lord", "100% odd name"):
        shutil.copy(data / "scenarios" / "greedy.toml", data / "scenarios" / f"{name}.toml")
    (data / "generals").mkdir()
    for name in ("tactician", "veteran", "damaged"):
        (data / "generals" / f"{name}.safetensors").write_text("not a network")
    return site


def test_each_fault_has_its_message(site):
    expected = {name: message for name, (_, message) in BROKEN.items()} | {
        "absent": "No module named 'no_such_package'"
    }
    results = site.warenv(*(f"{command} {name}" for name in expected for command in ("check", "match")))
    for command, (status, text) in results.items():
        assert (status, expected[command.split()[1]] in text) == (2, True), (command, text)


def test_check_finds_orders_and_agents_that_do_not_fit_the_shape(site):
    narrow, crossed = site.warenv("check narrow", "check crossed").values()
    assert (narrow[0], crossed[0]) == (2, 2)
    assert "but the Shape has only 3 actions" in narrow[1]
    assert "agent 1 of side 1 is asked, but the Shape's sides are (0, 0, 1)" in crossed[1]


def test_a_batch_with_threads_stops_at_a_battle_without_orders(site):
    site.python("""
import numpy as np, pytest, warenv

(many := warenv.batch("stuck", 512, seed=0, threads=2)).reset()
with pytest.raises(warenv.InputError, match="lists no legal order"):
    for _ in range(100):
        many.step(np.zeros(512, np.int64))
""")


def test_no_plugin_hides_or_breaks_what_warenv_brings(site):
    _, _, *matches = site.outputs(
        "match --help",
        "check skirmish",
        "match demon-lord --blue random --battles 200 --json",
        "match demon-lord --red veteran --battles 200 --json",
    )
    assert [(one["scenario"], one["red"], one["blue"]) for one in map(json.loads, matches)] == [
        ("demon-lord", "tactician", "random"),
        ("demon-lord", "veteran", "tactician"),
    ]
    site.python("import warenv; assert warenv.env('skirmish').system.name == 'war-scene'")
