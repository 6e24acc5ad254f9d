"""Fills the page's template with tables, and draws its conclusion from the figures."""

import itertools
import statistics
from collections.abc import Iterator, Mapping
from importlib import resources
from string import Template

import lexiplug
from lexiplug_benchmarks.quality.measuring import Result
from lexiplug_benchmarks.quality.setups import COLLECTIONS, PUBLISHED, PUBLISHED_ON, SETUPS, Setup
from lexiplug_benchmarks.report import Row, markdown

Results = Mapping[str, Mapping[Setup, Result]]
Reproduced = Mapping[str, Mapping[str, tuple[float, str]]]


def page(results: Results, reproduced: Reproduced) -> str:
    template = Template(resources.files(__package__).joinpath("page.md").read_text("utf-8"))
    details = (f"### {COLLECTIONS[name]}\n\n{markdown([*_details(found)])}" for name, found in results.items())
    tunings = [result.tuned.gain for found in results.values() for result in found.values() if result.tuned]
    return template.substitute(
        overview=markdown(overview(results)),
        details="\n\n".join(details),
        published=markdown([*_published(reproduced)]),
        start=_start(results),
        best=markdown([_best(name, found) for name, found in results.items()]),
        tunings=len(tunings),
        gains=sum(gain.better for gain in tunings),
        losses=sum(gain.worse for gain in tunings),
    )


def _mean(results: Results, setup: Setup) -> float:
    return statistics.mean(found[setup].untuned for found in results.values())


def overview(results: Results) -> list[Row]:
    return [
        {"Configuration": f"`{setup}`"}
        | {COLLECTIONS[name]: _marked(found[setup]) for name, found in results.items()}
        | {"Mean": f"{_mean(results, setup):.4f}"}
        for setup in SETUPS
    ]


def _marked(result: Result) -> str:
    return f"{result.untuned:.4f}{_mark(result.against_baseline)}"


def _mark(difference: lexiplug.Difference) -> str:
    return " ▲" if difference.better else " ▼" if difference.worse else ""


def _details(found: Mapping[Setup, Result]) -> Iterator[Row]:
    for setup, (untuned, difference, tuned) in found.items():
        yield {
            "Configuration": f"`{setup}`",
            "Untuned": f"{untuned:.4f}",
            "Against bm25": "" if setup == SETUPS[0] else f"{difference}{_mark(difference)}",
            "Cross-validated": f"{tuned.score:.4f}" if tuned else "",
            "Against untuned": f"{tuned.gain}{_mark(tuned.gain)}" if tuned else "",
            "Best point": tuned.remark if tuned else "",
        }


def _published(reproduced: Reproduced) -> Iterator[Row]:
    for label, published in PUBLISHED.items():
        row = {"Configuration": label, "Published by": published.source}
        for name, theirs in itertools.zip_longest(PUBLISHED_ON, published.figures):
            ours, point = reproduced[name][label]
            figure = "" if theirs is None else f" ({theirs:.{4 if published.source == 'Anserini' else 3}f})"
            row[COLLECTIONS[name]] = f"{ours:.4f}{figure}" + (f" at {point}" if point else "")
        yield row


def _start(results: Results) -> str:
    """The plain scorer that most often beats the baseline, net, and then has the best mean."""

    def tally(setup: Setup, verdict: str) -> list[str]:
        return [COLLECTIONS[name] for name, found in results.items() if getattr(found[setup].against_baseline, verdict)]

    plain = [setup for setup in SETUPS if not setup.decorator]
    best = max(
        plain, key=lambda setup: (len(tally(setup, "better")) - len(tally(setup, "worse")), _mean(results, setup))
    )
    better, worse = (", ".join(tally(best, verdict)) or "none" for verdict in ("better", "worse"))
    return (
        f"For English text and no judgments, start from `--scorer {best}`. Of the undecorated configurations, it has "
        f"the best balance of clear wins and losses against the default. Wins: {better}. Losses: {worse}."
    )


def _best(name: str, found: Mapping[Setup, Result]) -> Row:
    scores = {setup: result.tuned.score if result.tuned else result.untuned for setup, result in found.items()}
    best = max(scores, key=scores.__getitem__)
    return {
        "Collection": COLLECTIONS[name],
        "Default": f"{found[SETUPS[0]].untuned:.4f}",
        "Best cross-validated": f"{scores[best]:.4f}",
        "Configuration": f"`{best}`",
    }
