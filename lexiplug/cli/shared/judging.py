"""What `eval` and `tune` have in common: COLLECTION, and how hits are judged."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click
from rich.console import Console
from rich.table import Table

from lexiplug.cli.shared import options
from lexiplug.cli.shared.sources import Reading, reading_options
from lexiplug.engine.queries import Repeats
from lexiplug.engine.searcher import Searcher
from lexiplug.errors import DataError, UsageError
from lexiplug.evaluation.files import read_judgments
from lexiplug.evaluation.judgments import Judgments
from lexiplug.index.index import Index

_INPUT = click.Path(readable=False, path_type=Path)

collection_argument = click.argument("collection", type=_INPUT)

judging_options = options.together(
    click.option("--split", metavar="NAME", help="Which of the folder's qrels/NAME.tsv to use.  [default: test]"),
    click.option("--qrels", type=_INPUT, metavar="FILE", help="Judgments from this file: BEIR's, TREC's, CSV or JSON."),
    click.option("--queries", type=_INPUT, metavar="FILE", help="The texts of the queries, by id."),
    click.option("--drop-self-hits", is_flag=True, help="Leave out a hit that has the query's own id and text."),
    click.option(
        "--ties",
        type=click.Choice(["id", "trec"]),
        default="id",
        show_default=True,
        help="Order tied hits as users see them, or as trec_eval does.",
    ),
    options.with_option,
    options.repeats_option,
    options.executor_option,
    options.json_option,
    reading_options,
)


class Judged(NamedTuple):
    engines: list[Searcher]
    judgments: Judgments


def prepare_judging(
    collection: Path,
    scorers: Sequence[str],
    split: str | None,
    qrels: Path | None,
    queries: Path | None,
    decorators: tuple[str, ...],
    repeats: Repeats,
    executor: str | None,
    **rest: Any,
) -> Judged:
    """An engine for each scorer, over one index. Specs and judgments are checked before a long file is read."""
    reading, saved = Reading(**rest), Index.is_saved(collection)
    if qrels and split:
        raise UsageError("--split and --qrels both name the judgments; give one")
    if not collection.exists():
        raise DataError(f"{collection} does not exist")
    if not qrels and not collection.is_dir():
        raise UsageError(f"{collection} is no BEIR folder, so name the judgments with --qrels and --queries")
    if qrels and not queries and (collection / "queries.jsonl").is_file():
        queries = collection / "queries.jsonl"
    index = reading.open_index(collection) if saved else Index(reading.new_analyzer)
    engines = [options.build_engine(index, scorer, decorators, repeats, executor) for scorer in scorers]
    judgments = read_judgments(qrels or collection, queries, split=split or "test", encoding=reading.encoding)
    if not saved:
        with reading.documents(collection) as documents:
            index.add(documents)
    return Judged(engines, judgments)


def check_output(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """A click callback: a path that cannot be written should fail before the work, not after it."""
    if path and not path.absolute().parent.is_dir():
        raise click.BadParameter(f"there is no folder {str(path.parent)!r}")
    return path


def print_whole(screen: Console, table: Table) -> None:
    """At its own width, for rich would cut figures short to fit the screen."""
    table.width = screen.measure(table, options=screen.options.update(width=1 << 20)).maximum
    screen.print(table, crop=False)
