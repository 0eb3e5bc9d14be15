"""Each command that changes a record is stopped at a rename or a delete, and running it again finishes the job.

A kill leaves the files as they are at that moment, so a copy taken then stands for it. A full disk fails that one call.
The deletes within one tree count as one point, the first.
"""

import contextlib
import csv
import errno
import io
import os
import shutil
from pathlib import Path
from random import Random

import pytest

from pipeline.cli.program import main
from pipeline.registers.review_log import ReviewLog
from pipeline.workspace.home import Workspace
from tests.conftest import TRANCHE, Tieout
from tests.pipeline.operating import add, books
from tests.pipeline.review import test_word_queue
from tranches.manifest import file_hashes

NAME = "Zephrine Works"


def first_add(tieout, request):
    return ["add", NAME, tieout.file(books(1, 2), "a.csv"), "--consent", "test data"]


def add_again(tieout, request):
    """An export that a later one replaced comes back, under another name."""
    add(tieout, books(1, 2))
    add(tieout, books(1, 2, extra_cents=1))
    return first_add(tieout, request)


def words(tieout, request):
    """A word is kept and an alias accepted, which changes both the log of answers and `operator.toml`."""
    tieout.add(test_word_queue.BOOKS)
    sheet = tieout.file("word,verdict,kind\nxylophone,keep,word\nQuillon Paper Northmarch,accept,alias\n", "words.csv")
    return ["words", NAME, "--import", sheet, "--reviewer", "script"]


def review(tieout, request):
    request.getfixturevalue("_built").copy(tieout.folder)
    sheet, command = tieout.folder / "queue.csv", ["review", TRANCHE, "--reviewer", "script"]
    tieout(*command, "--export", sheet)
    (queue,) = ReviewLog(Workspace(tieout.home)).open_queues(TRANCHE)
    verdicts = {item.item_id: "leak" if item.reason == "decoy" else "clear" for item in queue.items}
    rows = list(csv.DictReader(io.StringIO(sheet.read_text())))
    with sheet.open("w") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows(row | {"verdict": verdicts[row["item_id"]]} for row in rows)
    return [*command, "--import", sheet]


def release(tieout, request):
    tieout(*review(tieout, request))
    return ["release", TRANCHE]


def deliver(tieout, request):
    request.getfixturevalue("_released").copy(tieout.folder)
    tieout("customers", "--add", "lab", "--to", tieout.folder / "lab")
    return ["deliver", TRANCHE, "--to", "lab"]


def recall(tieout, request):
    tieout(*deliver(tieout, request))
    return ["recall", TRANCHE, "--reason", "a leak"]


def withdraw(tieout, request):
    tieout(*deliver(tieout, request))
    return ["withdraw", NAME, "--yes"]


@contextlib.contextmanager
def watching(folder, at_point):
    """Calls `at_point` with the number of each rename or delete in the folder, just before it. Yields them."""
    points, in_tree = [], [False]

    def watched(call):
        def wrapper(path, *args, **options):
            was_in_tree, in_tree[0] = in_tree[0], options.get("dir_fd") is not None
            whole = Path(f"/proc/self/fd/{options['dir_fd']}").resolve() / path if in_tree[0] else Path(path)
            if whole.is_relative_to(folder) and not (was_in_tree and in_tree[0]):
                points.append(f"{call.__name__} {whole}")
                at_point(len(points) - 1)
            return call(path, *args, **options)

        return wrapper

    with pytest.MonkeyPatch.context() as patch:
        for name in ("rename", "replace", "unlink", "rmdir"):
            patch.setattr(os, name, watched(getattr(os, name)))
        yield points


def outcome(tieout, is_erasing):
    """What must be the same however the job was done. Only an erasure must leave no hidden file."""
    files = {
        path: digest
        for path, digest in file_hashes(tieout.folder).items()
        if not path.startswith(("home/work/", "home/dagster/", "home/problems")) and (is_erasing or "/." not in path)
    }
    log, status = ReviewLog(Workspace(tieout.home)), tieout("status", "--json").json
    for operator in status["operators"]:
        del operator["words_kept_percent"]  # From a cache.
    sent = [each["sent"] for each in tieout("customers", "--json").json["deliveries"]]
    return {
        "status": status,
        "files": {path for path in files if "/raw/" not in path},
        "exports": {digest for path, digest in files.items() if "/raw/" in path},
        "bytes": {path: files[path] for path in files if path.startswith(("lab/", "home/released/"))},
        "operators": [path.read_text() for path in sorted(tieout.home.glob("operators/*/[eo]*"))],
        "decisions": [(each.signed, each.keys) for each in log.decisions()],
        "words kept": [log.restored(operator["operator"]) for operator in status["operators"]],
        "signatures": len(log.sign_off(TRANCHE).signatures) if log.sign_off(TRANCHE) else 0,
        "sent": sent[-1:],
        "ignored by git": (tieout.home / ".gitignore").exists(),
    }


@pytest.mark.parametrize("job", [first_add, add_again, words, review, release, deliver, recall, withdraw])
@pytest.mark.parametrize(
    "sample",
    [pytest.param(1, marks=pytest.mark.slow, id="sample"), pytest.param(None, marks=pytest.mark.integration, id="all")],
)
def test_a_command_that_is_stopped_finishes_when_it_is_run_again(tmp_path, request, job, sample):
    (tieout := Tieout(tmp_path / "place")).folder.mkdir()
    command, start = job(tieout, request), shutil.copytree(tieout.folder, tmp_path / "start")
    with watching(tieout.folder, lambda number: None) as points:
        tieout(*command)
    wanted = outcome(tieout, job is withdraw)
    assert points

    def go_back_to(copy):
        shutil.rmtree(tieout.folder)
        shutil.copytree(copy, tieout.folder)

    def finish(how, number):
        tieout(*command)
        assert outcome(tieout, job is withdraw) == wanted, f"after {how} at {points[number]}"

    for number in Random(job.__name__).sample(range(len(points)), sample or len(points)):
        killed, said = tmp_path / f"killed-{number}", io.StringIO()

        def stop(now, number=number, killed=killed):
            if now == number:
                shutil.copytree(tieout.folder, killed)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        go_back_to(start)
        with watching(tieout.folder, stop), contextlib.redirect_stderr(said):
            status = main([*map(str, command), "--home", str(tieout.home)])
        assert status == 0 or "disk is full" in said.getvalue() or "No space left" in said.getvalue(), said.getvalue()
        finish("a full disk", number)
        go_back_to(killed)
        finish("a kill", number)
        shutil.rmtree(killed)
    print(f"{job.__name__} has {len(points)} points")
