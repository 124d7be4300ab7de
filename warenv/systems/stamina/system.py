"""Stamina combat behind the `System` interface."""

from pathlib import Path
from typing import Any, ClassVar

from numpy.random import Generator

from warenv.core.files import Table, read_toml
from warenv.core.limits import MAX_ROUNDS, MAX_STAT
from warenv.core.squares import square_name
from warenv.engine.records import Bytes
from warenv.game.cards import Card
from warenv.game.drawing import Scene, Token, sign_of, title_for
from warenv.game.forms import Form, Listed, Named, Omitted, OrNull, Within, omitted
from warenv.game.planes import Spans
from warenv.game.rosters.records import NOBODY, Event
from warenv.game.rosters.saving import Saving, need
from warenv.game.rosters.seated import SeatedSystem
from warenv.game.rosters.system import Parts
from warenv.game.status import SIDES
from warenv.systems.stamina import appraisal, engine, files, planes
from warenv.systems.stamina.board import is_ground, is_up
from warenv.systems.stamina.encode import encode, stats_of
from warenv.systems.stamina.endings import find_endings
from warenv.systems.stamina.play import list_orders, weigh
from warenv.systems.stamina.state import (
    ABILITIES,
    FEET_PER_SQUARE,
    SITS_OUT,
    Battle,
    Blow,
    EventKind,
    Fighter,
    Order,
    Phase,
    Setup,
    Stats,
    Use,
)
from warenv.systems.stamina.wind import Wind
from warenv.systems.stamina.words import ability_name, card_of, event_text


class Stamina(SeatedSystem):
    name = "stamina"
    feature_version = 1
    priors: ClassVar[dict[str, float]] = {"impatience": 20.0}
    action_count = Order.USE + 8 * len(ABILITIES)
    seated = files.SeatedUnit
    find_endings = staticmethod(find_endings)
    parts = Parts(
        files.ScenarioFile,
        files.RulesFile,
        Setup,
        Battle,
        planes.Cell,
        planes.FLAGS,
        appraisal.OrderFeatures,
        appraisal.Summary,
        engine,
        read_toml(Path(__file__).parent / "data" / "scripts" / "ways.toml"),
    )
    steps: ClassVar[dict[str, int]] = {
        **{f"units.*.{key}": 1 for key in ("level", "ac", "initiative_bonus", "spell.amount", "knack.amount")},
        **{f"units.*.{weapon}.{key}": 1 for weapon in ("melee", "ranged") for key in ("bonus", "damage")},
        "units.*.hp": 5,
        "units.*.speed": FEET_PER_SQUARE,
    }

    def stats_of(self, table: files.SeatedUnit) -> Stats:
        return stats_of(table)

    def encode(self, setup: Setup) -> None:
        super().encode(setup)
        encode(self.scenario, self.rules, self.kinds.values(), setup)
        self.board, self.turn_length = (setup.height, setup.width), 6

    def spans(self, setup: Setup) -> Spans:
        return planes.spans_of(self.fielded(setup), setup)

    def abilities_of(self, table: files.UnitTable) -> dict[str, tuple[str, Any, tuple[int, ...]]]:
        named = {key: (ability_name(table, slot), slot) for slot, key in enumerate(ABILITIES)}
        named |= {"deflects": ("Deflect", Use.DEFLECT), "pack_tactics": ("Pack tactics", Use.PACK)}
        return {key: (name, False, (slot,)) for key, (name, slot) in named.items() if getattr(table, key)}

    def drawn_scenario(self, generator: Generator) -> Table:
        width, height, size, rests = (int(generator.integers(*ends)) for ends in ((7, 19), (6, 15), (1, 7), (-3, 3)))
        table: Table = {"map": {"width": width, "height": height, "pillars": int(generator.integers(20))}}
        table |= {"rests": [str(one) for one in generator.choice(["short", "short", "long", "none"], max(rests, 0))]}
        table |= {
            "fight_rounds": int(generator.integers(1, 4)),
            "surprised": (None, None, None, None, *SIDES)[generator.integers(6)],
        }
        return table | {side: {"size": size} for side in SIDES}

    def card(self, battle: Bytes, action: int) -> Card:
        return card_of(self, self.record_of(battle), action)

    def event_text(self, battle: Battle, event: Event) -> str:
        return event_text(self, battle, event)

    def _token(self, battle: Battle, one: Fighter) -> Token:
        kind, wind = self.kind_of(one), one.wind
        details = [
            f"{one.hp}/{one.stats.hp} HP",
            f"{wind.dice + wind.extra}/{wind.most} d{one.hit_die}",
            f"AC {one.stats.ac}",
        ]
        details += [f"preparing {ability_name(kind.table, one.prepared)}"] if one.prepared != NOBODY else []
        caption = f"{self.name_of(battle, one.index)} at {square_name(one.x, one.y)}: {', '.join(details)}"
        marks = one.prepared != NOBODY, one.index == battle.actor and not battle.result, battle.factions[one.side]
        return Token(
            one.index,
            one.x,
            one.y,
            one.side,
            sign_of(kind.name),
            caption,
            one.hp / one.stats.hp,
            *marks,
            "",
            not wind.dice,
        )

    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        units = (record := self.record_of(battle)).units[: len(self.agents)]
        ground = [
            ["open" if is_ground(record, x, y) else "impassable" for x in range(record.width)]
            for y in range(record.height)
        ]
        notes = [f"{self.name_of(record, one.index)} is unconscious" for one in units if one.fainted and not one.out]
        title = title_for(record, record.round_limit, self.name_of(record, record.agent))
        return Scene(title, ground, [self._token(record, one) for one in units if is_up(one)], notes)

    def saving(self) -> Saving:
        setup, seat, group, dice = (
            self.setup_record(),
            Within(0, len(self.agents) - 1),
            Within(0, SITS_OUT),
            Within(0, 100),
        )
        unit: dict[str, Any] = {
            "x": Within(0, setup.width - 1),
            "y": Within(0, setup.height - 1),
            "home": Omitted.STATIC,
            "hp": Within(0, MAX_STAT),
            "hit_die": Within(0, 12),
            "group": group,
            "moves_left": Within(-1, 200),
            "wind": Form(Wind, {"dice": dice, "most": dice, "extra": Within(0, 1), "spent": dice}),
            "prepared": OrNull(Named("ability", ABILITIES), NOBODY),
            "due_round": Within(0, MAX_ROUNDS + 1),
            "used": Listed(Within(0, 2**20), len(ABILITIES)),
        }
        battle: dict[str, Any] = {
            "phase": Named.members("phase", Phase),
            "fight": Within(0, setup.series.rest_count),
            "active": seat,
            **dict.fromkeys(("group_count", "reached", "group"), Within(0, len(self.agents))),
            "fight_start": Within(0, self.round_limit),
            "last_blood": Within(0, self.round_limit),
            "next_side": Within(0, 1),
            "leaving": OrNull(Within(0, 7), NOBODY),
            "blow": Form(
                Blow, {"attacker": seat, "weapon": Named("weapon", ("melee", "ranged")), "grade": Within(-1, 1)}
            ),
            **omitted(Omitted.STATIC, "series typical_damage width height"),
            "terrain": Omitted.APART,
        }
        return Saving(battle, unit, Named.members("event", EventKind), _settle, "".join(files.TERRAIN_SIGNS))


def _settle(battle: Battle) -> None:
    squares = [(one.x, one.y) for one in battle.units[: battle.side_start[2]] if is_up(one)]
    for one in battle.units[: battle.side_start[2]]:
        where, wind = ("units", one.index), one.wind
        need(one.hp <= one.stats.hp and wind.dice <= wind.most <= one.stats.level, "it has more than its most", *where)
        need(one.out == (one.hp == 0), "it is out when it has no hit points, and only then", *where)
        alone = is_ground(battle, one.x, one.y) and squares.count((one.x, one.y)) == 1
        need(alone or not is_up(one), f"[{one.x}, {one.y}] is a wall or already taken", *where)
    weigh(battle)
    if not battle.result:
        resting = battle.phase == Phase.REST
        need(is_up(battle.units[battle.actor]), "should be a character who is still in the fight", "agent")
        need(not resting or battle.fight < battle.series.rest_count, "no rest follows this fight", "phase")
        need(battle.phase != Phase.TURN or battle.active == battle.actor, "should be the agent's index", "active")
        need(battle.phase != Phase.TURN or battle.units[battle.actor].moves_left >= 0, "its turn is over", "agent")
        list_orders(battle)
