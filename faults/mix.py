"""The settings that say which tasks a tranche holds."""

from pydantic import BaseModel

from faults.month import MAX_JOURNAL_LINES


class Mix(BaseModel):
    level: int = 1
    max_lines: int = MAX_JOURNAL_LINES
