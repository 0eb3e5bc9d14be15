"""Takes a released tranche out of use, and says who has it."""

import datetime
from dataclasses import dataclass, field

from books.problems import BadInput
from pipeline.intake.superseded import Superseded, superseded
from pipeline.registers.deliveries import Delivery, deliveries
from pipeline.registers.releases import Recall, Release, record_releases, releases
from pipeline.workspace.home import Workspace


@dataclass(frozen=True)
class Recipient:
    customer: str
    bundles: list[str]
    last_sent: datetime.datetime
    places: list[str]  # Of the bundles that were confirmed. They stay there until someone deletes them.
    unconfirmed: list[str] = field(default_factory=list)  # Where a bundle may lie, whole or in part.


def recipients(workspace: Workspace, tranche: str) -> list[Recipient]:
    sent = [delivery for delivery in deliveries(workspace) if delivery.tranche == tranche]
    found = []
    for customer in sorted({delivery.customer for delivery in sent}):
        own = [delivery for delivery in sent if delivery.customer == customer]
        bundles = sorted({str(bundle) for delivery in own for bundle in delivery.bundles})
        places = sorted({each.place for delivery in own for each in delivery.sent.values()})
        found.append(Recipient(customer, bundles, max(delivery.at for delivery in own), places, _unconfirmed(own)))
    return found


def _unconfirmed(sent: list[Delivery]) -> list[str]:
    """A later delivery to the same place writes over what an earlier one left."""
    traces: dict[str, list[str]] = {}
    for delivery in sent:
        traces |= {places[0]: places for places in delivery.unconfirmed.values()}
        traces |= {each.place: [] for each in delivery.sent.values()}
    return sorted(place for places in traces.values() for place in places)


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


def superseded_in(workspace: Workspace, tranche: str) -> list[Superseded]:
    return [each for each in superseded(workspace) if each.tranche == tranche]


def tasks_to_drop(workspace: Workspace, tranche: str) -> list[str]:
    """Those of a released tranche that a customer should no longer use, since their months were restated."""
    restated = (task for each in superseded_in(workspace, tranche) for task in each.tasks)
    return sorted({*restated, *released(workspace, tranche).recalled_tasks})


def recall_superseded(workspace: Workspace, tranche: str) -> None:
    """Frees the restated months for the next build. The rest of the tranche stays in use."""
    with workspace.locked():
        release = released(workspace, tranche)
        for each in superseded_in(workspace, tranche):
            part = release.operators[each.operator]
            part.recalled_months = sorted({*part.recalled_months, each.period})
        record_releases(workspace, {tranche: release})
