import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import warenv
from tests.table.playing import Battle, client_of, duel
from warenv.evaluation.advice import advise


def test_real_dice_are_asked_for_one_roll_at_a_time_and_decide_the_result(client):
    battle = Battle(client, scenario=duel(), real_dice=True)
    wanted = battle.give("attack the Archers")["wanted"]
    assert (wanted["dice"], wanted["if_low"]) == ("1d20", "red_0 Fighters: miss blue_0 Archers (1+6 against 15)")
    assert "1 to 20, not 26" in battle.give("attack the Archers", 422, rolls=[26])["detail"]
    wanted = battle.give("attack the Archers", rolls=[20])["wanted"]
    assert (wanted["dice"], wanted["so_far"]) == ("4d8", ["red_0 Fighters: hit blue_0 Archers (20+6 against 15)"])
    assert "needs only 2" in battle.give("attack the Archers", 422, rolls=[20, 9, 9])["detail"]
    assert battle.view["moment"] == 0
    view = battle.give("attack the Archers", rolls=[20, 9])
    assert (view["wanted"], view["log"][-1]) == (None, "blue_0 Archers: lose 13 HP, now 47")


def test_with_real_dice_a_trap_cannot_be_found_and_then_walked_round(client):
    scenario = duel(defender="blue", works=[{"kind": "pitfall", "at": [3, 0]}])
    battle = Battle(client, scenario=scenario, real_dice=True)
    options = battle.view["options"]
    assert "Pitfall at D1 goes off" in battle.give("move to D1")["wanted"]["so_far"]
    assert [one["deed"] for one in client.get(battle.path).json()["options"]] == ["move to D1"]
    assert "has begun" in battle.post("orders", 422, actions=[0])["detail"]
    assert battle.post("undo")["options"] == options


def test_with_real_dice_a_general_waits_to_be_asked_and_the_table_rolls_for_it(client):
    battle, rolls = Battle(client, scenario=duel(turn="blue"), real_dice=True), []
    assert (battle.view["to_act"], battle.view["options"]) == ("blue_0", [])
    while battle.view["to_act"] == "blue_0":
        moment = battle.view["moment"]
        view = battle.post("general", rolls=rolls)
        rolls = [*rolls * (view["moment"] == moment), 1] * bool(view["wanted"])
        rolls = rolls if view["moment"] == moment else []
    assert [line for line in battle.view["log"] if "miss" in line and "(1+" in line]
    assert battle.view["pieces"][0]["hp"] == 50


def test_undo_takes_back_an_order_with_the_answer_to_it(client):
    battle = Battle(client, scenario=duel())
    start = battle.view
    while battle.view["title"].startswith("Round 1 "):
        last = battle.give("hold")
    assert last["pieces"] != start["pieces"]
    battle.post("orders", 409, actions=[0], moment=0 if last["moment"] else 5)
    while battle.view["may_undo"]:
        battle.post("undo")
    assert battle.view | {"moment": 0, "undone": None} == start | {"steps": []}
    battle.post("undo", 422)


def test_corrections_change_what_is_legal_and_can_end_the_battle(client):
    battle = Battle(client, scenario=duel())
    view = battle.post("corrections", piece=2, hp=9, square=[9, 7], conditions=["Stunned"])
    assert view["log"][-2] == "blue_0 Archers: corrected to J8, stunned, 9 HP"
    assert [one["square"] for one in view["options"] if one["kind"] == "attack"] == [[5, 1]]
    for bad in ({"square": [5, 1]}, {"square": [-1, 0]}, {"hp": 61}, {"conditions": ["raging"]}, {"piece": 9}):
        battle.post("corrections", 422, **{"piece": 2} | bad)
    assert client.get(battle.path).json()["pieces"] == view["pieces"]
    assert battle.post("corrections", piece=0, hp=0)["result"] == "blue_wins"


def test_a_unit_that_is_corrected_out_of_its_turn_gives_way_to_the_next(client):
    battle = Battle(client, scenario=duel(red=("fighter", "archer")))
    assert battle.post("corrections", piece=0, conditions=["stunned"])["prompt"] == "Archers at E2"


def test_a_battle_of_heroes_is_settled_by_its_result(client):
    battle = Battle(client, scenario=duel(), real_dice=True)
    battle.post("duel", 422, hp={1: 5})
    view = battle.give("challenge", rolls=[19, 2, 10, 3])
    assert [one["key"] for one in view["pieces"] if one["duel"]] == [1, 4]
    pieces = battle.post("duel", hp={1: 5, 4: 0})["pieces"]
    assert [(pieces[key]["place"], pieces[key]["hp"]) for key in (1, 4)] == [("hosted", 5), ("destroyed", 0)]


def test_nothing_that_the_attacker_is_sent_depends_on_the_defenders_secret_traps(client):
    def all_sent(works):
        battle = Battle(client, scenario=duel(defender="blue", works=works), seats={"blue_0": "greedy"})
        sent = [battle.view, *(battle.give("hold") for _ in range(3))]
        sent += [client.get(f"{battle.path}{end}").json() for end in ("", "/replay", "/advice", "?side=blue")]
        sent.append(battle.get("/saved", "red").json())
        return json.dumps(sent).replace(battle.view["id"], "")

    bare, trapped = all_sent([]), all_sent([{"kind": "mountain_cap", "at": [9, 7]}, {"kind": "pitfall", "at": [3, 0]}])
    assert bare == trapped


def test_a_person_prepares_by_squares_and_sees_their_own_traps(client):
    battle = Battle(client, scenario="defence", seats={"red_0": "human", "blue_0": "human"})
    battle.give("lay Pitfall")
    view = battle.give("put it at P5")
    assert (view["notes"], view["prompt"]) == (["Pitfall at P5"], "Build: 8 left to spend")
    theirs = client.get(f"{battle.path}?side=red")
    assert "Pitfall" not in theirs.text
    assert theirs.json()["options"] == []


def test_two_generals_are_watched_to_the_end_and_the_files_open(client, tmp_path):
    battle = Battle(client, seats={"red_0": "veteran:easy:cautious"})
    while battle.view["result"] == "ongoing":
        battle.post("general")
    assert client.get(f"{battle.path}/replay").json()["frames"][-1]["title"] == battle.view["title"]
    (tmp_path / "b.json").write_bytes(client.get(f"{battle.path}/saved").content)
    assert all(warenv.load_battle(tmp_path / "b.json").terminations.values())
    assert client.get("/api/battles").json()[0]["state"] == battle.view["title"]
    assert (client.delete(battle.path).status_code, client.get(battle.path).status_code) == (204, 404)


def test_foreign_hosts_and_pages_are_refused(client):
    assert client.get("/api/shelf", headers={"Host": "evil.example"}).status_code == 400
    for origin in ("http://evil.example", "http://127.0.0.1:3000", "null"):
        assert client.post("/api/battles", json={}, headers={"Origin": origin}).status_code == 403
    assert client.post("/api/battles", json={}, headers={"Origin": "http://127.0.0.1:8765"}).status_code == 201
    assert client.post("/api/advice", content=b" " * 2_000_000).status_code == 413


def test_no_path_that_a_request_names_is_opened(client, tmp_path):
    (path := tmp_path / "r.toml").write_text("units.archer.hp = 5")
    general = Path(warenv.agents.__file__).parent / "data" / "generals"
    for body in ({"rules": str(path)}, {"scenario": duel(rules=str(path))}, {"scenario": str(path)}):
        assert "unknown" in client.post("/api/advice", json=body).json()["detail"]
    assert "unknown general" in client.post("/api/advice", json={"general": str(general)}).json()["detail"]


def test_the_example_client_gets_orders_and_plays_a_battle(server):
    example = Path(__file__).parents[2] / "examples" / "table_client.py"
    said = subprocess.run([sys.executable, example, server.url], capture_output=True, text=True, check=True).stdout
    assert "% to hit" in said
    assert said.strip().endswith("wins")


def test_the_table_answers_other_requests_while_it_works_out_advice(client, tmp_path, monkeypatch):
    def advise_and_write(*given):
        with closing(sqlite3.connect(tmp_path / "battles.sqlite", timeout=0)) as other:
            other.execute("BEGIN EXCLUSIVE")
        return advise(*given)

    monkeypatch.setattr("warenv.table.app.advise", advise_and_write)
    assert client.get(f"{Battle(client, scenario=duel()).path}/advice").json()["agent"] == "red_0"


def test_the_plan_comes_without_any_playout_and_the_chance_apart(client, monkeypatch):
    battle = Battle(client, scenario=duel())
    advice, chance = (client.get(f"{battle.path}/{end}").json() for end in ("advice", "chance"))
    monkeypatch.setattr("warenv.evaluation.win_chance._play_share", None)
    assert client.get(f"{battle.path}/plan").json() | chance == advice
    assert client.post("/api/plan", json={"scenario": duel()}).json()["orders"]
    assert chance["low"] <= chance["win_chance"] <= chance["high"]


@pytest.mark.parametrize("end", ["plan", "chance"])
def test_neither_half_of_the_advice_goes_to_the_other_side(client, end):
    battle = Battle(client, scenario="defence", seats={"blue_0": "human"})
    assert [client.get(f"{battle.path}/{end}?side={side}").is_success for side in ("red", "blue")] == [False, True]


def test_generals_play_a_turn_a_request_once_the_players_battalion_has_fallen(client):
    scenario = duel()
    scenario["battalions"].append({"side": "red", "faction": "mixed", "units": ["archer"], "at": [[0, 7]]})
    battle = Battle(client, scenario=scenario, seats={"red_1": "greedy", "blue_0": "greedy"})
    view = battle.post("corrections", piece=0, hp=0)
    assert (view["result"], view["title"][:8], view["options"]) == ("ongoing", "Round 1 ", [])
    assert battle.post("general")["to_act"] != view["to_act"]


def test_the_rolls_of_an_order_outlast_a_reload_and_a_restart(client, tmp_path):
    battle = Battle(client, scenario=duel(), real_dice=True)
    wanted = battle.give("attack the Archers", rolls=[20])["wanted"]
    assert client_of(tmp_path).get(battle.path).json()["wanted"] == wanted
    view = battle.post("orders", actions=wanted["actions"], rolls=[*wanted["rolls"], 9])
    assert view["log"][-1] == "blue_0 Archers: lose 13 HP, now 47"
