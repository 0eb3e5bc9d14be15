# Settings of the Dagster instance that tieout embeds. A workspace copies this file to dagster/dagster.yaml once,
# and reads that copy from then on.

telemetry:
  enabled: false

nux:
  enabled: false

# Runs and events are kept in SQLite beside this file. For Postgres, install tieout[cluster], delete this block, and
# take the comment marks off the next one.
event_log_storage:
  module: pipeline.event_log
  class: EventLog
  config:
    base_dir: {env: DAGSTER_HOME}

# storage:
#   postgres:
#     postgres_db:
#       scheme: postgresql+psycopg2
#       hostname: {env: PGHOST}
#       port: {env: PGPORT}
#       db_name: {env: PGDATABASE}
#       username: {env: PGUSER}
#       password: {env: PGPASSWORD}

# Captured output could hold whatever a library prints, and libraries print cell values.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

# Start a run at once, with or without the daemon. The workspace's lock makes runs take turns.
run_coordinator:
  module: dagster._core.run_coordinator
  class: DefaultRunCoordinator

# Sensors look every half minute, and nearly always find nothing.
retention:
  sensor:
    purge_after_days:
      skipped: 1
