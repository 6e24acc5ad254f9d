import attrs
import numpy as np

import lexiplug
from lexiplug import conformance

WORDS = ["plum", "fig", "oat", "kiwi", "moss", "reed", "lime", "date"]


@attrs.frozen
class Tilted(lexiplug.TermScorer):
    """A third party's scorer, which knows nothing of tuning."""

    reduces_to = (lexiplug.Reduction("bm25", at={"tilt": 2}),)

    tilt: float = lexiplug.parameter(-1.0, grid=(-1, 1, 2, 3))

    def weigh(self, postings, corpus):
        return np.power(postings.length, self.tilt)


def engine():
    index = lexiplug.Index()
    index.add(lexiplug.Document(f"{word}-{size}", word + " and" * size) for word in WORDS for size in (0, 5))
    return lexiplug.Engine(index, Tilted())


@conformance.parametrize("tune-grid", examples=15)
def test_conformance(check):
    check()


def test_it_searches_a_third_partys_grid_and_a_tie_goes_to_the_simpler_scorer():
    tuning = lexiplug.tune(engine(), {word: [f"{word}-5"] for word in WORDS}, "mrr@10", tuner="tune-grid")
    assert tuning.grid == {Tilted(-1): 0.5, Tilted(1): 1, Tilted(2): 1, Tilted(3): 1}
    assert (tuning.scorer, tuning.tied, tuning.verdict) == (Tilted(2), 3, "gain")


def test_any_other_tie_goes_to_the_first_point():
    tuning = lexiplug.tune(engine(), {word: [f"{word}-5"] for word in WORDS}, tuner="tune-grid:grid.tilt=[-1,3,1]")
    assert tuning.scorer == Tilted(3)
