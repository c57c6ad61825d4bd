# The instance settings that `rttp dagster` and the compose file start from.
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: 2
  pools:
    # One step at a time talks to outside services, so that a backfill keeps to their rate limits.
    default_limit: 1
    granularity: op
run_monitoring:
  enabled: true
  free_slots_after_run_end_seconds: 60
