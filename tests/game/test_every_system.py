"""What holds for every system that is built on the kit, on each of its built-in scenarios."""

import copy
import json
import random
import re
from pathlib import Path

import numpy as np
import pytest

import warenv
from tests.playing import HORDES, KIT_SCENARIOS, positions, same
from warenv.agents import load_general
from warenv.engine.records import field_types
from warenv.evaluation.intervals import estimate
from warenv.evaluation.match import Match
from warenv.evaluation.runner import play_matches
from warenv.game.battles import Battles
from warenv.game.catalogue import load_system
from warenv.game.drawing import Drawing
from warenv.game.lookahead import Lookahead
from warenv.game.saving import Saving
from warenv.game.status import TO_ACT
from warenv.game.variants import Variants
from warenv.systems.hordes.files import UnitTable

pytestmark = pytest.mark.parametrize("scenario", KIT_SCENARIOS)
GREEDY = load_general("greedy")


def test_a_saved_battle_goes_on_as_the_original_does(scenario, tmp_path):
    env = warenv.env(scenario, observation="tactical", render_mode="ansi")
    for step, _ in enumerate(positions(env, 1, GREEDY)):
        if step % 23 == 2:
            env.save_battle(tmp_path / "b.json")
            loaded = warenv.load_battle(tmp_path / "b.json", "tactical", "ansi")
            original = copy.deepcopy(env)
            assert loaded.render() == original.render()
            for _ in range(40):
                assert same(loaded.last()[0], original.last()[0])
                if original.battles.first.result:
                    break
                action = GREEDY.act(original)
                loaded.step(action), original.step(action)
                assert (loaded.log(), loaded.rewards) == (original.log(), original.rewards)


def leaves(value, place=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*place, key)) if key != "uses" else ()
    else:
        yield place, value


def test_an_edited_position_is_refused_or_stays_sound_and_within_its_memory(scenario):
    env, chance, played = warenv.env(scenario), random.Random(0), 0
    system, battles = env.system, Battles(env.system, 3)
    saved = [
        json.dumps(Saving.of(system).save(env.battles.memory))
        for seed in range(3)
        for _ in positions(env, seed, GREEDY, 120)
    ]
    grids, rows, memory = np.zeros((3, *system.grid_shape), np.uint8), battles.rows[1:2], battles.memory[1:2]
    for text in chance.choices(saved, k=150):
        spots = list(leaves(position := json.loads(text)))
        for (*path, key), value in chance.sample(spots, 2):
            holder = position
            for part in path:
                holder = holder[part]
            alike = [other for place, other in leaves(json.loads(chance.choice(saved))) if place[-1] == key]
            holder[key] = not value if isinstance(value, bool) else chance.choice([*alike, -1, 0, 1, 7, None])
        battles.memory[::2], battles.memory[1] = 77, 0
        try:
            Saving.of(system).load(memory, position)
        except warenv.InputError:
            continue
        played += 1
        Lookahead.of(system).determinize(battles.memory, rows, 0)
        while len(battles.ongoing(rows)) and battles.status["steps"][1] < position["steps"] + 15:
            system.observe(battles.memory, rows, TO_ACT, grids)
            assert np.isfinite(np.hstack([part.ravel() for part in battles.describe(rows)[:2]])).all()
            action = int(chance.choice(battles.status["orders"][1, : battles.status["order_count"][1]]))
            assert (str(system.card(memory, action)), Drawing.of(system).scene(memory).title) != ("", "")
            system.apply(battles.memory, rows, np.full(3, action))
            system.log_text(memory)
        assert (battles.memory[::2] == 77).all()
        assert not grids[::2].any()
    assert 20 < played < 150


def test_every_position_of_drawn_scenarios_and_rules_keeps_the_invariants_that_loading_checks(scenario):
    generator, base = np.random.default_rng(0), load_system(scenario, keep_log=True)
    for seed in range(12):
        system = Variants.of(Variants.of(base).with_drawn_scenario(generator)).with_moved_stats(generator, 0.5)
        battles = Battles(system, 1)
        battles.start(battles.rows, seed, 0)
        assert not battles.first.result
        while not battles.first.result:
            (GREEDY if generator.random() < 0.7 else load_general("random")).choose(
                battles, battles.rows, actions := np.zeros(1, np.int64)
            )
            system.apply(battles.memory, battles.rows, actions)
            if generator.random() < 0.05 or battles.first.result:
                Saving.of(system).load(np.zeros_like(battles.memory), Saving.of(system).save(battles.memory))


def test_the_manual_names_every_key(scenario):
    system = load_system(scenario)
    page = (Path(__file__).parents[2] / "docs" / f"{system.name}.md").read_text(encoding="utf-8")
    keys = {
        *(UnitTable if scenario in HORDES else system.seated).model_fields,
        *type(system.scenario).model_fields,
        *type(system.scenario.red).model_fields,
    }
    keys |= {*type(system.rules.options).model_fields, *field_types(system.kernels.cell)}
    assert [
        key for key in keys - {"name", "faction", "cap", "red", "blue", "units", "size"} if f"`{key}`" not in page
    ] == []


def test_the_manuals_example_plays(scenario, tmp_path):
    docs = Path(__file__).parents[2] / "docs"
    pages = (docs / f"{name}.md" for name in (load_system(scenario).name, "other-systems"))
    for example in re.findall(r"```toml\n(.*?)```", "".join(page.read_text("utf-8") for page in pages), re.DOTALL):
        (tmp_path / "s.toml").write_text(example, encoding="utf-8")
        assert list(positions(warenv.env(tmp_path / "s.toml"), 0, GREEDY))


def test_the_shipped_general_beats_random_and_is_no_worse_than_the_script(scenario):
    system = Variants.of(load_system(load_system(scenario).name)).mirrored()
    battles = 20_000 if system.name == "demon-lord" else 400
    rivals = [Match(system, load_general("veteran"), load_general(name), battles) for name in ("random", "tactician")]
    random_, script = (estimate(outcomes.red_scores) for outcomes in play_matches(rivals, threads=2))
    assert random_.low > 0.6
    assert script.high > 0.5
