import pytest

from warenv.evaluation.intervals import estimate
from warenv.evaluation.probe.evaluator import Strategy
from warenv.evaluation.probe.findings import describe, typical_battle
from warenv.evaluation.probe.hypotheses import Hypothesis
from warenv.evaluation.probe.recheck import recheck
from warenv.evaluation.probe.run import ProbeRun
from warenv.evaluation.recording import record_battle
from warenv.game.design import Army


def test_a_planted_stat_is_found_blamed_and_reproduced(rules, evaluator, alike):
    edited = alike.replace("[units.cavalry]\nhp = 50\nac = 16", "[units.cavalry]\nhp = 50\nac = 22")
    system = rules(edited)
    finding = ProbeRun(evaluator(system, 14_000)).run().findings[0]
    assert (finding.kind, finding.culprits[0], finding.culprits[-1]) == (
        "dominant",
        "units.cavalry.ac",
        "units.cavalry",
    )
    assert "units.cavalry" not in {unit for foe in finding.foes for unit in foe.army.units}
    assert 0.6 < finding.low < finding.score
    assert vars(recheck(evaluator(system, 1000), finding)).items() <= vars(finding).items()


def test_a_planted_ability_comes_before_the_faults_of_the_base_rules(rules, evaluator):
    probe = ProbeRun(evaluator(rules("factions.orc.feature = { effect = 'bond', bonus = 5 }"), 20_000)).run()
    assert probe.findings[0].culprits[0] == "factions.orc.feature"
    assert "units.artillery" in {finding.subject for finding in probe.findings}


def test_battles_that_nobody_can_win_are_stalling(rules, evaluator, alike):
    probe = ProbeRun(evaluator(rules(alike.replace("hp = 50", "hp = 5000")), 5000)).run()
    assert (probe.findings[0].kind, probe.findings[0].score) == ("stalling", 1)


@pytest.mark.parametrize("seed", range(2))
def test_alike_units_give_no_finding_and_the_budget_is_stated(seed, rules, evaluator, alike):
    probe = ProbeRun(evaluator(rules(alike), 8000, seed)).run()
    assert probe.findings == []
    assert probe.strategies > 100
    assert f"{probe.battles:,} battles" in probe.budget_text()


@pytest.mark.parametrize(
    ("text", "unit", "style"),
    [
        ("units.archer.speed = 120", "archer", "kiting"),
        (
            "options.units_per_special = 1\nunits.rogues.special = { bonus = 20, range = 900, rounds = 3 }",
            "rogues",
            "lock",
        ),
        ("", "cavalry", None),
    ],
)
def test_the_events_show_how_a_strategy_wins(text, unit, style, rules, evaluator):
    built = evaluator(rules(text), 1000)
    heroes, foes = (Army("factions.drow", (f"units.{one}",) * 5) for one in (unit, "fighter"))
    hypothesis = Hypothesis(
        "dominant",
        f"units.{unit}",
        {Strategy(heroes, "kiter" if style else "greedy"): 1},
        {Strategy(foes, "greedy"): 1},
    )
    (results,) = built.play([hypothesis.pairing(built.system)], 40, watched=True)
    finding = describe(hypothesis, results, estimate(results.scores), 1, "tactician")
    assert finding.styles[-1:] == [style] * bool(style)

    battle = typical_battle(hypothesis, results)
    winner = "red" if battle.armies[0] == heroes else "blue"
    assert record_battle(battle).frames[-1].title.endswith(f"{winner} wins")


def test_works_that_nobody_could_afford_are_not_called_unused(rules, evaluator, alike, tmp_path):
    sides = "".join(
        f'[[battalions]]\nside = "{side}"\nfaction = "random"\nsize = {size}\n'
        for side, size in (("red", 3), ("blue", 2))
    )
    (tmp_path / "s.toml").write_text(f'defender = "blue"\n[map]\nwidth = 12\nheight = 12\n{sides}')
    probe = ProbeRun(evaluator(rules(alike, tmp_path / "s.toml"), 9000)).run()
    assert (probe.complete, probe.findings) == (True, [])
