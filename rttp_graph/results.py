"""Everything that one run finds, and the summaries of it that keep queries fast on large domains."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rttp_graph.corpus import Corpus
from rttp_graph.forecasting.outlook import Outlook
from rttp_graph.keys import positions
from rttp_graph.topics.alignment import Alignment

MOST_CITED = 10


@dataclass(frozen=True)
class Results:
    corpus: Corpus
    alignment: Alignment
    popularity: pd.DataFrame
    outlook: Outlook

    @property
    def notes(self) -> list[str]:
        return [*self.corpus.remarks(self.outlook.measure), *self.alignment.notes, *self.outlook.notes]

    @cached_property
    def placed(self) -> pd.DataFrame:
        """The corpus's papers that have a topic, with their placement."""
        papers = self.corpus.papers.join(self.alignment.papers.drop(columns="key"))
        return papers[papers.topic_id.notna()].astype({"topic_id": "int64"})

    def topics(self) -> pd.DataFrame:
        """One row a topic, with its trend and the coming year's forecast."""
        forecasts = self.outlook.forecasts
        coming = forecasts[forecasts.year == forecasts.year.min()].set_index("topic_id")
        headline = coming[["year", "share", "low", "high", "score", "rank", "model"]].add_prefix("forecast_")
        headline = headline.join(coming.rise_chance).join(self.outlook.trends.set_index("topic_id"))
        topics = self.alignment.topics.join(headline, on="id")
        return topics.assign(
            papers=topics.id.map(self.placed.topic_id.value_counts()).fillna(0).astype(int),
            forecast_seed=self.outlook.model_settings["seed"],
            forecast_relative_rmse=self.outlook.skill.set_index("model").relative_rmse.get(
                self.outlook.model
            ),
            measure=self.outlook.measure,
            synthetic=self.corpus.synthetic,
        )

    def citation_flow(self) -> pd.DataFrame:
        """source, target, links, and their share of the source's references."""
        placed, links = self.placed, self.corpus.links
        source, target = positions(links.citing, placed.key), positions(links.cited, placed.key)
        topic = placed.topic_id.to_numpy()
        ends = pd.DataFrame({"source": topic[source], "target": topic[target]})[(source >= 0) & (target >= 0)]
        flow = ends.groupby(["source", "target"]).size().reset_index(name="links")
        return flow.assign(share=flow.links / flow.groupby("source").links.transform("sum"))

    def topics_by_venue(self) -> pd.DataFrame:
        """topic_id, venue, papers, and their share of the venue's papers."""
        counts = self.placed.groupby(["topic_id", "venue"]).size().reset_index(name="papers")
        return counts.assign(share=counts.papers / counts.groupby("venue").papers.transform("sum"))

    def leading_papers(self) -> pd.DataFrame:
        """topic_id, key, rank: each topic's most cited papers; without counts, the most surely placed."""
        order = ["citations", "confidence", "year"]
        ranked = self.placed[["topic_id", "key", *order]].sort_values(order, ascending=False, kind="stable")
        leading = ranked.groupby("topic_id").head(MOST_CITED)
        return leading[["topic_id", "key"]].assign(rank=leading.groupby("topic_id").cumcount() + 1)
