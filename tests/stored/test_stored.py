"""What earlier versions of tieout stored, opened by this one. Mend the code when one fails, and never the fixture."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import polars as pl
import pytest

from harness.screens.trajectories.trajectory import Trajectory
from harness.tranche import read_records
from leak_audit.known.fixed import FixedText
from pipeline.intake.arrivals import take_arrivals
from pipeline.registers.operators import stored_operator
from pipeline.workspace.home import Workspace
from tests.conftest import Tieout
from tests.ledgers import ROOT
from tests.pipeline.operating import PARTIES, books, sources
from tests.stored.make import DELIVERED, FOLDER, LEAK, RECALLED, REVIEWER, SHOP, SIGNED
from tranches.assembly.writer import content_digest
from tranches.manifest import file_hashes, read_manifest

ARCHIVES = sorted(FOLDER.glob("*.tar.xz"), key=lambda path: int(path.name.partition(".")[0]))
VERSION = re.compile(rb"""(format_version"? ?[:=] ?)(\d+)""")
NO_FIXTURE = "Keep a fixture of this format: python -m tests.stored.make NUMBER"


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda path: path.name)
def _unpacked(request, tmp_path_factory):
    shutil.unpack_archive(request.param, folder := tmp_path_factory.mktemp("stored"))
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TIEOUT_KEY")
        Tieout(folder)("status")  # It parses the exports, once for all the tests.
    return folder


@pytest.fixture
def stored(_unpacked, tmp_path, monkeypatch):
    monkeypatch.delenv("TIEOUT_KEY")
    shutil.copytree(_unpacked / "home", tmp_path / "home")
    for name in ("lab", "episodes"):
        (tmp_path / name).symlink_to(_unpacked / name)
    return Tieout(tmp_path)


def shop_of(tieout):
    return next(each for each in tieout("status", "--names", "--json").json["operators"] if each["name"] == SHOP)


def parties(folder, token):
    """Those of the operator's own. A full close also has invented ones."""
    records = [record for record in read_records(folder / "graders") if not record.oracle.matters]
    tasks = [record.instance_id for record in records if record.source.operator == token]
    journals = [folder / "tasks" / task / "ledger" / "journal.parquet" for task in tasks]
    return set(pl.read_parquet(journals)["party"].drop_nulls())


def test_status_shows_what_happened(stored):
    status = stored("status", "--json").json
    assert [(each["tranche"], each["state"], each["tasks"], each["recipients"]) for each in status["tranches"]] == [
        (RECALLED, "recalled", 1, ["lab"]),
        (DELIVERED, "released", 5, ["lab"]),
        (SIGNED, "signed", 1, []),
    ]
    assert [task for each in status["tranches"] for task in each["superseded"]] == []
    assert sorted(each["state"] for each in status["operators"]) == ["ready", "ready", "withdrawn"]
    months = {"released": ["2024-01"], "in_review": ["2024-02"], "available": [], "open": ["2024-03"]}
    assert (shop_of(stored)["months"], shop_of(stored)["files_waiting"]) == (months, 1)


def test_a_restatement_is_told_from_the_stored_fingerprints(stored):
    token = stored("add", SHOP, stored.file(books(1, extra_cents=1), "january.csv"), "--json").json["operator"]
    records = read_records(stored.home / "released" / DELIVERED / "graders")
    own = [record.instance_id for record in records if record.source.operator == token]
    assert own and stored("status", "--json").json["tranches"][1]["superseded"] == own


def test_tokens_are_traced_through_the_vault(stored):
    tokens = parties(stored.home / "released" / DELIVERED, shop_of(stored)["operator"])
    revealed = stored("reveal", *tokens).out
    assert len(tokens) == len(PARTIES) and all(name in revealed for name in PARTIES)


def test_the_tranches_verify_and_only_the_standing_one_is_delivered(stored):
    key = stored("public-key").out
    sent = stored("deliver", DELIVERED, "--to", "lab", "--json").json["sent"]
    assert list(sent) == ["train", "eval", "graders"]
    for path in (RECALLED, DELIVERED, stored.folder / "lab" / DELIVERED, *(each["place"] for each in sent.values())):
        assert stored("verify", path, "--public-key", key, "--json").json["trusted"]
    assert "recalled" in stored("deliver", RECALLED, "--to", "lab", expect=1).err
    assert len(stored("customers", "--json").json["deliveries"]) == 3


def test_the_references_pass_and_a_cent_off_fails_and_a_lab_that_trains_grades_only_train(stored):
    records = read_records(stored.home / "released" / DELIVERED / "graders")
    assert {(r.split, r.family == "service_to_billing") for r in records} >= {("train", True), ("eval", False)}

    def passed(folder, cents=0, expect=0):
        answers = [r.oracle.reference_submission for r in records]
        lines = [each.model_copy(update={"tie_out_cents": each.tie_out_cents + cents}) for each in answers]
        file = stored.file("\n".join(each.model_dump_json() for each in lines), "answers.jsonl")
        return [json.loads(line)["passed"] for line in stored("grade", folder, file, expect=expect).out.splitlines()]

    assert (passed(DELIVERED), passed(DELIVERED, cents=1)) == ([True] * 5, [False] * 5)
    assert passed(stored.folder / "lab" / DELIVERED, expect=2) == [r.split == "train" or None for r in records]


def test_the_episodes_are_read_and_the_one_without_screens_replays(stored):
    replay = stored("replay", stored.folder / "episodes/tools", "--tranche", stored.home / "released" / DELIVERED)
    assert "1 of 1 episodes replay" in replay.err
    trajectory = Trajectory.read(stored.folder / "episodes" / "screens")
    assert [(trajectory.folder / step.screenshot).read_bytes()[1:4] for step in trajectory.steps] == [b"PNG"] * 2


def test_a_tranche_scans_clean_even_if_every_template_has_changed_since(stored, monkeypatch):
    monkeypatch.setattr("pipeline.scans.fixed_text._current", FixedText)
    assert stored("scan", DELIVERED, "--json").json["findings"] == []
    (stored.home / "fixed_text.json").unlink()
    stored("scan", stored.home / "released" / DELIVERED / "tasks", expect=1)


def test_a_signed_candidate_is_released_in_its_own_format_with_the_digest_that_was_signed(stored):
    candidate, released = (stored.home / side / SIGNED for side in ("candidates", "released"))
    signed = content_digest(candidate), read_manifest(candidate).format_version
    stored("release", SIGNED)
    assert (content_digest(released), read_manifest(released).format_version) == signed
    example = re.search(
        r"### (?:Train|Step the environment)\n.*?```python\n(.*?)```", (released / "README.md").read_text(), re.DOTALL
    )[1]
    done = subprocess.run([sys.executable, "-B", "-c", example], cwd=released, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
def test_the_workspace_goes_on_with_the_same_tokens_and_ships_nothing_twice(stored):
    token, released, workspace = shop_of(stored)["operator"], stored.home / "released", Workspace(stored.home)
    before = file_hashes(released)
    stored("release", SIGNED)
    assert "mockllm/model" in (released / SIGNED / "README.md").read_text()
    assert take_arrivals(workspace, stored_operator(workspace, token)).added == 1
    stored.build(3, tranche="2026-04")
    stored.review(tranche="2026-04", reviewer=REVIEWER)
    stored("release", "2026-04")
    stored("export", DELIVERED, "--to", stored.folder / "harbor")

    assert sources(released / "2026-04") == {(token, "2024-03")}
    assert parties(released / "2026-04", token) == parties(released / DELIVERED, token)
    tasks = [path.name for path in released.glob("*/tasks/TASK_*")]
    assert len(set(tasks)) == len(tasks) == 10
    assert before.items() < file_hashes(released).items()
    files = {str(path.relative_to(stored.folder)): path for path in stored.home.rglob("*") if path.is_file()}
    assert versions({name: path.read_bytes() for name, path in files.items()}) <= kept_versions(), NO_FIXTURE
    stored("withdraw", SHOP)
    assert LEAK not in (stored.home / "review" / "leaks.toml").read_text()


def versions(files):
    """Each kind of lasting file, with the format version that it states."""
    return {
        (re.sub(r"[0-9a-f]{8,}|\d{4}-\d\d", "*", name), int(stated[2]))
        for name, data in files.items()
        if not re.search(r"/(work|harness)/|\.(html|md)$", name) and (stated := VERSION.search(data))
    }


def kept_versions():
    kept = set()
    for archive in ARCHIVES:
        with tarfile.open(archive) as tar:
            kept |= versions({member.name: tar.extractfile(member).read() for member in tar})
    return kept


def test_every_format_version_in_the_code_has_a_fixture():
    sources = [path for path in ROOT.glob("[a-z]*/**/*.py") if path.relative_to(ROOT).parts[0] != "tests"]
    declared = re.compile(r"""(?i)format_version"?(?::| =) (?:Literal\[[\d, ]+\] = |Literal\[|")?(\d+)""")
    written = {int(number) for path in sources for number in declared.findall(path.read_text())}
    assert written and written <= {number for _, number in kept_versions()}, NO_FIXTURE


@pytest.mark.parametrize(
    ("files", "command", "status"),
    [
        *((name, ["status"], 2) for name in ("workspace.json", "settings.toml", "releases.json", "withdrawals.json")),
        *((name, ["status"], 2) for name in ("deliveries.json", "builds/*/contents.json", "builds/*/result.json")),
        *((f"review/{name}", ["status"], 2) for name in ("decisions.jsonl", "leaks.toml", "*/signoff.json", "*/q*")),
        *((f"operators/*/{name}", ["status"], 0) for name in ("operator.toml", "exports.json")),
        ("fixed_text.json", ["scan", DELIVERED], 2),
        ("released/*/manifest.json", ["verify", DELIVERED], 1),
        ("released/*/manifest.json", ["deliver", DELIVERED, "--to", "lab"], 1),
        ("released/*/manifest.json", ["grade", DELIVERED, Path(__file__)], 2),
    ],
)
def test_a_file_of_a_newer_format_is_named_as_such(stored, files, command, status):
    for path in stored.home.glob(files):
        path.write_bytes(VERSION.sub(rb"\g<1>99", path.read_bytes()))
    run = stored(*command, expect=status)
    assert "newer" in run.out + run.err
