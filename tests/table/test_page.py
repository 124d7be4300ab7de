"""The page, in Chromium."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.table.playing import PEOPLE, duel

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def page(server):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        opened, faults = browser.new_page(viewport={"width": 1366, "height": 820}, reduced_motion="reduce"), []
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on(
            "request", lambda request: request.url.startswith((server.url, "data:", "blob:")) or faults.append(request)
        )
        opened.goto(server.url)
        opened.get_by_text("Set up a battle").click()
        yield opened
        assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
    expect(page.locator('[aria-busy="true"]')).to_have_count(0, timeout=30_000)


def click_square(page, x, y):
    script = "(svg, [x, y]) => new DOMPoint(x + 0.5, y + 0.5).matrixTransform(svg.getScreenCTM()).toJSON()"
    point = page.locator(".board").evaluate(script, [x, y])
    page.mouse.click(point["x"], point["y"])
    expect(page.locator('[aria-busy="true"]')).to_have_count(0, timeout=30_000)


def set_up(page):
    """Red fighters at C2 and archers at A1, against blue cavalry at D2, on a small field."""
    for label in ("Width", "Height"):
        page.get_by_label(label).fill("6")
        page.get_by_label(label).press("Tab")
    for _ in range(2):
        press(page, "Disband")
    press(page, "Open")
    for square in ((0, 0), (2, 1), (3, 1)):
        click_square(page, *square)
    press(page, "Impassable")
    click_square(page, 5, 5)
    for side, units in (("red", {"fighter": (2, 1), "archer": (0, 0)}), ("blue", {"cavalry": (3, 1)})):
        press(page, f"Add a {side} battalion")
        for unit, square in units.items():
            page.locator(f"fieldset.{side}").get_by_label("Unit").select_option(unit)
            click_square(page, *square)
    page.locator("fieldset.red").get_by_label("Played by").select_option("human")


def test_a_battle_is_set_up_by_clicking_played_to_its_end_and_outlives_the_server(page, server):
    set_up(page)
    press(page, "Start the battle")
    expect(page.locator(".roster button")).to_have_count(5)
    assert page.locator('.impassable[x="5"][y="5"]').count() == 1
    press(page, "Advice")
    expect(page.locator(".advice li").first).to_be_visible()
    expect(page.locator(".advice .chance")).to_contain_text("playouts of veteran against veteran", timeout=30_000)
    press(page, "Done")
    before = page.locator("aside").inner_text()
    server.kill()
    server.start()
    page.reload()
    expect(page.locator("aside")).to_have_text(before, use_inner_text=True, timeout=30_000)
    while not page.locator(".result").count():
        if page.locator(".choices .attack").count():
            page.locator(".choices .attack").first.click()
        else:
            page.locator(".choices .pass").click()
        expect(page.locator('[aria-busy="true"]')).to_have_count(0)
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Replay").click()
    popup.value.get_by_role("slider").press("End")
    expect(popup.value.locator(".moment")).to_have_text(page.locator("h1").inner_text())


def test_a_physical_table_rolls_corrects_and_undoes(page):
    set_up(page)
    page.get_by_label("We roll real dice").check()
    for side, total in (("red", "20"), ("blue", "3")):
        page.locator(f"fieldset.{side}").get_by_label("Initiative rolled").fill(total)
    press(page, "Start the battle")
    page.get_by_role("button", name="Challenge").click()
    for dice, roll in (("1d20", "19"), ("2d8", "9"), ("1d20", "5"), ("1d20", "6")):
        page.get_by_label(f"Roll {dice}").fill(roll)
        press(page, "Enter")
    expect(page.locator(".journal")).to_contain_text("lose 13 HP, now 27")
    press(page, "Enter the result of the Battle of Heroes")
    page.get_by_label("blue_0 Commander").fill("0")
    press(page, "Save")
    expect(page.locator(".roster .gone")).to_have_count(1)
    press(page, "Undo")
    expect(page.locator(".roster .gone")).to_have_count(0)

    page.locator(".roster button", has_text="Cavalry").click()
    page.get_by_label("Square").fill("f6")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("impassable")
    page.get_by_label("Square").fill("d2")
    page.get_by_label("Hit points").fill("0")
    press(page, "Save")
    expect(page.locator(".result")).to_have_text("Red wins")


def test_two_generals_are_watched_and_the_api_page_needs_no_network(page, server):
    set_up(page)
    page.locator("fieldset.red").get_by_label("Played by").select_option("greedy")
    press(page, "Start the battle")
    page.get_by_role("button", name="Watch").click()
    expect(page.locator(".result")).to_be_visible(timeout=60_000)
    page.goto(f"{server.url}docs")
    expect(page.get_by_text("Orders For A Position")).to_be_visible(timeout=30_000)


def open_battle(page, server, side="", **settings):
    """Returns the battle's address in the API."""
    key = page.request.post(f"{server.url}api/battles", data={"seed": 1} | settings).json()["id"]
    page.goto(f"{server.url}#battle/{key}/{side}")
    expect(page.locator(".roster button").first).to_be_visible()
    return f"{server.url}api/battles/{key}"


def test_an_attackers_window_gets_no_file_and_no_plan_but_the_game_masters_saves(page, server):
    scenario = duel(turn="blue", defender="blue", works=[{"kind": "pitfall", "at": [3, 0]}])
    open_battle(page, server, "red", scenario=scenario, seats=PEOPLE)
    for name, cause in (("Save battle", "secret traps"), ("Advice", "blue's turn")):
        press(page, name)
        expect(page.get_by_role("alert")).to_contain_text(cause)
    page.goto(page.url.removesuffix("/red"))
    expect(page.locator(".choices .pass")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Save battle")
    assert json.loads(download.value.path().read_text())["position"]["traps"][0]["kind"] == "pitfall"


def test_a_window_that_missed_an_undo_is_refused_and_brought_up_to_date(page, server):
    page.clock.install(time=0)
    battle = open_battle(page, server, scenario=duel(red=("fighter", "archer")))
    page.clock.pause_at(3600)  # so that the window does not look for changes by itself
    press(page, "Done")
    page.request.post(f"{battle}/undo", data={})
    moment = page.request.post(f"{battle}/corrections", data={"piece": 0, "hp": 7}).json()["moment"]
    press(page, "Done")
    expect(page.get_by_role("alert")).to_contain_text("nothing was done")
    expect(page.locator(".roster")).to_contain_text("7/50")
    assert page.request.get(battle).json()["moment"] == moment


def test_a_correction_in_another_window_is_shown_unasked(page, server):
    battle = open_battle(page, server, scenario=duel())
    page.request.post(f"{battle}/corrections", data={"piece": 0, "hp": 7})
    expect(page.locator(".roster")).to_contain_text("7/50", timeout=30_000)


def test_a_sides_window_offers_to_correct_only_its_own_pieces(page, server):
    open_battle(page, server, "blue", scenario=duel(), seats=PEOPLE)
    expect(page.locator(".roster button", has_text="Fighters")).to_be_disabled()
    expect(page.locator(".roster button", has_text="Archers")).to_be_enabled()


def test_a_reload_keeps_the_roll_and_undo_says_what_it_took(page, server):
    open_battle(page, server, scenario=duel(), real_dice=True)
    page.get_by_role("button", name="Attack the Archers").click()
    page.get_by_label("Roll 1d20").fill("20")
    press(page, "Enter")
    page.reload()
    page.get_by_label("Roll 4d8").fill("9", timeout=10_000)
    press(page, "Enter")
    expect(page.locator(".journal")).to_contain_text("lose 13 HP, now 47")
    press(page, "Undo")
    expect(page.get_by_role("status")).to_contain_text("Undone: red_0 Fighters at E1: attack the Archers")


def click_slowly_twice(page, button, between):
    """A double click whose second half comes after the first has had its answer."""
    button.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(between).to_be_visible()
        expect(page.locator('[aria-busy="true"]')).to_have_count(0)


def test_a_double_click_on_done_ends_one_turn(page, server):
    battle = open_battle(page, server, scenario=duel(red=("fighter",) * 3))
    click_slowly_twice(page, page.locator(".choices .pass"), page.locator("nav button:enabled", has_text="Undo"))
    assert page.request.get(battle).json()["moment"] == 1


def test_a_double_click_on_start_starts_one_battle(page, server):
    starts = []
    page.on("request", lambda request: request.url.endswith("/battles") and starts.append(request.method))
    page.get_by_role("button", name="Start the battle").dblclick()
    expect(page.locator(".roster button").first).to_be_visible(timeout=30_000)
    assert starts.count("POST") == 1


def test_a_damaged_battle_says_so_and_a_lost_one_leads_to_the_list(page, server):
    key = open_battle(page, server, scenario=duel(), name="The lost ford").rpartition("/")[2]
    press(page, "Done")
    for number, shown, text in ((1, "status", "last sound moment"), (0, "alert", "cannot be opened")):
        with closing(sqlite3.connect(server.folder / "battles.sqlite")) as connection, connection:
            connection.execute("UPDATE moments SET position = x'00' WHERE battle = ? AND number = ?", [key, number])
        page.reload()
        expect(page.get_by_role(shown)).to_contain_text(text)
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator("li", has_text="The lost ford").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("The lost ford")).to_have_count(0)
