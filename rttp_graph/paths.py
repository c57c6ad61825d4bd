"""Where state and downloads live."""

import os
from pathlib import Path

import platformdirs


def home_dir() -> Path:
    """Holds the local server's data and all state; private to the user."""
    home = Path(os.environ.get("RTTP_HOME") or platformdirs.user_data_dir("rttp")).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def download_dir() -> Path:
    """Holds the server's programs, which all homes share."""
    return Path(os.environ.get("RTTP_CACHE") or platformdirs.user_cache_dir("rttp")).expanduser().resolve()
