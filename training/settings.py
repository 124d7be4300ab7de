"""What a training settings file may say. docs/training.md explains each key."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from warenv.agents import load_general
from warenv.agents.lookup import unambiguous
from warenv.core.files import Source, blame, locate, skim_toml
from warenv.core.schema import Number, Section, Whole, read_section
from warenv.engine.products import BLOCK
from warenv.game.network import MAX_WIDTH

Share = Annotated[Number, Field(ge=0, le=1)]
Seconds = Annotated[Number, Field(gt=0, le=1e6)]

PRESETS = {path.stem: path for path in sorted(Path(__file__).parent.glob("data/settings/*.toml"))}


class Settings(Section):
    # What is played.
    mirrored: Share = 0.5
    drawn_scenarios: Share = 0.0
    moved_stats: Share = 0.0
    stat_spread: Annotated[Number, Field(ge=0, le=0.9)] = 0.4

    # Against whom.
    opponents: Annotated[list[str], Field(min_length=1, max_length=32)] | None = None
    self_play: Share = 0.4
    snapshot_seconds: Seconds = 60.0
    pool_size: Annotated[Whole, Field(ge=1, le=50)] = 12  # any more might not fit in a file that can be read back
    exploiters: Annotated[Number, Field(ge=0, le=0.5)] = 0.1
    exploiter_seconds: Seconds = 180.0

    # The start.
    teacher: str | None = None
    imitation_seconds: Annotated[Number, Field(ge=0, le=1e6)] = 5.0

    # The learner.
    width: Annotated[Whole, Field(ge=BLOCK, le=MAX_WIDTH, multiple_of=BLOCK)] = 32
    shortlist: Annotated[Whole, Field(ge=2, le=64)] = 6
    battles: Annotated[Whole, Field(ge=2, le=16_384)] = 2048
    steps: Annotated[Whole, Field(ge=1, le=1024)] = 32
    epochs: Annotated[Whole, Field(ge=1, le=100)] = 1
    learning_rate: Annotated[Number, Field(gt=0, le=1)] = 6e-3
    discount: Share = 1.0
    gae_lambda: Share = 0.96
    clip: Annotated[Number, Field(gt=0, le=1)] = 0.2
    entropy: Share = 0.02
    shaping: Annotated[Number, Field(ge=0, le=10)] = 1.0
    margin: Share = 0.8
    stint_seconds: Seconds = 15.0


def read_settings(source: Source | None) -> Settings:
    if source is None:
        return Settings()
    path = locate("settings", source, PRESETS, is_one=_holds_settings)
    settings = read_section(Settings, path)
    with blame(path):
        with blame("opponents"):
            opponents = settings.opponents and [_name_of(name, path.parent) for name in settings.opponents]
        with blame("teacher"):
            teacher = settings.teacher and _name_of(settings.teacher, path.parent.resolve())
    return settings.model_copy(update={"opponents": opponents, "teacher": teacher})


def _holds_settings(path: Path) -> bool:
    return not skim_toml(path).keys().isdisjoint(Settings.model_fields)


def _name_of(general: str, folder: Path) -> str:
    return unambiguous(load_general(general, folder).name)
