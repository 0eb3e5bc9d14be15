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
    later = Vault.from_parquet(KEY, "OP_a", earlier.to_parquet())
    later.tokens("PARTY", pl.Series(["Orsolt"]))
    with pytest.raises(TokenCollision):
        later.to_parquet()


def test_a_reference_keeps_its_token_through_punctuation_but_not_where_that_parts_its_digits():
    tokens = Vault(KEY, "OP_a").tokens("REF", pl.Series(["INV-1023", "inv 1023", "#INV1023", "1-23", "1/23", "12-3"]))
    assert tokens.rle_id().to_list() == [0, 0, 0, 1, 1, 2]


def test_a_vault_remembers_the_first_spelling_and_refuses_another_key_or_damage():
    vault = Vault(KEY, "OP_a")
    vault.tokens("PARTY", pl.Series(["Quillon", "QUILLON", None]))
    stored = vault.to_parquet()
    assert Vault.from_parquet(KEY, "OP_a", stored).entries()["original"].to_list() == ["Quillon"]
    with pytest.raises(BadInput, match="another key"):
        Vault.from_parquet(Key(b"other"), "OP_a", stored)
    with pytest.raises(BadInput, match="damaged"):
        Vault.from_parquet(KEY, "OP_a", stored[:-20])


@pytest.mark.parametrize("text", ["abc", "zz" * 32, "ab" * 15])
def test_a_weak_or_malformed_key_is_refused(text):
    with pytest.raises(BadInput, match="hex digits"):
        Key.from_hex(text, "TIEOUT_KEY")
