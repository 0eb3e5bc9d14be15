"""The tranche that is measured, held to its manifest."""

import hashlib
import json
from collections import defaultdict
from pathlib import Path

from harness.schema.results import HarnessError
from harness.tranche import Tranche


class Content:
    """A run can take hours, in which a build may replace the folder. So each task is checked as it is opened."""

    def __init__(self, folder: Path, graders: Path | None = None) -> None:
        self.tranche = Tranche(folder, graders)
        written = (folder / "manifest.json").read_bytes()
        self.digest = hashlib.sha256(written).hexdigest()
        self._hashes: dict[str, dict[Path, str]] = defaultdict(dict)
        try:
            manifest = json.loads(written)
            self.label, status, files = str(manifest["tranche"]), manifest["status"], manifest["files"]
            for path, digest in files.items():
                if path.startswith("tasks/"):
                    self._hashes[path.split("/")[1]][folder / path] = digest
            _check(self.tranche.graders / self.tranche.answers, files[f"graders/{self.tranche.answers}"])
        except (KeyError, AttributeError):
            raise HarnessError(f"{folder / 'manifest.json'} is damaged.") from None
        audits = {record.deidentification.leak_audit for record in self.tranche.records.values()}
        self.released = status == "released" and audits == {"passed"}

    def task_sha256(self, instance_id: str) -> str:
        """Of one task's files and its right books."""
        files = sorted((path.name, digest) for path, digest in self._hashes[instance_id].items())
        right = self.tranche.records[instance_id].final_state_check.balances_sha256
        return hashlib.sha256(json.dumps([files, right]).encode()).hexdigest()

    def check(self, instance_id: str) -> None:
        if not self._hashes[instance_id]:
            raise HarnessError(f"{instance_id} is not in the manifest.")
        for path, digest in self._hashes[instance_id].items():
            _check(path, digest)


def _check(path: Path, digest: str) -> None:
    if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != digest:
        raise HarnessError(f"{path} is missing, or differs from the manifest.")
