"""Reads a policy's parameters back from its prose."""

import re

from faults.policy import Policy


def policy_in(page: str) -> Policy:
    """What a page does not state has no bearing on its task."""

    def words(pattern: str) -> str | None:
        return found[1] if (found := re.search(pattern, page)) else None

    def number(pattern: str) -> int:
        return int(words(pattern.replace("#", "([0-9]+)")) or 0)

    way = words(r"Round the (?:discount|charge) (down|up) ")
    return Policy(
        days_early=number("up to # calendar days earlier"),
        days_late=number("voucher's date, or up to # calendar days later"),
        batch_items=number("A batch of up to # does not") or 1,
        document_days=number("document's date or up to # calendar days later"),
        repeat_days=number("at most # days apart"),
        charges_account=words("between cash and `(.+)` alone is a line of kind `charge`"),
        interest_account=words("between cash and `(.+)` alone is a line of kind `interest`"),
        capital_account=words("before tax goes to `(.+)`, whatever"),
        capital_cents=number("Equipment that costs # cents"),
        refunds_account=words("with any tax, to `(.+)` under") or "",
        rounding="down" if way == "down" else "up" if way == "up" else "nearest",
        starts_next_month="falls in the month after that of" in page,
        rate_days_before=2 if "rate of two calendar days before" in page else int("rate of the day before" in page),
        terms_sender=words("Only the (.+?) can agree one"),
        sign_off_cents=number("a total of # cents or more on its own original") or None,
    )
