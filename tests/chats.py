"""A released tranche with passing episodes, and a scripted reader of what the model wrote."""

import csv
import json

from tests.conftest import TRANCHE
from tests.provider import solver, task_in, turn_of


def passed(released, provider, thoughts):
    """One attempt for each of `thoughts`, at a task of its own. It opens with a query that holds the thought."""
    folder = released.home / "released" / TRANCHE
    right, tasks = solver(folder), sorted(path.name for path in folder.glob("tasks/TASK_*"))

    def script(request):
        if not turn_of(request):
            return "query_ledger", {"sql": f"SELECT 1 -- {thoughts[tasks.index(task_in(request))]}"}
        return right({**request, "messages": [request["messages"][0], *request["messages"][3:]]})

    provider.script = script
    released("calibrate", TRANCHE, *provider.options, "--attempts", 1, "--limit", len(thoughts))


def export(released, *options, sheet="sheet.csv", expect=0):
    review = ["--review", released.folder / sheet, "--reviewer", "script"] if sheet else []
    to = ["--format", "chat", "--to", released.folder / "chats", "--json"]
    return released("export", TRANCHE, *to, *review, *options, expect=expect)


def fill_in(released, is_leak=lambda text: False, *, sheet="sheet.csv", catch_decoys=True):
    """It knows the decoys from the workspace's private copy of the sheet."""
    items = json.loads((released.home / "calibration" / TRANCHE / "chat_review.json").read_text())["open"]["items"]
    with (released.folder / sheet).open("w") as file:
        marks = (catch_decoys if item["reason"] == "decoy" else is_leak(item["text"]) for item in items)
        rows = ([item["item_id"], "leak" if mark else "clear"] for item, mark in zip(items, marks, strict=True))
        csv.writer(file).writerows([["item_id", "verdict"], *rows])
