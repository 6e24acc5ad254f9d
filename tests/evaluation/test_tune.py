import random

import attrs
import numpy as np
import pytest

import lexiplug
from lexiplug.tuning import validation


def shuffled(judgments, seed):
    grades = [*judgments.grades.values()]
    random.Random(seed).shuffle(grades)
    return lexiplug.Judgments(dict(zip(judgments.queries, grades, strict=True)), judgments.queries)


@pytest.mark.parametrize(
    ("scorer", "tuner", "points"),
    [("bm25", "tune-grid", 25), ("bm25l", "tune-delta", 125), ("bm25f", "tune-fields", 30), ("pl2", "tune-grid", 6)],
)
def test_the_tuner_that_fits_is_picked(engine, judgments, scorer, tuner, points):
    tuning = lexiplug.tune(engine.with_scorer(scorer), judgments)
    assert (tuning.tuner, len(tuning.grid)) == (tuner, points)
    assert tuning.in_sample == lexiplug.evaluate(engine.with_scorer(tuning.spec(tuning.scorer)), judgments)["ndcg@10"]


@pytest.mark.parametrize("scorer", ["bm25-plus", "bm25l"])
def test_a_grid_with_no_delta_gives_bm25s_winner_and_score_exactly(engine, judgments, scorer):
    plain = lexiplug.tune(engine, judgments)
    delta = lexiplug.tune(engine.with_scorer(scorer), judgments, grid={"delta": [0]})
    assert (delta.scorer.k1, delta.scorer.b) == (plain.scorer.k1, plain.scorer.b)
    assert [*delta.grid.values()] == [*plain.grid.values()]
    assert (delta.in_sample, delta.cross_validated) == (plain.in_sample, plain.cross_validated)


@pytest.mark.parametrize("scorer", ["bm25", "bm25-plus", "bm25f"])
@pytest.mark.parametrize("seed", range(3))
def test_shuffled_judgments_show_no_gain(engine, judgments, scorer, seed):
    tuning = lexiplug.tune(engine.with_scorer(scorer), shuffled(judgments, seed))
    assert tuning.in_sample > tuning.untuned
    assert (tuning.verdict, tuning.recommended) == ("no gain", tuning.start)
    assert tuning.conclusions[0].startswith("No gain")


def test_a_taste_for_short_documents_is_no_gain_on_shuffled_judgments(engine, judgments):
    tuning = lexiplug.tune(engine.with_scorer("bm25-plus"), shuffled(judgments, 7))
    assert tuning.gain.better, "the sample's long documents are relevant to nothing, whatever the order of judgments"
    assert tuning.verdict == "no gain"
    assert "check the ids" in tuning.conclusions[0]


@pytest.mark.parametrize("scorer", ["bm25", "bm25f"])
def test_each_fold_chooses_as_if_its_queries_did_not_exist(engine, judgments, scorer):
    engine, judgments = engine.with_scorer(scorer), shuffled(judgments, 5)
    tuning = lexiplug.tune(engine, judgments, folds=3)
    assert len({tuning.scorer, *tuning.fold_choices}) > 1
    folds, held_out = validation._deal(engine, judgments.queries.values(), 3), []
    for fold, choice in enumerate(tuning.fold_choices):
        training = {key: judgments.grades[key] for key, at in zip(judgments.queries, folds, strict=True) if at != fold}
        assert lexiplug.tune(engine, lexiplug.Judgments(training, judgments.queries)).scorer == choice
        held_out += [*lexiplug.evaluate(engine.with_scorer(choice), judgments).values("ndcg@10")[folds == fold]]
    assert tuning.cross_validated == pytest.approx(np.mean(held_out), abs=1e-12)


def test_copies_of_a_query_share_a_fold(engine):
    folds = validation._deal(engine, ["plum jam", "fig", "Jam, plum!", "oat"], 5).tolist()
    assert folds[0] == folds[2]
    assert sorted(set(folds)) == [0, 1, 2]


def test_a_flat_metric_is_no_signal(engine):
    tuning = lexiplug.tune(engine, {"collimation": ["collimation"], "whetstone": ["sharpen-knife"]})
    assert (tuning.no_signal, tuning.tied, tuning.scorer, tuning.verdict) == (True, 25, engine.scorer, "no gain")
    assert "no signal" in tuning.conclusions[0]


def test_a_decorated_engine_is_tuned_under_its_decorator(engine, judgments):
    decorated = engine.wrap("boost-number", key="popularity", weight=5)
    tuning = lexiplug.tune(decorated, judgments, grid={"k1": [1], "b": [0, 1]})
    assert tuning.in_sample == lexiplug.evaluate(decorated.with_scorer(tuning.scorer), judgments)["ndcg@10"]
    assert tuning.in_sample != lexiplug.evaluate(engine.with_scorer(tuning.scorer), judgments)["ndcg@10"]


def test_tuning_leaves_the_index_and_no_weights_behind(engine, judgments):
    snapshot, before = engine.index.snapshot(), engine.search("plum jam")
    tuning = lexiplug.tune(engine.with_scorer("pl2"), judgments)
    assert not any(map(snapshot.cache.table, tuning.grid))
    assert engine.index.snapshot() is snapshot
    assert engine.search("plum jam") == before


def test_progress_only_rises_and_reaches_its_total(engine, judgments):
    calls = []
    lexiplug.tune(engine, judgments, progress=lambda done, total: calls.append((done, total)))
    assert calls == sorted(calls)
    assert calls[-1] == (25, 25)


@pytest.mark.parametrize(
    ("scorer", "options", "message"),
    [
        ("tfidf", {}, "declares no grid"),
        ("bm25", {"tuner": "tune-delta"}, "cannot be tuned by tune-delta"),
        ("bm25", {"grid": {"k": [1]}}, "no parameter 'k'"),
        ("bm25", {"grid": {"b": [2]}}, "b must be"),
        ("bm25", {"grid": {"b": []}}, "no value for b"),
        ("bm25", {"grid": {"k1": range(2001)}}, "10,005 points"),
        ("bm25f", {"grid": {"weights.notes": [1, 2]}}, "never held a field 'notes'"),
        ("bm25", {"folds": 1}, "folds"),
    ],
)
def test_bad_usage_is_named(engine, judgments, scorer, options, message):
    with pytest.raises(lexiplug.UsageError, match=message):
        lexiplug.tune(engine.with_scorer(scorer), judgments, **options)


def test_one_query_is_too_few(engine):
    with pytest.raises(lexiplug.DataError, match="at least two"):
        lexiplug.tune(engine, {"plum": ["plum-jam"]})


def test_a_choice_that_was_not_swept_is_the_tuners_fault(engine, judgments):
    @attrs.frozen
    class Guesser(lexiplug.Tuner):
        def fit(self, scorer):
            return 1

        def choose(self, start, trials):
            return lexiplug.Choice(start)

    with pytest.raises(lexiplug.PluginError, match="Guesser"):
        lexiplug.tune(engine, judgments, tuner=Guesser())
