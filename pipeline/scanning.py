"""The leak scans, set up with this workspace's operators, reported leaks and fixed text."""

from collections.abc import Sequence
from pathlib import Path

from books.problems import describe
from leak_audit.layers import LAYER_NAMES, layers
from leak_audit.originals import Originals
from leak_audit.scan import Report, scan
from pipeline.fixed_text import fixed_text
from pipeline.operators import StoredOperator, stored_operators
from pipeline.review_log import ReviewLog
from pipeline.stage import Outcome
from pipeline.workspace import Workspace

SCAN_CHECKS = ("reader", *LAYER_NAMES)  # The first is for files that could not be read.


def scan_folder(workspace: Workspace, folder: Path, operators: Sequence[StoredOperator] | None = None) -> Report:
    """Scans against the given operators, or else all of them. The values found go to the private problems file."""
    log, originals = ReviewLog(workspace), Originals()
    originals.declare(log.reported())
    for operator in stored_operators(workspace) if operators is None else operators:
        originals.add_operator(operator.settings, [layer.export for layer in operator.layers()])
    report = scan(folder, layers(originals), fixed_text(workspace), log.cleared())
    if report.findings and workspace.exists:
        workspace.keep_problems([finding.problem() for finding in [*report.leaks, *report.flags]])
    return report


def scan_outcome(report: Report) -> Outcome:
    """Only leaks fail a check. Flags wait for the reviewer."""
    failures = {}
    for layer in SCAN_CHECKS:
        if found := [finding.problem() for finding in report.leaks if finding.layer == layer]:
            failures[layer] = describe(found, "`tieout inspect` shows the values.")
    counts = {"files": report.files, "strings": len(report.strings), "leaks": len(report.leaks)}
    return Outcome(counts={**counts, "flags": len(report.flags)}, failures=failures)
