"""What each side's window may know and take back."""

import json

import pytest

import warenv
from tests.table.playing import PEOPLE, Battle, client_of, duel

PITFALL = [{"kind": "pitfall", "at": [3, 0]}]


def prepare(client, *traps):
    battle = Battle(client, scenario="defence", seats=PEOPLE)
    for square in traps:
        battle.give("lay Pitfall", side="blue")
        battle.give(f"put it at {square}", side="blue")
    return battle


def finish_preparing(battle):
    while battle.view["to_act"] == "blue_0":
        battle.post("orders", actions=[0])


def test_a_side_gets_no_advice_on_the_other_sides_turn(client):
    battle = Battle(client, scenario=duel(turn="blue"), seats={"blue_0": "human"})
    refusal = client.get(f"{battle.path}/advice?side=red")
    assert (refusal.status_code, refusal.json()["detail"][:17]) == (422, "it is blue's turn")
    assert [client.get(f"{battle.path}/advice{end}").json()["agent"] for end in ("", "?side=blue")] == ["blue_0"] * 2


def test_players_get_no_plan_from_a_defending_general(client):
    battle = Battle(client, scenario=duel(turn="blue", defender="blue", works=PITFALL), real_dice=True)
    assert [battle.get("/advice", side).status_code for side in (None, "red")] == [422, 422]


def test_the_attacker_cannot_save_the_traps_even_by_giving_up(client):
    battle = Battle(client, scenario=duel(defender="blue", works=PITFALL), seats=PEOPLE)
    assert battle.get("/saved", "blue").json()["position"]["traps"][0]["kind"] == "pitfall"
    before = battle.get("/saved", "red")
    battle.post("corrections", piece=0, hp=0)
    for refusal in (before, battle.get("/saved", "red")):
        assert (refusal.status_code, "game master can save it" in refusal.text) == (422, True)


def test_the_game_master_saves_a_battle_against_a_defending_general(client, tmp_path):
    answer = Battle(client, scenario="defence").get("/saved")
    assert answer.status_code == 200
    assert "secret" in [trap["state"] for trap in answer.json()["position"]["traps"]]
    (tmp_path / "b.json").write_bytes(answer.content)
    assert warenv.load_battle(tmp_path / "b.json").agent_selection == "red_0"


def test_a_sides_saved_battle_does_not_tell_the_rolls_to_come(client, tmp_path):
    battles = [Battle(client, scenario=duel(), seed=seed) for seed in (11, 12)]
    files = [battle.get("/saved", "red").json() for battle in battles]
    assert [files[0][key] for key in ("seed", "dice")] == [files[1][key] for key in ("seed", "dice")]
    whole = battles[0].get("/saved").json()
    assert (whole["seed"], whole["position"]) == (11, files[0]["position"])
    (tmp_path / "b.json").write_text(json.dumps(files[0]))
    assert warenv.load_battle(tmp_path / "b.json").agent_selection == "red_0"


def test_nothing_in_the_attackers_window_depends_on_how_a_person_prepares(client):
    def all_sent(*traps):
        battle = prepare(client, *traps)
        sent = [battle.get(end, "red").json() for end in ("", "/advice", "/saved", "/replay")]
        sent += [battle.post("undo", 409, "red", moment=99), battle.post("orders", 422, "red", actions=[0])]
        finish_preparing(battle)
        return json.dumps([*sent, battle.get(side="red").json()]).replace(battle.view["id"], "")

    assert all_sent("P5") == all_sent("P6", "P7", "O4")


def test_the_other_window_does_not_see_an_order_that_waits_for_a_roll(client):
    battle = Battle(client, scenario=duel(), seats=PEOPLE, real_dice=True)
    battle.give("attack the Archers", side="red", rolls=[20])
    assert [bool(battle.get(side=side).json()["wanted"]) for side in ("red", "blue")] == [True, False]


@pytest.mark.parametrize("real_dice", [False, True])
@pytest.mark.parametrize("rolls", [[99], [10], [1, 1, 1, 1, 1]])
def test_a_refusal_of_rolls_does_not_show_where_a_trap_is(client, real_dice, rolls):
    battles = [
        Battle(client, scenario=duel(defender="blue", works=works), real_dice=real_dice) for works in ([], PITFALL)
    ]
    bare, trapped = (battle.give("move to D1", 422, rolls=rolls) for battle in battles)
    assert bare == trapped


def test_a_refusal_of_rolls_does_not_show_what_the_computer_would_roll(client):
    battles = [Battle(client, scenario=duel(), seed=seed) for seed in range(8)]
    assert len({battle.give("attack the Archers", 422, rolls=[None, 999])["detail"] for battle in battles}) == 1


def test_what_a_roll_would_lead_to_does_not_show_the_next_roll(client):
    scenario = duel(red=("battleragers",))
    scenario["battalions"][0] |= {"faction": "dwarf", "conditions": ["raging"]}
    battles = [Battle(client, scenario=scenario, real_dice=True, seed=seed) for seed in range(8)]
    assert len({battle.give("attack the Archers", rolls=[15])["wanted"]["if_low"] for battle in battles}) == 1


def test_an_order_from_before_an_undo_is_refused_even_after_a_restart(client, tmp_path):
    battle = Battle(client, scenario=duel(red=("fighter", "archer")))
    waiting = battle.give("hold")["moment"]
    moments = [0, waiting, battle.post("undo")["moment"]]
    battle.client = client_of(tmp_path)
    moments.append(battle.give("move")["moment"])
    assert moments == [0, 1, 2, 3]
    battle.post("orders", 409, actions=[0], moment=waiting)


def test_a_roll_for_an_order_that_was_undone_is_refused(client):
    battle = Battle(client, scenario=duel(), real_dice=True)
    begun = battle.give("attack the Archers", rolls=[20])
    battle.post("undo", moment=begun["moment"])
    battle.give("attack the Archers", 409, rolls=[20, 9], moment=begun["moment"])


@pytest.mark.parametrize("side", ["red", None])
def test_the_attacker_cannot_undo_the_defenders_traps(client, side):
    finish_preparing(battle := prepare(client, "P5"))
    assert "the last order was blue's" in battle.post("undo", 422, side)["detail"]
    assert not battle.get(side=side).json()["may_undo"]
    assert battle.post("undo", side="blue")["notes"] == ["Pitfall at P5"]


def test_a_correction_does_not_take_back_the_other_sides_roll(client):
    battle = Battle(client, scenario=duel(), seats=PEOPLE, real_dice=True)
    battle.give("attack the Archers", side="red", rolls=[20])
    assert "red has begun an order" in battle.post("corrections", 422, "blue", piece=2, hp=9)["detail"]
    assert battle.get(side="red").json()["wanted"]["rolls"] == [20]


def test_a_side_cannot_correct_another_persons_pieces(client):
    battle = Battle(client, scenario=duel(), seats=PEOPLE)
    before = battle.get(side="red").json()
    for change in ({"hp": 0}, {"square": [0, 0]}, {"conditions": ["stunned"]}):
        assert "red_0 Fighters is not yours" in battle.post("corrections", 422, "blue", piece=0, **change)["detail"]
    assert battle.get(side="red").json() == before
    offered = [battle.get(side=side).json()["correctable"] for side in ("red", "blue", None)]
    assert offered == [[0, 1], [2, 3, 4], [0, 1, 2, 3, 4]]
    assert battle.post("corrections", side="blue", piece=2, hp=9)["pieces"][2]["hp"] == 9
    assert battle.post("corrections", piece=0, hp=8)["pieces"][0]["hp"] == 8


def test_a_side_may_correct_a_generals_pieces(client):
    assert Battle(client, scenario=duel()).post("corrections", side="red", piece=2, hp=9)["pieces"][2]["hp"] == 9


def test_only_the_game_master_settles_a_duel_between_two_people(client):
    battle = Battle(client, scenario=duel(), seats=PEOPLE, real_dice=True)
    battle.give("challenge", rolls=[19, 2, 10, 3])
    for hp in ({1: 5, 4: 0}, {1: 5}):
        assert "is not yours to correct" in battle.post("duel", 422, "red", hp=hp)["detail"]
    assert battle.post("duel", hp={1: 5, 4: 0})["pieces"][4]["place"] == "destroyed"


def test_a_side_undoes_only_its_own_changes_and_is_told_which(client):
    battle = Battle(client, scenario=duel(), seats=PEOPLE)
    battle.give("move to D1")
    battle.post("corrections", piece=2, hp=9)
    assert "game master's" in battle.post("undo", 422, "red")["detail"]
    assert battle.post("undo")["undone"] == "blue_0 Archers: corrected to 9 HP"
    battle.post("undo", 422, "blue")
    assert battle.post("undo", side="red")["undone"] == "red_0 Fighters at E1: move to D1"
    battle.give("attack the Archers", rolls=[20])
    battle.post("undo", 422, "blue")


def test_a_side_cannot_give_the_other_sides_orders(client):
    battle = Battle(client, scenario=duel(), seats=PEOPLE)
    assert battle.give("hold", 422, side="blue") == {"detail": "it is red's turn"}


def test_undo_in_a_generals_turn_takes_back_one_roll(client):
    scenario = duel(blue=("fighter", "fighter"), turn="blue")
    scenario["battalions"][0]["commander"] = False
    battle = Battle(client, scenario=scenario, seats={"blue_0": "greedy"}, real_dice=True)
    battle.post("general")
    first_damage = battle.post("general", rolls=[18])["wanted"]
    second_attack = battle.post("general", rolls=[18, 3])
    assert battle.post("general", rolls=[19])["wanted"]["dice"] == "2d8"
    view = battle.post("undo", side="red")
    assert [view[key] for key in ("pieces", "wanted")] == [second_attack[key] for key in ("pieces", "wanted")]
    assert view["undone"] == "the roll of 19"
    view = battle.post("undo")
    assert (view["undone"], view["wanted"], view["pieces"][0]["hp"]) == ("the roll of 3", first_damage, 50)
