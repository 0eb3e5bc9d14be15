"""`tieout scan`."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from books.problems import SHOWN, BadInput
from pipeline.cli.commands import Output
from pipeline.registers.operators import stored_operators
from pipeline.workspace.home import Workspace, progress, suggest

EXAMPLE = "out/"
_PUBLIC = ("layer", "file", "place", "cause")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="any folder, or a tranche's label")


def run(args: Namespace, workspace: Workspace) -> Output:
    from pipeline.scans.scanning import scan_folder

    if not args.folder.is_dir():
        raise BadInput(f"{args.folder} is not a folder.")
    operators = stored_operators(workspace)
    if not operators:
        progress.info("%s has no operators, so no name is known to the scan.", workspace.home)
    progress.info("Scanning against %d operators ...", len(operators))
    report = scan_folder(workspace, args.folder, operators)

    found = report.findings
    findings = [
        {**{name: getattr(each, name) for name in _PUBLIC}, "blocking": each.weight == "leak"} for each in found
    ]
    data = {"passed": not found, "layers": report.layers, "operators": len(operators), "files": report.files}
    lines = Counter(str(finding.problem()) for finding in found)
    text = [line if count == 1 else f"{line}, {count:,} times" for line, count in lines.items()][:SHOWN]
    text.append(f"{len(found):,} findings in {report.files:,} files. Layers: {', '.join(report.layers)}.")
    if report.hints:
        text.append(
            f"A model takes {len(report.hints):,} runs of allowed words for names, which is for a reviewer to judge."
        )
    data["hints"] = len(report.hints)
    if not found:
        return Output(data | {"findings": []}, text, "Next: a person still reads a candidate, with `tieout review`.")
    advice = f"Next: {suggest(workspace, 'inspect')} shows the values." if workspace.exists else "Do not deliver this."
    return Output(data | {"findings": findings}, text, advice, 1)
