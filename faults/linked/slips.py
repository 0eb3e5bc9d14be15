"""The seven faults between a service and the ledger: where each applies, and what is shown instead."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from faults.injection import Injection
from faults.keying import swaps
from faults.linked.chains import Billing, Chain, Claim
from faults.vouchers import Posting, Voucher


@dataclass(frozen=True)
class Slip:
    chain: Chain
    right: Claim | None  # None where nothing was to be billed.
    shown: Claim | None
    injection: Injection


def _rebilled(billing: Billing, chain: Chain, claim: Claim) -> Slip:
    """The ledger follows the wrong claim, as it does when the billing system posts to it."""
    payer = billing.payers[claim.case]
    right = billing.voucher(chain)
    shown = right.at(claim.units * claim.rate_cents).edited(lambda line: _renamed(line, chain.payer, payer))
    return Slip(chain, chain.claim, claim, Injection(right, (shown,)))


def _renamed(line: Posting, old: str, new: str) -> Posting:
    """A memo that named the old party or reference would give the fault away."""
    party, reference = (new if each == old else each for each in (line.party, line.reference))
    return line._replace(party=party, reference=reference, memo=line.memo and line.memo.replace(old, new))


def _added(billing: Billing, chain: Chain, service_record: str | None, units: int, random: Random) -> Slip:
    reference, date = f"REF_{random.getrandbits(64):016x}", chain.service["date"]
    claim = Claim(reference, chain.case, service_record, date, units, chain.card["rate_cents"])
    like = random.choice([other for other in billing.billed if other.case == chain.case] or billing.billed)
    model, (income, receivables) = billing.voucher(like), billing.accounts(chain.payer, chain.code)

    def posted(line: Posting) -> Posting:
        line = _renamed(_renamed(line, like.payer, chain.payer), like.claim.reference, reference)
        return line._replace(account=receivables if line.amount_cents > 0 else income)

    voucher = billing.month.moved(model.at(units * claim.rate_cents).edited(posted), date, date, random)
    return Slip(chain, None, claim, Injection(model, (model, voucher)))


def service_unbilled(billing: Billing, chain: Chain, random: Random) -> Slip:
    return Slip(chain, chain.claim, None, Injection(billing.voucher(chain), ()))


def claim_without_service(billing: Billing, chain: Chain, random: Random) -> Slip:
    """For a visit that was called off or, where the month has none, for no service record at all."""
    return _added(billing, chain, None if chain.claims else chain.key, random.choice(billing.billed).billable, random)


def wrong_units(billing: Billing, chain: Chain, random: Random) -> Slip:
    near = [chain.billable + step for step in (-2, -1, 1, 2)]
    units = random.choice([units for units in near if units > 0 and units != chain.service["units"]])
    return _rebilled(billing, chain, chain.claim._replace(units=units))


def wrong_claim_rate(billing: Billing, chain: Chain, random: Random) -> Slip:
    """The payer's last rate, or else any other on the cards."""
    right, own = chain.card["rate_cents"], billing.cards[chain.payer, chain.code]
    outdated = own[: own.index(chain.card)][-1:] if random.random() < 0.7 else []
    others = [card for cards in billing.cards.values() for card in cards]
    rates = [[c["rate_cents"] for c in cards if 0 < c["rate_cents"] != right] for cards in (outdated, others)]
    return _rebilled(
        billing, chain, chain.claim._replace(rate_cents=random.choice(rates[0] or rates[1] or [right * 10]))
    )


def outside_authorisation(billing: Billing, chain: Chain, random: Random) -> Slip:
    if chain.claims:
        return _rebilled(billing, chain, chain.claim._replace(units=chain.service["units"]))
    return _added(billing, chain, chain.key, chain.service["units"], random)


def wrong_case(billing: Billing, chain: Chain, random: Random) -> Slip:
    case = random.choice([case for case, payer in billing.payers.items() if payer != chain.payer])
    return _rebilled(billing, chain, chain.claim._replace(case=case))


def claim_misposted(billing: Billing, chain: Chain, random: Random) -> Slip:
    right, income = billing.voucher(chain), billing.accounts(chain.payer, chain.code)[0]
    accounts = sorted({billing.accounts(*key)[0] for key in billing.cards} - {income})
    payers = sorted(set(billing.payers.values()) - {chain.payer})
    shown: list[Voucher] = [right.at(random.choice(swaps(right.cents) or [right.cents * 10]))]
    if accounts:
        shown.append(right.recoded(income, random.choice(accounts)))
    if payers:
        other = random.choice(payers)
        shown.append(right.edited(lambda line: _renamed(line, chain.payer, other)))
    return Slip(chain, chain.claim, chain.claim, Injection(right, (random.choice(shown),)))


SLIPS: dict[str, Callable[[Billing, Chain, Random], Slip]] = {
    slip.__name__: slip
    for slip in (
        service_unbilled,
        claim_without_service,
        wrong_units,
        wrong_claim_rate,
        outside_authorisation,
        wrong_case,
        claim_misposted,
    )
}


def places(billing: Billing) -> dict[str, list[Chain]]:
    """By kind."""
    claimed, idle = billing.open_claims, [chain for chain in billing.unbillable if chain.card["rate_cents"] > 0]
    return dict.fromkeys(SLIPS, claimed) | {
        "claim_without_service": [chain for chain in idle if not chain.service["units"]] or claimed,
        "outside_authorisation": [chain for chain in (*idle, *claimed) if chain.service["units"] > chain.billable],
        "wrong_case": claimed if len(set(billing.payers.values())) > 1 else [],
    }
