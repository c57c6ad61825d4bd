"""Sentence embeddings, cached on disk by encoder and text."""

import hashlib
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from rttp_graph import cores, paths, progress
from rttp_graph.errors import RttpError
from rttp_graph.settings import Settings

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
PAPER_ENCODER = "google-bert/bert-base-uncased"
TEXTS_PER_STEP = 2048
TEXTS_PER_FILE = 8 * TEXTS_PER_STEP


def encoder_name(settings: Settings) -> str:
    return settings.encoder or (PAPER_ENCODER if settings.method == "paper" else DEFAULT_ENCODER)


def embed(texts: Sequence[str], encoder: str, dtype: type = np.float32) -> np.ndarray:
    """One row a text, as precise as a float16. The model is loaded only if some text is not in the cache."""
    texts = list(texts)
    keys = np.frombuffer(b"".join(map(_digest, texts)), dtype="<u8")
    wanted, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    folder = _cache_folder(encoder)
    vectors = np.empty((len(wanted), 0), np.float16)
    missing = np.ones(len(wanted), bool)

    def fill(rows: np.ndarray, found: np.ndarray) -> None:
        nonlocal vectors
        if not vectors.shape[1]:
            vectors = np.empty((len(wanted), found.shape[1]), np.float16)
        vectors[rows], missing[rows] = found, False

    for rows, found in _read_cache(folder, wanted):
        fill(rows, found)
    if missing.any():
        from rttp_graph.topics.encoders import load_encoder

        encode, todo = load_encoder(encoder), np.flatnonzero(missing)
        for start in progress.track(range(0, len(todo), TEXTS_PER_STEP), "Embedding"):
            rows = todo[start : start + TEXTS_PER_STEP]
            fill(rows, encode([texts[row] for row in first[rows]]))
            done = start + len(rows)
            if done % TEXTS_PER_FILE == 0 or done == len(todo):
                unsaved = todo[start - start % TEXTS_PER_FILE : done]
                _write_cache(folder, wanted[unsaved], vectors[unsaved])
    return cores.fill(np.empty((len(texts), vectors.shape[1]), dtype), lambda rows: vectors[inverse[rows]])


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()


def _cache_folder(encoder: str) -> Path:
    """A model in a folder is known by its files too, so that retraining it empties its cache."""
    model, identity = Path(encoder).expanduser(), encoder
    if model.is_dir():
        files = [(str(file), file.stat()) for file in sorted(model.resolve().rglob("*")) if file.is_file()]
        identity = repr([(name, status.st_size, status.st_mtime_ns) for name, status in files])
    return paths.home_dir() / "embeddings" / _digest(identity).hex()


def _read_cache(folder: Path, wanted: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Rows of `wanted` with their vectors, file by file. A file that fails its checksum is removed."""
    index = pd.Index(wanted)
    for file in sorted(folder.glob("*.zip")):
        try:
            with zipfile.ZipFile(file) as saved:
                rows = index.get_indexer(np.frombuffer(saved.read("keys"), "<u8"))
                if (rows < 0).all():
                    continue
                vectors = np.frombuffer(saved.read("vectors"), "<f2").reshape(len(rows), -1)
        except Exception:  # zipfile reports damage through half a dozen unrelated types
            file.unlink(missing_ok=True)
        else:
            yield rows[rows >= 0], vectors[rows >= 0]


def _write_cache(folder: Path, keys: np.ndarray, vectors: np.ndarray) -> None:
    """Files never change and appear whole, so processes share the cache without a lock."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch) / "draft"
            with zipfile.ZipFile(draft, "w") as saved:
                saved.writestr("keys", keys.tobytes())
                saved.writestr("vectors", vectors.astype("<f2").tobytes())
            draft.replace(folder / f"{hashlib.blake2b(keys.tobytes(), digest_size=12).hexdigest()}.zip")
    except OSError as error:
        raise RttpError(
            f"Cannot save embeddings in {folder}: {error.strerror}. Free some space, or set RTTP_HOME."
        ) from error
