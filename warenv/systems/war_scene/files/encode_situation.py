"""The part of a scenario that says how a battle stands: whose turn it is, wounds, conditions and works."""

from collections.abc import Iterator

import numpy as np

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import resolve
from warenv.engine.records import Bytes
from warenv.game.battles import padded_rows
from warenv.game.status import NOBODY, SIDES
from warenv.systems.war_scene.files.rules_file import RulesFile
from warenv.systems.war_scene.files.scenario_file import BattalionTable, ScenarioFile, WorkTable
from warenv.systems.war_scene.kernels import KERNELS
from warenv.systems.war_scene.play.preparation import BLOCKADE
from warenv.systems.war_scene.play.situation import Condition, would_stand
from warenv.systems.war_scene.rulebook import Effect
from warenv.systems.war_scene.setup import CONDITION_COUNT, DRAWN, Muster, Setup, Work, setup_at
from warenv.systems.war_scene.state import MAX_PREP_TIME, Battle, Point, battle_at


def _kinds(works: list[WorkTable], rules: RulesFile) -> Iterator[tuple[int, int]]:
    """The number and the cost of each listed work."""
    for place, work in enumerate(works):
        with blame(f"works[{place}].kind"):
            kind = resolve("work", work.kind, ["blockade", *rules.traps])
        trap = rules.traps.get(kind)
        yield (list(rules.traps).index(kind), trap.cost) if trap else (BLOCKADE, rules.blockade.cost)


def budget_of(scenario: ScenarioFile, rules: RulesFile) -> int:
    """The preparation time that the listed works took, and that which is left."""
    budget = scenario.prep_time + sum(cost for _, cost in _kinds(scenario.works, rules))
    if budget > MAX_PREP_TIME:
        raise InputError(f"works: with `prep_time` they cost {budget}, which is past the limit of {MAX_PREP_TIME}")
    return budget


def _amounts(rules: RulesFile) -> dict[Condition, list[int]]:
    abilities = [*(one.special for one in rules.units.values()), *(one.feature for one in rules.factions.values())]
    return {
        Condition.CAUGHT: [trap.dc for trap in rules.traps.values() if trap.effect == "snare"],
        Condition.BLESSED: [one.bonus for one in abilities if one and one.effect == "bless"],
        Condition.BONDED: [one.bonus for one in abilities if one and one.effect == "bond"],
    }


def _encode_battalion(table: BattalionTable, muster: Muster) -> None:
    muster.initiative = table.initiative or 0
    for place in range(table.count):
        muster.hp[place] = table.hp[place] if table.hp else DRAWN
        for name, rounds in table.conditions[place].items() if table.conditions else ():
            muster.conditions[place * CONDITION_COUNT + Condition[name.upper()]] = rounds
    if table.hp and muster.host == DRAWN:
        muster.host = table.hp.index(max(table.hp)) if table.hp[0] == 0 else DRAWN


def encode_situation(scenario: ScenarioFile, rules: RulesFile, setup: Setup) -> None:
    """Add how the battle stands to a setup whose battalions are already encoded."""
    under_way, agents = scenario.turn is not None or scenario.round is not None, scenario.agents
    setup.prep_time, setup.prep_left = budget_of(scenario, rules), 0 if under_way else scenario.prep_time
    setup.deploy, setup.first_round, setup.first_turn = scenario.deploy and not under_way, scenario.round or 1, NOBODY
    if scenario.turn is not None:
        with blame("turn"):
            name = resolve("battalion", scenario.turn, [*agents, *SIDES])
        setup.first_turn = agents.index(name if name in agents else f"{name}_0")
    for seat, number in enumerate(scenario.seating):
        _encode_battalion(scenario.battalions[number], setup.battalions[seat])
    setup.has_wounds = any(table.hp or table.conditions for table in scenario.battalions)
    for condition, amounts in _amounts(rules).items():
        setup.condition_amounts[condition] = max(amounts, default=0)
    setup.work_count = len(scenario.works)
    for place, (kind, _) in enumerate(_kinds(scenario.works, rules)):
        setup.works[place] = Work(kind, agents.index(f"{scenario.defender}_0"), Point(*scenario.works[place].at))


def check_situation(scenario: ScenarioFile, encoded: Bytes, battle_bytes: int) -> None:
    """Wounds and conditions must suit the units, and leave someone an order to give."""
    if not setup_at(encoded, 0).has_wounds:
        return
    unhurt, memory, rows = encoded.copy(), padded_rows(1, battle_bytes), np.zeros(1, np.int64)
    setup_at(unhurt, 0).has_wounds = False
    KERNELS.start_battles(memory, rows, unhurt)
    _check_units(scenario, setup_at(encoded, 0), battle_at(memory, 0))
    KERNELS.start_battles(memory, rows, encoded)
    KERNELS.give_orders(memory, rows, rows, True)
    if battle_at(memory, 0).result:
        raise InputError("conditions: no unit could act before the round limit")


def _check_units(scenario: ScenarioFile, setup: Setup, battle: Battle) -> None:
    for seat, number in enumerate(scenario.seating):
        table, battalion = scenario.battalions[number], battle.battalions[seat]
        for place, name in enumerate(table.units or ()):
            unit, where = battle.units[battalion.first + place], f"battalions[{number}]"
            if table.hp and table.hp[place] > unit.hp:
                raise InputError(f"{where}.hp[{place}]: {name} has at most {unit.hp}, not {table.hp[place]}")
            if table.conditions and "raging" in table.conditions[place] and unit.stats.special.effect != Effect.RAGE:
                raise InputError(f"{where}.conditions[{place}]: {name} cannot rage")
        if not would_stand(battle, battalion, setup.battalions[seat]):
            raise InputError(f"battalions[{number}].hp: with so few left the battalion has fled; leave it out")
