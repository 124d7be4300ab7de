"""Each system's usual scenario and its largest, with a few sizes between."""

from collections.abc import Iterator
from pathlib import Path


def _war_scene(side: int, battalions: int, units: int) -> str:
    text = f"round_limit = 40\n[map]\nwidth = {side}\nheight = {side}\ndifficult = 0.08\nimpassable = 0.03\n"
    for colour in ("red", "blue"):
        text += f'[[battalions]]\nside = "{colour}"\nfaction = "random"\nsize = {units}\n' * battalions
    return text


def _other(system: str, army: str, field: str = "map = { width = 48, height = 48 }") -> str:
    return f'system = "{system}"\n{field}\n[red]\n{army}\n[blue]\n{army}\n'


_LARGER = {
    "skirmish": {
        "100 units on 24 x 24": _war_scene(24, 5, 10),
        "100 units on 76 x 76": _war_scene(76, 5, 10),
        "320 units on 128 x 128": _war_scene(128, 8, 20),
    },
    "demon-lord": {"16 units": _other("demon-lord", "size = 8", "")},
    "army-clash": {"16 armies on 48 x 48": _other("army-clash", "size = 8")},
    "stamina": {"16 fighters on 48 x 48": _other("stamina", "size = 8")},
    "hordes": {"192 points on 48 x 48": _other("hordes", "points = 96")},
}
USUAL = tuple(_LARGER)


def scenarios(folder: Path) -> Iterator[tuple[str, str]]:
    """A label, and the scenario's name or its file in `folder`."""
    for name, larger in _LARGER.items():
        yield f"`{name}`", name
        for label, text in larger.items():
            (path := folder / f"{label}.toml".replace(" ", "-")).write_text(text, encoding="utf-8")
            yield label, str(path)
