"""`lexiplug check`: the conformance kit, as a table."""

import itertools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import click

from lexiplug.cli.shared.failures import BAD_DATA
from lexiplug.cli.shared.output import counted, printable
from lexiplug.plugging.registry import default_registry

if TYPE_CHECKING:
    from lexiplug.conformance import Check, Outcome

_COLOURS = {"passed": "green", "failed": "red", "exempt": "yellow"}


@click.command("check")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--law", "laws", metavar="LAW", multiple=True, help="Test this law only; repeat for more.")
@click.option("--examples", metavar="N", type=click.IntRange(1), help="Generated cases for each law.  [default: 50]")
def command(names: Sequence[str], laws: Sequence[str], examples: int | None) -> None:
    """Test plugins against the laws of their hooks.

    NAME is a component (bm25), KIND/NAME (scorer/bm25) or a plugin (snowball), and gets a row for each law.
    With no NAME, everything that is installed gets a row. The exit status is 1 if a check fails.
    """
    try:
        from lexiplug import conformance
        from lexiplug.conformance.targets import faults
    except ModuleNotFoundError as error:
        raise click.ClickException(str(error)) from None

    checks = conformance.checks(*names, laws=laws, examples=examples)
    outcomes = _table(checks, by_law=bool(names))
    report = conformance.Report(outcomes, () if names else list(faults(default_registry())))
    for account in (*(outcome.message for outcome in report.failures), *report.faults):
        click.echo("\n" + "\n".join(map(printable, account.split("\n"))))
    seconds = sum(outcome.seconds for outcome in outcomes)
    click.secho(f"\n{report.summary} in {seconds:.1f} s", fg="green" if report else "red", bold=True)
    if not report:
        raise click.exceptions.Exit(BAD_DATA)


def _table(checks: Sequence["Check"], *, by_law: bool) -> list["Outcome"]:
    """Each row is printed as soon as its checks have run."""
    groups = itertools.groupby(checks, lambda check: (check.target.label, check.law.name if by_law else ""))
    rows = [(component, law, list(group)) for (component, law), group in groups]
    rows = [(printable(component), law or counted(len(group), "law"), group) for component, law, group in rows]
    widths = [max(map(len, column)) for column in zip(("Component", "Law"), *(row[:2] for row in rows), strict=True)]
    click.secho(f"{'Component':{widths[0]}}  {'Law':{widths[1]}}  Result   Cases", bold=True)
    outcomes = []
    for component, law, group in rows:
        found = [check.run() for check in group]
        status, cases = _overall(found), sum(outcome.cases for outcome in found)
        result = click.style(status, _COLOURS[status])
        line = f"{component:{widths[0]}}  {law:{widths[1]}}  {result}  {cases:6,}  {_remarks(found, by_law)}"
        click.echo(line.rstrip())
        outcomes += found
    return outcomes


def _overall(outcomes: Iterable["Outcome"]) -> str:
    return min((outcome.status for outcome in outcomes), key=["failed", "passed", "exempt"].index)


def _remarks(outcomes: Iterable["Outcome"], by_law: bool) -> str:
    """The reasons for exemptions and, in a row of several laws, which ones they and the failures concern."""
    remarks = [
        ("" if by_law else f"{outcome.check.law.name} ") + outcome.remark for outcome in outcomes if outcome.remark
    ]
    return printable("; ".join(remark for remark in remarks if remark != "failed"))
