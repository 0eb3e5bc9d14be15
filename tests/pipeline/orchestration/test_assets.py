"""What a data engineer sees in Dagster: lineage, staleness by month, checks, and runs that take configuration."""

import dagster as dg
import pytest
from dagster._core.definitions.data_version import CachingStaleStatusResolver
from dagster._core.loader import LoadingContextForTest

from pipeline.build.stages import BUILD_STAGES
from pipeline.intake.stages import OPERATOR_STAGES
from pipeline.orchestration.assets.sources import observe_sources
from pipeline.orchestration.definitions import QUIET, definitions
from pipeline.orchestration.runs import open_instance, runner
from pipeline.workspace.home import Workspace
from tests.conftest import TRANCHE, Tieout
from tests.pipeline.operating import add, books, build_result
from tranches.manifest import file_hashes


def stale(tieout):
    """By asset and month or label, the inputs that Dagster itself names as the reason."""
    workspace, found = Workspace(tieout.home), {}
    graph = definitions(workspace).resolve_asset_graph()
    with open_instance(workspace) as instance:
        for event in observe_sources(workspace, instance):
            instance.report_runless_asset_event(event)
        resolver = CachingStaleStatusResolver(instance, graph, LoadingContextForTest(instance))
        for key in graph.materializable_asset_keys:
            for partition in instance.get_dynamic_partitions(graph.get(key).partitions_def.name):
                if causes := resolver.get_stale_causes(key, partition):
                    reasons = {(c.dependency_asset_key or key).to_user_string() for c in causes}
                    found[key.to_user_string(), partition.rpartition("/")[2]] = reasons
    return found


def launch(tieout, job, partition=None, config=None, **options):
    """As the web UI does: with no command round the run, and so no lock."""
    workspace = Workspace(tieout.home)
    run_config = QUIET | ({"ops": {"build_request": {"config": config}}} if config else {})
    with open_instance(workspace) as instance:
        if job != "prepare_books":
            instance.add_dynamic_partitions("tranches", [partition])
        job = definitions(workspace).resolve_job_def(job)
        return job.execute_in_process(run_config, instance, partition, raise_on_error=False, **options)


def prepare(tieout, first, last, **options):
    span = {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}
    return launch(tieout, "prepare_books", tags=span, **options)


def made(run):
    return {(event.asset_key.to_user_string(), event.partition) for event in run.get_asset_materialization_events()}


def why(run):
    return run.get_step_failure_events()[0].step_failure_data.user_failure_data.description


@pytest.fixture(scope="module")
def _three_months(tmp_path_factory):
    tieout = Tieout(tmp_path_factory.mktemp("months"))
    add(tieout, books(1, 2, 3))
    tieout.build(4)
    return tieout


@pytest.fixture
def months(_three_months, tmp_path):
    return _three_months.copy(tmp_path)


def test_each_asset_is_described_and_names_what_it_reads(tmp_path):
    specs = (defined := definitions(Workspace(tmp_path))).resolve_all_asset_specs()
    reads = {spec.key.to_user_string(): {dep.asset_key.to_user_string() for dep in spec.deps} for spec in specs}
    checks = [check for asset in defined.assets for check in getattr(asset, "check_specs", ())]
    assert len(checks) > 25 and all(spec.description for spec in (*specs, *checks))
    assert reads["deidentified_books"] == {"ingested_books", "validated_books", "deidentification_rules"}
    assert reads["candidate"] == {"certified_tasks", "recorded_episodes"}
    assert reads["released_tranche"] == {"candidate", "sign_off"}


def test_a_build_is_one_run_that_reports_every_month_and_check(months):
    token = months.settings.parent.name
    with runner(Workspace(months.home)) as jobs:
        assert not jobs.instance.telemetry_enabled
        assert [run.job_name for run in jobs.instance.get_runs()] == ["build_tranche"]
        keys = [f"{token}/2024-0{month}" for month in (1, 2, 3)]
        for stages, partitions in ((OPERATOR_STAGES, keys), (BUILD_STAGES, [TRANCHE])):
            for stage in stages:
                assert jobs.instance.get_materialized_partitions(dg.AssetKey(stage.title)) == set(partitions)
        for stage in (*OPERATOR_STAGES[:1], *OPERATOR_STAGES[2:], *BUILD_STAGES):
            for name in stage.checks:
                key = dg.AssetCheckKey(dg.AssetKey(stage.title), name)
                assert jobs.instance.get_latest_asset_check_evaluation_record(key).status.name == "SUCCEEDED"
    assert stale(months) == {}


def test_a_restated_month_makes_only_that_month_stale(months):
    token = months.settings.parent.name
    add(months, books(1) + books(2, extra_cents=1).partition("\n")[2] + books(3).partition("\n")[2])
    assert stale(months) == {
        ("ingested_books", "2024-02"): {"source_books"},
        ("scanned_books", "2024-02"): {"source_books"},
        ("clean_months", TRANCHE): {"operator_roster"},
        ("scanned_candidate", TRANCHE): {"operator_roster"},
    }
    run = launch(months, "prepare_books", f"{token}/2024-02")
    assert made(run) == {(stage.title, f"{token}/2024-02") for stage in OPERATOR_STAGES}
    assert {partition for _, partition in stale(months)} == {TRANCHE}
    months.build(4)
    assert stale(months) == {}


def test_a_new_rule_makes_the_operators_months_stale_and_not_its_ingest(months):
    months.edit("identities = []", 'identities = ["Quillon"]')
    found = stale(months)
    assert {found["deidentified_books", f"2024-0{month}"].pop() for month in (1, 2, 3)} == {"deidentification_rules"}
    assert not {"ingested_books", "validated_books"} & {asset for asset, _ in found}
    months.build(4)
    assert stale(months) == {}


def test_one_run_covers_many_months_and_one_operators_failure_stops_no_other(months):
    good, bad = months.settings.parent.name, add(months, books(1, 2), name="Halvorn Mills")
    stale(months)
    settings = months.home / "operators" / bad / "operator.toml"
    settings.write_text(settings.read_text().replace('"Expenses:Rent" =', '"Expenses:Lease" ='))
    run = prepare(months, f"{good}/2024-02", f"{bad}/2024-02")
    assert f"{bad} validated_books, accounts_exist" in why(run)
    assert {key for asset, key in made(run) if asset == "scanned_books"} == {f"{good}/2024-02", f"{good}/2024-03"}
    failed = {(each.check_name, each.partition) for each in run.get_asset_check_evaluations() if not each.passed}
    assert failed == {("accounts_exist", f"{bad}/2024-01"), ("accounts_exist", f"{bad}/2024-02")}


def test_a_failed_check_passes_again_once_its_cause_is_undone(months):
    key = f"{months.settings.parent.name}/2024-01"
    months.edit('"Expenses:Rent" =', '"Expenses:Lease" =')
    assert not launch(months, "prepare_books", key).success
    months.edit('"Expenses:Lease" =', '"Expenses:Rent" =')
    checks = launch(months, "prepare_books", key).get_asset_check_evaluations()
    assert [each.passed for each in checks if each.check_name == "accounts_exist"] == [True] * 3


def test_a_withdrawn_operator_loses_its_partitions(months):
    kept = add(months, books(1), name="Halvorn Mills")
    months("withdraw", "Zephrine Works", "--yes")
    stale(months)
    with open_instance(Workspace(months.home)) as instance:
        assert instance.get_dynamic_partitions("operator_months") == [f"{kept}/2024-01"]


def test_a_run_with_configuration_gives_what_the_command_gives(tieout, tmp_path_factory):
    other = Tieout(tmp_path_factory.mktemp("command"))
    for each in (tieout, other):
        add(each, books(1, 2, 3))
    other("build", "--tranche", TRANCHE, "--instances", 5, "--seed", 3, "--level", "1=2,2")
    assert launch(tieout, "build_tranche", TRANCHE, {"instances": 5, "seed": 3, "levels": {"2": 1, "1": 2}}).success
    assert file_hashes(tieout.candidate) == file_hashes(other.candidate)
    assert build_result(tieout) == build_result(other)
    assert "5 of 5" in (tieout.home / "builds" / TRANCHE / "report.html").read_text()


def test_a_rebuild_replaces_the_report_and_repeats_the_last_request_unless_told_otherwise(months):
    report, before = months.home / "builds" / TRANCHE / "report.html", file_hashes(months.candidate)
    report.write_text("old")
    assert launch(months, "build_tranche", TRANCHE).success
    assert ("4 of 4" in report.read_text(), file_hashes(months.candidate)) == (True, before)
    short = launch(months, "build_tranche", TRANCHE, {"instances": 500, "levels": {"1": 1}})
    assert "of the 500 tasks" in why(short)
    assert (build_result(months)["status"], "of 500" in report.read_text()) == ("shortfall", True)


@pytest.mark.parametrize(
    ("label", "config", "cause"),
    [
        ("../outside", {}, "a tranche's label is YYYY-MM"),
        ("2027-01", {"instances": 0}, "instances: give a number from 1"),
        ("2027-01", {"levels": {"9": 1}}, "level: '9' is not one of"),
        ("2027-01", {"kinds": {"omission": -1}}, "kinds: Input should be greater than 0"),
        ("2027-01.2", {}, "There is no revision"),
    ],
)
def test_bad_configuration_is_named_and_writes_nothing(months, label, config, cause):
    assert cause in why(launch(months, "build_tranche", label, config))
    assert [path.name for path in months.home.glob("builds/*")] == [TRANCHE]
    assert not (months.home / "outside").exists()


def test_a_stage_run_alone_refuses_input_that_has_not_passed(months):
    months.edit("identities = []", 'identities = ["Quillon"]')
    run = launch(months, "build_tranche", TRANCHE, asset_selection=[dg.AssetKey("candidate")])
    assert "deidentified_books has not passed" in why(run)
    assert build_result(months)["status"] == "pending"


def test_a_program_can_still_prepare_an_operator_by_its_token(months):
    with runner(Workspace(months.home)) as jobs:
        outcomes = jobs.run("prepare_books", months.settings.parent.name)
    assert [(name, each.reused) for name, each in outcomes.items()] == [(each.name, True) for each in OPERATOR_STAGES]


def test_the_definitions_join_a_firms_own(tmp_path, monkeypatch):
    from pipeline.definitions import defs

    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path / "none yet"))
    own = dg.Definitions(assets=[dg.AssetSpec("invoice_to_the_lab", deps=["released_tranche"])])
    joined = dg.Definitions.merge(own, defs())
    dg.Definitions.validate_loadable(joined)
    assert [sensor.name for sensor in joined.sensors if sensor.default_status.name == "RUNNING"] == ["changed_sources"]
    assert not (tmp_path / "none yet").exists()


def test_a_broken_contract_is_a_warning_on_its_month_with_no_value(tieout):
    unbalanced = "9,2024-02-20,Expenses:Rent,Orsolt Estates,rent,777.77,\n9,2024-02-20,Assets:Bank,,rent,,777.70\n"
    token = add(tieout, books(*range(1, 13)) + unbalanced)
    stale(tieout)
    run = prepare(tieout, f"{token}/2024-01", f"{token}/2024-03")
    (failed,) = [each for each in run.get_asset_check_evaluations() if not each.passed]
    assert (run.success, failed.check_name, failed.partition) == (True, "vouchers_balance", f"{token}/2024-02")
    assert (failed.severity.name, failed.metadata, "7" in failed.description) == ("WARN", {}, False)
