"""Start, find and stop the private server of one home."""

import json
import os
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
from filelock import FileLock

from rttp_graph.errors import RttpError
from rttp_graph.graph.address import Address
from rttp_graph.graph.local.configuration import GUIDE_FOLDER, jvm_options, neo4j_conf
from rttp_graph.paths import home_dir

START_SECONDS = 300  # recovery after a crash in a large load is the slow case
STOP_SECONDS = 60
START_ATTEMPTS = 3
ENTRY_POINT = "org.neo4j.server.CommunityEntryPoint"


class LocalServer:
    def __init__(self, home: Path | None = None) -> None:
        self.folder = (home or home_dir()) / "neo4j"
        self.password_file = self.folder / "password"
        self.log = self.folder / "console.log"
        self._ports_file = self.folder / "ports.json"
        self._arguments = self.folder / "server.args"

    def process(self) -> psutil.Process | None:
        """Found by its command line: a recorded pid could by now be another program's."""
        for process in psutil.process_iter(["name"]):
            with suppress(psutil.Error):
                if "java" in (process.info["name"] or "") and f"@{self._arguments}" in process.cmdline():
                    return process
        return None

    def address(self) -> Address | None:
        """None unless the server is running."""
        if self.process() is None:
            return None
        bolt, http = json.loads(self._ports_file.read_text())
        password = self.password_file.read_text()
        return Address(
            f"bolt://127.0.0.1:{bolt}", "neo4j", password, "neo4j", f"http://localhost:{http}/browser/"
        )

    def start(self) -> Address:
        """Returns once the server answers; does nothing if it already does."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock"):
            for _ in range(START_ATTEMPTS):
                process = self.process()
                launched = process is None
                if self._wait_until_ready(process or self._launch()) and (address := self.address()):
                    return address
                # Worth another try only if an old server was on its way down, or a port was just taken.
                if launched and "already in use" not in self.log.read_text(errors="replace"):
                    break
        raise RttpError(f"Neo4j did not start. Check free memory and disk space; the cause is in {self.log}.")

    def stop(self, patience: float = STOP_SECONDS) -> bool:
        """Whether there was a server. It is killed after `patience` seconds, which loses no commit."""
        process = self.process()
        if process is None:
            return False
        with suppress(psutil.NoSuchProcess):
            process.terminate()
            deadline = time.monotonic() + patience
            while _is_alive(process):
                if time.monotonic() > deadline:
                    process.kill()
                time.sleep(0.05)
        return True

    def _launch(self) -> psutil.Process:
        from rttp_graph.graph.guide import write_guide
        from rttp_graph.graph.local import programs
        from rttp_graph.storage import write_bytes

        java, jars = programs.find_java(), programs.fetch_jars()
        browser_jar = next(jar for jar in jars if "neo4j-browser" in jar.name)
        web = self.folder / "web"
        programs.unpack_browser(browser_jar, web)
        write_guide(web / GUIDE_FOLDER)
        classpath = os.pathsep.join(str(path) for path in (web, *jars) if path != browser_jar)
        last_ports = json.loads(self._ports_file.read_text()) if self._ports_file.exists() else [0, 0]
        ports = _free_ports(last_ports)
        write_bytes(self._ports_file, json.dumps(ports).encode())
        write_bytes(self.folder / "conf/neo4j.conf", neo4j_conf(*ports).encode())
        (self.folder / "import").mkdir(exist_ok=True)
        if not self.password_file.exists():
            self._set_password(java, classpath)
        entry = [ENTRY_POINT, "--console-mode"]
        places = [f"--home-dir={self.folder}", f"--config-dir={self.folder / 'conf'}"]
        _write_arguments(self._arguments, [*jvm_options(), "-cp", classpath, *entry, *places])
        with self.log.open("wb") as log:
            return psutil.Popen(
                [java, f"@{self._arguments}"],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def _set_password(self, java: Path, classpath: str) -> None:
        """The password travels in an argument file, since any local user can read a command line."""
        if (self.folder / "data/databases").exists():
            raise RttpError(f"{self.password_file} is missing, and the stored graph needs it. Put it back.")
        password = secrets.token_hex(16)
        arguments, pending = self.folder / "admin.args", self.folder / "password.new"
        tool = ["org.neo4j.cli.AdminTool", "dbms", "set-initial-password", password]
        _write_arguments(arguments, ["-XX:TieredStopAtLevel=1", "-cp", classpath, *tool])
        places = {"NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(self.folder / "conf")}
        result = subprocess.run([java, f"@{arguments}"], env=os.environ | places, capture_output=True)
        arguments.unlink()
        if result.returncode:
            self.log.write_bytes(result.stdout + result.stderr)
            raise RttpError(f"Could not set Neo4j's first password. The cause is in {self.log}.")
        pending.touch(mode=0o600)
        pending.write_text(password)
        pending.replace(self.password_file)

    def _wait_until_ready(self, process: psutil.Process) -> bool:
        deadline = time.monotonic() + START_SECONDS
        while _is_alive(process) and time.monotonic() < deadline:
            log = self.log.read_bytes()
            if b"INFO  Started." in log and b"shutdown initiated" not in log:
                return True
            time.sleep(0.05)
        return False


def _is_alive(process: psutil.Process) -> bool:
    try:
        # A killed Java reads as a zombie while its other threads still hold the store's lock.
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.NoSuchProcess:
        return False


def _free_ports(preferred: list[int]) -> list[int]:
    """The last ports if they are free, so that bookmarks keep working."""
    ports = []
    with ExitStack() as held:
        for port in preferred:
            try:
                listener = socket.create_server(("127.0.0.1", port))
            except OSError:
                listener = socket.create_server(("127.0.0.1", 0))
            ports.append(held.enter_context(listener).getsockname()[1])
    return ports


def _write_arguments(path: Path, arguments: list[str]) -> None:
    path.touch(mode=0o600)
    path.write_text("\n".join(json.dumps(argument, ensure_ascii=False) for argument in arguments))
