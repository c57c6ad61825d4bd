"""The charts. A point's `customdata` is its topic's id, which the page opens on a click."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from rttp_graph.report.findings import Findings
from rttp_graph.report.prose import chance, counted, model_title, percent
from rttp_graph.report.style import (
    BLUES,
    MUTED,
    TRENDS,
    Chart,
    Look,
    axis,
    chart,
    named_axis,
    numbers,
    plain,
    row_chart,
    share_axis,
    translucent,
    wrapped,
    year_axis,
)

MAX_TOPICS = 60
MAX_VENUES = 16
MAP_NEIGHBOURS = 2
STEADY_LINE, UNKNOWN = "#2c4466", "#d5d5d5"
RANKED = 20  # as many as fit a slide


def ranking(findings: Findings, top: int = RANKED) -> Chart:
    topics = findings.topics.head(top)
    traces = [
        {
            **_topic_points(findings, rows, trend),
            "x": numbers(rows.share),
            "y": rows.index.tolist(),
            "marker": {"color": look.colour, "symbol": look.symbol, "size": 9 if trend == "steady" else 13},
            "error_x": {
                "array": numbers(rows.high - rows.share),
                "arrayminus": numbers(rows.share - rows.low),
                "color": translucent(look.colour, 0.3),
                "thickness": 7,
                "width": 0,
            },
        }
        for trend, look, rows in _by_trend(topics)
    ]
    return row_chart(
        findings,
        f"Forecast share of {findings.measure} in {topics.year.iloc[0]}",
        f"Bars are 80% ranges. Shape and colour give the trend so far.{_shown(topics, findings)}",
        traces,
        topics.label,
        xaxis=share_axis(),
        showlegend=True,
    )


def history(findings: Findings, topic_id: int) -> Chart:
    topic = findings.topic(topic_id)
    colour = STEADY_LINE if topic.trend == "steady" else TRENDS[topic.trend].colour
    known = findings.popularity[findings.popularity.topic_id == topic_id].set_index("year")
    past = known.reindex(range(known.index.min(), findings.data_through + 1))
    coming = findings.forecasts[findings.forecasts.topic_id == topic_id]
    years = coming.year.tolist()
    # The band overhangs its first and last year, or a single year would have no width.
    edge, at = [years[0] - 0.4, *years, years[-1] + 0.4], [0, *range(len(years)), -1]
    band = {
        "x": edge + edge[::-1],
        "y": numbers([*coming.high.iloc[at], *coming.low.iloc[at[::-1]]]),
        "mode": "none",
        "fill": "toself",
        "fillcolor": translucent(colour, 0.18),
        "hoverinfo": "skip",
    }
    observed = {
        "x": past.index.tolist(),
        "y": numbers(past.share),
        "mode": "lines+markers",
        "line": {"color": colour, "width": 2.5},
        "marker": {"size": 5},
        "hoverinfo": "text",
        "hovertext": [_year_text(row) if row.Index in known.index else "" for row in past.itertuples()],
    }
    forecast = {
        "x": years,
        "y": numbers(coming.share),
        "mode": "lines+markers",
        "hoverinfo": "text",
        "line": {"color": colour, "dash": "dot"},
        "marker": {"size": 8, "color": "white", "line": {"color": colour, "width": 2}},
        "hovertext": [f"<b>{row.year}: {_with_range(row)}</b>" for row in coming.itertuples()],
    }
    traces: dict[str, Chart] = {
        f"share of {findings.measure}": observed,
        "forecast": forecast,
        "80% range": band,
    }
    if findings.measure != "papers":
        by_papers = {"x": observed["x"], "y": numbers(past.paper_share), "mode": "lines", "hoverinfo": "skip"}
        traces = {"share of papers": by_papers | {"line": {"color": "#aab2be", "width": 1.5}}} | traces
    return chart(
        findings,
        topic.label,
        f"Share of each year's {findings.measure}, and the forecast. Trend: {topic.trend}.",
        [{"type": "scatter", "name": name, **trace} for name, trace in traces.items()],
        340,
        xaxis=year_axis(int(past.index[0]), years[-1]),
        yaxis=share_axis(),
    )


def shares(findings: Findings) -> Chart:
    topics = findings.topics.nlargest(MAX_TOPICS, "papers").set_index("topic_id")
    table = findings.popularity.pivot(index="topic_id", columns="year", values="share").loc[topics.index]
    table = table.reindex(columns=range(table.columns.min(), findings.data_through + 1))
    centre = (table * table.columns).sum(axis=1) / table.sum(axis=1)
    table = table.loc[centre.sort_values(ascending=False, kind="stable").index]
    grey = " Grey is unknown." if table.isna().any(axis=None) else ""
    return row_chart(
        findings,
        f"Each topic's share of {findings.measure}, year by year",
        f"Topics that peak late are at the top.{grey}{_shown(topics, findings)}",
        [_heatmap(table, table.columns.tolist())],
        _signed(topics.loc[table.index]),
        xaxis=year_axis(int(table.columns[0]), findings.data_through),
        plot_bgcolor=UNKNOWN if grey else "white",
    )


def topic_map(findings: Findings) -> Chart:
    from rttp_graph.report.layout import ROW_HEIGHT, place_on_grid, route

    topics = findings.topics.head(MAX_TOPICS)
    position = pd.Series(topics.index, topics.topic_id)
    near = findings.related[findings.related.related_id.isin(position.index)]
    near = near[near.topic_id.isin(position.index)].groupby("topic_id").head(MAP_NEIGHBOURS)
    ends = zip(near.topic_id.map(position), near.related_id.map(position), strict=True)
    pairs = sorted({(min(pair), max(pair)) for pair in ends})
    cells = place_on_grid(len(topics), pairs)
    x, y = cells.T
    routes = np.array([route(cells[a], cells[b]) for a, b in pairs]).reshape(-1, 2)
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "line": {"color": "#d3d9e1", "width": 1.3, "shape": "spline"},
            "x": numbers(routes[:, 0]),
            "y": numbers(routes[:, 1]),
            "hoverinfo": "skip",
            "showlegend": False,
        }
    ]
    for trend, look, rows in _by_trend(topics):
        sizes = numbers(9 + 27 * np.sqrt(rows.share / topics.share.max()))
        traces.append(
            {
                **_topic_points(findings, rows, trend),
                "x": numbers(x[rows.index]),
                "y": numbers(y[rows.index]),
                "mode": "markers+text",
                "marker": {"color": look.colour, "symbol": look.symbol, "size": sizes, "opacity": 1},
                "text": [wrapped(label, 22, 3) for label in rows.label],
                "textposition": "bottom center",
                "textfont": {"size": 11, "shadow": "0 0 3px white, 0 0 3px white, 0 0 3px white"},
            }
        )
    return chart(
        findings,
        "Related topics",
        f"Lines join each topic to the {MAP_NEIGHBOURS} nearest in meaning; other distances mean little. "
        f"Larger marks have a larger forecast share of {findings.measure}.{_shown(topics, findings)}",
        traces,
        round(105 * (np.ptp(y) / ROW_HEIGHT + 1)) + 70,
        xaxis=axis(visible=False, range=numbers([x.min() - 0.55, x.max() + 0.55])),
        yaxis=axis(visible=False, range=numbers([y.min() - 0.7 * ROW_HEIGHT, y.max() + 0.35 * ROW_HEIGHT])),
    )


def venues(findings: Findings) -> Chart:
    topics = findings.topics.nlargest(MAX_TOPICS, "papers").set_index("topic_id")
    sizes = findings.venues.groupby("venue").papers.sum()
    table = findings.venues.pivot(index="topic_id", columns="venue", values="share")
    table = table.reindex(index=topics.index, columns=sizes.nlargest(MAX_VENUES).index).fillna(0)
    count = len(table.columns)
    if count == 1:
        trace: Chart = {
            "type": "bar",
            "orientation": "h",
            "x": numbers(table.iloc[:, 0]),
            "y": list(range(len(table))),
        }
        trace |= {"marker": {"color": BLUES[2][1]}, "hovertemplate": "%{x:.1%}<extra></extra>"}
        whose, across = f"{table.columns[0]}'s", share_axis()
    else:
        table = table.iloc[np.lexsort((-table.max(axis=1), table.to_numpy().argmax(axis=1)))]
        trace = _heatmap(table, list(range(count))) | {"texttemplate": "%{z:.0%}", "showscale": False}
        whose = "each venue's"
        across = named_axis([wrapped(name, 14) for name in table], range=[-0.5, count - 0.5], side="top")
    some = f" The {count} largest of {len(sizes)} venues." if count < len(sizes) else ""
    return row_chart(
        findings,
        "Topics by venue",
        f"Each topic's part of {whose} papers, over all years.{some}{_shown(topics, findings)}",
        [trace],
        _signed(topics.loc[table.index]),
        xaxis=across,
    )


def backtest(findings: Findings) -> Chart:
    skill = findings.skill
    own = skill.model == findings.model
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": numbers(skill.relative_rmse),
        "y": skill.index.tolist(),
        "texttemplate": "%{x:.2f}",
        "textposition": "auto",
        "hoverinfo": "skip",
        "marker": {"color": np.where(own, TRENDS["rising"].colour, "#c5ccd6").tolist()},
    }
    level = {"type": "line", "x0": 1, "x1": 1, "yref": "paper", "y0": 0, "y1": 1}
    return row_chart(
        findings,
        "Error on past years, against simple baselines",
        f"Root-mean-square error of next year's shares of {findings.measure}; the five-year mean is 1. "
        + ("Lower is better." if len(skill) else "There are too few years for this test."),
        [bars],
        [model_title(model) + (" (used here)" if model == findings.model else "") for model in skill.model],
        xaxis=axis(rangemode="tozero"),
        shapes=[level | {"line": {"color": MUTED, "width": 1, "dash": "dot"}}],
    )


def coverage(findings: Findings) -> Chart:
    years = findings.editions.groupby("year")[["papers", "papers_in_sessions"]].sum()
    parts = {
        "in a session": (years.papers_in_sessions, BLUES[2][1]),
        "no session known": (years.papers - years.papers_in_sessions, "#c5ccd6"),
    }
    return chart(
        findings,
        "Papers by year",
        "A paper with no topical session is placed in a topic from its own text and citation links.",
        [
            {"type": "bar", "name": name, "x": years.index.tolist(), "y": counts.tolist()}
            | {"marker": {"color": colour}, "hovertemplate": "%{x}: %{y:,} papers<extra></extra>"}
            for name, (counts, colour) in parts.items()
        ],
        260,
        barmode="stack",
        xaxis=year_axis(int(years.index[0]), int(years.index[-1])),
        yaxis=axis(),
    )


def _by_trend(topics: pd.DataFrame) -> Iterator[tuple[str, Look, pd.DataFrame]]:
    for trend, look in TRENDS.items():
        if len(rows := topics[topics.trend == trend]):
            yield trend, look, rows


def _topic_points(findings: Findings, rows: pd.DataFrame, trend: str) -> Chart:
    texts = [
        f"<b>{wrapped(row.label, 40)}</b><br>{row.year}: {_with_range(row)} of {findings.measure}<br>"
        f"{trend}; chance above its recent level {plain(chance(row.rise_chance))}"
        for row in rows.itertuples()
    ]
    hover = {"hovertext": texts, "hoverinfo": "text", "customdata": rows.topic_id.tolist()}
    return {"type": "scatter", "mode": "markers", "name": trend, **hover}


def _with_range(row: Any) -> str:
    return f"{percent(row.share)} ({percent(row.low)} to {percent(row.high)})"


def _year_text(row: Any) -> str:
    wording = "" if pd.isna(row.wording) else f"<br>{wrapped(row.wording, 40, 3)}"
    return f"<b>{row.Index}: {percent(row.share)}</b><br>{counted(int(row.papers), 'paper')}{wording}"


def _heatmap(table: pd.DataFrame, columns: list[int]) -> Chart:
    """The scale stops short of the few largest cells, which would wash out the rest."""
    return {
        "type": "heatmap",
        "x": columns,
        "y": list(range(len(table))),
        "xgap": 1,
        "ygap": 1,
        "z": [numbers(row) for row in table.to_numpy()],
        "colorscale": BLUES,
        "zmin": 0,
        "zmax": float(np.nanquantile(table, 0.985)) or 1,
        "colorbar": {"tickformat": ".0%", "thickness": 10, "len": 180, "lenmode": "pixels"}
        | {"outlinewidth": 0, "y": 1, "yanchor": "top"},
        "hovertemplate": "%{y}<br>%{x}: <b>%{z:.1%}</b><extra></extra>",
        "hoverongaps": False,
    }


def _signed(topics: pd.DataFrame) -> list[str]:
    return [
        row.label if row.trend == "steady" else f"{TRENDS[row.trend].sign} {row.label}"
        for row in topics.itertuples()
    ]


def _shown(topics: pd.DataFrame, findings: Findings) -> str:
    total = len(findings.topics)
    return f" The {len(topics)} largest of {total} topics." if len(topics) < total else ""
