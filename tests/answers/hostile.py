"""A small corpus with gaps, whose text would run if anything took it for code."""

from rttp_graph.sources.demo import demo_tables

MARKUP = '</script><script>window.ran=1</script><img src=x onerror="window.ran=1"> $x$ %{y} &amp; [bold]'
DOMAIN = '<img src=x onerror="window.ran=1"> \' }) //'
FORMULA_VENUE = "=1+1 <b>V</b>"
MISSING_YEAR, UNSESSIONED_YEAR, UNCOUNTED_YEAR = 2013, 2014, 2012


def tables():
    papers, links = demo_tables(papers=900)
    papers = papers[papers.year != MISSING_YEAR].astype({"citations": float})
    papers.loc[papers.index % 3 == 0, "venue"] = FORMULA_VENUE
    papers.loc[papers.citations.nlargest(12).index, "title"] += f" {MARKUP}"
    papers.loc[papers.session.str.contains("Privacy"), "session"] += f" {MARKUP}"
    papers.loc[papers.year == UNSESSIONED_YEAR, "session"] = ""
    papers.loc[papers.year == UNCOUNTED_YEAR, "citations"] = None
    return papers, links[links.citing_doi.isin(papers.doi) & links.cited_doi.isin(papers.doi)]
