import polars as pl
import pytest

from books.problems import BadInput
from deid import tokens
from deid.key import Key
from deid.tokens import TokenCollision, Vault, operator_token

KEY = Key(bytes(range(32)))


def test_tokens_never_change_between_releases():
    operator = operator_token(KEY, "Zephrine Works")
    assert (operator, Vault(KEY, operator).token("PARTY", "Quillon")) == (
        "OP_c1898a2e48ae80f8",
        "PARTY_e5a72ade6a1bf544",
    )


def test_a_token_depends_on_key_operator_kind_and_name_but_not_on_case_or_spacing():
    token = Vault(KEY, "OP_a").token("PARTY", "Quillon Paper")
    assert Vault(KEY, "OP_a").token("PARTY", " QUILLON  Ｐa\u200bper") == token
    others = [
        Vault(Key(b"other"), "OP_a").token("PARTY", "Quillon Paper"),
        Vault(KEY, "OP_b").token("PARTY", "Quillon Paper"),
        Vault(KEY, "OP_a").token("TEXT", "Quillon Paper"),
        Vault(KEY, "OP_a").token("PARTY", "Quillon Paper Ltd"),
    ]
    assert len({each[-16:] for each in [token, *others]}) == 5


def test_a_collision_fails_even_with_a_value_from_an_earlier_build(monkeypatch):
    monkeypatch.setattr(tokens, "TOKEN_HEX_DIGITS", 0)
    earlier = Vault(KEY, "OP_a")
    earlier.token("PARTY", "Quillon")
    with pytest.raises(TokenCollision):
        Vault.from_parquet(KEY, "OP_a", earlier.to_parquet()).tokens("PARTY", pl.Series(["Orsolt"]))


@pytest.mark.parametrize("text", ["abc", "zz" * 32, "ab" * 15])
def test_a_weak_or_malformed_key_is_refused(text):
    with pytest.raises(BadInput, match="hex digits"):
        Key.from_hex(text, "TIEOUT_KEY")
