"""Semantic Scholar: yearly counts and links both come from each work's list of citing papers."""

from collections import Counter
from collections.abc import Iterator

import httpx
from pydantic import BaseModel, Field, TypeAdapter

from rttp_graph.errors import TransientError
from rttp_graph.sources.citations.source import DOI, ID, Answers, CitationSource, Work, is_same_paper

# A reply holds 9,999 nested citations and silently drops the rest; fuller replies also time out.
NESTED = 8000
PAGE = 1000
PAGING_ENDS = 9999


class Paper(BaseModel):
    id: str | None = Field(None, alias="paperId")
    title: str | None = None
    year: int | None = None
    abstract: str | None = None
    count: int | None = Field(None, alias="citationCount")
    citations: "list[Paper] | None" = None


class Citation(BaseModel):
    paper: Paper = Field(alias="citingPaper")


class Citations(BaseModel):
    data: list[Citation]
    next: int | None = None


class Matches(BaseModel):
    data: list[Paper]


PAPERS, CITATIONS, MATCHES = TypeAdapter(list[Paper | None]), TypeAdapter(Citations), TypeAdapter(Matches)


class SemanticScholar(CitationSource):
    name = "Semantic Scholar"
    method = "citing papers' years"
    interval = 1.1
    key_variable = "SEMANTIC_SCHOLAR_API_KEY"
    follows_redirects = False  # httpx would carry this key's header to another host

    def key_header(self, key: str) -> dict[str, str]:
        return {"x-api-key": key}

    def works(self, handles: list[str]) -> Iterator[Answers]:
        ids = [
            "DOI:" + one.removeprefix(DOI) if one.startswith(DOI) else one.removeprefix(ID) for one in handles
        ]
        replies = zip(handles, self._batch(ids, "citationCount,abstract"), strict=True)
        found = {handle: paper for handle, paper in replies if paper and paper.id and paper.count is not None}
        yield {handle: None for handle in handles if handle not in found}
        yield from map(self._with_citers, _groups(found))

    def match(self, title: str, year: int) -> str | None:
        """The service returns its closest hit, however far off."""
        hits = self.ask(
            f"{self.url}/graph/v1/paper/search/match",
            lambda reply: self.parsed(reply, MATCHES).data if reply.is_success else [],
            expected=[404],
            params={"query": title[:500], "fields": "title,year"},
        )
        return next((hit.id for hit in hits if is_same_paper(title, year, hit.title, hit.year)), None)

    def ping(self) -> None:
        self._batch(["DOI:10.1007/s41019-022-00197-1"], "year")

    def _batch(self, ids: list[str], fields: str) -> list[Paper | None]:
        def read(reply: httpx.Response) -> list[Paper | None]:
            if reply.status_code == 400:
                if "no valid paper ids" not in reply.text.lower():
                    raise self.refusal(reply)
                return [None] * len(ids)
            papers = self.parsed(reply, PAPERS)
            if len(papers) != len(ids):  # only the order ties an answer to its id
                raise TransientError(
                    f"{self.name} answered {len(papers)} of {len(ids)} ids. Try again later."
                )
            return papers

        url = f"{self.url}/graph/v1/paper/batch"
        return self.ask(url, read, expected=[400], params={"fields": fields}, json={"ids": ids})

    def _with_citers(self, group: dict[str, Paper]) -> Answers:
        light = [str(paper.id) for paper in group.values() if 0 < (paper.count or 0) <= PAGE]
        nested = self._batch(light, "citations.paperId,citations.year") if light else []
        lists = {id: paper.citations for id, paper in zip(light, nested, strict=True) if paper}
        answers: Answers = {}
        for handle, paper in group.items():
            id, count = str(paper.id), paper.count or 0
            citers = lists.get(id) or []
            if len(citers) < count:
                citers = max(citers, self._paged_citers(id), key=len)
            yearly = Counter(citer.year for citer in citers if citer.year)
            answers[handle] = Work(
                id=id,
                citations=count,
                years=list(yearly),
                yearly=list(yearly.values()),
                citers=[citer.id for citer in citers if citer.id],
                abstract=paper.abstract or "",
            )
        return answers

    def _paged_citers(self, id: str) -> list[Paper]:
        citers: list[Paper] = []
        while len(citers) < PAGING_ENDS:
            page = self.ask(
                f"{self.url}/graph/v1/paper/{id}/citations",
                lambda reply: self.parsed(reply, CITATIONS),
                params={
                    "fields": "year",
                    "offset": len(citers),
                    "limit": min(PAGE, PAGING_ENDS - len(citers)),
                },
            )
            citers += [citation.paper for citation in page.data]
            if page.next is None or not page.data:
                break
        return citers


def _groups(papers: dict[str, Paper]) -> Iterator[dict[str, Paper]]:
    """As many papers at a time as fit one reply with their citations."""
    group: dict[str, Paper] = {}
    size = 0
    for handle, paper in papers.items():
        if group and size + (paper.count or 0) > NESTED:
            yield group
            group, size = {}, 0
        group[handle] = paper
        size += paper.count or 0
    if group:
        yield group
