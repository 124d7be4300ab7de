import io
import json
from pathlib import Path

import pytest
from PIL import Image

import warenv
from warenv.agents import load_general
from warenv.game.drawing import Drawing
from warenv.render.export import as_gif, as_page
from warenv.render.replay import read_replay

STORED = Path(__file__).parents[1] / "stored" / "1" / "replay.json"


def test_a_replay_keeps_every_step_and_needs_no_rules(tmp_path):
    (tmp_path / "r.toml").write_text('units.fighter.name = "</script><b>Bold"\n')
    env, general, replay = warenv.env("war", tmp_path / "r.toml"), load_general("greedy"), warenv.Replay("Night")
    env.reset(seed=1)
    for _ in range(30):
        replay.note(env)
        env.step(general.act(env))
    replay.note(env)
    replay.save(tmp_path / "night.json")
    (tmp_path / "r.toml").unlink()
    again = read_replay(tmp_path / "night.json")
    assert again == replay
    assert again.scene(again.frames[-1]) == Drawing.of(env.system).scene(env.battles.memory)
    assert b"Bold" in as_page(again)
    assert b"<b>Bold" not in as_page(again)


def test_a_stored_replay_becomes_a_gif_of_all_its_frames():
    replay = read_replay(STORED)
    assert replay.frames[-1].title.endswith("wins")
    assert Image.open(io.BytesIO(as_gif(replay))).n_frames == len(replay.frames)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.update(format="warenv-battle"), "holds only its last position"),
        (lambda table: table.update(version=2), "upgrade warenv"),
        (lambda table: table.update(frames=[]), "no frames"),
        (lambda table: table["frames"][1].update(ground=99), r"frames\[1\]"),
        (lambda table: table["tokens"][2].update(x=500), r"tokens\[2\]: it is off the map"),
        (lambda table: table["tokens"][2].update(x="left"), r"tokens\[2\].x"),
        (lambda table: table["grounds"][0].append("."), "one rectangle"),
    ],
)
def test_a_damaged_replay_is_refused_by_place(tmp_path, change, message):
    change(table := json.loads(STORED.read_text()))
    (tmp_path / "r.json").write_text(json.dumps(table))
    with pytest.raises(warenv.InputError, match=message):
        read_replay(tmp_path / "r.json")
