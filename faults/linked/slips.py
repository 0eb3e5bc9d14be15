"""The seven faults between a service and the ledger: where each applies, and what is shown instead."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from faults.injection import Injection
from faults.keying import swaps
from faults.linked.billed import Billing
from faults.linked.posting import ClaimPosting, with_entry, without_entry
from faults.months.chains import Chain, Claim


@dataclass(frozen=True)
class Slip:
    chain: Chain
    right: Claim | None  # None where nothing was to be billed.
    shown: Claim | None
    edits: list[Injection]  # The last voucher that they show posts the claim that is shown.


def _reposted(billing: Billing, chain: Chain, entry: ClaimPosting) -> Injection:
    right, own = billing.voucher(chain), billing.entry(chain)
    return Injection(right, (without_entry(with_entry(right, entry, own), own),))


def _unposted(billing: Billing, chain: Chain) -> Injection:
    right = billing.voucher(chain)
    return Injection(right, () if billing.is_alone(chain) else (without_entry(right, billing.entry(chain)),))


def _rebilled(billing: Billing, chain: Chain, claim: Claim) -> Slip:
    """The ledger follows the wrong claim, as it does when the billing system posts to it."""
    return Slip(chain, chain.claim, claim, [_reposted(billing, chain, billing.entry(chain, claim))])


def _next_billed(billing: Billing, chain: Chain, payer: str) -> Chain:
    """The claim that this service would be billed with, if it were billed to this payer."""

    def distance(other: Chain) -> tuple[int, ...]:
        days = (other.claim.date - chain.service["date"]).days
        return other.payer != payer, days < 0, abs(days), other.code != chain.code

    return min(billing.billed, key=distance)


def _raised(billing: Billing, chain: Chain, claim: Claim, like: Chain, random: Random) -> Slip:
    """The claim is dated and posted as `like` is: in its batch, or in a voucher of its own."""
    month, model, host = billing.month, billing.entry(like), billing.voucher(like)
    key, alone = f"REF_{random.getrandbits(64):016x}", billing.is_alone(like)
    reference = key if alone or model.claim.reference == model.claim.key else model.claim.reference
    claim = claim._replace(key=key, reference=reference, date=max(model.claim.date, chain.service["date"]))
    voucher = with_entry(host, billing.entry(chain, claim), model)
    if not alone:
        return Slip(chain, None, claim, [Injection(host, (voucher,))])
    date = min(max(host.date, claim.date), month.end)
    own = month.moved(without_entry(voucher, model), date, date, random)
    return Slip(chain, None, claim, [Injection(host, (host, own))])


def _added(billing: Billing, chain: Chain, service_record: str | None, units: int, random: Random) -> Slip:
    claim = Claim("", chain.case, service_record, chain.service["date"], units, chain.card["rate_cents"], "")
    return _raised(billing, chain, claim, _next_billed(billing, chain, chain.payer), random)


def service_unbilled(billing: Billing, chain: Chain, random: Random) -> Slip:
    return Slip(chain, chain.claim, None, [_unposted(billing, chain)])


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
    rate = random.choice(rates[0] or rates[1] or [right * 10])
    return _rebilled(billing, chain, chain.claim._replace(rate_cents=rate))


def outside_authorisation(billing: Billing, chain: Chain, random: Random) -> Slip:
    if chain.claims:
        return _rebilled(billing, chain, chain.claim._replace(units=chain.service["units"]))
    return _added(billing, chain, chain.key, chain.service["units"], random)


def wrong_case(billing: Billing, chain: Chain, random: Random) -> Slip:
    """It leaves its own payer's voucher, and is posted as the other payer's claims are."""
    case = random.choice([case for case, payer in billing.payers.items() if payer != chain.payer])
    claim, like = chain.claim._replace(case=case), _next_billed(billing, chain, billing.payers[case])
    if billing.voucher(like) is billing.voucher(chain):
        return _rebilled(billing, chain, claim)
    moved = _raised(billing, chain, claim, like, random)
    return Slip(chain, chain.claim, moved.shown, [_unposted(billing, chain), *moved.edits])


def claim_misposted(billing: Billing, chain: Chain, random: Random) -> Slip:
    """With a wrong amount, on a wrong income account, or under a wrong payer."""
    own, cents = billing.entry(chain), chain.claim.cents
    accounts = sorted({billing.coding(*key).income for key in billing.cards} - {own.coding.income})
    payers = sorted(set(billing.payers.values()) - {chain.payer})
    wrong = [own._replace(claim=own.claim._replace(units=1, rate_cents=random.choice(swaps(cents) or [cents * 10])))]
    if accounts:
        wrong.append(own._replace(coding=own.coding._replace(income=random.choice(accounts))))
    if payers:
        wrong.append(own._replace(payer=random.choice(payers)))
    return Slip(chain, chain.claim, chain.claim, [_reposted(billing, chain, random.choice(wrong))])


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


def target_chains(billing: Billing) -> dict[str, list[Chain]]:
    """By kind."""
    claimed, idle = billing.open_claims, [chain for chain in billing.unbillable if chain.card["rate_cents"] > 0]
    return dict.fromkeys(SLIPS, claimed) | {
        "claim_without_service": [chain for chain in idle if not chain.service["units"]] or claimed,
        "outside_authorisation": [chain for chain in (*idle, *claimed) if chain.service["units"] > chain.billable],
        "wrong_case": claimed if len(set(billing.payers.values())) > 1 else [],
    }
