import re
from pathlib import Path

import pytest

from tests.systems.war_scene.files.desk import play, scenario, write
from warenv.core.schema import Section
from warenv.game.catalogue import check_file, load_system
from warenv.systems.war_scene.files import encode_scenario, rules_file, scenario_file

PAGE = (Path(__file__).parents[4] / "docs" / "files.md").read_text("utf-8")
# Each example starts with a comment that names its file.
EXAMPLES = {text.split(":")[0].removeprefix("# "): text for text in re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)}


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_checks_and_plays(name):
    for other, text in EXAMPLES.items():
        write(other, text)
    files = (name, None) if check_file(name) == "scenario" else (write("field.toml", scenario()), name)
    assert len(play(*files, steps=30)[0]) > 10


def test_every_key_and_id_is_on_the_page():
    classes = [item for module in (encode_scenario, rules_file, scenario_file) for item in vars(module).values()]
    sections = [item for item in classes if isinstance(item, type) and issubclass(item, Section)]
    rules = load_system("skirmish").rules
    words = {key for section in sections for key in section.valid_keys()}
    words |= {effect for section in sections for effect in getattr(section, "reads", ())}
    words |= {*rules.units, *rules.factions, *rules.traps, *rules_file.PHYSICAL, *rules_file.MAGICAL}
    assert words - set(re.findall(r"`(\w+)`", PAGE)) == set()
