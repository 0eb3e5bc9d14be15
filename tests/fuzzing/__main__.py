"""Reads damaged files: `python -m tests.fuzzing FIRST LAST`. A case's number alone decides its file.

Prints each fault, and exits 1 if there is any. With one number, it also saves that case's file.
"""

import re
import signal
import sys
import traceback
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

from books.problems import BadInput
from leak_audit.extract import extract
from leak_audit.extract.piece import Unreadable
from tests.fuzzing import samples
from tests.fuzzing.mutations import MUTATIONS, mutated, one_byte
from tests.ledgers import read

MOST_CPU_SECONDS, MOST_KIB = 10, 2**20


class Fault(BaseException):
    """No reader's handler may catch it."""


def amounts(export):
    tables = (export.postings, export.statement_lines, export.invoices)
    return [cents for table in tables for cents in table["amount_cents"] if cents != 0]


@cache
def clean_amounts(name):
    (sample,) = (each for each in SAMPLES[read_as_export] if each.name == name)
    return amounts(read(sample.data, name, sample.options))


def read_as_export(sample, data, mutation):
    try:
        export = read(data, sample.name, sample.options)
    except BadInput:
        return "refused"
    if export.problems:
        return "reported"
    if None in amounts(export) or export.postings["amount_cents"].sum():
        raise Fault("an amount is missing or unbalanced, with no problem reported")
    if sample.checks_itself and mutation is one_byte:
        clean = clean_amounts(sample.name)
        # Nothing checks the first row of a running balance, so a change may make a sound entry of the opening balance.
        if clean != amounts(export) and (sample.name, clean) != ("bank_table", amounts(export)[1:]):
            raise Fault("other amounts were read, with no problem reported")
    return "read"


def read_to_scan(sample, data, mutation):
    try:
        list(extract(sample.name, data))
    except Unreadable:
        return "unreadable"
    return "scanned"


SAMPLES = {read_as_export: [*samples.exports()], read_to_scan: [*samples.delivered_files()]}


def case(number):
    random = Random(number)
    (reader,), mutation = random.choices([*SAMPLES], weights=(3, 1)), random.choice(MUTATIONS)
    sample = random.choice(SAMPLES[reader])
    return reader, sample, mutated(sample.data, mutation, random), mutation


def outcome(number):
    reader, sample, data, mutation = case(number)
    signal.setitimer(signal.ITIMER_PROF, MOST_CPU_SECONDS)
    try:
        return reader(sample, data, mutation)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # noqa: BLE001 - a panic in Polars is no Exception
        frame = [each for each in traceback.extract_tb(error.__traceback__) if "site-packages" not in each.filename][-1]
        print(f"{number} {sample.name} {mutation.__name__} {frame.filename}:{frame.lineno} {error!r:.200}", flush=True)
        return "fault"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def out_of_time(*_):
    raise Fault(f"it took over {MOST_CPU_SECONDS} seconds")


def main(first, last=None):
    if last is None:
        _, sample, data, _ = case(first)
        Path(f"{first}-{sample.name}").write_bytes(data)
    signal.signal(signal.SIGPROF, out_of_time)
    outcomes = Counter(map(outcome, range(first, (last or first) + 1)))
    # `getrusage` would count the peak of the process that started this one.
    peak = int(re.search(r"VmHWM:\s*([0-9]+)", Path("/proc/self/status").read_text())[1])
    print(", ".join(f"{count:,} {name}" for name, count in sorted(outcomes.items())) + f"; {peak // 1024:,} MiB")
    return int(bool(outcomes["fault"]) or peak > MOST_KIB)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
