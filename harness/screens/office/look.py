"""How the back office looks in one episode."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

LAYOUTS = ("sidebar", "tabs", "ribbon")
THEMES = ("blue", "green", "plum", "dark")
WINDOWS = ((1280, 720), (1280, 800), (1366, 768), (1440, 900))
PAGE_SIZES = (12, 15, 20)
# The colours of text, each with a ground that it stands on.
_WRITING = ("ink paper", "faint paper", "accent paper", "on-bar bar", "on-accent accent", "print sheet")
_SHADES = 8  # between the two, for the edges of letters


@dataclass(frozen=True)
class Look:
    layout: str
    theme: str
    window: tuple[int, int]
    page_size: int
    caret: bool = False  # It blinks, so only a person's screens have one.

    @classmethod
    def drawn(cls, instance_id: str, seed: int) -> "Look":
        """The seed is the look's alone: it has no part in making a task."""
        chance = random.Random(f"{instance_id} {seed}")
        return cls(chance.choice(LAYOUTS), chance.choice(THEMES), chance.choice(WINDOWS), chance.choice(PAGE_SIZES))

    @property
    def palette(self) -> bytes:
        """Every colour that the theme draws with, as red, green and blue."""
        rules = (Path(__file__).parent / "static" / "themes.css").read_text("utf-8").splitlines()
        declared = "".join(rule for rule in rules if rule.startswith((":root {", f".{self.theme} {{")))
        colours = {name: bytes.fromhex(code) for name, code in re.findall(r"--([\w-]+): #(\w{6})", declared)}
        edges = (
            (text * shade + ground * (_SHADES - shade)) // _SHADES
            for pair in _WRITING
            for shade in range(1, _SHADES)
            for text, ground in zip(*(colours[name] for name in pair.split()), strict=True)
        )
        return b"".join(colours.values()) + bytes(edges)
