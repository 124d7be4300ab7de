import itertools
import json
from types import SimpleNamespace

import pytest

import warenv
from benchmarks.uneven import SYSTEMS, uneven_scenarios
from benchmarks.win_chance import in_mid_battle, played_score
from tests.tabletop import blue, lay_out, red
from warenv.cli.main import main
from warenv.core.errors import InputError
from warenv.engine.dice import fix_rolls
from warenv.evaluation import win_chance as module
from warenv.evaluation.win_chance import win_chance
from warenv.game.battles import Battles


@pytest.fixture
def slow_clock(monkeypatch):
    """Each look at the clock, which comes once a turn, takes the given time."""

    def set_to(seconds):
        ticks = itertools.count(0, seconds)
        monkeypatch.setattr("warenv.evaluation.win_chance.time", SimpleNamespace(thread_time=lambda: next(ticks)))

    return set_to


def even_duel():
    return lay_out(red(fighter=(4, 5)), blue(fighter=(7, 5))).env


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_chance_agrees_with_battles_played_from_uneven_positions(system, tmp_path):
    starts = [Battles.one(one, 3) for one in uneven_scenarios(system, 4, 3, tmp_path)]
    for position in (*starts, *(in_mid_battle(start, 0.4) for start in starts)):
        assert win_chance(position, 400).win_chance == pytest.approx(played_score(position), abs=0.12)


def test_the_chance_is_that_of_the_side_to_act():
    ahead = lay_out(blue(artillery=(11, 5), fighter=(6, 5), cavalry=(4, 5)), red(archer=(5, 5)))
    behind = lay_out(red(archer=(5, 5)), blue(artillery=(11, 5), fighter=(6, 5), cavalry=(4, 5)))
    assert warenv.advise(ahead.env).win_chance > 0.97
    assert warenv.advise(behind.env).win_chance < 0.03


def test_the_interval_and_the_generals_come_with_the_figure():
    advice = warenv.advise(even_duel(), "greedy", playouts=400)
    played = advice.playouts
    assert played.generals == {"red": "veteran", "blue": "veteran"}
    assert (played.wins + played.draws + played.losses, played.unfinished) == (400, 0)
    assert advice.win_chance == (played.wins + played.draws / 2) / 400
    assert advice.low < advice.win_chance < advice.high < advice.low + 0.1


def test_the_real_dice_do_not_show_in_the_chance():
    envs = even_duel(), even_duel()
    fix_rolls(envs[0].battles.first.dice, *[20] * 30)
    envs[1].battles.first.dice.words[0] += 1
    assert warenv.advise(envs[0], playouts=50) == warenv.advise(envs[1], playouts=50)


def test_a_secret_trap_counts_for_its_owner_alone():
    corridor, deadly = ["#" * 12, "." * 12, "#" * 12], "traps.pitfall = { dc = 100, damage = 9000 }"

    def chances(works):
        armies = red(fighter=(5, 1)), blue(archer=(11, 1))
        table = lay_out(*armies, rows=corridor, rules=deadly, works=works, defender="blue")
        attacker = warenv.advise(table.env, playouts=100).win_chance
        while table.env.agent_selection == "red_0":
            table.env.step(0)
        return attacker, warenv.advise(table.env, playouts=100).win_chance

    harmless, in_the_way = chances([("pitfall", (6, 1))]), chances([("pitfall", (9, 1))])
    assert harmless[0] == in_the_way[0] < 1
    assert in_the_way[1] == 1


def test_threads_change_no_figure():
    position = even_duel().battles
    assert win_chance(position, 101, threads=1) == win_chance(position, 101, threads=3)


def test_a_slow_battle_gets_fewer_playouts_and_a_wider_interval(slow_clock):
    position = even_duel().battles
    full = win_chance(position, 400)
    slow_clock(0.01)
    cut = win_chance(position, threads=1)
    finished = cut.playouts.wins + cut.playouts.draws + cut.playouts.losses
    assert 0 < finished < 400
    assert cut == win_chance(position, finished)
    assert cut.high - cut.low > full.high - full.low


def test_no_figure_is_claimed_for_a_battle_that_no_playout_finishes(slow_clock, capsys):
    slow_clock(0.3)
    assert main(["advise", "skirmish", "--threads", "1"]) == 0
    assert "unknown (0% to 100%)" in capsys.readouterr().out
    assert main(["advise", "skirmish", "--threads", "1", "--json"]) == 0
    advice = json.loads(capsys.readouterr().out)
    assert (advice["low"], advice["high"], advice["playouts"]["unfinished"]) == (0, 1, 1)


def test_playouts_can_be_skipped_but_not_negative():
    advice = warenv.advise(even_duel(), playouts=0)
    assert (advice.low, advice.high, advice.playouts.wins + advice.playouts.losses) == (0, 1, 0)
    with pytest.raises(InputError, match="playouts must be from 0"):
        warenv.advise(even_duel(), playouts=-1)


def test_an_interruption_stops_the_playouts_on_every_thread(monkeypatch):
    position, determinized, trials = even_duel().battles, module._determinized, []

    def interrupted_at_trial_2(position, batch):
        if 2 in batch:
            raise KeyboardInterrupt
        trials.extend(batch)
        return determinized(position, batch)

    monkeypatch.setattr(module, "_determinized", interrupted_at_trial_2)
    with pytest.raises(KeyboardInterrupt):
        win_chance(position, 40_000, threads=2)
    assert len(trials) < 20_000


@pytest.mark.parametrize("works", [[], [("pitfall", (9, 1))]])
def test_an_attacker_is_told_that_traps_are_left_out_whether_or_not_there_are_any(works):
    table = lay_out(red(fighter=(5, 1)), blue(archer=(11, 1)), works=works, defender="blue")
    assert "Traps that it has not found" in warenv.advise(table.env, playouts=1).playouts.caveat
    assert warenv.advise(even_duel(), playouts=1).playouts.caveat == ""
