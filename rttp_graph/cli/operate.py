"""Commands that look after a project."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer, confirm

from rttp_graph.cli.options import Domain, Format, NamedDomain, say
from rttp_graph.errors import InputError, RttpError

commands = Typer()


@commands.command()
def init(preset: Annotated[str | None, Option(help="DBDM (the default) or CAPP.")] = None) -> None:
    """Write a commented rttp.toml in this folder."""
    from rttp_graph.config import write_template

    print(f"Wrote {write_template(Path('rttp.toml'), preset)}. Edit it, then `rttp run --domain NAME`.")


@commands.command()
def doctor(
    offline: Annotated[bool, Option("--offline", help="Leave out DBLP and the citation services.")] = False,
    output: Format = "table",
) -> None:
    """Check Java, Neo4j, the encoder and each outside service."""
    from rttp_graph.config import load_config
    from rttp_graph.doctor import check_machine
    from rttp_graph.output import print_rows
    from rttp_graph.sources.doctor import check_services

    config = load_config()
    checks = [*check_machine(config), *([] if offline else check_services(config))]
    columns = ("check", "ok", "detail")
    print_rows(columns, [dict(zip(columns, check, strict=True)) for check in checks], output)
    if failed := [name for name, ok, _ in checks if not ok]:
        raise RttpError(f"Failed: {', '.join(failed)}.")


@commands.command()
def backup(out: Annotated[Path, Option(help="The zip file to write.")], domain: Domain = None) -> None:
    """Save a domain, with its topic ids, forecast ledger and corrections."""
    from rttp_graph.backup import write_backup
    from rttp_graph.config import load_config
    from rttp_graph.graph.connection import Graph
    from rttp_graph.graph.domains import all_domains, published_domain
    from rttp_graph.pipeline.request import CORRECTIONS_FILE
    from rttp_graph.pipeline.run import open_run

    config = load_config()
    with Graph() as graph:
        name = (
            domain if domain and domain in all_domains(graph) else published_domain(graph, domain)["domain"]
        )
        with open_run(graph, name, config.storage) as run:
            write_backup(run.mirror, config.folder / CORRECTIONS_FILE, out)
    print(f"Wrote {out}")


@commands.command()
def restore(
    file: Annotated[Path, Argument(help="A file that `rttp backup` wrote.")],
    replace: Annotated[bool, Option("--replace", help="Overwrite the domain if it exists.")] = False,
) -> None:
    """Put a saved domain back."""
    from rttp_graph.backup import read_backup, restore_corrections
    from rttp_graph.config import load_config
    from rttp_graph.graph.connection import Graph
    from rttp_graph.graph.snapshot import delete_domain, write_snapshot
    from rttp_graph.pipeline.request import CORRECTIONS_FILE
    from rttp_graph.pipeline.run import open_run

    config, saved = load_config(), read_backup(file)
    with Graph() as graph, open_run(graph, saved.domain, config.storage) as run:
        if run.state() and not replace:
            raise InputError(f"The domain {saved.domain!r} exists. Give --replace to overwrite it.")
        delete_domain(run.mirror)
        write_snapshot(run.mirror, saved.tables)
    if written := restore_corrections(saved, config.folder / CORRECTIONS_FILE):
        say(f"The saved corrections are in {written}. Runs read {CORRECTIONS_FILE} alone.")
    say(f"Restored the domain {saved.domain!r}.")


@commands.command()
def drop(domain: NamedDomain, yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False) -> None:
    """Remove one domain, with its topic ids and forecast ledger."""
    from rttp_graph.config import load_config
    from rttp_graph.graph.connection import Graph
    from rttp_graph.graph.domains import all_domains
    from rttp_graph.graph.snapshot import delete_domain
    from rttp_graph.pipeline.run import open_run

    with Graph() as graph:
        if domain not in (known := all_domains(graph)):
            raise InputError(f"There is no domain {domain!r}. The graph has: {', '.join(known) or 'none'}.")
        if not yes:
            confirm(
                f"Remove {domain!r}, with its topic ids and past forecasts, for good?", abort=True, err=True
            )
        with open_run(graph, domain, load_config().storage) as run:
            delete_domain(run.mirror)
            if run.store.exists():
                run.store.fs.rm(run.store.path, recursive=True)
    say(f"Removed the domain {domain!r}.")
