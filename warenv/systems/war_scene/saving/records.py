"""Records that exist only to be saved: the War Scene's spelling of events, and of a question's subject."""

from typing import Annotated

from warenv.engine.fields import Amount, Below, Named, OrNull, Within
from warenv.engine.records import I16, Record, record
from warenv.systems.war_scene.play.preparation import BLOCKADE
from warenv.systems.war_scene.rulebook import Effect
from warenv.systems.war_scene.state import COLUMN, MAX_PREP_TIME, ROW, Fighter

_PIECE = Below(lambda battle: battle.unit_count)


@record
class SavedEvent(Record):
    kind: Annotated[I16, Named("event")]
    actor: Annotated[I16, _PIECE]
    target: Annotated[I16, OrNull(_PIECE)]
    first: Amount
    second: Amount
    third: Amount


@record
class _Initiative(SavedEvent):
    actor: Annotated[I16, Named("battalion")]


@record
class _Move(SavedEvent):
    first: Annotated[int, COLUMN]
    second: Annotated[int, ROW]


@record
class _Ability(SavedEvent):
    actor: Fighter
    first: Annotated[int, Named("effect", Effect)]


@record
class _Force(SavedEvent):
    actor: Annotated[I16, OrNull(_PIECE)]


@record
class _Sprung(_Force):
    first: Annotated[int, Named("trap")]
    second: Annotated[int, COLUMN]
    third: Annotated[int, ROW]


EVENTS = {"initiative": _Initiative, "move": _Move, "ability": _Ability, "force": _Force, "sprung": _Sprung}


@record
class Subject(Record):
    subject: Annotated[int, Within(BLOCKADE, MAX_PREP_TIME)]


@record
class WorkToSite(Subject):
    subject: Annotated[int, Named("work")]
