"""Which research topics are rising, which are fading, and how sure that is.

>>> import rttp_graph as rttp
>>> field = rttp.analyze(rttp.demo_corpus())
>>> field.topics.head()
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rttp_graph.errors import InputError, RttpError

if TYPE_CHECKING:
    from rttp_graph.api import Field, analyze, load, query, run
    from rttp_graph.sources.demo import demo_corpus

__all__ = ["Field", "InputError", "RttpError", "analyze", "demo_corpus", "load", "query", "run"]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that the command line starts without pandas."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{'sources.demo' if name == 'demo_corpus' else 'api'}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
