"""Each dial changes the task. A task that is returned at all was proved."""

from collections import Counter
from pathlib import PurePosixPath

import pytest

from faults.injector.mix import Mix
from harness.schema.dials import PRESETS, Dials
from harness.schema.tables import MANUAL
from scenarios.manual.principles import UNSTATED, methods
from tests.scenarios.businesses import business
from tests.scenarios.closes import cast, close, close_of
from tranches.assembly.answer_leaks import task_leaks


def folders(paths):
    return {PurePosixPath(path).parent.name for path in paths if path.startswith("files/") and path != MANUAL}


def left_to_infer(made):
    sentences = (options[UNSTATED].split("{")[0] for options in methods().values() if UNSTATED in options)
    return sum(sentence in made.files[MANUAL].decode() for sentence in sentences)


def marks(made):
    return [way for m in made.record.oracle.matters for way in m.ways if way not in ("attachment", "handwriting")]


def test_a_dial_replaces_that_of_the_preset():
    assert Mix().dials == Dials()
    assert Mix(level=4, preset="easy", inferred=1).dials == PRESETS["easy"].model_copy(update={"inferred": 1})


@pytest.mark.slow
def test_the_easy_rung_says_where_to_look_and_keeps_a_matters_papers_together(tmp_path):
    made, usual = close_of(business(), **PRESETS["easy"].model_dump(exclude={"size"})), close()
    names = dict(made.task.tables["parties"].rows())
    assert made.record.dials == PRESETS["easy"]
    for matter in made.record.oracle.matters:
        assert f"| {names[matter.parties[0]]}" in made.files["task.md"].decode()
        assert f"| {names[matter.parties[0]]}" not in usual.files["task.md"].decode()
    papers = [[path for path in m.evidence if "/" in path] for m in made.record.oracle.matters]
    assert all(len(folders(paths[:2])) <= 1 for paths in papers)
    assert any(len(folders(m.evidence[:2])) > 1 for m in usual.record.oracle.matters)
    assert (marks(made), left_to_infer(made)) == ([], 0)
    made.write(tmp_path)
    assert task_leaks(tmp_path, made.record) == []


@pytest.mark.slow
def test_the_hard_rung_says_less_buries_the_files_and_uses_each_cue_once():
    made, usual = close_of(business(), **PRESETS["hard"].model_dump(exclude={"size"})), close()
    for page, hint in (("task.md", b"extracted text"), (MANUAL, b"a struck line")):
        assert hint in usual.files[page] and hint not in made.files[page]
    assert folders(made.files) == {"inbox"}
    assert made.record.oracle.authored.files > 1.5 * usual.record.oracle.authored.files
    assert len(set(marks(made))) >= 6


@pytest.mark.slow
def test_presentation_and_inference_rise_with_their_dials():
    low, high = (close_of(business(), "standard", presentation=share / 2, inferred=share) for share in (0, 1))
    assert (len(marks(low)), left_to_infer(low)) == (0, 0)
    assert len(marks(high)) >= 15
    assert left_to_infer(high) >= 1


def test_weights_favour_a_kind_up_to_a_tenth_and_leave_another_out():
    usual = cast(business(), "standard").counts
    first, second = sorted(kind for kind in usual if usual[kind])[:2]
    world = cast(business(), "standard", weights={"short_delivery": 1000, first: 0, second: 0}).world
    kinds = Counter(matter.kind.name for matter in world.matters)
    assert (kinds["short_delivery"], kinds[first], kinds[second]) == (3, 0, 0)
    assert 10 * max(kinds.values()) <= len(world.matters)
