"""A first pass with an empty weight cache beside a warm one, and the first answer after changing k1 and b."""

import argparse
import itertools
from collections.abc import Sequence
from functools import partial

import lexiplug
from lexiplug_benchmarks import K1, B, options, terms
from lexiplug_benchmarks.agreement import Reference
from lexiplug_benchmarks.collection import load_queries
from lexiplug_benchmarks.race import Race, answer
from lexiplug_benchmarks.report import Report, Row
from lexiplug_benchmarks.sides import PEERS, open_sides
from lexiplug_benchmarks.sides.lexiplug_side import Lexiplug
from lexiplug_benchmarks.timing import interleaved, seconds, spread
from lexiplug_benchmarks.workload import Workload, open_workload

_CHANGES = 21


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_workload(parser, k=[10])
    options.add_analysis(parser)
    options.add_clock(parser)


def run(args: argparse.Namespace, report: Report) -> None:
    query_sets = load_queries(args.folder, args.queries)
    passes: list[Row] = []
    changes: list[Row] = []
    for analysis in args.analysis:
        with open_workload(args.folder, analysis, args.cache, args.repeat_corpus) as workload:
            ours = Lexiplug(workload, args.executor)
            peers = open_sides([name for name in PEERS[args.executor] if name != "bm25q"], workload, args.executor)
            reference, reindex = Reference(workload, max(args.k)), _reindex_seconds(workload)
            for (name, raw), k in itertools.product(query_sets.items(), args.k):
                texts = terms.common_text(raw, analysis)
                place = {"queries": name, "analysis": analysis, "k": k}
                race = Race([ours, *peers], reference, texts, min(k, len(workload.ids)), "call")
                passes.append(place | _passes(ours, race, args.rounds))
                first = _first_answer_seconds(ours, texts, k)
                changes.append(
                    place | {"lexiplug": 1e3 * first, "bm25s reindex": 1e3 * reindex, "ratio": reindex / first}
                )
    report.table(f"One pass over the queries: microseconds a query, {args.executor}", passes)
    report.table("From new k1 and b to the first answer: milliseconds", changes)


def _passes(ours: Lexiplug, race: Race, rounds: int) -> dict[str, object]:
    name = race.fastest_peer(race.first_round()[0])
    peer = next(side for side in race.sides if side.name == name)
    ours_job, peer_job = (partial(answer, side, race.texts, race.k, race.mode) for side in (ours, peer))
    jobs = {"cold": ours_job, "warm": ours_job, "peer": peer_job}
    taken = interleaved(jobs, rounds, before={"cold": ours.index.snapshot().cache.clear, "warm": ours_job})
    micros = {label: 1e6 * total / len(race.texts) for label, total in taken.items()}
    return {
        "count": len(race.texts),
        **micros,
        "fastest exact peer": name,
        "cold ratio": taken["peer"] / taken["cold"],
    }


def _first_answer_seconds(ours: Lexiplug, texts: Sequence[str], k: int) -> float:
    """The median over several queries, each under parameters that no search has used."""
    ours.index.snapshot().cache.clear()
    sample = spread(texts, _CHANGES)
    changes = enumerate(sample, 1)

    def change_and_search() -> lexiplug.Hits:
        step, text = next(changes)
        scorer = f"bm25:k1={K1 + step / 100},b={B - step / 100}"
        return lexiplug.Engine(ours.index, scorer, executor=ours.engine.executor).search(text, k)

    return interleaved({"change": change_and_search}, len(sample))["change"]


def _reindex_seconds(workload: Workload) -> float:
    """bm25s keeps k1 and b in its index. It is spared analyzing the text again, and is timed once."""
    from lexiplug_benchmarks.sides.bm25s_side import Retrieve

    side = Retrieve(workload, "bm25s", "numpy")
    return seconds(partial(side.index, side.tokenize_corpus(workload.texts)))
