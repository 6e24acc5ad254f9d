"""Options that several commands take, as decorators, and the engine that they describe."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from lexiplug.engine.engine import DEFAULT_SCORER, Engine
from lexiplug.engine.queries import Repeats
from lexiplug.engine.searcher import Searcher
from lexiplug.index.store import Store

_Command = TypeVar("_Command", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    """Several options as one decorator. Help lists them in this order."""

    def apply(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


scorer_option = click.option(
    "--scorer", metavar="SPEC", default=DEFAULT_SCORER, show_default=True, help="The formula: bm25:k1=0.9,b=0.4, say."
)
analyzer_option = click.option("--analyzer", metavar="SPEC", help="How text becomes terms.  [default: standard]")
with_option = click.option(
    "--with", "decorators", metavar="SPEC", multiple=True, help="Wrap the engine in a decorator; repeat to stack them."
)
repeats_option = click.option(
    "--repeats",
    type=click.Choice(["count", "once"]),
    default="count",
    show_default=True,
    help="How a term that the query repeats is counted.",
)
executor_option = click.option(
    "--executor", metavar="SPEC", help="What finds the top k; all give the same hits.  [default: the fastest]"
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
encoding_option = click.option(
    "--encoding", metavar="NAME", default="utf-8", show_default=True, help="The files' encoding: cp1252 or utf-16, say."
)


def build_engine(
    index: Store, scorer: str, decorators: Iterable[str] = (), repeats: Repeats = "count", executor: str | None = None
) -> Searcher:
    """The first decorator is the innermost."""
    engine: Searcher = Engine(index, scorer, repeats=repeats, executor=executor)
    for spec in decorators:
        engine = engine.wrap(spec)
    return engine
