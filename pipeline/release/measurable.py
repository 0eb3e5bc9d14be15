"""Whether a model may see a candidate."""

from argparse import Namespace

from harness.calibration.content import Content
from harness.calibration.locality import require_local
from harness.calibration.measure import model_name
from pipeline.registers.contents import existing_candidate
from pipeline.registers.releases import eligibilities
from pipeline.registers.review_log import ReviewLog
from pipeline.release.difficulty import names_an_identity
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace
from tranches.assembly.writer import content_digest
from tranches.release import damage, unsigned


def measurable(workspace: Workspace, tranche: str, args: Namespace) -> tuple[Content, str]:
    """The candidate, and the digest that a sign-off covers. Raises HostedModel."""
    name = model_name(args)
    with workspace.locked():  # Only while the content is judged. After that, each task is held to this manifest.
        candidate = existing_candidate(workspace, tranche)
        if cause := damage(candidate):
            raise Refused(f"{tranche} cannot be measured: {cause}.")
        content, digest = Content(candidate), content_digest(candidate)
        if cause := _unfit_to_leave(workspace, tranche, content):
            require_local(args.model, args.base_url, cause)
        if names_an_identity(workspace, args.model, name):
            raise Refused("This model's name holds one from an operator's books. Give it another with --name.")
    return content, digest


def _unfit_to_leave(workspace: Workspace, tranche: str, content: Content) -> str | None:
    today = eligibilities(workspace, tranche)
    for token, split in sorted({(record.source.operator, record.split) for record in content.tranche.records.values()}):
        if token not in today:
            return f"{token} is not in this workspace, so it has no consent on record"
        if why := today[token].no_consent.get(split):
            return f"{token} may not be used: {why}"
    log = ReviewLog(workspace)
    return unsigned(content.tranche.folder, log.sign_off(tranche), log.secret)
