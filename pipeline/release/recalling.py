"""Takes a released tranche out of use, and says who has it."""

import datetime
from dataclasses import dataclass

from books.problems import BadInput
from pipeline.registers.deliveries import deliveries
from pipeline.registers.releases import Recall, Release, record_releases, releases
from pipeline.workspace.home import Workspace


@dataclass(frozen=True)
class Recipient:
    customer: str
    bundles: list[str]
    last_sent: datetime.datetime
    places: list[str]  # Of the bundles that were confirmed. They stay there until someone deletes them.


def recipients(workspace: Workspace, tranche: str) -> list[Recipient]:
    sent = [delivery for delivery in deliveries(workspace) if delivery.tranche == tranche]
    found = []
    for customer in sorted({delivery.customer for delivery in sent}):
        own = [delivery for delivery in sent if delivery.customer == customer]
        bundles = sorted({str(bundle) for delivery in own for bundle in delivery.bundles})
        places = sorted({each.place for delivery in own for each in delivery.sent.values()})
        found.append(Recipient(customer, bundles, max(delivery.at for delivery in own), places))
    return found


def released(workspace: Workspace, tranche: str) -> Release:
    if release := releases(workspace).get(tranche):
        return release
    raise BadInput(f"{tranche} is not released, so there is nothing to recall. `tieout status` lists the tranches.")


def recall(workspace: Workspace, tranche: str, reason: str) -> Release:
    """The released folder stays as it is. Recalling again changes nothing."""
    with workspace.locked():
        release = released(workspace, tranche)
        if release.recall is None:
            release.recall = Recall(at=datetime.datetime.now(datetime.UTC).replace(microsecond=0), reason=reason)
            record_releases(workspace, {tranche: release})
    return release
