"""`tieout doctor`: which optional parts this machine has, and how to get the others."""

import shlex
import shutil
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import requires
from importlib.util import find_spec

from books.problems import BadInput
from harness.screens.driver.chromium import PROGRAMS, NoBrowser, find_chromium
from leak_audit.layers import ner
from pipeline.cli.commands import Output
from pipeline.workspace.home import Workspace

EXAMPLE = "--json"


@dataclass(frozen=True)
class OptionalPart:
    name: str
    needed_for: str
    remedy: str
    find: Callable[[], object]  # Gives something false, or raises, where the part is missing.


def _sandbox() -> bool:
    """Some systems have the program and forbid the namespaces that it needs."""
    trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]
    return bool(shutil.which("bwrap")) and subprocess.run(trial, capture_output=True).returncode == 0


def _chromium() -> object:
    """Playwright has a line of its own."""
    return find_chromium() if find_spec("playwright") else any(map(shutil.which, PROGRAMS))


def _extra(name: str, needed_for: str, *modules: str) -> OptionalPart:
    """The remedy names the extra's packages, so it works however tieout was installed."""
    declared = (requirement.partition(";") for requirement in requires("tieout") or ())
    packages = [package.strip() for package, _, marker in declared if name in marker]
    remedy = shlex.join([sys.executable, "-m", "pip", "install", *packages])
    return OptionalPart(f"extra `{name}`", needed_for, remedy, lambda: all(map(find_spec, modules)))


PARTS = [
    OptionalPart(
        "bubblewrap", "the sandbox of harness/run.sh", "apt-get install bubblewrap; allow user namespaces", _sandbox
    ),
    OptionalPart(
        "spaCy model",
        "the NER layer of the scans",
        f"micromamba create -p DIR -c conda-forge --no-deps spacy-model-en_core_web_md; export {ner.SETTING}=DIR",
        ner.installed_model,
    ),
    OptionalPart(
        "Tesseract",
        "scanning pictures and screenshots",
        "apt-get install tesseract-ocr",
        lambda: shutil.which("tesseract"),
    ),
    OptionalPart(
        "LibreOffice",
        "drawing workbooks and Word documents",
        "apt-get install libreoffice-calc libreoffice-writer",
        lambda: shutil.which("soffice"),
    ),
    OptionalPart("Chromium", "screens and trajectories", "apt-get install chromium", _chromium),
    _extra("screens", "screens and trajectories", "playwright"),
    _extra("calibrate", "tieout calibrate", "inspect_ai", "openai"),
    _extra("s3", "delivery to S3", "boto3"),
    _extra("cluster", "Dask and Postgres", "distributed", "dagster_postgres"),
]


def declare(parser: ArgumentParser) -> None:
    """It has no arguments of its own."""


def run(args: Namespace, workspace: Workspace) -> Output:
    text, parts = [], []
    for part in PARTS:
        try:
            found, cause = bool(part.find()), None
        except (BadInput, NoBrowser) as error:
            found, cause = False, str(error)
        parts.append({"name": part.name, "found": found, "needed_for": part.needed_for, "remedy": part.remedy})
        text.append(f"{'ok' if found else 'missing':9}{part.name:19}for {part.needed_for}")
        if not found:
            text.append(f"{'':9}{cause or part.remedy}")
    return Output({"parts": parts}, text, "Next: `tieout demo`, which needs none of these.")
