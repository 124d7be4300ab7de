import json
from pathlib import Path

import pytest

import warenv

PARTY = (
    '[[characters]]\nname = "Ada"\nclasses = { fighter = 5 }\n[[characters]]\nname = "Bo"\nclasses = { rogue = 3 }\n'
)


def campaign(run, words, text=None, code=0):
    if text:
        Path("c.toml").write_text(text, encoding="utf-8")
    done = run(f"campaign {words} --json", code)
    return done.err if code else json.loads(done.out)


def test_the_sample_is_fought_up_to_each_adventure_and_keeps_its_comments(run):
    first = campaign(run, "korog --fight --general tactician --seed 1 --out c.toml")
    assert (first["next"], len(first["chapters"][0]["fates"])) == ("Under the Onyx Mountains", 3)
    assert first == campaign(run, "korog --fight --general tactician --seed 1")
    assert campaign(run, "c.toml")["party"] == first["party"]
    assert "enter its `result`" in campaign(run, "c.toml --next b.toml", code=2)
    text = Path("c.toml").read_text("utf-8").replace("# Enter", 'result = "victory"\n# Enter')
    assert "already exists" in campaign(run, "c.toml --fight --out c.toml", text, 2)
    second = campaign(run, "c.toml --fight --general tactician --seed 1 --out c.toml --overwrite")
    assert second["next"] == "The City of Seven Swords"
    assert bool(second["party"]["allies"]) == (second["chapters"][2]["result"] == "victory")
    assert "# Enter" in Path("c.toml").read_text("utf-8")


def test_levels_captives_allies_and_artefacts_are_carried_into_the_next_battle(run):
    chapters = """
[[chapters]]
name = "One"
result = "victory"
captured = ["bo"]
characters = [{ name = "Ada", classes = { fighter = 9 }, item_price = 1000 }]
on_victory = { allies = [["paladin", "shooters"]], artefacts = ["gem", "horn"] }
lost = ["horn"]
[[chapters]]
name = "Two"
battle = "plain-of-storms"
"""
    party = campaign(run, "c.toml --next b.toml", PARTY + chapters)["party"]
    assert party == {
        "characters": ["Ada"],
        "captives": ["Bo"],
        "allies": ["1 paladin, 1 shooters"],
        "artefacts": ["gem"],
    }
    system = warenv.env("b.toml").system
    assert (system.characters, system.agents, system.scenario.red.artefacts) == (
        ["Ada"],
        ("red_0", "red_1", "blue_0"),
        ["gem"],
    )
    assert system.setup_record().characters[0].is_element
    lost = campaign(run, "c.toml", PARTY + chapters.replace('"victory"', '"defeat"').replace("lost", "# lost"))
    assert (lost["party"]["allies"], lost["party"]["artefacts"]) == ([], [])
    later = chapters + 'result = "draw"\nslain = ["Ada"]\nfreed = ["Bo"]'
    assert campaign(run, "c.toml", PARTY + later)["party"]["characters"] == ["Bo"]


@pytest.mark.parametrize(
    ("chapter", "cause"),
    [
        ('result = "victory"\nslain = ["Ida"]', "chapters[0]: unknown character 'Ida'"),
        ('battle = "skirmish"', "not of hordes"),
        ('battle = "nowhere.toml"', "no such scenario file"),
        ('result = "won"', "unknown result"),
        ('escort = ["riders"]', "needs a `battle`"),
        ('on_victory.allies = [["padalin"]]', "unknown element 'padalin'"),
    ],
)
def test_a_faulty_campaign_is_refused_with_its_cause(run, chapter, cause):
    assert cause in campaign(run, "c.toml", f'{PARTY}[[chapters]]\nname = "One"\n{chapter}', 2)


def test_a_level_keeps_the_rest_of_a_character(run):
    party = PARTY.replace("5 }", "5 }\nitem_price = 5000\ngeneral = true")
    news = 'characters = [{ name = "ada", classes = { fighter = 9 } }, { name = "Bo", flying = true }]'
    chapters = (
        f'[[chapters]]\nname = "One"\nresult = "draw"\n{news}\n[[chapters]]\nname = "Two"\nbattle = "plain-of-storms"'
    )
    campaign(run, "c.toml --next b.toml", party + chapters)
    ada, bo = warenv.env("b.toml").system.scenario.red.characters
    assert (ada.name, ada.classes, ada.item_price, ada.general) == ("Ada", {"fighter": 9}, 5000, True)
    assert (bo.classes, bo.flying) == ({"rogue": 3}, True)
    assert "valid campaign" in run("check c.toml").out
    assert "needs `classes`" in campaign(run, "c.toml", party + chapters.replace('"Bo"', '"Cy"'), 2)
    assert "unknown character 'Cy'" in run("check c.toml", 2).err


def test_what_was_fought_is_kept_when_a_later_battle_fails_and_opens_from_another_folder(run):
    Path("ford.toml").write_text('system = "hordes"\nred.points = 8\nblue.points = 8')
    chapter = '[[chapters]]\nname = "One"\nbattle = "ford.toml"\nCaptured = []\n'
    text = f'allies = [["riders"], ["riders"], ["riders"]]\n{PARTY}{chapter}{chapter}escort = ["riders"]'
    assert "past the limit" in campaign(run, "c.toml --fight --general greedy --out saves/c.toml", text, 2)
    assert len(campaign(run, "saves/c.toml")["chapters"]) == 1
    assert "not allowed with" in campaign(run, "c.toml --fight --next b.toml", code=2)


def test_a_misspelt_character_is_refused_before_the_battle(run):
    chapter = '[[chapters]]\nname = "One"\nbattle = "plain-of-storms"\ncharacters = [{ name = "Adda", item_price = 9 }]'
    assert "did you mean 'Ada'" in campaign(run, "c.toml", PARTY + chapter, 2)
    assert "valid campaign" in run("check korog").out


def test_a_table_of_unknown_keys_is_refused_before_the_slow_parser_sees_it(run, tmp_path, monkeypatch):
    keys = "".join(f"classes.c{number} = 1\n" for number in range(5000))
    (tmp_path / "wide.toml").write_text(f'[[chapters]]\nname = "One"\n[[characters]]\nname = "Ash"\n{keys}')
    monkeypatch.setattr("tomlkit.parse", lambda _: pytest.fail("tomlkit takes quadratic time on this"))
    assert "unknown class 'c0'" in run("check wide.toml", 2).err


@pytest.mark.parametrize("command", ["campaign", "check"])
def test_a_campaign_of_a_system_without_the_part_says_so(run, command):
    Path("c.toml").write_text('system = "stamina"\n[[chapters]]\nname = "One"')
    assert "c.toml: stamina has no Campaigns part" in run(f"{command} c.toml", 2).err
