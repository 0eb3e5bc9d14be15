"""`tieout customers`."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from books.problems import BadInput
from pipeline.cli.commands import Output
from pipeline.registers.customers import how_to_add, own_destination, read_customers
from pipeline.workspace.home import Workspace, suggest
from tranches.delivery.destinations import Prefix

if TYPE_CHECKING:
    from pipeline.registers.deliveries import Delivery

EXAMPLE = "--policy example-lab"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--policy", metavar="CUSTOMER", help="print the IAM policy that reads only this one's S3 prefix"
    )


def run(args: Namespace, workspace: Workspace) -> Output:
    from pipeline.registers.deliveries import deliveries

    customers = read_customers(workspace.require())
    if args.policy:
        if not isinstance(destination := own_destination(args.policy, customers, workspace), Prefix):
            raise BadInput(f"{args.policy} gets a folder, which its permissions guard. A policy is for an S3 prefix.")
        policy = destination.read_policy()
        return Output(policy, [json.dumps(policy, indent=2)], "Next: attach it to that customer's credentials.")

    logged, text = deliveries(workspace), []
    for name in sorted(customers.keys() | {delivery.customer for delivery in logged}):
        text.append(f"{name}: {customers[name].to if name in customers else 'no longer in the settings'}")
        text += [_line(delivery) for delivery in logged if delivery.customer == name] or ["  nothing sent"]
    data = {
        "customers": {name: customer.model_dump() for name, customer in customers.items()},
        "deliveries": [delivery.model_dump(mode="json") for delivery in logged],
    }
    deliver = suggest(workspace, "deliver", "TRANCHE", "--to", "CUSTOMER")
    return Output(
        data, text or ["No customer yet."], f"Next: {deliver if customers else how_to_add(workspace, 'NAME')}"
    )


def _line(delivery: Delivery) -> str:
    bundles = (bundle if bundle in delivery.sent else f"{bundle} (not confirmed)" for bundle in delivery.bundles)
    return f"  {delivery.at:%Y-%m-%d %H:%M} UTC  {delivery.tranche}  {', '.join(bundles)}  by {delivery.by}"
