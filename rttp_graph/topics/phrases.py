"""Find the short noun phrases of titles and headings, without a parser."""

import re
import unicodedata
from collections import Counter

import numpy as np
import pandas as pd

from rttp_graph.topics.words import STOP_WORDS, singular, word_set

LONGEST = 4
END = "\n"
TOKEN = re.compile(
    r"\b[^\W\d_][/&][^\W\d_]\b|[^\W_]+(?:['’][^\W_]+|\+\+|#|(?<=\d)\.\d\b)?(?:-(?=[^\W_]))?|\S|\n"
)
"""A token that ends in a hyphen is joined to the next"""
ADJECTIVE = re.compile(
    r"\w{3}(?:al|ic|ive|ous|ble|ar|ed|ant|ary|less|ful)$|^(?:aware|driven|large|high|low|\dd)$"
)
CONJUNCTIONS = word_set("and or & , / +")
CONNECTIVES = word_set("to of")

# What papers in any field say of themselves. No phrase holds one.
FILLER = word_set(
    """abstract acm advanced advances approach approaches aspect aspects based better case challenge
    challenges demo demonstration effective efficient emerging enabling enhanced enhancing exploiting
    exploring fast framework general ieee improved improving issue issues leveraging method methods
    miscellaneous new novel optimal paper papers poster posters potpourri practical rethinking revisited
    simple special studies study supporting technique techniques themes tutorial workshop"""
)


class Phrases:
    """Every run of a few words with no stop word, filler or punctuation, and such as "learning to rank".

    Spellings that differ in case, number or hyphens are one phrase.
    """

    uses: pd.DataFrame
    """phrase, text (its row in the input), start, length (in tokens), and the flags set in `__init__`"""

    def __init__(self, texts: list[str]) -> None:
        joined = END.join(["", *(text.replace(END, " ") for text in texts), ""])
        tokens, self._vocabulary = pd.factorize(
            np.array(TOKEN.findall(unicodedata.normalize("NFKC", joined)), dtype=object)
        )
        self._tokens = tokens
        words = [token.casefold().removesuffix("-") for token in self._vocabulary]
        stems, self._stems = pd.factorize(np.array(list(map(singular, words)), dtype=object))
        self._stem_at = stems[tokens]

        def each(flags: list[bool]) -> np.ndarray:
            return np.array(flags, bool)[tokens]

        joins_next = each([len(token) > 1 and token.endswith("-") for token in self._vocabulary])
        joins_last = np.roll(joins_next, 1)
        is_word = each(list(map(_may_name, words))) | joins_next | joins_last
        connects = each([word in CONNECTIVES for word in words]) & ~is_word
        is_conjunction = each([word in CONJUNCTIONS for word in words])
        is_mark = each([not word[:1].isalnum() for word in words]) | is_conjunction
        is_adjective = each([bool(ADJECTIVE.search(word)) for word in words])
        text_of = np.cumsum(each([word == END for word in words])) - 1

        found = []
        start = np.flatnonzero(is_word & ~joins_last)
        hashes, connected = np.zeros(len(start), np.uint64), np.zeros(len(start), bool)
        for length in range(1, LONGEST + 1):
            last = start + length - 1
            bridges = connects[last] & (length == 2)
            going = (is_word[last] & ~(connected & (length > 3))) | bridges
            start, last, connected = start[going], last[going], (connected | bridges)[going]
            hashes = hashes[going] * np.uint64(0x9E3779B97F4A7C15) + (self._stem_at[last] + 1).astype(
                np.uint64
            )
            use = {
                "phrase": hashes,
                "text": text_of[start],
                "start": start,
                "length": length,
                "connected": connected,
                "opens": ~is_word[start - 1],
                "closes": ~is_word[last + 1],
                "conjoined": is_conjunction[last + 1],
                "alone": is_mark[start - 1] & is_mark[last + 1],
                "adjective": is_adjective[last],
            }
            found.append(pd.DataFrame(use)[is_word[last] & ~joins_next[last]])
        uses = pd.concat(found, ignore_index=True)
        uses["phrase"] = pd.factorize(uses.phrase.to_numpy())[0]
        self.uses = uses.sort_values("phrase", kind="stable", ignore_index=True)
        self._bounds = np.concatenate([[0], np.cumsum(np.bincount(self.uses.phrase))])
        self._spans = np.stack([self.uses.start, self.uses.start + self.uses.length], axis=1)
        self._closes = (self.uses.closes & ~self.uses.conjoined).to_numpy()

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def total(self, weights: pd.Series) -> np.ndarray:
        """For each phrase, the sum of `weights` over its uses."""
        return np.bincount(self.uses.phrase, weights.to_numpy(float), len(self))

    def stems(self, phrase: int) -> frozenset[str]:
        start, end = self._spans[self._bounds[phrase]]
        return frozenset(self._stems[self._stem_at[start:end]])

    def spelling(self, phrase: int) -> str:
        """The commonest form where the phrase stands as a noun, in lower case but for names."""
        rows = np.arange(self._bounds[phrase], self._bounds[phrase + 1])
        rows = rows[self._closes[rows]] if self._closes[rows].any() else rows
        spans = self._spans[rows[:: len(rows) // 40 + 1]]
        forms = (
            " ".join(self._vocabulary[self._tokens[start:end]]).replace("- ", "-") for start, end in spans
        )
        counts = Counter(map(_lower_case, forms))
        commonest = counts.most_common(1)[0][0]
        is_acronym = re.search("[A-Z]{2}", commonest)
        return commonest.lower() if commonest.lower() in counts and not is_acronym else commonest


def title_case(text: str) -> str:
    """Acronyms and names such as "MapReduce" keep their capitals."""

    def capitalise(word: re.Match[str]) -> str:
        is_minor = word.start() > 0 and word[0] in STOP_WORDS
        return word[0].capitalize() if word[0].islower() and not is_minor else word[0]

    return re.sub(r"[^\W_]+", capitalise, text)


def _lower_case(text: str) -> str:
    return re.sub(r"[^\W_]{2,}", lambda word: word[0].lower() if word[0][1:].islower() else word[0], text)


def _may_name(word: str) -> bool:
    is_word = len(word) > 1 and not word.isdigit() and "'" not in word and "’" not in word
    return is_word and word not in STOP_WORDS and word not in FILLER
