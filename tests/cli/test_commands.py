"""The commands, run as a user runs them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


def test_match_counts_each_battle_with_the_seats_as_given(run):
    figures = json.loads(run("match skirmish --red random --blue Greedy --battles 40 --seed 3 --json").out)
    assert figures["red_wins"] + figures["blue_wins"] + figures["draws"] == 40
    assert figures["blue_wins"] > 35
    assert (
        f"blue (greedy) wins {figures['blue_wins']}"
        in run("match --red random --blue greedy --battles 40 --seed 3").out
    )


def test_rules_reach_the_battles(run, tmp_path):
    units = ("fighter", "archer", "cavalry", "artillery")
    (tmp_path / "stone.toml").write_text("".join(f"[units.{unit}]\nhp = 9000\n" for unit in units))
    assert json.loads(run("match --battles 5 --rules stone.toml --json").out)["draws"] == 5
    assert "valid rules file" in run("check stone.toml").out
    assert json.loads(run("check war --rules stone.toml --json").out)["kind"] == "scenario"


def test_the_demo_leaves_a_general_that_loads_everywhere_and_a_report(run, tmp_path):
    assert "against greedy" in run("demo --out demo --minutes 0.02 --precision 40").out
    assert "demo/general" in (tmp_path / "demo/balance.html").read_text(encoding="utf-8")
    assert list((tmp_path / "demo/general/tensorboard").glob("events.*"))
    assert json.loads(run("match war --red demo/general --battles 4 --json").out)["battles"] == 4
    trained = json.loads(run("train defence --opponent demo/general --minutes 0.01 --out second --json").out)
    assert trained["samples"] > 0

    before = (tmp_path / "second/general.safetensors").read_bytes()
    assert "already holds" in run("train --minutes 0.01 --out second", status=2).err
    assert (tmp_path / "second/general.safetensors").read_bytes() == before
    run("train --minutes 0.01 --out second --overwrite")
    assert (tmp_path / "second/general.safetensors").read_bytes() != before
    assert len(list((tmp_path / "second/tensorboard").iterdir())) == 1


def test_rank_prints_ratings_and_payoffs(run):
    figures = json.loads(run("rank random greedy --scenario war --battles 20 --mirror --json").out)
    assert [one["general"] for one in figures["standings"]] == ["greedy", "random"]
    assert "Nash share" in run("rank random greedy --battles 20 --move-stats 20 --drawn").out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "COMMAND"),
        ("mach", "did you mean 'match'"),
        ("match skirmis", "did you mean 'skirmish'"),
        ("match --red tacticain", "did you mean 'tactician'"),
        ("match --battles 0", "--battles: expected a whole number from 1"),
        ("match --seed -1", "--seed"),
        ("match --threads 0", "--threads"),
        ("match --rules none.toml", "none.toml: no such rules file"),
        ("match --colour red", "unrecognized arguments"),
        ("check bad.toml", "bad.toml: units.archer.hp"),
        ("balance --out bad.toml/report", "bad.toml/report: Not a directory"),
        ("train --minutes nan --out run", "--minutes"),
        ("train", "--out"),
        ("train --out run --resume", "no run to resume"),
        ("train --out run --resume --opponent greedy", "--opponent cannot be given with --resume"),
        ("rank greedy", "two or more generals"),
        ("train --out bad.toml", "bad.toml: File exists"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(run, tmp_path, command, message):
    (tmp_path / "bad.toml").write_text("[units.archer]\nhp = -4\n")
    out, err = run(command, status=2)
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


def test_help_needs_no_engine_and_a_match_no_torch():
    program = (
        "import sys; from warenv.cli.main import main\ntry: main({!r}.split())\nfinally: print({!r} in sys.modules)"
    )
    for command, module in (("--help", "numba"), ("match --battles 1", "torch")):
        done = subprocess.run(
            [sys.executable, "-c", program.format(command, module)], capture_output=True, text=True, check=True
        )
        assert done.stdout.endswith("False\n")


@pytest.mark.parametrize(
    "command",
    [
        "match s.toml --battles 2 --replay s.toml",
        "match s.toml --battles 2 --replay r.toml",
        "tune s.toml --out s.toml",
        "campaign c.toml --next c.toml",
    ],
)
def test_no_command_replaces_a_file_that_it_reads(run, tmp_path, command):
    sides = "".join(f'[[battalions]]\nside = "{side}"\nfaction = "orc"\nsize = 2\n' for side in ("red", "blue"))
    files = {
        "s.toml": f'rules = "r.toml"\nmap = {{ width = 9, height = 9 }}\n{sides}',
        "r.toml": "units.archer.hp = 9",
        "c.toml": '[[chapters]]\nname = "One"\nbattle = "hordes"',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert "reads this file" in run(f"{command} --overwrite", 2).err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_writing_through_a_link_replaces_its_target(run, tmp_path):
    (tmp_path / "kept.json").write_text("old")
    (tmp_path / "link.json").symlink_to("kept.json")
    run("match --battles 1 --replay link.json --overwrite")
    assert (tmp_path / "link.json").is_symlink()
    assert json.loads((tmp_path / "kept.json").read_text("utf-8"))["format"] == "warenv-replay"


def test_units_and_factions_answer_to_their_names_and_a_new_unit_needs_a_price(run, tmp_path):
    rules = 'base = "tuned"\nfactions.elf.name = "Fair Folk"\n[units.bones]\nname = "Chevaliers d\'Os"\n'
    rules += 'hp = 9\nac = 9\nspeed = 30\nmelee = { bonus = 1, damage = "d6" }\n'
    side = '[[battalions]]\nside = "{}"\nfaction = "fair folk"\nunits = ["Chevaliers d\'Os", "Fighters"]\n'
    (tmp_path / "s.toml").write_text("map = { width = 9, height = 9 }\n" + side.format("red") + side.format("blue"))
    (tmp_path / "r.toml").write_text(rules)
    assert "units.bones.cost: missing" in run("check r.toml", 2).err
    (tmp_path / "r.toml").write_text(f"{rules}cost = 5")
    assert "Chevaliers d'Os" in run("resolve s.toml --rules r.toml --seed 1 --general greedy").out


def test_a_replay_does_not_replace_the_general_in_a_runs_folder(run, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "stored" / "1", tmp_path / "mine")
    assert "reads this file" in run("match --red mine --replay mine/general.safetensors --overwrite", 2).err


def test_hordes_elements_that_are_called_by_their_names_can_be_studied(run, tmp_path):
    (tmp_path / "r.toml").write_text('system = "hordes"\nunits.blades.name = "Legionaries"')
    sides = "".join(f'[{side}]\nelements = ["Legionaries", "spears", "riders"]\n' for side in ("red", "blue"))
    (tmp_path / "s.toml").write_text(f'system = "hordes"\nrules = "r.toml"\n{sides}')
    assert "first mover" in run("balance s.toml --quick --precision 25 --general greedy").out
