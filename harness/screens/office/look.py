"""How the back office looks in one episode."""

import random
from dataclasses import dataclass

LAYOUTS = ("sidebar", "tabs", "ribbon")
THEMES = ("blue", "green", "plum", "dark")
WINDOWS = ((1280, 720), (1280, 800), (1366, 768), (1440, 900))
PAGE_SIZES = (12, 15, 20)


@dataclass(frozen=True)
class Look:
    layout: str
    theme: str
    window: tuple[int, int]
    page_size: int

    @classmethod
    def drawn(cls, instance_id: str, seed: int) -> "Look":
        """The seed is the look's alone: it has no part in making a task."""
        chance = random.Random(f"{instance_id} {seed}")
        return cls(chance.choice(LAYOUTS), chance.choice(THEMES), chance.choice(WINDOWS), chance.choice(PAGE_SIZES))
