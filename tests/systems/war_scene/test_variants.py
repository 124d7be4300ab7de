import numpy as np

from warenv.game.battles import Battles
from warenv.game.catalogue import load_system
from warenv.game.features import Features
from warenv.game.variants import Variants

SYSTEM = load_system("skirmish")
VARIANTS = Variants.of(SYSTEM)


def test_stats_move_by_up_to_the_spread_and_rules_stay_valid():
    generator = np.random.default_rng(0)
    moved = [VARIANTS.with_moved_stats(generator, 0.4) for _ in range(200)]
    archers = [system.rules.units["archer"] for system in moved]
    for values, usual in (([one.hp for one in archers], 60), ([one.ac for one in archers], 14)):
        assert round(0.6 * usual) <= min(values) < 0.7 * usual < 1.3 * usual < max(values) <= round(1.4 * usual)
    assert {one.speed for one in archers} == {30, 60, 90}
    assert len({one.ranged.damage for one in archers}) > 4
    assert type(SYSTEM.rules).model_validate(moved[0].documents()[1]) == moved[0].rules
    assert VARIANTS.with_moved_stats(generator, 0).rules_hash == SYSTEM.rules_hash


def test_drawn_scenarios_vary_and_any_system_can_play_their_battles():
    generator, seen = np.random.default_rng(0), set()
    for _ in range(60):
        drawn = Variants.of(VARIANTS.with_drawn_scenario(generator)).with_moved_stats(generator, 0.5)
        seen |= {len(drawn.agents), drawn.scenario.defender, ("dash", drawn.rules.options.dash)}
        own, other = Battles(drawn, 4), Battles(drawn, 4)
        for battles, system in ((own, drawn), (other, SYSTEM)):
            battles.start(battles.rows, 0, battles.rows)
            while len(rows := battles.ongoing(battles.rows)):
                Features.of(system).run_policy("tactician", battles.memory, rows)
        assert np.array_equal(own.memory, other.memory)
    assert seen == {2, 4, 6, None, "red", "blue", ("dash", True), ("dash", False)}
