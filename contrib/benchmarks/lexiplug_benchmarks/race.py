"""One cell of a table: the sides answer the same queries, are checked, and are then timed."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import attrs

from lexiplug_benchmarks.agreement import Reference
from lexiplug_benchmarks.report import Rough
from lexiplug_benchmarks.sides import OURS, Ranking, Side
from lexiplug_benchmarks.timing import interleaved, seconds, spread

MODES = ("call", "batch")

_FEWEST_QUERIES = 30
_FIRST_ROUND_SHARE = 16
_OUT_OF_REACH = 3
_NOISY_SECONDS = 0.1


def answer(side: Side, texts: list[str], k: int, mode: str) -> Iterable[Ranking]:
    if mode == "batch":
        return side.search_many(texts, k)
    return [side.search(text, k) for text in texts]


@attrs.frozen
class Race:
    sides: Sequence[Side]
    reference: Reference
    texts: list[str]
    k: int
    mode: str

    @property
    def _sample(self) -> list[str]:
        return spread(self.texts, max(_FEWEST_QUERIES, len(self.texts) // _FIRST_ROUND_SHARE))

    def first_round(self) -> tuple[dict[str, float], dict[str, float]]:
        """Seconds a query and recall on a sample, by side. Raises if an exact side is wrong."""
        sample, pace, recall = self._sample, {}, {}
        for side in self.sides:
            job = partial(answer, side, sample, self.k, self.mode)
            # Being checked also warms the side: its compiler, its caches and its mapped files.
            recall[side.name] = self.reference.check(side, sample, job(), self.k)
            taken = seconds(job)
            if taken < _NOISY_SECONDS:  # one interruption must not put the best peer out
                taken = min(taken, seconds(job), seconds(job))
            pace[side.name] = taken / len(sample)
        return pace, recall

    def contenders(self, pace: Mapping[str, float]) -> list[Side]:
        best = pace[self.fastest_peer(pace)]
        return [s for s in self.sides if s.name == OURS or pace[s.name] < _OUT_OF_REACH * best]

    def fastest_peer(self, pace: Mapping[str, float]) -> str:
        """Among the exact peers that have a full figure in `pace`."""
        exact = [s.name for s in self.sides if s.name != OURS and not s.convention.approximate]
        timed = [name for name in exact if name in pace and not isinstance(pace[name], Rough)]
        return min(timed, key=pace.__getitem__)

    def run(self, rounds: int, budget: float) -> dict[str, object]:
        """A row of microseconds a query, on as many of the queries as fit `budget` seconds."""
        pace, recall = self.first_round()
        contenders = self.contenders(pace)
        affordable = budget / (rounds + 1) / sum(pace[side.name] for side in contenders)
        texts = spread(self.texts, max(len(self._sample), int(min(affordable, len(self.texts)))))
        jobs = {side.name: partial(answer, side, texts, self.k, self.mode) for side in contenders}
        for side in contenders:
            found = jobs[side.name]()  # warms the queries outside the sample
            if side.name == OURS:
                self.reference.check(side, texts, found, self.k)
        micros: dict[str, float] = {name: Rough(1e6 * taken) for name, taken in pace.items()}
        micros |= {name: 1e6 * t / len(texts) for name, t in interleaved(jobs, rounds).items()}
        row: dict[str, object] = {"timed": len(texts)}
        for side in self.sides:
            if side.convention.approximate:
                row[f"{side.name} (approximate)"] = micros[side.name]
                row[f"{side.name} recall"] = recall[side.name]
            else:
                row[side.name] = micros[side.name]
        row["fastest exact peer"] = peer = self.fastest_peer(micros)
        if OURS in micros:
            row["ratio"] = micros[peer] / micros[OURS]
        return row
