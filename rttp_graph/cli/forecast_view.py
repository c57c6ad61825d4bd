"""The ranked forecast, as a terminal shows it."""

from rich.text import Text

from rttp_graph.cli.options import say_notes
from rttp_graph.errors import InputError
from rttp_graph.graph.connection import Row
from rttp_graph.graph.published import Published
from rttp_graph.output import Format, domain_title, print_rows, print_table

BARS = "▁▂▃▄▅▆▇█"
SPARKLINE_YEARS = 12
TRENDS = {
    "emerging": Text("★ emerging", style="bold blue"),
    "rising": Text("▲ rising", style="bold blue"),
    "steady": Text("  steady", style="dim"),
    "fading": Text("▼ fading", style="bold dark_orange3"),
}


def show_forecast(published: Published, output: Format, year: int | None = None) -> None:
    """A table shows one year, the coming one by default; machine formats give every year unless told."""
    columns, rows = published.table("forecasts")
    years = sorted({row["year"] for row in rows})
    if year is not None and year not in years:
        raise InputError(f"There is no forecast for {year}. Choose from {', '.join(map(str, years))}.")
    if output == "table":
        _print_ranking(published, [row for row in rows if row["year"] == (year or years[0])])
    else:
        print_rows(columns, [row for row in rows if year in (None, row["year"])], output)
    say_notes(published.state["notes"])


def sparkline(years: list[Row], through: int) -> str:
    """Shares from zero to their peak. A year with no data is a gap, never a low bar."""
    known = {row["year"]: row.get("share") for row in years}
    shares = [known.get(year) for year in range(max(min(known), through - SPARKLINE_YEARS + 1), through + 1)]
    peak = max((share for share in shares if share), default=1)
    return "".join("·" if share is None else BARS[round(share / peak * (len(BARS) - 1))] for share in shares)


def _print_ranking(published: Published, forecasts: list[Row]) -> None:
    state = published.state
    history = {entry["topic"]["id"]: entry["years"] for entry in published.topics}
    rows = [
        {
            "#": row["rank"],
            "id": row["topic_id"],
            "topic": row["label"],
            f"to {state['dataThrough']}": Text(sparkline(history[row["topic_id"]], state["dataThrough"])),
            "share": Text(f"{row['share']:5.1%}"),
            "80% range": Text(f"{row['low'] * 100:4.1f}–{row['high']:.1%}"),
            "rise": Text(f"{row['rise_chance']:4.0%}"),
            "trend": TRENDS[row["trend"]],
        }
        for row in forecasts
    ]
    name = domain_title(state["domain"], state["synthetic"])
    title = f"{name}: share of {state['measure']} in {forecasts[0]['year']}, forecast by {state['model']}"
    print_table(list(rows[0]), rows, title)
