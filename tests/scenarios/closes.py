"""Whole full closes from the synthetic books."""

from functools import cache
from random import Random

from faults.profiles import SIZE_PROFILES
from harness.schema.dials import Dials
from scenarios.composing.casting import Casting
from scenarios.composing.task import composed
from scenarios.kinds import KINDS
from scenarios.manual.parameters import Manual
from scenarios.matters.world import World
from tests.scenarios.businesses import business

INSTANCE = "TASK_0123456789abcdef"


def cast(of, size="small", seed=0, kinds=None, weights=None):
    random = Random(seed)
    world = World.of(of, Manual.draw(of.by_purpose, of.unit, random))
    casting = Casting(world, list(KINDS.values()) if kinds is None else kinds, SIZE_PROFILES[size], random, weights)
    casting.fill()
    return casting


def close_of(of, size="small", seed=0, **dials):
    world = cast(of, size, seed).world
    return composed(world, INSTANCE, SIZE_PROFILES[size], Random(seed), dials=Dials(size=size, **dials))


@cache
def close(language="en", size="small", seed=0):
    return close_of(business(language), size, seed)
