"""What `search` and `explain` both take, and the engine and search options that it comes to."""

from pathlib import Path
from typing import Any

import click

from lexiplug.cli.shared import options
from lexiplug.cli.shared.output import warn
from lexiplug.cli.shared.sources import Reading, reading_options
from lexiplug.cli.shared.where import Condition, where_for
from lexiplug.engine.queries import Repeats
from lexiplug.engine.searcher import Searcher
from lexiplug.errors import UsageError
from lexiplug.index.index import Index

search_options = options.together(
    click.option("-k", type=click.IntRange(0), metavar="N", default=10, show_default=True, help="How many hits."),
    click.option("--offset", type=click.IntRange(0), metavar="N", default=0, help="How many hits to skip."),
    click.option("--min-score", type=float, metavar="X", help="Leave out hits that score less."),
    click.option(
        "--where",
        metavar="K=V",
        multiple=True,
        help="A condition on metadata: lang=en, 'lang=[en,fr]', 'lang!=en' or 'year>=2020'. All must hold.",
    ),
    click.option("--require", metavar="WORD", multiple=True, help="A word that every hit holds."),
    click.option("--exclude", metavar="WORD", multiple=True, help="A word that no hit holds."),
    click.option("--phrase", "phrases", metavar="WORDS", multiple=True, help="Words that every hit holds in a row."),
    options.scorer_option,
    options.with_option,
    options.repeats_option,
    options.executor_option,
    options.json_option,
    reading_options,
)
_PASSED_ON = ("k", "offset", "min_score", "require", "exclude", "phrases")


def prepare_search(
    source: Path,
    scorer: str,
    decorators: tuple[str, ...],
    repeats: Repeats,
    executor: str | None,
    where: tuple[str, ...],
    **rest: Any,
) -> tuple[Searcher, dict[str, Any]]:
    """The engine and the arguments for its `search`. Specs are checked before a long file is read."""
    arguments = {name: rest.pop(name) for name in _PASSED_ON}
    reading, conditions, saved = Reading(**rest), [*map(Condition.parse, where)], Index.is_saved(source)
    if saved and reading != Reading(reading.analyzer):
        raise UsageError(f"{source} is a saved index, so it has no columns, format or encoding to name")
    index = reading.open_index(source) if saved else Index(reading.new_analyzer)
    engine = options.build_engine(index, scorer, decorators, repeats, executor)
    if not saved:
        with reading.documents(source) as documents:
            index.add(documents)
    if not len(index):
        warn(f"{source} holds no documents")
    return engine, arguments | {"where": where_for(conditions, index.snapshot())}
