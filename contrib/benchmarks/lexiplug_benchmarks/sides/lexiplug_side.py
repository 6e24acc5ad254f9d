"""lexiplug through its public interface."""

from collections.abc import Iterable

import lexiplug
from lexiplug_benchmarks import K1, B
from lexiplug_benchmarks.sides import OURS, Convention, Ranking
from lexiplug_benchmarks.workload import Workload

ANALYZERS = {"kept": "standard", "stemmed": "english"}
SCORER = f"bm25:k1={K1},b={B}"


class Lexiplug:
    name = OURS
    convention = Convention(tolerance=1e-9)

    def __init__(self, workload: Workload, executor: str) -> None:
        self.index = lexiplug.Index(analyzer=ANALYZERS[workload.analysis])
        self.index.add(map(lexiplug.Document, workload.ids, workload.texts))
        self.engine = lexiplug.Engine(self.index, SCORER, executor=executor)

    def search(self, text: str, k: int) -> Ranking:
        hits = self.engine.search(text, k=k)
        return hits.ids, hits.scores

    def search_many(self, texts: list[str], k: int, threads: int = 1) -> Iterable[Ranking]:
        found = self.engine.search_many(texts, k=k, threads=threads)
        return [(hits.ids, hits.scores) for hits in found]
