"""Who the books name: the party column, and the parts of account names that are somebody."""

import re
from collections.abc import Iterator
from itertools import pairwise

import polars as pl

from books.vocabulary import Vocabulary, vocabulary, words_of

HOLDS_BANKS = re.compile(r"(?i)bank|banque|card|loan|mortgage|che(ck|qu)ing|savings|giro|visa|amex")
_HOLDS_PARTIES = re.compile(r"(?i)receivable|payable|debtor|creditor|reimburs|customer|client|supplier|vendor|donor")


def named_parties(postings: pl.DataFrame, accounts: pl.DataFrame, known: Vocabulary | None = None) -> list[str]:
    """In order of first appearance, so that a later name never takes over an earlier one's mentions."""
    known = (known or vocabulary()).core
    payees = postings["party"].drop_nulls().unique(maintain_order=True)
    names = [payee for payee in payees if not known.is_description(payee)]
    for label, kind, role in accounts.select("name", "type", "role").iter_rows():
        names += parties_in_account(label or "", kind, role, known)
    return list(dict.fromkeys(names))


def is_booking_text(payee: str, known: Vocabulary) -> bool:
    """Whether it says what happened even in a column of parties, as "Overseas Transaction Fee" does."""
    words = words_of(payee)
    if known.events.isdisjoint(words):
        return False
    opens = words[0] in known.events and len(words) > 2 and all(map(known.stands_alone, words))
    return words[-1] in known.events or opens or all(map(known.is_term, words))


def reads_as_memo(payee: str, known: Vocabulary) -> bool:
    """Whether the only text of a line is more than a name: a bank's text, or a name with what was bought."""
    written = re.findall(r"[^\W\d_]+", payee)
    words = [word.lower() for word in written]
    if len(words) < 2:
        return False
    banks = {words[0], words[-1]} if payee.isupper() and len(words) > 2 else set()
    banks |= set(words) if re.search("[0-9]{3}", payee) else set()
    like_a_firm = any(words[-1] in listed for listed in (known.legal_forms, known.firm_endings, known.firm_words))
    if like_a_firm and words[0] not in known.events and words[0] not in known.channels & banks:
        return False
    bought = (word for word in written[1:] if word.islower() and word not in known.grammar and known.stands_alone(word))
    event = len(words) > 2 and not known.events.isdisjoint(words)
    return event or not known.channels.isdisjoint(banks) or (not payee.islower() and any(bought))


def parties_in_account(label: str, kind: str, role: str | None, known: Vocabulary) -> Iterator[str]:
    """Below a parent such as Receivable, any part is a party. Elsewhere on the balance sheet, an unknown one is."""
    known, parts = known.core, [without_code(part) for part in label.split(":")]
    if len(parts) == 1 and role in ("receivables", "payables") and _names_somebody(parts[0], known):
        yield parts[0]
    on_balance_sheet = kind in ("asset", "liability", "equity")
    for parent, part in pairwise(parts):
        spaced = without_humps(part)
        if known.is_generic(spaced) or " ".join(words_of(spaced)) in known.phrases:
            continue
        if _HOLDS_PARTIES.search(parent):
            yield part
        elif on_balance_sheet and (HOLDS_BANKS.search(parent) or not all(map(known.stands_alone, words_of(part)))):
            yield _without_terms(part, known)


def without_code(part: str) -> str:
    return re.sub(r"^[0-9][0-9.-]*[ ·_-]+(?=\S)", "", part.strip())


def without_humps(part: str) -> str:
    """ "AccountsPayable" as two words."""
    return re.sub(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])", " ", part)


def _names_somebody(label: str, known: Vocabulary) -> bool:
    """A customer's or supplier's own account has no accounting term in its label, or has a legal form."""
    words = words_of(without_humps(label))
    if not words or " ".join(words) in known.phrases:
        return False
    return words[-1] in known.legal_forms or not any(map(known.is_term, words))


def _without_terms(part: str, known: Vocabulary) -> str:
    """The name inside a part such as "Acme Savings 2"."""
    words = part.split()
    naming = [
        index
        for index, word in enumerate(words)
        if word not in known.prepositions and not all(map(known.is_term, words_of(word)))
    ]
    name = " ".join(words[naming[0] : naming[-1] + 1]) if naming else part
    return part if all(map(known.stands_alone, words_of(name))) else name
