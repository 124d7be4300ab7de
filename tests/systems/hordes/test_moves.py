import pytest

from tests.systems.hordes.field import END, Field, at, place


def farthest(field):
    """Straight ahead, in as many strides as it takes."""
    one = field.red[0]
    field.order(one)
    while ahead := [x for x, y in field.squares() if y == one.y and x > one.x]:
        field.give(f"move to {chr(65 + max(ahead))}{one.y + 1}")
    return one.x - 3


def ground(sign):
    return {(x, y): sign for x in range(4, 17) for y in range(12)}


@pytest.mark.parametrize(
    ("kind", "sign", "squares"),
    [
        *[("blades", ".", 2), ("knights", ".", 3), ("beasts", ".", 4), ("riders", ".", 5), ("flyer", ".", 12)],
        *[("riders", "T", 2), ("warband", "~", 3), ("beasts", "T", 4), ("artillery", "~", 0), ("flyer", "T", 12)],
        *[("blades", "+", 4), ("artillery", "+", 3), ("riders", "+", 5), ("blades", "=", 1), ("blades", "#", 0)],
    ],
)
def test_moves_by_type_and_going(kind, sign, squares):
    assert farthest(Field([at(kind, 3)], [], ground(sign))) == squares


def test_a_diagonal_step_is_one_and_a_half():
    field = Field([at("knights", 9)], [])
    field.order(field.red[0])
    assert {(11, 7), (12, 5)} <= field.squares()
    assert (12, 6) not in field.squares()


@pytest.mark.parametrize(
    ("kind", "x", "terrain", "pips"),
    [
        *[("blades", 9, {}, 1), ("blades", 14, {}, 2), ("magician", 9, {}, 2), ("flyer", 14, {}, 3)],
        *[("blades", 9, {(4, 5): "T"}, 2), ("blades", 7, {(4, 5): "T"}, 1)],
    ],
)
def test_pips_rise_with_distance_from_the_general_out_of_his_sight_and_for_magicians_and_fliers(kind, x, terrain, pips):
    field = Field([at(kind, x)], [], terrain)
    field.order(field.red[0])
    field.give("face north")
    assert 6 - field.pips == pips
    assert not any(f"at {chr(65 + x)}6" in words for words in field.options())


def test_a_group_goes_at_its_slowest_pace_for_one_pip_and_leaves_those_that_face_away_or_meet_bad_going():
    line = [at("riders", 9), at("blades", 9, 6), at("blades", 9, 7, "north"), at("blades", 9, 4)]
    field = Field(line, [], {(10, 4): "~"})
    field.order(field.red[0])
    assert [words for words in field.options() if "advance" in words][-1] == "advance 200 paces in a group of 2"
    field.give("advance 200")
    assert ([one.x for one in field.red[:4]], field.pips) == ([11, 11, 9, 9], 5)


def test_an_element_in_contact_cannot_move_and_pips_are_not_kept():
    field = Field([at("blades", 9)], [at("blades", 10)])
    assert not any("J6" in words for words in field.options())
    field.fight(3, 3, 4)
    assert (field.pips, field.battle.commands[1].pips, field.agent) == (0, 4, "blue_0")


def test_a_sneaker_passes_through_any_depth_to_the_first_free_square_but_not_off_the_map():
    field = Field([at("sneakers", 8)], [at("blades", x) for x in range(10, 15)])
    field.order(field.red[0])
    field.give("move to J6", "slip through to P6")
    assert place(field.red[0]) == (15, 5)
    field = Field([at("sneakers", 9, 1)], [at("blades", 9, 0), at("blades", 9, 2)])
    field.order(field.red[0])
    assert [words for words in field.options() if "slip" in words] == ["slip through to J4"]


@pytest.mark.parametrize(("kind", "wall", "passes"), [("flyer", 1, True), ("riders", 1, False), ("magician", 0, True)])
def test_fliers_pass_over_ground_troops_and_magicians_through_friends(kind, wall, passes):
    troops = [at("blades", 10, y, "east") for y in range(2, 9)]
    field = Field([at(kind, 8), *troops * (not wall)], troops * wall)
    field.order(field.red[0])
    assert ((11, 5) in field.squares()) == passes


def test_a_god_comes_for_six_pips_and_leaves_on_a_roll_of_one():
    assert "call a god" not in Field(["god"], [], pips=5).options()
    field = Field(["god"], [])
    assert place(field.red[0]) == "waiting"
    field.give("call a god", dice=[6])
    assert place(field.red[0]) == (3, 5)
    field.give(END, dice=[1])
    assert (place(field.red[0]), field.battle.losses[0]) == ("quit", 8)


def test_all_dragons_come_at_once():
    field = Field(["dragon", "dragon"], [])
    field.give("call the dragons")
    assert not any(one.out for one in field.red[:2])


def test_a_lurker_springs_in_bad_going_for_one_pip_then_two_then_three():
    assert "spring a lurker" not in Field(["lurkers"], [at("blades", 10)]).options()
    field = Field(["lurkers"], [at("blades", 10)], ground("T"))
    for pips in (1, 2, 3):
        field.set_pips(6)
        field.give("spring a lurker", "ambush")
        assert (place(field.red[0]), field.pips) == ((9, 5), 6 - pips)
        field.fight(3, 3, 6)
        assert place(field.red[0]) == "quit"
        field.give(END, dice=[6])
    assert "spring a lurker" not in field.options()


def test_a_lost_horde_comes_back_at_its_own_edge_for_one_pip_and_is_no_longer_a_loss():
    field = Field([at("hordes", 9)], [at("blades", 10)])
    field.fight(1, 6, 6)
    assert field.battle.losses[0] == 2
    field.give(END, dice=[6])
    field.give("raise a fresh horde")
    assert (field.red[0].x, field.pips, field.battle.losses[0]) == (0, 5, 0)


def test_allies_come_on_a_six_and_count_half_in_the_army():
    field = Field([], [], blue_keys={"commands": [{"ally": True, "elements": ["paladin", "shooters"]}]})
    assert field.battle.totals[1] == 2 * (12 + 3)
    field.fight(6)
    field.give(END, dice=[5, 6])
    assert place(field.blue[6]) == "waiting"
    field.fight(6)
    field.give(END, dice=[6])
    assert not field.blue[6].out


def test_each_command_is_an_agent_with_its_own_pips():
    field = Field([], [], red_keys={"commands": [{"elements": ["riders"]}]})
    field.fight(4)
    assert (field.env.possible_agents, field.agent) == (["red_0", "red_1", "blue_0"], "red_1")
    assert (len(field.options()), field.battle.commands[1].pips) == (2, 4)
