from warenv.evaluation.tune.rules_text import rules_text
from warenv.evaluation.tune.search import Tuner
from warenv.evaluation.tune.targets import Targets
from warenv.game.catalogue import load_system
from warenv.game.design import Design, id_of


def tuned(evaluator, **targets):
    tuner = Tuner(evaluator, Targets(**targets))
    tuner.run(0.85)
    return tuner


def test_sound_rules_are_left_alone(rules, evaluator, alike):
    assert tuned(evaluator(rules(alike), 30_000)).best.changes == {}


def test_a_faction_with_too_strong_a_unit_is_mended_by_editing_that_unit_where_it_is_not_locked(
    rules, evaluator, alike
):
    system = rules(alike.replace("[units.shamans]\nhp = 50\nac = 16", "[units.shamans]\nhp = 120\nac = 21"))
    tuner = tuned(evaluator(system, 40_000), lock=["units.*.hp"])
    lines = [id_of(line) for line in tuner.best.changes]
    assert tuner.best.miss < tuner.trials[0].miss / 4
    assert 1 <= len(lines) <= 5
    assert sum(line.startswith("units.shamans.") for line in lines) > len(lines) / 2
    assert not any(line.endswith(".hp") for line in lines)


def test_the_file_says_what_each_line_was_and_loads_as_the_edited_rules(rules, tmp_path):
    design = Design.of(rules('[units."a \\"b\\".c"]\nname = "Ünit"\nhp = 9\nac = 9\nspeed = 30\n'))
    changes = {
        ("units", 'a_"b".c', "hp"): 14,
        ("units", "archer", "ranged", "range"): [150, 240],
        ("units", "rogues", "special"): design.rules["units"]["rogues"]["special"] | {"bonus": 6},
        ("options", "dash"): False,
        ("blockade",): design.rules["blockade"] | {"hp": 7},
    }
    text = rules_text(design, "rules.toml", changes, ["one\nline"])
    (tmp_path / "new.toml").write_text(text, encoding="utf-8")
    assert (
        Design.of(load_system("skirmish", tmp_path / "new.toml")).rules == Design.of(design.with_changes(changes)).rules
    )
    assert "hp = 14 # was 9\n" in text


def test_the_scenarios_own_armies_stay_legal_and_lines_at_a_limit_are_no_trouble(rules, evaluator, tmp_path):
    battalion = 'faction = "mixed"\nunits = ["artillery", "artillery", "artillery", "artillery"]\n'
    sides = "".join(f'[[battalions]]\nside = "{side}"\n{battalion}' for side in ("red", "blue"))
    (tmp_path / "s.toml").write_text(f"[map]\nwidth = 24\nheight = 12\n{sides}")
    system = rules("units.wizards.ranged.range = [300, 10000]", tmp_path / "s.toml")
    changes = tuned(evaluator(system, 16_000)).result.changes
    assert any(line[1] == "artillery" for line in changes)
    assert Design.of(Design.of(system).with_changes(changes, as_file=True)).own_armies()
