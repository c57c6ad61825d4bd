"""The paper's equations, against values worked out by hand or in plain NumPy."""

import math

import numpy as np
import pytest
import torch

from rttp_graph.forecasting.history import History
from rttp_graph.forecasting.models import layers, make_model
from rttp_graph.forecasting.models.paper_epn import PaperEpn, PaperNetwork
from rttp_graph.forecasting.models.training import Adam, best_device, seeded
from tests.forecasting.fields import field, paper_table, steady


def weights(module):
    return {name: value.detach().double().numpy() for name, value in module.named_parameters()}


def positions(length, width):
    wave = (math.sin, math.cos)
    return np.array(
        [
            [wave[d % 2](i / 10000 ** (2 * (d // 2) / width)) for d in range(width)]
            for i in range(1, length + 1)
        ]
    )


def linear(x, w, name):
    return x @ w[f"{name}.weight"].T + w.get(f"{name}.bias", 0)


def norm(x, w, name):
    standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
    return standard * w[f"{name}.weight"] + w[f"{name}.bias"]


def multi_head(queries, memory, w, name, heads=2):
    parts = zip(np.split(w[f"{name}.in_proj_weight"], 3), np.split(w[f"{name}.in_proj_bias"], 3), strict=True)
    q, k, v = (
        np.split(x @ matrix.T + bias, heads, axis=1)
        for x, (matrix, bias) in zip((queries, memory, memory), parts, strict=True)
    )
    outputs = []
    for head in range(heads):
        odds = np.exp(q[head] @ k[head].T / math.sqrt(q[head].shape[1]))
        outputs.append(odds / odds.sum(1, keepdims=True) @ v[head])
    return linear(np.hstack(outputs), w, f"{name}.out_proj")


def feed_forward(x, w, name):
    return linear(np.maximum(0, linear(x, w, f"{name}.linear1")), w, f"{name}.linear2")


def reference(w, known, shifted, alpha, depth):
    def embed(s):
        return linear(s, w, "embedding.phi") + positions(len(s), len(w["embedding.phi.weight"]))

    memory = embed(known)
    for name in (f"encoder.{n}" for n in range(depth)):
        memory = norm(memory + multi_head(memory, memory, w, f"{name}.self_attn"), w, f"{name}.norm1")
        memory = norm(memory + feed_forward(memory, w, name), w, f"{name}.norm2")
    historical = linear(memory, w, "perception.w3")
    h = embed(historical if shifted is None else alpha * shifted + (1 - alpha) * historical)
    for name in (f"decoder.{n}" for n in range(depth)):
        h = norm(h + multi_head(h, h, w, f"{name}.self_attn"), w, f"{name}.norm1")
        h = norm(h + multi_head(h, memory, w, f"{name}.multihead_attn"), w, f"{name}.norm2")
        h = norm(h + feed_forward(h, w, name), w, f"{name}.norm3")
    return linear(np.maximum(0, linear(h[-1], w, "mlp.0")), w, "mlp.2")


class SmallEpn(PaperEpn):
    width, heads, depth, learning_rate = 16, 2, 1, 0.01


def test_positions_follow_equation_5():
    by_hand = [[0.841471, 0.540302, 0.0099998, 0.999950], [0.909297, -0.416147, 0.0199987, 0.999800]]
    np.testing.assert_allclose(layers.positional_encoding(2, 4), by_hand, atol=1e-6)


def test_perception_follows_equation_10():
    module = layers.EnhancedPerception(2, 1)
    module.w3.weight.data = torch.tensor([[1.0, 2.0]])
    hidden = torch.tensor([[3.0, 4.0]])
    assert module(hidden, torch.tensor([[1.0]]), 0.25).item() == pytest.approx(0.25 * 1 + 0.75 * 11)
    assert module(hidden, None, 0.25).item() == pytest.approx(11)


@pytest.mark.parametrize("training", [True, False])
def test_the_network_follows_equations_4_to_11(training):
    with seeded(0):
        network = PaperNetwork(topics=3, width=8, heads=2, depth=2, alpha=0.3).double()
        for parameter in network.parameters():
            parameter.data.normal_(std=0.5)
        run = torch.randn(1, 6, 3).double()
    known, shifted = run[:, :-1], run[:, 1:] if training else None
    expected = reference(weights(network), known[0].numpy(), shifted[0].numpy() if training else None, 0.3, 2)
    np.testing.assert_allclose(network(known, shifted)[0].detach(), expected, atol=1e-6)


def test_adam_takes_the_steps_worked_out_by_hand():
    x = torch.tensor([1.0], requires_grad=True)
    optimiser = Adam([x])
    for expected in (0.9, 0.800412):
        optimiser.descend((x**2).sum(), 0.1)
        assert x.item() == pytest.approx(expected, abs=1e-5)


def test_it_has_the_published_size():
    model = make_model("paper-epn")
    published = {"eta": 5, "alpha": 0.5, "layers": 6, "heads": 8, "width": 512}
    assert published.items() <= model.settings.items()
    assert sum(parameter.numel() for parameter in model.build(24).parameters()) // 10**6 == 44


def test_a_prediction_cannot_see_its_target():
    table = paper_table(steady(years=10))
    changed = table.assign(citations=table.citations.mask(table.year == 2019, 10_000))
    said = []
    for papers in (table, changed):
        past = History.of(*field(papers), "citations").through(2018)
        model = SmallEpn()
        model.fit(past)
        shifted = []
        model.network.perception.register_forward_pre_hook(
            lambda _, given, seen=shifted: seen.append(given[1])
        )
        said.append(model.predict(past, 2).scores)
        assert shifted == [None, None]
    np.testing.assert_array_equal(*said)


def test_training_learns_each_topics_level_and_keeps_the_best_epoch():
    history = History.of(*field(paper_table(np.tile([1.0, 3.0, 6.0], (14, 1)), papers=900)), "papers")
    model = SmallEpn()
    model.fit(history)
    np.testing.assert_allclose(model.predict(history, 1).scores[0], [90, 270, 540], atol=45)


@pytest.mark.parametrize(("present", "device"), [(True, "cuda"), (False, "cpu")])
def test_cuda_is_used_when_present(monkeypatch, present, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: present)
    assert best_device().type == device
