import hashlib
import os
import shutil
import time
import tomllib
import urllib.error
import urllib.request

import pytest
from botocore.exceptions import ClientError

from tests.conftest import TRANCHE
from tests.ledgers import needs
from tests.pipeline.operating import free_ports
from tests.s3_server import BUCKET, client, credentials, s3_server

TWO_FOLDERS = '[customers.lab]\nto = "out/lab"\n[customers.lab-two]\nto = "out/lab-two"\nbundles = ["train"]\n'


@pytest.fixture
def released(released):
    customers(released, TWO_FOLDERS)
    return released


def customers(tieout, text):
    (tieout.home / "settings.toml").write_text(text)


def deliver(tieout, customer="lab", *flags, expect=0):
    return tieout("deliver", TRANCHE, "--to", customer, "--json", *flags, expect=expect).json


def test_a_customer_gets_bundles_that_verify_against_the_public_key_and_scan_clean(released):
    sent = deliver(released)["sent"]
    assert list(sent) == ["train", "graders"]
    key = released.file(released("public-key").out, "supplier.pub")
    for bundle in sent:
        archive = released.folder / f"out/lab/{TRANCHE}/{TRANCHE}-{bundle}.tar.gz"
        assert sent[bundle]["sha256"] == hashlib.sha256(archive.read_bytes()).hexdigest()
        assert released("verify", archive, "--public-key", key, "--json").json["bundles"] == [bundle]
        assert "another key" in released("verify", archive, "--public-key", "ab" * 32, expect=1).out
        shutil.unpack_archive(archive, released.folder / "lab")
    assert released("verify", released.folder / "lab" / TRANCHE, "--public-key", key, "--json").json["trusted"]
    released("scan", released.folder / "lab" / TRANCHE)
    assert not (released.folder / "out/lab-two").exists()


def test_the_log_says_who_got_what_and_a_customer_gets_only_its_own_bundles(released):
    assert "does not get graders" in deliver(released, "lab-two", "--bundle", "graders", expect=1)["error"]
    assert "no task" in deliver(released, "lab", "--bundle", "eval", expect=2)["error"]
    deliver(released, "lab-two")
    deliver(released, "lab", "--bundle", "graders")
    logged = released("customers", "--json").json["deliveries"]
    assert [(each["customer"], list(each["sent"])) for each in logged] == [("lab-two", ["train"]), ("lab", ["graders"])]


def test_a_lab_that_only_trains_is_not_sent_the_whole_graders(released):
    customers(released, '[customers.lab]\nto = "out"\nbundles = ["train", "train-graders"]')
    assert "does not get graders" in deliver(released, "lab", "--bundle", "graders", expect=1)["error"]
    for sent in deliver(released)["sent"].values():
        shutil.unpack_archive(sent["place"], released.folder / "lab")
    assert [path.name for path in (released.folder / "lab" / TRANCHE / "graders").iterdir()] == ["train.jsonl"]
    assert released("verify", released.folder / "lab" / TRANCHE, "--json").json["bundles"] == ["train", "train-graders"]


def test_the_advice_for_an_unknown_customer_is_a_table_to_paste(released):
    table = deliver(released, "New Lab", expect=2)["error"].partition("\n\n")[2]
    assert list(tomllib.loads(table)["customers"]) == ["New Lab"]
    customers(released, table)
    assert list(deliver(released, "New Lab")["sent"]) == ["train", "graders"]


def test_a_user_with_no_name_is_logged_by_its_number(released, monkeypatch):
    monkeypatch.setattr("getpass.getuser", lambda: {}["no such user"])
    assert deliver(released)["by"] == str(os.getuid())


def test_a_delivery_that_fails_midway_is_logged_as_unconfirmed(released):
    (released.folder / f"out/lab/{TRANCHE}/{TRANCHE}-graders.tar.gz/in the way").mkdir(parents=True)
    assert "cannot be written" in deliver(released, expect=1)["error"]
    assert "train, graders (not confirmed)" in released("customers").out
    assert not list(released.folder.glob("out/**/*.partial"))


def test_a_candidate_is_not_delivered(built):
    customers(built, TWO_FOLDERS)
    assert "not released" in deliver(built, expect=1)["error"]
    assert not (built.folder / "out").exists()


def test_a_candidate_in_the_place_of_the_release_is_not_delivered(released):
    shutil.rmtree(released.home / "released" / TRANCHE)
    assert "missing or changed" in deliver(released, expect=1)["error"]
    shutil.copytree(released.candidate, released.home / "released" / TRANCHE)
    assert "missing or changed" in deliver(released, expect=1)["error"]
    assert not (released.folder / "out").exists()


def test_nothing_is_delivered_without_consent(released):
    released.edit('consent = "test data"', 'consent = ""')
    assert "consent" in deliver(released, expect=1)["error"]
    assert not (released.folder / "out").exists()


@pytest.mark.parametrize(
    ("one", "other", "cause"),
    [
        ("out", "out/lab-two", "overlap"),
        ("out/a/../b", "out/b", "overlap"),
        ("s3://bucket/labs/a", "S3://bucket/labs/", "overlap"),
        ("s3://bucket", "s3://bucket/b", "overlap"),
        ("home/out", "out", "private workspace"),
        (".", "s3://bucket", "private workspace"),
        ("s3://bucket/lab*", "out", "customers.lab.to"),
        ("gs://bucket/lab", "out", "customers.lab.to"),
    ],
)
def test_a_destination_must_be_the_customers_own(tieout, one, other, cause):
    tieout.add()
    customers(tieout, f'[customers.lab]\nto = "{one}"\n[customers.other]\nto = "{other}"\n')
    assert cause in deliver(tieout, expect=2)["error"]


@pytest.mark.slow
@needs("weed")
def test_on_s3_a_customer_reads_its_own_prefix_and_no_other_and_links_expire(released, monkeypatch):
    (port,) = free_ports(1)
    endpoint, hours = f"http://127.0.0.1:{port}", {"lab": 1, "lab-two": 0.0001}
    table = '[customers.{0}]\nto = "s3://{1}/{0}"\nendpoint_url = "{2}"\nregion = "us-east-1"\nlink_hours = {3}\n'
    customers(released, "".join(table.format(name, BUCKET, endpoint, hours[name]) for name in hours))
    for name, value in {**credentials("admin"), "no_proxy": "127.0.0.1", "aws_ec2_metadata_disabled": "true"}.items():
        monkeypatch.setenv(name.upper(), value)
    policies = {name: released("customers", "--policy", name, "--json").json for name in hours}
    download = urllib.request.build_opener(urllib.request.ProxyHandler({})).open

    with s3_server(released.folder / "s3", port, policies):
        links = {name: deliver(released, name)["links"]["train"] for name in hours}
        (released.folder / "got.tar.gz").write_bytes(download(links["lab"]).read())
        released("verify", released.folder / "got.tar.gz", "--public-key", released("public-key").out)

        lab, own = client(endpoint, "lab"), f"lab/{TRANCHE}/{TRANCHE}-train.tar.gz"
        assert lab.get_object(Bucket=BUCKET, Key=own)["Body"].read() == (released.folder / "got.tar.gz").read_bytes()
        assert len(lab.list_objects_v2(Bucket=BUCKET, Prefix="lab/")["Contents"]) == 2
        for refused in (
            lambda: lab.get_object(Bucket=BUCKET, Key=own.replace("lab/", "lab-two/")),
            lambda: lab.list_objects_v2(Bucket=BUCKET, Prefix="lab"),
            lambda: lab.list_objects_v2(Bucket=BUCKET),
            lambda: lab.put_object(Bucket=BUCKET, Key=own, Body=b""),
        ):
            with pytest.raises(ClientError, match="AccessDenied"):
                refused()

        time.sleep(2.5)
        for link in (links["lab-two"], links["lab"].replace("/lab/", "/lab-two/"), links["lab"].split("?")[0]):
            with pytest.raises(urllib.error.HTTPError, match="403"):
                download(link)

        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "not-the-secret")
        error = deliver(released, expect=1)["error"]
        assert "Not delivered" in error and "not-the-secret" not in error
    assert "Signature" not in (released.home / "deliveries.json").read_text()


def test_a_command_adds_a_customer_and_leaves_the_other_settings_as_they_are(released, monkeypatch):
    monkeypatch.chdir(released.folder)
    file, adding = released.home / "settings.toml", ["customers", "--add", 'New "Lab"', "--bundle", "train", "--to"]
    for place, cause in (("out/lab/inner", "overlap"), ("ftp://host/a", "give a folder"), ("home/x", "private")):
        assert cause in released(*adding, place, expect=2).err
    assert "needs both" in released("customers", "--add", "lab-three", expect=2).err
    assert file.read_text() == TWO_FOLDERS
    for _ in range(2):
        released(*adding, "new")
    assert "a customer already" in released(*adding, "other", expect=2).err
    assert file.read_text().startswith(TWO_FOLDERS)
    assert list(deliver(released, 'New "Lab"')["sent"]) == ["train"]
    assert (released.folder / "new" / TRANCHE).is_dir()
