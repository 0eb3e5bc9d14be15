"""What sets each level and each family apart, as data.

Code and templates ask a profile for a feature, and never compare a level or a family. The auditor may read a profile,
since it holds nothing about any one task.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from harness.schema.dials import Size
from harness.schema.tables import FAMILIES_WITH_LINKED_TABLES, FAMILIES_WITH_MATCHES, Family

DayRange = tuple[int, int]  # Each policy draws its own limit from these days, both ends included.
AuditorName = Literal["close", "billing", "settlements"]


@dataclass(frozen=True, kw_only=True)
class LevelProfile:
    """The defaults give one fault, and evidence that matches the vouchers one to one."""

    has_matters: bool = False  # `scenarios` makes its tasks, by a `SizeProfile`. No other field here applies.

    # The faults.
    most_errors: int = 1  # Above one, a faulted task has at least two, and some offset each other.
    repeat_days: DayRange | None = None  # How late a duplicate is keyed again, reworded. None: an exact copy.
    has_escalations: bool = False  # An unapproved document or an unidentified bank line must be escalated.

    # The evidence.
    has_batches: bool = False  # Bank lines clear in batches, and most of them lose their reference.
    clearing_days: DayRange | None = None  # How late they clear. It takes effect only with batches.
    document_days: DayRange | None = None  # How early documents are dated. Most then lose their reference.
    has_conflicting_documents: bool = False  # Some come in parts or are replaced, among orders and void copies.
    has_tax_rates: bool = False  # A document may give a rate, from which its tax must be worked out.
    has_schedules_not_due: bool = False
    originals_govern: bool = False  # The extracts misread some totals and miss some stamps.
    has_messages: bool = False  # They agree discounts, report false ones, and make an improper request.
    has_varying_rules: bool = False  # Rounding, a schedule's first month and the exchange rate's day differ by task.
    has_late_records: bool = False  # Some reach the close tools during the episode.

    # Making the tasks.
    is_gated_by_baselines: bool = False  # A task that a naive baseline solves is rejected.
    tries_per_target: int = 1
    small_months_last: bool = False  # They can hide little.
    clean_tasks_per_scope: int | None = None  # None for no limit. Clean tasks differ only in their evidence.
    reconciliation_weight: float = 2  # Of a family that lists bank matches, against 1 for each other that fits.
    default_share: float = 0  # Of a tranche for which no levels were chosen.
    makes_up_shortfall: bool = False  # In such a tranche, for a level that the books cannot fill.


_LAGGED_EVIDENCE = LevelProfile(
    repeat_days=(6, 10),
    has_batches=True,
    clearing_days=(3, 6),
    document_days=(2, 5),
    has_conflicting_documents=True,
    has_tax_rates=True,
    has_schedules_not_due=True,
    is_gated_by_baselines=True,
    small_months_last=True,
)
LEVEL_PROFILES: Mapping[int, LevelProfile] = {
    1: LevelProfile(clean_tasks_per_scope=1, makes_up_shortfall=True),
    2: replace(_LAGGED_EVIDENCE, default_share=1.0, makes_up_shortfall=True),
    3: replace(
        _LAGGED_EVIDENCE,
        most_errors=6,
        has_escalations=True,
        originals_govern=True,
        has_messages=True,
        has_varying_rules=True,
        has_late_records=True,
        tries_per_target=3,  # It is mostly the other faults that fail.
        reconciliation_weight=0.6,  # The matches would come on top of a whole close.
        default_share=1.0,
        makes_up_shortfall=True,
    ),
    4: LevelProfile(has_matters=True),
}


@dataclass(frozen=True, kw_only=True)
class SizeProfile:
    """Of a full close."""

    matters: tuple[int, int]  # Each task draws its aim from these.
    fewest_matters: int
    fewest_files: int

    @property
    def most_of_a_kind(self) -> int:
        return self.fewest_matters // 10


SIZE_PROFILES: Mapping[Size, SizeProfile] = {
    "small": SizeProfile(matters=(10, 12), fewest_matters=10, fewest_files=40),
    "standard": SizeProfile(matters=(37, 44), fewest_matters=30, fewest_files=160),
    "large": SizeProfile(matters=(280, 320), fewest_matters=200, fewest_files=1000),
}


@dataclass(frozen=True)
class FamilyProfile:
    """What the grader must know too is declared in `harness.schema.tables`, and is read from there."""

    name: Family
    levels: tuple[int, ...]
    request: str = "request_close.md"  # The template of the opening paragraph of `task.md`.
    brief: str = "task.md"  # The templates of the two pages.
    policy: str = "policy.md"
    auditor: AuditorName = "close"
    takes_any_kind: bool = False  # Otherwise it takes the kinds that name it.
    is_linked: bool = False  # `faults.linked` makes its tasks, from kinds of its own, and none is a clean month.
    lists_standard_kinds: bool = True  # Its brief lists the level's kinds from `faults.kinds`, before any of its own.
    has_settlements: bool = False  # Its pages explain price changes and credit notes.

    @property
    def lists_matches(self) -> bool:
        """Whether the answer must give every bank match and outstanding item."""
        return self.name in FAMILIES_WITH_MATCHES

    @property
    def has_linked_tables(self) -> bool:
        return self.name in FAMILIES_WITH_LINKED_TABLES

    @property
    def usual_level(self) -> int:
        """The first of its levels that a default tranche has, or else its first."""
        return next((level for level in self.levels if LEVEL_PROFILES[level].default_share), self.levels[0])


FAMILY_PROFILES: Mapping[Family, FamilyProfile] = {
    profile.name: profile
    for profile in (
        FamilyProfile("bank_reconciliation", (1, 2, 3), request="request_reconciliation.md"),
        FamilyProfile("duplicate_payment", (1, 2), request="request_duplicates.md"),
        FamilyProfile("journal_correction", (1, 2), request="request_corrections.md"),
        FamilyProfile("period_close", (1, 2, 3), takes_any_kind=True),
        FamilyProfile(
            "service_to_billing",
            (2,),
            brief="billing_task.md",
            policy="billing_policy.md",
            auditor="billing",
            is_linked=True,
            lists_standard_kinds=False,
        ),
        FamilyProfile(
            "cross_tool",
            (2,),
            request="request_settlements.md",
            auditor="settlements",
            is_linked=True,
            has_settlements=True,
        ),
        FamilyProfile("full_close", (4,)),
    )
}

# Released constants, which `moved_names` serves to other programs. Nothing here reads them.
MOST_ERRORS = {level: profile.most_errors for level, profile in LEVEL_PROFILES.items()}
DRAWS = {level: profile.tries_per_target for level, profile in LEVEL_PROFILES.items()}
LINKED_LEVEL = FAMILY_PROFILES["cross_tool"].usual_level
