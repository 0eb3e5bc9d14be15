"""The log of who got what. A delivery is logged before its first byte leaves, so a recall misses nobody."""

import datetime
from typing import Literal

from pydantic import BaseModel

from pipeline.registers.releases import releases
from pipeline.workspace.home import Workspace, account
from pipeline.workspace.stored import read_stored, write_stored
from tranches.delivery.bundles import Bundle


class Sent(BaseModel):
    place: str
    sha256: str
    bytes: int


class Delivery(BaseModel):
    tranche: str
    digest: str
    customer: str
    bundles: list[Bundle]
    at: datetime.datetime
    by: str  # The account that ran the command.
    sent: dict[Bundle, Sent] = {}  # A bundle that is missing here was not confirmed, and may have arrived.
    links_expire: datetime.datetime | None = None
    unconfirmed: dict[Bundle, list[str]] = {}  # For each such bundle: its place, and then where a part of it may lie.


class _Log(BaseModel):
    format_version: Literal[1, 2] = 2
    deliveries: list[Delivery] = []


def new_delivery(workspace: Workspace, tranche: str, customer: str, bundles: list[Bundle]) -> Delivery:
    digest, now = releases(workspace)[tranche].digest, datetime.datetime.now(datetime.UTC)
    return Delivery(tranche=tranche, digest=digest, customer=customer, bundles=bundles, at=now, by=account())


def deliveries(workspace: Workspace) -> list[Delivery]:
    """Oldest first."""
    way_out = "restore it from a backup, or move it away to start a log that names no earlier recipient"
    return (read_stored(workspace.home / "deliveries.json", _Log, way_out) or _Log()).deliveries


def log_delivery(workspace: Workspace, delivery: Delivery) -> None:
    """Adds a delivery, or brings the latest one up to date."""
    logged = deliveries(workspace)
    if logged and (logged[-1].at, logged[-1].customer) == (delivery.at, delivery.customer):
        logged.pop()
    write_stored(workspace.home / "deliveries.json", _Log(deliveries=[*logged, delivery]))
