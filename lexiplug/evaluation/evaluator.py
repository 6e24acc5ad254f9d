"""From an engine and judgments to metrics."""

import os
from collections.abc import Iterable, Mapping, Sequence

import attrs
import numpy as np

from lexiplug.arrays import Floats, read_only
from lexiplug.engine.queries import QueryLike
from lexiplug.engine.searcher import Searcher
from lexiplug.errors import UsageError
from lexiplug.evaluation.audit import audit, self_hits
from lexiplug.evaluation.judgments import Judgments, JudgmentsLike
from lexiplug.evaluation.metrics import DEFAULT_METRICS, Metric, Relevant
from lexiplug.evaluation.runs import Ranked, Ties, search_run, write_run

_OTHERS = 16


@attrs.frozen(eq=False, repr=False)
class Evaluation:
    """One engine's metrics. `evaluation["ndcg@10"]` is a mean over the judged queries; one with no hit counts as 0."""

    per_query: Mapping[str, Floats]
    """For each metric, a value for each query of `run`."""
    run: Mapping[str, Ranked]
    """The `ids` and `scores` that were measured, by query id."""
    problems: tuple[str, ...]
    """What is amiss between the judgments and the index. Each was also given as a `JudgmentWarning`."""

    def values(self, metric: str) -> Floats:
        name = str(Metric.of(metric))
        if name not in self.per_query:
            raise UsageError(f"{name} was not measured; this evaluation has {', '.join(self.per_query)}")
        return self.per_query[name]

    def __getitem__(self, metric: str) -> float:
        return float(self.values(metric).mean())

    @property
    def means(self) -> dict[str, float]:
        return {metric: self[metric] for metric in self.per_query}

    def write_run(self, path: str | os.PathLike[str], tag: str = "lexiplug", *, anserini: bool = False) -> None:
        """Write a TREC run file, whose scores keep this order in trec_eval. `anserini` rounds them as Anserini does."""
        write_run(path, self.run, tag, anserini)

    def __repr__(self) -> str:
        means = ", ".join(f"{metric} {mean:.4f}" for metric, mean in self.means.items())
        return f"<Evaluation of {len(self.run):,} queries: {means}>"


class Evaluator:
    """Judgments that are checked against an index once, to measure any number of engines over that index."""

    def __init__(
        self,
        engine: Searcher,
        judgments: JudgmentsLike,
        metrics: str | Iterable[str] = DEFAULT_METRICS,
        *,
        drop_self_hits: bool = False,
        ties: Ties = "id",
    ) -> None:
        if not isinstance(engine, Searcher):
            raise UsageError(f"expected an engine, as in lexiplug.Engine(index), not a {type(engine).__name__}")
        if ties not in ("id", "trec"):
            raise UsageError(f"ties must be one of id, trec; got {ties!r}")
        self.metrics = [*dict.fromkeys(map(Metric.of, [metrics] if isinstance(metrics, str) else metrics))]
        if not self.metrics:
            raise UsageError("name at least one metric, such as ndcg@10")
        self.ties = ties
        self.judgments = judgments if isinstance(judgments, Judgments) else Judgments(judgments)
        selves = self_hits(engine, self.judgments)
        self.problems = audit(engine, self.judgments, () if drop_self_hits else selves)
        dropped = set(selves if drop_self_hits else ())
        self.dropped = [key if key in dropped else None for key in self.judgments.queries]
        self.relevant = [
            {doc: grade for doc, grade in grades.items() if grade > 0} for grades in self.judgments.grades.values()
        ]
        self.ideal = Relevant.ideal(self.relevant)

    def evaluate(self, engine: Searcher, depth: int | None = None) -> Evaluation:
        """The run is as deep as the deepest metric, or as `depth` if that is more."""
        queries: Sequence[QueryLike] = [*self.judgments.queries.values()]
        depths = [metric.k for metric in self.metrics]
        run = search_run(engine, queries, self.dropped, [*depths, max(depth or 0, *depths)], self.ties)
        found = Relevant.among([ranked.ids for ranked in run], self.relevant)
        per_query = {str(metric): read_only(metric.measure(found, self.ideal)) for metric in self.metrics}
        return Evaluation(per_query, dict(zip(self.judgments.queries, run, strict=True)), self.problems)

    def by_chance(self, evaluation: Evaluation) -> Floats:
        """The first metric for each query, if it were given the hits of others: a mean over a few of them."""
        hits = [ranked.ids for ranked in evaluation.run.values()]
        shifts = np.random.default_rng(0).permutation(range(1, len(hits)))[:_OTHERS].tolist()
        found = (Relevant.among(hits[shift:] + hits[:shift], self.relevant) for shift in shifts)
        mean: Floats = np.mean([self.metrics[0].measure(one, self.ideal) for one in found], axis=0)
        return mean


def evaluate(
    engine: Searcher,
    judgments: JudgmentsLike,
    metrics: str | Iterable[str] = DEFAULT_METRICS,
    *,
    drop_self_hits: bool = False,
    ties: Ties = "id",
    depth: int | None = None,
) -> Evaluation:
    """Search every judged query and measure the hits: `evaluate(engine, {"plum jam": ["d1"]})["ndcg@10"]`.

    Metrics are ndcg, map, mrr, precision, recall and f1, each at any cut-off. `drop_self_hits` leaves out a document
    that has the query's own id and text. `ties="trec"` reorders tied hits as trec_eval does. `depth` keeps more hits
    than the metrics need, for a run file.
    """
    return Evaluator(engine, judgments, metrics, drop_self_hits=drop_self_hits, ties=ties).evaluate(engine, depth)
