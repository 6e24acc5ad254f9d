"""`lexiplug search`. It draws with click alone, because importing rich takes longer than the search."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from lexiplug.cli.shared.output import in_colour, line_width, note, print_json, printable
from lexiplug.cli.shared.searching import prepare_search, search_options
from lexiplug.cli.shared.sources import source_argument
from lexiplug.documents import BODY
from lexiplug.engine.hits import Hit, Hits
from lexiplug.engine.searcher import Searcher
from lexiplug.engine.snippets import Snippet

_LONGEST_TITLE = 200
# Stand-ins for the marks around a match, while lines are wrapped. `printable` lets neither through.
_OPEN, _CLOSE = "\x01", "\x02"


@click.command("search", short_help="Rank documents for a query.")
@source_argument
@click.argument("query")
@search_options
def command(source: Path, query: str, as_json: bool, **settings: Any) -> None:
    """Rank the documents of SOURCE for QUERY, which is plain words and never syntax.

    SOURCE is a saved index, a file of documents (JSON Lines, JSON, CSV, TSV) or a folder of text and Markdown files.
    """
    engine, arguments = prepare_search(source, **settings)
    hits = engine.search(query, **arguments)
    first = arguments["offset"] + 1
    if as_json:
        for rank, hit in enumerate(hits, first):
            print_json(_as_json(rank, hit))
    elif hits:
        for lines in _drawn(hits, first):
            click.echo(lines)
    else:
        note(_why_none(engine, query, arguments))


def _why_none(engine: Searcher, query: str, arguments: dict[str, Any]) -> str:
    if not engine.analyze(query):
        return "No hits: the analyzer keeps no word of the query."
    unfiltered = {name: value for name, value in arguments.items() if name != "where"}
    if arguments["where"] and engine.search(query, **unfiltered):
        return "No hits meet every --where. For one of several values, write --where 'KEY=[a,b]'."
    return "No hits."


def _title(hit: Hit) -> str:
    title = hit.document.fields.get("title", "")
    return title if isinstance(title, str) else " ".join(title)


def _as_json(rank: int, hit: Hit) -> dict[str, Any]:
    snippet = hit.snippet()
    passage = {"field": snippet.field, "text": snippet.text, "matches": snippet.matches}
    about = {"title": _title(hit), "snippet": passage, "metadata": hit.metadata}
    return {"id": hit.id, "score": hit.score, "rank": rank, **about}


def _drawn(hits: Hits, first: int) -> Iterator[str]:
    width = line_width()
    rank_width, score_width = len(str(first + len(hits) - 1)), max(len(f"{score:.4f}") for score in hits.scores)
    indent = " " * (rank_width + 2)
    for rank, hit in enumerate(hits, first):
        lead = f"{rank:>{rank_width}}  {hit.score:>{score_width}.4f}  "
        heading = click.style(lead[: len(indent)], dim=True) + click.style(lead[len(indent) :], "green")
        lines = [heading + click.style(printable(hit.id), "cyan")]
        title, snippet = _title(hit), hit.snippet()
        if title and snippet.field != "title":
            shown = _flowing(title[:_LONGEST_TITLE]) + "…" * (len(title) > _LONGEST_TITLE)
            lines += [click.style(line, bold=True) for line in _wrapped(shown, indent, width)]
        lines += map(_highlighted, _wrapped(_marked(snippet), indent, width))
        yield "\n" * (rank > first) + "\n".join(lines)


def _flowing(text: str) -> str:
    return printable(re.sub(r"\s+", " ", text))


def _marked(snippet: Snippet) -> str:
    label = "" if snippet.field in (BODY, "title") else f"{printable(snippet.field)}: "
    return label + "…" * (snippet.start > 0) + snippet.highlight(_OPEN, _CLOSE, _flowing) + "…" * snippet.cut_after


def _wrapped(text: str, indent: str, width: int) -> list[str]:
    return [indent + line for line in textwrap.wrap(text.strip(), max(20, width - len(indent)))]


def _highlighted(line: str) -> str:
    before, after = click.style(_OPEN, "yellow", bold=True).split(_OPEN) if in_colour() else ("**", "**")
    return line.replace(_OPEN, before).replace(_CLOSE, after)
