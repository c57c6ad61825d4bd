"""Dagster's view of the job. The work itself is in `rttp_graph.pipeline`."""
