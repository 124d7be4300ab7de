import csv
import datetime
import io
import zipfile

import openpyxl
import pytest

HEADER = "Name,AC,HP,Speed,Attack Bonus,Damage,Range,Faction\n"
PIKES = {"Name": "Pikes", "AC": "15", "HP": "40", "Speed": "60", "Bonus": "5", "Damage": "2d8+3", "Range": ""}


@pytest.fixture
def clean(data):
    return (data / "army.csv").read_text(encoding="utf-8")


def pikes(**cells):
    return HEADER + ",".join(f'"{cell}"' for cell in (PIKES | cells).values()) + "\n"


def workbook(*sheets, merge=None):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_rows_are_carried_over_as_given(imported, clean):
    units = imported("units", clean).units
    assert list(units) == ["garde_délite", "jäger", "wolf_riders", "slingers"]
    assert [units["jäger"][key] for key in ("name", "ac", "hp", "speed")] == ["Jäger", 13, 40, 60]
    assert units["jäger"]["ranged"] == {"bonus": 7, "damage": "2d6+3", "range": [150, 600]}
    assert units["slingers"]["ranged"] == {"bonus": 4, "damage": "2d4-1", "range": [120, 120]}
    assert units["wolf_riders"]["melee"] == {"bonus": 5, "damage": "2d6+2"}
    assert "melee" not in units["jäger"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(("delimiter", "top"), [(",", "Our army; 3rd, final\n\n"), (";", "sep=;\n"), ("\t", "")])
def test_a_sheet_as_people_save_it_gives_the_same_units(imported, clean, encoding, delimiter, top):
    messy = clean.replace(",60,", ", 60 ft ,").replace("2d8+3", "2D8 + 3").replace(",6,", ",+6,")
    messy = messy.replace(HEADER, HEADER.upper()).replace("\n", "\n,,,,,,,\n\n").replace(",", delimiter)
    result = imported("units", (top + messy).replace("\n", "\r\n").encode(encoding))
    assert (result.units, result.skipped) == (imported("units", clean).units, [])


@pytest.mark.parametrize("name", ["Señores", "Ægir\u2019s Men", "Œil", "Þegn"])
def test_one_accent_in_a_short_windows_sheet_is_read_rightly(imported, name):
    assert imported("units", pikes(Name=name).encode("cp1252")).imported[0]["name"] == name


@pytest.mark.parametrize(
    "cells",
    [
        {"AC": "15 (shield)", "HP": "40.0", "Speed": "60'", "Bonus": "=+5", "Damage": "12 (2d8 + 3)", "Range": "-"},
        {"AC": "1.5E+01", "HP": "40,00", "Speed": "60 feet", "Bonus": "+5 to hit", "Range": "Melee"},
        {"Speed": "walk 60 ft., swim 30 ft.", "Range": "5 ft."},
    ],
)
def test_cells_may_be_spelt_in_many_ways(imported, cells):
    assert imported("units", pikes(**cells)).units == imported("units", pikes()).units


def test_flight_and_damage_types_are_kept(imported):
    unit = imported("units", pikes(Speed="30, fly 90", Damage="2d8 Fire", Range="20 ft./60 ft.")).units["pikes"]
    assert (unit["speed"], unit["flying"]) == (90, True)
    assert unit["ranged"] == {"bonus": 5, "damage": "2d8", "type": "fire", "range": [20, 60]}


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({"HP": ""}, "it has no HP"),
        ({"HP": "1.000"}, "HP: '1.000' could be 1 or 1000"),
        ({"HP": "0"}, "hp: should be at least 1"),
        ({"AC": "15.5"}, "AC: '15.5' is not a whole number"),
        ({"Speed": "18 m"}, "Speed: '18 m' is not a distance in feet"),
        ({"Damage": "lots"}, "Damage: 'lots' is not a roll"),
        ({"Range": "30-Oct"}, "Range: the spreadsheet made a date of it"),
        ({"Range": "600/150"}, "past the long range"),
        ({"Faction": "Random"}, "cannot name a faction"),
        ({"Faction": "", "More": "x"}, "more cells than the header"),
    ],
)
def test_a_bad_row_is_skipped_with_its_line_and_reason(imported, cells, reason):
    result = imported("units", pikes(**cells) + "Bows,12,30,60,5,2d6,150\n")
    (skipped,) = result.skipped
    assert (list(result.units), skipped["name"], skipped["place"]) == (["bows"], "Pikes", "line 2")
    assert reason in skipped["reason"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the sheet is empty"),
        (HEADER, "it lists no units"),
        ("Name,AC,Speed,Attack Bonus,Damage\n", "line 1: the header has no column for HP"),
        (HEADER.replace("Range", "hp"), "line 1: columns C and G are both HP"),
        (HEADER.replace("Speed", "Speed (m)"), "'Speed (m)' is not in feet"),
        (HEADER + '"Pikes,1,1,1,1,1\nBows,1,1,1,1,1', "line 2: a quotation mark is opened and never closed"),
        (pikes(AC="high"), "Pikes (line 2): AC: 'high' is not a whole number"),
        (b"PK\x03\x04 and no more", "not a readable Excel workbook"),
        (b"\xd0\xcf\x11\xe0", "old .xls workbook"),
    ],
)
def test_a_sheet_that_cannot_be_read_is_refused_with_the_cause(refused, content, message):
    refusal = refused("units", content, name="army.csv")
    assert refusal.startswith("warenv: army.csv: ")
    assert message in refusal


def test_a_workbook_gives_the_same_units(imported, clean):
    header, *rows = (
        [float(cell) if cell.isdigit() else cell for cell in row] for row in csv.reader(io.StringIO(clean))
    )
    rows[0][4], rows[1][6] = "=+6", "=+150/600"
    content = workbook([["Read me"]], [["Title"], [], header, *rows[:2]], [header, *rows[2:]], merge="H2:H3")
    result = imported("units", content)
    assert result.units == imported("units", clean).units
    assert [one["name"] for one in result.skipped] == ["sheet 'Sheet1'"]


@pytest.mark.parametrize(("cell", "reason"), [(datetime.date(2020, 10, 30), "a date"), ("=B2*2", "has no result")])
def test_a_range_that_excel_spoilt_does_not_pass_for_melee(refused, cell, reason):
    assert reason in refused("units", workbook([HEADER.split(","), ["Darts", 12, 30, 60, 4, "1d4", cell]]))


def test_a_workbook_is_held_to_the_limit_when_unpacked(refused):
    content = io.BytesIO(workbook([HEADER.split(",")]))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/media/large.bin", bytes(50_000_001))
    assert "limit of 50 MB" in refused("units", content.getvalue())
