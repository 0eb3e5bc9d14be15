from collections import Counter

import pytest

from benchmarks.tasks.answers import has_faults_that_offset
from faults.generate.collecting import Batch, collect_tasks
from faults.generate.cut import TargetIndex, cut_month
from faults.generate.plan import Plan
from faults.injector.mix import Mix
from faults.injector.targets import FaultTarget
from faults.months.month import Origin
from faults.randomness import KeyedRandom
from harness.schema.tables import TASK_FILES
from harness.schema.task import Task
from tests.ledgers import KEYED_RANDOM, OPERATOR, SHOP, intake_of
from tests.tasks import wholesaler
from tranches.assembly.answer_leaks import task_leaks
from tranches.manifest import file_hashes


def collected(folder, books, periods, wanted, keyed_random=KEYED_RANDOM, **settings):
    mix, months = Mix(**settings), {(OPERATOR, period): folder / period for period in periods}
    for (_, period), path in months.items():
        cut_month(books, period, Origin(OPERATOR, "train", True), keyed_random, mix, path)
    return collect_tasks(
        months, wanted, mix, keyed_random, lambda batches: [(folder, batch.run(folder)) for batch in batches]
    )


def test_the_default_mix(tmp_path):
    found = collected(tmp_path, wholesaler(), ["2025-04", "2025-06"], 20)
    records = [record for record, _ in found.tasks]
    assert Counter(record.level for record in records) == {2: 10, 3: 10}
    assert sum(not record.faults for record in records) == 1
    assert max(Counter((record.level, record.fault.kind) for record in records).values()) == 1
    assert [cause for record, path in found.tasks for cause in task_leaks(path, record)] == []
    assert any(has_faults_that_offset(Task.read(path), record) for record, path in found.tasks)


def test_kinds_take_their_shares(tmp_path):
    kinds = {"transposition": 3, "omission": 1}
    found = collected(tmp_path, wholesaler(), ["2025-06"], 8, level=1, kinds=kinds, families=["period_close"])
    assert Counter(record.fault.kind for record, _ in found.tasks) == {"transposition": 6, "omission": 2}
    assert {record.family for record, _ in found.tasks} == {"period_close"}


def test_tiny_books_fall_back_to_other_levels_only_in_the_default_mix(tmp_path):
    books = intake_of(SHOP).books
    found = collected(tmp_path / "a", books, ["2024-02"], 46)
    assert (len(found.tasks), min(record.level for record, _ in found.tasks)) == (46, 1)
    assert any(cause.startswith("level 2: these books give") for cause in found.skipped)
    cause = "no voucher of the months used can take it; it needs a document in a foreign currency"
    assert f"wrong_rate is skipped for {OPERATOR}: {cause}" in found.skipped
    strict = collected(tmp_path / "b", books, ["2024-02"], 30, level=2)
    assert len(strict.tasks) < 30
    assert any("the baseline" in cause for cause in strict.rejections)


def test_kinds_with_targets_and_no_task_say_whether_they_were_tried(tmp_path):
    books, kinds = intake_of(SHOP).books, {"transposition": 1, "duplicate": 1}
    found = collected(tmp_path / "a", books, ["2024-02"], 1, level=1, kinds=kinds)
    (other,) = kinds.keys() - {found.tasks[0][0].fault.kind}
    assert found.skipped == [f"possible, but not tried at this number of tasks, levels and families: {other}"]
    found = collected(tmp_path / "b", books, ["2024-02"], 1, level=2, kinds={"duplicate": 1})
    assert found.skipped[-1].startswith("duplicate fits the books, but gave no fair task")


def test_the_secret_decides_the_tasks(tmp_path):
    def files(name, secret):
        found = collected(tmp_path / name, wholesaler(), ["2025-06"], 2, KeyedRandom(secret))
        return [(record, file_hashes(path)) for record, path in found.tasks]

    assert files("a", b"one") == files("b", b"one") != files("c", b"two")


def test_operators_take_turns_and_a_new_month_keeps_the_other_slices():
    index = TargetIndex(vouchers=50, scopes=[{"omission": [str(n) for n in range(40)]}])

    def slices(*months):
        return Plan(months, lambda month: index, 4, KEYED_RANDOM).take(2, {"omission": 1}, 48, Counter())

    before, after = slices(("a", "1"), ("a", "2"), ("b", "1")), slices(("a", "1"), ("a", "2"), ("a", "3"), ("b", "1"))
    assert Counter(taken.month[0] for taken in before) == {"a": 6, "b": 6}
    assert all(taken in before for taken in after if taken.month != ("a", "3"))


def test_long_slices_share_their_evidence_across_kinds_and_no_two_clean_tasks_do():
    keys, kinds = [str(n) for n in range(8)], ["omission", "duplicate", "untied_subledger"]
    index = TargetIndex(vouchers=50, scopes=[dict.fromkeys([*kinds, "none"], keys)])
    plan = Plan([("a", "1")], lambda month: index, 4, KEYED_RANDOM)
    taken = plan.take(2, dict.fromkeys(kinds, 1), 24, Counter())
    assert [each.sites[0].variant // 2 for each in taken] == [0, 0, 0, 1, 1, 1]
    assert sorted(each.sites[0].variant for each in plan.take(2, {"none": 1}, 8, Counter())) == list(range(8))


def test_a_batch_gives_the_same_bytes_whatever_ran_before_it(tmp_path):
    cut_month(wholesaler(), "2025-06", Origin(OPERATOR, "train", True), KEYED_RANDOM, Mix(), tmp_path / "month")
    keys = TargetIndex.read(tmp_path / "month").scopes[0]

    def files(name, kind):
        targets = [FaultTarget(kind, key, 3) for key in keys[kind][:2]]
        return Batch(tmp_path / "month" / "1", targets, KEYED_RANDOM, Mix()).run(tmp_path / name), file_hashes(
            tmp_path / name
        )

    first = files("a", "transposition")
    files("b", "returned_receipt")
    assert files("c", "transposition") == first
    assert len(first[1]) == 2 * len(TASK_FILES)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--kinds", "transposition,typo"], "'typo' is not one of"),
        (["--level", "2=0"], "must be a number above 0"),
        (["--level", "5"], "'5' is not one of 1, 2, 3, 4"),
        (["--clean-share", "5%"], "a share from 0 to 1"),
    ],
)
def test_a_bad_setting_is_named(tieout, flags, said):
    assert said in tieout.build(1, *flags, expect=2).err
