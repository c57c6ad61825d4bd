"""Loopback stand-ins for DBLP's site and SPARQL endpoint, OpenAlex and Semantic Scholar.

with small_domain(tmp_path) as fake:
    config = load_config(fake.config_path)  # the domain "small": ALPHA and BETA, 2016-2023
    fake.openalex.budget = 2                # or: fake.sparql.script(503, DROP), fake.site.state = "open"
"""

import json
import re
import threading
from collections import deque
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import groupby
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.sources.fake_data import small_field

CHALLENGE = (
    "<!doctype html><html><head><title>Making sure you&#39;re not a bot!</title>"
    '<link rel="stylesheet" href="/.within.website/x/xess/xess.min.css">'
    '<script id="anubis_challenge" type="application/json">{}</script></head><body></body></html>'
)
NOT_FOUND = "<!doctype html>\n<html lang=en>\n<title>404 Not Found</title>\n<h1>Not Found</h1>"
# Scripted faults besides a status code or a Reply. PASS lets one request through.
DROP, CUT, STALL, PASS = "drop", "cut", "stall", "pass"


@dataclass
class Reply:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    line: str
    path: str
    query: dict
    headers: dict
    body: bytes


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fake, address = self.server.fake, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(
            self.requestline, unquote(address.path), dict(parse_qsl(address.query)), headers, body
        )
        with fake.lock:
            fake.log.append(request)
            fault = fake.faults.popleft() if fake.faults and request.path != "/robots.txt" else PASS
            reply = fake.answer(request) if fault in (PASS, CUT) else fault
        if reply == STALL:
            fake.closed.wait()
        if reply in (DROP, STALL):
            return
        reply = Reply(status=reply) if isinstance(reply, int) else reply
        content = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(content), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if fault == CUT else content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Fake:
    def __init__(self, papers):
        self.log, self.faults = [], deque()
        self.lock, self.closed = threading.Lock(), threading.Event()
        self.serve(papers)
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.fake = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.005], daemon=True).start()

    def serve(self, papers):
        self.papers = papers

    def script(self, *faults):
        """What the next requests get instead of their answers."""
        self.faults.extend(faults)

    def close(self):
        self.closed.set()
        self.server.shutdown()
        self.server.server_close()


class FakeSite(Fake):
    state = "challenge"
    """"challenge", "disallow" (by robots.txt) or "open\""""
    robots = "User-agent: *\nAllow: /db\nDisallow: /*.xml\n"

    def answer(self, request):
        if request.path == "/robots.txt":
            return Reply("User-agent: *\nDisallow: /\n" if self.state == "disallow" else self.robots)
        if self.state == "challenge":
            return Reply(CHALLENGE)
        key, _, form = request.path.removeprefix("/db/").rpartition(".")
        if key.endswith("/index"):
            return self.index(key.removesuffix("/index"), form)
        return Reply(self.page(key)) if any(one.toc == key for one in self.papers) else Reply(NOT_FOUND, 404)

    def index(self, stream, form):
        volumes = {paper.toc: paper for paper in self.papers if paper.stream == stream}.values()
        if form == "html":
            links = (
                f'<li><a href="https://dblp.org/db/{one.toc}.html">Volume: {one.year}</a></li>'
                for one in volumes
            )
            return Reply(f"<html><body><ul>{''.join(links)}</ul></body></html>")
        records = "".join(
            f"<r><proceedings><booktitle>{one.booktitle}</booktitle><year>{one.year}</year>"
            f"<url>db/{one.toc}.html</url></proceedings></r>"
            for one in volumes
        )
        return Reply(f'<bht key="db/{stream}/index.bht"><dblpcites>{records}</dblpcites></bht>')

    def page(self, toc):
        """In today's markup."""
        papers = [paper for paper in self.papers if paper.toc == toc]
        title = f"{papers[0].booktitle} {papers[0].year}"
        html = f'<header id="headline" data-bhtkey="db/{toc}"><h1>{title}</h1></header>'
        for heading, group in groupby(
            papers, lambda one: f"Volume 1, Number {one.issue}" if one.issue else one.session
        ):
            html += f'<header class="h2"><h2>{escape(heading)}</h2></header><ul class="publ-list">'
            for paper in group:
                link = f'<a href="https://doi.org/{escape(paper.doi)}"></a>' if paper.doi else ""
                html += (
                    f'<li class="entry inproceedings" id="{paper.record}">{link}'
                    f'<cite><span class="title">{escape(paper.title)}</span></cite></li>'
                )
            html += "</ul>"
        return f'<!DOCTYPE html><html><body><div id="main">{html}</div></body></html>'


class FakeSparql(Fake):
    """A real SPARQL engine over DBLP's schema, so a malformed query fails here too."""

    robots = "User-agent: *\nAllow: /sparql\nDisallow: /\n"
    most_rows = None

    def serve(self, papers):
        self.papers, self.triples = papers, None

    def answer(self, request):
        import pyoxigraph

        if request.path == "/robots.txt":
            return Reply(self.robots)
        if self.triples is None:
            self.triples = pyoxigraph.Store()
            prefix = "@prefix dblp: <https://dblp.org/rdf/schema#> .\n"
            self.triples.load(prefix + "".join(map(self.turtle, self.papers)), pyoxigraph.RdfFormat.TURTLE)
        solutions = self.triples.query(dict(parse_qsl(request.body.decode()))["query"])
        result = json.loads(solutions.serialize(format=pyoxigraph.QueryResultsFormat.JSON))
        rows = result["results"]["bindings"]
        return Reply(
            {"results": {"bindings": rows[: self.most_rows]}, "meta": {"result-size-total": len(rows)}}
        )

    @staticmethod
    def turtle(paper):
        place = f"""dblp:listedOnTocPage <https://dblp.org/db/{paper.toc}> ;
            dblp:publishedInStream <https://dblp.org/streams/{paper.stream}> ;
            dblp:publishedIn "{paper.booktitle}" ;
            dblp:yearOfPublication "{paper.year}"^^<http://www.w3.org/2001/XMLSchema#gYear>"""
        kind = "Article" if paper.toc.startswith("journals/") else "Inproceedings"
        return f"""
            <https://dblp.org/rec/{paper.toc}> a dblp:Editorship ; dblp:title "Proceedings" ; {place} .
            <https://dblp.org/rec/{paper.record}> a dblp:Publication, dblp:{kind} ;
            dblp:title {json.dumps(paper.title, ensure_ascii=False)} ;
            {f"dblp:doi <https://doi.org/{paper.doi.upper()}> ;" if paper.doi else ""}
            {f'dblp:publishedInJournalVolumeIssue "{paper.issue}" ;' if paper.issue else ""} {place} ."""


def words(text):
    return set(re.findall(r"\w+", text.lower()))


class FakeOpenAlex(Fake):
    budget = 1000
    """Credits left today: a list costs one, a search ten and a single work none"""
    page_size = 100
    counts_from = 2012
    key = None

    def serve(self, papers):
        self.papers = [paper for paper in papers if paper.indexed]
        self.merged = {}
        self.by_value = {}
        for paper in self.papers:
            self.by_value.setdefault(paper.doi.lower(), []).append(paper)
            self.by_value[f"w{paper.number}"] = [paper]

    def answer(self, request):
        if request.headers.get("authorization", f"Bearer {self.key}") != f"Bearer {self.key}":
            return Reply(
                {"error": "Invalid or missing API key", "message": request.headers["authorization"]}, 401
            )
        if len(request.line) > 8190:
            return Reply({"error": "Request URL too long"}, 400)
        if request.path != "/works":
            value = request.path.removeprefix("/works/").removeprefix("doi:").lower()
            if value in self.merged:
                return Reply(status=301, headers={"Location": f"/works/{self.merged[value]}"})
            found = self.by_value.get(value)
            return Reply(self.work(found[0], request)) if found else Reply(NOT_FOUND, 404)
        conditions = [part.partition(":")[::2] for part in request.query["filter"].split(",")]
        (name, value), cost = conditions[0], 10 if "title.search" in dict(conditions) else 1
        known = {"doi", "openalex", "title.search", "publication_year"}
        if value.count("|") >= 100 or dict(conditions).keys() - known:
            return Reply({"error": "Invalid query parameters error."}, 400)
        if cost > self.budget:
            body = {"error": "Rate limit exceeded", "message": "Insufficient budget. Resets at midnight UTC."}
            return Reply(body, 429, {"Retry-After": 40000})
        self.budget -= cost
        if name == "title.search":
            found = [paper for paper in self.papers if words(value) <= words(paper.title)]
        else:
            found = [
                paper for one in reversed(value.lower().split("|")) for paper in self.by_value.get(one, [])
            ]
        start = int(request.query.get("cursor", "*").replace("*", "0"))
        page = found[start : start + min(int(request.query.get("per_page", 25)), self.page_size)]
        meta = {"count": len(found), "next_cursor": str(start + len(page)) if page else None}
        return Reply({"meta": meta, "results": [self.work(paper, request) for paper in page], "group_by": []})

    def work(self, paper, request):
        years = sorted((year for year in paper.cited_in if year >= self.counts_from), reverse=True)
        work = {
            "id": f"https://openalex.org/W{paper.number}",
            "doi": f"https://doi.org/{paper.doi.lower()}" if paper.doi else None,
            "title": paper.title.rstrip("."),
            "type": paper.kind,
            "publication_year": paper.year,
            "cited_by_count": paper.citations,
            "counts_by_year": [{"year": year, "cited_by_count": paper.cited_in[year]} for year in years],
            "referenced_works": [
                f"https://openalex.org/W{n}" for n in (0, *(one.number for one in paper.references))
            ],
            "abstract_inverted_index": {"study": [1, 4], "We": [0], paper.session: [2], "and": [3]},
        }
        return {name: work[name] for name in request.query.get("select", ",".join(work)).split(",")}


class FakeSemanticScholar(Fake):
    nested_limit = 9999
    page_size = 1000

    def serve(self, papers):
        self.papers = [paper for paper in papers if paper.indexed]
        self.by_id = {id: one for one in self.papers for id in (f"DOI:{one.doi}", f"s{one.number}")}
        self.inner_citers = {}
        for paper in self.papers:
            for cited in paper.references:
                self.inner_citers.setdefault(cited.number, []).append(f"s{paper.number}")

    def answer(self, request):
        path, fields = request.path.removeprefix("/graph/v1/paper/"), request.query["fields"].split(",")
        if path == "batch":
            return self.batch(json.loads(request.body)["ids"], fields)
        if path == "search/match":
            asked = words(request.query["query"])
            best = max(self.papers, key=lambda paper: len(asked & words(paper.title)))
            if not asked & words(best.title):
                return Reply({"error": "Title match not found"}, 404)
            return Reply({"data": [self.paper(best, fields) | {"matchScore": 100.0}]})
        start, limit = int(request.query["offset"]), int(request.query["limit"])
        if limit > 1000 or start + limit >= 10000:
            return Reply({"error": "offset + limit must be < 10000"}, 400)
        citers, end = (
            self.citers(self.by_id[path.removesuffix("/citations")]),
            start + min(limit, self.page_size),
        )
        more = {"next": end} if end < len(citers) else {}
        return Reply({"offset": start, "data": [{"citingPaper": one} for one in citers[start:end]], **more})

    def batch(self, ids, fields):
        if len(ids) > 500 or not any(id in self.by_id for id in ids):
            return Reply({"error": "Too many ids" if len(ids) > 500 else "No valid paper ids given"}, 400)
        room, replies = self.nested_limit, []
        for paper in map(self.by_id.get, ids):
            replies.append(paper and self.paper(paper, fields))
            if paper and "citations.year" in fields:
                replies[-1]["citations"] = self.citers(paper)[:room]
                room -= len(replies[-1]["citations"])
        return Reply(replies)

    def paper(self, paper, fields):
        known = {"title": paper.title, "year": paper.year, "citationCount": paper.citations, "abstract": None}
        return {"paperId": f"s{paper.number}", **{name: known[name] for name in fields if name in known}}

    def citers(self, paper):
        inner = iter(self.inner_citers.get(paper.number, []))
        years = [year for year, count in paper.cited_in.items() for _ in range(count)]
        return [{"paperId": next(inner, "outside"), "year": year} for year in years]


class FakeServices:
    def __init__(self, papers):
        self.site, self.sparql = FakeSite([]), FakeSparql([])
        self.openalex, self.semanticscholar = FakeOpenAlex([]), FakeSemanticScholar([])
        self.all = [self.site, self.sparql, self.openalex, self.semanticscholar]
        self.serve(papers)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for fake in self.all:
            fake.close()

    def serve(self, papers):
        """Call again after changing the papers."""
        self.papers = papers
        last = max((paper.number for paper in papers), default=0)
        for number, paper in enumerate((paper for paper in papers if not paper.number), last + 1):
            paper.number = number
        for fake in self.all:
            fake.serve(papers)

    @property
    def requests(self):
        return sum(len(fake.log) for fake in self.all)

    def write_config(self, folder, domains, retries=0, timeout=60):
        """`domains` is TOML. Every service's address points here."""
        self.config_path = Path(folder) / "rttp.toml"
        self.config_path.write_text(
            f'storage = "storage"\n{domains}\n[services]\nretries = {retries}\ntimeout = {timeout}\n'
            f'dblp = "{self.site.url}"\nsparql = "{self.sparql.url}/sparql"\n'
            f'openalex = "{self.openalex.url}"\nsemanticscholar = "{self.semanticscholar.url}"\n'
        )
        return self.config_path

    def save_page(self, toc, folder):
        """As a user would from a browser."""
        path = Path(folder) / f"{toc.rpartition('/')[2]}.html"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.site.page(toc), encoding="utf-8")
        return path


@contextmanager
def small_domain(folder, names=("small",), years=range(2016, 2024), size=16):
    """Start the services, and write an rttp.toml in `folder` with one two-venue domain for each name."""
    table = 'venues = ["ALPHA", "BETA"]\nfirst_year = {}\nlast_year = {}\nsettings = {{ topics = 4 }}\n'
    domains = "".join(f"[domains.{json.dumps(name)}]\n{table.format(years[0], years[-1])}" for name in names)
    with FakeServices(small_field(years, size)) as fake:
        fake.write_config(folder, domains)
        yield fake
