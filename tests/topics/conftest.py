import pytest

from rttp_graph.topics import encoders
from tests.topics.programmes import TOY, toy_encode


@pytest.fixture(scope="package", autouse=True)
def toy_encoder():
    """Makes `TOY` the name of an encoder. Every other name still loads a real model."""
    load = encoders.load_encoder
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(encoders, "load_encoder", lambda name: toy_encode if name == TOY else load(name))
        yield
