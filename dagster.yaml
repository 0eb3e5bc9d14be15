# Settings of the Dagster instance that tieout embeds. A workspace copies this file to dagster/dagster.yaml once,
# and reads that copy from then on. Runs and events are kept in SQLite beside it.

telemetry:
  enabled: false

nux:
  enabled: false

# Captured output could hold whatever a library prints, and libraries print cell values.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

# Start a run from the web UI at once; there is no daemon to take it from a queue.
run_coordinator:
  module: dagster._core.run_coordinator
  class: DefaultRunCoordinator
