import json
import re

import pytest

from warenv.agents import load_general
from warenv.core.battles import Battles
from warenv.evaluation.balance import plan_balance, weigh_balance
from warenv.evaluation.referee import play_matches
from warenv.evaluation.report import write_report
from warenv.systems.catalogue import load_system
from warenv.systems.war_scene.state import battle_at

NAME = '<script>alert("x")</script>'


@pytest.fixture(scope="module")
def balance(tmp_path_factory):
    """With a new faction that always moves first and always has advantage."""
    rules = tmp_path_factory.mktemp("rules") / "rules.toml"
    rules.write_text(f"[factions.'{NAME}']\ninitiative = 50\nfeature = {{ effect = 'bond', bonus = 6 }}\n")
    matches = plan_balance(load_system("skirmish", rules), load_general("greedy"), precision=0.1)
    return weigh_balance(matches, play_matches(matches, threads=2))


def test_a_planted_advantage_comes_out_on_top(balance):
    assert next(iter(balance.factions)) == NAME
    assert all(
        balance.between(NAME, other).low > 0.6 > 0.4 > balance.between(other, NAME).high
        for other in list(balance.factions)[1:]
    )
    assert balance.first_mover.low > 0.5


def test_every_pair_is_measured_once_to_the_precision_asked_for(balance):
    assert len({frozenset((one.a, one.b)) for one in balance.matchups}) == len(balance.matchups) == 21
    assert all(one.low <= one.score <= one.high <= one.low + 0.2 for one in balance.matchups)
    assert sum(balance.battles_by_length) == balance.battles == 21 * balance.battles_per_matchup


def test_a_pair_of_battles_has_the_same_armies_in_swapped_seats():
    def armies(match):
        battles = Battles(match.system, 20, "test")
        battles.start(battles.rows, 0, battles.rows)
        return [
            [battle_at(battles.memory, row).units[index].kind for index in (*range(5), *range(6, 11))]
            for row in range(20)
        ]

    first, second = plan_balance(load_system("skirmish"), load_general("greedy"))[:2]
    assert armies(first) == [kinds[5:] + kinds[:5] for kinds in armies(second)]
    assert len(set(map(tuple, armies(first)))) == 20


def test_the_page_stands_alone_and_names_stay_text(balance, tmp_path):
    write_report(balance, tmp_path)
    page = (tmp_path / "balance.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert page.count("<svg") == 2
    assert not re.search(r"https?:|src=|href=", page)
    assert json.loads((tmp_path / "balance.json").read_text())["matchups"][0] == vars(balance.matchups[0])
