"""What a tranche's label looks like."""

import re

LABEL_RULE = "a tranche's label is YYYY-MM, such as 2026-12, or 2026-12.2 for a revision, and not its folder"


def is_label(text: str) -> bool:
    return bool(re.fullmatch(r"20[0-9]{2}-(0[1-9]|1[0-2])(\.([2-9]|[1-9][0-9]))?", text))
