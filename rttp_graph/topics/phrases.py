"""Find the short noun phrases of titles and headings, without a parser."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from rttp_graph.topics.words import STOP_WORDS, singular

LONGEST = 3
TOKEN = re.compile(r"\b[^\W\d_][/&][^\W\d_]\b|[^\W_]+(?:[-'’][^\W_]+)*(?:\+\+|#|(?<=\d)\.\d\b)?|\S")

# What papers in any field say of themselves. No phrase holds one.
FILLER = frozenset(
    """advanced advances approach approaches aspect aspects based better case challenges effective efficient
    emerging enabling enhanced enhancing exploiting exploring fast framework general improved improving
    issue issues leveraging making method methods miscellaneous new novel paper papers poster posters
    potpourri simple special studies study supporting technique techniques understanding""".split()  # noqa: SIM905
)


class Phrase(NamedTuple):
    key: str
    """Shared by spellings that differ in case, number or hyphens"""
    text: str
    starts: bool
    ends: bool
    """Whether a stop word or punctuation follows: the sign of a noun"""


@lru_cache(maxsize=2**16)
def phrases(text: str) -> tuple[Phrase, ...]:
    """Every run of up to three words that holds no stop word, filler or punctuation."""
    found: list[Phrase] = []
    words: list[str] = []
    keys: list[str] = []
    for token in [*TOKEN.findall(unicodedata.normalize("NFKC", text)), "."]:
        if key := _key(token):
            words.append(token)
            keys.append(key)
            continue
        last = len(words)
        for start in range(last):
            for end in range(start + 1, min(start + LONGEST, last) + 1):
                found.append(
                    Phrase(" ".join(keys[start:end]), " ".join(words[start:end]), start == 0, end == last)
                )
        words, keys = [], []
    return tuple(found)


@lru_cache(maxsize=2**16)
def _key(token: str) -> str:
    word = token.casefold()
    if word in STOP_WORDS or word in FILLER or len(word) < 2 or word.isdigit() or re.search("['’]", word):
        return ""
    return " ".join(map(singular, word.split("-")))


def title_case(text: str) -> str:
    """Acronyms and names such as "MapReduce" keep their capitals."""
    return re.sub(
        r"[^\W_]+",
        lambda word: word[0].capitalize() if word[0].islower() and word[0] not in STOP_WORDS else word[0],
        text[:1].upper() + text[1:] if text.split(" ")[0].islower() else text,
    )


def lower_case(text: str) -> str:
    return re.sub(r"[^\W_/&]{2,}", lambda word: word[0].lower() if word[0][1:].islower() else word[0], text)
