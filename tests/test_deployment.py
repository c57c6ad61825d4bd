"""The wheel and the compose file."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from rttp_graph.graph.guide import login_commands
from rttp_graph.graph.local.programs import MANIFEST
from tests.pipeline.small import results, save, small_tables

ROOT = Path(__file__).resolve().parents[1]


def test_the_wheel_runs_the_whole_job_outside_the_checkout(graph, domain, tmp_path):
    uv = shutil.which("uv", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    if uv is None:
        pytest.skip("uv builds the wheel; bin/setup installs it")
    site = tmp_path / "site"
    subprocess.run([uv, "build", "--quiet", "--out-dir", tmp_path, ROOT], check=True)
    wheel = next(tmp_path.glob("*.whl"))
    subprocess.run(
        [uv, "pip", "install", "--python", sys.executable, "--no-deps", "--target", site, wheel], check=True
    )
    script = (
        "import dagster_project.definitions as d, rttp_graph.graph.statements as s, rttp_graph.cli as cli\n"
        f"assert d.__file__.startswith({str(site)!r}) and s.CYPHER_DIR.is_relative_to({str(site)!r})\n"
        "cli.main()"
    )
    arguments = ["run", save(tmp_path / "in", *small_tables()), "--domain", domain, "--model", "ewma"]
    environment = os.environ | {"PYTHONPATH": str(site)}
    subprocess.run([sys.executable, "-c", script, *arguments], cwd=tmp_path, env=environment, check=True)
    assert results(graph, domain)["Forecast"]
    for package in ("rttp_graph", "dagster_project"):
        data = [path for path in (ROOT / package).rglob("*.*") if "__pycache__" not in path.parts]
        assert all((site / path.relative_to(ROOT)).exists() for path in data)


def test_the_compose_file_is_private_pinned_and_serves_the_same_guide():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    assert all(
        port.startswith("127.0.0.1:") for service in services.values() for port in service.get("ports", [])
    )
    assert all("healthcheck" in service for service in services.values())
    version = services["neo4j"]["image"].removeprefix("neo4j:").removesuffix("-community")
    assert f"/neo4j-{version}.jar" in MANIFEST.read_text()
    settings = services["neo4j"]["environment"]
    assert "${NEO4J_PASSWORD:?" in settings["NEO4J_AUTH"]
    assert settings["NEO4J_browser_post__connect__cmd"] == login_commands("http://localhost:8001")
