import base64
import gzip
import json
import struct
import zlib
from pathlib import Path

import pytest
import zstandard

from warenv.importers.terrain_words import Ground, ground_named

TILES = [{"id": 1, "type": "wall"}, {"id": 2, "properties": [{"name": "terrain", "type": "string", "value": "mud"}]}]
TILESET = {"firstgid": 1, "name": "land", "tilewidth": 10, "tileheight": 10, "tiles": TILES}
GIDS, ROWS = [1, 2, 3, 1, 0, 1, 1, 0x40000003], [".#~.", "...~"]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def layer(data=GIDS, **more):
    return {"type": "tilelayer", "name": "Ground", "width": 4, "height": 2, "data": data, **more}


def tmj(*layers, **more):
    size = {"width": 4, "height": 2, "tilewidth": 10, "tileheight": 10}
    return {"type": "map", "orientation": "orthogonal", **size, "tilesets": [TILESET], "layers": layers, **more}


def tmx(layers):
    Path("land.tsj").write_text(json.dumps(TILESET))
    size = 'width="4" height="2" tilewidth="10" tileheight="10"'
    return f'<map orientation="orthogonal" {size}><tileset firstgid="1" source="land.tsj"/>{layers}</map>'


def packed(gids, compression):
    return base64.b64encode(PACKERS[compression](struct.pack(f"<{len(gids)}I", *gids))).decode()


def test_terrain_comes_from_classes_properties_layers_and_objects(imported, data):
    result = imported("map", data / "ford.tmx")
    assert result.map["rows"] == ["..~.#.", "......", "..~...", "..~##."]
    assert [one["name"] for one in result.skipped] == [
        "tile Vallée:4",
        "tile Vallée:5",
        "object 2 'Camp'",
        "layer 'Sky'",
    ]
    assert {(one["name"], one["terrain"]) for one in result.imported} >= {("tile Vallée:1", "difficult")}


def test_the_scenario_plays(imported, run, data):
    imported("map", data / "ford.tmx")
    result = json.loads(run("match", "out.toml", "--battles", 4, "--threads", 1, "--json").out)
    assert result["red_wins"] + result["blue_wins"] == 4


def test_the_screen_lists_tiles_as_the_table_takes_them(run, data):
    Path("map.tmj").write_text(json.dumps(tmj(layer([4, 5, 6, 8, 4, 4, 4, 4]))))
    assert "tile land:3-5, tile land:7" in run("import", "map", "map.tmj", "--out", "out.toml").out


def test_the_users_table_comes_first(imported, data):
    Path("table.toml").write_text("""
        open.tiles = [3]
        difficult = { classes = ["reeds", "Bog"], tiles = ["vallée:5-9"] }
        impassable = { classes = ["WATER"], layers = ["works"] }""")
    result = imported("map", data / "ford.tmx", "--terrain", "table.toml")
    assert result.map["rows"] == ["..#...", "..#...", ".~#...", "~.###."]
    assert result.skipped[-1]["name"] == "the terrain table's difficult.classes 'bog'"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("dificult.tiles = [1]", "did you mean 'difficult'?"),
        ('open.tiles = ["four"]', "table.toml: open.tiles[0]: 'four' is not a tile"),
        ('open.tiles = [2]\ndifficult.tiles = ["land:1"]', "gives tile land:1 two terrains"),
    ],
)
def test_a_bad_table_is_refused(refused, table, message):
    Path("table.toml").write_text(table)
    assert message in refused("map", tmj(layer()), "--terrain", "table.toml")


@pytest.mark.parametrize("compression", PACKERS)
def test_every_packing_reads_alike_in_both_formats(imported, compression):
    text = packed(GIDS, compression)
    data = f'<data encoding="base64" compression="{compression}">\n {text}\n</data>'
    assert imported("map", tmx(f'<layer width="4" height="2">{data}</layer>')).map["rows"] == ROWS
    assert imported("map", tmj(layer(text, encoding="base64", compression=compression))).map["rows"] == ROWS


def test_tiles_as_xml_elements_and_empty_layers(imported):
    tiles = "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS)
    layers = [f'<layer width="4" height="2"><data>{inside}</data></layer>' for inside in (tiles, "")]
    assert imported("map", tmx("".join(layers))).map["rows"] == ROWS


def test_an_infinite_map_is_cut_to_its_tiles(imported):
    blocks = {-4: [0, 0, 1, 2, 0, 0, 1, 1], 0: [3, 0, 0, 0, 1, 0, 0, 0], 400: [0] * 8}
    chunks = [{"x": x, "y": -2, "width": 4, "height": 2, "data": gids} for x, gids in blocks.items()]
    assert imported("map", tmj(layer(None, chunks=chunks), infinite=True)).map["rows"] == [".#~", "..."]


def test_a_hidden_layer_counts_only_if_it_is_named_for_a_terrain(imported):
    walls, draft = layer([1] + [0] * 7, name="Collisions", visible=False), layer([2] * 8, name="Draft", visible=False)
    result = imported("map", tmj(walls, layer([3] * 8), draft))
    assert (result.map["rows"], result.skipped[0]["name"]) == (["#~~~", "~~~~"], "layer 'Draft'")


@pytest.mark.parametrize(
    ("shape", "rows"),
    [
        ({"x": 10, "y": 0, "width": 20, "height": 10}, [".~~.", "...."]),
        ({"x": 20, "y": 0, "width": 20, "height": 10, "rotation": 90}, [".~..", ".~.."]),
        ({"x": 0, "y": 0, "width": 20, "height": 20, "ellipse": True}, ["~~..", "~~.."]),
        ({"x": 0, "y": 0, "polygon": [{"x": 0, "y": 0}, {"x": 40, "y": 0}, {"x": 0, "y": 20}]}, ["~~~.", "~..."]),
        ({"x": 0, "y": 15, "polyline": [{"x": 0, "y": 0}, {"x": 30, "y": 0}]}, ["....", "~~~."]),
        ({"x": 31, "y": 11, "point": True}, ["....", "...~"]),
        ({"x": 10, "y": 10, "width": 10, "height": 10, "gid": 1}, [".~..", "...."]),
    ],
)
def test_objects_cover_the_squares_under_them(imported, shape, rows):
    assert imported("map", tmj({"type": "objectgroup", "name": "Marshes", "objects": [shape]})).map["rows"] == rows


def test_an_object_takes_its_class_from_its_template(imported):
    Path("hut.tx").write_text('<template><object type="house" width="20" height="10"/></template>')
    things = '<objectgroup><object id="1" template="hut.tx" x="0" y="0"/></objectgroup>'
    assert imported("map", tmx(things)).map["rows"] == ["##..", "...."]


@pytest.mark.parametrize(
    ("name", "ground"),
    [
        ("Forest path", Ground.OPEN),
        ("deepWater_2", Ground.IMPASSABLE),
        ("Bushes", Ground.DIFFICULT),
        ("no collision", None),
        ("Wallpaper", None),
        ("Rock floor", None),
    ],
)
def test_a_name_is_read_by_its_last_known_word(name, ground):
    assert ground_named(name) is ground


def test_an_isometric_map_keeps_its_grid(imported):
    assert imported("map", tmj(layer(), orientation="isometric")).map["rows"] == ROWS


def test_a_missing_tileset_is_listed(imported):
    result = imported("map", tmj(layer(), tilesets=[{"firstgid": 1, "source": "art/land.tsx"}]))
    assert [one["name"] for one in result.skipped[:2]] == ["tileset 'art/land.tsx'", "tile land:0"]


def test_on_a_divided_map_both_sides_start_in_the_largest_area(imported):
    red, blue = imported("map", tmj(layer([1, 2, 1, 1] * 2))).battalions
    assert (red["at"], blue["at"]) == ([[2, 0], [2, 1]], [[3, 0], [3, 1]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tmj(layer(), orientation="hexagonal"), "hexagonal"),
        (tmj(layer(), orientation="staggered"), "staggered"),
        (tmj(layer(), width=129), "129 x 2; the limit is 1 to 128"),
        (tmj(layer(None, chunks=[layer(x=x, y=0) for x in (0, 200)]), infinite=True), "204 x 2; the limit"),
        (tmj(layer("", encoding="base64", width=9999, height=9999)), "limit of 50 MB"),
        (tmj(layer(packed([0] * 9999, "zlib"), encoding="base64", compression="zlib")), "more than the 8 tiles"),
        (tmj(layer("AAAA", encoding="base64", compression="gzip")), "layer 'Ground': its tiles cannot be unpacked"),
        (tmj(layer([1, 2, 3])), "do not fill"),
        (tmj(layer([2] * 8)), "no room for a battle"),
        (tmj({"name": "Odd"}), "`type` is missing"),
        (tmj(layers=7), "not a valid Tiled map"),
        ({"type": "tileset"}, "this is a tileset"),
        ('<!DOCTYPE map [<!ENTITY a "aaaa">]><map>&a;</map>', "XML entities are not allowed"),
        ("<map>\n<layer></map>", "line 2"),
        ("", "not a Tiled file"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_map_that_cannot_be_used_is_refused_by_name(refused, content, message):
    refusal = refused("map", content, name="field.tmj")
    assert refusal.startswith("warenv: field.tmj: ")
    assert message in refusal


def test_real_maps_read_alike_in_both_formats(imported, refused, samples):
    Path("table.toml").write_text('difficult.tiles = [2, "10-11"]\nimpassable.tiles = [3]')
    for folder in filter(Path.is_dir, (samples / "tiled").iterdir()):
        files = folder / "map.tmx", folder / "map.json"
        if folder.name == "hexagonal":
            assert all("this is a hexagonal" in refused("map", file) for file in files)
        else:
            first, second = (imported("map", file, "--terrain", "table.toml").map["rows"] for file in files)
            assert first == second
            assert (len(first), first[0][1:3] in ("~#", "#~")) == (6, True)
