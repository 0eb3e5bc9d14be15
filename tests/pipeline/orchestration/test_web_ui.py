"""Dagster's own web UI, served as users serve it, and worked in a real browser."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import TRANCHE, Tieout
from tests.ledgers import ROOT, needs
from tests.pipeline.operating import add, books, build_result, free_ports
from tranches.manifest import file_hashes

pytestmark = pytest.mark.slow
PROGRAMS = Path(sys.executable).parent
PATIENCE_SECONDS = 240
STALE = """query ($months: [String!]) {assetNodeOrError(assetKey: {path: ["ingested_books"]}) {
    ... on AssetNode {staleStatusByPartition(partitions: $months)}}}"""


def ask(port, query, **variables):
    body = json.dumps({"query": query, "variables": variables}).encode()
    request = urllib.request.Request(f"http://127.0.0.1:{port}/graphql", body, {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return next(iter(json.load(response)["data"].values()))


def soon(find):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        with contextlib.suppress(OSError):
            if found := find():
                return found
        assert time.monotonic() < deadline
        time.sleep(0.5)


@contextlib.contextmanager
def serving(*command, **options):
    """Yields the port, which must be free again once the server is told to stop."""
    (port,) = free_ports(1)
    with subprocess.Popen([*command, "--port", str(port)], start_new_session=True, **options) as server:
        try:
            soon(lambda: ask(port, "{assetNodes {id}}"))
            yield port
            server.send_signal(signal.SIGTERM)
            assert server.wait(60) == 0
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
    socket.create_server(("127.0.0.1", port)).close()


@contextlib.contextmanager
def browsing(port):
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[offline])
        page = browser.new_page(base_url=f"http://127.0.0.1:{port}", viewport={"width": 1500, "height": 900})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield page


def materialize(page, job):
    page.goto(f"/locations/pipeline.automation:tieout/jobs/{job}")
    page.get_by_role("button", name="Materialize").first.click()


def choose_all(page, count):
    """The dialog loads its partitions after it opens, and again after one is added."""

    def chosen():
        page.get_by_role("button", name="All", exact=True).click()
        page.wait_for_timeout(1000)
        return page.get_by_role("dialog").get_by_text(count, exact=True).count()

    soon(chosen)


def runs(port):
    return ask(port, "{runsOrError {... on Runs {results {jobName status}}}}")["results"]


@needs("chromium")
def test_a_tranche_is_built_and_a_restated_month_is_backfilled_from_the_web_ui(tieout, tmp_path_factory):
    by_command = Tieout(tmp_path_factory.mktemp("command"))
    token, _ = (add(each, books(1, 2, 3)) for each in (tieout, by_command))
    by_command.build(5, "--seed", 3)
    with serving(PROGRAMS / "tieout", "ui", "--no-browser", "--home", tieout.home) as port, browsing(port) as page:

        def staleness():
            return ask(port, STALE, months=[f"{token}/2024-0{month}" for month in (1, 2, 3)])["staleStatusByPartition"]

        materialize(page, "build_tranche")
        page.get_by_role("button", name="Confirm").click()  # That the books were never prepared.
        page.get_by_role("button", name="Add a partition").click()
        page.get_by_role("textbox", name="name").fill(TRANCHE)
        page.get_by_role("button", name="Save").click()
        choose_all(page, "1 partition")
        page.get_by_role("dialog").get_by_text("Config", exact=True).click()
        page.get_by_role("button", name="Add config").click()
        page.get_by_role("dialog").filter(has_text="Config Editor").locator(".CodeMirror").first.click()
        page.keyboard.insert_text("ops: {build_request: {config: {instances: 5, seed: 3, level: 1}}}")
        page.wait_for_timeout(1000)  # The editor hands its text on after a pause.
        page.get_by_role("button", name="Save config").click()
        page.get_by_role("button", name="Launch 1 run").click()
        assert soon(lambda: {run["status"] for run in runs(port)} & {"SUCCESS", "FAILURE"}) == {"SUCCESS"}
        assert file_hashes(tieout.candidate) == file_hashes(by_command.candidate)
        assert build_result(tieout) == build_result(by_command)
        assert "5 of 5" in (tieout.home / "builds" / TRANCHE / "report.html").read_text()
        assert staleness() == ["FRESH"] * 3

        add(tieout, books(2, extra_cents=1))
        soon(lambda: staleness() == ["FRESH", "STALE", "FRESH"])
        materialize(page, "prepare_books")
        choose_all(page, "3 partitions")
        page.get_by_role("button", name="Launch backfill").click()
        backfills = "{partitionBackfillsOrError {... on PartitionBackfills {results {status}}}}"
        soon(lambda: ask(port, backfills)["results"] == [{"status": "COMPLETED_SUCCESS"}])
        assert staleness() == ["FRESH"] * 3
        assert [run["status"] for run in runs(port)] == ["SUCCESS"] * 2, "one run for all months, and none by a sensor"


def test_a_port_that_is_taken_is_named(built):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in built("ui", "--port", taken.getsockname()[1], expect=2).err


def test_dagster_dev_loads_the_definitions_in_a_clone(tieout, tmp_path):
    """From a copy of the two files that it reads, since it keeps its temporary instance beside them."""
    token = add(tieout, books(1, 2))
    for name in ("pyproject.toml", "dagster.yaml"):
        shutil.copy(ROOT / name, tmp_path)
    environment = {**os.environ, "TIEOUT_HOME": str(tieout.home)}
    environment.pop("DAGSTER_HOME", None)
    with serving(PROGRAMS / "dagster", "dev", "--host", "127.0.0.1", cwd=tmp_path, env=environment) as port:
        months = '{assetNodeOrError(assetKey: {path: ["scanned_books"]}) {... on AssetNode {partitionKeys}}}'
        soon(lambda: ask(port, months)["partitionKeys"] == [f"{token}/2024-01", f"{token}/2024-02"])
        assert runs(port) == []
