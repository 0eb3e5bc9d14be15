import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import polars as pl
import pytest

from tests.pipeline.operating import add, books, sources, webhook
from tranches.manifest import file_hashes

SETTINGS = """
[daemon]
poll_seconds = 2
settle_seconds = 2
webhook = "{address}"
[schedule]
cron = "* * * * *"
instances = 3
months_per_operator = 1
mix = {{ level = 1 }}
"""


@pytest.mark.slow
def test_three_months_go_through_the_real_daemon(tieout):
    token, other = add(tieout, books(1)), add(tieout, books(1), name="Halvorn Mills")
    command = [Path(sys.executable).with_name("tieout"), "daemon", "--home", tieout.home]
    log, released = tieout.folder / "daemon.log", {}

    def next_notice(event):
        deadline = time.monotonic() + 400
        while not (found := [notice for notice in notices if notice["event"] == event]):
            assert daemon.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        notices.remove(found[0])
        return found[0]

    with webhook() as (address, notices), log.open("w") as output:
        (tieout.home / "settings.toml").write_text(SETTINGS.format(address=address))
        daemon = subprocess.Popen(command, stderr=output, start_new_session=True)
        try:
            (tieout.home / "intake" / other).mkdir(exist_ok=True)
            (tieout.home / "intake" / other / "Zqbroken.csv").write_text(books(2).replace("Assets:Bank", "", 1))
            assert next_notice("files_rejected")["operator"] == other
            assert "already running" in subprocess.run(command, capture_output=True, text=True, timeout=120).stderr
            for month in (2, 3, 4):
                upload = tieout.home / "intake" / token / "books.csv.part"
                upload.write_text(books(month))
                upload.rename(upload.with_suffix(""))
                assert next_notice("files_added")["vouchers"] == {"added": 6, "changed": 0, "removed": 0}
                tranche = next_notice("ready_for_review")["tranche"]
                assert not (tieout.home / "released" / tranche).exists()
                tieout.review(tranche=tranche)
                assert next_notice("released")["tranche"] == tranche
                folder = tieout.home / "released" / tranche
                assert sources(folder) == {(token, f"2024-0{month - 1}")}
                released[folder] = file_hashes(folder)
            daemon.terminate()
            assert daemon.wait(120) == 0
        finally:
            if daemon.poll() is None:
                os.killpg(daemon.pid, signal.SIGKILL)

    assert {folder: file_hashes(folder) for folder in released} == released
    tasks = [path.name for folder in released for path in folder.glob("tasks/TASK_*")]
    assert len(set(tasks)) == len(tasks) == 9
    parties = [
        set(pl.read_parquet(folder / "tasks/*/ledger/journal.parquet")["party"].drop_nulls()) for folder in released
    ]
    assert len(parties[0]) == 3 and parties[0] == parties[1] == parties[2]
    said = (log.read_text() + str(notices)).lower()
    assert [name for name in ("zq", "zephrine", "halvorn", "orsolt") if name in said] == []
