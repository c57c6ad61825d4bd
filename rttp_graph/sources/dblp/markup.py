"""Reduce each of DBLP's markups to the same outline: a title, then headings and records in page order."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html.entities import name2codepoint
from urllib.parse import unquote

from lxml import etree

from rttp_graph.sources.dblp.streams import STREAM, toc_in, year_in

HEADINGS = ("h2", "h3", "h4", "h5")
PAPER_KINDS = {"inproceedings", "article", "incollection"}
# ACM's library files papers that have no DOI under 10.5555.
DOI_URL = re.compile(
    r"https?://(?:[\w.-]*\bdoi\.[\w.]+|dl\.acm\.org/doi(?!/10\.5555/))/(10\.\d{4,9}/.+)", re.IGNORECASE
)
RECORD_URL = re.compile(rf"/rec/(?:\w+/)?({STREAM}/[\w-]+)")


class MarkupError(ValueError):
    """Completes the sentence "This page ..."."""


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Record:
    key: str
    title: str
    doi: str
    year: int | None = None


@dataclass(frozen=True)
class Outline:
    toc: str
    """Empty in the 2014 markup, which does not name its own page"""
    title: str
    items: list[Heading | Record]


def parse(content: bytes) -> etree._Element:
    """The root of a whole page, XML or HTML."""
    if re.search(rb"<bht[\s>]", content[:2000]):
        # DBLP's DTD only gives HTML's names to characters, so it is never loaded.
        numeric = re.sub(rb"&([A-Za-z]\w+);", _numeric_reference, content).lstrip()
        try:
            return etree.fromstring(numeric, etree.XMLParser(resolve_entities=False, no_network=True))
        except etree.XMLSyntaxError as error:
            raise MarkupError(f"is damaged or cut short ({error.msg})") from None
    lower = content.lower()
    if b"<body" in lower and b"</body" not in lower and b"</html" not in lower:
        raise MarkupError("is cut short")
    root = etree.fromstring(content, etree.HTMLParser(encoding="utf-8")) if content.strip() else None
    if root is None:
        raise MarkupError("is empty")
    return root


def outline(content: bytes) -> Outline:
    try:
        root = parse(content)
        title = text_of(root.find(".//h1"))
        if root.tag == "bht":
            return Outline(toc_in(root.get("key", "")), title, list(_xml_items(root)))
        named = " ".join(root.xpath("//@data-bhtkey | //h1/@id"))
        return Outline(toc_in(named), title, list(_html_items(root)))
    except UnicodeDecodeError:
        raise MarkupError("is not UTF-8 text") from None


def text_of(element: etree._Element | None) -> str:
    return "" if element is None else " ".join(element.xpath("string()").split())


def doi_in(urls: Iterable[str]) -> str:
    matches = (DOI_URL.match(unquote(url.strip())) for url in urls)
    return next((match[1].lower() for match in matches if match), "")


def _numeric_reference(match: re.Match[bytes]) -> bytes:
    code = name2codepoint.get(match[1].decode())
    return b"&#%d;" % code if code else match[0]


def _heading(element: etree._Element) -> Heading:
    return Heading(int(element.tag[1]), text_of(element))


def _xml_items(root: etree._Element) -> Iterator[Heading | Record]:
    for element in root.iter(*HEADINGS, *PAPER_KINDS):
        if element.tag in HEADINGS:
            yield _heading(element)
        else:
            doi = doi_in(map(text_of, element.iterfind("ee")))
            year = year_in(text_of(element.find("year")))
            yield Record(element.get("key", ""), text_of(element.find("title")), doi, year)


def _html_items(root: etree._Element) -> Iterator[Heading | Record]:
    records = {item: record for item in root.xpath("//li[@id or @class]") if (record := _html_record(item))}
    # A heading of the side panel or a menu stands in an element that holds no paper.
    holders = {holder for item in records for holder in item.iterancestors()}
    for element in root.iter("li", *HEADINGS):
        if element in records:
            yield records[element]
        elif element.tag != "li":
            parent = element.getparent()
            if (parent.getparent() if parent.tag == "header" else parent) in holders:
                yield _heading(element)


def _html_record(item: etree._Element) -> Record | None:
    classes = set(item.get("class", "").split())
    if "entry" in classes and classes.isdisjoint({"editor", "book", "withdrawn"}):
        title = text_of(item.find(".//span[@class='title']"))
        year = year_in(" ".join(item.xpath(".//*[@itemprop='datePublished']/@content")))
        return Record(item.get("id", ""), title, doi_in(item.xpath(".//a/@href")), year)
    if not classes and item.find("b") is not None:  # the classic skin
        links = item.xpath(".//a/@href")
        if key := RECORD_URL.search(" ".join(links)):
            return Record(key[1], text_of(item.find("b")), doi_in(links))
    return None
