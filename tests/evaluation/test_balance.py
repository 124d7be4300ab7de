import pytest

from warenv.agents import load_general
from warenv.evaluation.balance.compare import plan_sweep
from warenv.evaluation.balance.matchups import plan_matchups
from warenv.evaluation.balance.study import Study
from warenv.evaluation.balance.survey import survey_worth, unit_worths
from warenv.evaluation.intervals import samples_for
from warenv.evaluation.runner import MatchRunner, match_runner
from warenv.game.battles import Battles
from warenv.game.catalogue import load_system
from warenv.systems.war_scene.state import battle_at

GREEDY, SKIRMISH = load_general("greedy"), load_system("skirmish")


def study(system, precision=0.1, **options):
    with match_runner(2) as runner:
        return Study(system, GREEDY, samples_for(precision), **options).run(runner)


@pytest.fixture(scope="module")
def balance(tmp_path_factory):
    """With a new faction that always moves first and has a very strong bond, and a trap that kills."""
    rules = tmp_path_factory.mktemp("rules") / "rules.toml"
    rules.write_text(
        "traps.spikes = { damage = '20d6', dc = 30, hits_friends = false }\n"
        "[factions.giants]\ninitiative = 50\nfeature = { effect = 'bond', bonus = 6 }\n"
    )
    return study(load_system("skirmish", rules), 0.05)


def test_a_planted_advantage_comes_out_on_top(balance):
    best, *others = balance.matrix.factions
    assert best == "giants"
    assert all(
        balance.matrix.between(best, one).low > 0.6 > 0.4 > balance.matrix.between(one, best).high for one in others
    )
    assert balance.matrix.first_mover.low > 0.5


def test_every_pair_is_measured_once_to_the_precision_asked_for(balance):
    matrix = balance.matrix
    assert len({frozenset((one.a, one.b)) for one in matrix.matchups}) == len(matrix.matchups) == 21
    assert all(one.low <= one.score <= one.high <= one.low + 0.1 for one in matrix.matchups)
    assert sum(matrix.battles_by_length) == 21 * matrix.battles_per_matchup


def test_the_strong_ability_and_trap_are_worth_most_and_preparation_pays(balance):
    parts = {usage.part: usage for usage in balance.parts}
    assert max(parts.values(), key=lambda usage: usage.worth.score).part == "factions.giants.feature"
    assert parts["traps.spikes"].worth.low > 0
    assert (parts["traps.spikes"].used_in, parts["traps.pitfall"].used_in) == (1, 0)
    assert balance.defence[20].low > balance.defence[0].high


def test_skill_and_luck(balance):
    flow = balance.flow
    assert flow.skill["random"].low > 0.9
    assert flow.skill["tactician"].score < 0.5
    assert 0.05 < flow.dice_share < flow.dice_share + flow.army_share < 1
    assert 0 < flow.comebacks.score < 0.3


def test_alike_units_cost_the_same_and_a_stronger_one_more(rules, alike):
    system = rules(alike.replace("[units.cavalry]\nhp = 50", "[units.cavalry]\nhp = 100"))
    best, *rest = unit_worths(survey_worth(MatchRunner(), system, GREEDY, 1500, 0))
    usual = next(worth.cost for worth in rest if worth.unit == "units.fighter")
    assert best.unit == "units.cavalry"
    assert 1.25 * usual < best.cost < 2 * usual
    assert sum(worth.low < usual < worth.high for worth in rest) >= 11


def test_only_real_changes_are_shown_as_changes(rules):
    def real(text):
        return {
            one.figure: one for one in study(rules(text), 0.05, thorough=False, against=SKIRMISH).changes if one.real
        }

    changed = real("factions.dwarf.feature.bonus = 4")
    assert changed["dwarf"].change.low > 0.1
    assert all("dwarf" in name for name, one in changed.items() if one.kind == "matchup")
    # This reshuffles the dice of every duel, and changes nothing else that matters.
    assert real("options.duel_round_limit = 11\ncommander.hp = 53") == {}


def test_a_sweep_rises_with_the_line():
    sweep = study(SKIRMISH, 0.05, thorough=False, sweep=plan_sweep(SKIRMISH, "units.shamans.hp = 10:410:200")).sweep
    assert [point.value for point in sweep.points] == [10, 210, 410]
    assert sweep.points[0].holder.high < sweep.points[2].holder.low
    assert sweep.points[0].factions["orc"].high < sweep.points[2].factions["orc"].low


def test_a_second_opinion_is_flagged_only_where_it_differs():
    def disputed(name):
        opinion = study(SKIRMISH, 0.07, thorough=False, checker=load_general(name)).second_opinion
        return {one.figure for one in opinion.differences if one.real}

    assert disputed("greedy") == set()
    assert disputed("random") >= {"rounds", "draws"}


def test_a_pair_of_battles_has_the_same_armies_in_swapped_seats():
    def armies(match):
        battles = Battles(match.system, 20, "test")
        battles.start(battles.rows, 0, battles.rows)
        return [
            [battle_at(battles.memory, row).units[index].kind for index in (*range(5), *range(6, 11))]
            for row in range(20)
        ]

    first, second = plan_matchups(SKIRMISH, GREEDY, 20, 0)[:2]
    assert armies(first) == [kinds[5:] + kinds[:5] for kinds in armies(second)]
    assert len(set(map(tuple, armies(first)))) == 20


def test_a_study_that_is_stopped_keeps_what_it_has():
    def interrupt():
        if runner.played > 4000:
            raise KeyboardInterrupt

    runner = MatchRunner(progress=interrupt)
    balance = Study(SKIRMISH, GREEDY, 1000).run(runner)
    assert (balance.complete, balance.matrix.battles_per_matchup, balance.units) == (False, 256, [])


def test_the_tuned_preset_is_even_under_the_veteran():
    with match_runner(2) as runner:
        matrix = (
            Study(load_system("skirmish", "tuned"), load_general("veteran"), 150, 5, thorough=False).run(runner).matrix
        )
    assert all(0.44 < one.score < 0.56 for one in matrix.factions.values())
    assert matrix.draw_rate.high < 0.05
