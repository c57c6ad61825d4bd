"""Fetch Neo4j's jars, pinned by checksum, and find a Java to run them."""

import hashlib
import os
import re
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from filelock import FileLock
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_exponential

from rttp_graph.errors import RttpError, TransientError
from rttp_graph.paths import download_dir
from rttp_graph.progress import track

# The runtime classpath of org.neo4j:neo4j and org.neo4j.client:neo4j-browser, in Maven's order.
MANIFEST = Path(__file__).with_name("neo4j.sha256")
MIN_JAVA = 17
PARALLEL_DOWNLOADS = 6


def fetch_jars(manifest: Path = MANIFEST) -> list[Path]:
    """Every jar is checked at each start, so a damaged or half-written one is fetched again."""
    folder = download_dir() / "jars"
    folder.mkdir(parents=True, exist_ok=True)
    pins = [line.split() for line in manifest.read_text().splitlines()]
    jars = [folder / artifact.replace("/", "_") for _, artifact in pins]
    with FileLock(folder / ".lock"):
        pinned = [(jar, checksum, artifact) for jar, (checksum, artifact) in zip(jars, pins, strict=True)]
        wanted = [pin for pin in pinned if _checksum(pin[0]) != pin[1]]
        if wanted:
            _download(wanted)
    return jars


def _checksum(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None


def _download(wanted: list[tuple[Path, str, str]]) -> None:
    import jgo

    repository = os.environ.get("RTTP_MAVEN_MIRROR") or jgo.MAVEN_CENTRAL_URL
    client = httpx.Client(base_url=repository, follow_redirects=True, timeout=60)
    with client, ThreadPoolExecutor(PARALLEL_DOWNLOADS) as pool:
        downloads = [pool.submit(_download_jar, client, *jar) for jar in wanted]
        try:
            for download in track(downloads, "Downloading Neo4j"):
                download.result()
        except httpx.HTTPError as error:
            refused = isinstance(error, httpx.HTTPStatusError) and f"HTTP {error.response.status_code}"
            raise TransientError(
                f"Could not download Neo4j ({refused or error}). Check the network and try again, "
                "or set RTTP_MAVEN_MIRROR, or NEO4J_URI for a server of your own."
            ) from None
        finally:
            pool.shutdown(cancel_futures=True)


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.is_server_error
    return isinstance(error, httpx.TransportError)


@retry(retry=retry_if_exception(_may_pass), stop=stop_after_attempt(3), wait=wait_exponential(), reraise=True)
def _download_jar(client: httpx.Client, jar: Path, checksum: str, artifact: str) -> None:
    content = client.get(artifact).raise_for_status().content
    if hashlib.sha256(content).hexdigest() != checksum:
        raise RttpError(
            f"{artifact} does not match its pinned checksum. Check your proxy or RTTP_MAVEN_MIRROR."
        )
    jar.write_bytes(content)


def unpack_browser(jar: Path, folder: Path) -> None:
    """The server serves the classpath folder named `browser`, and Browser's guide must lie inside it."""
    complete = folder / f"{jar.name}.unpacked"
    if not complete.exists():
        with zipfile.ZipFile(jar) as archive:
            names = [name for name in archive.namelist() if not name.startswith("browser/preview/")]
            archive.extractall(folder, names)
        complete.touch()


def installed_java() -> Path | None:
    """The first Java that is new enough, in JAVA_HOME or on the PATH."""
    home = os.environ.get("JAVA_HOME")
    for java in filter(None, [home and shutil.which("java", path=Path(home, "bin")), shutil.which("java")]):
        banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
        version = re.search(r'version "(\d+)', banner)
        if version and int(version[1]) >= MIN_JAVA:
            return Path(java)
    return None


def find_java() -> Path:
    if java := installed_java():
        return java
    import cjdk

    try:
        return (
            cjdk.java_home(vendor="temurin-jre", version="21", cache_dir=download_dir() / "java") / "bin/java"
        )
    except (cjdk.CjdkError, OSError):
        raise RttpError(
            f"Neo4j needs Java {MIN_JAVA} or later, and none could be found or downloaded. Install one "
            "(`apt install default-jre-headless`, `brew install openjdk@21`), or set JAVA_HOME or NEO4J_URI."
        ) from None
