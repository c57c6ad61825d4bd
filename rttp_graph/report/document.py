"""The report: one HTML file that needs no network."""

import base64
import gzip
import hashlib
import json
from pathlib import Path
from urllib.parse import quote

import jinja2
import pandas as pd
from plotly.offline import get_plotlyjs

from rttp_graph.errors import InputError
from rttp_graph.report import charts, prose
from rttp_graph.report.findings import Findings
from rttp_graph.report.style import TITLE_HEIGHT, TRENDS
from rttp_graph.storage import write_bytes

PAGE = Path(__file__).with_name("page")
SPARKLINE_YEARS = 12
SPARKLINE_SIZE = (84, 22)
# Keeps the file small. The topics after these, the smallest, have their chart and figures but no lists.
TOPICS_WITH_EVIDENCE = 80


def write_report(findings: Findings, path: Path) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file. Name one, such as report.html.")
    write_bytes(path.resolve(), render(findings).encode())


def render(findings: Findings) -> str:
    """Plotly and the charts are packed with gzip, which takes the file from 5 MB to 2."""
    overview = (
        charts.ranking,
        charts.shares,
        charts.topic_map,
        charts.venues,
        charts.backtest,
        charts.coverage,
    )
    figures = {draw.__name__: draw(findings) for draw in overview}
    figures |= {f"topic-{id}": charts.history(findings, id) for id in findings.topics.topic_id}
    plotly, script = get_plotlyjs(), (PAGE / "report.js").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        **{each.__name__: each for each in (prose.percent, prose.chance, prose.counted, prose.model_title)},
        "rows": lambda table: list(table.itertuples()),
        "doi_url": lambda doi: "https://doi.org/" + quote(doi),
    }
    environment.tests["known"] = pd.notna
    return environment.get_template("report.html.jinja").render(
        findings=findings,
        prose=prose,
        trends=TRENDS,
        figures=figures,
        topics={topic.topic_id: topic for topic in findings.topics.itertuples()},
        sparklines={id: _sparkline(years) for id, years in findings.popularity.groupby("topic_id")},
        with_evidence=TOPICS_WITH_EVIDENCE,
        title_height=TITLE_HEIGHT,
        script=script,
        allowed_scripts=[_base64(hashlib.sha256(code.encode()).digest()) for code in (plotly, script)],
        packed_plotly=_pack(plotly),
        packed_figures=_pack(json.dumps(figures, allow_nan=False)),
    )


def _sparkline(years: pd.DataFrame) -> str:
    """An SVG path of shares from zero to their peak, broken where a year has no data."""
    last, (width, height) = years.year.max(), SPARKLINE_SIZE
    shares = years[years.year > last - SPARKLINE_YEARS].set_index("year").share.dropna()
    peak = shares.max() or 1
    return "".join(
        f"{'L' if year - 1 in shares else 'M'}{width * (1 - (last - year) / (SPARKLINE_YEARS - 1)):.0f} "
        f"{height * (1 - share / peak):.1f}h0"
        for year, share in shares.items()
    )


def _pack(text: str) -> str:
    return _base64(gzip.compress(text.encode(), compresslevel=6, mtime=0))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
