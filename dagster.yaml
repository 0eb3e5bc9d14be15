# Settings of Dagster. `dagster dev` reads this file. A workspace copies it once to dagster/dagster.yaml, with its
# storage added, and reads that copy from then on.

telemetry:
  enabled: false

nux:
  enabled: false

# Captured output could hold whatever a library prints, and libraries print cell values.
compute_logs:
  module: dagster.core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

# Start a run at once, with or without the daemon. The workspace's lock makes runs take turns.
run_coordinator:
  module: dagster.core.run_coordinator
  class: DefaultRunCoordinator

# Sensors look every half minute, and nearly always find nothing.
retention:
  sensor:
    purge_after_days:
      skipped: 1
