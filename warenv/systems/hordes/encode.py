"""From checked files to the records, checking what needs both the scenario and the rules."""

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import resolve, resolve_entry
from warenv.game.entries import RANDOM_FACTION
from warenv.game.geometry import on_map
from warenv.game.rosters.encode import Rosters, encode_faction, record_from
from warenv.game.rosters.records import ABSENT, DRAWN, MAX_SIDE
from warenv.game.status import NOBODY, SIDES
from warenv.systems.hordes import files, state
from warenv.systems.hordes.conversion import element_of, level_of
from warenv.systems.hordes.files import FOE_LISTS, ElementTable
from warenv.systems.hordes.measures import FACINGS, MAX_ARMY, MAX_CHARACTERS, MAX_COMMANDS, PACES
from warenv.systems.hordes.play.muster import CHEAP

STANDARD_POINTS = 24
_DISTANCES = ("command_range", "blind_range", "flee", "hammer_range", "horn_shift")
_GENIE = files.FurtherCommand.model_validate(
    {"ally": True, "elements": [{"type": "aerial_hero", "name": "Lord of the Genies"}]}
)


def _type_of(table: files.UnitTable, rules: files.RulesFile) -> state.ElementType:
    def bits(names: list[str]) -> int:
        return sum(1 << at for at, (key, one) in enumerate(rules.units.items()) if {key, one.arm, "all"} & {*names})

    good, bad, road, wading = (paces // PACES for paces in (table.good, table.bad, table.road, table.wading))
    flies = table.arm == "aerial"
    speeds = (good,) * 7 if flies else (good, max(road, good) * bool(good), good, 0, bad, bad, wading * bool(bad))
    return record_from(
        state.ElementType,
        table,
        arm=state.Arm[table.arm.upper()],
        factors=(table.against_foot, table.against_others),
        speeds=speeds,
        arrival=state.Arrival[table.arrival.upper()],
        **{key: getattr(table, key) // PACES for key in ("shoots", "spells", "wards")},
        **{key: state.Outcome[getattr(table, key).upper()] for key in ("beaten", "doubled")},
        **{key: bits(getattr(table, key)) for key in FOE_LISTS},
    )


class Encoder:
    def __init__(self, scenario: files.ScenarioFile, rules: files.RulesFile, setup: state.Setup) -> None:
        self._scenario, self._rules, self._setup = scenario, rules, setup
        self.labels: list[str] = []
        self.characters: list[str] = []
        self.sides: list[int] = []
        self._taken: set[tuple[int, int]] = set()
        with blame("map"):
            self._rows = scenario.map.layout
        with blame("scale"):
            self._scale = resolve("scale", scenario.scale, rules.scales)

    def encode(self, rosters: Rosters) -> None:
        scenario, rules, setup = self._scenario, self._rules, self._setup
        setup.options = state.Options(**{key: one // PACES if key in _DISTANCES else one for key, one in rules.options})
        for number, table in enumerate(rules.units.values()):
            setup.types[number] = _type_of(table, rules)
        setup.stronghold = [unit.arm for unit in rules.units.values()].index("stronghold")
        scenario.map.encode(setup)
        setup.features = scenario.map.features
        setup.defender = SIDES.index(scenario.defender) if scenario.defender else NOBODY
        if "".join(self._rows).count("#") + 4 > setup.width * setup.height:
            raise InputError("map: it has no room for two generals and two strongholds")
        for side, table in enumerate(scenario.sides):
            with blame(SIDES[side], "."):
                self._encode_side(side, table, rosters)

    def _encode_side(self, side: int, table: files.SideTable, rosters: Rosters) -> None:
        contingent, units = self._setup.sides[side], self._rules.units
        faction, contingent.count = encode_faction(table.faction, side, self._rules, contingent), MAX_SIDE
        first = self._setup.command_count
        self._encode_command(side, table, False)
        for place, command in enumerate(table.commands):
            with blame(f"commands[{place}]", "."):
                self._encode_command(side, command, command.ally)
        for _ in (one for one in (table, *table.commands) if "ring" in one.artefacts):
            with blame("artefacts"):
                self._encode_command(side, _GENIE, True)
        musters = self._setup.musters[first : self._setup.command_count]
        if (listed := sum(max(muster.count, 1) for muster in musters)) >= MAX_ARMY:
            raise InputError(f"elements: {listed} is past the limit of {MAX_ARMY - 1} a side")
        is_drawn = any(muster.points for muster in musters)
        for place in range(MAX_SIDE):
            contingent.kinds[place] = DRAWN if is_drawn else ABSENT
        for key, roster in rosters.items():
            cheap = sum(units[one].cap for one in roster if units[one].cost <= CHEAP)
            if is_drawn and faction in (key, RANDOM_FACTION) and cheap < MAX_SIDE:
                raise InputError(f"faction: {key} has too few elements of 1 or 2 points to draw an army from")

    def _encode_command(self, side: int, table: files.CommandTable, is_ally: bool) -> None:
        setup, rules = self._setup, self._rules
        if (number := setup.command_count) == MAX_COMMANDS:
            raise InputError(f"the commands are past the limit of {MAX_COMMANDS}")
        muster, setup.command_count = setup.musters[number], number + 1
        self.sides.append(side)
        elements = [one for one in table.elements for _ in range(one.count)]
        with blame("elements"):
            kinds = [rules.units[resolve_entry("element", one.type, rules.units)] for one in elements]
            self._check_army(kinds, is_ally)
        general, skill = NOBODY if table.general is None else table.general, table.generalship
        is_led = any(one.general for one in table.characters)
        if general >= len(elements) or (general != NOBODY and not kinds[general].may_lead and not is_led):
            raise InputError(f"general: should be the place, from 0, of a listed element that may lead, not {general}")
        for place, character in enumerate(table.characters):
            with blame(f"characters[{place}]"):
                enlisted = self._enlist(character, number, elements, len(kinds), table.characters[:place])
            enlisted.skill = table.generalship if character.generalship is None else character.generalship
            if character.general:
                general, skill = general if enlisted.place == NOBODY else enlisted.place, enlisted.skill
        if is_led and any(one.element == general and not one.general for one in table.characters):
            raise InputError(f"general: element {general} has room for one character, who is to be the general")
        artefacts = sum({1 << state.Artefact[name.upper()] for name in table.artefacts})
        is_present = not is_ally or any(one.at for one in elements)
        muster.command = state.Command(side, is_ally, skill, general, artefacts, is_present)
        muster.points = table.points or STANDARD_POINTS * (not table.elements and not (is_ally and elements))
        muster.count = len(elements)
        if len(elements) >= MAX_ARMY:
            raise InputError(f"elements: {len(elements)} is past the limit of {MAX_ARMY - 1} a side")
        for place, element in enumerate(elements):
            with blame(f"elements: {element.type}"):
                muster.elements[place] = self._listed(element, side)

    def _check_army(self, kinds: list[files.UnitTable], is_ally: bool) -> None:
        costly, points = sum(one.cost for one in kinds if one.cost > CHEAP), sum(one.cost for one in kinds)
        if any(one.arm == "stronghold" for one in kinds):
            raise InputError("each side gets its stronghold unasked")
        if 2 * costly > points and not is_ally:
            raise InputError(f"{costly} of its {points} points are in elements of more than {CHEAP}; the limit is half")

    def _enlist(
        self,
        one: files.CharacterTable,
        command: int,
        elements: list[ElementTable],
        listed: int,
        others: list[files.CharacterTable],
    ) -> state.Enlisted:
        """Add a character to the setup. If it is an element of its own, add that to `elements`."""
        setup, own = self._setup, element_of(one, self._rules, self._scale)
        if setup.character_count == MAX_CHARACTERS:
            raise InputError(f"the characters are past the limit of {MAX_CHARACTERS}")
        shares_element = one.element is not None and any(one.element == other.element for other in others)
        if shares_element or (one.general and any(other.general for other in others)):
            raise InputError("an element has room for one character, and a command for one general")
        if one.element is not None and one.element >= listed:
            raise InputError(f"element: should be the place, from 0, of a listed element, not {one.element}")
        place = len(elements) if own else NOBODY if one.element is None else one.element
        elements += [ElementTable(type=own, name=one.name)] if own else []
        enlisted = setup.characters[setup.character_count]
        enlisted.level, enlisted.command, enlisted.place = level_of(one, self._rules), command, place
        enlisted.is_element, enlisted.is_general = bool(own), one.general
        setup.character_count += 1
        self.characters.append(one.name)
        return enlisted

    def _listed(self, element: ElementTable, side: int) -> state.Listed:
        kind = list(self._rules.units).index(resolve_entry("element", element.type, self._rules.units))
        x, y = element.at or (DRAWN, 0)
        if element.at:
            setup = self._setup
            is_ground = on_map(setup, x, y) and self._rows[y][x] != "#"
            can_stand = is_ground and setup.types[kind].speeds[setup.terrain[y * setup.width + x]]
            if not can_stand or element.at in self._taken:
                raise InputError(f"[{x}, {y}] is off the map, taken, or ground that it cannot stand on")
            self._taken.add(element.at)
        self.labels += [element.name] * (element.name not in ("", *self.labels))
        label = self.labels.index(element.name) if element.name else NOBODY
        return state.Listed(kind, label, x, y, FACINGS.index(element.facing) if element.facing else 2 * side)
