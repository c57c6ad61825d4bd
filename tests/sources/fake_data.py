"""A generated field for the fake services to serve."""

import random
from collections import Counter
from dataclasses import dataclass, field

TOPICS = {
    "Query Optimization": "join ordering, cardinality estimation, query plans, cost models, SQL rewriting",
    "Graph Analytics": "subgraph matching, shortest paths, community search, partitioning, reachability",
    "Privacy": "differential privacy, encrypted search, anonymization, access control, oblivious storage",
    "Machine Learning": "neural networks, model training, deep embeddings, transformers, gradient descent",
}


@dataclass
class Paper:
    record: str
    toc: str
    year: int
    title: str
    doi: str = ""
    session: str = ""
    booktitle: str = ""
    issue: str = ""
    cited_in: dict[int, int] = field(default_factory=dict)
    references: list["Paper"] = field(default_factory=list, repr=False, compare=False)
    indexed: bool = True
    """Whether the citation services know it"""
    kind: str = "article"
    number: int = 0

    @property
    def stream(self):
        return "/".join(self.record.split("/")[:2])

    @property
    def citations(self):
        return sum(self.cited_in.values())


def volume(toc, year, size, booktitle="", issue="", dois=True, stream=None):
    """`size` papers in four sessions. Machine learning grows over the years."""
    draw = random.Random(f"{toc} {issue}")
    stream, slug = stream or toc.rpartition("/")[0], toc.rpartition("/")[2]
    sessions = draw.choices(list(TOPICS), [8, 8, 8, max(1, year - 2012)], k=size)
    papers = []
    for index, session in enumerate(sorted(sessions)):
        name = f"{slug}-{issue}-{index}"
        first, second = draw.sample(TOPICS[session].split(", "), 2)
        papers.append(
            Paper(
                record=f"{stream}/{name}",
                toc=toc,
                year=year,
                title=f"Scalable {first} with {second} at {name}.",
                doi=f"10.5555/{name}" if dois else "",
                session=session,
                booktitle=booktitle or stream.rpartition("/")[2].upper(),
                issue=issue,
                cited_in=dict(Counter(draw.choices(range(year, max(2027, year + 1)), k=draw.randrange(12)))),
            )
        )
    return papers


def small_field(years=range(2016, 2024), size=16):
    """Two venues, ALPHA and BETA, with a workshop each year. Papers cite older ones of their session."""
    papers = []
    for year in years:
        new = [
            paper for name in ("alpha", "beta") for paper in volume(f"conf/{name}/{name}{year}", year, size)
        ]
        for paper in new:
            older = [old for old in papers if old.session == paper.session and "@" not in old.booktitle]
            paper.references = random.Random(paper.record).sample(older, min(2, len(older)))
        papers += new + volume(f"conf/alpha/side{year}", year, 3, booktitle="SIDE@ALPHA")
    return papers
