"""Checks that de-identification changed who, and nothing else."""

from collections.abc import Iterator

import polars as pl

from books.tables import BOOK_TABLES, Books


def differences(before: Books, after: Books) -> list[str]:
    """What changed besides who: an amount, a date, the order, or which rows share an account, party or reference."""
    tables = [name for name in BOOK_TABLES if name not in ("accounts", "identities")]
    frames = {name: (getattr(before, name), getattr(after, name)) for name in tables}
    if resized := [name for name, (old, new) in frames.items() if old.height != new.height]:
        return [f"the number of rows in {name} changed" for name in resized]
    found = [] if after.identities.is_empty() else ["the list of identities was not emptied"]
    pairs: dict[str, list[pl.DataFrame]] = {"account": [], "identity": [], "reference": []}
    for name, (old, new) in frames.items():
        for column, declared in BOOK_TABLES[name].items():
            if declared.treatment == "keep" and not old[column].equals(new[column]):
                found.append(f"the column {column} of {name} changed")
            elif declared.treatment in pairs:
                pairs[declared.treatment].append(pl.DataFrame({"old": old[column], "new": new[column]}).unique())
    shared = {treatment: pl.concat(each).unique() for treatment, each in pairs.items()}
    found += [f"rows no longer share the same {name}" for name, each in shared.items() if _is_split(each)]
    return [*found, *_chart_differences(before.accounts, after.accounts, shared["account"])]


def _is_split(pairs: pl.DataFrame) -> bool:
    return pairs["old"].n_unique() < pairs.height or not pairs["old"].is_null().equals(pairs["new"].is_null())


def _chart_differences(old: pl.DataFrame, new: pl.DataFrame, used: pl.DataFrame) -> Iterator[str]:
    if used["new"].n_unique() < used["old"].n_unique() or new["account"].n_unique() != old.height:
        yield "two accounts became one"
    classes = [
        used.join(chart, left_on=side, right_on="account", how="left", maintain_order="left").select("type", "role")
        for side, chart in (("old", old), ("new", new))
    ]
    if not classes[0].equals(classes[1]):
        yield "an account's type or role changed"
