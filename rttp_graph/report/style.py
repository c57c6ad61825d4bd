"""What all charts share. A chart is Plotly's JSON, which the page draws and the Python API wraps."""

import html
import textwrap
from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd

from rttp_graph.report.findings import Findings

Chart = dict[str, Any]
INK, MUTED, GRID = "#1c2430", "#5b6675", "#e6e9ee"
BLUES = [[0, "#f4f8fc"], [0.25, "#bcd8ee"], [0.6, "#3d8fc6"], [1, "#08356b"]]
TITLE_HEIGHT = 72
ROW_HEIGHT = 27


class Look(NamedTuple):
    colour: str
    symbol: str
    sign: str


# Okabe and Ito's colours, which colour-blind readers can tell apart; the shape says the same again.
TRENDS = {
    "emerging": Look("#007a5a", "star", "★"),
    "rising": Look("#0072b2", "triangle-up", "▲"),
    "steady": Look("#6b7685", "circle", "●"),
    "fading": Look("#c45100", "triangle-down", "▼"),
}


def plain(text: str) -> str:
    """Plotly reads tags in any text, and a notebook's MathJax reads dollar signs."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def wrapped(text: str, width: int, lines: int = 2) -> str:
    return "<br>".join(map(plain, textwrap.wrap(text, width, max_lines=lines, placeholder="…")))


def numbers(values: Iterable[Any]) -> list[float | None]:
    """Unknown values become gaps."""
    return [None if pd.isna(value) else round(float(value), 5) for value in values]


def translucent(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)


def axis(**options: Any) -> Chart:
    return {"gridcolor": GRID, "zeroline": False, "fixedrange": True, "automargin": True} | options


def named_axis(texts: list[str], **options: Any) -> Chart:
    """Texts at 0, 1, 2…, from the top down. They are not categories, as two topics may share a label."""
    placed = {"tickvals": list(range(len(texts))), "ticktext": texts, "range": [len(texts) - 0.5, -0.5]}
    return axis(ticks="", ticklabelstandoff=6, showgrid=False, **placed | options)


def year_axis(first: int, last: int, **options: Any) -> Chart:
    step = next((step for step in (1, 2, 5) if (last - first) / step <= 9), 10)
    return axis(
        dtick=step, tickformat="d", range=[first - 0.5, last + 0.5], showgrid=False, ticks="", **options
    )


def share_axis(**options: Any) -> Chart:
    return axis(tickformat=".1~%", rangemode="tozero", **options)


def row_chart(
    findings: Findings, title: str, caption: str, traces: list[Chart], rows: Iterable[str], **layout: Any
) -> Chart:
    """A chart with a name beside each row. On a phone the page takes the narrower names from `meta`."""
    names = list(rows)
    yaxis = named_axis([wrapped(name, 56, 1) for name in names])
    drawn = chart(findings, title, caption, traces, ROW_HEIGHT * len(names) + 80, yaxis=yaxis, **layout)
    drawn["layout"]["meta"]["narrow_rows"] = [wrapped(name, 26) for name in names]
    return drawn


def chart(
    findings: Findings, title: str, caption: str, traces: list[Chart], height: int, **layout: Any
) -> Chart:
    """The subtitle names the domain, so that a saved figure still says what it is of."""
    source = f"{caption} Data: {findings.name}, through {findings.data_through}."
    subtitle = {"text": wrapped(source, 150, 4), "font": {"size": 12, "color": MUTED}}
    place = {"x": 0, "xref": "container", "y": 1, "yanchor": "top", "pad": {"l": 16, "t": 16}}
    shared = {
        "title": {
            "text": f"<b>{wrapped(title, 90, 1)}</b>",
            "subtitle": subtitle,
            "font": {"size": 17},
            **place,
        },
        "meta": {"title": title, "caption": caption},
        "template": {"layout": {}},
        "height": height + TITLE_HEIGHT,
        "margin": {"l": 16, "r": 16, "t": 32 + TITLE_HEIGHT, "b": 16},
        "font": {"family": "Inter, Helvetica, Arial, sans-serif", "size": 12, "color": INK},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "dragmode": False,
        "hoverlabel": {"bgcolor": "white", "bordercolor": GRID, "font": {"color": INK}, "align": "left"},
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
    }
    return {"data": traces, "layout": shared | layout}
