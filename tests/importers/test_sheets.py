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


def workbook(*sheets, merge=""):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for area in merge.split():
        sheet.merge_cells(area)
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
        ({"Speed": "9 (m)"}, "Speed: '9 (m)' is not a distance in feet"),
        ({"Speed": "6 (squares)"}, "not a distance in feet"),
        ({"Speed": "10 (yds)"}, "not a distance in feet"),
        ({"Speed": "6 (Felder)"}, "not a distance in feet"),
        *(({"Speed": f"10 ({unit})"}, "not a distance in feet") for unit in ("м", "Felder", "cases", "hx", "in", "米")),
        ({"Speed": "10 (slow, Felder)"}, "not a distance in feet"),
        ({"Speed": "10 (in 5 ft squares)"}, "not a distance in feet"),
        ({"Speed": "10 (15 m)"}, "not a distance in feet"),
        ({"Speed": "10 (hx, dash 20)"}, "not a distance in feet"),
        ({"Range": "20/60 (cases)"}, "not a distance in feet"),
        ({"Range": "150 ft. (long 600)"}, "is not a range"),
        ({"HP": "40 (50%)"}, "has a multiplier"),
        ({"Speed": "10 (50 ft.)"}, "not a distance in feet"),
        ({"Speed": "30 (cannot fly)"}, "is not clear"),
        ({"Speed": "30 60"}, "not a whole number"),
        ({"Range": "10 (hexes)"}, "Range: '10 (hexes)' is not a distance in feet"),
        ({"Range": "5 (thrown 20) ft"}, "is not a range"),
        ({"HP": "40 45"}, "HP: '40 45' is not a whole number"),
        ({"HP": "4(d)5"}, "not a whole number"),
        ({"HP": "40 (x10)"}, "has a multiplier"),
        ({"AC": "15 hp"}, "not a whole number"),
        ({"Bonus": "5 3"}, "Attack Bonus: '5 3' is not a whole number"),
        ({"Damage": "2 (1d8+3)"}, "2 is not the mean of 1d8+3"),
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
        (HEADER.replace("Speed", "Speed (yards)"), "'Speed (yards)' is not in feet"),
        (HEADER.replace("Speed", "Speed [in]"), "'Speed [in]' is not in feet"),
        (HEADER.replace("Range", "Range (hexes)"), "'Range (hexes)' is not in feet"),
        (HEADER.replace("Range", "Range in metres"), "'Range in metres' is not in feet"),
        (HEADER.replace("Range", "Range (Felder)"), "'Range (Felder)' is not in feet"),
        (HEADER.replace("Range", "Bow range"), "'Bow range' may be a range"),
        (HEADER.replace("HP", "HP (x10)"), "'HP (x10)' has a multiplier"),
        (HEADER + ",,,yards,,,,\n", "line 2: the column 'Speed (yards)' is not in feet"),
        (HEADER + "text,number,number,metres,number,dice\n", "line 2: the column 'Speed (metres)' is not in feet"),
        (HEADER + "text,number,number,Felder,number,dice\n", "line 2: the column 'Speed (Felder)' is not in feet"),
        (pikes() + "Units move in squares\n", "says that distances are not in feet"),
        (pikes() + "Ranges in hexes of 10 m. No unit may fly\n", "says that distances are not in feet"),
        (pikes() + "All distances in hexes with a side of 10 m\n", "says that distances are not in feet"),
        (pikes() + "Scale:,inches\n", "says that distances are not in feet"),
        ("All measurements in metres\n" + pikes(), "says that distances are not in feet"),
        ("Army list (metric)\n" + pikes(), "says that distances are not in feet"),
        (pikes() + "Scale: inches\n", "says that distances are not in feet"),
        ("All distances are in metres\n" + pikes(), "says that distances are not in feet"),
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


@pytest.mark.parametrize("speed", ["30 ft. (fly 60 ft.)", "30 (flying 60, hover)", "30 ft. fly 60 ft.", "60 (can fly)"])
def test_a_flying_speed_may_be_a_remark(imported, speed):
    unit = imported("units", pikes(Speed=speed)).units["pikes"]
    assert (unit["speed"], unit["flying"]) == (60, True)


@pytest.mark.parametrize(
    ("speed", "feet", "dropped"),
    [
        ("30 (dash 60)", 30, ["remark on Speed (dash 60)"]),
        ("30 (60 charging)", 30, ["remark on Speed (60 charging)"]),
        ("30 ft. (burst 50)", 30, ["remark on Speed (burst 50)"]),
        ("30 (60 ft. in 2 rounds)", 30, ["remark on Speed (60 ft. in 2 rounds)"]),
        ("12 (slow)", 12, []),
        ("25 (in heavy armour)", 25, []),
        ("30 (9 m)", 30, []),
        ("30 ft. (hover)", 30, []),
        ("10 ft (schleppend)", 10, []),
    ],
)
def test_a_remark_that_is_no_unit_leaves_the_number(imported, speed, feet, dropped):
    result = imported("units", pikes(Speed=speed, AC="18 (plate, 50% cover)", Range="150/600 (longbow)"))
    unit, (_, *others) = result.units["pikes"], result.imported[0]["dropped"]
    assert (unit["speed"], unit["ac"], unit["ranged"]["range"]) == (feet, 18, [150, 600])
    assert [part["name"] for part in others] == dropped


def test_harmless_remarks_change_nothing(imported):
    header = "Name,AC,HP (each),Speed (ft/round),Attack Bonus,Damage (dice),Range (normal/long)\n"
    result = imported("units", header + 'Pikes,15 (17 with shield),40 (9d8),60 ft. (18 m),5,2d8+3,="5"\n')
    assert result.units == imported("units", pikes()).units
    assert [part["name"] for part in result.imported[0]["dropped"]] == ["remark on AC (17 with shield)"]


@pytest.mark.parametrize(
    "content",
    [
        pikes().replace("Speed", "Speed (land)"),
        pikes().replace("Range", "Range (leave blank for melee)"),
        pikes().replace("Range", "Range (e.g. 150/600)"),
        "Speed in feet (squares are 30 ft)\n" + pikes(),
        pikes() + "Archers cannot move in tiles with water\n",
        pikes() + "Speed is halved in squares next to a wall\n",
        pikes() + "Movement in zones of control costs double\n",
        pikes() + "Values in cells shaded grey are a rough metric\n",
        pikes(Flight="no").replace("Faction", "Fly Speed"),
    ],
)
def test_a_sheet_in_feet_is_not_refused_for_its_wording(imported, content):
    assert imported("units", content).units == imported("units", pikes()).units


def test_a_bare_number_that_may_count_squares_is_pointed_out(imported):
    assert imported("units", pikes(Speed="6", Range="12")).notes == [
        "line 2: read as feet, not as squares or metres: Speed 6, Range 12"
    ]


def test_a_second_table_is_read_by_its_own_columns(imported):
    ogre = imported("units", pikes() + "\nName,HP,AC,Speed,To-hit modifier,Damage\nOgre,59,11,40,6,2d8+4\n").units[
        "ogre"
    ]
    assert (ogre["ac"], ogre["hp"]) == (11, 59)


@pytest.mark.parametrize(
    "header",
    [
        "Name,HP,AC,Speed,Skill,Damage",
        "Wesen,Leben,Rüstung,Tempo,Angriff,Schaden",
        "troop,number,life,feet,dice,special",
    ],
)
def test_a_second_table_with_an_unknown_header_is_skipped(imported, header):
    result = imported("units", f"{pikes()}{header}\nOgre,59,11,40,6,2d8+4\n{pikes(Name='Bills')}")
    (skipped,) = result.skipped
    assert (list(result.units), skipped["place"]) == (["pikes", "bills"], "line 4")
    assert "its header (line 3) has no column for" in skipped["reason"]


@pytest.mark.parametrize(
    "row",
    [
        "Ghost,tbd,tbd,?,tbd,tbd",
        "Ghost,TBD,tba,varies,none,special",
        "Dragon,high,plenty,flies,deadly,see below",
        "Note: pikes,bills,bows,slings and darts are cheap",
    ],
)
@pytest.mark.parametrize("above", [HEADER, pikes()])
def test_a_row_of_words_does_not_end_the_table(imported, above, row):
    result = imported("units", f"{above}{row}\nOgre,11,59,40,6,2d8\n")
    assert (result.units["ogre"]["hp"], [one["name"] for one in result.skipped]) == (59, [row.partition(",")[0]])


@pytest.mark.parametrize(
    "legend",
    [
        "text,number,number,feet,number,dice,feet,text",
        "who it is,armour class,hit points,how far it goes,added to a roll,dice",
    ],
)
def test_a_legend_under_the_header_costs_only_its_row(imported, legend):
    result = imported("units", pikes().replace(HEADER, f"{HEADER}{legend}\n"))
    assert (list(result.units), [one["place"] for one in result.skipped]) == (["pikes"], ["line 2"])


def test_a_header_right_under_another_is_no_legend(refused):
    content = f"{HEADER}Wesen,Leben,Rüstung,Tempo,Angriff,Schaden\nOgre,59,11,40,6,2d8\n"
    assert "its header (line 2) has no column" in refused("units", content)


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        *(("Cost", cell) for cell in ("TBD", "?", "12.5", "$9", "-3", "#REF!")),
        *(("Damage Type", cell) for cell in ("P", "magic", "Bludgeoning/Piercing")),
        *[
            ("Price", "50 gp"),
            ("Fly Speed", "yes"),
            ("Damage Bonus", "STR"),
            ("Long Range", "far"),
            ("Faction", "#N/A"),
        ],
    ],
)
def test_an_optional_cell_that_cannot_be_read_is_dropped_alone(imported, heading, cell):
    result = imported("units", pikes(Extra=cell).replace("Faction", heading))
    (note,), (dropped,) = result.notes, result.imported[0]["dropped"]
    assert (result.units, result.skipped) == (imported("units", pikes()).units, [])
    assert note.startswith("Pikes (line 2): the cell is dropped")
    assert ("estimated" in note, repr(cell) in dropped["name"]) == (heading in ("Cost", "Price"), True)


def test_an_unclear_column_of_costs_is_not_read(imported):
    result = imported("units", pikes(Cost="2").replace("Faction", "Cost (x100)"))
    assert result.units == imported("units", pikes()).units
    assert result.notes == ["line 1: these columns are not read: 'Cost (x100)'"]


@pytest.mark.parametrize(
    "header",
    [
        "Name,AC,HP,Speed,Fly Speed,To Hit,Damage,Damage Bonus,Damage Type,Range,Long Range\n",
        "Name,AC,HP,Speed,,To Hit,Damage,,,Range,\n,,,walk,fly,,dice,bonus,type,normal,long\n",
    ],
)
def test_a_statistic_may_be_spread_over_columns(imported, header):
    unit = imported("units", header + "Imps,13,40,30,90,5,2d6,+3,Fire,150,600\n").units["imps"]
    assert (unit["speed"], unit["flying"]) == (90, True)
    assert unit["ranged"] == {"bonus": 5, "damage": "2d6+3", "type": "fire", "range": [150, 600]}


@pytest.mark.parametrize("heading", ["Cost", "Points", "cost (pts)", "Cost per unit"])
def test_given_costs_are_kept_and_only_the_others_are_estimated(imported, heading):
    costs = {"Levy": "9", "Wights": "200 pts", "Free": "0", "Pikes": "", "Odd": "cheap"}
    rows = "".join(f"{name},15,40,60,5,2d8+3,,{cost}\n" for name, cost in costs.items())
    result = imported("units", HEADER.replace("Faction", heading) + rows)
    estimate = imported("units", pikes()).units["pikes"]["cost"]
    assert [unit["cost"] for unit in result.units.values()] == [9, 200, 0, estimate, estimate]
    assert result.notes == [
        "Odd (line 6): the cell is dropped, and the cost is estimated: Cost: 'cheap' is not a whole number",
        "these have no Cost, so theirs is an estimate, on our scale: Pikes, Odd",
    ]


def test_a_unit_lists_its_cells_that_are_not_read(imported):
    result = imported("units", "Name,AC,HP,Speed,Attacks,To Hit,Damage,Special\nBrute,15,84,30,3,+7,2d6+4,-\n")
    assert result.imported[0]["dropped"] == [{"name": "Attacks ('3')", "reason": "the column is not read", "place": ""}]


@pytest.mark.parametrize(("name", "encoding"), [("Лучники", "cp1251"), ("Jäger", "mac-roman"), ("Łucznicy", "cp1250")])
def test_a_file_that_is_not_unicode_says_what_was_assumed_and_takes_an_encoding(imported, name, encoding):
    content = pikes(Name=name).encode(encoding)
    (note,) = imported("units", content).notes
    assert "read as windows-1252" in note
    assert "--encoding" in note
    result = imported("units", content, "--encoding", encoding)
    assert (result.imported[0]["name"], result.notes) == (name, [])


def test_an_encoding_that_does_not_fit_is_refused(imported, refused):
    mixed = pikes(Name="Élite").encode() + b"J\xe4ger,13,40,60,7,2d6\n"
    assert "which gives '\"Ã‰lite" in imported("units", mixed).notes[0]
    assert "line 3 is not utf-8 text" in refused("units", mixed, "--encoding", "utf-8")
    assert "unknown encoding 'hex'" in refused("units", mixed, "--encoding", "hex")
    assert "pass --encoding utf-16-le" in refused("units", pikes(Name="Лучники").encode("utf-16-le"))
    assert imported("units", pikes().encode("utf-16")).notes == []


def test_a_formula_whose_saved_result_is_empty_is_an_empty_cell(imported):
    row = ["Pikes", 15, 40, 60, 5, "2d8+3", '=IF(B2>99,"150","")']
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook([HEADER.split(","), row]))) as old, zipfile.ZipFile(content, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'<c r="G2">', b'<c r="G2" t="str">'))
    assert imported("units", content.getvalue()).units == imported("units", pikes()).units


def test_a_merged_cell_reaches_past_empty_rows(imported):
    rows = [row for name in "ABCDE" for row in ([name, 15, 40, 60, 5, "2d8", None, "Orc" if name == "A" else None], [])]
    content = workbook([HEADER.split(","), *rows, ["F", 15, 40, 60, 5, "2d8"]], merge="H2:H10")
    assert [unit["faction"] for unit in imported("units", content).imported] == ["orc"] * 5 + [""]


@pytest.mark.parametrize("merged", ["ABCDEF", "A"])
def test_a_unit_that_is_merged_over_two_rows_is_one_unit(imported, merged):
    rows = [["Pikes", 15, 40, 60, 5, "2d8", "brace"], [*[None] * 6, "slow to turn"], ["Ogre", 11, 59, 40, 6, "2d8"]]
    header = [*HEADER.split(",")[:6], "Notes"]
    result = imported("units", workbook([header, *rows], merge=" ".join(f"{one}2:{one}3" for one in merged)))
    assert (list(result.units), result.skipped) == (["pikes", "ogre"], [])
    assert [part["name"] for part in result.imported[0]["dropped"]] == ["Notes ('brace')", "Notes ('slow to turn')"]


def test_rows_that_share_only_a_merged_name_are_two_units(imported):
    rows = [["Pikes", 15, 40, 60, 5, "2d8"], [None, 16, 50, 60, 6, "2d8"]]
    units = imported("units", workbook([HEADER.split(","), *rows], merge="A2:A3")).units
    assert [unit["hp"] for unit in units.values()] == [40, 50]


@pytest.mark.parametrize("unit", ["m", "Felder"])
def test_a_unit_in_a_number_format_is_not_lost(refused, unit):
    book = openpyxl.load_workbook(io.BytesIO(workbook([HEADER.split(","), ["Pikes", 15, 40, 10, 5, "2d8"]])))
    book.worksheets[1]["D2"].number_format = f'0" {unit}"'
    book.save(content := io.BytesIO())
    assert f"Speed: '10 ({unit.lower()})' is not a distance in feet" in refused("units", content.getvalue())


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
