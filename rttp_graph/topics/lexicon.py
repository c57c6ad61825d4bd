"""The word statistics of Eqs. 2 and 3, computed in memory."""

import numpy as np
import pandas as pd
from scipy import sparse

DELTA = 1e-6
"""Eq. 2's delta y"""


class MemoryLexicon:
    """A `Lexicon` over the output of `describe_sessions`."""

    def __init__(self, described: pd.DataFrame) -> None:
        described = described.sort_values("key")
        self._keys = pd.Index(described.key)
        rows = np.repeat(np.arange(len(described)), [len(words) for words in described.words])
        used = np.array([word for words in described.words for word in words], dtype=object)
        columns, self._words = pd.factorize(used, sort=True)
        self._uses = sparse.csr_array(
            (np.ones(len(rows)), (rows, columns)), shape=(len(described), len(self._words))
        )

    def idf(self) -> pd.Series:
        scores = np.log10(len(self._keys) / self._uses.sum(axis=0))
        if len(scores):
            scores = (scores - scores.min()) / (scores.max() + DELTA - scores.min())
        return pd.Series(scores, index=pd.Index(self._words, name="word"), name="idf")

    def shared_weights(self, pairs: pd.DataFrame | None = None) -> pd.DataFrame:
        if pairs is None:
            a, b = sparse.triu(self._uses @ self._uses.T, k=1).nonzero()
        else:
            a, b = self._keys.get_indexer(pairs.a), self._keys.get_indexer(pairs.b)
        order = np.lexsort((b, a))
        a, b = a[order], b[order]
        shared = self._uses[a].multiply(self._uses[b]).tocsr()
        weights = pd.DataFrame(
            {"a": self._keys[a], "b": self._keys[b], "weight": shared @ self.idf().to_numpy()}
        )
        return weights[np.diff(shared.indptr) > 0].reset_index(drop=True)
