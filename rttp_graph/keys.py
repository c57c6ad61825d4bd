"""Look up text keys in bulk. Pandas would make a Python object of each, which takes ten times as long."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def positions(keys: pd.Series | pd.Index, among: pd.Series | pd.Index) -> np.ndarray:
    """The row of each key in `among`, or -1."""
    wanted, known = (pa.array(texts.astype("string[pyarrow]"), pa.large_string()) for texts in (keys, among))
    return pc.index_in(wanted, known).fill_null(-1).to_numpy().astype(np.int64)


def is_in(keys: pd.Series | pd.Index, among: pd.Series | pd.Index) -> np.ndarray:
    return positions(keys, among) >= 0
