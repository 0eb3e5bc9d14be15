from harness.calibration.results import misses
from harness.calibration.results.figures import wilson
from harness.calibration.results.runs import Attempt, MatterOutcome
from harness.schema.dials import Dials


def attempt(task, size, score, *missed):
    """At a lease on a struck row, and a plain loan."""
    matters = [
        MatterOutcome(matter_id=kind, kind=kind, ways=ways, missed=kind in missed)
        for kind, ways in {"lease": ["struck_row"], "loan": []}.items()
    ]
    return Attempt(instance_id=task, score=score, dials=Dials(size=size), matters=matters)


ATTEMPTS = [
    *[attempt("A", "small", 1)] * 2,
    *[attempt("A", "small", 0.5, "lease")] * 2,
    attempt("B", "large", 0, "lease", "loan"),
]


def test_each_matter_weighs_the_same_however_often_it_was_tried():
    lease, loan = misses.by_kind(ATTEMPTS).values()
    assert (lease.matters, lease.miss_rate, lease.interval, lease.score) == (2, 0.75, wilson(0.75, 2), 0.375)
    assert loan.miss_rate == 0.5
    assert misses.by_way(ATTEMPTS) == {"plain": loan, "struck_row": lease}


def test_each_setting_of_a_dial_has_its_own_tasks():
    found = misses.by_dial(ATTEMPTS)
    rows = [(found[name].miss_rate, found[name].score) for name in ("size=small", "size=large", "months=1")]
    assert rows == [(0.25, 0.75), (1, 0), (0.625, 0.375)]
