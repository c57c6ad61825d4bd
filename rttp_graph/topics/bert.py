"""BERT's forward pass over unpadded texts."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import functional

BLOCK_TOKENS = 1024


class Bert:
    """Texts are packed end to end into blocks of one size.

    Every matrix product then has the same shape, so a text's vector does not depend on its neighbours.
    """

    def __init__(
        self, config: dict[str, Any], weights: Path, tokenizer: Path, max_tokens: int, mean: bool, unit: bool
    ) -> None:
        self._config, self._mean, self._unit = config, mean, unit
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(min(max_tokens, BLOCK_TOKENS))
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
        self._weights = {
            name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): tensor.to(
                self._device, self._dtype
            )
            for name, tensor in load_file(weights).items()
        }
        for layer in range(config["num_hidden_layers"]):
            for part in ("weight", "bias"):
                name = f"encoder.layer.{layer}.attention.self"
                three = [self._weights.pop(f"{name}.{role}.{part}") for role in ("query", "key", "value")]
                self._weights[f"{name}.{part}"] = torch.cat(three)

    @torch.inference_mode()
    def __call__(self, texts: list[str]) -> np.ndarray:
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(texts)]
        vectors = torch.empty(len(texts), self._config["hidden_size"])
        for rows in _blocks([len(ids) for ids in tokens]):
            vectors[rows] = self._encode([tokens[row] for row in rows]).cpu()
        return (functional.normalize(vectors) if self._unit else vectors).numpy()

    def _encode(self, texts: list[list[int]]) -> torch.Tensor:
        runs, end = [], 0  # of texts with one length, which attend as one batch
        for length, same in groupby(map(len, texts)):
            start, end = end, end + length * len(list(same))
            runs.append((slice(start, end), length))
        padding = [0] * (BLOCK_TOKENS - end)
        ids = torch.tensor([token for text in texts for token in text] + padding, device=self._device)
        places = torch.tensor(
            [at for text in texts for at in range(len(text))] + padding, device=self._device
        )
        states = (
            self._weights["embeddings.word_embeddings.weight"][ids]
            + self._weights["embeddings.position_embeddings.weight"][places]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._norm("embeddings", states)
        for layer in range(self._config["num_hidden_layers"]):
            name = f"encoder.layer.{layer}"
            attended = self._attend(self._linear(f"{name}.attention.self", states), runs)
            states = self._add(f"{name}.attention.output", attended, states)
            hidden = functional.gelu(self._linear(f"{name}.intermediate.dense", states))
            states = self._add(f"{name}.output", hidden, states)
        by_text = [states[span].unflatten(0, (-1, length)).float() for span, length in runs]
        return torch.cat([run.mean(dim=1) if self._mean else run[:, 0] for run in by_text])

    def _attend(self, projected: torch.Tensor, runs: list[tuple[slice, int]]) -> torch.Tensor:
        heads, width = self._config["num_attention_heads"], self._config["hidden_size"]
        attended = projected.new_zeros(BLOCK_TOKENS, width)
        for span, length in runs:
            query, key, value = (
                projected[span].view(-1, length, 3, heads, width // heads).permute(2, 0, 3, 1, 4)
            )
            mixed = functional.scaled_dot_product_attention(query, key, value)
            attended[span] = mixed.transpose(1, 2).reshape(-1, width)
        return attended

    def _add(self, name: str, update: torch.Tensor, states: torch.Tensor) -> torch.Tensor:
        return self._norm(name, self._linear(f"{name}.dense", update).add_(states))

    def _linear(self, name: str, states: torch.Tensor) -> torch.Tensor:
        return functional.linear(states, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _norm(self, name: str, states: torch.Tensor) -> torch.Tensor:
        weight, bias = self._weights[f"{name}.LayerNorm.weight"], self._weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(states, weight.shape, weight, bias, self._config["layer_norm_eps"])


def _blocks(lengths: list[int]) -> Iterator[list[int]]:
    """Rows in order of length, as many at a time as fit a block."""
    rows: list[int] = []
    used = 0
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if used + lengths[row] > BLOCK_TOKENS:
            yield rows
            rows, used = [], 0
        rows.append(row)
        used += lengths[row]
    if rows:
        yield rows
