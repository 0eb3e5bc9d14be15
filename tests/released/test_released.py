"""A program that was written against a release goes on working."""

import importlib
import os
import pickle
import re
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import pytest

import moved_names
from tests.ledgers import ROOT
from tests.released.surface import members, parameters

RELEASED = [line.split() for path in Path(__file__).parent.glob("*.txt") for line in path.read_text().splitlines()]


def accepts(now, then):
    """Whether every call that fitted the parameters `then` fits those `now`."""
    places_now, places_then = ([p.rstrip("=") for p in takewhile("*".__ne__, each)] for each in (now, then))
    kept = all(p in now or f"{p}=" in now for p in then if p != "*")
    return kept and places_now[: len(places_then)] == places_then and all(p in then or p[-1] in "=*" for p in now)


def flaw(place, then):
    module, _, path = place.partition(":")
    name, _, member = path.partition(".")
    thing = getattr(importlib.import_module(module), name, None)
    if thing is None or (member and member not in members(thing)):
        return "is gone"
    now = parameters(getattr(thing, member, None) if member else thing)
    return None if (member and not then) or accepts(now, then) else f"took {then}, and takes {now}"


def test_every_released_name_is_at_its_old_path_and_takes_its_old_arguments():
    assert len(RELEASED) > 2000
    assert {place: why for place, *then in RELEASED if (why := flaw(place, then))} == {}


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        (["a", "b=", "c="], True),
        (["a=", "b=", "*", "c="], True),
        (["a", "b"], False),
        (["a", "c=", "b="], False),
        (["a", "*", "b="], False),
        (["x", "b="], False),
        (["a", "b=", "*", "c"], False),
    ],
)
def test_a_signature_may_only_grow(now, fits):
    assert accepts(now, ["a", "b="]) == fits


def test_every_row_of_the_table_leads_somewhere():
    for module, names in moved_names.table().items():
        assert all(hasattr(importlib.import_module(module), name or "__name__") for name in names)


def test_an_old_name_is_the_same_object_as_its_new_one():
    from faults.chance import Chance

    from faults.randomness import KeyedRandom
    from pipeline.workspace import Refused, errors

    assert (Chance, Refused) == (KeyedRandom, errors.Refused)
    assert pickle.loads(b"cfaults.chance\nChance\n.") is KeyedRandom


def test_a_limit_that_is_set_at_the_old_path_reaches_the_code(monkeypatch):
    monkeypatch.setattr("pipeline.pool.CONNECT_SECONDS", 1)
    assert importlib.import_module("pipeline.workspace.pool").CONNECT_SECONDS == 1


def test_a_name_that_never_was_is_an_error():
    with pytest.raises(ImportError):
        from pipeline.pool import puddle
    with pytest.raises(ImportError):
        from pipeline.workspace import puddle  # noqa: F401


def test_a_tranches_own_harness_has_the_old_names(built):
    """`-S` leaves the installed tieout out, and only its libraries are put back."""
    program = "from harness.grader import *; from harness.close import Close; print(grade.__code__.co_filename)"
    libraries = {**os.environ, "PYTHONPATH": str(Path(pytest.__file__).parents[1])}
    done = subprocess.run(
        [sys.executable, "-S", "-B", "-c", program], cwd=built.candidate, env=libraries, capture_output=True, text=True
    )
    assert done.stdout.strip() == str(built.candidate / "harness" / "grading" / "grader.py"), done.stderr


def test_the_names_that_the_manual_offers_are_at_their_own_paths():
    rows = re.findall(r"^\| `([\w.]+)` \| (.+?) \|", (ROOT / "docs" / "python.md").read_text(), re.MULTILINE)
    assert len(rows) > 15
    for module, names in rows:
        assert set(re.findall(r"\w+", names)) <= vars(importlib.import_module(module)).keys()
        assert "" not in moved_names.table().get(module, {})
