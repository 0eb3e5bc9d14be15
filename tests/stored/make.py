"""Makes a stored fixture: `python -m tests.stored.make NUMBER` writes `NUMBER.tar.xz` beside this file.

It holds a workspace, and what a lab unpacked from it. The books are synthetic, the key is a test key, and every review
is a script's. It needs Chromium, to record two steps on screen.
"""

import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from books.export import ReadOptions
from books.synthetic import YEAR
from books.synthetic.service import DECLARED, write_service_business
from harness.environment import Environment
from harness.screens.computer import Computer
from harness.screens.trajectories.recorder import Recorder
from harness.screens.trajectories.trajectory import Agent
from harness.tranche import Tranche
from pipeline.intake.onboarding import plan_addition
from pipeline.workspace.atomic import discard
from pipeline.workspace.home import Workspace
from tests.conftest import Tieout
from tests.pipeline.operating import books

FOLDER = Path(__file__).parent
KEY = "f1" * 32
SHOP, LEAVER = "Zephrine Works", "Halvorn Mills"
RECALLED, DELIVERED, SIGNED = "2026-01", "2026-02", "2026-03"
REVIEWER, LEAK, APPROVED = "a test script", "catering", "marzipan"
_CUSTOMER = '[customers.lab]\nto = "out/lab"\n'
_DISPOSABLE = ("home/work", "home/lock", "home/problems.json", "out", "exports", "queue.csv")


def add(tieout, name, files, **settings):
    workspace = Workspace(tieout.home)
    given = {"consent": "Synthetic books: nobody's consent is needed", "synthetic": True, **settings}
    addition = plan_addition(workspace, name, files, ReadOptions(), given)
    addition.save(workspace)
    return addition.stored.token


def release(tieout, tranche):
    tieout.review(tranche=tranche, reviewer=REVIEWER)
    tieout("release", tranche)


def record_on_screen(tranche, folder):
    """A whole episode's screenshots would be twice the size of all else."""
    environment = Environment(tranche.task_folder(min(tranche.records)))
    environment.reset()
    recorder = Recorder(folder, tranche.grade_state, Agent(name=REVIEWER, scripted=True), "screens")
    with Computer(environment, 0, None, recorder) as computer:
        for y in (120, 160):
            computer.step("click", {"x": 60, "y": y})
    recorder.close(environment.state)


def operate(tieout):
    """Three months, in which each lasting file comes to be written."""
    (tieout.folder / "exports").mkdir()
    add(tieout, LEAVER, [tieout.file(books(1, 2), "exports/leaver.csv")])
    with (tieout.home / "settings.toml").open("a") as settings:
        settings.write(_CUSTOMER)
    tieout.build(1, tranche=RECALLED)
    release(tieout, RECALLED)
    tieout("deliver", RECALLED, "--to", "lab")
    tieout("recall", RECALLED, "--reason", "the operator withdraws")
    tieout("withdraw", LEAVER, "--yes")

    export = tieout.file(books(1, 2, 3).replace("payment", f"payment for {LEAK} and {APPROVED}"), "exports/shop.csv")
    shop = add(tieout, SHOP, [export], split="eval")
    add(tieout, *write_service_business(tieout.folder / "exports", YEAR), linked=DECLARED, closed_through=f"{YEAR}-01")
    tieout(
        "words", SHOP, "--import", tieout.file(f"word,verdict\n{APPROVED},keep\n", "queue.csv"), "--reviewer", REVIEWER
    )
    mix = ("--level", "1,2=2,3,4", "--kinds", "transposition,omission,wrong_units", "--months-per-operator", 1)
    mix += ("--size", "small", "--no-pictures")
    tieout.build(5, *mix, tranche=DELIVERED)
    tieout.review(lambda text: "leak" if LEAK in text else "clear", tranche=DELIVERED, reviewer=REVIEWER, expect=1)
    tieout.build(5, *mix, tranche=DELIVERED)
    release(tieout, DELIVERED)
    tieout("deliver", DELIVERED, "--to", "lab", "--bundle", "train", "--bundle", "train-graders")
    for archive in tieout.folder.glob(f"out/lab/{DELIVERED}/*"):
        shutil.unpack_archive(archive, tieout.folder / "lab")
    shutil.rmtree(tieout.home / "candidates" / DELIVERED)
    tieout("record", DELIVERED, "--tools", "--episodes", 1, "--to", tieout.folder / "episodes" / "tools")
    record_on_screen(Tranche(tieout.home / "released" / DELIVERED), tieout.folder / "episodes" / "screens")
    tieout("reveal", shop, "--reason", "a trial")

    tieout.build(1, tranche=SIGNED)
    tieout.review(tranche=SIGNED, reviewer=REVIEWER)
    tieout("review", SIGNED, "--reviewer", "another test script", "--export", tieout.folder / "queue.csv")
    tieout("calibrate", SIGNED, "--model", "mockllm/model", "--attempts", 1, "--turn-limit", 1)
    (tieout.home / "intake" / shop).mkdir(exist_ok=True)
    tieout.file(books(4), f"home/intake/{shop}/april.csv")


def tidy(folder):
    """Leaves what a backup holds, and no trace of the machine."""
    runs = [path for path in folder.glob("home/dagster/*") if path.name != "dagster.yaml"]
    transcripts = folder.glob("home/calibration/*/runs/*/logs")  # Inspect's own files, which tieout never reads.
    for path in [*(folder / name for name in _DISPOSABLE), *runs, *transcripts]:
        discard(path)
    log = folder / "home" / "deliveries.json"
    log.write_text(log.read_text().replace(f"{folder}/", ""))
    (folder / "home" / "key").write_text(KEY + "\n")
    (folder / "README.txt").write_text("Test data: synthetic books, a test key, and reviews by a script.\n")
    traces = [str(place).encode() for place in (folder, FOLDER.parents[1], sys.prefix)]
    held = [path for path in folder.rglob("*") if path.is_file() and any(t in path.read_bytes() for t in traces)]
    assert not held, held


def pack(folder, archive):
    """Copies of one file stand side by side, so that they take the room of one."""
    with tarfile.open(archive, "w:xz", preset=9) as tar:
        for path in sorted((p for p in folder.rglob("*") if p.is_file()), key=lambda p: (p.suffix, p.name, p)):
            member = tarfile.TarInfo(str(path.relative_to(folder)))
            member.size, member.mode = path.stat().st_size, path.stat().st_mode & 0o777
            with path.open("rb") as file:
                tar.addfile(member, file)


def main(number):
    archive = FOLDER / f"{int(number)}.tar.xz"
    if archive.exists():
        sys.exit(f"{archive.name} exists, and a fixture never changes. Give the next number.")
    os.environ.update(TIEOUT_KEY=KEY, TIEOUT_NER_MODEL="none", LOGNAME="tieout")
    with tempfile.TemporaryDirectory() as scratch:
        operate(Tieout(Path(scratch)))
        tidy(Path(scratch))
        pack(Path(scratch), archive)
    print(f"Wrote {archive.name}: {archive.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(*sys.argv[1:])
