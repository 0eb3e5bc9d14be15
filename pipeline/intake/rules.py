"""All that decides what is hidden in an operator's books, besides the books: its settings, and what reviewers said."""

from typing import NamedTuple

from books.operator import Operator
from books.vocabulary import vocabulary, words_of
from pipeline.registers.operators import stored_operator
from pipeline.registers.review_log import ReviewLog
from pipeline.registers.roster import readable_operators
from pipeline.workspace.home import Workspace

HIDING_SETTINGS = {"name", "other_names", "identities", "aliases", "language", "words", "pool_parties"}


class HidingRules(NamedTuple):
    settings: Operator
    reported: list[str]  # What must go.
    restored: list[str]  # The words that reviewers approved.


def hiding_rules(workspace: Workspace, token: str, settings: Operator | None = None) -> HidingRules:
    """Reported leaks must go, and those of the other operators' listed names that this one's words would let through.

    `settings` are given where they are not stored yet.
    """
    log, settings = ReviewLog(workspace), settings or stored_operator(workspace, token).settings
    restored = log.restored(token)
    known = vocabulary(settings.language, [*settings.words, *restored])
    others = [other.settings for other in readable_operators(workspace) if other.token != token]
    names = [name for other in others for name in other.listed_names if all(map(known.may_stay, words_of(name)))]
    return HidingRules(settings, log.reported() + names, restored)


def deidentification_rules(workspace: Workspace, token: str) -> object:
    """The same, to be hashed."""
    settings, *reviewed = hiding_rules(workspace, token)
    return settings.model_dump(include=HIDING_SETTINGS), reviewed
