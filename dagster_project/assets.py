"""Thin assets over the stages. Steps share only Neo4j and storage, so each may run on any worker."""

from typing import Any

import dagster as dg

from dagster_project.checks import check_results, check_specs
from dagster_project.metadata import stage_metadata
from dagster_project.partitions import domain_of, domain_partitions, edition_partitions
from dagster_project.resources import Project
from rttp_graph.config import Config
from rttp_graph.pipeline.request import project_request
from rttp_graph.pipeline.sourcing import assemble_corpus, fetch_sources, source_notes
from rttp_graph.pipeline.stages import STAGES, accept_input
from rttp_graph.sources.harvest import YearReport, harvest_year
from rttp_graph.storage import domain_folder


class CorpusConfig(dg.Config):
    replace: bool = False
    """Accept an input that deletes much of the domain"""
    realign: bool = False
    """Find topics afresh; those that persist keep their ids"""


def build_assets(config: Config) -> list[dg.AssetsDefinition]:
    domains, editions = domain_partitions(config), edition_partitions(config)
    assets = [] if editions is None else [_editions(editions)]
    assets += [_sources(domains, after_editions=editions is not None), _corpus(domains)]
    for upstream, name in zip(["corpus", *STAGES], STAGES, strict=False):
        assets.append(_stage(name, upstream, domains))
    return assets


def _year_metadata(report: YearReport) -> dict[str, Any]:
    volumes = {"used": report.used, "fetched": report.fetched, "skipped": report.skipped}
    return {"dagster/row_count": report.papers, "requests": report.requests, "notes": report.notes, **volumes}


def _editions(partitions: dg.MultiPartitionsDefinition) -> dg.AssetsDefinition:
    @dg.asset(partitions_def=partitions, group_name="sources", pool="outside_services")
    def editions(context: dg.AssetExecutionContext, project: Project) -> dg.MaterializeResult:
        """One year's papers and sessions from DBLP. For backfills: a refresh harvests new years itself."""
        keys = context.multi_partition_key.keys_by_dimension
        with project.explained():
            config, name = project.config(), domain_of(keys["domain"])
            report = harvest_year(config.domain(name), int(keys["year"]), domain_folder(config.storage, name))
        return dg.MaterializeResult(metadata=_year_metadata(report))

    return editions


def _sources(domains: dg.PartitionsDefinition, after_editions: bool) -> dg.AssetsDefinition:
    @dg.asset(
        partitions_def=domains,
        deps=["editions"] if after_editions else [],
        group_name="sources",
        pool="outside_services",
    )
    def sources(context: dg.AssetExecutionContext, project: Project) -> dg.MaterializeResult:
        """Editions that are new or changed, and fresh citation counts for the papers of all years."""
        with project.explained():
            years, citations = fetch_sources(project.config(), domain_of(context.partition_key))
        for report in (report for report in years if report.fetched):
            key = dg.MultiPartitionKey({"domain": context.partition_key, "year": str(report.year)})
            context.log_event(
                dg.AssetMaterialization("editions", partition=key, metadata=_year_metadata(report))
            )
        requests = sum(report.requests for report in [*years, citations] if report)
        coverage = citations.coverage if citations else {}
        return dg.MaterializeResult(
            metadata={"requests": requests, "coverage": coverage, "notes": source_notes(years, citations)}
        )

    return sources


def _corpus(domains: dg.PartitionsDefinition) -> dg.AssetsDefinition:
    @dg.asset(
        partitions_def=domains, deps=["sources"], group_name="sources", check_specs=check_specs("corpus")
    )
    def corpus(
        context: dg.AssetExecutionContext, config: CorpusConfig, project: Project
    ) -> dg.MaterializeResult:
        """The domain's whole input, checked and kept in storage for the stages."""
        with project.open(domain_of(context.partition_key)) as run:
            settings = project.config()
            found = assemble_corpus(settings, run.domain)
            results = check_results("corpus", run, found, settings, accepted=config.replace)
            request = project_request(
                settings,
                run.domain,
                synthetic=found.synthetic,
                replace=config.replace,
                realign=config.realign,
            )
            # An input that fails is never accepted, so later stages cannot load it when run by hand.
            is_sound = config.replace or all(result.passed for result in results)
            changed = is_sound and accept_input(run, found, request)
        counts = {"dagster/row_count": len(found.papers), "duplicates": found.duplicates, "changed": changed}
        return dg.MaterializeResult(metadata={**counts, "notes": found.notes}, check_results=results)

    return corpus


def _stage(name: str, upstream: str, domains: dg.PartitionsDefinition) -> dg.AssetsDefinition:
    @dg.asset(
        name=name,
        description=STAGES[name].__doc__,
        partitions_def=domains,
        deps=[upstream],
        group_name="graph",
        kinds={"neo4j"},
        check_specs=check_specs(name),
    )
    def stage(context: dg.AssetExecutionContext, project: Project) -> dg.MaterializeResult:
        with project.open(domain_of(context.partition_key)) as run:
            changed = STAGES[name](run)
            corpus = run.corpus(run.state())
            return dg.MaterializeResult(
                metadata={**stage_metadata(name, run, corpus), "changed": changed},
                check_results=check_results(name, run, corpus, project.config()),
            )

    return stage
