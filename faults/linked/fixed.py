"""The whole values that the linked families put in a task or its record."""

from faults.linked.kinds import LINKED_KINDS
from faults.linked.settlement import SUBJECT
from faults.linked.tasks import WRONG_CLAIMS
from faults.policy import CREDIT_NOTE
from harness.submission import NEW_CLAIM

LINKED_STRINGS = frozenset(
    {SUBJECT, CREDIT_NOTE, NEW_CLAIM, *WRONG_CLAIMS, *LINKED_KINDS, *(kind.summary for kind in LINKED_KINDS.values())}
)
