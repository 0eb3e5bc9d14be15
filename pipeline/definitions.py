"""What `dagster dev` loads, or a firm's own deployment: everything, for the workspace that TIEOUT_HOME names."""

import dagster as dg

from pipeline.orchestration.daemon.automation import automation
from pipeline.orchestration.definitions import definitions
from pipeline.workspace.home import Workspace


@dg.definitions
def defs() -> dg.Definitions:
    """What would add, build or release by itself is turned off until someone turns it on."""
    workspace = Workspace.locate()
    return dg.Definitions.merge(definitions(workspace), automation(workspace, running=False))
