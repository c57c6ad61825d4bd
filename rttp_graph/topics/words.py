"""Split text into words, and say which of them carry a subject."""

import re
import unicodedata
from collections.abc import Callable, Mapping

WORD = re.compile(
    r"[^\W_]+(?:(?<=\b[^\W\d])[/&][^\W\d]\b|\+\+|#|(?<=\d)\.\d\b)?"
)  # I/O, C++ and 2.0 are words


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = word_set(
    """a about above across after again against all almost along also although always am among an and
    another any are around as at be because been before behind being below between beyond both but by can
    cannot could did do does doing don done down during each either else et etc even ever every few for
    from further had has have having he her here his how however i if in inside into is it its itself just
    less let like many may me might more most much must my neither never no nor not now of off often on
    once one only onto or other others our out over own per rather s same shall she should since so some
    such t than that the their them then there these they this those though through thus to too toward
    towards under until up upon us use used using versus very via vs was we well were what when where
    whether which while who whom whose why will with within without would yet you your"""
)


def split_words(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def subject_words(text: str) -> list[str]:
    """The distinct words that are not stop words, sorted."""
    return sorted(set(split_words(text)) - STOP_WORDS)


def singular(word: str) -> str:
    """A key that a lower-case word shares with its plural and its British form. It need not be a word."""
    word = word.replace("isation", "ization")
    if len(word) < 4 or word.endswith("ss"):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word[:-1] if word.endswith(("s", "che")) else word


def word_pattern(phrases: list[str]) -> re.Pattern[str]:
    """Matches any of the phrases as whole words, the longest first. An acronym must keep its capitals."""
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    options = (
        re.escape(phrase) if phrase.isupper() else f"(?i:{re.escape(phrase)})" for phrase in longest_first
    )
    return re.compile(rf"(?<!\w)(?:{'|'.join(options)})(?!\w)")


def synonym_replacer(synonyms: Mapping[str, str]) -> Callable[[str], str]:
    """A function that rewrites each key of `synonyms` in a text as its value."""
    if not synonyms:
        return str
    # A preferred form maps to itself, so that "graph" -> "graph data" leaves "graph data" alone.
    preferred = {value: value for value in synonyms.values()} | dict(synonyms)
    folded = {phrase.casefold(): value for phrase, value in preferred.items()}
    pattern = word_pattern(list(preferred))
    return lambda text: pattern.sub(lambda match: folded.get(match[0].casefold(), match[0]), text)
