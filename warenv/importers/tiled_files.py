"""Tiled's maps, tilesets and templates, each read into the form of its JSON format."""

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from warenv.core.errors import InputError
from warenv.core.files import Table, blame, parse_json, read_bytes
from warenv.importers.text import decode

_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}


def load(path: Path) -> Table:
    content = read_bytes(path)
    with blame(path):
        text = decode(content).lstrip()
        if not text.startswith(("<", "{")):
            raise InputError("not a Tiled file, which is XML (.tmx) or a JSON object (.tmj, .json)")
        table: Table = _parse_xml(text) if text.startswith("<") else parse_json(text)
    return table


def referred_to(source: str, folder: Path) -> Path:
    """The file that a map or a template in `folder` names, perhaps with the separators of Windows."""
    return folder / source.replace("\\", "/")


def _parse_xml(text: str) -> Table:
    try:
        root = ElementTree.fromstring(text)
        return _as_table(root) | {"type": root.tag}
    except DefusedXmlException:
        raise InputError("XML entities are not allowed, since they can expand without limit") from None
    except ParseError as error:
        raise InputError(f"not valid XML: {error}") from None
    except RecursionError:
        raise InputError("elements are nested too deeply") from None


def _as_table(element: Element) -> Table:
    """An element in the form of the JSON format. Numbers stay text, and are checked along with that format's."""
    table: Table = {}
    for child in element:
        if child.tag in _LAYER_TYPES:
            table.setdefault("layers", []).append(_as_table(child) | {"type": _LAYER_TYPES[child.tag]})
        elif child.tag in ("tileset", "object") and element.tag == "template":
            table[child.tag] = _as_table(child)
        elif child.tag in ("tileset", "object", "tile"):
            table.setdefault(f"{child.tag}s", []).append(_as_table(child))
        else:
            table |= _keys_for(child)
    return element.attrib | table


def _keys_for(child: Element) -> Table:
    """The keys that stand for a child element in its parent's table."""
    match child.tag:
        case "properties":
            return {"properties": [{"value": entry.text} | entry.attrib for entry in child.findall("property")]}
        case "image":
            return {"image": child.get("source")} | {f"image{side}": child.get(side, 0) for side in ("width", "height")}
        case "tileoffset" | "text":
            return {child.tag: child.attrib}
        case "ellipse" | "capsule" | "point":
            return {child.tag: True}
        case "polygon" | "polyline":
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            return {child.tag: [{"x": x, "y": y} for x, _, y in pairs]}
        case "data":
            chunks = [chunk.attrib | {"data": _tiles_in(chunk, child)} for chunk in child.findall("chunk")]
            return child.attrib | {"data": _tiles_in(child, child), "chunks": chunks}
    return {}


def _tiles_in(block: Element, data: Element) -> Any:
    if tiles := block.findall("tile"):
        return [tile.get("gid", 0) for tile in tiles]
    text = (block.text or "").strip()
    if text and data.get("encoding", "csv") == "csv":
        return [gid.strip() for gid in text.removesuffix(",").split(",")]
    return text or None
