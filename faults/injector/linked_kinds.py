"""The kinds of fault in the linked families. Each stands alone in its task."""

from typing import NamedTuple

from faults.profiles import FAMILY_PROFILES
from harness.schema.tables import Family

BILLING: Family = "service_to_billing"
CROSS_TOOL: Family = "cross_tool"
LINKED_FAMILIES = tuple(name for name, profile in FAMILY_PROFILES.items() if profile.is_linked)
SETTLEMENT = "settlement_missed"
_CLAIMS = "linked tables with claims that are posted in a month short enough for one task"


class LinkedKind(NamedTuple):
    summary: str  # Also the memo of the reference solution's adjustment.
    needs: str = _CLAIMS
    family: Family = BILLING


LINKED_KINDS = {
    "service_unbilled": LinkedKind("Bill a service that was never billed"),
    "claim_without_service": LinkedKind("Void a claim for which no service was given"),
    "wrong_units": LinkedKind("Bill the units that the service record shows"),
    "wrong_claim_rate": LinkedKind("Bill at the rate that was in force"),
    "outside_authorisation": LinkedKind(
        "Take back units that the authorisation does not cover",
        "linked tables with a service outside its authorisation's dates or limit",
    ),
    "wrong_case": LinkedKind("Move a claim to its own case and payer", "linked tables with claims on two payers"),
    "claim_misposted": LinkedKind("Post a claim as it was billed"),
    SETTLEMENT: LinkedKind(
        "Book a price change, a credit note and their settlement",
        "a purchase or a sale on an expense or income account, in the books' own currency",
        CROSS_TOOL,
    ),
}
