"""DBLP's SPARQL endpoint: which volumes exist, and their papers. It knows no session headings."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd
from pydantic import BaseModel, Field, TypeAdapter

from rttp_graph.errors import TransientError
from rttp_graph.sources.dblp import streams
from rttp_graph.sources.dblp.markup import doi_in
from rttp_graph.sources.dblp.pages import PAPER_COLUMNS
from rttp_graph.sources.dblp.robots import DblpHost
from rttp_graph.sources.dblp.volumes import Volume

Row = dict[str, str]

PREFIX = "PREFIX dblp: <https://dblp.org/rdf/schema#>\n"
PAPERS_ON_PAGE = """
  ?paper dblp:listedOnTocPage ?toc ; a ?type ; dblp:title ?title ; dblp:yearOfPublication ?published .
  VALUES ?type { dblp:Inproceedings dblp:Article }
  OPTIONAL { ?paper dblp:yearOfEvent ?held }
  OPTIONAL { ?paper dblp:publishedInJournalVolumeIssue ?issue }
"""
VOLUMES = """
SELECT ?stream ?toc ?issue ?published ?held
  (MIN(STR(?book)) AS ?booktitle) (COUNT(DISTINCT ?paper) AS ?papers)
WHERE {{
  {{ SELECT DISTINCT ?stream ?toc WHERE {{
    VALUES ?stream {{ {streams} }}
    ?listed dblp:publishedInStream ?stream ; dblp:listedOnTocPage ?toc .
  }} }}
  {papers}
  OPTIONAL {{ ?paper dblp:publishedIn ?book }}
}}
GROUP BY ?stream ?toc ?issue ?published ?held
ORDER BY ?stream ?toc ?issue ?published ?held
"""
PAPERS = """
SELECT DISTINCT ?toc ?paper ?title ?issue ?published ?held ?doi
WHERE {{
  VALUES ?toc {{ {tocs} }}
  {papers}
  OPTIONAL {{ ?paper dblp:doi ?doi }}
}}
ORDER BY ?toc ?paper ?doi
"""


class Term(BaseModel):
    value: str


class Bindings(BaseModel):
    bindings: list[dict[str, Term]]


class Meta(BaseModel):
    total: int = Field(0, alias="result-size-total")


class Result(BaseModel):
    results: Bindings
    meta: Meta | None = None


RESULT = TypeAdapter(Result)


class Sparql(DblpHost):
    name = "DBLP's SPARQL endpoint"
    interval = 10.0

    def volumes(self, wanted: list[str]) -> list[Volume]:
        """Every volume of the streams, from one query a day."""
        query = self._volumes_query(wanted)
        rows = self.cache.get(self.url + query) or self.select(query)
        sizes: Counter[tuple[str, int, str]] = Counter()
        booktitles: dict[str, str] = {}
        for row in rows:
            toc = streams.toc_in(row.get("toc", ""))
            if toc and (
                edition := _edition(row["stream"].removeprefix("https://dblp.org/streams/"), toc, row)
            ):
                sizes[*edition, toc] += int(row["papers"])
                booktitles.setdefault(toc, row.get("booktitle", ""))
        if sizes:
            self.cache.put(self.url + query, rows)
        return [Volume(*key, booktitles[key[2]], papers) for key, papers in sorted(sizes.items())]

    def forget_volumes(self, wanted: list[str]) -> None:
        self.cache.put(self.url + self._volumes_query(wanted), None)

    def papers(self, volumes: list[Volume]) -> dict[Volume, pd.DataFrame]:
        """One query for all of the volumes. Any that is shorter than DBLP's own count fails it."""
        tocs = _iris("db", (volume.toc for volume in volumes))
        rows = self.select(PAPERS.format(tocs=tocs, papers=PAPERS_ON_PAGE))
        return {volume: self._papers_of(volume, rows) for volume in volumes}

    def select(self, query: str) -> list[Row]:
        rows, total = self._page(query)
        while len(rows) < total:
            more, _ = self._page(f"{query}OFFSET {len(rows)}")
            if not more:
                raise TransientError(f"{self.name} sent {len(rows)} of {total} rows. Try again later.")
            rows += more
        return rows

    def _page(self, query: str) -> tuple[list[Row], int]:
        with self.visiting(self.url):
            result = self.ask(
                self.url,
                lambda reply: self.parsed(reply, RESULT),
                data={"query": PREFIX + query},
                headers={"Accept": "application/sparql-results+json"},
            )
        rows = [{name: term.value for name, term in row.items()} for row in result.results.bindings]
        return rows, result.meta.total if result.meta else 0

    def _volumes_query(self, wanted: list[str]) -> str:
        return VOLUMES.format(streams=_iris("streams", wanted), papers=PAPERS_ON_PAGE)

    def _papers_of(self, volume: Volume, rows: list[Row]) -> pd.DataFrame:
        edition = (volume.stream, volume.year)
        journal = streams.JOURNAL_OF.get(volume.stream)
        stream = journal if journal == streams.stream_of(volume.toc) else volume.stream
        found = [
            (
                *edition,
                row["paper"].removeprefix("https://dblp.org/rec/"),
                "",
                row["title"],
                doi_in([row.get("doi", "")]),
            )
            for row in rows
            if streams.toc_in(row["toc"]) == volume.toc and _edition(stream, volume.toc, row) == edition
        ]
        papers = pd.DataFrame(found, columns=PAPER_COLUMNS).drop_duplicates("record")
        if len(papers) < (volume.papers or 1):
            raise TransientError(
                f"{self.name} sent only {len(papers)} papers of {volume.toc}. Try again later."
            )
        return papers[[not streams.NOT_A_PAPER.match(title) for title in papers.title]]


def _edition(stream: str, toc: str, row: Row) -> streams.Edition | None:
    year = streams.year_in(row.get("held") or row["published"])
    return streams.edition_of(stream, toc, row.get("issue", ""), year)


def _iris(kind: str, keys: Iterable[str]) -> str:
    """Keys have matched `streams.STREAM` or `streams.TOC_IN_URL`, so none can break out of its brackets."""
    return " ".join(f"<https://dblp.org/{kind}/{key}>" for key in sorted(set(keys)))
