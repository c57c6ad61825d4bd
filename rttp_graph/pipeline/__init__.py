"""The job as stages, which the CLI and the Dagster assets both call."""
