import stat

import pytest

from books.export import ReadOptions
from pipeline.intake.onboarding import plan_addition
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace
from tests.ledgers import HEADER, SHOP

APRIL = "2024-04-02 Orsolt Estates\n  Expenses:Cleaning  $85.00\n  Assets:Bank\n"


def counts(run):
    return [run.json[name] for name in ("added", "changed", "removed", "vouchers")]


def test_inspect_needs_no_workspace_and_shows_values(tieout):
    read = tieout("inspect", tieout.file(SHOP), "--json").json
    assert [
        read[name] for name in ("kind", "format", "vouchers", "lines", "debit_cents", "credit_cents", "problems")
    ] == [*("ledger", "journal", 7, 14, 921510, 921510, [])]
    (problem,) = tieout("inspect", tieout.file(SHOP.replace("45.10", "45.101")), "--json", expect=1).json["problems"]
    assert (problem["line"], problem["value"], tieout.state()) == (19, "$45.101", None)


def test_the_same_export_again_changes_nothing(tieout):
    assert counts(tieout.add(SHOP, "--json")) == [7, 0, 0, 7]
    state = tieout.state()
    again = tieout("add", "ZEPHRINE  works", tieout.file(SHOP, "renamed.ledger"), "--json")
    assert (counts(again), tieout.state()) == ([0, 0, 0, 7], state)


def test_a_resent_export_replaces_its_dates_and_the_first_can_be_put_back(tieout):
    tieout.add()
    restated = SHOP.replace("$45.10", "$46.10") + APRIL
    assert counts(tieout.add(restated, "--json", "--dry-run")) == counts(tieout.add(restated, "--json")) == [1, 1, 0, 8]
    assert counts(tieout.add(SHOP, "--json")) == [0, 1, 0, 8]
    assert '"Expenses:Cleaning" = {type = "expense"}' in tieout.settings.read_text()


def test_files_added_together_are_joined_unless_they_share_a_voucher(tieout):
    february = tieout.file(APRIL.replace("-04-", "-02-"), "petty.journal")
    main = tieout.file(f"include petty.journal\n{SHOP}", "main.journal")
    assert counts(tieout("add", "A", tieout.file(SHOP), february, "--consent", "x", "--json"))[3] == 8
    assert counts(tieout("add", "B", main, february, "--consent", "x", "--json"))[3] == 8
    assert "one at a time" in tieout("add", "C", main, tieout.file(SHOP), "--consent", "x", expect=2).err


def test_an_export_is_kept_with_its_includes(tieout):
    part = tieout.file(SHOP, "part.journal")
    tieout.add("include part.journal\n")
    part.unlink()
    assert tieout.build(4).json["instances"] == 4


@pytest.mark.parametrize("started", [False, True])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "bad.csv: no such file"),
        ("", "bad.csv: the file is empty"),
        (HEADER + "1,2024-01-05,Bank,,,5,\n1,2024-01-05,Sales,,,,4\n", "bad.csv, line 2: the voucher does not balance"),
        (HEADER + "1,2024-01-05,Bank,,,0.005,\n1,2024-01-05,Sales,,,,0.005\n", "line 2, column debit: part of a cent"),
    ],
)
def test_bad_input_gets_place_and_cause_and_changes_nothing(tieout, started, text, message):
    if started:
        tieout.add()
    state = tieout.state()
    bad = tieout.folder / "bad.csv" if text is None else tieout.file(text, "bad.csv")
    run = tieout("add", "Zephrine Works", tieout.file(APRIL), bad, "--consent", "x", "--json", expect=2)
    assert (message in run.err, message in run.json["error"], tieout.state()) == (True, True, state)


def test_a_new_operator_needs_consent(tieout):
    assert "--consent" in tieout("add", "A", tieout.file(SHOP), expect=2).err
    assert tieout.state() is None


def test_a_generated_key_is_private_and_a_changed_or_lost_one_is_refused(tieout, monkeypatch):
    monkeypatch.delenv("TIEOUT_KEY")
    token = tieout.add(SHOP, "--json").json["operator"]
    assert [stat.S_IMODE(path.stat().st_mode) for path in (tieout.home, tieout.home / "key")] == [0o700, 0o600]
    assert tieout.add(SHOP, "--json").json["operator"] == token
    (tieout.home / "key").unlink()
    assert "key is missing" in tieout.build(expect=2).err
    monkeypatch.setenv("TIEOUT_KEY", "ab" * 32)
    assert "not the key" in tieout.add(expect=2).err


def test_a_folder_with_other_uses_is_left_as_it_is_and_the_raw_books_are_still_private(tieout):
    tieout.home.mkdir(0o755)
    (tieout.home / ".gitignore").write_text("mine")
    tieout.add()
    modes = [
        stat.S_IMODE(path.stat().st_mode) for path in (tieout.home, tieout.home / "operators", tieout.home / "work")
    ]
    assert (modes, (tieout.home / ".gitignore").read_text()) == ([0o755, 0o700, 0o700], "mine")


def test_an_addition_is_refused_if_another_came_between_reading_and_writing(tieout):
    tieout.add()
    workspace = Workspace(tieout.home)
    slow = plan_addition(workspace, "Zephrine Works", [tieout.file(APRIL, "april.journal")], ReadOptions(), {})
    tieout.add(APRIL.replace("-04-", "-05-"))
    with pytest.raises(Refused, match="Run the command again"):
        slow.save(workspace)


def test_removing_vouchers_is_explained_and_can_be_undone(tieout):
    tieout.add()
    extra = tieout.file(APRIL.replace("04-02", "02-01") + APRIL.replace("04-02", "02-28"), "accruals.journal")
    assert "4 earlier vouchers are gone" in tieout("add", "Zephrine Works", extra).out
    assert counts(tieout("add", "Zephrine Works", extra, tieout.file(SHOP), "--json")) == [4, 0, 0, 9]


def test_the_same_books_numbered_again_are_not_counted_twice(tieout):
    rows = "{0}{1},2024-01-0{1},Rent,,,5,\n{0}{1},2024-01-0{1},Bank,,,,5\n"
    files = [tieout.file(HEADER + "".join(rows.format(p, day) for day in (1, 2, 3)), f"{p}.csv") for p in "ab"]
    assert "also in" in tieout("add", "A", *files, "--consent", "x", expect=2).err


def test_a_guessed_type_is_said_to_be_one(tieout):
    notes = tieout.add(SHOP + "2024-02-21 x\n  Linen  $4\n  Assets:Bank\n" * 2, "--json").json["notes"]
    assert any(note.startswith("The type of 1 account is a guess from the postings (1 expense).") for note in notes)
