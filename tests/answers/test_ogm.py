import pytest

from tests.answers.hostile import DOMAIN, FORMULA_VENUE

py2neo = pytest.importorskip("py2neo")
ogm = pytest.importorskip("rttp_graph.ogm")


def test_models_walk_the_graph(field):
    repository, expected = ogm.repository(), field.topics.iloc[0]
    topic = repository.match(ogm.Topic).where(domain=DOMAIN, forecastRank=1).first()
    assert (topic.id, topic.label, topic.forecast_share) == (
        expected.topic_id,
        expected.label,
        expected.share,
    )
    own = field.papers[field.papers.topic_id == topic.id]
    assert sorted(paper.title for paper in topic.papers) == sorted(own.title)
    assert sorted(each.year for each in topic.forecasts if each.current) == [2027, 2028, 2029]
    assert list(next(iter(topic.sessions)).topics) == [topic]
    venue = repository.match(ogm.Venue).where(domain=DOMAIN, name=FORMULA_VENUE).first()
    assert {edition.year for edition in venue.editions} == set(field.papers.year)


def test_the_server_refuses_writes(field):
    repository = ogm.repository()
    topic = repository.match(ogm.Topic).where(domain=DOMAIN).first()
    topic.label = "changed"
    writes = [
        lambda: repository.save(topic),
        lambda: repository.delete(topic),
        lambda: repository.graph.run("CREATE (:Mine)"),
    ]
    for write in writes:
        with pytest.raises(py2neo.errors.ClientError, match="read access mode"):
            write()
