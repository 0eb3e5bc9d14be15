"""The queue as a CSV file, and the verdicts read back from it however a spreadsheet saved it."""

from collections.abc import Mapping
from pathlib import Path

from books.problems import BadInput, Problem
from leak_audit.review.context import BESIDE
from leak_audit.review.queue import Queue
from leak_audit.review.spreadsheet import read_rows, render_rows
from leak_audit.review.verdicts import Verdict

COLUMNS = ("item_id", "text", "verdict", "leak_text")


def render_sheet(queue: Queue, beside: Mapping[str, Mapping[str, object]] | None = None) -> str:
    """`beside` holds the account, party and amount of each item that has them, by its id."""
    has_names, rows = any(item.display_names for item in queue.items), []
    for item in queue.items:
        names = [" ".join(item.display_names)] if has_names else []
        rows.append([item.item_id, item.text, "", "", *map((beside or {}).get(item.item_id, {}).get, BESIDE), *names])
    return render_rows([*COLUMNS, *BESIDE, *(["display_names"] if has_names else [])], rows)


def read_sheet(path: Path, queue: Queue) -> list[Verdict]:
    """Every item needs exactly one verdict."""
    items = {item.item_id: item for item in queue.items}
    verdicts: dict[str, Verdict] = {}
    listed, problems = set[str](), []
    for line, row in read_rows(path, "item_id"):
        item_id, verdict, leak_text = row.get("item_id", "").lower(), row.get("verdict", ""), row.get("leak_text", "")
        column, cause = "item_id", None
        if item_id not in items:
            cause = "this item is not in the open queue; is the file from an earlier attempt?"
        elif item_id in listed:
            cause = "this item is listed twice"
        elif verdict.lower() not in ("clear", "leak"):
            column, cause = "verdict", "the verdict must be clear or leak"
        else:
            verdicts[item_id] = Verdict(items[item_id], verdict.lower() == "leak", leak_text)
            column, cause = "leak_text", verdicts[item_id].fault()
        listed.add(item_id)
        if cause:
            problems.append(Problem(str(path), line, column, cause))
    if missing := len(items.keys() - listed):
        problems.append(Problem(str(path), None, None, f"{missing} of the queue's {len(items)} items are missing"))
    if problems:
        raise BadInput(problems, "Nothing was recorded. Mend the file, and import it again.")
    return list(verdicts.values())
