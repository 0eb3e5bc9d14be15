"""`tieout reveal`."""

from argparse import Namespace
from dataclasses import asdict

from pipeline.cli.commands import Output
from pipeline.registers.vaults import reveal, reveal_log
from pipeline.workspace.home import Workspace


def run(args: Namespace, workspace: Workspace) -> Output:
    tokens = list(dict.fromkeys(args.tokens))
    found = reveal(workspace.require(), tokens, args.reason)
    unknown = [token for token in tokens if token not in {each.token for each in found}]
    # A ledger's text could hold a terminal's escape codes.
    shown = ["".join(c if c.isprintable() else " " for c in each.original) for each in found]
    text = [f"{each.token}  {each.operator}  {original}" for each, original in zip(found, shown, strict=True)]
    advice = f"This look is logged in {reveal_log(workspace)}."
    if unknown:
        advice = f"No vault here holds {', '.join(unknown)}. A vault is filled by `tieout build`. {advice}"
    return Output({"revealed": [asdict(each) for each in found], "unknown": unknown}, text, advice, int(bool(unknown)))
