"""With a plain draw in place of casting. `benchmarks.steering` measures the policy with the real one."""

from collections import Counter
from itertools import count
from random import Random
from statistics import fmean

import pytest

from benchmarks.steering import BAND, ScriptedModel, at_random, steered
from faults.profiles import SIZE_PROFILES
from harness.schema.dials import PRESETS, Dials
from pipeline.steering.beliefs import learn
from pipeline.steering.policy import KIND_SHARE, kept, plan, settings_to_try
from scenarios.kinds import KINDS
from scenarios.order import Order

NAMES = list(KINDS)


def drawing(random):
    numbers = count()

    def draft(dials, weights):
        size, number = SIZE_PROFILES[dials.size], next(numbers)
        places = [kind for kind in NAMES * size.most_of_a_kind if weights.get(kind, 1)]
        chosen = sorted(places, key=lambda kind: random.expovariate(weights.get(kind, 1)))[: size.matters[0]]
        names = {"month": ("OP", "2025-01"), "variant": number, "instance_id": str(number)}
        return Order(dials=dials, weights=weights, matters=Counter(chosen), **names)

    return draft


@pytest.mark.parametrize("rates", [(5, 0.06, 0.0003), (40, 0.6, 0.03)])
def test_steering_needs_under_a_third_of_the_attempts_and_no_kind_fills_the_tranche(rates):
    model, draft = ScriptedModel.drawn(*rates, random := Random(0)), drawing(random)
    attempts, orders = steered(model, draft, random, 20)
    assert attempts < at_random(model, [draft(dials, {}) for dials in settings_to_try({}) * 20], 20) / 3
    kinds = sum((Counter(order.matters) for order in orders), Counter())
    assert len(kinds) > 30 and max(kinds.values()) / kinds.total() < KIND_SHARE + 0.01


def test_it_learns_which_dial_is_hard_and_steers_by_that():
    random, usual, terse = Random(0), Dials(), Dials(guidance="terse")
    draft, models = drawing(random), {usual: 0.003, terse: 0.025}
    attempts = [
        ScriptedModel(dict.fromkeys(NAMES, rate)).attempt(draft(dials, {}), random)
        for dials, rate in [*models.items()] * 60
    ]
    beliefs = learn(attempts, NAMES)
    assert fmean(beliefs.miss_rate(kind, terse) for kind in NAMES) == pytest.approx(0.025, abs=0.008)
    orders = plan(beliefs, BAND, 30, [], [*models], NAMES[:3], draft, random)
    assert sum(order.dials == terse for order in orders) >= 24
    assert any(set(order.weights.values()) == {0} for order in orders)  # It still explores.
    assert not any(kind in order.matters for order in orders for kind in NAMES[:3])


def test_a_task_is_passed_over_where_its_kinds_have_their_share():
    draft = drawing(Random(0))
    same = [draft(PRESETS["easy"], dict.fromkeys(NAMES[10:], 0)) for _ in range(10)]
    assert len(kept(same, 10)) == 8


def test_dials_that_the_user_gave_stay():
    assert {(dials.size, dials.months) for dials in settings_to_try({"size": "large", "months": 3})} == {("large", 3)}
    assert settings_to_try(dict(PRESETS["hard"])) == [PRESETS["hard"]]
