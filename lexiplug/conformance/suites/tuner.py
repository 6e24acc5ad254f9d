"""The laws of a tuner, tested on a scorer of the kit's own."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar

import attrs
import numpy as np
from hypothesis.strategies import SearchStrategy

from lexiplug import limits
from lexiplug.arrays import Floats
from lexiplug.conformance import strategies
from lexiplug.conformance.corpora import MIXED, WORDS, Corpus
from lexiplug.conformance.laws import Case, Target, UnfitCaseError, ViolationError, expect, expect_equal, law
from lexiplug.engine.engine import Engine
from lexiplug.errors import UsageError
from lexiplug.evaluation.comparison import ROUNDING
from lexiplug.evaluation.evaluator import Evaluator
from lexiplug.formulas import length_norm, saturation
from lexiplug.index.statistics import CorpusStats
from lexiplug.plugging.parameters import parameter
from lexiplug.scoring.postings import Postings
from lexiplug.scoring.scorer import Scorer
from lexiplug.scoring.term_scorer import TermScorer
from lexiplug.tuning.grid import value_at
from lexiplug.tuning.result import Tuning
from lexiplug.tuning.trials import Measurements, Trials
from lexiplug.tuning.tuner import Choice, Tuner
from lexiplug.tuning.validation import tune

_QUERIES = sorted([*WORDS, *map(" ".join, itertools.pairwise(WORDS))])


@attrs.frozen
class Probe(TermScorer):
    """It has a little of every kind of parameter, so that any tuner can find something to do."""

    needs: ClassVar[frozenset[str]] = frozenset({"fields"})

    k1: float = parameter(1.0, low=0, grid=(0.5, 2))
    b: float = parameter(0.5, low=0, high=1, grid=(0, 1))
    delta: float = parameter(0.0, low=0, grid=(0, 1))
    weights: Mapping[str, float] = parameter({}, above=0)

    def weigh(self, postings: Postings, corpus: CorpusStats) -> Floats:
        tf: Any = sum(self.weights.get(name, 1.0) * field.tf for name, field in postings.fields.items())
        norm = length_norm(postings.length, corpus.average_length, self.b)
        return self.idf(postings, corpus) * (saturation(tf, self.k1, norm) + self.delta)


def _scorer_for(target: Target, tuner: Tuner) -> Scorer:
    """The probe, or for a tuner that is made for one scorer, that one."""
    installed = (Target(name, cls, target.registry) for name, cls in target.registry.usable("scorer").items())
    for scorer in itertools.chain([Probe()], (instance for one in installed for instance in one.instances)):
        if tuner.fit(scorer) > 0:
            return scorer
    raise UnfitCaseError("it fits neither the kit's scorer nor an installed one")


def _engine(target: Target, tuner: Tuner, corpus: Corpus) -> Engine:
    return Engine(corpus.index, _scorer_for(target, tuner), executor="numpy", registry=target.registry)


def _judgments(relevant: Sequence[int]) -> dict[str, list[str]]:
    """The i-th query's one relevant document is the `relevant[i]`-th of the corpus."""
    ids = [str(document.id) for document in MIXED.documents]
    return {query: [ids[place % len(ids)]] for query, place in zip(_QUERIES, relevant, strict=True)}


def _tune(target: Target, tuner: Tuner, relevant: Sequence[int], **options: Any) -> Tuning:
    return tune(_engine(target, tuner, MIXED), _judgments(relevant), tuner=tuner, folds=2, **options)


def _lessons(target: Target, tuner: Tuner, relevant: Sequence[int]) -> list[Callable[[], Choice]]:
    """For each query, a call of `choose` with that query alone to train on."""
    engine = _engine(target, tuner, MIXED)
    measurements = Measurements(engine, Evaluator(engine, _judgments(relevant), "ndcg"))
    alone = np.eye(len(_QUERIES), dtype=np.bool_)
    return [lambda row=row: tuner.choose(engine.scorer, Trials(measurements, row)) for row in alone]  # type: ignore[misc]


def _tunings(target: Target) -> dict[str, SearchStrategy[Any]]:
    places = strategies.picks(range(len(MIXED.documents)), len(_QUERIES), len(_QUERIES))
    return {"tuner": strategies.one_of(target.instances), "relevant": places}


def _edge_tunings(target: Target) -> Iterator[Case]:
    for tuner, step in itertools.product(target.instances, range(6)):
        yield {"tuner": tuner, "relevant": [step * place for place in range(len(_QUERIES))]}


def _tuners(target: Target) -> Iterator[Case]:
    return ({"tuner": tuner} for tuner in target.instances)


@law(cases=_tunings, edges=_edge_tunings)
def picks_the_best(target: Target, tuner: Tuner, relevant: Sequence[int]) -> None:
    """It chooses a point that it swept, and no point that it swept scores higher."""
    tuning = _tune(target, tuner, relevant)
    best = max(tuning.grid.values())
    expect(tuning.in_sample >= best - ROUNDING, f"the score of {tuning.scorer}", best, tuning.in_sample)


@law(edges=_edge_tunings)
def keeps_nothing(target: Target, tuner: Tuner, relevant: Sequence[int]) -> None:
    """A choice rests on its own trials alone. What one call kept for the next would leak held-out queries."""
    lessons = _lessons(target, tuner, relevant)
    first = [lesson() for lesson in lessons]
    for (row, lesson), earlier in itertools.product(enumerate(lessons), lessons):
        earlier()
        expect_equal(f"the choice for {_QUERIES[row]!r}, after one for another query", first[row], lesson())


@law(edges=_tuners)
def given_grid(target: Target, tuner: Tuner) -> None:
    """The values given in `grid` replace the declared ones."""
    for name, values in tuner.axes(_scorer_for(target, tuner)).items():
        tuning = _tune(target, tuner, range(len(_QUERIES)), grid={name: values[-1:]})
        tried = {value_at(point, name) for point in tuning.grid}
        expect_equal(f"the values of {name} that were tried", {values[-1]}, tried)


@law(edges=_tuners)
def refuses_a_large_grid(target: Target, tuner: Tuner) -> None:
    """A grid past the limit is refused with its size, and never trimmed."""
    for name, (first, *others) in tuner.axes(_scorer_for(target, tuner)).items():
        if others and isinstance(first, int | float):
            values = np.linspace(first, others[0], limits.GRID_POINTS + 1).tolist()
            try:
                tuning = _tune(target, tuner, range(len(_QUERIES)), grid={name: values})
            except UsageError as error:
                return expect(f"{len(values):,}" in str(error), "the error's message", "the grid's size", str(error))
            raise ViolationError(f"{len(values):,} values of {name}", "a UsageError", f"{len(tuning.grid):,} points")
    raise UnfitCaseError("the scorer declares no grid of numbers")


@law(edges=_tuners)
def ties_go_to_the_plain(target: Target, tuner: Tuner) -> None:
    """Where every point scores the same, a feature is not preferred to doing without it."""
    engine = _engine(target, tuner, Corpus.of([("plum fig", "oat")]))
    trials = Trials(Measurements(engine, Evaluator(engine, {"plum": ["d1"]}, "ndcg")), np.ones(1, np.bool_))
    choice = tuner.choose(engine.scorer, trials)
    for feature, plain in choice.without.items():
        expect(plain in (None, choice.scorer), f"the choice, where {feature} changes nothing", plain, choice.scorer)


LAWS = (picks_the_best, keeps_nothing, given_grid, refuses_a_large_grid, ties_go_to_the_plain)
