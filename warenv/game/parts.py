"""The optional parts of a rule system. A tool asks for the part that it needs, and is told if the system lacks it."""

from typing import Any, ClassVar, Generic, Self, cast

from typing_extensions import TypeVar

from warenv.core.errors import InputError
from warenv.game.system import System

Owner = TypeVar("Owner", bound=System, default=System)


class MissingPartError(InputError):
    """A rule system lacks a part that a tool needs."""


class SystemPart(Generic[Owner]):
    """Each kind of part derives from this. A system lists its own subclass of that kind in `System.parts`."""

    needed_for: ClassVar[str]
    """What cannot be done without this kind of part."""

    def __init__(self, system: Owner) -> None:
        self.system = system

    @classmethod
    def attach_to(cls, system: type[System]) -> None:
        """Called as a system's class is made, for a part that adds to what users see on `env.system`."""

    @classmethod
    def class_in(cls, system: System | type[System]) -> type[Any]:
        """The system's own subclass of this kind."""
        for part in system.parts:
            if issubclass(part, cls):
                return cast("type[Any]", part)
        raise MissingPartError(f"{system.name} has no {cls.__name__} part, which is needed for {cls.needed_for}")

    @classmethod
    def is_in(cls, system: System | type[System]) -> bool:
        return any(issubclass(part, cls) for part in system.parts)

    @classmethod
    def of(cls, system: System) -> Self:
        """This part of a system, which is built when it is first asked for."""
        if cls not in system.built_parts:
            system.built_parts[cls] = cls.class_in(system)(system)
        part: Self = system.built_parts[cls]
        return part
