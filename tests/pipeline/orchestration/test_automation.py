"""The daemon's parts, without the daemon."""

import datetime
import shutil

import dagster as dg
import pytest

from books.problems import BadInput
from pipeline.intake.arrivals import arrival_stamp, rejected, take_arrivals, waiting
from pipeline.intake.book_months import book_months
from pipeline.orchestration import direct
from pipeline.orchestration.daemon import automation, notices
from pipeline.orchestration.monthly import scheduled_label
from pipeline.orchestration.runs import open_instance
from pipeline.registers.operators import stored_operator
from pipeline.workspace.errors import KeyChanged, Refused, Stopped
from pipeline.workspace.home import Workspace
from tests.conftest import TRANCHE
from tests.pipeline.operating import add, books, webhook
from tranches.manifest import file_hashes

pytestmark = pytest.mark.slow


def arrive(workspace, token, files):
    workspace.intake(token).mkdir(exist_ok=True)
    for name, text in files.items():
        (workspace.intake(token) / name).write_text(text)


def test_good_files_are_added_and_a_bad_one_is_set_aside_with_its_cause(tieout):
    token, workspace = add(tieout, books(1)), Workspace(tieout.home)
    bad = books(4).replace(",,", ",,1", 1)
    arrive(workspace, token, {"feb.csv": books(2), "bad.csv": bad, "mar.csv": books(3), "may.csv.part": books(5)})
    (workspace.intake(token) / "link.csv").symlink_to(tieout.file(books(6), "elsewhere.csv"))
    taken = take_arrivals(workspace, stored_operator(workspace, token))
    assert (taken.added, taken.rejected, taken.vouchers["added"], waiting(workspace, token)) == (2, 1, 12, [])
    assert book_months(workspace, stored_operator(workspace, token)).periods == ["2024-01", "2024-02", "2024-03"]
    (kept,) = rejected(workspace, token)
    assert kept.read_text() == bad
    assert "line" in kept.with_name("bad.csv.why.txt").read_text()
    assert "1 rejected" in tieout("status").out


def test_the_sensor_waits_until_a_folder_stands_still(tieout, monkeypatch):
    token, workspace = add(tieout, books(1)), Workspace(tieout.home)
    sensor = automation.automation(workspace).resolve_sensor_def("arrived_files")
    with dg.DagsterInstance.ephemeral() as instance, dg.build_sensor_context(instance) as context:

        def requests_at(seconds):
            with monkeypatch.context() as patch:
                patch.setattr("time.time", lambda: 1e9 + seconds)
                return list(sensor(context))

        arrive(workspace, token, {"Zqname.csv": books(2)[:90]})
        assert requests_at(0) == []
        arrive(workspace, token, {"Zqname.csv": books(2)})
        assert requests_at(130) == requests_at(200) == []
        (request,) = requests_at(260)
        assert request.tags["tieout/key"] == token
        assert "Zq" not in f"{request} {context.cursor}"


def run_job(workspace, name, tranche, settings="", **options):
    """Gives the notices that it sent, and what the sensor `stopped_build` then asks for."""
    with webhook() as (address, told), open_instance(workspace) as instance:
        workspace.settings_file.write_text(f'{settings}\n[daemon]\nwebhook = "{address}"')
        definitions, before = automation.automation(workspace), instance.get_runs_count()
        instance.add_dynamic_partitions("tranches", [tranche])
        job = definitions.resolve_job_def(name)
        job.execute_in_process(instance=instance, partition_key=tranche, raise_on_error=False, **options)
        assert instance.get_runs_count() == before + 1, "a job launches no run of its own"
        return told, list(definitions.resolve_sensor_def("stopped_build")(dg.build_sensor_context(instance)))


@pytest.mark.parametrize(("error", "resumed"), [(Stopped, 1), (Refused, 0)])
def test_a_monthly_build_is_resumed_only_if_the_machine_stopped_it(built, monkeypatch, error, resumed):
    def fail(*args):
        raise error("no")

    monkeypatch.setattr("pipeline.build.stages.select", fail)
    told, requests = run_job(Workspace(built.home), "build_monthly", "2027-01")
    assert [request.partition_key for request in requests] == ["2027-01"] * resumed
    assert [(notice["event"], notice["key"]) for notice in told] == [("failed", "2027-01")]


def test_the_monthly_job_settles_for_fewer_tasks_and_never_replaces_a_candidate(built):
    workspace, schedule = Workspace(built.home), "[schedule]\ninstances = 500\nfewest_instances = 2\nmix = {level = 1}"
    before = file_hashes(built.candidate)
    assert run_job(workspace, "build_monthly", TRANCHE, schedule) == ([], [])
    assert file_hashes(built.candidate) == before
    (notice,), requests = run_job(workspace, "build_monthly", "2027-01", schedule)
    assert (notice["event"], "in another candidate" in notice["text"], requests) == ("failed", True, [])
    shutil.rmtree(built.candidate)
    told, requests = run_job(workspace, "build_monthly", TRANCHE, schedule)
    while not told:
        told, requests = run_job(workspace, "build_monthly", TRANCHE, schedule, run_config=requests[0].run_config)
    assert ([notice["event"] for notice in told], requests) == (["ready_for_review"], [])
    assert 8 < told[0]["instances"] == len(list(built.candidate.glob("tasks/TASK_*"))) < 500


def test_the_release_job_is_silent_until_a_candidate_is_signed(built):
    workspace = Workspace(built.home)
    assert run_job(workspace, "release_signed", TRANCHE) == ([], [])
    built.review()
    built.edit('consent = "test data"', 'consent = ""')
    (refused,), _ = run_job(workspace, "release_signed", TRANCHE)
    assert (refused["event"], refused["job"], "no consent" in refused["text"]) == ("failed", "release_signed", True)
    built.edit('consent = ""', 'consent = "again"')
    (released,), _ = run_job(workspace, "release_signed", TRANCHE)
    assert (released["event"], released["instances"]) == ("released", 8)


def test_a_program_can_take_in_files_and_release_without_the_daemon(built):
    workspace, token = Workspace(built.home), built.settings.parent.name
    arrive(workspace, token, {"june.csv": books(6)})
    built.review()
    with webhook() as (address, told):
        workspace.settings_file.write_text(f'[daemon]\nwebhook = "{address}"')
        direct.take_intake(workspace, token, arrival_stamp(workspace, token))
        direct.release_signed(workspace, TRANCHE)
    assert [notice["event"] for notice in told] == ["files_added", "released"]


def test_a_monthly_build_spares_months_in_review_and_may_settle_for_fewer_tasks(built):
    workspace = Workspace(built.home)
    workspace.settings_file.write_text("[schedule]\ninstances = 500\nfewest_instances = 2\nmix = {level = 1}")
    with pytest.raises(Refused, match="in another candidate"):
        direct.build_monthly(workspace, "2027-01")
    before = built.state()
    direct.build_monthly(workspace, TRANCHE)
    assert built.state() == before
    shutil.rmtree(built.candidate)
    direct.build_monthly(workspace, TRANCHE)
    states = built("status", "--json").json["tranches"]
    assert [each["state"] for each in states] == ["in review", "shortfall"]
    assert 8 < states[0]["tasks"] < 500
    assert scheduled_label(workspace, datetime.date(2026, 12, 31)) == TRANCHE


def test_a_notice_is_tried_again_and_a_dead_webhook_stops_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(notices, "PAUSES", (0, 0, 0))
    workspace = Workspace(tmp_path)
    with webhook([500, 503, 200, 500, 500, 500]) as (address, told):
        workspace.settings_file.write_text(f'[daemon]\nwebhook = "{address}"')
        for text in ("first", "second"):
            notices.notify(workspace, "released", text)
    assert [notice["text"] for notice in told] == ["first"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("[schedule]\ncron = 'monthly'", "schedule.cron"),
        ("[schedule]\ntimezone = 'Mars'", "schedule.timezone"),
        ("[schedule]\ninstance = 5", "schedule.instance"),
        ("[daemon]\nwebhook = 'secret'", "daemon.webhook"),
        ("[deamon]", "deamon is no table"),
        ("[daemon", "not valid TOML"),
        ("format_version = 2", "newer tieout"),
    ],
)
def test_bad_settings_are_named_before_the_daemon_starts(tmp_path, settings, cause):
    workspace = Workspace(tmp_path)
    workspace.settings_file.write_text(settings)
    with pytest.raises(BadInput, match=cause) as refusal:
        automation.automation(workspace)
    assert "secret" not in str(refusal.value)


def test_of_two_first_commands_only_one_makes_the_key(tmp_path, monkeypatch):
    monkeypatch.delenv("TIEOUT_KEY")
    first, second = Workspace(tmp_path / "home"), Workspace(tmp_path / "home")
    assert first.key != second.key
    first.create()
    with pytest.raises(KeyChanged):
        second.create()
    assert second.key == first.key == Workspace(tmp_path / "home").key
