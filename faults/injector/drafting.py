"""Chooses a task's faults. The level may add more, some that offset, misread extracts and a matter to escalate."""

import datetime
from collections import Counter
from dataclasses import dataclass, field
from random import Random

from faults.evidence.bank import BankLine, line_key
from faults.evidence.documents import Document
from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import Injection, Kind
from faults.injector.mix import Mix
from faults.injector.targets import FaultTarget, target_vouchers
from faults.kinds import KINDS
from faults.months.vouchers import Voucher
from harness.schema.records import CLEAN_MONTH
from harness.schema.tables import RESULT_TYPES

UNAPPROVED, UNIDENTIFIED = "unapproved_document", "unidentified_bank_line"
CANDIDATES = 40  # Faults drawn, among which an offsetting pair is looked for.
Fault = tuple[Kind, Injection]


class Unsuitable(Exception):
    """The message is the cause."""


@dataclass
class Draft:
    scene: MonthWithEvidence
    faults: list[Fault] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)  # Those that differ from the clean month's.
    bank_lines: list[BankLine] = field(default_factory=list)  # Those that the clean month lacks.
    matter: tuple[str, str, int] | None = None  # Its kind, record and amount.
    touched: set[object] = field(default_factory=set)

    def add(self, *faults: Fault) -> bool:
        """Adds all of the faults or, if they share a record or an effect with any other, none."""
        touched = set(self.touched)
        for _, injection in faults:
            sources = self.scene.sources(injection.voucher)
            own = {injection.voucher.key, *sources, frozenset(injection.fix(self.scene.month.end))}
            if own & touched:
                return False
            touched |= own
        self.touched = touched
        self.faults += faults
        self.bank_lines += [line for _, injection in faults for line in injection.bank_lines]
        return True


def draft(scene: MonthWithEvidence, site: FaultTarget, mix: Mix, random: Random) -> Draft:
    drafted = Draft(scene)
    if site.kind == CLEAN_MONTH:
        return drafted
    if not (first := _injected(KINDS[site.kind], scene.month.nearby[site.voucher], scene, random)):
        raise Unsuitable("the evidence does not suit this fault")
    drafted.add(first)
    if scene.profile.most_errors > 1:
        _add_faults(drafted, mix, random)
    if scene.profile.originals_govern:
        _hide_behind_extracts(drafted, random)
    if scene.profile.has_escalations:
        _add_matter(drafted, random)
    return drafted


def _injected(kind: Kind, voucher: Voucher, evidence: MonthWithEvidence, random: Random) -> Fault | None:
    injection = None if voucher.key in evidence.excepted else kind.inject(voucher, evidence, random)
    return (kind, injection) if injection and injection.fix(evidence.month.end) else None


def _add_faults(drafted: Draft, mix: Mix, random: Random) -> None:
    evidence, vouchers_by_kind = drafted.scene, target_vouchers(drafted.scene.month)
    weights = {name: mix.kinds.get(name, 1.0) for name in mix.kinds or KINDS if vouchers_by_kind.get(name)}

    def drawn(kinds: list[str]) -> list[Fault]:
        found = (
            _injected(KINDS[k], evidence.month.nearby[random.choice(vouchers_by_kind[k])], evidence, random)
            for k in kinds
        )
        return [fault for fault in found if fault]

    wanted = random.randint(2, evidence.profile.most_errors)
    others = drawn(random.choices(list(weights), list(weights.values()), k=CANDIDATES) if weights else [])
    if wanted > 3:  # Two swaps of digits often differ by the same amount.
        _add_offsetting(drafted, others + drawn([name for name in weights if name == "transposition"] * CANDIDATES))
    for fault in others:
        if len(drafted.faults) < wanted:
            drafted.add(fault)
    if len(drafted.faults) < 2:
        raise Unsuitable("the month is too small for a second fault")


def _add_offsetting(drafted: Draft, candidates: list[Fault]) -> None:
    """Adds the first two faults that cancel out in the net result, or in cash."""
    month, seen = drafted.scene.month, dict[tuple[str, int], Fault]()
    for fault in candidates:
        totals = Counter[str]()
        for line in fault[1].fix(month.end):
            totals["result"] += line.amount_cents * (month.chart.types[line.account] in RESULT_TYPES)
            totals["cash"] += line.amount_cents * (month.chart.roles[line.account] == "cash")
        for total, cents in totals.items():
            if cents and (total, -cents) in seen and drafted.add(seen[total, -cents], fault):
                return
            seen[total, cents] = fault


def _hide_behind_extracts(drafted: Draft, random: Random) -> None:
    """A wrong amount was often keyed from a wrong extract, so that only the original shows it."""
    for _, injection in drafted.faults:
        right, documents = injection.voucher, drafted.scene.documents(injection.voucher)
        if len(injection.shown) == len(documents) == 1 and documents[0].plain and right.is_simple:
            (shown,) = injection.shown
            if shown.cents != right.cents and random.random() < 0.7:
                drafted.documents.append(
                    documents[0]._replace(misread_cents=shown.cents, amended=random.random() < 0.5)
                )


def _add_matter(drafted: Draft, random: Random) -> None:
    evidence, month = drafted.scene, drafted.scene.month
    threshold = evidence.policy.sign_off_cents or 0
    stamped = [
        document
        for document in evidence.papers.documents.values()
        if document.plain and document.kind == "expense" and document.cents >= threshold
        if document.voucher in month.vouchers
        and not {document.key, document.voucher} & (drafted.touched | evidence.excepted)
    ]
    derived = [line for line in evidence.bank.lines if line.account not in month.facts.supplied_openings]
    if stamped and (not derived or random.random() < 0.6):
        document = random.choice(stamped)
        drafted.documents.append(document._replace(approved=False))
        drafted.matter = UNAPPROVED, document.key, document.cents
    elif derived:
        like = random.choice(derived)
        cents = round(like.cents * random.uniform(0.3, 1.5)) or like.cents
        date = month.start + datetime.timedelta(days=random.randrange(month.end.day))
        party = f"PARTY_{random.getrandbits(64):016x}" if month.frames["coding_rules"].height else None
        line = BankLine(
            date, line_key(random), like.account, cents, "payment" if cents < 0 else "deposit", party, None, ()
        )
        drafted.bank_lines.append(line)
        drafted.matter = UNIDENTIFIED, line.key, abs(cents)
    else:
        raise Unsuitable("the month has nothing that could be escalated")
