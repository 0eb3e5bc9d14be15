"""The queue as a CSV file, and the verdicts read back from it however a spreadsheet saved it."""

import csv
import io
from pathlib import Path

from books.export import SourceFile
from books.problems import BadInput, Problem
from leak_audit.review.queue import Queue
from leak_audit.review.verdicts import Verdict

COLUMNS = ("item_id", "text", "verdict", "leak_text")


def render_sheet(queue: Queue) -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    has_names = any(item.display_names for item in queue.items)
    writer.writerow([*COLUMNS, *(["display_names"] if has_names else [])])
    for item in queue.items:
        # De-identified text never starts as a formula does. Should other text do so, it must still stay text.
        is_formula = item.text.lstrip().startswith(("=", "+", "-", "@")) or item.text.startswith(("\t", "\r"))
        names = [" ".join(item.display_names)] if has_names else []
        writer.writerow([item.item_id, f"'{item.text}" if is_formula else item.text, "", "", *names])
    return buffer.getvalue()


def read_sheet(path: Path, queue: Queue) -> list[Verdict]:
    """Every item needs exactly one verdict."""
    items = {item.item_id: item for item in queue.items}
    verdicts: dict[str, Verdict] = {}
    listed, problems = set[str](), []
    for line, row in _rows(SourceFile(path)):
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


def _rows(source: SourceFile) -> list[tuple[int, dict[str, str]]]:
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(source.text), delimiter=separator, skipinitialspace=True)
        try:
            for header in reader:
                names = [cell.strip().lower().replace(" ", "_") for cell in header]
                if {"item_id", "verdict"} <= set(names):
                    rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
                    return [(line, dict(zip(names, cells, strict=False))) for line, cells in rows if any(cells)]
        except csv.Error:
            raise source.refuse("this is not a readable CSV file", reader.line_num) from None
    raise source.refuse("no header with item_id and verdict was found; import the file that --export wrote")
