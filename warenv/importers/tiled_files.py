"""Tiled's XML and JSON, held to the limits and put in the form that pytiled-parser expects.

The parser unpacks layers of any size, and fails on some things that Tiled writes, such as an empty layer.
"""

import base64
import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import zstandard
from defusedxml import DefusedXmlException, ElementTree

from warenv.core.errors import InputError
from warenv.core.files import blame, parse_json, read_bytes
from warenv.core.limits import MAX_FILE_BYTES
from warenv.core.names import shown
from warenv.importers.text import decode

Node = Element | dict[str, Any]
"""A part of a file in either format. Both give their attributes through `get`."""

LAYER_TAGS = ("layer", "objectgroup", "imagelayer", "group")

_BYTES_A_TILE = 4
_LAYER_DEFAULTS = {"name": "", "opacity": 1, "visible": True, "draworder": "topdown", "image": "", "compression": ""}
_OBJECT_DEFAULTS = {"id": 0, "name": "", "visible": True, "width": 0, "height": 0, "rotation": 0}
_TILESET_DEFAULTS = {"name": "", "tilecount": 0, "columns": 0, "spacing": 0, "margin": 0}


def load(path: Path) -> Node:
    content = read_bytes(path)
    with blame(path):
        text = decode(content).lstrip()
        if not text.startswith(("<", "{")):
            raise InputError("not a Tiled file, which is XML (.tmx) or a JSON object (.tmj, .json)")
        try:
            node: Node = ElementTree.fromstring(text) if text.startswith("<") else parse_json(text)
        except DefusedXmlException:
            raise InputError("XML entities are not allowed, since they can expand without limit") from None
        except ParseError as error:
            raise InputError(f"not valid XML: {error}") from None
    return node


def layers_of(node: Node) -> list[Any]:
    return [part for part in node if part.tag in LAYER_TAGS] if isinstance(node, Element) else node.get("layers", [])


def tilesets_of(node: Node) -> list[Any]:
    return node.findall("tileset") if isinstance(node, Element) else node.get("tilesets", [])


def prepare_tileset(tileset: Node) -> None:
    """Leave the parser only what bears on terrain, so that a fault elsewhere does not matter."""
    if isinstance(tileset, Element):
        tileset.attrib = {key: str(value) for key, value in _TILESET_DEFAULTS.items()} | tileset.attrib
        tileset[:] = tileset.findall("tile")
        for tile in tileset:
            tile[:] = [*tile.findall("properties"), *tile.findall("image[@source]")]
            for image in tile.findall("image"):
                image.attrib |= {"width": "0", "height": "0"}
    else:
        tileset.update(_TILESET_DEFAULTS | tileset | {"wangsets": None, "properties": None})
        for tile in tileset["tiles"] if isinstance(tileset.get("tiles"), list) else ():
            tile["objectgroup"] = None
            _untype_properties(tile)
    _untype_properties(tileset)


def prepare_layers(root: Node, folder: Path) -> None:
    room = MAX_FILE_BYTES
    for layer in _all_layers(root):
        with blame(f"layer {shown(layer.get('name', ''))}"):
            blocks = _mend_xml(layer) if isinstance(layer, Element) else _mend_json(layer)
            for block, holder in blocks:
                size = _BYTES_A_TILE * int(holder.get("width", 0)) * int(holder.get("height", 0))
                if not 0 <= size <= room:
                    raise InputError(f"unpacked, the map is past the limit of {MAX_FILE_BYTES // 1_000_000} MB")
                room -= size
                _unpack(block, layer, size)
            _packing(layer)["compression"] = ""
            for thing in layer.findall("object") if isinstance(layer, Element) else layer.get("objects", []):
                _untype_properties(thing)
                _check_template(thing, folder)
            _untype_properties(layer)


def _all_layers(node: Node) -> Iterator[Node]:
    for layer in layers_of(node):
        yield layer
        yield from _all_layers(layer)


def _mend_xml(layer: Element) -> list[tuple[Node, Node]]:
    """Returns each block of tiles, with the part that gives its size."""
    if "offsetx" in layer.attrib or "offsety" in layer.attrib:
        layer.attrib = {"offsetx": "0", "offsety": "0"} | layer.attrib
    if layer.tag == "imagelayer":
        layer[:] = [Element("image", source="")]
    data = layer.find("data")
    if data is None:
        return []
    if not len(data) and not (data.text or "").strip():
        layer.remove(data)
        return []
    chunks = data.findall("chunk")
    for block in chunks or [data]:
        if tiles := block.findall("tile"):
            block.text = ",".join(tile.get("gid", "0") for tile in tiles)
    return [(chunk, chunk) for chunk in chunks] or [(data, layer)]


def _mend_json(layer: dict[str, Any]) -> list[tuple[Node, Node]]:
    layer.update(_LAYER_DEFAULTS | layer | {key: layer.get(key, 0) for key in ("offsetx", "offsety")})
    if layer.get("encoding") == "csv":
        del layer["encoding"]
    for thing in layer.get("objects", []):
        if "template" not in thing:
            thing.update(_OBJECT_DEFAULTS | thing)
    return [(block, block) for block in layer.get("chunks") or [layer] if "data" in block]


def _packing(layer: Node) -> Any:
    """The attributes that say how a layer's tiles are packed."""
    if isinstance(layer, Element):
        return next((data.attrib for data in layer.findall("data")), {})
    return layer


def _unpack(block: Node, layer: Node, size: int) -> None:
    packing = _packing(layer)
    if packing.get("encoding") != "base64":
        return
    try:
        packed = base64.b64decode(block.text or "" if isinstance(block, Element) else block["data"])
        tiles = _inflate(packed, packing.get("compression") or "", size + 1)
    except (ValueError, OSError, EOFError, zlib.error, zstandard.ZstdError) as error:
        raise InputError(f"its tiles cannot be unpacked: {error}") from None
    if len(tiles) != size:
        amount = "more" if len(tiles) > size else "fewer"
        raise InputError(
            f"it unpacks to {amount} than the {size // _BYTES_A_TILE} tiles that its size sets as the limit"
        )
    if isinstance(block, Element):
        block.text = base64.b64encode(tiles).decode()
    else:
        block["data"] = base64.b64encode(tiles).decode()


def _inflate(packed: bytes, compression: str, most: int) -> bytes:
    match compression:
        case "":
            return packed
        case "zlib":
            return zlib.decompressobj().decompress(packed, most)
        case "gzip":
            return gzip.GzipFile(fileobj=io.BytesIO(packed)).read(most)
        case "zstd":
            return zstandard.ZstdDecompressor().stream_reader(packed).read(most)
    raise ValueError(f"unknown compression {shown(compression)}")


def _untype_properties(node: Node) -> None:
    """Only names and flags bear on terrain, and the parser fails on a colour that was left unset."""
    if isinstance(node, Element):
        for entry in node.iter("property"):
            entry.attrib.pop("type", None)
    elif isinstance(node.get("properties"), list):
        node["properties"] = [{"value": ""} | entry | {"type": "string"} for entry in node["properties"]]


def _check_template(thing: Node, folder: Path) -> None:
    """The parser opens an object's template, and the template's tileset, with no limits of its own."""
    if source := thing.get("template"):
        template = load(folder / source)
        tileset = template.find("tileset") if isinstance(template, Element) else template.get("tileset")
        if tileset is not None:
            load((folder / source).parent / tileset.get("source", ""))
