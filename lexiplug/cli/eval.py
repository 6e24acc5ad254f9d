"""`lexiplug eval`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click
from rich.table import Column, Table
from rich.text import Text

from lexiplug.cli.shared.judging import check_output, collection_argument, judging_options, prepare_judging, print_whole
from lexiplug.cli.shared.output import console, counted, note, print_json, styled
from lexiplug.cli.shared.progress import progress_bar
from lexiplug.engine.engine import DEFAULT_SCORER
from lexiplug.evaluation.comparison import Difference, compare
from lexiplug.evaluation.evaluator import Evaluation, Evaluator
from lexiplug.evaluation.judgments import Judgments
from lexiplug.evaluation.metrics import DEFAULT_METRICS, Metric
from lexiplug.evaluation.runs import Ties

_RUN_DEPTH = 1000
_LONGEST_QUERY = 56


class _Row(NamedTuple):
    scorer: str
    evaluation: Evaluation
    difference: Difference | None


@click.command("eval", short_help="Measure scorers against relevance judgments.")
@collection_argument
@click.option("--scorer", "scorers", metavar="SPEC", multiple=True, help="Repeat it to compare.  [default: bm25]")
@click.option(
    "--metric",
    "metrics",
    metavar="NAME@K",
    multiple=True,
    help="ndcg, map, mrr, precision, recall or f1; repeatable. The first compares scorers.  [default: all at 10]",
)
@click.option(
    "--changes", type=click.IntRange(0), default=3, show_default=True, help="How many queries won and lost to list."
)
@click.option(
    "--runs",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    callback=check_output,
    metavar="FOLDER",
    help=f"Write a TREC run file for each scorer, {_RUN_DEPTH:,} hits deep.",
)
@click.option("--anserini", is_flag=True, help="Round the scores in run files as Anserini does.")
@judging_options
def command(
    collection: Path,
    scorers: Sequence[str],
    metrics: Sequence[str],
    changes: int,
    runs: Path | None,
    anserini: bool,
    drop_self_hits: bool,
    ties: Ties,
    as_json: bool,
    **settings: Any,
) -> None:
    """Search every judged query of COLLECTION and measure the hits. Each further scorer is compared with the first.

    COLLECTION is a folder in BEIR's layout: corpus.jsonl, queries.jsonl and qrels/test.tsv. With --qrels, it is
    anything that `lexiplug search` takes.
    """
    if anserini and not runs:
        raise click.UsageError("--anserini is about run files, so it needs --runs")
    scorers, metrics = scorers or [DEFAULT_SCORER], [str(Metric.of(metric)) for metric in metrics or DEFAULT_METRICS]
    engines, judgments = prepare_judging(collection, scorers, **settings)
    evaluator = Evaluator(engines[0], judgments, metrics, drop_self_hits=drop_self_hits, ties=ties)
    rows: list[_Row] = []
    with progress_bar("Searching") as progress:
        for scorer, engine in zip(scorers, engines, strict=True):
            evaluation = evaluator.evaluate(engine, _RUN_DEPTH if runs else None)
            rows.append(_Row(scorer, evaluation, compare(rows[0].evaluation, evaluation) if rows else None))
            progress(len(rows), len(scorers))
    if as_json:
        for row in rows:
            print_json(_as_json(row, metrics[0]))
    else:
        _draw(rows, judgments, metrics[0], changes)
    if runs:
        _write_runs(rows, runs, anserini)


def _as_json(row: _Row, metric: str) -> dict[str, Any]:
    found = {"scorer": row.scorer, "queries": len(row.evaluation.run), **row.evaluation.means}
    return found | ({"difference": {"metric": metric, **row.difference.as_dict()}} if row.difference else {})


def _draw(rows: Sequence[_Row], judgments: Judgments, metric: str, changes: int) -> None:
    note(counted(len(judgments), "judged query", "judged queries"))
    columns = (Column(name, justify="right", no_wrap=True) for name in rows[0].evaluation.means)
    table = Table(Column("scorer", overflow="fold"), *columns, box=None, pad_edge=False, collapse_padding=True)
    for row in rows:
        table.add_row(styled(row.scorer, "cyan"), *(f"{mean:.4f}" for mean in row.evaluation.means.values()))
    screen = console()
    print_whole(screen, table)
    for scorer, _, difference in rows:
        if difference is not None:
            screen.print()
            screen.print(styled(scorer, "cyan") + styled(f" against {rows[0].scorer}: ") + _verdict(difference))
            counts = f"{len(difference.won):,} won, {len(difference.lost):,} lost, {difference.unchanged:,} unchanged"
            screen.print(f"  {metric} {difference.described}; {counts}", soft_wrap=True)
            for query in (*difference.won[:changes], *reversed(difference.lost[:changes])):
                change, text = difference.per_query[query], str(judgments.queries[query])
                shown = text[:_LONGEST_QUERY] + "…" * (len(text) > _LONGEST_QUERY)
                lead = styled(f"  {change:+.4f}  ", "green" if change > 0 else "red")
                screen.print(
                    lead + styled("" if query == text else f"{query}  ", "dim") + styled(shown), soft_wrap=True
                )


def _verdict(difference: Difference) -> Text:
    if difference.better:
        return styled("better", "bold green")
    return styled("worse", "bold red") if difference.worse else styled("no clear difference", "bold")


def _write_runs(rows: Sequence[_Row], folder: Path, anserini: bool) -> None:
    """Numbered, since two specs may differ only in what a file's name cannot hold."""
    folder.mkdir(exist_ok=True)
    for number, row in enumerate(rows, 1):
        tag = re.sub(r"[^\w.=-]+", "_", row.scorer, flags=re.ASCII)[:100]
        row.evaluation.write_run(path := folder / f"{number}-{tag}.run", tag, anserini=anserini)
        note(f"Wrote {path}")
