import json
import stat

import pytest

from books.store import read_books
from pipeline.intake.stages import DEIDENTIFY, INGEST, VALIDATE, unrestorable_words
from pipeline.registers.vaults import forget_reasons
from pipeline.workspace.home import Workspace
from tests.conftest import Tieout
from tests.ledgers import SHOP

UNKNOWN = "PARTY_0123456789abcdef"


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """A workspace with a key of its own, its operator's token, and a delivered line of a purchase."""
    tieout = Tieout(tmp_path_factory.mktemp("reveal"))
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TIEOUT_KEY")
        tieout.add(SHOP)
        workspace, token = Workspace(tieout.home), tieout.settings.parent.name
        with workspace.locked():
            for stage in (INGEST, VALIDATE, DEIDENTIFY):
                assert stage.execute(workspace, token).failures == {}
        postings = read_books(DEIDENTIFY.folder(workspace, token)).postings
        yield tieout, token, postings.filter(amount_cents=4510).row(0, named=True)


def looks(tieout):
    return [json.loads(line) for line in (tieout.home / "reveals.jsonl").read_text().splitlines()]


def test_the_key_holder_traces_tokens_and_each_look_is_logged_without_its_answer(prepared):
    tieout, operator, line = prepared
    tokens = [line["party"], line["memo"].split()[-1], operator]
    shown = tieout("reveal", tokens[0].lower(), *tokens[1:], "--reason", "a query", "--json").json["revealed"]
    assert [each["original"] for each in shown] == ["Quillon Paper", "Ysolde Brandvik", "Zephrine Works"]
    assert [(look["token"], look["operator"], look["reason"]) for look in looks(tieout)[-3:]] == [
        (token, operator, "a query") for token in tokens
    ]
    assert "Quillon" not in json.dumps(looks(tieout))

    forget_reasons(Workspace(tieout.home), operator)
    assert [(look["token"], look["reason"]) for look in looks(tieout)[-3:]] == [(token, None) for token in tokens]


def test_an_unknown_token_is_logged_too_and_a_malformed_one_is_refused(prepared):
    tieout, *_ = prepared
    assert "No vault here holds" in tieout("reveal", UNKNOWN, expect=1).err
    assert (looks(tieout)[-1]["token"], looks(tieout)[-1]["operator"]) == (UNKNOWN, None)
    assert "16 hex digits" in tieout("reveal", "PARTY_12", expect=2).err


def test_only_their_owner_reads_the_key_the_vault_and_the_log(prepared):
    tieout, operator, _ = prepared
    tieout("reveal", operator)
    files = [tieout.home / "key", tieout.home / "reveals.jsonl", tieout.settings.with_name("vault.parquet")]
    assert [stat.S_IMODE(path.stat().st_mode) for path in files] == [0o600] * 3


def test_a_changed_or_lost_key_reveals_nothing(prepared, monkeypatch):
    tieout, _, line = prepared
    with monkeypatch.context() as patch:
        patch.setenv("TIEOUT_KEY", "77" * 32)
        assert "not the key" in tieout("reveal", line["party"], expect=2).err
    moved = (tieout.home / "key").rename(tieout.folder / "key")
    try:
        assert "key is missing" in tieout("reveal", line["party"], expect=2).err
    finally:
        moved.rename(tieout.home / "key")


def test_the_desk_learns_which_words_cannot_be_restored(prepared):
    tieout, operator, _ = prepared
    assert {"quillon", "zephrine"} <= unrestorable_words(Workspace(tieout.home), operator)
