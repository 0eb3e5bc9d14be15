"""The workspace, the Dagster definitions and the `tieout` command."""
