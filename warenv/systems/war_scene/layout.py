"""Which planes a scenario needs after the first 52, so that its grid shows all that a side may know."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from warenv.engine.records import field_types
from warenv.game.planes import CLIPPED, SUFFIXES, overflowing
from warenv.game.status import NOBODY
from warenv.systems.war_scene.extra_planes import PARTS, Draft, Source
from warenv.systems.war_scene.planes import BONUS_ZERO, PLANES, shown_damage
from warenv.systems.war_scene.play.muster import enlarge
from warenv.systems.war_scene.play.situation import Condition
from warenv.systems.war_scene.rulebook import MELEE, RANGED, Ability, Effect, Stats, Weapon
from warenv.systems.war_scene.setup import CONDITION_COUNT, DRAWN, Setup
from warenv.systems.war_scene.state import Unit

FIELDS = list(field_types(Draft))
_COMMANDER = "commander_"
_CAUSES = {
    Condition.STUNNED: Effect.STUN,
    Condition.AFRAID: Effect.ROAR,
    Condition.HIDDEN: Effect.HIDE,
    Condition.FOCUSED: Effect.FOCUS,
    Condition.RAGING: Effect.RAGE,
    Condition.BLESSED: Effect.BLESS,
    Condition.BONDED: Effect.BOND,
}


class Layout:
    """A scenario's planes, with the highest value of each, and for those after the first 52 a `Source` each."""

    def __init__(self, setup: Setup, slots: int) -> None:
        fieldable = _Fieldable(setup)
        added = fieldable.missing_planes()
        spans = fieldable.spans(slots)
        wide = overflowing({name: spans[name] for name in (*PLANES, *added) if name in spans})
        extras = [(name, CLIPPED) for name in added] + [(name, part) for name in wide for part in SUFFIXES]
        self.planes = PLANES | {name + SUFFIXES.get(part, ""): 255 for name, part in extras}
        names = list(self.planes)
        sources = [
            Source(*_drafted(name, part), names.index(name), name in wide and min(spans[name]) < 0)
            for name, part in extras
        ]
        self.sources = np.array([list(bytes(one)) for one in sources], np.uint8)


def _drafted(name: str, part: int) -> tuple[int, int]:
    """The draft and the field that hold this part of a plane."""
    if name in FIELDS:
        return part, FIELDS.index(name)
    return PARTS + part, FIELDS.index(name.removeprefix(_COMMANDER))


def _has_twins(looks: Iterable[tuple[Hashable, bytes]]) -> bool:
    """Whether two things look alike, by the first of each pair, and differ in the second."""
    distinct = set(looks)
    return len(distinct) > len({look for look, _ in distinct})


def _look(stats: Stats) -> Hashable:
    weapons = tuple((one.bonus, shown_damage(one), one.reach, one.long_reach) for one in stats.weapons[:])
    return stats.hp, stats.ac, stats.speed, stats.flying, weapons, stats.special.effect


def _has_traits(stats: Stats) -> bool:
    return stats.flying or any(one.charge or one.push or not one.physical for one in _weapons([stats], MELEE, RANGED))


def _weapons(pieces: Sequence[Stats], *kinds: int) -> list[Weapon]:
    return [stats.weapons[kind] for stats in pieces for kind in kinds if stats.weapons[kind].long_reach]


class _Fieldable:
    """All the troops, commanders and factions that a scenario can field."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.musters, book = setup, setup.battalions[: setup.battalion_count], setup.rules
        self.features: list[Ability] = []
        kinds: set[int] = set()
        for muster in self.musters:
            listed = muster.army.kinds[: muster.army.count] if muster.army.kinds[0] != DRAWN else []
            for number in range(book.faction_count) if muster.faction == DRAWN else [muster.faction]:
                faction = book.factions[number]
                self.features.append(faction.feature)
                kinds.update(listed or faction.roster[: faction.roster_count])
        self.kinds = sorted(kinds)
        self.troops = [self._enlarged(kind) for kind in self.kinds]
        self.commanders = [muster.commander for muster in self.musters if muster.has_commander]

    def _enlarged(self, kind: int) -> Stats:
        unit = Unit(stats=self.setup.rules.unit_types[kind].stats)
        enlarge(unit, self.setup.rules.unit_types[kind], self.setup.extra_hp)
        return unit.stats

    def missing_planes(self) -> list[str]:
        """The names of the planes that are needed for what the first 52 would leave out."""
        troops = {
            "kind": _has_twins((_look(stats), bytes(stats)) for stats in self.troops),
            "faction": _has_twins((feature.effect, bytes(feature)) for feature in self.features),
            "special_uses": any(stats.special.uses for stats in self.troops),
        }
        commanders = {
            "melee_bonus ranged_bonus ranged_damage range long_range": bool(_weapons(self.commanders, RANGED)),
            "speed": any(stats.speed != 1 for stats in self.commanders),
            "traits": any(map(_has_traits, self.commanders)),
            "slot special_range stunned raging blessed": any(stats.special.effect for stats in self.commanders),
            "special_uses": any(stats.special.uses for stats in self.commanders),
            "hit_dice most_dice allowance deflects blow": self.commanders and self.setup.rules.options.stamina_duels,
        }
        return [name for name, needed in troops.items() if needed] + [
            _COMMANDER + name for names, needed in commanders.items() if needed for name in names.split()
        ]

    def spans(self, slots: int) -> dict[str, list[int]]:
        """The least and the most that the planes can have to show. A commander alone is drawn as troops are."""
        setup, works = self.setup, self.setup.rules.works
        pieces, leaders = self._spans_of(self.troops + self.commanders), self._spans_of(self.commanders)
        spans = pieces | {_COMMANDER + name: numbers for name, numbers in leaders.items()}
        spans["commander_bonus"] = leaders["melee_bonus"] + leaders["ranged_bonus"]
        spans["commander_damage"] = leaders["melee_damage"] + leaders["ranged_damage"]
        if setup.prep_time:
            spans["hp"].append(works.blockade_hp)
            spans["trap_left"] = [trap.rounds * setup.battalion_count for trap in works.trap_types[:]]
        spans |= {"kind": [1 + self.kinds[-1]], "rounds_left": [setup.round_limit]}
        return spans | {name: [slots] for name in ("slot", "commander_slot", "subject")}

    def _abilities(self, effect: Effect) -> list[Ability]:
        specials = [stats.special for stats in self.troops + self.commanders]
        return [ability for ability in specials + self.features if ability.effect == effect]

    def _listed_rounds(self, condition: Condition) -> int:
        return max(max(muster.conditions[condition::CONDITION_COUNT]) for muster in self.musters)

    def _turns(self, condition: Condition) -> int:
        """The most battalion turns that a condition can last."""
        rolls = [ability.rounds for ability in self._abilities(_CAUSES[condition])]
        longest = [roll.count * roll.sides + roll.plus for roll in rolls]
        listed, count = self._listed_rounds(condition), self.setup.battalion_count
        # Before the first round, the clock has yet to reach the turn from which a listed condition counts.
        early = bool(listed and (self.setup.deploy or self.setup.prep_left)) * self.setup.first_round
        return max([listed + early, *longest]) * count + (condition == Condition.RAGING)

    def _boosts(self, *others: list[int]) -> tuple[int, int]:
        """The least and the most that a blessing, a bond, a commander and one of each of `others` add together."""
        choices = [[muster.buff for muster in self.musters], *others]
        for condition in (Condition.BLESSED, Condition.BONDED):
            listed = [self.setup.condition_amounts[condition]] * bool(self._listed_rounds(condition))
            choices.append([ability.bonus for ability in self._abilities(_CAUSES[condition])] + listed)
        return sum(min([0, *some]) for some in choices), sum(max([0, *some]) for some in choices)

    def _spans_of(self, pieces: list[Stats]) -> dict[str, list[int]]:
        covers = [self.setup.rules.works.cover] * (self.setup.defender != NOBODY)
        boosts, guards, ranged = self._boosts(), self._boosts(covers), _weapons(pieces, RANGED)
        spans = {
            "hp": [stats.hp for stats in pieces],
            "ac": [stats.ac + guard for stats in pieces for guard in guards],
            "speed": [stats.speed + stats.momentum for stats in pieces],
            "moves_left": [2 * (one.speed + one.momentum) * one.special.speed_factor + 1 for one in pieces],
            "range": [weapon.reach for weapon in ranged],
            "long_range": [weapon.long_reach for weapon in ranged],
            "special_uses": [stats.special.uses for stats in pieces],
            "special_range": [stats.special.long_reach for stats in pieces],
        }
        for name, weapons in (("melee", _weapons(pieces, MELEE)), ("ranged", ranged)):
            spans[f"{name}_bonus"] = [BONUS_ZERO + one.bonus + boost for one in weapons for boost in boosts]
            spans[f"{name}_damage"] = [max(shown_damage(one) + boost, 0) for one in weapons for boost in boosts]
        return spans | {condition.name.lower(): [self._turns(condition)] for condition in _CAUSES}
