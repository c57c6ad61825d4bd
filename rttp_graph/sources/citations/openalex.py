"""OpenAlex: a hundred works a request, each with its yearly counts, references and abstract."""

import re
from collections.abc import Iterator
from urllib.parse import quote

import httpx
from pydantic import BaseModel, TypeAdapter

from rttp_graph.errors import TransientError
from rttp_graph.sources.citations.source import DOI, ID, Answers, CitationSource, Work, is_same_paper
from rttp_graph.sources.errors import BudgetSpentError

BATCH = 100
FILTER_BYTES = 7500  # the whole request line may have 8,190
FIELDS = "id,doi,cited_by_count,counts_by_year,referenced_works,abstract_inverted_index"
FILTER_SYNTAX = re.compile(r'[,|+!*"\s]')
MOST_NAMESAKES = 3  # more works of one title and year make it a generic title


class YearCount(BaseModel):
    year: int
    cited_by_count: int


class Record(BaseModel):
    id: str
    cited_by_count: int
    doi: str | None = None
    title: str | None = None
    type: str | None = None
    publication_year: int | None = None
    counts_by_year: list[YearCount] | None = None
    referenced_works: list[str] | None = None
    abstract_inverted_index: dict[str, list[int]] | None = None

    def work(self) -> Work:
        counts = self.counts_by_year or []
        words = sorted(
            (at, word) for word, places in (self.abstract_inverted_index or {}).items() for at in places
        )
        return Work(
            id=_short(self.id),
            citations=self.cited_by_count,
            years=[count.year for count in counts],
            yearly=[count.cited_by_count for count in counts],
            references=[_short(url) for url in self.referenced_works or []],
            abstract=" ".join(word for _, word in words),
        )


class Meta(BaseModel):
    count: int
    next_cursor: str | None = None


class Listing(BaseModel):
    meta: Meta
    results: list[Record]


RECORD, LISTING = TypeAdapter(Record), TypeAdapter(Listing)


class OpenAlex(CitationSource):
    name = "OpenAlex"
    method = "counts_by_year"
    interval = 0.12
    key_variable = "OPENALEX_API_KEY"

    def key_header(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"}

    def check_refusal(self, response: httpx.Response) -> None:
        """Status 429 means three things, and only "too many a second" passes soon."""
        if response.status_code == 429 and "insufficient budget" in response.text.lower():
            more = "" if self.has_key else f" A free key in {self.key_variable} gives ten times as much."
            raise BudgetSpentError(
                f"OpenAlex's daily budget is spent. Run again after midnight UTC to resume.{more}"
            )
        if response.status_code == 429 and "plan upgrade" in response.text.lower():
            raise self.refusal(response)

    def works(self, handles: list[str]) -> Iterator[Answers]:
        awkward = set(filter(FILTER_SYNTAX.search, handles))
        for prefix, name in ((DOI, "doi"), (ID, "openalex")):
            values = [
                one.removeprefix(prefix) for one in handles if one.startswith(prefix) and one not in awkward
            ]
            for batch in _batches(values):
                found: Answers = {}
                # Where works share a DOI, the most cited one stands.
                for record in sorted(
                    self._list(f"{name}:{'|'.join(batch)}"), key=lambda r: (r.cited_by_count, r.id)
                ):
                    doi = (record.doi or "").lower().removeprefix("https://doi.org/")
                    found[DOI + doi] = found[ID + _short(record.id)] = record.work()
                yield {prefix + value: found.get(prefix + value) for value in batch}
        for handle in sorted(awkward):
            yield {handle: self._single(handle)}

    def match(self, title: str, year: int) -> str | None:
        # Only lower-case words are sent: commas, pipes, quotes, AND and NOT are all syntax.
        words = " ".join(re.findall(r"\w+(?:['.]\w+)*", title.lower())[:40])
        listing = self._page(
            f"title.search:{words},publication_year:{year - 1}-{year + 1}",
            "id,title,type,publication_year,cited_by_count",
        )
        same = [one for one in listing.results if is_same_paper(title, year, one.title, one.publication_year)]
        if not same or len(same) > MOST_NAMESAKES:
            return None
        best = max(
            same, key=lambda r: (r.type != "preprint", r.publication_year == year, r.cited_by_count, r.id)
        )
        return _short(best.id)

    def ping(self) -> None:
        self._page("doi:10.1007/s41019-022-00197-1", "id,cited_by_count")

    def _page(self, condition: str, fields: str, **paging: str) -> Listing:
        query = {"filter": condition, "select": fields, "per_page": BATCH, **paging}
        return self.ask(f"{self.url}/works", lambda reply: self.parsed(reply, LISTING), params=query)

    def _list(self, condition: str) -> list[Record]:
        page = self._page(condition, FIELDS, cursor="*")
        records, total = page.results, page.meta.count
        while len(records) < total:
            if not page.results or not page.meta.next_cursor:
                raise TransientError(f"OpenAlex sent {len(records)} of {total} works. Try again later.")
            page = self._page(condition, FIELDS, cursor=page.meta.next_cursor)
            records = records + page.results
        return records

    def _single(self, handle: str) -> Work | None:
        """Free of charge. A merged work redirects; an unknown one is a 404 page in HTML."""
        registrant, _, suffix = handle.partition("/")
        return self.ask(
            f"{self.url}/works/{registrant}/{quote(suffix, safe='')}",
            lambda reply: self.parsed(reply, RECORD).work() if reply.is_success else None,
            expected=[404],
            params={"select": FIELDS},
        )


def _short(url: str) -> str:
    return url.rpartition("/")[2]


def _batches(values: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for value in values:
        length = len(quote(f"{value}|", safe=""))
        if batch and (len(batch) == BATCH or size + length > FILTER_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(value)
        size += length
    if batch:
        yield batch
