"""The command line. Each command is the `command` of the module with its name, imported only when it is run."""

import importlib
import os
from typing import Any

import click

from lexiplug.cli.shared.failures import plain_failures
from lexiplug.cli.shared.output import tolerate_any_character
from lexiplug.plugging.registry import choices

COMMANDS = ("search", "explain", "index", "eval", "tune", "plugins", "new", "check")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(f"unknown command {cmd_name!r}; {choices(cmd_name, COMMANDS)}")
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        tolerate_any_character()
        if os.environ.get("NO_COLOR"):
            ctx.color = False
        with plain_failures():
            return super().invoke(ctx)


@click.group(
    "lexiplug", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="lexiplug", message="lexiplug %(version)s")
def main() -> None:
    """Search, explain, evaluate and tune lexical ranking, with every formula a plugin."""
