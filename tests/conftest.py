import contextlib
import csv
import io
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from pipeline.cli.program import main
from tests.ledgers import SHOP
from tranches.manifest import file_hashes

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

TRANCHE = "2026-12"


def pytest_configure():
    os.environ.pop("TIEOUT_HOME", None)
    os.environ["TIEOUT_KEY"] = "5e" * 32
    os.environ["TIEOUT_NER_MODEL"] = "none"  # The tests of that layer take a model from TIEOUT_TEST_NER_MODEL.


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skip: {report.longrepr[-1]}"
    return report


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@dataclass
class Tieout:
    """The command, run in this process on a workspace of its own."""

    folder: Path

    @property
    def home(self):
        return self.folder / "home"

    @property
    def candidate(self):
        return self.home / "candidates" / TRANCHE

    @property
    def settings(self):
        return next(self.home.glob("operators/*/operator.toml"))

    def __call__(self, *args, expect=0):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                status = main([*map(str, args), "--home", str(self.home)])
            except SystemExit as stop:
                status = stop.code
        assert status == expect, err.getvalue()
        return Run(status, out.getvalue(), err.getvalue())

    def file(self, text, name="books.journal"):
        (self.folder / name).write_text(text)
        return self.folder / name

    def add(self, text=SHOP, *flags, name="Zephrine Works", expect=0):
        return self("add", name, self.file(text), "--consent", "test data", *flags, expect=expect)

    def build(self, instances=8, *flags, tranche=TRANCHE, expect=0):
        """At level 1, unless `flags` say otherwise."""
        argv = ["--tranche", tranche, "--instances", instances, "--level", 1, "--json", *flags]
        return self("build", *argv, expect=expect)

    def edit(self, old, new):
        assert old in self.settings.read_text()
        self.settings.write_text(self.settings.read_text().replace(old, new))

    def review(self, verdict=lambda text: "clear", *, catch_decoys=True, tranche=TRANCHE, reviewer="script", expect=0):
        """A scripted review. It knows the decoys from the workspace's private copy of the queue."""
        sheet = self.folder / "queue.csv"
        self("review", tranche, "--reviewer", reviewer, "--export", sheet)
        queues = [json.loads(path.read_text()) for path in self.home.glob(f"review/{tranche}/queue-*.json")]
        decoys = {item["item_id"] for queue in queues for item in queue["items"] if item["reason"] == "decoy"}
        rows = list(csv.DictReader(io.StringIO(sheet.read_text())))
        with sheet.open("w") as file:
            writer = csv.DictWriter(file, rows[0].keys())
            writer.writeheader()
            for row in rows:
                if row["item_id"] in decoys:
                    writer.writerow({**row, "verdict": "leak" if catch_decoys else "clear"})
                else:
                    writer.writerow({**row, "verdict": verdict(row["text"])})
        return self("review", tranche, "--reviewer", reviewer, "--import", sheet, expect=expect)

    def copy(self, folder):
        shutil.copytree(self.home, folder / "home")
        return Tieout(folder)

    def state(self):
        return file_hashes(self.home) if self.home.exists() else None


@pytest.fixture
def tieout(tmp_path):
    return Tieout(tmp_path)


@pytest.fixture(scope="session")
def _built(tmp_path_factory):
    tieout = Tieout(tmp_path_factory.mktemp("built"))
    tieout.add()
    tieout.build()
    return tieout


@pytest.fixture
def built(_built, tmp_path):
    """A workspace with a candidate of eight tasks."""
    return _built.copy(tmp_path)


@pytest.fixture(scope="session")
def _released(_built, tmp_path_factory):
    tieout = _built.copy(tmp_path_factory.mktemp("released"))
    tieout.review()
    tieout("release", TRANCHE)
    return tieout


@pytest.fixture
def released(_released, tmp_path):
    """The same workspace, once a scripted review has signed and the tranche is released."""
    return _released.copy(tmp_path)
