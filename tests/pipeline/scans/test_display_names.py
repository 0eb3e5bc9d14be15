from pipeline.scans.display_names import taken_words
from pipeline.scans.scanning import scan_folder
from pipeline.workspace.home import Workspace
from tests.leak_audit.documents import ON_A_PAGE, write
from tests.ledgers import SHOP


def test_a_coinable_word_in_the_exports_is_taken_and_is_then_a_leak_like_any_other(tieout, tmp_path):
    tieout.add(f"; kept by Halvmoor\n{SHOP}")
    workspace, folder = Workspace(tieout.home), tmp_path / "out"
    assert taken_words(workspace) & {"halvmoor", "brenwick"} == {"halvmoor"}

    folder.mkdir()
    (folder / "a.txt").write_text("Brenwick\nHalvmoor")
    assert {leak.value for leak in scan_folder(workspace, folder).leaks} == {"Brenwick", "Halvmoor"}
    write(folder, ON_A_PAGE, "Brenwick Trading Ltd")
    assert {leak.value for leak in scan_folder(workspace, folder).leaks} == {"Halvmoor"}
