from itertools import combinations
from pathlib import Path
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.calibration.results.figures import figures, wilson
from harness.calibration.results.gate import judge
from harness.calibration.results.runs import Attempt, Run, Setup, Tokens, open_run
from harness.calibration.settings import Price, Settings, read_settings
from harness.schema.results import HarnessError


def attempts(outcomes, task="A"):
    """`+` is a pass, `-` a failure, and `?` an error of the provider's."""
    marks = {"+": {"passed": True}, "-": {"passed": False}, "?": {"unscored": "provider_error"}}
    return [Attempt(instance_id=task, tokens=Tokens(input=900, output=100), **marks[mark]) for mark in outcomes]


def setup_of(model="lab/small", **changes):
    usual = Setup(content="c", model=model, name=model, mode="tools", token_limit=9, turn_limit=9)
    return usual.model_copy(update=changes)


def run_of(setup, **tasks):
    return Run(Path(), setup, None, [each for task, outcomes in tasks.items() for each in attempts(outcomes, task)])


@pytest.mark.parametrize(
    ("passed", "tasks", "interval"), [(0, 10, (0, 0.2775)), (5, 10, (0.2366, 0.7634)), (81, 263, (0.2553, 0.3662))]
)
def test_the_interval_is_wilsons(passed, tasks, interval):
    assert wilson(passed / tasks, tasks) == pytest.approx(interval, abs=5e-5)


def test_more_attempts_at_the_same_tasks_do_not_narrow_the_interval():
    few, many = (figures([attempts("+" * n), attempts("-" * n)], None) for n in (1, 20))
    assert few.interval == many.interval


@given(st.lists(st.text("+-", min_size=4, max_size=4), min_size=1, max_size=4), st.integers(1, 4))
def test_pass_at_k_and_pass_hat_k_are_the_shares_of_all_draws(tasks, k):
    found = figures([attempts(task) for task in tasks], None)
    draws = [draw for task in tasks for draw in combinations(task, k)]
    assert found.pass_at_k[k] == pytest.approx(fmean("+" in draw for draw in draws))
    assert found.pass_hat_k[k] == pytest.approx(fmean("-" not in draw for draw in draws))


def test_each_task_weighs_the_same_and_cost_needs_a_price():
    tasks = [attempts("+++"), attempts("-")]
    assert (figures(tasks, None).pass_rate, figures(tasks, None).cost_per_attempt) == (0.5, None)
    assert figures(tasks, Price(input=2, output=10)).cost_per_attempt == pytest.approx(0.0028)
    assert Tokens(cache_read=10**6, cache_write=10**6).cost(Price(input=2, output=10, cache_read=0.5)) == 2.5


def test_the_gate_goes_by_the_best_result_and_counts_only_named_frontier_models():
    runs = [
        run_of(setup_of(), A="----", B="----", C="--", D="??"),
        run_of(setup_of("lab/large"), A="++-?", B="+-"),
        run_of(setup_of("lab/large", token_limit=1), A="------"),
        run_of(setup_of("lab/large", mode="context"), B="--"),
    ]
    difficulty = judge(runs, Settings(frontier=["lab/large"]))
    stamps = {task: (stamp.pass_rate, stamp.frontier_models_tested) for task, stamp in difficulty.stamps.items()}
    assert stamps == {"A": (2 / 3, 1), "B": (0.5, 1), "C": (0, 0)}
    assert difficulty.dropped == ["A"]
    assert not any(stamp.frontier_models_tested for stamp in judge(runs, Settings()).stamps.values())


def test_a_run_survives_a_torn_line_and_refuses_a_second_writer(tmp_path):
    with open_run(tmp_path, setup_of(), Price(input=1, output=2)) as (run, add):
        add(attempts("+")[0])
        with pytest.raises(HarnessError, match="Another process"), open_run(tmp_path, setup_of(), None):
            pass
    with (run.folder / "attempts.jsonl").open("a") as file:
        file.write('{"instance_id": "A", "tok')
    with open_run(tmp_path, setup_of(), None) as (run, add):
        add(attempts("-")[0])
    assert (Run.read(run.folder).attempts, run.price.output) == (attempts("+-"), 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("frontier = []", r"no \[calibration\] table"),
        ("[calibration]\nmax_pass_rate = 50", "calibration.max_pass_rate"),
        ("[calibration]\nfronteir = []", "calibration.fronteir"),
        ("[calibration", "cannot be read as TOML"),
    ],
)
def test_bad_settings_name_their_cause(tmp_path, text, cause):
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(HarnessError, match=cause):
        read_settings(tmp_path / "settings.toml")


def test_the_gate_takes_a_lower_bound_and_attempts_that_confirm_drop_nothing():
    run, band = run_of(setup_of(), A="----", B="+---", C="+++-", D="++--"), Settings(min_pass_rate=0.25)
    assert (judge([run], band).too_hard, judge([run], band).too_easy) == (["A"], ["C"])

    fresh = [each.model_copy(update={"confirms": True}) for each in attempts("+++", "B")]
    confirmed = judge([Run(run.folder, run.setup, None, run.attempts + fresh)], band)
    assert (confirmed.dropped, confirmed.measured) == (["A", "C"], 4)
    assert {task: (s.pass_rate, s.models[0].attempts) for task, s in confirmed.stamps.items()} == {"B": (1, 3)}
