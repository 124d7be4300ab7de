"""A stored battle of each built-in scenario, so that any change of behaviour shows in a diff.

To rewrite them: WARENV_REWRITE=1 python -m pytest tests/test_playthroughs.py
"""

import hashlib
import os
import random
from pathlib import Path

import pytest

import warenv
from tests.playing import SCENARIOS, WAR_SCENES
from tests.systems.war_scene.chooser import orders

FOLDER = Path(__file__).parent / "playthroughs"
SEED = 1


def lively_orders(env):
    """Seeded, with no script: an attack or an ability more often than not, and else mostly towards the enemy."""
    chance, battle = random.Random(SEED), env.system.record_of(env.battles.memory)
    while not battle.result:
        cards = {
            action: env.system.card(env.battles.memory, action) for action in battle.orders[: battle.playable_count]
        }
        foes = [
            (one.x, one.y) for one in battle.units[: battle.side_start[2]] if one.side != battle.side and not one.out
        ]
        moves = [action for action, card in cards.items() if card.kind == "move"]
        moves.sort(
            key=lambda action: min(
                (x - cards[action].square[0]) ** 2 + (y - cards[action].square[1]) ** 2 for x, y in foes
            )
        )
        urn = [
            action
            for action, card in cards.items()
            if card.kind != "move"
            for _ in range(1 + 4 * (card.kind != "pass"))
        ]
        urn += 6 * moves[:1]
        yield urn[int(chance.random() * len(urn))]


def playthrough(scenario):
    env = warenv.env(scenario)
    env.reset(seed=SEED)
    yield f"# {scenario}, seed {SEED}. Each order: a hash of the grid and mask, the count of legal orders, its text."
    yield from (f"  {line}" for line in env.log())
    for action in orders(env, SEED) if scenario in WAR_SCENES else lively_orders(env):
        seen = env.observe(env.agent_selection)
        digest = hashlib.sha256(seen["observation"].tobytes() + seen["action_mask"].tobytes()).hexdigest()[:6]
        yield f"{digest} {seen['action_mask'].sum()} {env.order_text(action)}"
        env.step(action)
        yield from (f"  {line}" for line in env.log())
    yield f"rewards: {env.rewards}"


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_battle_goes_as_stored(scenario):
    path, lines = FOLDER / f"{scenario}.txt", list(playthrough(scenario))
    if os.environ.get("WARENV_REWRITE") == "1":
        path.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
        pytest.skip(f"rewrote {path.name}")
    assert lines == path.read_text("utf-8").splitlines()


def test_no_playthrough_outlives_its_scenario():
    assert {path.stem for path in FOLDER.glob("*.txt")} == set(SCENARIOS)
