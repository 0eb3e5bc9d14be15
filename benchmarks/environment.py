"""`reset` and grading on the largest tasks, beside reading their Parquet files; and memory over many episodes."""

import argparse
import datetime
import gc
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random

import polars as pl

from benchmarks.measuring import TIEOUT, seconds
from harness.environment import Environment
from harness.grading.grader import grade_state
from harness.reference import play
from harness.schema.packed import unpacked
from harness.schema.records import Record
from harness.schema.task import Task
from harness.tranche import Tranche

ACCOUNTS = ["Rent", "Travel", "Meals", "Software", "Repairs", "Postage"]
VOUCHERS_A_DAY = 68  # With its history and the days after, a month then fills a task's 5,000 lines.


def build(folder: Path) -> Path:
    """A tranche of dense months, made by the `tieout` command."""
    random, rows = Random(1), []
    for number in range(VOUCHERS_A_DAY * 100):
        date = datetime.date(2024, 1, 1) + datetime.timedelta(days=number // VOUCHERS_A_DAY)
        party, amount = random.randrange(500), f"{random.randrange(100, 10**6) / 100:.2f}"
        rows.append((number, date, ACCOUNTS[party % len(ACCOUNTS)], f"Supplier {party}", "Order", amount, ""))
        rows.append((number, date, "Bank", f"Supplier {party}", "Order", "", amount))
    columns = ["voucher", "date", "account", "party", "memo", "debit", "credit"]
    pl.DataFrame(rows, columns, orient="row").write_csv(folder / "books.csv")
    tieout = [str(TIEOUT), "--home", str(folder / "home")]
    for command in (
        ["add", "Benchmark", str(folder / "books.csv"), "--consent", "synthetic"],
        ["build", "--tranche", "2026-01", "--instances", "20", "--families", "bank_reconciliation,period_close"],
    ):
        subprocess.run([*tieout, *command], check=True, stdout=subprocess.DEVNULL)
    return folder / "home" / "candidates" / "2026-01"


def compare(folder: Path, record: Record, rounds: int) -> str:
    environment = Environment(folder)
    environment.reset()
    play(environment, record.oracle.reference_submission)
    state, tables = environment.state, Task.read(folder).tables
    if not grade_state(Task(tables), record, state).passed:
        sys.exit(f"The reference fails {record.instance_id}")

    def reset_afresh() -> None:
        unpacked.cache_clear()
        environment.reset()

    steps: list[Callable[[], object]] = [
        lambda: [pl.read_parquet(path) for path in (folder / "ledger").glob("*.parquet")],
        reset_afresh,
        lambda: grade_state(Task.read(folder), record, state),  # From the files, with nothing cached.
    ]
    timings = [[seconds(step) for step in steps] for _ in range(rounds)]
    read, reset, grade = (statistics.median(column) for column in zip(*timings, strict=True))
    size = f"{tables['journal'].height:6,} lines {len(state.matches):6,} matches"
    ratios = f"reset {reset / read:3.1f}x   grade {grade / read:3.1f}x"
    return f"{record.family:<20}{size}   read {read * 1000:5.1f} ms   {ratios}"


def resident_mib() -> float:
    gc.collect()
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


def episodes(tranche: Tranche, records: list[Record], count: int) -> None:
    """Each is a new environment, a query, the reference through the tools, and a grade."""
    for number in range(1, count + 1):
        record = records[number % len(records)]
        environment = Environment(tranche.task_folder(record.instance_id))
        environment.reset()
        environment.step("query_ledger", {"sql": "SELECT account, sum(amount_cents) FROM journal GROUP BY 1"})
        play(environment, record.oracle.reference_submission)
        if not tranche.grade_state(environment.state).passed:
            sys.exit(f"The reference fails {record.instance_id}")
        if number % max(count // 5, 1) == 0:
            print(f"after {number:5,} episodes {resident_mib():6.1f} MiB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tranche", type=Path, metavar="DIR", help="measure this one, and build none")
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--episodes", type=int, default=1000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tranche = Tranche(args.tranche or build(Path(scratch)))

        def lines(record: Record) -> int:
            return Task.read(tranche.task_folder(record.instance_id)).tables["journal"].height

        largest = list({record.family: record for record in sorted(tranche.records.values(), key=lines)}.values())
        for record in largest:
            print(compare(tranche.task_folder(record.instance_id), record, args.rounds), flush=True)
        episodes(tranche, largest, args.episodes)


if __name__ == "__main__":
    main()
