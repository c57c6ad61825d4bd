"""Read-only py2neo object models of the graph. py2neo is end-of-life, so nothing else here uses it."""

from rttp_graph.errors import RttpError
from rttp_graph.graph.connection import Graph

try:
    import py2neo
    from py2neo.ogm import Model, Property, RelatedFrom, RelatedTo, Repository
except ImportError:
    raise RttpError("The object models need py2neo. Install rttp-graph with its `py2neo` extra.") from None


class _Node(Model):
    __primarykey__ = "rttpId"
    domain = Property()


class Venue(_Node):
    name = Property()
    editions = RelatedTo("Edition", "HELD")
    topics = RelatedFrom("Topic", "AT_VENUE")


class Edition(_Node):
    venue = Property()
    year = Property()
    sessions = RelatedTo("Session", "HAS_SESSION")
    papers = RelatedFrom("Paper", "PUBLISHED_AT")


class Session(_Node):
    heading = Property()
    title = Property()
    kind = Property()
    year = Property()
    papers = RelatedFrom("Paper", "PRESENTED_IN")
    topics = RelatedTo("Topic", "ALIGNED_TO")


class Paper(_Node):
    title = Property()
    doi = Property()
    year = Property()
    citations = Property()
    editions = RelatedTo("Edition", "PUBLISHED_AT")
    sessions = RelatedTo("Session", "PRESENTED_IN")
    topics = RelatedTo("Topic", "ABOUT")
    cites = RelatedTo("Paper", "CITES")
    cited_by = RelatedFrom("Paper", "CITES")


class Topic(_Node):
    id = Property()
    label = Property()
    keywords = Property()
    trend = Property()
    measure = Property()
    synthetic = Property()
    forecast_year = Property("forecastYear")
    forecast_rank = Property("forecastRank")
    forecast_share = Property("forecastShare")
    forecast_low = Property("forecastLow")
    forecast_high = Property("forecastHigh")
    sessions = RelatedFrom("Session", "ALIGNED_TO")
    papers = RelatedFrom("Paper", "ABOUT")
    near = RelatedTo("Topic", "NEAR")
    forecasts = RelatedTo("Forecast", "HAS_FORECAST")


class Forecast(_Node):
    """Those of earlier refreshes stay, with `current` false."""

    topic_id = Property("topicId")
    year = Property()
    model = Property()
    share = Property()
    low = Property()
    high = Property()
    score = Property()
    measure = Property()
    current = Property()
    data_through = Property("dataThrough")
    actual_share = Property("actualShare")


class _ReadOnlyGraph(py2neo.Graph):
    """Every transaction is a read transaction, in which the server itself refuses to write."""

    def auto(self, readonly: bool = True) -> py2neo.Transaction:
        return super().auto(readonly=True)

    def begin(self, readonly: bool = True) -> py2neo.Transaction:
        return super().begin(readonly=True)


def repository() -> Repository:
    """The graph that the `rttp` command uses."""
    with Graph() as checked:  # explains a wrong address or login, as py2neo does not
        address = checked.address
    auth = (address.username, address.password)
    return Repository.wrap(_ReadOnlyGraph(address.uri, name=address.database, auth=auth))
