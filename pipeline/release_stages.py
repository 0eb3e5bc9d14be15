"""The stages after a person has read the queue. They judge the candidate as it stands, whatever was added since."""

from collections import defaultdict
from functools import partial
from pathlib import Path

from harness.tranche import read_records
from pipeline.operators import stored_operator
from pipeline.releases import Release, ReleasedOperator, record_release, releases, standings
from pipeline.review_log import ReviewLog
from pipeline.reviewing import existing_candidate
from pipeline.scanning import scan_folder
from pipeline.stage import Outcome, Stage
from pipeline.workspace import Refused, Workspace
from tranches.manifest import mismatches
from tranches.release import GATES, damage, prepare_release, unsigned
from tranches.signing import sign_manifest
from tranches.writer import content_digest


def _sign_off(workspace: Workspace, tranche: str, folder: Path) -> Outcome:
    """Finds a reviewer's sign-off on exactly this content."""
    log, candidate = ReviewLog(workspace), existing_candidate(workspace, tranche)
    sign_off = log.sign_off(tranche)
    if cause := damage(candidate) or unsigned(candidate, sign_off, log.secret):
        return Outcome(failures={"signed_off": cause})
    assert sign_off is not None
    return Outcome(counts={"items_read": sign_off.items, "decoys_caught": sign_off.decoys})


def _release(workspace: Workspace, tranche: str, folder: Path) -> Outcome:
    """Checks every gate again on a private copy, stamps it, and publishes it."""
    log, copy, published = ReviewLog(workspace), folder / "tranche", workspace.released(tranche)
    gates = prepare_release(
        existing_candidate(workspace, tranche),
        copy,
        tranche,
        log.sign_off(tranche),
        log.secret,
        standings(workspace, tranche),
        partial(scan_folder, workspace),
    )
    if refusals := {gate: cause for gate, cause in gates.items() if cause}:
        return Outcome(failures=refusals, unreached=[gate for gate in GATES if gate not in gates])

    records, digest = read_records(copy / "graders"), content_digest(copy)
    earlier = releases(workspace).get(tranche)
    if earlier and earlier.digest != digest:
        raise Refused(f"{tranche} is released with other content, and a released tranche never changes.")
    if published.exists() and mismatches(published):
        raise Refused(f"{published} no longer matches its manifest. Move it away, and release again to restore it.")
    months = defaultdict(set)
    for record in records:
        months[record.source.operator, record.split].add(record.source.period)
    operators = {
        token: ReleasedOperator(
            split=split, consent=stored_operator(workspace, token).settings.consent, months=sorted(periods)
        )
        for (token, split), periods in months.items()
    }
    # Recorded first: after a crash the months stay reserved, and releasing again finishes the work.
    record_release(workspace, tranche, earlier or Release(digest=digest, operators=operators))
    if not published.exists():
        sign_manifest(copy, workspace.key.derive("manifest"))
        for path in copy.rglob("*"):
            if path.is_file():
                path.chmod(0o444)
        published.parent.mkdir(exist_ok=True)
        copy.rename(published)
    return Outcome(
        counts={"tasks": len(records), "operators": len(operators), "months": sum(map(len, months.values()))}
    )


SIGN_OFF = Stage("sign_off", ("signed_off",), _sign_off, reusable=False)
RELEASE = Stage("released_tranche", GATES, _release, reusable=False)
RELEASE_STAGES = (SIGN_OFF, RELEASE)
