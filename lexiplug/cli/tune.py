"""`lexiplug tune`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from rich.table import Column, Table

from lexiplug.cli.shared.judging import check_output, collection_argument, judging_options, prepare_judging, print_whole
from lexiplug.cli.shared.options import scorer_option
from lexiplug.cli.shared.output import console, note, print_json, styled
from lexiplug.cli.shared.progress import progress_bar
from lexiplug.evaluation.metrics import Metric
from lexiplug.evaluation.runs import Ties
from lexiplug.tuning.heat import HeatMap, heat_maps
from lexiplug.tuning.report import html_report
from lexiplug.tuning.result import Tuning
from lexiplug.tuning.validation import tune


def _read_grid(context: click.Context, option: click.Parameter, axes: Sequence[str]) -> dict[str, list[str]]:
    grid: dict[str, list[str]] = {}
    for axis in axes:
        name, _, values = map(str.strip, axis.partition("="))
        if not name or not values or name in grid:
            raise click.BadParameter(f"name each parameter once, with its values, as in k1=0.9,1.2; got {axis!r}")
        grid[name] = [value.strip() for value in values.strip("[]").split(",")]
    return grid


@click.command("tune", short_help="Search a scorer's parameters, and test the gain.")
@collection_argument
@scorer_option
@click.option("--metric", metavar="NAME@K", default="ndcg@10", show_default=True, help="What to maximise.")
@click.option(
    "--grid",
    metavar="NAME=A,B",
    multiple=True,
    callback=_read_grid,
    help="Values to try for a parameter, in place of its declared ones; repeatable.",
)
@click.option("--tuner", metavar="SPEC", help="The search.  [default: the installed one that fits the scorer best]")
@click.option("--folds", type=click.IntRange(2), default=5, show_default=True, help="For cross-validation.")
@click.option(
    "--report",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=check_output,
    metavar="FILE",
    help="Write heat maps, intervals and each query's change as one HTML page.",
)
@judging_options
def command(
    collection: Path,
    scorer: str,
    metric: str,
    grid: dict[str, list[str]],
    tuner: str | None,
    folds: int,
    report: Path | None,
    drop_self_hits: bool,
    ties: Ties,
    as_json: bool,
    **settings: Any,
) -> None:
    """Search the scorer's parameters on COLLECTION, and tell whether the gain holds on held-out queries.

    COLLECTION is as for `lexiplug eval`.
    """
    Metric.of(metric)
    (engine,), judgments = prepare_judging(collection, [scorer], **settings)
    with progress_bar("Tuning") as progress:
        tuning = tune(
            engine,
            judgments,
            metric,
            tuner=tuner,
            grid=grid,
            folds=folds,
            drop_self_hits=drop_self_hits,
            ties=ties,
            progress=progress,
        )
    if as_json:
        print_json(_as_json(tuning))
    else:
        _draw(tuning)
    if report:
        report.write_text(html_report(tuning), "utf-8", "backslashreplace")
        note(f"Wrote {report}")


def _as_json(tuning: Tuning) -> dict[str, Any]:
    plain = ("verdict", "no_signal", "tuner", "metric", "untuned", "cross_validated", "in_sample", "tied")
    return {
        "scorer": tuning.spec(),
        "best": tuning.spec(tuning.scorer),
        **{name: getattr(tuning, name) for name in plain},
        **tuning.findings,
        "gain": tuning.gain.as_dict(),
        "grid": {tuning.spec(point): score for point, score in tuning.grid.items()},
    }


def _draw(tuning: Tuning) -> None:
    screen = console()
    screen.print(styled(tuning.about, "dim"))
    for heat in heat_maps(tuning, sliced=False):
        screen.print("\n", styled(f"{tuning.metric} in sample, by {heat.title}", "bold"), sep="")
        print_whole(screen, _heat_table(heat))
    screen.print()
    for label, score, remark in tuning.summary:
        screen.print(styled(f"{label:<16}") + styled(f"{score:.4f}  ", "bold") + styled(remark, "dim"), soft_wrap=True)
    verdict, *effects = tuning.conclusions
    screen.print("\n", styled(verdict, "bold green" if tuning.verdict == "gain" else "bold yellow"), sep="")
    for sentence in effects:
        screen.print(styled(sentence))
    screen.print("\n", styled(f"--scorer {shlex.quote(tuning.spec())}", "bold cyan"), sep="", soft_wrap=True)


def _heat_table(heat: HeatMap) -> Table:
    """A star marks the best, for a terminal without colour."""
    labels = [f" {heat.column_axis}={label}" if heat.column_axis else "" for label in heat.columns]
    columns = (Column(styled(label), no_wrap=True) for label in ["", *labels])
    table = Table(*columns, box=None, padding=0, show_header=bool(heat.column_axis))
    for label, cells in heat.rows.items():
        shaded = (styled(f" {c.score:.4f}{'*' if c.best else ' '}", f"{c.ink} on {c.background}") for c in cells)
        table.add_row(styled(f"{heat.row_axis}={label} ", "bold"), *shaded)
    return table
