"""`tieout add` and `tieout build` on a large table, beside Polars converting the same file to Parquet."""

import argparse
import datetime
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import polars as pl
from faker import Faker

TIEOUT = str(Path(sys.executable).with_name("tieout"))
CONVERT = "import sys, polars; polars.read_csv(sys.argv[1]).write_parquet(sys.argv[1] + '.parquet')"
ACCOUNTS = ["Rent", "Travel", "Meals", "Software", "Repairs", "Postage"]
VOUCHERS_A_DAY = 60


def write_books(path: Path, lines: int) -> None:
    """Two-line vouchers with 5,000 parties, and a memo that names a person in each."""
    random, fake = Random(1), Faker()
    fake.seed_instance(1)
    parties = [fake.company() for _ in range(5000)]
    people = [fake.name() for _ in range(5000)]
    rows = []
    for number in range(lines // 2):
        date = datetime.date(2000, 1, 1) + datetime.timedelta(days=number // VOUCHERS_A_DAY)
        party, amount = random.randrange(len(parties)), f"{random.randrange(100, 10**6) / 100:.2f}"
        memo = f"Order {random.randrange(60)} approved by {random.choice(people)}"
        rows.append((number, date, ACCOUNTS[party % len(ACCOUNTS)], parties[party], memo, amount, ""))
        rows.append((number, date, "Bank", parties[party], memo, "", amount))
    pl.DataFrame(rows, ["voucher", "date", "account", "party", "memo", "debit", "credit"], orient="row").write_csv(path)


def measure(*command: str) -> tuple[float, float]:
    """Seconds, and peak memory in MiB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command[:2])} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--instances", type=int, default=12)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        books, home = f"{folder}/books.csv", ("--home", f"{folder}/home")
        write_books(Path(books), args.lines)
        build = (TIEOUT, "build", "--instances", str(args.instances), *home)
        steps = {
            "Polars, CSV to Parquet": measure(sys.executable, "-c", CONVERT, books),
            "tieout add": measure(TIEOUT, "add", "Benchmark", books, "--consent", "synthetic", *home),
            "tieout build": measure(*build),
            "tieout build, again": measure(*build),
        }
    baseline = next(iter(steps.values()))[0]
    print(f"{args.lines:,} lines, {args.instances} tasks")
    for name, (seconds, memory) in steps.items():
        print(f"{name:<24}{seconds:7.1f} s {seconds / baseline:7.1f}x {memory:7.0f} MiB")


if __name__ == "__main__":
    main()
