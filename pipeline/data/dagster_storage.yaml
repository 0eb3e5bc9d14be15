# Runs and events are kept in SQLite beside this file. For Postgres, install tieout[cluster], delete this block, and
# take the comment marks off the next one.
run_storage:
  module: pipeline.orchestration.internals
  class: RunStorage
  config:
    base_dir: {env: DAGSTER_HOME}
event_log_storage:
  module: pipeline.orchestration.internals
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
