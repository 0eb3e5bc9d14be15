import shutil
import sys

import pytest

from harness.screens.scripting import scripted
from tests.conftest import TRANCHE
from tests.ledgers import needs
from tranches.manifest import file_hashes


@pytest.mark.slow
@needs("chromium")
@needs("tesseract")
def test_two_dask_workers_record_the_same_bytes_as_this_machine(tieout, monkeypatch):
    from distributed import Client, LocalCluster

    tieout.add()
    tieout.build(2, "--trajectories", 2)
    local = file_hashes(tieout.candidate)
    assert sum(path.endswith("/steps/010.png") for path in local) == 2

    # One episode for each worker.
    monkeypatch.setattr(scripted, "BATCH", 1)
    for folder in (tieout.candidate, *(tieout.home / "work" / TRANCHE).glob("*episodes")):
        shutil.rmtree(folder)
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        (tieout.home / "settings.toml").write_text(f'[cluster]\nscheduler = "{cluster.scheduler_address}"')
        tieout.build(2, "--trajectories", 2)
        # Recording alone imports it.
        demonstrated = client.run(lambda: "harness.screens.scripting.demonstrator" in sys.modules)
    assert list(demonstrated.values()) == [True, True]
    assert file_hashes(tieout.candidate) == local
