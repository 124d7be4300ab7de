"""Templates, alignment, offsets and drawing order. Each map is read as XML and as JSON, on squares of 10 pixels."""

import json
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import pytest

from tests.test_readers import damaged
from warenv.core.errors import InputError
from warenv.importers.maps import read_map
from warenv.importers.report import Report
from warenv.importers.terrain_table import TerrainTable

FORMS = ("xml", "json")
TAGS = {"tilelayer": "layer", "objectgroup": "objectgroup", "group": "group"}
CLASSES = [{"id": 0, "type": "Wall"}, {"id": 1, "type": "Mud"}]
LAND = {"name": "land", "tilewidth": 10, "tileheight": 10, "tiles": CLASSES}
WALL = {"type": "Wall", "width": 10, "height": 10}


def as_xml(tag, table):
    element = Element(tag)
    for key, value in table.items():
        if key == "layers":
            element.extend(as_xml(TAGS[layer["type"]], layer) for layer in value)
        elif key in ("tilesets", "tiles", "objects"):
            element.extend(as_xml(key[:-1], part) for part in value)
        elif key == "properties":
            SubElement(element, key).extend(as_xml("property", entry) for entry in value)
        elif key in ("polygon", "polyline"):
            SubElement(element, key, points=" ".join(f"{point['x']},{point['y']}" for point in value))
        elif key == "data":
            SubElement(element, key, encoding="csv").text = ",".join(map(str, value))
        elif key == "image":
            SubElement(element, key, source=value, width=str(table["imagewidth"]), height=str(table["imageheight"]))
        elif key in ("ellipse", "capsule", "point") or isinstance(value, dict):
            element.append(as_xml(key, {} if value is True else value))
        elif key != "type" or tag in ("object", "tile", "property"):
            element.set(key, str(int(value) if key in ("visible", "infinite") else value))
    return element


def write(name, form, tag, table):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"type": tag} | table) if form == "json" else tostring(as_xml(tag, table), "unicode"))
    return path


def objects(*things, **more):
    return {"type": "objectgroup", "name": "Things", "objects": things, **more}


def tiles(*data, **more):
    return {"type": "tilelayer", "name": "Land", "width": 4, "height": 4, "data": [*data, *[0] * 16][:16], **more}


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def properties(**values):
    return [{"name": name, "type": "string", "value": value} for name, value in values.items()]


def land(**more):
    return [{"firstgid": 1} | LAND | more]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def report():
    return Report()


@pytest.fixture(params=FORMS)
def rows(request, report):
    def rows(*layers, terrain="", **more):
        size = {"orientation": "orthogonal", "width": 4, "height": 4, "tilewidth": 10, "tileheight": 10}
        path = write("field", request.param, "map", size | {"tilesets": land()} | more | {"layers": layers})
        Path("terrain.toml").write_text(terrain)
        ground = read_map(path, TerrainTable.read(Path("terrain.toml")), report).ground
        return " ".join("".join(".~#"[square] for square in row) for row in ground)

    return rows


@pytest.fixture(params=FORMS)
def template(request):
    def template(thing, **more):
        name = "parts/thing.tj" if request.param == "json" else "parts/thing.tx"
        write(name, request.param, "template", more | {"object": thing})
        return {"id": 7, "template": name, "x": 10, "y": 10}

    return template


TRIANGLE, LONG = points((0, 0), (22, 0), (0, 22)), WALL | {"width": 20}


@pytest.mark.parametrize(
    ("base", "own", "expected"),
    [
        (LONG | {"x": 30, "y": 30}, {}, ".... .##. .... ...."),
        (WALL, {"width": 30, "height": 20}, ".... .### .### ...."),
        (WALL | {"height": 20}, {"width": 30}, ".... .### .### ...."),
        (LONG, {"type": "Forest"}, ".... .~~. .... ...."),
        (LONG, {"class": "Forest"}, ".... .~~. .... ...."),
        ({"class": "Wall"}, {"type": "Forest"}, ".... .~.. .... ...."),
        (LONG, {"type": "", "name": "", "width": 0, "height": 0}, ".... .##. .... ...."),
        ({"name": "Wall"}, {}, ".... .#.. .... ...."),
        ({"name": "Wall"}, {"name": "Forest"}, ".... .~.. .... ...."),
        (LONG | {"rotation": 90}, {}, ".... #... #... ...."),
        (LONG | {"rotation": 90}, {"rotation": 0}, ".... .##. .... ...."),
        (LONG, {"rotation": 90}, ".... #... #... ...."),
        (LONG | {"visible": False}, {}, ".... .... .... ...."),
        (LONG | {"visible": False}, {"visible": True}, ".... .##. .... ...."),
        (LONG | {"visible": True}, {"visible": False}, ".... .... .... ...."),
        (WALL | {"polygon": TRIANGLE}, {}, ".... .##. .#.. ...."),
        (WALL | {"polygon": TRIANGLE}, {"polygon": points((0, 0), (30, 0), (30, 9), (0, 9))}, ".... .### .... ...."),
        (WALL | {"polygon": TRIANGLE}, {"polyline": points((5, 0), (5, 29))}, ".... .#.. .#.. .#.."),
        (WALL | {"ellipse": True}, {"polygon": TRIANGLE}, ".... .##. .#.. ...."),
        (WALL | {"ellipse": True}, {"x": 0, "y": 0, "width": 40, "height": 40}, ".##. #### #### .##."),
        ({"properties": properties(terrain="wall")}, {"properties": properties(owner="red")}, ".... .#.. .... ...."),
        ({"properties": properties(terrain="wall")}, {"properties": properties(terrain="mud")}, ".... .~.. .... ...."),
        (
            {"properties": properties(solid="true", slow="true")},
            {"properties": properties(solid="false")},
            ".... .~.. .... ....",
        ),
    ],
)
def test_an_object_has_all_of_its_template_that_it_does_not_override(rows, template, base, own, expected):
    assert rows(objects(template(base) | own)) == expected


def test_one_objects_overrides_do_not_reach_the_next(rows, template):
    plain = template(WALL)
    changed = plain | {"y": 0, "width": 30, "height": 10, "properties": properties(terrain="mud")}
    assert rows(objects(changed, plain)) == ".~~~ .#.. .... ...."


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("gid", "own", "expected"),
    [
        (5, {}, ".... .~~. .... ...."),
        (5 | 0xC0000000, {}, ".... .~~. .... ...."),
        (5, {"type": "Grass"}, ".... .... .... ...."),
        (5, {"gid": 1 | 0x80000000}, ".##. .... .... ...."),
    ],
)
def test_a_templates_tile_is_of_its_own_tileset_and_an_objects_of_the_maps(rows, template, form, gid, own, expected):
    write("art/bog", form, "tileset", LAND | {"tiles": [{"id": 0, "type": "Bog"}], "objectalignment": "topleft"})
    thing = template({"gid": gid, "width": 20, "height": 10}, tileset={"firstgid": 5, "source": "../art/bog"})
    assert rows(objects(thing | own)) == expected


def test_the_terrain_table_knows_a_templates_tile_by_its_number_in_the_map(rows, template):
    write("art", "xml", "tileset", LAND | {"name": "art", "tiles": []})
    layer = objects(template({"gid": 2}, tileset={"firstgid": 1, "source": "../art"}))
    both, table = [*land(), {"firstgid": 11, "source": "art"}], "difficult.tiles = [12]\nimpassable.tiles = [2]"
    assert rows(layer, tilesets=both, terrain=table) == ".~.. .... .... ...."
    assert rows(layer, terrain=table) == ".... .... .... ...."
    assert rows(layer, terrain='difficult.tiles = ["art:1"]') == ".~.. .... .... ...."


def test_a_templates_missing_tileset_is_listed_once(rows, template, report):
    thing = template({"gid": 1, "type": "Wall"}, tileset={"firstgid": 1, "source": "gone.tsx"})
    assert rows(objects(thing, thing | {"x": 20})) == ".##. .... .... ...."
    assert [one.name for one in report.skipped] == ["tileset 'gone.tsx'"]


@pytest.mark.parametrize(
    ("base", "own", "message"),
    [
        (WALL, {"template": "gone.tx"}, "template 'gone.tx': the file is missing"),
        (WALL, {"template": "field"}, "template 'field': .*type: input should be 'template', not 'map'"),
        (WALL | {"template": "thing.tx"}, {}, "a template cannot have a template"),
        ({"gid": 3}, {}, "it has no tileset for its tile 3"),
        (WALL | {"width": "wide"}, {}, "object.width: input should be a valid number.*not 'wide'"),
        (WALL, {"x": "nan"}, "x: input should be"),
        (WALL, {"x": None}, "x: input should be a valid number"),
    ],
)
def test_a_bad_object_or_template_is_refused_with_its_place(rows, template, base, own, message):
    with pytest.raises(InputError, match=f"field: layer 'Things': object 7: .*{message}"):
        rows(objects(template(base) | own))


@pytest.mark.parametrize(
    ("alignment", "expected"),
    [
        ("topleft", ".... .... ..## ..##"),
        ("top", ".... .... .##. .##."),
        ("topright", ".... .... ##.. ##.."),
        ("left", ".... ..## ..## ...."),
        ("center", ".... .##. .##. ...."),
        ("right", ".... ##.. ##.. ...."),
        ("bottomleft", "..## ..## .... ...."),
        ("bottom", ".##. .##. .... ...."),
        ("bottomright", "##.. ##.. .... ...."),
        ("unspecified", "..## ..## .... ...."),
    ],
)
def test_a_tile_object_is_aligned_as_its_tileset_says(rows, alignment, expected):
    thing = {"gid": 1, "x": 20, "y": 20, "width": 20, "height": 20}
    assert rows(objects(thing), tilesets=land(objectalignment=alignment)) == expected


TOWER = {"id": 0, "image": "art\\tower.png", "imagewidth": 10, "imageheight": 20}


@pytest.mark.parametrize(
    ("tileset", "own", "expected"),
    [
        ({"tilewidth": 20, "tileheight": 20}, {}, "..## ..## .... ...."),
        ({"tilewidth": 40, "tileheight": 40, "tiles": [TOWER]}, {}, "..#. ..#. .... ...."),
        ({"tiles": [TOWER | {"width": 10, "height": 10}]}, {}, ".... ..#. .... ...."),
        ({"tileoffset": {"x": -20, "y": 10}}, {}, ".... .... #... ...."),
        ({"tileoffset": {"y": 5}}, {"width": 10, "height": 20}, ".... ..#. ..#. ...."),
        ({"objectalignment": "topleft"}, {"width": 20, "height": 10, "rotation": 90}, ".... .... .#.. .#.."),
        ({"objectalignment": "center"}, {"width": 10, "height": 10}, ".... .... ..#. ...."),
        ({"fillmode": "preserve-aspect-fit"}, {"x": 0, "width": 40, "height": 20}, ".##. .##. .... ...."),
    ],
)
def test_a_tile_object_covers_what_its_picture_does(rows, tileset, own, expected):
    assert rows(objects({"gid": 1, "x": 20, "y": 20} | own), tilesets=land(**tileset)) == expected


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ({}, "#... .... .... ...."),
        ({"y": 20, "width": 30}, ".... .... ###. ...."),
        ({"x": 20, "height": 30}, "..#. ..#. ..#. ...."),
        ({"y": 11, "width": 30, "height": 2}, ".... ###. .... ...."),
        ({"y": 11, "polygon": points((0, 0), (29, 0), (29, 2), (0, 2))}, ".... ###. .... ...."),
        ({"polygon": points((20, 0), (40, 20), (20, 40), (0, 20))}, ".##. #### #### .##."),
        ({"width": 40, "height": 40, "capsule": True}, ".##. #### #### .##."),
        ({"width": 40, "height": 20, "capsule": True}, "#### #### .... ...."),
        ({"width": 40, "height": 40, "point": True}, "#... .... .... ...."),
    ],
)
def test_shapes_with_keys_left_out_and_thin_ones(rows, shape, expected):
    assert rows(objects({"type": "Wall"} | shape)) == expected


def test_a_hidden_object_counts_only_on_a_layer_with_a_terrain(rows, report):
    hidden = {"id": 3, "x": 0, "y": 0, "visible": False}
    assert rows(objects(hidden | WALL), objects(hidden | {"x": 10}, name="Collision")) == ".#.. .... .... ...."
    assert [(one.name, one.reason[:12]) for one in report.skipped] == [("object 3 'Wall'", "it is hidden")]


@pytest.mark.parametrize(
    ("order", "y", "row"),
    [({}, 10, "#.##"), ({"draworder": "topdown"}, 10, "#.##"), ({"draworder": "index"}, 10, "####"), ({}, 0, "####")],
)
def test_objects_are_drawn_in_order_of_y_unless_the_layer_says_otherwise(rows, order, y, row):
    bridge = {"type": "Bridge", "x": 10, "y": y, "width": 10, "height": 20}
    lake = {"type": "Lake", "x": 0, "y": 0, "width": 40, "height": 20}
    assert rows(objects(bridge, lake, **order)).split()[1] == row


def test_an_unknown_alignment_or_drawing_order_is_refused(rows):
    with pytest.raises(InputError, match=r"tileset 'land': .*objectalignment: .*topleft, top, .*not 'middle'"):
        rows(tilesets=land(objectalignment="middle"))
    with pytest.raises(InputError, match=r"layer 'Things': .*draworder: .*'topdown' or 'index', not 'up'"):
        rows(objects(draworder="up"))


@pytest.mark.parametrize("layer", [tiles(1), objects(WALL | {"x": 0, "y": 0})])
def test_the_offsets_of_a_layer_and_its_groups_add_up(rows, layer):
    inner = {"type": "group", "offsety": 10, "layers": [layer | {"offsetx": 14}]}
    assert rows({"type": "group", "offsetx": 6, "layers": [inner]}) == ".... ..#. .... ...."


@pytest.mark.parametrize(
    ("tileset", "offset", "expected"),
    [
        ({}, {"offsetx": 5, "offsety": -5}, ".... .#.. .... ...."),
        ({}, {"offsetx": -6, "offsety": -10}, "#... .... .... ...."),
        ({"tileoffset": {"x": 20, "y": 10}}, {}, ".... .... ...# ...."),
        ({"tileoffset": {"x": 10, "y": 0}}, {"offsetx": -10}, ".... .#.. .... ...."),
        ({"tilewidth": 30, "tileheight": 30, "tileoffset": {"x": -10, "y": 10}}, {}, ".... .#.. .... ...."),
        ({"tilewidth": 20, "tileoffset": {"x": -20, "y": 0}, "tilerendersize": "grid"}, {}, ".... #... .... ...."),
    ],
)
def test_a_tile_goes_to_the_square_on_which_it_is_drawn(rows, tileset, offset, expected):
    assert rows(tiles(0, 0, 0, 0, 0, 1, **offset), tilesets=land(**tileset)) == expected


def test_tiles_that_an_offset_puts_off_the_map_are_listed_unless_the_map_is_infinite(rows, report):
    layers = tiles(2), tiles(1, 0, 1, 1, offsetx=10)
    assert rows(*layers) == "~#.# .... .... ...."
    assert [one.reason for one in report.skipped] == ["an offset puts 1 of its 3 squares off the map"]
    assert rows(*layers, infinite=True) == "~#.##"


@pytest.mark.parametrize(
    ("layer", "tileset", "expected"),
    [
        (objects({"gid": 1, "x": 20, "y": 20}), {}, ".... .#.. .... ...."),
        (objects({"gid": 1, "x": 25, "y": 25}), {"objectalignment": "center"}, ".... .... ..#. ...."),
        (objects({"gid": 1, "x": 20, "y": 20}), {"objectalignment": "top"}, ".... .... ..#. ...."),
        (objects({"gid": 1, "x": 20, "y": 20}), {"objectalignment": "bottomleft"}, ".... ..#. .... ...."),
        (objects(WALL | {"x": 0, "y": 0}, offsetx=20, offsety=10), {}, "..#. .... .... ...."),
        (objects(WALL | {"x": 20, "y": 20, "rotation": 180}), {}, ".... .#.. .... ...."),
        (objects(WALL | {"x": 15, "y": 15, "polygon": points((10, -10)), "rotation": 90}), {}, ".... .... .... ...#"),
        (tiles(1, offsetx=-10, offsety=5), {}, ".... #... .... ...."),
        (tiles(0, 0, 0, 0, 0, 1, offsety=-10), {}, ".... .#.. .... ...."),
        (tiles(1), {"tileheight": 20, "tileoffset": {"x": 0, "y": 10}}, "#... .... .... ...."),
    ],
)
def test_on_an_isometric_map_alignment_and_offsets_are_on_the_screen(rows, layer, tileset, expected):
    assert rows(layer, orientation="isometric", tilewidth=20, tilesets=land(tilewidth=20, **tileset)) == expected


def test_a_tileset_in_the_json_of_early_versions(rows):
    early = {"tiles": {"0": {"type": "Wall"}}, "tileproperties": {"1": {"terrain": "mud"}}}
    write("early.json", "json", "tileset", LAND | early)
    assert rows(tiles(1, 2), tilesets=[{"firstgid": 1, "source": "early.json"}]) == "#~.. .... .... ...."


@pytest.mark.parametrize("name", ["field", "art", "template"])
def test_damage_to_any_file_gives_a_field_or_a_clear_error(rows, template, name):
    write("art", "json", "tileset", LAND | {"tiles": [TOWER], "tileoffset": {"x": 1}, "objectalignment": "top"})
    thing = template({"gid": 1, "rotation": 9}, tileset={"firstgid": 1, "source": "../art"})
    rows(tiles(1, offsetx=9), objects(thing, WALL | {"polygon": TRIANGLE, "properties": properties(a="b")}))
    path, refusals = Path(thing["template"] if name == "template" else name), 0
    for variant in damaged(path.read_text(), 100):
        path.write_text(variant)
        try:
            read_map(Path("field"), TerrainTable(), Report())
        except InputError:
            refusals += 1
    assert 0 < refusals < 100
