import pytest

import warenv
from tests.playing import SCENARIOS
from tests.tabletop import blue, lay_out, red
from warenv.agents import load_general
from warenv.agents.sentences import sentence_of
from warenv.game.cards import Card


def test_an_order_reads_as_the_table_would_say_it():
    table = lay_out(red(archer=(2, 3)), blue("orc", berserkers=(10, 3)))
    (order,) = warenv.advise(table.env, "tactician").orders
    assert order.text.startswith("Archers at C4 move to E")
    assert order.text.endswith(" and shoot the Berserkers at K4: +7 against AC 10, 90% to hit")
    assert order.alternatives
    assert order.text not in order.alternatives


def test_an_order_whose_target_may_already_have_fallen_names_the_roll():
    table = lay_out(red(archer=(0, 0), artillery=(0, 2)), blue("orc", berserkers=(5, 0), fighter=(5, 3)))
    table.blue.berserkers.hp = 14
    first, second = warenv.advise(table.env).orders
    assert first.rolls
    assert 2 not in first.depends_on
    assert 1 in second.depends_on
    assert 0.3 < second.holds < 1
    assert {"Berserkers" in second.text, "Berserkers" in second.otherwise} == {True, False}


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("name", ["veteran", "random"])
def test_advice_changes_nothing_and_starts_with_the_generals_own_order(scenario, name):
    env, general = warenv.env(scenario), load_general(name)
    env.reset(seed=2)
    for step in range(150):
        if env.battles.first.result:
            break
        if step % 7 == 0:
            before = env.battles.memory.tobytes()
            advice = warenv.advise(env, general, playouts=1)
            assert env.battles.memory.tobytes() == before
            assert (advice.orders[0].actions[0], advice.agent) == (general.act(env), env.agent_selection)
            assert 0 <= advice.win_chance <= 1
        env.step(general.act(env))


def test_advice_is_the_same_wherever_a_secret_trap_lies():
    tables = [lay_out(red(cavalry=(5, 5)), blue(archer=(11, 5)), works=[("pitfall", at)]) for at in ((7, 5), (7, 0))]
    assert warenv.advise(tables[0].env) == warenv.advise(tables[1].env)


@pytest.mark.parametrize(
    ("names", "verb"),
    [
        (["Ogre", "Swarm of Rats", "Succubus", "Priestess", "Orc (2 axes)"], "holds"),
        (["Ogres", "Shamans of Gruumsh", "King's Men", "Cavalry", "Archers 2"], "hold"),
    ],
)
def test_troops_take_the_verb_that_suits_their_name(names, verb):
    for name in names:
        assert sentence_of([Card("pass", f"{name} at A1", "hold")]) == f"{name} at A1 {verb}"


def test_a_sentence_joins_moves_and_suits_its_subject():
    steps = [
        ("move", "move to A2"),
        ("dash", "dash"),
        ("move", "move to A4"),
        ("ability", "use Fury"),
        ("pass", "hold"),
    ]
    cards = [Card(kind, "Grum at A1", deed, is_one=True) for kind, deed in steps]
    assert sentence_of(cards) == "Grum at A1 dashes to A4 and uses Fury"
    assert sentence_of(cards[:2]) == "Grum at A1 moves to A2"
    assert sentence_of(cards[4:]) == "Grum at A1 holds"
    deeds = [Card("other", "Grum", deed) for deed in ("try heroics", "force-march", "stay, and pursue")]
    assert sentence_of(deeds) == "Grum tries heroics, force-marches and stays, and pursues"
