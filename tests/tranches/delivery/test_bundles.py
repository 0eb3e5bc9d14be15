import io
import json
import shutil
import subprocess
import tarfile

import pytest

from tests.ledgers import needs
from tranches.delivery.bundles import BUNDLES, WHOLE, ChangedTranche, bundles_in, write_bundle
from tranches.delivery.signing import public_key, sign_manifest
from tranches.delivery.verification import verify
from tranches.manifest import file_hashes, write_manifest

SEED, OTHER_SEED = bytes(32), bytes(range(32))
KEY = public_key(SEED)
FILES = {
    "README.md": "datasheet",
    "harness/run.sh": "run",
    "tasks/instances.jsonl": '{"instance_id": "A", "split": "train"}\n{"instance_id": "B", "split": "eval"}\n',
    "tasks/A/task.md": "to train on",
    "tasks/B/task.md": "held out",
    "trajectories/A/trajectory.jsonl": "steps",
    "graders/instances.jsonl": "answers",
    "graders/train.jsonl": "the train answers",
    "graders/trajectories/B/trajectory.jsonl": "steps that show an answer",
}
COMMON = {"manifest.json", "README.md", "harness/run.sh", "tasks/instances.jsonl"}


@pytest.fixture
def tranche(tmp_path):
    folder = tmp_path / "released"
    for path, text in FILES.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    write_manifest(folder, "2026-12", "released")
    sign_manifest(folder, SEED)
    return folder


def packed(tranche, bundle):
    write_bundle(tranche, bundle, archive := tranche.parent / f"{bundle}.tar.gz")
    return archive


def unpacked(tranche, *bundles):
    for bundle in bundles:
        shutil.unpack_archive(packed(tranche, bundle), tranche.parent / "lab")
    return tranche.parent / "lab" / "2026-12"


@pytest.mark.parametrize(
    ("bundle", "own"),
    [
        ("train", {"tasks/A/task.md", "trajectories/A/trajectory.jsonl"}),
        ("eval", {"tasks/B/task.md"}),
        ("graders", {"graders/instances.jsonl", "graders/train.jsonl", "graders/trajectories/B/trajectory.jsonl"}),
        ("train-graders", {"graders/train.jsonl"}),
    ],
)
def test_a_bundle_holds_its_own_part_and_verifies_packed_and_unpacked(tranche, bundle, own):
    folder = unpacked(tranche, bundle)
    assert set(file_hashes(folder)) == COMMON | own | {f"{bundle}.bundle"}
    for path in (folder, packed(tranche, bundle)):
        assert (verify(path, KEY).problems, verify(path, KEY).bundles) == ([], [bundle])


def test_three_bundles_together_are_the_tranche(tranche):
    assert bundles_in(tranche) == list(BUNDLES)
    folder = unpacked(tranche, *WHOLE)
    assert file_hashes(folder).items() > file_hashes(tranche).items()
    assert verify(folder, KEY).problems == []


def test_a_bundle_is_the_same_bytes_each_time(tranche):
    first = packed(tranche, "train").read_bytes()
    (tranche / "README.md").touch()
    assert packed(tranche, "train").read_bytes() == first


def test_a_changed_file_is_not_packed(tranche):
    (tranche / "tasks/A/task.md").write_text("changed")
    with pytest.raises(ChangedTranche):
        packed(tranche, "train")


def test_a_lost_task_is_noticed_even_if_it_was_the_only_one_of_its_side(tranche):
    folder = unpacked(tranche, "train", "eval")
    for place in (folder, tranche):
        shutil.rmtree(place / "tasks/B")
        assert verify(place).problems == ["tasks/B/task.md: missing"]


def test_a_forged_manifest_fails_however_it_is_signed(tranche):
    signature = json.loads((tranche / "manifest.json").read_text())["signature"]
    (tranche / "tasks/A/task.md").write_text("changed")
    write_manifest(tranche, "2026-12", "pending")
    assert verify(tranche, KEY).problems == ["manifest.json: not signed"]
    write_manifest(tranche, "2026-12", "released")
    assert verify(tranche).problems == ["manifest.json: not signed"]
    forged = json.loads((tranche / "manifest.json").read_text())
    (tranche / "manifest.json").write_text(json.dumps(forged | {"signature": signature}))
    assert verify(tranche).problems == ["manifest.json: changed after it was signed"]
    sign_manifest(tranche, OTHER_SEED)
    assert verify(tranche, KEY).problems == ["manifest.json: signed with another key"]


@pytest.mark.parametrize("name", ["2026-12/README.md", "2026-12/extra", "2026-12/../extra", "elsewhere/README.md"])
def test_an_archive_with_one_more_member_fails(tranche, name):
    with tarfile.open(packed(tranche, "eval")) as good, tarfile.open(tranche.parent / "bad.tar", "w") as bad:
        for member in good:
            bad.addfile(member, good.extractfile(member))
        bad.addfile(tarfile.TarInfo(name), io.BytesIO())
    assert len(verify(tranche.parent / "bad.tar").problems) == 1


def test_a_newer_format_is_named_whatever_else_its_manifest_holds(tranche):
    (tranche / "manifest.json").write_text('{"format_version": 99, "files": []}')
    verification = verify(tranche)
    assert verification.too_new and verification.problems == [
        "manifest.json: format version 99 is newer than this tieout reads"
    ]


def test_a_cut_archive_fails(tranche):
    archive = packed(tranche, "train")
    whole = archive.read_bytes()
    for length in (0, 5, len(whole) // 3, len(whole) // 2):
        archive.write_bytes(whole[:length])
        assert verify(archive).problems


@needs("openssl")
def test_openssl_accepts_the_signature_as_the_docs_describe_it(tranche, tmp_path):
    manifest = json.loads((tranche / "manifest.json").read_text())
    signature = manifest.pop("signature")
    (tmp_path / "message").write_text(json.dumps(manifest, sort_keys=True, separators=(",", ":")))
    (tmp_path / "signature").write_bytes(bytes.fromhex(signature["r"] + signature["s"]))
    (tmp_path / "key").write_bytes(bytes.fromhex("302a300506032b6570032100" + KEY))  # The key, wrapped in DER.
    command = "openssl pkeyutl -verify -pubin -keyform DER -inkey key -rawin -in message -sigfile signature"
    assert subprocess.run(command.split(), cwd=tmp_path, capture_output=True).returncode == 0
