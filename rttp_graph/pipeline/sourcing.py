"""Bring a configured domain's sources up to date, and assemble its corpus."""

from rttp_graph.config import Config
from rttp_graph.corpus import Corpus
from rttp_graph.pipeline.request import DEMO_DOMAIN
from rttp_graph.progress import track
from rttp_graph.sources import harvest
from rttp_graph.sources.demo import demo_corpus
from rttp_graph.storage import domain_folder


def _is_demo(config: Config, name: str) -> bool:
    return name == DEMO_DOMAIN and name not in config.domains


def fetch_sources(
    config: Config, name: str
) -> tuple[list[harvest.YearReport], harvest.CitationReport | None]:
    """Only what is new is fetched. A domain of local files makes no request."""
    if _is_demo(config, name):
        return [], None
    domain, store = config.domain(name), domain_folder(config.storage, name)
    years = [harvest.harvest_year(domain, year, store) for year in track(domain.years(), "Harvesting")]
    return years, harvest.refresh_citations(domain, store) if domain.citation_source else None


def assemble_corpus(config: Config, name: str) -> Corpus:
    if _is_demo(config, name):
        return demo_corpus()
    return harvest.assemble(config.domain(name), domain_folder(config.storage, name))


def source_notes(years: list[harvest.YearReport], citations: harvest.CitationReport | None) -> list[str]:
    notes = [
        f"{year.year}: used {', '.join(year.used)}; skipped {', '.join(year.skipped) or 'nothing'}."
        for year in years
        if year.fetched
    ]
    notes += [note for year in years for note in year.notes]
    if citations:
        notes += [
            f"{citations.source} knows {citations.matched:,} of {citations.papers:,} papers.",
            *citations.notes,
        ]
    return list(dict.fromkeys(notes))
