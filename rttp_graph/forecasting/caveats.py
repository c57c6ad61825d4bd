"""What a reader of the forecasts should know about the series behind them."""

from collections.abc import Iterable

import numpy as np

from rttp_graph.forecasting.impact import mature_years
from rttp_graph.forecasting.venues import Editions

RECENT_YEARS = 3
MAX_NAMED = 5
SETTLED_CITATIONS = 5.0


def caveats(editions: Editions) -> list[str]:
    history, papers = editions.history, editions.history.papers
    recent = history.step >= len(history.years) - RECENT_YEARS
    partial = papers[recent & editions.partial[history.step, editions.paper_venue]]
    notes = []
    if len(partial):
        names = partial[["venue", "year"]].drop_duplicates().itertuples(index=False)
        named = _listed(f"{venue} {year}" for venue, year in names)
        notes.append(f"Far fewer papers than usual, as if only partly loaded: {named}.")
    if history.measure == "citations":
        settled = mature_years(papers, history.measure, SETTLED_CITATIONS)
        if len(young := np.setdiff1d(history.years[-RECENT_YEARS:], settled)):
            notes.append(f"Too few citations so far for the citation shares to be settled: {_listed(young)}.")
        counted = papers.groupby("venue", observed=True).citations.count()
        if len(uncounted := counted.index[counted == 0]):
            notes.append(f"No citation counts, and so no part in citation shares: {_listed(uncounted)}.")
    return notes


def _listed(things: Iterable[object]) -> str:
    names = [str(thing) for thing in things]
    more = f" and {len(names) - MAX_NAMED} more" if len(names) > MAX_NAMED else ""
    return ", ".join(names[:MAX_NAMED]) + more
