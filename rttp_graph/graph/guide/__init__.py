"""The guide and the style that Neo4j Browser loads at login."""

from pathlib import Path

HERE = Path(__file__).parent


def write_guide(folder: Path) -> None:
    """Write guide.html, with the shipped queries in it, and style.grass."""
    import jinja2

    from rttp_graph.graph.library import read_query

    template = jinja2.Template((HERE / "guide.html.jinja").read_text(encoding="utf-8"), autoescape=True)
    folder.mkdir(parents=True, exist_ok=True)
    # Browser's server names no character set, so the guide keeps to ASCII.
    (folder / "guide.html").write_text(template.render(read_query=read_query), "ascii", "xmlcharrefreplace")
    (folder / "style.grass").write_bytes((HERE / "style.grass").read_bytes())


def login_commands(folder_url: str) -> str:
    """The value of `browser.post_connect_cmd`, for the address at which the folder is served."""
    # Left on, Browser adds every citation link between the topics of a picture, which buries it.
    return f"config autoComplete: false; style {folder_url}/style.grass; play {folder_url}/guide.html"
