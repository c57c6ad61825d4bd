"""BERT's forward pass over unpadded texts, in the quickest number format that the machine has."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import functional

BLOCK_TOKENS = 1024

Arithmetic = Literal["cuda", "bfloat16", "int8", "float32"]
Runs = list[tuple[slice, int]]
"""The rows of a block that hold texts of one length, and that length"""


def quickest_arithmetic() -> Arithmetic:
    """Without instructions for them, bfloat16 and int8 are slower than float32."""
    if torch.cuda.is_available():
        return "cuda"
    if torch.cpu._is_avx512_bf16_supported():
        return "bfloat16"
    return "int8" if torch.cpu._is_vnni_supported() else "float32"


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
        arithmetic = quickest_arithmetic()
        self._device = "cuda" if arithmetic == "cuda" else "cpu"
        dtype = torch.bfloat16 if arithmetic == "bfloat16" else torch.float32
        self._weights = {
            _current_name(name): tensor.to(self._device, dtype) for name, tensor in load_file(weights).items()
        }
        self._linear: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {}
        for layer in self._layers():
            parts = {
                name: [name] for name in ("attention.output.dense", "intermediate.dense", "output.dense")
            }
            parts["attention"] = [f"attention.self.{role}" for role in ("query", "key", "value")]
            for name, sources in parts.items():
                weight, bias = (
                    torch.cat([self._weights.pop(f"{layer}.{source}.{kind}") for source in sources])
                    for kind in ("weight", "bias")
                )
                self._linear[f"{layer}.{name}"] = (
                    _int8_linear(weight, bias)
                    if arithmetic == "int8"
                    else partial(functional.linear, weight=weight, bias=bias)
                )

    @torch.inference_mode()
    def __call__(self, texts: list[str]) -> np.ndarray:
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(texts)]
        vectors = torch.empty(len(texts), self._config["hidden_size"])
        for rows in _blocks([len(ids) for ids in tokens]):
            vectors[rows] = self._encode([tokens[row] for row in rows]).cpu()
        return (functional.normalize(vectors) if self._unit else vectors).numpy()

    def _layers(self) -> list[str]:
        return [f"encoder.layer.{number}" for number in range(self._config["num_hidden_layers"])]

    def _encode(self, texts: list[list[int]]) -> torch.Tensor:
        runs, end = [], 0
        for length, same in groupby(map(len, texts)):
            start, end = end, end + length * len(list(same))
            runs.append((slice(start, end), length))
        padding = [0] * (BLOCK_TOKENS - end)
        ids = [token for text in texts for token in text] + padding
        places = [place for text in texts for place in range(len(text))] + padding
        states = (
            self._look_up("word", ids) + self._look_up("position", places) + self._look_up("token_type", [0])
        )
        states = self._norm("embeddings", states)
        for layer in self._layers():
            attended = self._attend(self._linear[f"{layer}.attention"](states), runs)
            states = self._add(f"{layer}.attention.output", attended, states)
            hidden = functional.gelu(self._linear[f"{layer}.intermediate.dense"](states))
            states = self._add(f"{layer}.output", hidden, states)
        by_text = [states[span].unflatten(0, (-1, length)).float() for span, length in runs]
        return torch.cat([run.mean(dim=1) if self._mean else run[:, 0] for run in by_text])

    def _look_up(self, table: str, rows: list[int]) -> torch.Tensor:
        weight = self._weights[f"embeddings.{table}_embeddings.weight"]
        return functional.embedding(torch.tensor(rows, device=self._device), weight)

    def _attend(self, projected: torch.Tensor, runs: Runs) -> torch.Tensor:
        heads, width = self._config["num_attention_heads"], self._config["hidden_size"]
        attended = projected.new_zeros(BLOCK_TOKENS, width)
        for span, length in runs:
            # On matrices this small, float32 is the quicker.
            by_head = (
                projected[span].float().view(-1, length, 3, heads, width // heads).permute(2, 0, 3, 1, 4)
            )
            mixed = functional.scaled_dot_product_attention(*by_head).transpose(1, 2)
            attended[span].view_as(mixed).copy_(mixed)
        return attended

    def _add(self, name: str, update: torch.Tensor, states: torch.Tensor) -> torch.Tensor:
        return self._norm(name, self._linear[f"{name}.dense"](update).add_(states))

    def _norm(self, name: str, states: torch.Tensor) -> torch.Tensor:
        weight, bias = self._weights[f"{name}.LayerNorm.weight"], self._weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(states, weight.shape, weight, bias, self._config["layer_norm_eps"])


def _current_name(name: str) -> str:
    """The first BERT checkpoints name their tensors differently."""
    return name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")


def _int8_linear(weight: torch.Tensor, bias: torch.Tensor) -> Callable[[torch.Tensor], torch.Tensor]:
    whole_weight, weight_scales = _quantise(weight)

    def linear(states: torch.Tensor) -> torch.Tensor:
        whole, scales = _quantise(states)
        return torch.addcmul(bias, torch._int_mm(whole, whole_weight.T).float().mul_(scales), weight_scales.T)

    return linear


def _quantise(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row has its own scale, so that one token's outlier costs no other token its precision."""
    scales = rows.abs().amax(dim=1, keepdim=True).clamp_(min=1e-6) / 127
    return (rows / scales).round_().to(torch.int8), scales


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
