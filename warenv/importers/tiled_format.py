"""The keys of Tiled's files that bear on terrain, with the values that they have when Tiled leaves them out."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from warenv.core.errors import InputError
from warenv.core.files import Table, complaint
from warenv.core.names import one_line, shown

Pair = tuple[float, float]

ALIGNMENTS: dict[str, Pair] = {
    "topleft": (0, 0),
    "top": (0.5, 0),
    "topright": (1, 0),
    "left": (0, 0.5),
    "center": (0.5, 0.5),
    "right": (1, 0.5),
    "bottomleft": (0, 1),
    "bottom": (0.5, 1),
    "bottomright": (1, 1),
}
"""Where a tile object's position is in its picture, in widths and heights from the top left."""

_GID_MASK = 0x0FFFFFFF  # the top four bits say how a tile is flipped, which does not move it
_FAR = 10**9


def _by_name(properties: Any) -> Any:
    """Properties as a table of plain values. Tiled wrote a table up to version 1.1, and has written a list since."""
    if isinstance(properties, list) and all(isinstance(entry, dict) for entry in properties):
        properties = {str(entry.get("name")): entry.get("value") for entry in properties}
    if not isinstance(properties, dict):
        return properties
    return {name: value if isinstance(value, str | int | float) else "" for name, value in properties.items()}


def _alignment(name: str) -> str:
    if name != "unspecified" and name not in ALIGNMENTS:
        raise ValueError(f"input should be one of {', '.join(ALIGNMENTS)}")
    return name


def unflipped(gids: Any) -> Any:
    """A tile's number, or an array of them, without the bits that flip it."""
    return gids & _GID_MASK


Whole = Annotated[int, Field(ge=-_FAR, le=_FAR)]
Count = Annotated[int, Field(ge=0, le=_FAR)]
Number = Annotated[float, Field(ge=-_FAR, le=_FAR, allow_inf_nan=False)]
Gid = Annotated[int, Field(ge=-(2**31), lt=2**32), AfterValidator(unflipped)]
Text = Annotated[str, AfterValidator(one_line)]
Properties = Annotated[Table, BeforeValidator(_by_name)]


class Part(BaseModel):
    """A table of a Tiled file. Keys that it does not declare are ignored, as the format asks."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, table: Any) -> Any:
        """Null stands for a key that is left out. A null number is refused, since JavaScript writes NaN so."""
        if not isinstance(table, dict):
            return table
        numbers = {key for key, field in cls.model_fields.items() if field.annotation in (int, float)}
        return {key: value for key, value in table.items() if value is not None or key in numbers}

    @classmethod
    def read(cls, table: Table) -> Self:
        try:
            return cls.model_validate(table)
        except ValidationError as error:
            fault = error.errors()[0]
        if fault["type"] == "missing":
            raise complaint(fault["loc"][:-1], f"`{fault['loc'][-1]}` is missing")
        cause = fault["msg"].removeprefix("Value error, ").replace("Input", "input", 1)
        raise InputError(f"not a valid Tiled map: {complaint(fault['loc'], cause)}, not {shown(fault['input'])}")


class Point(Part):
    x: Number = 0
    y: Number = 0


class _Classed(Part):
    class_: Text = Field(default="", alias="class")
    type: Text = ""
    properties: Properties = {}

    @property
    def kind(self) -> str:
        """The class, which all versions of Tiled but 1.9 save as `type`."""
        return self.class_ or self.type


class ObjectEntry(_Classed, Point):
    id: Whole = 0
    name: Text = ""
    template: str = ""
    gid: Gid = 0
    width: Number = 0
    height: Number = 0
    rotation: Number | None = None
    visible: bool | None = None
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    polygon: list[Point] | None = None
    polyline: list[Point] | None = None
    text: Table | None = None


class TileEntry(_Classed):
    id: Count
    image: str = ""
    imagewidth: Count = 0
    imageheight: Count = 0
    width: Count = 0
    """The width of the part of the image that the tile uses."""
    height: Count = 0


class TilesetReference(Part):
    firstgid: Count
    source: str = ""


class TilesetFile(Part):
    type: Literal["tileset"] = "tileset"
    name: Text = ""
    tilewidth: Count = 0
    tileheight: Count = 0
    objectalignment: Annotated[str, AfterValidator(_alignment)] = "unspecified"
    tileoffset: Point = Point()
    tilerendersize: Literal["tile", "grid"] = "tile"
    fillmode: Literal["stretch", "preserve-aspect-fit"] = "stretch"
    tiles: list[TileEntry] = []

    @cached_property
    def entries(self) -> dict[int, TileEntry]:
        return {entry.id: entry for entry in self.tiles}

    @model_validator(mode="before")
    @classmethod
    def _tiles_as_a_list(cls, table: Table) -> Table:
        """Up to version 1.1, tiles and their properties were two tables by id."""
        tiles, properties = table.get("tiles", {}), table.get("tileproperties", {})
        if not (isinstance(tiles, dict) and isinstance(properties, dict)):
            return table
        ids = [key for key in properties | tiles if isinstance(tiles.get(key, {}), dict)]
        return table | {"tiles": [tiles.get(key, {}) | {"id": key, "properties": properties.get(key)} for key in ids]}


class TemplateFile(Part):
    type: Literal["template"] = "template"
    object: ObjectEntry
    tileset: Table | None = None


class Chunk(Part):
    x: Whole = 0
    y: Whole = 0
    width: Count = 0
    height: Count = 0
    data: Any = None
    """The tiles' numbers, or those packed as text."""


class TileNumbers(Part):
    data: list[Gid]


class Layer(Chunk):
    type: Literal["tilelayer", "objectgroup", "imagelayer", "group"]
    name: str = ""
    kind: Text = Field(default="", alias="class")
    properties: Properties = {}
    visible: bool = True
    offsetx: Number = 0
    offsety: Number = 0
    encoding: Literal["", "csv", "base64"] = ""
    compression: str = ""
    chunks: list[Chunk] = []
    draworder: Literal["topdown", "index"] = "topdown"
    objects: list[Table] = []
    layers: list[Table] = []


class MapFile(Part):
    width: Whole
    height: Whole
    tilewidth: Annotated[Count, Field(ge=1)]
    tileheight: Annotated[Count, Field(ge=1)]
    infinite: bool = False
    tilesets: list[Table] = []
    layers: list[Table] = []
