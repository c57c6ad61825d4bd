"""DBLP's site: the only source of session headings, and often closed to scripts."""

import httpx
import pandas as pd

from rttp_graph.errors import InputError, TransientError
from rttp_graph.sources.dblp import streams
from rttp_graph.sources.dblp.markup import MarkupError, parse, text_of
from rttp_graph.sources.dblp.pages import parse_page
from rttp_graph.sources.dblp.robots import DblpHost
from rttp_graph.sources.dblp.volumes import Volume
from rttp_graph.sources.errors import RefusedError


def page_url(site: str, toc: str) -> str:
    return f"{site}/db/{toc}.html"


class Site(DblpHost):
    name = "DBLP's site"
    interval = 4.0

    def volumes(self, wanted: list[str]) -> list[Volume]:
        """The volumes that the streams' index pages link to."""
        return [Volume(*found) for stream in wanted for found in self._index(stream)]

    def papers(self, volume: Volume) -> pd.DataFrame:
        url = page_url(self.url, volume.toc)
        with self.visiting(url):
            papers = self.ask(url, self._read_page)
        if volume.toc.startswith("conf/"):
            return papers.assign(stream=volume.stream, year=volume.year)
        return papers[(papers.stream == volume.stream) & (papers.year == volume.year)]

    def _read_page(self, reply: httpx.Response) -> pd.DataFrame:
        try:
            return parse_page(reply.content, str(reply.url)).papers
        except InputError:
            raise RefusedError(f"{self.name} sent no whole contents page for {reply.url}.") from None

    def _index(self, stream: str) -> list[tuple[str, int, str, str]]:
        def fetch() -> list[tuple[str, int, str, str]]:
            with self.visiting(url):
                # Only the XML form gives book titles, but robots.txt may allow just the HTML.
                xml = url.removesuffix(".html") + ".xml"
                return self.ask(
                    xml if self.allows(xml) else url, lambda reply: self._read_index(stream, reply)
                )

        url = page_url(self.url, f"{stream}/index")
        return self.cache.remember(url, fetch)

    def _read_index(self, stream: str, reply: httpx.Response) -> list[tuple[str, int, str, str]]:
        try:
            root = parse(reply.content)
        except MarkupError as error:
            raise TransientError(f"{self.name} sent an index of {stream} that {error}.") from None
        found: dict[tuple[str, int, str], str] = {}
        for link in root.xpath("//proceedings/url | //ref[@href] | //a[@href]"):
            toc, holder = streams.toc_in(link.get("href") or text_of(link)), link.getparent()
            if streams.stream_of(toc) != stream or toc.endswith("/index"):
                continue
            label = f"{text_of(holder.find('year'))} {text_of(link)} {text_of(holder)}"
            # A PACMMOD volume holds parts of several editions.
            for issue in streams.PACMMOD_ISSUES:
                if edition := streams.edition_of(stream, toc, str(issue), streams.year_in(label)):
                    found[*edition, toc] = found.get((*edition, toc)) or text_of(holder.find("booktitle"))
        if not found:
            raise TransientError(f"{self.name} sent an index of {stream} that lists no volume.")
        return [(*key, booktitle) for key, booktitle in sorted(found.items())]
