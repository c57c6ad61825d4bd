"""The private server's settings. A hand-written neo4j.conf has none of the distribution's safe defaults."""

import os

from rttp_graph.graph.guide import login_commands

GUIDE_FOLDER = "browser/rttp"


def neo4j_conf(bolt_port: int, http_port: int) -> str:
    sockets = f"ws://localhost:{bolt_port} ws://127.0.0.1:{bolt_port}"
    settings = {
        "server.default_listen_address": "127.0.0.1",
        "server.bolt.enabled": "true",
        "server.bolt.listen_address": f"127.0.0.1:{bolt_port}",
        "server.bolt.advertised_address": f"localhost:{bolt_port}",
        "server.http.enabled": "true",
        "server.http.listen_address": f"127.0.0.1:{http_port}",
        "server.http.advertised_address": f"localhost:{http_port}",
        "dbms.security.auth_enabled": "true",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        # Without these, LOAD CSV reads any file that the user can.
        "server.directories.import": "import",
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.size": "16M",
        "db.tx_log.rotation.retention_policy": "keep_none",
        "db.checkpoint.interval.time": "1m",
        "server.memory.pagecache.size": os.environ.get("RTTP_NEO4J_PAGE_CACHE", "1g"),
        "browser.post_connect_cmd": login_commands(f"http://localhost:{http_port}/{GUIDE_FOLDER}"),
        # Browser loads fonts and trackers from outside hosts even with telemetry off.
        "dbms.security.http_static_content_security_policy_header": (
            f"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; connect-src 'self' {sockets}; "
            "frame-ancestors 'none'"
        ),
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    }
    return "".join(f"{name}={value}\n" for name, value in settings.items())


def jvm_options() -> list[str]:
    opened = ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
    return [
        f"-Xmx{os.environ.get('RTTP_NEO4J_HEAP', '2500m')}",
        "-XX:+UseParallelGC",  # bulk loads are 10-30% faster than with the default collector
        "-XX:NewRatio=3",  # a transaction's state lives long, so it needs room in the old generation
        "-XX:FreqInlineSize=100",  # with the next, halves the time spent compiling, for code as fast
        "-XX:InlineSmallCode=1000",
        "-XX:+IgnoreUnrecognizedVMOptions",  # the next is Linux's alone
        "-XX:+UseTransparentHugePages",  # a tenth faster at bulk loads
        "-XX:+ExitOnOutOfMemoryError",
        "-Dfile.encoding=UTF-8",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in opened),
    ]
