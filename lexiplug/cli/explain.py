"""`lexiplug explain`."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click
from rich.table import Table
from rich.text import Text

from lexiplug.cli.shared.output import console, print_json, styled
from lexiplug.cli.shared.searching import prepare_search, search_options
from lexiplug.cli.shared.sources import source_argument
from lexiplug.scoring.explanation import Explanation

_BAR_CELLS = 16
_EIGHTHS = " ▏▎▍▌▋▊▉"
_WIDE = 100
"""The narrowest terminal that has room for a whole bar."""


@click.command("explain", short_help="Break a document's score into its parts.")
@source_argument
@click.argument("query")
@click.argument("doc_id")
@search_options
def command(source: Path, query: str, doc_id: str, as_json: bool, **settings: Any) -> None:
    """Show how the document DOC_ID of SOURCE comes by its score for QUERY.

    It takes the options of search, and the top of the tree is the score that search gives with them.
    """
    engine, arguments = prepare_search(source, **settings)
    explanation = engine.explain(doc_id, query, **arguments)
    if as_json:
        print_json({"id": doc_id, **explanation.to_dict()})
    else:
        screen = console()
        screen.print(_table(explanation, _BAR_CELLS if screen.width >= _WIDE else _BAR_CELLS // 2))


def _table(root: Explanation, bar_cells: int) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("part", no_wrap=True, max_width=40)
    table.add_column("score", justify="right", no_wrap=True)
    table.add_column("share", justify="right", no_wrap=True)
    table.add_column("", no_wrap=True)
    table.add_column("details", overflow="fold")
    longest = max(abs(node.score) for node in root.walk())
    for branches, node in _tree(root):
        style = "dim" if not node.matched else "bold" if node.parts else ""
        bar = _bar(bar_cells * abs(node.score) / longest) if 0 < longest < math.inf else ""
        table.add_row(
            Text.assemble((branches, "dim"), styled(node.label, style)),
            styled(f"{node.score:.4f}", style),
            styled(f"{node.score / root.score + 0.0:.0%}" if root.score else "", "dim"),
            styled(bar, "red" if node.score < 0 else "blue" if node.parts else "green"),
            styled(_pairs({key: value for key, value in node.details.items() if key != "share"}), "dim"),
        )
    return table


def _tree(node: Explanation, branch: str = "", trunk: str = "") -> Iterator[tuple[str, Explanation]]:
    """Each node, with the lines that lead to it."""
    yield branch, node
    for place, part in enumerate(node.parts, 1):
        last = place == len(node.parts)
        yield from _tree(part, trunk + ("└─ " if last else "├─ "), trunk + ("   " if last else "│  "))


def _bar(cells: float) -> str:
    whole, eighths = divmod(round(8 * cells), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip()


def _pairs(details: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} {_shown(value)}" for key, value in details.items() if value not in (None, {}, []))


def _shown(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"({_pairs(value)})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return f"{value:.4g}" if isinstance(value, float) else str(value).lower() if isinstance(value, bool) else str(value)
