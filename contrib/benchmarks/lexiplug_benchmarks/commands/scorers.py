"""Every installed scorer's time a query, beside bm25's.

With --sweep, window-bm25 is timed against a plain Python sweep over each document instead.
"""

import argparse
import math
from collections.abc import Iterator, Sequence
from functools import partial

import lexiplug
from lexiplug_benchmarks import BenchmarkError, options
from lexiplug_benchmarks.collection import load_corpus, load_queries
from lexiplug_benchmarks.plain_sweep import PlainSweep
from lexiplug_benchmarks.report import Report, Row
from lexiplug_benchmarks.timing import interleaved, seconds, spread

_BASELINE = "bm25"
_FURTHER = {
    "boolean:mode=any": {"boolean"},
    "window-bm25:widths=64,stride=32": {"window-bm25"},
    "composite:parts=[bm25,length-ratio],weights=[1,-0.5]": {"composite", "length-ratio"},
    "composite:parts=[bm25,boolean],weights=[1,5]": {"composite", "boolean"},
    "composite:parts=[bm25,window-bm25]": {"composite", "window-bm25"},
}
"""Settings that search in another way than the defaults do, with the scorers that each needs."""
_QUERIES = 200
_TURN_SECONDS = 0.1
_SWEPT = ((1024, 1024), (512, 128))
_SWEPT_QUERIES = 10


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_folder(parser)
    options.add_queries(parser)
    options.add_clock(parser)
    parser.add_argument("-k", type=options.positive, default=10, help="hits (default 10)")
    parser.add_argument("--executor", default="numba", help="(default numba)")
    parser.add_argument("--scorer", action="append", metavar="SPEC", help="time only this one; repeatable")
    parser.add_argument("--sweep", action="store_true", help="time window-bm25 against a plain sweep")


def run(args: argparse.Namespace, report: Report) -> None:
    query_sets = load_queries(args.folder, args.queries)
    index = lexiplug.Index()
    index.add(lexiplug.Document(one.id, one.text, {"title": one.title}) for one in load_corpus(args.folder))
    engine = lexiplug.Engine(index, _BASELINE, executor=args.executor)
    where = f"{len(index):,} documents, k = {args.k}, {args.executor}"
    if args.sweep:
        texts = spread(max(query_sets.values(), key=len), _SWEPT_QUERIES)
        report.table(f"Microseconds a query, {where}", [*_sweep_rows(engine, texts, args.k, args.rounds)])
        return
    rows = []
    for label, scorer in _scorers(args.scorer):
        index.snapshot().cache.clear()  # or one scorer's weights would crowd out the next one's
        row: dict[str, object] = {"scorer": label}
        for name, texts in query_sets.items():
            micros, ratio = _pace(engine.with_scorer(scorer), engine, spread(texts, _QUERIES), args.k, args.rounds)
            row |= {f"{name} µs": micros, f"{name} / {_BASELINE}": ratio}
        rows.append(row)
    report.table(f"Microseconds a query, with warm weights, {where}", rows)


def _scorers(specs: Sequence[str] | None) -> Iterator[tuple[str, str | lexiplug.Scorer]]:
    """Each at its defaults, or else as its first example. A prior cannot search alone."""
    if specs:
        yield from zip(specs, specs, strict=True)
        return
    installed = lexiplug.default_registry().usable("scorer")
    for name, cls in installed.items():
        if _has_no_defaults(cls):
            yield from ((lexiplug.spec_of(example), example) for example in cls.examples()[:1])
        elif not cls.prior:
            yield name, name
    yield from ((spec, spec) for spec, needed in _FURTHER.items() if needed <= installed.keys())


def _has_no_defaults(cls: type) -> bool:
    return any(declared.required for declared in lexiplug.parameters_of(cls).values())


def _search(engine: lexiplug.Engine, texts: list[str], k: int) -> None:
    for text in texts:
        engine.search(text, k)


def _pace(ours: lexiplug.Engine, base: lexiplug.Engine, texts: list[str], k: int, rounds: int) -> tuple[float, float]:
    """Microseconds a query and the ratio to the baseline, on as many of the queries as fit a turn."""
    sample = spread(texts, 20)
    _search(ours, sample, k)
    affordable = _TURN_SECONDS * len(sample) / seconds(partial(_search, ours, sample, k))
    texts = spread(texts, max(len(sample), int(affordable)))
    jobs = {"ours": partial(_search, ours, texts, k), "base": partial(_search, base, texts, k)}
    taken = interleaved(jobs, rounds, before=jobs)
    return 1e6 * taken["ours"] / len(texts), taken["ours"] / taken["base"]


def _sweep_rows(engine: lexiplug.Engine, texts: list[str], k: int, rounds: int) -> Iterator[Row]:
    plain = PlainSweep(engine.index)
    for width, stride in _SWEPT:
        spec = f"window-bm25:widths={width},stride={stride},k1={plain.K1}"
        ours = engine.with_scorer(spec)
        theirs = partial(plain.best_scores, width=width, stride=stride, k=k)
        for text in texts:
            expected, found = theirs(text), ours.search(text, k).scores
            if len(found) != len(expected) or not all(map(math.isclose, found, expected)):
                raise BenchmarkError(f"{spec} and the plain sweep disagree on {text!r}")
        job = partial(_search, ours, texts, k)
        jobs = {"lexiplug": job, "plain sweep": partial(_each, theirs, texts)}
        taken = interleaved(jobs, rounds, before={"lexiplug": job})
        micros = {name: 1e6 * spent / len(texts) for name, spent in taken.items()}
        yield {"scorer": spec, **micros, "ratio": taken["plain sweep"] / taken["lexiplug"]}


def _each(search: partial[list[float]], texts: list[str]) -> None:
    for text in texts:
        search(text)
