"""Commands that look after a project."""

from typer import Typer

commands = Typer()
