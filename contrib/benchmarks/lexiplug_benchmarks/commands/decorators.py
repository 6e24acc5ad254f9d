"""What each decorator adds to a query, beside the fastest peer's plain query; and fuzzy lookup against a walk."""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

import lexiplug
from lexiplug_benchmarks import BenchmarkError, options, terms
from lexiplug_benchmarks.agreement import Reference
from lexiplug_benchmarks.collection import load_queries
from lexiplug_benchmarks.race import MODES, Race, answer
from lexiplug_benchmarks.report import Report, Row
from lexiplug_benchmarks.sides import PEERS, open_sides
from lexiplug_benchmarks.sides.lexiplug_side import Lexiplug
from lexiplug_benchmarks.timing import Job, interleaved, spread
from lexiplug_benchmarks.workload import Workload, open_workload

if TYPE_CHECKING:
    from lexiplug_feedback import History

_TIMED = 250
_WALKED = 10
_SIMILAR = 0.3

Recorded = Mapping[frozenset[str], Counter[str]]


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_workload(parser, k=[10])
    options.add_clock(parser)
    parser.add_argument("--analysis", choices=terms.ANALYSES, default="kept", help="of the text (default kept)")
    parser.add_argument("--history", type=options.positive, default=100_000, help="choices to record (default 100000)")


def run(args: argparse.Namespace, report: Report) -> None:
    query_sets = {
        name: terms.common_text(spread(raw, _TIMED), args.analysis)
        for name, raw in load_queries(args.folder, args.queries).items()
    }
    with open_workload(args.folder, args.analysis, args.cache, args.repeat_corpus) as workload:
        engine = Lexiplug(workload, args.executor).engine
        history, recorded = _history(engine, workload, args.history, query_sets)
        costs = [*_costs(args, workload, engine, history, query_sets)]
    report.table(f"Microseconds that a decorator adds to a query, pools of 50, {args.analysis}", costs)
    lookups = [_lookup(name, spread(texts, _WALKED), history, recorded) for name, texts in query_sets.items()]
    report.table(f"Fuzzy lookup in a history of {len(history):,} queries, in microseconds", lookups)


def _history(
    engine: lexiplug.Engine, workload: Workload, size: int, query_sets: Mapping[str, list[str]]
) -> tuple["History", Recorded]:
    """Runs of 2 to 10 words, each with the document that it came from; and a choice for every timed query."""
    from lexiplug_feedback import History

    rng, history = random.Random(0), History(engine.analyzer)
    recorded: defaultdict[frozenset[str], Counter[str]] = defaultdict(Counter)

    def learn(text: str, id: str) -> None:
        if history.learn(text, id):
            recorded[frozenset(engine.analyze(text))][id] += 1

    for text in (text for texts in query_sets.values() for text in texts):
        for id in engine.search(text).ids[-1:]:
            learn(text, id)
    for _ in range(2 * size):  # A small corpus may not hold as many distinct runs.
        if len(history) < size:
            number = rng.randrange(len(workload.ids))
            words, length = workload.texts[number].split(), rng.randint(2, 10)
            start = rng.randint(0, max(0, len(words) - length))
            learn(" ".join(words[start : start + length]), workload.ids[number])
    return history, recorded


def _costs(
    args: argparse.Namespace,
    workload: Workload,
    engine: lexiplug.Engine,
    history: "History",
    query_sets: Mapping[str, list[str]],
) -> Iterator[Row]:
    peers, reference = open_sides(PEERS[args.executor], workload, args.executor), Reference(workload, max(args.k))
    decorated = {
        "boost": engine.wrap("boost", function=lambda hit: 1.5),
        "feedback": engine.wrap("feedback", history=history),
        "proximity-damp": engine.wrap("proximity-damp"),
        "proximity-boost": engine.wrap("proximity-boost"),
    }
    for name, texts in query_sets.items():
        for k in (min(k, len(workload.ids)) for k in args.k):
            race = Race(peers, reference, texts, k, MODES[0])
            fastest = race.fastest_peer(race.first_round()[0])
            jobs: dict[str, Job] = {label: partial(_search, one, texts, k) for label, one in decorated.items()}
            jobs["plain"] = partial(_search, engine, texts, k)
            jobs["peer"] = partial(answer, next(side for side in peers if side.name == fastest), texts, k, MODES[0])
            interleaved(jobs, rounds=1)
            micros = {label: 1e6 * taken / len(texts) for label, taken in interleaved(jobs, args.rounds).items()}
            added = {label: micros[label] - micros["plain"] for label in decorated}
            peer = {"fastest exact peer": fastest, "its plain query": micros["peer"]}
            yield {"queries": name, "k": k, "plain query": micros["plain"], **added, **peer}


def _search(engine: lexiplug.Searcher, texts: list[str], k: int) -> None:
    for text in texts:
        engine.search(text, k)


def _lookup(name: str, texts: list[str], history: "History", recorded: Recorded) -> Row:
    analyzed = [frozenset(history.analyzer.terms(text)) for text in texts]
    jobs = {
        "lookup": lambda: [history.fuzzy(text, _SIMILAR) for text in texts],
        "walk": lambda: [_walk(query, recorded) for query in analyzed],
    }
    if jobs["lookup"]() != jobs["walk"]():
        raise BenchmarkError(f"a fuzzy lookup of the {name} queries differs from a walk of the history")
    micros = {label: 1e6 * taken / len(texts) for label, taken in interleaved(jobs, rounds=3).items()}
    return {"queries": name, **micros, "ratio": micros["walk"] / micros["lookup"]}


def _walk(query: frozenset[str], recorded: Recorded) -> dict[str, float]:
    """Compares the query with every recorded one, all of them already analyzed."""
    best: dict[str, float] = {}
    for other, counts in recorded.items():
        if (similarity := len(query & other) / max(len(query), len(other))) >= _SIMILAR:
            most = max(counts.values())
            for id, count in counts.items():
                best[id] = max(best.get(id, 0.0), count / most * similarity)
    return best
