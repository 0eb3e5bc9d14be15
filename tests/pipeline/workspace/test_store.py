import pytest

from pipeline.workspace.store import SealedFolder, place_for, prune


def made(tmp_path, inputs="a"):
    sealed = SealedFolder(tmp_path / "out", tmp_path / "out.json", inputs)
    with sealed.filling() as folder:
        (folder / "file").write_text("content")
    sealed.seal(lines=3)
    return sealed


def test_sealed_work_is_reused_with_its_note_and_only_for_its_inputs(tmp_path):
    assert made(tmp_path).reusable().note == {"lines": 3}
    assert SealedFolder(tmp_path / "out", tmp_path / "out.json", "b").reusable() is None


@pytest.mark.parametrize(
    "damage",
    [
        lambda sealed: (sealed.path / "file").write_text("changed"),
        lambda sealed: (sealed.path / "file").unlink(),
        lambda sealed: (sealed.path / "more").touch(),
        lambda sealed: sealed.path.rename(sealed.path.with_name("elsewhere")),
        lambda sealed: sealed.seal_file.write_text("{"),
    ],
)
def test_damaged_work_is_not_reused(tmp_path, damage):
    damage(sealed := made(tmp_path))
    assert sealed.reusable() is None


def test_work_that_is_cut_short_leaves_the_old_folder_and_no_seal(tmp_path):
    sealed = made(tmp_path)
    with pytest.raises(KeyboardInterrupt), sealed.filling():
        raise KeyboardInterrupt
    assert (sealed.current(), [path.name for path in tmp_path.rglob("*")]) == (None, ["out", "file"])


def test_pruning_keeps_only_the_places_that_are_named(tmp_path):
    kept, stale = place_for(tmp_path, "a", 1), place_for(tmp_path, "a", 2)
    for place in (kept, stale):
        made(place)
    (kept / ".out.lost.partial").mkdir()
    prune(tmp_path, [kept])
    assert sorted(tmp_path.glob("*/*")) == [kept / "out", kept / "out.json"]
