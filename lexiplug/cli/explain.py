"""`lexiplug explain`."""

import math
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click
from rich.cells import cell_len

from lexiplug.cli.shared.output import line_width, print_json, printable
from lexiplug.cli.shared.searching import prepare_search, search_options
from lexiplug.cli.shared.sources import source_argument
from lexiplug.scoring.explanation import Explanation

_EIGHTHS = " ▏▎▍▌▋▊▉"
_GLUE = "\N{NO-BREAK SPACE}"
_LONGEST_LABEL = 32
_NARROWEST_DETAILS = 24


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
        click.echo("\n".join(_drawn(explanation, line_width())))


def _drawn(root: Explanation, width: int) -> Iterator[str]:
    """A row for each node. Details that need more lines get the tree's trunks beside them."""
    rows = list(_tree(root))
    tree_width = max(cell_len(branch + _label(node)) for branch, _, node in rows)
    score_width = max(len(f"{node.score:.4f}") for node in root.walk())
    longest, bar_width = max(abs(node.score) for node in root.walk()), width // 8
    left = tree_width + score_width + bar_width + 13  # The share and the gaps.
    yield _dim(f"{'':{tree_width}}  {'score':>{score_width}}  {'share':>5}")
    for branch, trunk, node in rows:
        label = _label(node) + " " * (tree_width - cell_len(branch + _label(node)))
        share = f"{node.score / root.score + 0.0:.0%}" if root.score else ""
        bar = _bar(bar_width * abs(node.score) / longest) if 0 < longest < math.inf else ""
        first, *more = _detail_lines(node, max(width - left, _NARROWEST_DETAILS))
        cells = (
            _dim(branch) + click.style(f"{label}  {node.score:{score_width}.4f}", bold=bool(node.parts)),
            _dim(f"{share:>5}"),
            click.style(bar.ljust(bar_width), "red" if node.score < 0 else "blue" if node.parts else "green"),
            _dim(first),
        )
        yield "  ".join(cells)
        yield from (_dim((trunk + "│" * bool(node.parts)).ljust(left) + line) for line in more)


def _tree(node: Explanation, branch: str = "", trunk: str = "") -> Iterator[tuple[str, str, Explanation]]:
    """Each node, with the lines that lead to it and those that pass below it."""
    yield branch, trunk, node
    for place, part in enumerate(node.parts, 1):
        last = place == len(node.parts)
        yield from _tree(part, trunk + ("└─ " if last else "├─ "), trunk + ("   " if last else "│  "))


def _dim(text: str) -> str:
    return click.style(text, dim=True)


def _label(node: Explanation) -> str:
    label = printable(node.label)
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"


def _detail_lines(node: Explanation, width: int) -> list[str]:
    details = {key: value for key, value in node.details.items() if key != "share"}
    text = printable(details["reason"] if details.keys() == {"reason"} else _pairs(details))
    return [line.replace(_GLUE, " ") for line in textwrap.wrap(text, width, break_on_hyphens=False)] or [""]


def _bar(cells: float) -> str:
    whole, eighths = divmod(round(8 * cells), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip()


def _pairs(details: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}{_GLUE}{_shown(value)}" for key, value in details.items() if value not in (None, {}, []))


def _shown(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"({_pairs(value)})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return f"{value:.4g}" if isinstance(value, float) else str(value).lower() if isinstance(value, bool) else str(value)
