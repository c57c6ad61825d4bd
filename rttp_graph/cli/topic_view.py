"""One topic and its evidence, as a terminal shows it."""

import pandas as pd
from rich.bar import Bar
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rttp_graph.cli.forecast_view import SPARKLINE_YEARS, TRENDS
from rttp_graph.cli.options import say, say_notes
from rttp_graph.output import Format, print_rows, printable
from rttp_graph.report.findings import Findings
from rttp_graph.report.lookup import find_topics
from rttp_graph.report.prose import counted, forecast_sentence, percent, trend_sentence

LISTED = 5
BAR_WIDTH = 16
COLUMNS = [
    *("topic_id", "label", "trend", "year", "kind", "share", "low", "high", "papers", "citations", "wording"),
    *("domain", "measure", "synthetic"),
]


def show_topic(findings: Findings, words: str, output: Format) -> None:
    """Machine formats give the topic's years, observed and forecast."""
    topic, *others = map(findings.topic, find_topics(findings, words))
    past, coming = (
        table[table.topic_id == topic.topic_id] for table in (findings.popularity, findings.forecasts)
    )
    years = pd.concat([past.assign(kind="observed"), coming.assign(kind="forecast")], ignore_index=True)
    years = years.assign(trend=topic.trend, domain=findings.domain).astype({"papers": "Int64"})[COLUMNS]
    if output == "table":
        console = Console()
        title = printable(f"{topic.label} (topic {topic.topic_id} of {findings.name})")
        console.print(Text.assemble((title, "bold"), "  ", TRENDS[topic.trend]))
        console.print(Text(printable(", ".join(topic.keywords)), "dim"), end="\n\n")
        console.print(Text(f"{trend_sentence(findings, topic)} {forecast_sentence(findings, topic)}\n"))
        console.print(_years_table(years.tail(SPARKLINE_YEARS + len(coming)), findings.measure))
        for heading, lines in _evidence(findings, topic.topic_id).items():
            if lines:
                console.print(Text(f"\n{heading}", "bold"))
                console.print(_listing(lines))
    else:
        print_rows(COLUMNS, years.astype(object).where(years.notna(), None).to_dict("records"), output)
    if others:
        say("Other matches: " + ", ".join(f"{other.label} (topic {other.topic_id})" for other in others))
    say_notes(findings.notes)


def _years_table(years: pd.DataFrame, measure: str) -> Table:
    table = Table(box=None, pad_edge=False)
    for name in ("year", "share", f"of {measure}", "papers"):
        table.add_column(name, justify="left" if name.startswith("of") else "right", no_wrap=True)
    table.add_column("wording")
    peak = years.share.max() or 1
    for row in years.itertuples():
        ahead = row.kind == "forecast"
        bar = (
            ""
            if pd.isna(row.share)
            else Bar(peak, 0, row.share, width=BAR_WIDTH, color="cyan" if ahead else "blue")
        )
        note = "" if pd.isna(row.wording) else printable(row.wording)
        if ahead:
            note = f"forecast; 80% range {percent(row.low)} to {percent(row.high)}"
        table.add_row(str(row.year), percent(row.share), bar, "" if ahead else str(row.papers), Text(note))
    return table


def _evidence(findings: Findings, topic_id: int) -> dict[str, list[tuple[str, str]]]:
    """Under each heading, lines of a short tag and a text."""
    sessions, papers, related = (
        table[table.topic_id == topic_id]
        for table in (findings.newest_sessions.iloc[::-1], findings.leading_papers, findings.related)
    )
    return {
        "Newest sessions": [
            (f"{row.venue} {row.year}", f"{row.heading} ({counted(len(row.titles), 'paper')})")
            for row in sessions.head(LISTED).itertuples()
        ],
        "Most cited papers" if papers.citations.count() else "Typical papers": [
            (
                f"{row.venue} {row.year}",
                row.title + ("" if pd.isna(row.citations) else f" ({counted(row.citations, 'citation')})"),
            )
            for row in papers.head(LISTED).itertuples()
        ],
        "Related topics": [
            (f"topic {other.topic_id}", f"{other.label} ({other.trend})")
            for other in map(findings.topic, related.related_id.head(LISTED))
        ],
    }


def _listing(lines: list[tuple[str, str]]) -> Table:
    grid = Table.grid(padding=(0, 2))
    for tag, text in lines:
        grid.add_row(Text(printable(tag), "dim"), Text(printable(text)))
    return grid
