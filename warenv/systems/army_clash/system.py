"""Army clashes behind the `System` interface."""

from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from numpy.random import Generator

from warenv.core.files import Table, read_toml
from warenv.core.squares import square_name
from warenv.engine.records import Bytes, Ints
from warenv.game.cards import Card
from warenv.game.drawing import Scene, Token, sign_of, title_for
from warenv.game.forms import Named, Omitted, Within, omitted
from warenv.game.planes import Spans
from warenv.game.rosters.records import MAX_SIDE, Event
from warenv.game.rosters.saving import Saving, need, terrain_grid
from warenv.game.rosters.seated import SeatedSystem
from warenv.game.rosters.system import Parts
from warenv.game.status import SIDES
from warenv.systems.army_clash import appraisal, engine, files, planes
from warenv.systems.army_clash.armies import weigh
from warenv.systems.army_clash.encode import Encoder
from warenv.systems.army_clash.endings import find_endings
from warenv.systems.army_clash.play import forget_secrets, list_orders
from warenv.systems.army_clash.state import (
    D12,
    MAX_SIZE,
    MAX_TACTICS,
    Army,
    Battle,
    EventKind,
    Order,
    Phase,
    Setup,
    Stats,
)
from warenv.systems.army_clash.words import card_of, dice_text, event_text, tactic_name

_GROUNDS = ("open", "sea", "shore", "impassable")


class ArmyClash(SeatedSystem):
    name = "army-clash"
    feature_version = 1
    action_count = Order.COMMIT + MAX_SIZE - 1
    surrenders = (Order.SURRENDER.value,)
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
    steps: ClassVar[dict[str, int]] = {"units.*.level": 1, "units.*.size": 1, "units.*.quality": 2}
    disabling_values: ClassVar[dict[tuple[str, ...], Any]] = {
        ("options", "explosion_limit"): 0,
        **{("tactics", key, "basic"): False for key in ("frontal_attack", "defend", "retire", "settle")},
    }

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.scenario, self.rules)

    def can_field(self, table: files.UnitTable) -> bool:
        return self._encoder.has_room_for(table.movement)

    def stats_of(self, table: files.SeatedUnit) -> Stats:
        return self._encoder.stats_of(table)

    def encode(self, setup: Setup) -> None:
        super().encode(setup)
        self._encoder.fill(setup.field)
        self._encoder.check_seats(self.kinds.values())
        self.board = (setup.field.height + 2, max(setup.field.width, MAX_SIDE))

    def spans(self, setup: Setup) -> Spans:
        return {"turns_left": [self.round_limit - 1]}

    def abilities_of(self, table: files.UnitTable) -> dict[str, tuple[str, Any, tuple[int, ...]]]:
        own = {"ace_tactic": ([table.ace_tactic] * bool(table.ace_tactic), ""), "tactics": (table.tactics, [])}
        numbers = {key: tuple(map(list(self.rules.tactics).index, names)) for key, (names, _) in own.items() if names}
        return {
            key: (", ".join(tactic_name(self, one) for one in some), own[key][1], some) for key, some in numbers.items()
        }

    def drawn_scenario(self, generator: Generator) -> Table:
        width, height, size = (int(generator.integers(*ends)) for ends in ((6, 13), (4, 10), (1, 6)))
        rows = generator.choice(list(".:~#"), (height, width), p=(0.68, 0.14, 0.1, 0.08))
        rows[height // 2], spots = ":", generator.choice(width, generator.choice([0, 1, 1, 1, 2, 3]), replace=False)
        table = {"objectives": [[int(x), height // 2] for x in spots], "round_limit": int(generator.integers(10, 31))}
        return table | {"map": {"rows": ["".join(row) for row in rows]}} | {side: {"size": size} for side in SIDES}

    def imagine(self, memory: Bytes, rows: Ints, trial: int, steady: bool = True) -> None:
        super().imagine(memory, rows, trial)
        forget_secrets(memory, rows)

    def card(self, battle: Bytes, action: int) -> Card:
        return card_of(self, self.record_of(battle), action)

    def event_text(self, battle: Battle, event: Event) -> str:
        return event_text(self, battle, event)

    def _token(self, battle: Battle, army: Army) -> Token:
        kind, states = self.kind_of(army), [name for name in ("fatigued", "settled") if getattr(army, name)]
        ace = f"{kind.table.ace or 'Ace'} of level {army.stats.level}"
        details = ", ".join([dice_text(army.size, army.quality), f"{army.ready} ready", ace, *states])
        caption = f"{self.name_of(battle, army.index)} at {square_name(army.x, army.y)}: {details}"
        health = min((army.size + army.quality) / (army.stats.size + army.stats.quality), 1)
        active, faction = army.index == battle.actor and not battle.result, battle.factions[army.side]
        return Token(
            army.index,
            army.x,
            army.y,
            army.side,
            sign_of(kind.name),
            caption,
            health,
            False,
            active,
            faction,
            "",
            army.fatigued,
        )

    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        field = (record := self.record_of(battle)).field
        ground = terrain_grid(field, _GROUNDS)
        for at in field.objectives[: field.objective_count]:
            ground[at.y][at.x] = "objective"
        tokens = [self._token(record, army) for army in record.units[: len(self.agents)] if not army.out]
        title = title_for(record, record.round_limit, self.name_of(record, record.agent), "Turn")
        return Scene(title, ground, tokens, [], hexes=True)

    def saving(self) -> Saving:
        field = self.setup_record().field
        unit: dict[str, Any] = {
            "x": Within(0, field.width - 1),
            "y": Within(0, field.height - 1),
            "home": Omitted.STATIC,
            **dict.fromkeys(("size", "ready", "commit"), Within(0, MAX_SIZE)),
            **dict.fromkeys(("wins", "losses", "granted"), Within(0, 10_000)),
            "quality": Within(0, D12),
            "edge": Within(-2, 2),
            "plan": Within(0, Order.TACTIC - 1),
            "picks": Within(0, 2 ** min(len(self.rules.tactics), MAX_TACTICS) - 1),
        }
        battle = {"phase": Named.members("phase", Phase), **omitted(Omitted.STATIC, "field")}
        return Saving(battle, unit, Named.members("event", EventKind), _settle)


def _settle(battle: Battle) -> None:
    for army in battle.units[: battle.side_start[2]]:
        need(army.ready <= army.size, "it has more dice ready than its size", "units", army.index)
        idle = army.answered and not (army.asked or army.in_clash or army.picks)
        need(
            idle or not army.out or bool(battle.result),
            "it is out, so it cannot be asked or fight",
            "units",
            army.index,
        )
    result = battle.result
    weigh(battle)
    need(bool(result) or not battle.result, "the battle cannot be ongoing, as a side has no army", "result")
    if not battle.result:
        need(not battle.units[battle.actor].answered, "should be an army that has not answered", "agent")
        list_orders(battle)
