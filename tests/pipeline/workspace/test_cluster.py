import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import dagster as dg
import pytest

from pipeline.orchestration.runs import dagster_home, open_instance
from pipeline.workspace import pool
from pipeline.workspace.home import Workspace
from tests.conftest import TRANCHE, Tieout
from tests.ledgers import ROOT
from tests.pipeline.operating import add, books, free_ports
from tranches.manifest import file_hashes

POSTGRES = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)


@contextlib.contextmanager
def running(*command, stop=signal.SIGKILL, **options):
    """Under a background job, a program ignores SIGQUIT unless it has a handler of its own."""
    process = subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    try:
        yield process
    finally:
        process.send_signal(stop)
        process.wait()


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_bytes_even_when_a_worker_is_killed(tieout, tmp_path_factory):
    from distributed import Client

    add(tieout, books(*range(1, 10)))
    tieout.build(24)
    address, dask = f"tcp://127.0.0.1:{free_ports(1)[0]}", (sys.executable, "-m", "dask")
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    worker = (*dask, "worker", address, *local, "--nthreads", 1, "--no-nanny")
    remote = Tieout(tmp_path_factory.mktemp("remote"))
    add(remote, books(*range(1, 10)))
    (remote.home / "settings.toml").write_text(f'[cluster]\nscheduler = "{address}"')
    with (
        running(*dask, "scheduler", *local, "--port", address.rpartition(":")[2]),
        running(*worker, cwd=ROOT) as doomed,
        running(*worker, cwd=ROOT),
        Client(address, timeout=120, set_as_default=False) as client,
    ):
        client.wait_for_workers(2, timeout=120)
        remote.build(24)
        assert file_hashes(remote.candidate) == file_hashes(tieout.candidate)
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

        def kill_in_mid_batch():
            """With the worker paused, a half-written batch that stays half written is its own."""
            while not built.is_set():
                doomed.send_signal(signal.SIGSTOP)
                if unfinished := list(remote.home.glob("work/*/batches/*/.tasks.*.partial")):
                    built.wait(3)
                    if any(path.exists() for path in unfinished):
                        return doomed.kill()
                doomed.send_signal(signal.SIGCONT)
                time.sleep(0.01)
            return None

        shutil.rmtree(remote.home / "work" / TRANCHE)
        shutil.rmtree(remote.candidate)
        built, killer = threading.Event(), threading.Thread(target=kill_in_mid_batch)
        killer.start()
        try:
            remote.build(24)
        finally:
            built.set()
            killer.join()
        assert doomed.poll() == -signal.SIGKILL
    assert file_hashes(remote.candidate) == file_hashes(tieout.candidate)
    assert list(remote.home.rglob(".*.partial")) == []


def test_a_cluster_that_does_not_answer_is_named_as_the_cause(built, monkeypatch):
    monkeypatch.setattr(pool, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        (built.home / "settings.toml").write_text(f'[cluster]\nscheduler = "tcp://127.0.0.1:{closed.getsockname()[1]}"')
        assert "No Dask scheduler answers" in built.build(expect=1).err


@contextlib.contextmanager
def postgres():
    """Postgres will not run as root."""
    user, port = {"user": "postgres"} if os.geteuid() == 0 else {}, str(free_ports(1)[0])
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, "postgres")
        initialise = [POSTGRES / "initdb", "--no-sync", "-U", "tieout", "-A", "trust", "-E", "UTF8", folder]
        subprocess.run(initialise, check=True, capture_output=True, cwd=folder, **user)
        serve = (POSTGRES / "postgres", "-F", "-D", folder, "-k", folder, "-h", "127.0.0.1", "-p", port)
        with running(*serve, stop=signal.SIGQUIT, cwd=folder, **user) as server:
            while subprocess.run([POSTGRES / "pg_isready", "-q", "-h", "127.0.0.1", "-p", port]).returncode:
                assert server.poll() is None
                time.sleep(0.1)
            yield {
                "PGHOST": "127.0.0.1",
                "PGPORT": port,
                "PGDATABASE": "postgres",
                "PGUSER": "tieout",
                "PGPASSWORD": "x",
            }


@pytest.mark.slow
@pytest.mark.skipif(POSTGRES is None, reason="postgresql is not installed")
def test_dagster_keeps_its_runs_in_postgres_after_the_edit_that_its_settings_describe(built, monkeypatch):
    before, workspace = file_hashes(built.candidate), Workspace(built.home)
    settings = dagster_home(workspace) / "dagster.yaml"
    head, _, rest = settings.read_text().partition("run_storage:")
    storage, _, tail = rest.partition("\n\n")[2].partition("\n\n")
    settings.write_text("\n".join([head, storage.replace("# ", ""), tail]))
    shutil.rmtree(built.candidate)
    with postgres() as variables:
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        built.build()
        with open_instance(workspace) as instance:
            assert {run.status for run in instance.get_runs()} == {dg.DagsterRunStatus.SUCCESS}
        count = [POSTGRES / "psql", "-Atc", "select count(*) from runs where pipeline_name = 'build_tranche'"]
        assert subprocess.run(count, capture_output=True, text=True).stdout == "1\n"
    assert file_hashes(built.candidate) == before
