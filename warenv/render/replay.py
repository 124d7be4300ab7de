"""What a spectator saw of a battle, frame by frame. It holds no rules, so it plays the same after they change."""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pydantic

from warenv.core.errors import InputError
from warenv.core.files import Source, blame, check_version, complaint, read_bytes
from warenv.core.limits import MAX_MAP_SIDE
from warenv.core.writing import write_atomically
from warenv.game.battles import battles_of
from warenv.game.drawing import Drawing, Scene, Token

FORMAT, VERSION = "warenv-replay", 1
GROUND_SIGNS = {"open": ".", "difficult": "~", "impassable": "#", "objective": "O", "trap": "!", "fire": "^"}
GROUND_SIGNS |= {"sea": "=", "shore": ":", "woods": "T", "hill": "n", "road": "+"}
_GROUNDS = {sign: ground for ground, sign in GROUND_SIGNS.items()}


def rows_of(scene: Scene) -> list[str]:
    return ["".join(GROUND_SIGNS[square] for square in row) for row in scene.ground]


@dataclass(frozen=True)
class Frame:
    title: str
    ground: int
    tokens: list[int]
    """`ground` and `tokens` are indices into the replay's lists, since a frame repeats most of the last."""
    notes: list[str]
    log: list[str]
    """The events that led to this frame."""


@dataclass
class Replay:
    title: str = ""
    grounds: list[list[str]] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    hexes: bool = False

    def add(self, scene: Scene, log: list[str]) -> None:
        self.hexes = scene.hexes
        if self.grounds[-1:] != [ground := rows_of(scene)]:
            self.grounds.append(ground)
        places = {self.tokens[place]: place for frame in self.frames[-1:] for place in frame.tokens}
        for token in scene.tokens:
            if token not in places:
                places[token] = len(self.tokens)
                self.tokens.append(token)
        self.frames.append(
            Frame(scene.title, len(self.grounds) - 1, [places[one] for one in scene.tokens], scene.notes, log)
        )

    def note(self, env: Any) -> None:
        """Add a frame for an environment as it stands: after its reset, and after each step."""
        battles = battles_of(env)
        self.add(Drawing.of(battles.system).scene(battles.memory), battles.system.log_text(battles.memory))

    def scene(self, frame: Frame) -> Scene:
        ground = [[_GROUNDS[sign] for sign in row] for row in self.grounds[frame.ground]]
        return Scene(frame.title, ground, [self.tokens[place] for place in frame.tokens], frame.notes, self.hexes)

    def as_table(self) -> dict[str, Any]:
        return {"format": FORMAT, "version": VERSION, **dataclasses.asdict(self)}

    def save(self, path: Source) -> None:
        _check(self)
        write_atomically(Path(path), json.dumps(self.as_table(), separators=(",", ":")).encode())


class _Head(pydantic.BaseModel):
    format: str = ""
    version: int = 0


def read_replay(path: Path) -> Replay:
    content = read_bytes(path)
    with blame(path):
        try:
            head = _Head.model_validate_json(text := content.decode("utf-8-sig"))
            if head.format != FORMAT:
                saved = "; a saved battle holds only its last position" * (head.format == "warenv-battle")
                raise InputError(f'this is not a replay, which has "format": "{FORMAT}"{saved}')
            check_version(head.version, VERSION)
            replay = pydantic.TypeAdapter(Replay).validate_json(text)
        except UnicodeDecodeError:
            raise InputError("this is not a replay, which is JSON in UTF-8") from None
        except pydantic.ValidationError as errors:
            error = errors.errors()[0]
            raise complaint(error["loc"], f"not a replay, or a damaged one: {error['msg']}") from None
        _check(replay)
    return replay


def _check(replay: Replay) -> None:
    if not replay.frames:
        raise InputError("the replay has no frames")
    sizes = {(len(row), len(rows)) for rows in replay.grounds for row in rows or [""]}
    width, height = min(sizes, default=(0, 0))
    if len(sizes) != 1 or not (0 < width <= MAX_MAP_SIDE and 0 < height <= MAX_MAP_SIDE):
        raise InputError(f"grounds: they should all be one rectangle, of 1 to {MAX_MAP_SIDE} squares a side")
    if signs := {sign for rows in replay.grounds for row in rows for sign in row} - _GROUNDS.keys():
        raise InputError(f"grounds: {min(signs)!r} is not one of {' '.join(_GROUNDS)}")
    for place, token in enumerate(replay.tokens):
        if not (0 <= token.x < width and 0 <= token.y < height and 0 <= token.health <= 1):
            raise complaint(("tokens", place), "it is off the map, or its health is not from 0 to 1")
        if token.side not in (0, 1, None) or token.facing not in (0, 1, 2, 3, None):
            raise complaint(("tokens", place), "its side should be 0, 1 or null, and its facing 0 to 3 or null")
    for place, frame in enumerate(replay.frames):
        if not (0 <= frame.ground < len(replay.grounds) and all(0 <= at < len(replay.tokens) for at in frame.tokens)):
            raise complaint(("frames", place), "it names a ground or a token that the file does not have")
