"""What a user says about a file that allows two readings. Each answer is a flag of `add` and `inspect`."""

from dataclasses import dataclass, fields, replace
from typing import Literal


@dataclass(frozen=True)
class Answers:
    positive: Literal["in", "out"] | None = None  # Which way a statement's positive amounts move money.
    minus: Literal["side", "reversal"] | None = None  # What it means where a whole column is negative.
    fees: Literal["included", "extra"] | None = None  # Whether a statement's amounts hold its fees.
    ignored: tuple[str, ...] = ()  # Headers or numbers of columns that change no row's meaning.
    booked: tuple[str, ...] = ()  # Statuses of rows that count.
    not_booked: tuple[str, ...] = ()
    worded: Literal["balance", "entry"] | None = None  # What a row is that only its words call a balance.

    def over(self, earlier: "Answers") -> "Answers":
        """These answers, and the earlier ones where these say nothing."""
        chosen = {each.name: getattr(self, each.name) or getattr(earlier, each.name) for each in fields(self)}
        return replace(
            Answers(**chosen),
            ignored=_joined(self.ignored, earlier.ignored, ()),
            booked=_joined(self.booked, earlier.booked, self.not_booked),
            not_booked=_joined(self.not_booked, earlier.not_booked, self.booked),
        )


def _joined(now: tuple[str, ...], earlier: tuple[str, ...], withdrawn: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted({*now, *(each for each in earlier if each not in withdrawn)}))
