"""One Harbor task for each task. The answer is under `tests/` and `solution/`, which never enter the agent's image."""

import json
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import jinja2

from harness.schema.records import Record
from harness.schema.results import HarnessError
from harness.schema.tables import FAMILIES_WITH_FILES
from tranches.files import link_folder
from tranches.manifest import NAME, read_manifest

_TEMPLATES = Path(__file__).parents[1] / "templates" / "harbor"
NO_LATER_MONTHS = (
    "Harbor gives an agent all its files at once, so it cannot run a task of consecutive months. "
    "Run these with harness/run.sh or harness/serve.sh, or build a tranche with --months 1."
)
_ABOUT = "README.md"
_IMAGE = "image/Dockerfile"
_ANSWER = "solution/submission.json"
_TOOLS = "harness/runner/logged_tools.py"  # The harness of an older tranche lacks it.
_UNUSED = shutil.ignore_patterns("adapters", "calibration", "screens", "server", "Dockerfile*")


@cache
def _sources() -> dict[str, str]:
    paths = sorted(path for path in _TEMPLATES.rglob("*") if path.is_file())
    return {path.relative_to(_TEMPLATES).as_posix(): path.read_text("utf-8") for path in paths}


def strings() -> set[str]:
    folders = ("environment", "image", "task", "harness", "environment/task", "environment/Dockerfile")
    return {*_sources(), _ANSWER, *folders}


def pages() -> list[str]:
    return [*_sources().values()]


def write(tranche: Path, label: str, records: Sequence[Record], out: Path, one_image: bool = False) -> None:
    """With `one_image`, all tasks name the same image and are copied into it. Without, each has a Dockerfile."""
    if any(record.source.later_periods for record in records):
        raise HarnessError(NO_LATER_MONTHS)
    jinja = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    templates = {path: jinja.from_string(source) for path, source in _sources().items()}
    # The verifier is the tranche's own harness, which may be older than this code.
    version = read_manifest(tranche).format_version
    shared = {"tranche": label, "version": version, "one_image": one_image, "has_tools": (tranche / _TOOLS).is_file()}
    (out / _ABOUT).write_text(templates.pop(_ABOUT).render(shared), "utf-8")
    dockerfile = templates.pop(_IMAGE)
    # Every image and verifier holds the harness. It is copied once and then linked, as is each task's second copy.
    harness = out / records[0].instance_id / "tests" / "harness"
    shutil.copytree(tranche / "harness", harness, ignore=_UNUSED, copy_function=shutil.copyfile)

    def write_image(folder: Path, held: Sequence[Record]) -> None:
        link_folder(harness, folder / "harness")
        has_files = any(record.family in FAMILIES_WITH_FILES for record in held)
        (folder / "Dockerfile").write_text(dockerfile.render(shared, has_files=has_files), "utf-8")

    if one_image:
        write_image((out / _IMAGE).parent, records)
    for record in records:
        folder, tests = out / record.instance_id, out / record.instance_id / "tests"
        task = folder / "environment" if one_image else folder / "environment" / "task"
        shutil.copytree(tranche / "tasks" / record.instance_id, task, copy_function=shutil.copyfile)
        link_folder(task, tests / "tasks" / record.instance_id)
        if not one_image:
            write_image(folder / "environment", [record])
        if not (tests / "harness").exists():
            link_folder(harness, tests / "harness")
        brief = (task / "task.md").read_text("utf-8")
        slots = {**shared, "record": record, "has_files": record.family in FAMILIES_WITH_FILES}
        written = {path: page.render(slots) for path, page in templates.items()}
        written["instruction.md"] += brief
        written[_ANSWER] = record.oracle.reference_submission.model_dump_json() + "\n"
        written[f"tests/{NAME}"] = json.dumps({"format_version": version}) + "\n"
        # The difficulty stamp was measured through other doors, and the grader does not read it.
        full = record.model_dump_json(exclude={"difficulty_gate"}, exclude_unset=True)
        written["tests/graders/instances.jsonl"] = full + "\n"
        for path, text in written.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text, "utf-8")
            if path.endswith(".sh"):
                (folder / path).chmod(0o755)
