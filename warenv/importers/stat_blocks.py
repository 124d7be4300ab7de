"""The parts of a 5e SRD monster's JSON that are read, in the shapes that the 5e-database has given them."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from warenv.core.files import complaint
from warenv.core.names import one_line
from warenv.core.schema import Bonus, Count, Positive


def _name_of(value: Any) -> Any:
    """Names come bare, or in a reference such as `{"index": "fire", "name": "Fire"}`."""
    if isinstance(value, dict):
        return _name_of(value.get("name") or value.get("index") or value.get("proficiency"))
    return value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _options_of(choice: Any) -> list[Any]:
    """What a `{"choose": 1, "from": ...}` offers."""
    options = choice.get("from") if isinstance(choice, dict) else None
    options = options.get("options") if isinstance(options, dict) else options
    return options if isinstance(options, list) else []


Prose = Annotated[str, Field(max_length=20_000), AfterValidator(one_line)]
Named = Annotated[Prose, BeforeValidator(_name_of)]
Names = Annotated[list[Named], BeforeValidator(_as_list)]


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, part: Any) -> Any:
        return (
            {key: value for key, value in part.items() if value not in (None, "")} if isinstance(part, dict) else part
        )


class Armour(_Part):
    type: str = ""
    value: Count

    @model_validator(mode="before")
    @classmethod
    def _from_number(cls, part: Any) -> Any:
        return part if isinstance(part, dict) else {"value": part}


class DamagePart(_Part):
    damage_dice: Prose = ""
    damage_bonus: Bonus = 0
    damage_type: Named = ""
    notes: Prose = ""
    dc: dict[str, Any] | None = None


class Blow(_Part):
    """One line of a multiattack."""

    action_name: Prose = ""
    name: Prose = ""
    count: Prose = "1"
    type: Prose = ""


def is_multiattack(name: str) -> bool:
    return bool(re.search("multi[ -]?attack", name.lower()))


class Action(_Part):
    name: Prose
    desc: Prose = ""
    attack_bonus: Bonus | None = None
    damage: list[Annotated[list[DamagePart], BeforeValidator(lambda part: _options_of(part) or [part])]] = []
    """The parts of the damage, which add up. Each is a list of alternatives."""
    usage: Any = None
    routines: list[list[Blow]] = []
    """The ways to take a multiattack."""

    @model_validator(mode="before")
    @classmethod
    def _gather_routines(cls, action: Any) -> Any:
        if not isinstance(action, dict) or not is_multiattack(str(action.get("name"))):
            return action
        options = _options_of(action.get("action_options") or action.get("options"))
        routines = [option.get("items", [option]) if isinstance(option, dict) else option for option in options]
        always = _as_list(action.get("actions") or [])
        return action | {"routines": [always + _as_list(routine) for routine in routines or [[]]]}


class StatBlock(_Part):
    name: Prose
    armor_class: Annotated[list[Armour], BeforeValidator(_as_list), Field(min_length=1)]
    hit_points: Positive
    speed: dict[str, Any] | Prose
    actions: list[Action] = []
    special_abilities: list[Action] = []
    bonus_actions: Names = []
    reactions: Names = []
    legendary_actions: Names = []
    damage_vulnerabilities: Names = []
    damage_resistances: Names = []
    damage_immunities: Names = []
    condition_immunities: Names = []
    proficiencies: Names = []
    forms: Names = []
    senses: dict[str, Any] | Prose = {}


def read_stat_block(entry: object) -> StatBlock:
    try:
        return StatBlock.model_validate(entry)
    except ValidationError as errors:
        error = errors.errors()[0]
    cause = {"missing": "missing", "model_type": "should be an object"}.get(error["type"], error["msg"])
    raise complaint(error["loc"], cause.removeprefix("Input ").removeprefix("Value error, "))
