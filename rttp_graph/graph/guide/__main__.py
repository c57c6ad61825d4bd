"""Write the guide for a Neo4j of your own, and serve it if asked."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from rttp_graph.graph.guide import login_commands, write_guide


class CrossOriginHandler(SimpleHTTPRequestHandler):
    """Browser fetches the guide from another port. The files hold no data, so any page may read them."""

    def end_headers(self) -> None:
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Allow-Headers", "*")
        super().end_headers()

    def do_OPTIONS(self) -> None:
        self.send_response(204)
        self.end_headers()


def main(
    folder: Annotated[Path | None, typer.Argument(help="Write the files here, and serve nothing.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8001,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
) -> None:
    """Serve Neo4j Browser's guide and style, or write them to a folder."""
    if folder:
        write_guide(folder)
        return
    with TemporaryDirectory() as served:
        write_guide(Path(served))
        try:
            server = ThreadingHTTPServer((host, port), partial(CrossOriginHandler, directory=served))
        except OSError as error:
            raise typer.BadParameter(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
        commands = login_commands(f"http://localhost:{server.server_port}").split("; ")
        print("Run these in Neo4j Browser:", *commands, sep="\n:", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    typer.run(main)
