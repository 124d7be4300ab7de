"""A campaign: battles and adventures in order, and the party that goes through them."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Annotated, Self, cast

import tomlkit
from pydantic import Field, model_validator

from warenv.core.errors import InputError
from warenv.core.files import Table, blame, read_bytes
from warenv.core.names import BuiltIn, fold, resolve, resolve_entry, unknown
from warenv.core.schema import Name, Section, Text, at_most, one_of, validate
from warenv.game import catalogue
from warenv.game.battles import Battles
from warenv.game.campaigns import Campaign
from warenv.game.status import SIDES, Result
from warenv.game.system import Document
from warenv.systems.hordes.conversion import aftermath_of
from warenv.systems.hordes.core import HordesCore
from warenv.systems.hordes.files import Artefacts, Characters, CharacterTable, Elements, Level, ScenarioFile
from warenv.systems.hordes.measures import MAX_CHARACTERS


class Spoils(Section):
    allies: list[Annotated[Elements, Field(min_length=1)]] = Field(default_factory=list)
    artefacts: Artefacts = Field(default_factory=list)


class Advance(CharacterTable):
    """A newcomer, or what has changed about a character."""

    classes: dict[Name, Level] = Field(default_factory=dict)


class Chapter(Section):
    """An adventure, unless it names a battle. From `result` on, the keys tell how it went."""

    name: Text
    battle: Text = ""
    escort: Elements = Field(default_factory=list)
    on_victory: Spoils = Spoils()
    result: Annotated[str, one_of("result", "victory", "defeat", "draw")] | None = None
    slain: list[Text] = Field(default_factory=list)
    captured: list[Text] = Field(default_factory=list)
    freed: list[Text] = Field(default_factory=list)
    lost: Artefacts = Field(default_factory=list)
    characters: Annotated[list[Advance], at_most(MAX_CHARACTERS, "characters")] = Field(default_factory=list)

    @model_validator(mode="after")
    def _only_battles_have_escorts(self) -> Self:
        if self.escort and not self.battle:
            raise InputError("escort: it needs a `battle` to go to")
        return self


class CampaignFile(Spoils):
    system: Annotated[str, one_of("system", "hordes")] = "hordes"
    side: Annotated[str, one_of("side", *SIDES)] = "red"
    characters: Characters = Field(default_factory=list)
    chapters: Annotated[list[Chapter], Field(min_length=1), at_most(200, "chapters")]


@dataclass
class Party:
    characters: dict[str, CharacterTable]
    """The living characters by name, captives included."""
    allies: list[Elements]
    artefacts: list[str]
    captives: set[str] = field(default_factory=set)

    @property
    def at_large(self) -> list[CharacterTable]:
        return [one for name, one in self.characters.items() if name not in self.captives]

    def live_through(self, chapter: Chapter) -> None:
        for place, news in enumerate(chapter.characters):
            known = next((one for one in self.characters.values() if fold(one.name) == fold(news.name)), None)
            kept = known.model_dump() if known else {"name": news.name}
            changes = news.model_dump(exclude={"name"}, exclude_unset=True)
            merged = validate(CharacterTable, kept | changes, ("characters", place))
            self.characters[merged.name] = merged
        self.captives |= {resolve("character", name, self.characters) for name in chapter.captured}
        self.captives -= {resolve("captive", name, sorted(self.captives)) for name in chapter.freed}
        for name in chapter.slain:
            self.captives.discard(self.characters.pop(resolve("character", name, self.characters)).name)
        if chapter.result == "victory":
            self.allies += chapter.on_victory.allies
            self.artefacts += chapter.on_victory.artefacts
        for name in chapter.lost:
            self.artefacts.remove(resolve("artefact of the party's", name, self.artefacts))


class HordesCampaign(Campaign[Chapter]):
    def __init__(self, file: Document) -> None:
        self.name, self.path = file.name, file.path
        with blame(self.name):
            self.file = validate(CampaignFile, file.table)
            names = [one.name for one in self.file.characters]
            if twice := [name for name in names if list(map(fold, names)).count(fold(name)) > 1]:
                raise InputError(f"characters: two are called {twice[0]}")
        self.chapters, self.done = list(self.file.chapters), 0
        characters = dict(zip(names, self.file.characters, strict=True))
        self.party = Party(characters, [*self.file.allies], [*self.file.artefacts])
        self._check_names()
        self._catch_up()
        # Only now that every key is known to be a valid one: tomlkit's time grows with the square of a table's keys.
        self._document = tomlkit.parse(read_bytes(self.path).decode("utf-8-sig"))

    def _check_names(self) -> None:
        """Check that each name is in the rules of some battle, now and not only when a battle far ahead needs it."""
        rules = []
        for place, chapter in enumerate(self.chapters):
            with blame(f"{self.name}: chapters[{place}]"):
                rules += [self._scenario(chapter).rules] if chapter.battle else []
        rules = rules or [catalogue.load_system(BuiltIn("hordes")).rules]
        units = {key: entry for one in rules for key, entry in one.units.items()}
        classes = {key: entry for one in rules for key, entry in one.classes.items()}
        lists: list[tuple[str, list[Elements], Sequence[CharacterTable]]]
        lists = [(self.name, self.file.allies, self.file.characters)]
        lists += [
            (f"{self.name}: chapters[{place}]", [one.escort, *one.on_victory.allies], one.characters)
            for place, one in enumerate(self.chapters)
        ]
        known: dict[str, str] = {}
        for where, contingents, characters in lists:
            known = {fold(one.name): one.name for one in characters if one.classes} | known
            with blame(where):
                if strangers := [one.name for one in characters if fold(one.name) not in known]:
                    cause = unknown("character", strangers[0], known.values())
                    raise InputError(f"{cause}; a newcomer needs `classes`")
                for element in chain(*contingents):
                    resolve_entry("element", element.type, units)
                for name in chain(*(one.classes for one in characters)):
                    resolve("class", name, classes)

    def scenario_files(self) -> list[Path]:
        return [self._source(chapter) for chapter in self.chapters if chapter.battle]

    def party_lists(self) -> dict[str, list[str]]:
        party = self.party
        return {
            "characters": [one.name for one in party.at_large],
            "captives": sorted(party.captives),
            "allies": [", ".join(f"{one.count} {one.name or one.type}" for one in ally) for ally in party.allies],
            "artefacts": party.artefacts,
        }

    def _catch_up(self) -> None:
        while self.chapter and self.chapter.result:
            with blame(f"{self.name}: chapters[{self.done}]"):
                self.party.live_through(self.chapter)
            self.done += 1

    def _source(self, chapter: Chapter) -> Path:
        return catalogue.locate_file(chapter.battle, "scenario", folder=self.path.parent)

    def _scenario(self, chapter: Chapter) -> HordesCore:
        if not isinstance(system := catalogue.load_system(self._source(chapter), keep_log=True), HordesCore):
            raise InputError(f"battle: {chapter.battle} is a scenario of {system.name}, not of hordes")
        return system

    def next_battle(self) -> HordesCore:
        """The party fights under the side's chief, or as allies if the chapter gives it an escort."""
        chapter, party = self.chapters[self.done], self.party
        system = self._scenario(chapter)
        table = system.scenario.model_dump(mode="json", exclude_defaults=True)
        side: Table = table[self.file.side]
        commands: list[Table] = [
            {"ally": True, "elements": [one.model_dump(mode="json") for one in elements]}
            for elements in filter(None, [chapter.escort, *party.allies])
        ]
        side["commands"], own = [*side.get("commands", []), *commands], commands[0] if chapter.escort else side
        own["characters"] = [*own.get("characters", []), *(one.model_dump(mode="json") for one in party.at_large)]
        own["artefacts"] = [*own.get("artefacts", []), *party.artefacts]
        with blame(f"{self.name}: chapters[{self.done}], with the party"):
            if twice := party.characters.keys() & system.characters:
                raise InputError(f"the scenario has a {min(twice)} of its own")
            return system.varied(validate(ScenarioFile, table))

    def next_scenario_text(self, folder: Path) -> str:
        head = {
            "system": "hordes",
            "rules": catalogue.rules_reference(self._source(self.chapters[self.done]), None, folder),
        }
        return tomlkit.dumps(head | self.next_battle().scenario.model_dump(mode="json", exclude_defaults=True))

    def record(self, battles: Battles) -> dict[str, str]:
        system = cast(HordesCore, battles.system)
        battle, won = system.record_of(battles.memory), Result.RED_WINS + SIDES.index(self.file.side)
        fates = {one.name: aftermath_of(battle, system.characters.index(one.name)) for one in self.party.at_large}
        entries: Table = {
            "result": "draw" if battle.result == Result.DRAW else "victory" if battle.result == won else "defeat"
        }
        for key in ("slain", "captured"):
            if names := [name for name, one in fates.items() if one.fate == key]:
                entries[key] = list(dict.fromkeys([*getattr(self.chapters[self.done], key), *names]))
        self.chapters[self.done] = self.chapters[self.done].model_copy(update=entries)
        written = _chapters_of(self._document)[self.done]
        written.update({_as_spelt(written, key): value for key, value in entries.items()})
        self._catch_up()
        return {name: str(fate) for name, fate in fates.items()}

    def text(self, folder: Path) -> str:
        document, stays = copy.deepcopy(self._document), folder.resolve() == self.path.parent.resolve()
        for chapter, written in zip(self.chapters, _chapters_of(document), strict=True):
            if stays or not chapter.battle or Path(chapter.battle).is_absolute():
                continue
            key, source = _as_spelt(written, "battle"), self._source(chapter)
            if source not in catalogue.built_in_scenarios().values():
                written[key] = catalogue.path_from(folder, source)
            elif (name := catalogue.name_from(folder, chapter.battle, "scenario")) != chapter.battle:
                written[key] = name
        return document.as_string()


def _as_spelt(table: Table, key: str) -> str:
    return next((spelt for spelt in table if fold(spelt) == key), key)


def _chapters_of(document: Table) -> list[Table]:
    chapters: list[Table] = document[_as_spelt(document, "chapters")]
    return chapters
