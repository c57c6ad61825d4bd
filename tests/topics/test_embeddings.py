import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from unittest.mock import Mock

import huggingface_hub
import numpy as np
import pytest
from huggingface_hub.errors import LocalEntryNotFoundError

from rttp_graph.errors import RttpError
from rttp_graph.topics import bert, embeddings, encoders
from rttp_graph.topics.embeddings import DEFAULT_ENCODER, embed
from tests.topics.programmes import TOY, programme, toy_encode

TEXTS = ["Caches", "", "Übung: 图 and C++", "a title of middling length " * 3, "very long " * 400]


@pytest.fixture
def encode(monkeypatch, tmp_path):
    """The toy encoder with an empty cache, recording its calls."""
    monkeypatch.setenv("RTTP_HOME", str(tmp_path))
    recorder = Mock(side_effect=toy_encode)
    monkeypatch.setattr(encoders, "load_encoder", lambda name: recorder)
    return recorder


@pytest.fixture(scope="module")
def reference():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(DEFAULT_ENCODER, device="cpu")


def test_each_text_is_encoded_once_for_each_encoder(encode):
    first = embed(["a b", "c", "a b"], TOY)
    assert first.dtype == np.float32
    np.testing.assert_allclose(first, toy_encode(["a b", "c", "a b"]), rtol=1e-3, atol=1e-4)
    np.testing.assert_array_equal(embed(["c", "d", "a b"], TOY)[[2, 0]], first[:2])
    embed(["c"], "another")
    assert [sorted(call.args[0]) for call in encode.mock_calls] == [["a b", "c"], ["d"], ["c"]]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:99], lambda data: data[:200] + b"\xff" * 4 + data[204:]]
)
def test_a_damaged_file_is_replaced(encode, tmp_path, damage):
    whole = embed(TEXTS, TOY)
    (file,) = tmp_path.rglob("*.zip")
    file.write_bytes(damage(file.read_bytes()))
    for _ in range(2):
        np.testing.assert_array_equal(embed(TEXTS, TOY), whole)
    assert encode.call_count == 2


def test_an_interrupted_run_keeps_its_finished_files(encode, monkeypatch):
    monkeypatch.setattr(embeddings, "TEXTS_PER_STEP", 2)
    monkeypatch.setattr(embeddings, "TEXTS_PER_FILE", 4)
    encode.side_effect = lambda texts: toy_encode(texts) if encode.call_count != 3 else sys.exit()
    with pytest.raises(SystemExit):
        embed(TEXTS, TOY)
    np.testing.assert_allclose(embed(TEXTS, TOY), toy_encode(TEXTS), rtol=1e-3, atol=1e-4)
    assert [len(call.args[0]) for call in encode.mock_calls] == [2, 2, 1, 1]


def test_writers_share_the_cache(encode):
    titles = programme().title.tolist()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda start: embed(titles[start:], TOY)[-20:], [0, 0, 30, 60] * 3))
    assert all(np.array_equal(result, results[0]) for result in results)


def test_a_changed_model_folder_is_a_new_encoder(encode, tmp_path):
    (tmp_path / "model").mkdir()
    for weights in ("old", "newer"):
        (tmp_path / "model/weights").write_text(weights)
        embed(["a"], str(tmp_path / "model"))
        embed(["a"], str(tmp_path / "model"))
    assert encode.call_count == 2


def test_a_missing_model_gives_one_line_with_the_remedy(monkeypatch):
    monkeypatch.setattr(
        huggingface_hub, "hf_hub_download", Mock(side_effect=LocalEntryNotFoundError("no\nnet"))
    )
    with pytest.raises(
        RttpError, match=r"^Cannot load the encoder 'nobody/nothing' \(no\)\. Check .*model\.$"
    ):
        embed(["a"], "nobody/nothing")


@pytest.mark.parametrize(("arithmetic", "least"), [("float32", 0.99999), ("bfloat16", 0.999), ("int8", 0.98)])
def test_vectors_match_sentence_transformers_in_any_company(reference, monkeypatch, arithmetic, least):
    if arithmetic != "float32" and bert.quickest_arithmetic() not in (arithmetic, "bfloat16"):
        pytest.skip(f"this CPU has no {arithmetic} instructions")
    monkeypatch.setattr(bert, "quickest_arithmetic", lambda: arithmetic)
    model = encoders.load_model(DEFAULT_ENCODER)
    assert isinstance(model, bert.Bert)
    vectors = model(TEXTS)
    assert (vectors * reference.encode(TEXTS)).sum(axis=1).min() > least
    np.testing.assert_array_equal(model(programme().title.tolist() + TEXTS)[-len(TEXTS) :], vectors)


@pytest.mark.parametrize("pooling", ["mean", "cls", "max"])
def test_a_folder_keeps_its_own_pooling(reference, tmp_path, capfd, pooling):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(modules=[reference[0], type(reference[1])(384, pooling)], device="cpu")
    model.save(str(tmp_path), create_model_card=False)
    expected = model.encode(TEXTS)
    capfd.readouterr()
    errors = np.linalg.norm(embed(TEXTS, str(tmp_path)) - expected, axis=1)
    assert (errors < 0.2 * np.linalg.norm(expected, axis=1)).all()
    assert capfd.readouterr() == ("", "")


def test_a_downloaded_model_needs_no_network(monkeypatch):
    expected = encoders.load_model(DEFAULT_ENCODER)(["a"])
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", Mock(side_effect=AssertionError))
    np.testing.assert_array_equal(encoders.load_model(DEFAULT_ENCODER)(["a"]), expected)


def test_a_mirrors_bare_404_means_that_the_model_has_no_such_file(monkeypatch, tmp_path, tmp_url):
    download = partial(huggingface_hub.hf_hub_download, endpoint=tmp_url, cache_dir=tmp_path)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    assert encoders._file("some/encoder", "modules.json") is None


def test_a_warm_cache_loads_no_torch():
    embed(["warm"], DEFAULT_ENCODER)
    check = (
        "import sys, rttp_graph.topics.align; from rttp_graph.topics.embeddings import *;"
        "embed(['warm'], DEFAULT_ENCODER); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
