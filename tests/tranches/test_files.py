import pytest

from tranches.files import link_folder
from tranches.manifest import file_hashes


@pytest.mark.parametrize("change", ["none", "added", "removed", "replaced"])
def test_a_spare_folder_is_moved_only_while_it_links_the_very_same_files(tmp_path, change):
    source, spare, target = tmp_path / "source", tmp_path / "spare", tmp_path / "new" / "target"
    (source / "ledger").mkdir(parents=True)
    (source / "ledger" / "policy.md").write_text("policy")
    link_folder(source, spare)
    if change in ("removed", "replaced"):
        (spare / "ledger" / "policy.md").unlink()
    if change in ("added", "replaced"):
        (spare / "ledger" / ("policy.md" if change == "replaced" else "stray.md")).write_text("other")
    link_folder(source, target, spare)
    assert file_hashes(target) == file_hashes(source)
    assert spare.exists() == (change != "none")
