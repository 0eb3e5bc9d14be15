from collections import Counter

from faults.chance import Chance
from faults.inject import Site
from faults.plan import Plan
from tests.ledgers import CHANCE

SITES = {
    (operator, period): [
        Site(kind, f"{period}.{n}") for kind, count in (("common", size), ("rare", 1)) for n in range(count)
    ]
    for operator, period, size in [("A", "01", 50), ("A", "02", 5), ("B", "01", 5)]
}


def plan_of(chance=CHANCE):
    return Plan(["common", "rare"], SITES, SITES.get, chance)


def test_kinds_and_operators_take_turns_until_one_runs_out():
    taken = plan_of().take(11, Counter())
    assert Counter(site.kind for sites in taken.values() for site in sites) == {"common": 8, "rare": 3}
    assert {month: len(sites) for month, sites in taken.items()} == {("A", "01"): 3, ("A", "02"): 3, ("B", "01"): 5}


def test_no_site_is_tried_twice():
    plan = plan_of()
    picks = [(month, site) for _ in range(3) for month, sites in plan.take(40, Counter()).items() for site in sites]
    assert len(picks) == len(set(picks)) == 63


def test_the_choice_depends_on_the_secret():
    assert plan_of().take(9, Counter()) == plan_of().take(9, Counter())
    assert plan_of().take(9, Counter()) != plan_of(Chance(b"other")).take(9, Counter())
