"""`tieout public-key`."""

from argparse import ArgumentParser, Namespace

from pipeline.cli.commands import Output
from pipeline.workspace.home import Workspace
from tranches.delivery.signing import public_key

EXAMPLE = "> supplier.pub"


def declare(parser: ArgumentParser) -> None:
    """It has no arguments of its own."""


def run(args: Namespace, workspace: Workspace) -> Output:
    key = public_key(workspace.require().signing_seed)
    return Output({"public_key": key}, [key], "Next: give it to each customer, by another way than the bundles.")
