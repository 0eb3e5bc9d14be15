"""What can happen to a released tranche: a recall, a restatement, the end of a consent, and a withdrawal."""

import io
import shutil

import polars as pl
import pytest

from harness.tranche import read_records
from pipeline.workspace.atomic import discard
from tests.conftest import TRANCHE, Tieout
from tests.pipeline.operating import add, books, set_for, sources
from tranches.manifest import file_hashes

LEAVER = "Zqleaver Works"
LEAVERS_PARTIES = {"Zqlandlord Estates": "Expenses:Rent", "Zqstationer Paper": "Expenses:Supplies"}


def leavers_books(*months, **options):
    return books(*months, parties=LEAVERS_PARTIES, **options).replace("payment", "plumbing for Zqguest")


@pytest.fixture(scope="module")
def _delivered(tmp_path_factory):
    tieout = Tieout(tmp_path_factory.mktemp("delivered"))
    add(tieout, books(1, 2, 3), name="Halvorn Mills")
    token = add(tieout, leavers_books(1, 2, 3), "--consent", "Zqsigner agreed", name=LEAVER)
    tieout.build(4, "--months-per-operator", 1)
    tieout.review()
    tieout("release", TRANCHE)
    (tieout.home / "settings.toml").write_text(f'[customers.lab]\nto = "{tieout.folder / "lab"}"')
    tieout("deliver", TRANCHE, "--to", "lab")
    return tieout, token


@pytest.fixture
def delivered(_delivered, tmp_path):
    """A workspace that has delivered January of two operators, and the token of one of them."""
    shutil.copytree(_delivered[0].home, tmp_path / "home")
    return Tieout(tmp_path), _delivered[1]


def states(tieout):
    return {each["tranche"]: each for each in tieout("status", "--json").json["tranches"]}


def test_a_recall_lists_tasks_and_recipients_and_a_revision_replaces_the_tranche(delivered):
    tieout, _ = delivered
    first = tieout.home / "released" / TRANCHE
    before, tasks = file_hashes(first), sorted(record.instance_id for record in read_records(first / "graders"))
    assert "follows a recall" in tieout.build(4, tranche=f"{TRANCHE}.2", expect=2).err
    assert tieout("recall", TRANCHE, "--dry-run", "--json").json["status"] == "released"

    recalled = tieout("recall", TRANCHE, "--reason", "a leak", "--json").json
    assert (recalled["tasks"], [each["customer"] for each in recalled["recipients"]]) == (tasks, ["lab"])
    places = [place.rpartition("/lab/")[2] for place in recalled["recipients"][0]["places"]]
    assert places == [f"{TRANCHE}/{TRANCHE}-{bundle}.tar.gz" for bundle in ("graders", "train")]
    assert f"Its revision is {TRANCHE}.2" in tieout("deliver", TRANCHE, "--to", "lab", expect=1).err
    assert "is recalled" in tieout("release", TRANCHE, expect=1).err

    revision = tieout.build(4).json["tranche"]
    assert revision == recalled["revision"] == f"{TRANCHE}.2"
    tieout.review(tranche=revision)
    tieout("release", revision)
    tieout("deliver", revision, "--to", "lab")
    second = tieout.home / "released" / revision
    assert sources(second) == sources(first)
    assert not {record.instance_id for record in read_records(second / "graders")} & set(tasks)
    assert file_hashes(first) == before
    assert {label: each["state"] for label, each in states(tieout).items()} == {
        TRANCHE: "recalled",
        revision: "released",
    }


def test_only_a_released_tranche_is_recalled(built):
    assert "not released" in built("recall", TRANCHE, expect=2).err


def test_restating_a_released_month_supersedes_its_tasks_and_no_others(delivered):
    tieout, token = delivered
    add(tieout, leavers_books(2, 3, 4, extra_cents=1), name=LEAVER)
    add(tieout, leavers_books(1).replace("plumbing", "dinner"), name=LEAVER)
    assert states(tieout)[TRANCHE]["superseded"] == []
    add(tieout, leavers_books(1, extra_cents=1), name=LEAVER)
    records = read_records(tieout.home / "released" / TRANCHE / "graders")
    own = sorted(record.instance_id for record in records if record.source.operator == token)
    assert own and states(tieout)[TRANCHE]["superseded"] == own
    assert f"{token} restated 2024-01" in tieout("status").out


def test_an_ended_consent_blocks_delivery_until_it_is_renewed(delivered):
    tieout, token = delivered
    set_for(tieout, token, "consent_expires = 2001-01-31")
    assert "consent ended" in tieout("deliver", TRANCHE, "--to", "lab", expect=1).err
    assert states(tieout)[TRANCHE]["state"] == "blocked"
    set_for(tieout, token, "consent_expires = 2999-01-31")
    assert states(tieout)[TRANCHE]["state"] == "released"


def test_status_shows_months_and_recipients_and_names_only_when_asked(delivered):
    tieout, token = delivered
    (own,) = [each for each in tieout("status", "--json").json["operators"] if each["operator"] == token]
    assert own["months"] == {"released": ["2024-01"], "in_review": [], "available": ["2024-02"], "open": ["2024-03"]}
    assert states(tieout)[TRANCHE]["recipients"] == ["lab"]
    assert LEAVER not in tieout("status").out + tieout("status", "--json").out
    assert LEAVER in tieout("status", "--names").out


def holding(home, markers=("zqleaver", "zqlandlord", "zqstationer", "zqguest", "zqsigner", "zqfile")):
    """The files whose path, bytes or Parquet values hold a marker."""
    found = []
    for path in (path for path in home.rglob("*") if path.is_file()):
        data = path.read_bytes()
        if data.startswith(b"PAR1"):
            data += str(pl.read_parquet(data).rows()).encode()
        if any(marker.encode() in str(path).lower().encode() + data.lower() for marker in markers):
            found.append(path.relative_to(home))
    return found


def test_a_withdrawal_leaves_no_raw_value_anywhere_and_blocks_delivery_for_good(delivered):
    tieout, token = delivered
    released = file_hashes(tieout.home / "released")
    tieout.build(4, tranche="2027-01")
    tieout("review", "2027-01", "--reviewer", "another", "--export", tieout.folder / "open.csv")
    tieout.review(lambda text: "leak" if "plumbing" in text else "clear", tranche="2027-01", expect=1)
    party = pl.read_parquet(tieout.home / "candidates/2027-01/tasks/*/ledger/journal.parquet")["party"].drop_nulls()
    tieout("reveal", *party.unique(), "--reason", "asked by Zqsigner")
    for path in (tieout.home / "intake" / token / "zqfile.csv", tieout.folder / "leaky" / "note.md"):
        path.parent.mkdir(exist_ok=True)
        path.write_text("Zqlandlord Estates")
    tieout("scan", tieout.folder / "leaky", expect=1)
    assert {"operators", "work", "intake", "problems.json", "releases.json"} <= {
        p.parts[0] for p in holding(tieout.home)
    }

    before = tieout.state()
    assert tieout("withdraw", LEAVER, "--dry-run", "--json").json["candidates"] == [TRANCHE, "2027-01"]
    assert tieout.state() == before
    run = tieout("withdraw", LEAVER.upper(), "--json")
    assert (run.json["blocked"], "Zq" in run.out + run.err) == ({TRANCHE: ["lab"]}, False)
    assert holding(tieout.home) == []
    assert {path.parts[0] for path in holding(tieout.home, ["plumbing"])} == {"released"}
    assert file_hashes(tieout.home / "released") == released

    tieout.build(2, tranche="2027-01")
    assert token not in {operator for operator, _ in sources(tieout.home / "candidates" / "2027-01")}
    add(tieout, leavers_books(1, 2), name=LEAVER)
    assert "has withdrawn" in tieout("deliver", TRANCHE, "--to", "lab", expect=1).err


def test_a_withdrawal_that_is_cut_short_already_counts_and_can_be_finished(delivered, monkeypatch):
    tieout, token = delivered

    def fail_at_the_operator(path):
        if path.parent.name == "operators":
            raise KeyboardInterrupt
        discard(path)

    with monkeypatch.context() as patch:
        patch.setattr("pipeline.release.withdrawing.discard", fail_at_the_operator)
        tieout("withdraw", token, expect=130)
    assert "has withdrawn" in tieout("deliver", TRANCHE, "--to", "lab", expect=1).err
    assert "finish erasing" in tieout("status").out
    tieout("withdraw", token)
    assert holding(tieout.home) == []


def test_a_withdrawal_needs_a_known_operator_and_at_a_terminal_a_yes(built, monkeypatch):
    before, terminal = built.state(), io.StringIO("\n")
    assert "Nobodie" not in built("withdraw", "Nobodie", expect=2).err
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    assert "Nothing was erased" in built("withdraw", "Zephrine Works", expect=1).err
    assert built.state() == before
