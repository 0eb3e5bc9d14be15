"""Which coined words may be issued as display names: those that no operator's books hold."""

from pipeline.scans.scanning import scanner
from pipeline.workspace.home import Workspace


def taken_words(workspace: Workspace) -> frozenset[str]:
    """The coinable words that match an original of any operator, or a reported leak. They are never issued."""
    return scanner(workspace).taken
