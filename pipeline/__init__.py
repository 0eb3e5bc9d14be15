"""The workspace, the Dagster definitions and the `tieout` command."""

import moved_names

moved_names.install(__name__)
