"""The manual's examples run, and its tables name what the code has."""

import re
from pathlib import Path

import pytest

import warenv
from tests.manual import blocks, run_python
from warenv.cli.main import main
from warenv.training.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/environment.md", "docs/exporting.md", "docs/game-masters.md"])
def test_the_python_examples_play_battles(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["export", "veteran", "--out", "warlord.onnx"])
    for example in blocks(text_of(page), "python"):
        names = run_python(example, {})
        assert (names.get("env") or names["many"]).battles.status["steps"].max() > 50


def test_every_plane_and_setting_is_described():
    for page, names in (("docs/environment.md", warenv.env().plane_names), ("docs/training.md", Settings.model_fields)):
        assert [name for name in names if f"`{name}`" not in text_of(page)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        headings = re.findall(r"^#+ (.*)", (page.parent / (file or page.name)).read_text("utf-8", "ignore"), re.M)
        assert not heading or heading in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


@pytest.mark.parametrize("scenario", ["skirmish", "army-clash", "demon-lord", "hordes", "stamina"])
def test_a_policy_is_trained_and_ranked_as_described(scenario):
    names, text = {}, text_of("docs/trainers.md").replace("skirmish", scenario)
    for example in blocks(text, "python"):
        run_python(example, names)
    assert names["model"].num_timesteps == 64
    assert names["ranking"].payoffs["mine"].keys() == {"random", "veteran"}
    assert scenario != "skirmish" or names["ranking"].standings[0].general == "veteran"
