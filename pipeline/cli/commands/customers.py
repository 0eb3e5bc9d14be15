"""`tieout customers`."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from books.problems import BadInput
from pipeline.cli.arguments import words
from pipeline.cli.commands import Output
from pipeline.registers.customers import Customer, add_customer, how_to_add, own_destination, read_customers
from pipeline.workspace.home import Workspace, suggest
from tranches.delivery.bundles import BUNDLES
from tranches.delivery.destinations import Prefix

if TYPE_CHECKING:
    from pipeline.registers.deliveries import Delivery

EXAMPLE = "--add example-lab --to s3://deliveries/example-lab"


def declare(parser: ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group().add_argument
    action("--policy", metavar="CUSTOMER", help="print the IAM policy that reads only this one's S3 prefix")
    action("--add", type=words, metavar="CUSTOMER", help="write a new customer into settings.toml")
    add = parser.add_argument_group("with --add").add_argument
    add("--to", metavar="PLACE", help="a folder, or s3://bucket/prefix")
    add("--bundle", dest="bundles", action="append", choices=BUNDLES, help="one that it may get; may be repeated")
    add("--link-hours", type=float, metavar="N", help="how long download links work; default: 72")
    add("--endpoint-url", metavar="URL", help="of a store other than AWS")
    add("--region", help="the bucket's")
    add("--profile", help="the AWS profile that holds the credentials")


def run(args: Namespace, workspace: Workspace) -> Output:
    from pipeline.registers.deliveries import deliveries

    customers = read_customers(workspace.require())
    given = {name: value for name in Customer.model_fields if (value := getattr(args, name, None)) is not None}
    if given or getattr(args, "add", None):
        return _add(workspace, args.add, given)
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


def _add(workspace: Workspace, name: str | None, given: dict[str, Any]) -> Output:
    if not name or "to" not in given:
        raise BadInput("A new customer needs both --add CUSTOMER and --to PLACE.")
    if given["to"].strip() and ":/" not in given["to"]:  # As typed, it starts here, and not beside the workspace.
        given["to"] = str(Path(given["to"]).expanduser().absolute())
    customer = add_customer(workspace, name, given)
    text = [f"{name} gets {', '.join(customer.bundles)} at {customer.to}"]
    deliver = suggest(workspace, "deliver", "TRANCHE", "--to", name)
    return Output({"customers": {name: customer.model_dump()}}, text, f"Next: {deliver}")


def _line(delivery: Delivery) -> str:
    bundles = (bundle if bundle in delivery.sent else f"{bundle} (not confirmed)" for bundle in delivery.bundles)
    return f"  {delivery.at:%Y-%m-%d %H:%M} UTC  {delivery.tranche}  {', '.join(bundles)}  by {delivery.by}"
