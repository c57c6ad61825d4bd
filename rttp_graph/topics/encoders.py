"""Find a sentence encoder by name or folder, and load it by the quickest way that gives its vectors."""

import json
import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
from huggingface_hub.errors import (
    EntryNotFoundError,
    HfHubHTTPError,
    HFValidationError,
    LocalEntryNotFoundError,
)
from huggingface_hub.utils import are_progress_bars_disabled, disable_progress_bars, enable_progress_bars

from rttp_graph import progress
from rttp_graph.errors import RttpError
from rttp_graph.topics.bert import Bert

Encode = Callable[[list[str]], np.ndarray]


def load_encoder(name: str) -> Encode:
    folder = Path(name).expanduser()
    try:
        with _quiet():
            return load_model(str(folder) if folder.is_dir() else name)
    except Exception as error:  # the hub, the file formats and the model classes share no error type
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].split(". ")[0]
        if isinstance(error, HFValidationError):
            cause = "no such folder"
        raise RttpError(
            f"Cannot load the encoder '{name}' ({cause}). Check its name and the connection to Hugging Face, "
            "or set the encoder to a folder that holds a sentence-transformers model."
        ) from error


def load_model(name: str) -> Encode:
    return _plain_bert(name) or _sentence_transformer(name)


def _plain_bert(name: str) -> Bert | None:
    """A BERT with mean or first-token pooling runs without transformers, whose import takes seconds."""
    if "/" not in name and not Path(name).is_dir():
        return None  # sentence-transformers resolves short names
    config, modules = _json(name, "config.json"), _json(name, "modules.json")
    steps = [module["type"].rpartition(".")[2] for module in modules]
    is_plain = (
        (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu")
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("auto_map")
        and steps in ([], ["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])
    )
    if not is_plain:
        return None
    modes, options = ["mean"], {}
    if modules:
        pooling = _json(name, f"{modules[1]['path']}/config.json")
        flags = [key.split("_")[2] for key, on in pooling.items() if key.startswith("pooling_mode_") and on]
        modes = [pooling["pooling_mode"]] if "pooling_mode" in pooling else flags
        options = _json(name, "sentence_bert_config.json") | _json(name, "config_sentence_transformers.json")
        if pooling.get("pooling_mode_mean_sqrt_len_tokens"):
            return None
    if modes not in (["mean"], ["cls"]) or options.get("default_prompt_name") or options.get("do_lower_case"):
        return None
    tokenizer = _file(name, "tokenizer.json")
    weights = tokenizer and _file(name, "model.safetensors")
    if not tokenizer or not weights:
        return None
    limit = options.get("max_seq_length") or _json(name, "tokenizer_config.json").get("model_max_length", 512)
    max_tokens = min(limit, config["max_position_embeddings"])
    return Bert(config, weights, tokenizer, max_tokens, modes == ["mean"], "Normalize" in steps)


def _sentence_transformer(name: str) -> Encode:
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging as transformers_logging

    transformers_logging.disable_progress_bar()
    try:
        model = SentenceTransformer(name, local_files_only=True)
    except (OSError, ValueError, TypeError):
        model = SentenceTransformer(name)
    return partial(model.encode, show_progress_bar=False)


def _file(name: str, filename: str) -> Path | None:
    """One of a model's files, or None if it has none such. Only the first call needs the network."""
    if Path(name).is_dir():
        return path if (path := Path(name) / filename).is_file() else None
    known = huggingface_hub.try_to_load_from_cache(name, filename)
    if known is not None:
        return Path(known) if isinstance(known, str) else None
    try:
        with progress.stderr.status(f"Downloading {filename}"):
            return Path(huggingface_hub.hf_hub_download(name, filename))
    except LocalEntryNotFoundError as error:
        if isinstance(cause := error.__cause__, HfHubHTTPError) and cause.response.status_code == 404:
            return None  # a mirror's 404 lacks the header by which the library knows a missing file
        if isinstance(huggingface_hub.try_to_load_from_cache(name, "model.safetensors"), str):
            return None  # offline, and the weights come last: the model has no such file
        raise
    except EntryNotFoundError:
        return None


def _json(name: str, filename: str) -> Any:
    path = _file(name, filename)
    return json.loads(path.read_text(encoding="utf-8")) if path else {}


@contextmanager
def _quiet() -> Iterator[None]:
    had_bars, level = not are_progress_bars_disabled(), logging.root.manager.disable
    with warnings.catch_warnings(action="ignore"):
        logging.disable(logging.WARNING)
        disable_progress_bars()
        try:
            yield
        finally:
            logging.disable(level)
            if had_bars:
                enable_progress_bars()
