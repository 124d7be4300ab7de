"""What a spectator saw of a battle, frame by frame. It holds no rules, so it plays the same after they change."""

from dataclasses import dataclass, field

from warenv.core.scene import Scene, Token

GROUND_SIGNS = {"open": ".", "difficult": "~", "impassable": "#", "objective": "O", "trap": "!", "fire": "^"}


@dataclass(frozen=True)
class Frame:
    title: str
    ground: int
    tokens: list[int]
    """Places in the replay's lists, since most frames repeat most of the one before."""
    notes: list[str]
    log: list[str]
    """What led to it."""


@dataclass
class Replay:
    title: str
    grounds: list[list[str]] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)

    def add(self, scene: Scene, log: list[str]) -> None:
        ground = ["".join(GROUND_SIGNS[square] for square in row) for row in scene.ground]
        if self.grounds[-1:] != [ground]:
            self.grounds.append(ground)
        places = {self.tokens[place]: place for frame in self.frames[-1:] for place in frame.tokens}
        for token in scene.tokens:
            if token not in places:
                places[token] = len(self.tokens)
                self.tokens.append(token)
        self.frames.append(
            Frame(scene.title, len(self.grounds) - 1, [places[one] for one in scene.tokens], scene.notes, log)
        )
