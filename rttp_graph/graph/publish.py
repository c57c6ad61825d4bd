"""Write a run's topics, popularity and forecasts."""

from typing import get_args

from rttp_graph.forecasting.impact import judging_years
from rttp_graph.graph.load import edges, venue_keys
from rttp_graph.graph.mirror import EdgeChanges, Mirror
from rttp_graph.results import Results
from rttp_graph.settings import Measure

CHANGES = {"split": "SPLIT_INTO", "merge": "MERGED_INTO"}


def publish(mirror: Mirror, results: Results, placements: list[EdgeChanges]) -> None:
    """Call this inside one transaction, with what `draft_placements` has left to do."""
    topics = results.topics()
    for changes in placements:
        mirror.apply(changes)
    for step in ("load/succeed_topics", "load/adopt_drafts"):
        mirror.runner.write(step, prefix=mirror.prefix)
    _keep_topics(mirror, topics.id.tolist())
    mirror.set_nodes("Topic", topics.assign(key=topics.id))
    _write_summaries(mirror, results)
    _write_popularity(mirror, results)
    _write_forecasts(mirror, results)
    _write_lineage(mirror, results)


def withdraw(mirror: Mirror) -> None:
    """For a domain that was emptied on purpose. Its ledger stays."""
    _keep_topics(mirror, [])
    for label in ("TopicYear", "ModelSkill"):
        mirror.delete_nodes(label)
    mirror.runner.write("load/close_forecasts", prefix=mirror.prefix, current=[], dataThrough=None)


def _keep_topics(mirror: Mirror, ids: list[int]) -> None:
    mirror.runner.write("load/retire_topics", prefix=mirror.prefix, ids=ids)
    mirror.runner.write("load/revive_topics", prefix=mirror.prefix, ids=ids)


def _write_summaries(mirror: Mirror, results: Results) -> None:
    sessions, venues = results.alignment.sessions, results.topics_by_venue()
    mirror.set_nodes("Session", sessions[["key", "kind"]])
    mirror.set_edges("Topic", "NEAR", "Topic", results.alignment.near)
    mirror.set_edges("Topic", "CITES_TOPIC", "Topic", results.citation_flow())
    mirror.set_edges("Topic", "AT_VENUE", "Venue", venues.assign(venue=venue_keys(venues)))
    mirror.set_edges("Topic", "MOST_CITED", "Paper", results.leading_papers())


def _write_popularity(mirror: Mirror, results: Results) -> None:
    years = results.popularity.merge(results.alignment.wording, how="left", on=["topic_id", "year"])
    years["key"] = years.topic_id.astype(str) + ":" + years.year.astype(str)
    mirror.set_nodes("TopicYear", years)
    mirror.set_edges("Topic", "IN_YEAR", "TopicYear", edges(years.topic_id, years.key))


def _write_forecasts(mirror: Mirror, results: Results) -> None:
    outlook, through = results.outlook, results.outlook.data_through
    forecasts = outlook.forecasts.merge(outlook.trends, on="topic_id").assign(
        key=lambda rows: rows.topic_id.astype(str) + f":{through}:" + rows.year.astype(str),
        data_through=through,
        measure=outlook.measure,
        seed=outlook.model_settings["seed"],
        current=True,
    )
    current = (mirror.prefix + forecasts.key).tolist()
    mirror.runner.write("load/close_forecasts", prefix=mirror.prefix, current=current, dataThrough=through)
    unscored = dict.fromkeys(["actual_share", "error", "covered", "scored_through", "settled"])
    mirror.set_nodes("Forecast", forecasts.assign(**unscored), prune=False)
    mirror.set_edges(
        "Topic", "HAS_FORECAST", "Forecast", edges(forecasts.topic_id, forecasts.key), prune=False
    )
    settled = {measure: judging_years(results.placed, measure).tolist() for measure in get_args(Measure)}
    mirror.runner.write("compute/score_forecasts", prefix=mirror.prefix, dataThrough=through, settled=settled)
    mirror.set_nodes("ModelSkill", outlook.skill.assign(key=outlook.skill.model))


def _write_lineage(mirror: Mirror, results: Results) -> None:
    lineage = results.alignment.lineage.assign(data_through=results.outlook.data_through)
    labels = {int(key): label for label in ("FormerTopic", "Topic") for key in mirror.nodes(label).keys}
    # A correction can merge a topic away before it was ever published; there is then no node to link.
    for (kind, old, new), rows in lineage.groupby(
        ["kind", lineage.old_id.map(labels), lineage.new_id.map(labels)]
    ):
        mirror.set_edges(old, CHANGES[kind], new, rows.drop(columns="kind"), prune=False)
