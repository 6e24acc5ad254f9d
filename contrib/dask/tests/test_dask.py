import itertools
import json
import os
import random
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import attrs
import cloudpickle
import distributed
import numpy as np
import pytest
from lexiplug_dask import ClusterError, ShardedEngine, ShardedIndex, loading

import lexiplug
from lexiplug import DataError, Document, Engine, UsageError

WORDS = [f"w{rank}" for rank in range(300)]
QUERIES = ["w0", "w1 w7 w7 w40", "w2 w250 zinc", "lonely w3", {"w5": 2.5, "w0": -1}, "w299 w298", "zinc", ""]
OPTIONS = [
    {},
    {"k": 1000},
    {"k": 0},
    {"k": 7, "offset": 12},
    {"min_score": 1.0},
    {"where": {"group": [0, 2], "$not": {"year": {"lt": 2010}}}},
    {"ids": [f"d{number}" for number in range(0, 600, 7)]},
    {"require": "w9", "exclude": "w4 lonely"},
    {"phrases": "w0 w1"},
]


def make_documents():
    """Short texts with many ties, a term that one shard holds, and a field that one shard holds."""
    choose, shares = random.Random(0).choices, [1 / (rank + 1) for rank in range(len(WORDS))]
    documents = [
        Document(
            f"d{n}",
            " ".join(choose(WORDS, shares, k=n % 23)),
            {"title": " ".join(choose(WORDS, shares, k=n % 3))},
            {"group": n % 3, "year": 2000 + n % 25},
        )
        for n in range(600)
    ]
    return [*documents, Document("żółw", "lonely w3", {"note": "w0 w1"})]


DOCUMENTS = make_documents()


@attrs.frozen
class Pivoted(lexiplug.TermScorer):
    """A third party's, which no worker can import."""

    slope: float = lexiplug.parameter(0.2, low=0, high=1, grid=(0.1, 0.4))

    def weigh(self, postings, corpus):
        pivot = 1 - self.slope + self.slope * postings.length / corpus.average_length
        return (1 + np.log1p(np.log(postings.tf))) / pivot * np.log((corpus.size + 1) / postings.df)


@attrs.frozen
class Curious(Pivoted):
    def document_term(self, length, query):
        return float(query.snapshot.totals("w123")[1])


@attrs.frozen
class Faulty(lexiplug.TermScorer):
    raises: bool = False

    def weigh(self, postings, corpus):
        return 1 / 0 if self.raises else postings.tf * np.inf


@attrs.frozen
class Stalling(lexiplug.TermScorer):
    """Leaves a file that names its process, and then keeps the search running."""

    folder: str

    def weigh(self, postings, corpus):
        Path(self.folder, str(os.getpid())).touch()
        time.sleep(1.5)
        return postings.tf


@pytest.fixture(scope="module")
def client():
    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        distributed.Client(cluster, direct_to_workers=True, set_as_default=False) as client,
    ):
        yield client


def pair(client, documents=DOCUMENTS, analyzer="standard"):
    """Engines over four shards and over one index."""
    client.wait_for_workers(2, timeout=60)
    sharded, single = ShardedIndex(client, analyzer, shards=4), lexiplug.Index(analyzer)
    assert sharded.add(documents) == single.add(documents)
    return ShardedEngine(sharded, executor="numpy"), Engine(single, executor="numpy")


@pytest.fixture(scope="module")
def engines(client):
    return pair(client)


def bits(rankings):
    return [(hits.ids, [score.hex() for score in hits.scores], hits.matched) for hits in rankings]


def assert_same(sharded, single, queries=QUERIES, **options):
    assert bits(sharded.search_many(queries, **options)) == bits(single.search_many(queries, **options))


def installed(spec):
    if isinstance(spec, str) and spec != "bm25":
        pytest.importorskip("lexiplug_" + spec.partition(":")[0].replace("-", "_"))
    return spec


@pytest.mark.parametrize(
    "scorer",
    [
        *("bm25", "query-likelihood", "pl2", "dirichlet", "boolean", "bm25f:weights.note=3", "window-bm25:widths=[4]"),
        *(Pivoted(), Curious()),
    ],
    ids=str,
)
def test_four_shards_give_one_indexs_ids_and_bits(engines, scorer):
    sharded, single = (engine.with_scorer(installed(scorer)) for engine in engines)
    for options in OPTIONS:
        assert_same(sharded, single, **options)
    chosen = ["żółw", *(f"d{number}" for number in range(30)), "d3"]
    for query, background in itertools.product(QUERIES[1:4], (False, True)):
        assert bits([sharded.score(chosen, query, background=background)]) == bits(
            [single.score(chosen, query, background=background)]
        )
    for name in chosen[:6]:
        assert sharded.explain(name, "lonely w0", exclude="w2") == single.explain(name, "lonely w0", exclude="w2")


def test_scifact_gives_one_indexs_ids_and_bits(client):
    if "LEXIPLUG_DATA" not in os.environ:
        pytest.skip("LEXIPLUG_DATA does not name a folder of test collections")
    folder = Path(os.environ["LEXIPLUG_DATA"], "scifact")
    rows = map(json.loads, (folder / "corpus.jsonl").read_bytes().splitlines())
    engines = pair(client, [row | {"group": number % 3} for number, row in enumerate(rows)])
    queries = list(lexiplug.read_judgments(folder).queries.values())
    for scorer, where in itertools.product(("bm25", Pivoted(), "query-likelihood"), (None, {"group": 1})):
        assert_same(*(engine.with_scorer(installed(scorer)) for engine in engines), queries, k=100, where=where)


def test_hits_have_documents_metadata_and_snippets(engines):
    ours, theirs = (engine.search("w0 w8", 150) for engine in engines)
    ours[0].metadata.clear()
    assert [(hit.document, hit.metadata, hit.snippet()) for hit in ours[::-1]] == [
        (hit.document, hit.metadata, hit.snippet()) for hit in theirs[::-1]
    ]
    sharded, single = engines
    assert sharded.index["d5"] == single.index["d5"]
    assert sharded.contains(["d5", "x", "żółw"]) == [True, False, True]
    assert sharded.frequencies(["w0", "zinc", "w0"]) == single.frequencies(["w0", "zinc", "w0"])


@pytest.mark.parametrize(
    ("decorator", "parameters"),
    [
        ("boost", {"function": lambda hit: hit.metadata.get("group", 1), "max_candidates": 5}),
        ("proximity-damp", {}),
        ("proximity-boost", {}),
        ("rescore", {"scorer": Pivoted()}),
        ("rm3", {}),
        ("feedback", {}),
    ],
)
def test_decorators_work_over_it(engines, decorator, parameters):
    sharded, single = (engine.wrap(installed(decorator), **parameters) for engine in engines)
    if decorator == "feedback":
        for engine in sharded, single:
            engine.learn("w1 w7", engines[1].search("w1 w7").ids[5])
    assert_same(sharded, single, offset=8, where={"year": {"gt": 2003}})
    hits = sharded.search("w1 w7")
    assert hits == single.search("w1 w7") != engines[1].search("w1 w7")
    assert sharded.explain(hits.ids[2], "w1 w7") == single.explain(hits.ids[2], "w1 w7")


JUDGED = {" ".join(document.text.split()[:3]): [document.id] for document in DOCUMENTS[10:22]}


def test_evaluate_works_over_it(engines):
    ours, theirs = (lexiplug.evaluate(engine, JUDGED, ties="trec") for engine in engines)
    assert (ours.means, ours.run) == (theirs.means, theirs.run)
    assert ours["ndcg@10"] > 0


@pytest.mark.parametrize(
    ("tuner", "scorer"),
    [("tune-grid", Pivoted()), ("tune-delta:grid.k1=[1],grid.b=[0.5]", "bm25l"), ("tune-fields:grid.k1=[1]", "bm25f")],
)
def test_tuners_work_over_it(engines, tuner, scorer):
    ours, theirs = (
        lexiplug.tune(engine.with_scorer(installed(scorer)), JUDGED, tuner=installed(tuner)) for engine in engines
    )
    assert (ours.scorer, str(ours)) == (theirs.scorer, str(theirs))


def test_a_batch_costs_two_round_trips_and_one_when_its_terms_are_known(client, monkeypatch):
    sharded = pair(client)[0]
    cluster, calls = sharded.index.version.cluster, []
    collect = cluster.collect
    monkeypatch.setattr(cluster, "collect", lambda pending: calls.append(pending) or collect(pending))
    sharded.search_many(WORDS, phrases="w0 lonely")
    assert len(calls) == 2
    sharded.search_many(WORDS[::-1])
    assert len(calls) == 3


def test_writes_leave_what_they_leave_in_one_index(client, monkeypatch):
    monkeypatch.setattr(loading, "BATCH_BYTES", 50_000)
    sharded, single = engines = pair(client, [])
    assert_same(*engines)
    for write in (
        lambda engine: engine.add("w0 w1"),
        lambda engine: engine.add(iter([*DOCUMENTS, *DOCUMENTS[:9]])),
        lambda engine: engine.add([Document("d1", "w0 lonely"), "w7", {"id": 1, "text": "w7 w7"}, ["w40"]]),
        lambda engine: engine.delete(["d2", "d2", "żółw", "absent", 3]),
        lambda engine: engine.add("w0"),
        lambda engine: engine.delete([document.id for document in DOCUMENTS]),
    ):
        assert write(sharded) == write(single)
        assert len(sharded.index) == len(single.index)
        assert_same(*engines, k=50)


@pytest.mark.parametrize("bad", [7, Document("", "a"), Document("x", 7), Document("x", "", {}, {"f": lambda: 0})])
def test_an_add_that_fails_changes_no_shard(client, monkeypatch, bad):
    monkeypatch.setattr(loading, "BATCH_BYTES", 5_000)
    engines = pair(client, DOCUMENTS[:50])
    with pytest.raises(DataError):
        engines[0].add([*DOCUMENTS[50:100], bad])
    assert [engine.add("w0") for engine in engines] == [["0"], ["0"]]
    assert_same(*engines)


def test_an_add_neither_replaces_a_document_that_it_numbered_nor_waits_for_itself(client, monkeypatch):
    monkeypatch.setattr(loading, "BATCH_BYTES", 0)
    index = ShardedIndex(client)
    with pytest.raises(DataError, match="'0' was already given"):
        index.add(["plum", Document("0", "fig")])
    with pytest.raises(UsageError, match="written to by the iterable"):
        index.add(index.add(text) for text in ["plum"])
    assert len(index) == 0


def test_hits_keep_their_version_and_the_workers_drop_the_others(client):
    sharded, single = pair(client)
    hits = sharded.search("w1")
    for name in hits.ids[:4]:
        sharded.delete(name)
    assert hits[0].document == single.index[hits.ids[0]]
    assert sharded.score(hits, "w1 w2") == single.score(hits.ids, "w1 w2")
    cluster, number = hits.origin.version.cluster, hits.origin.version.number
    del hits
    sharded.add("w1")
    with pytest.raises(KeyError):
        cluster.ask_all("statistics", number)


def test_threads_see_whole_writes(client):
    sharded = pair(client, [Document(f"d{n}", "plum") for n in range(12)])[0]
    with ThreadPoolExecutor(3) as pool:
        writes = pool.submit(lambda: [sharded.add(Document(f"d{n}", "plum " * tf) for n in range(12)) for tf in (2, 3)])
        rankings = list(pool.map(lambda _: sharded.search("plum", 20), range(30)))
    assert writes.result()
    assert {(len(hits), len(set(hits.scores))) for hits in rankings} == {(12, 1)}


@pytest.mark.parametrize(("analyzer", "again"), [("standard:min_length=3", None), (str.split, str.split)])
def test_a_save_opens_as_it_was(client, tmp_path, analyzer, again):
    sharded, single = pair(client, [*DOCUMENTS, "w40"], analyzer)
    assert sharded.delete("0") == single.delete("0")
    sharded.index.save(tmp_path / "saved")
    with pytest.raises(DataError, match="new folder"):
        sharded.index.save(tmp_path / "saved")
    opened = ShardedEngine(ShardedIndex.open(client, tmp_path / "saved", again), executor="numpy")
    assert opened.add("w40 w250") == single.add("w40 w250")
    assert_same(opened, single)
    (tmp_path / "saved" / "shards.json").unlink()
    with pytest.raises(DataError, match="not a whole save"):
        ShardedIndex.open(client, tmp_path / "saved", again)


def test_errors_and_warnings_come_back_from_the_workers(client, engines):
    sharded = engines[0]
    with pytest.raises(UsageError, match="no document with the id 'x'"):
        sharded.score(["d1", "x"], "w0")
    with pytest.raises(ZeroDivisionError, match="in weigh"):
        sharded.with_scorer(Faulty(raises=True)).search("w0")
    with pytest.warns(lexiplug.ScoreWarning, match="Faulty"):
        assert sharded.with_scorer(Faulty()).search("w0") == []
    with pytest.raises(UsageError, match="shards must be"):
        ShardedIndex(client, shards=0)
    with pytest.raises(UsageError, match="Client"):
        ShardedIndex("standard")


PLUGIN = """
import attrs, lexiplug

@attrs.frozen
class Raw(lexiplug.TermScorer):
    def weigh(self, postings, corpus):
        return postings.tf

@lexiplug.hookimpl
def lexiplug_scorers():
    return {"raw-tf": Raw}
"""


def test_a_plugin_that_one_worker_lacks_is_named(client, engines, tmp_path, monkeypatch):
    (tmp_path / "raw_plugin.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(tmp_path)
    registry = lexiplug.Registry()
    registry.register(__import__("raw_plugin"))
    engine = ShardedEngine(engines[0].index, "raw-tf", executor="numpy", registry=registry)
    for worker in client.nthreads():
        with pytest.raises(lexiplug.PluginError, match=r"lacks the scorer raw-tf \(No module named 'raw_plugin'\)"):
            engine.search("w0")
        client.run(lambda folder: sys.path.append(folder), str(tmp_path), workers=[worker])
    assert_same(engine, engines[1].with_scorer(engine.scorer))


def test_a_shard_that_came_back_empty_is_an_error(client):
    sharded = pair(client, ["plum"])[0]
    client.run(
        lambda dask_worker, key: key in (held := dask_worker.state.actors) and held[key].__init__(),
        key=(sharded.index.version.cluster._futures[0].key),
    )
    with pytest.raises(ClusterError, match="was restarted"):
        sharded.search("plum")


def test_a_closed_client_is_an_error(client):
    with distributed.Client(client.cluster, set_as_default=False) as own:
        sharded = pair(own, ["plum"])[0]
    with pytest.raises(ClusterError, match="client is closed"):
        sharded.search("plum")


def test_a_search_may_outlast_the_checks_on_its_workers(client, tmp_path):
    engine = ShardedEngine(ShardedIndex(client, shards=1), Stalling(str(tmp_path)))
    engine.add("plum")
    assert engine.search("plum").scores == [1.0]


@pytest.mark.parametrize("direct", [True, False], ids=["direct", "through the scheduler"])
def test_killing_a_worker_mid_search_is_an_error_and_never_a_partial_ranking(client, tmp_path, direct):
    """Last, since the shards of the other tests die too."""
    with distributed.Client(client.cluster, direct_to_workers=direct, set_as_default=False) as own:
        sharded, single = pair(own)
        sharded.index.save(tmp_path / "saved")
        victim = min(own.run(os.getpid).values())

        def kill():
            while not (tmp_path / str(victim)).exists():
                time.sleep(0.01)
            os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))

        threading.Thread(target=kill, daemon=True).start()
        started = time.monotonic()
        with pytest.raises(ClusterError, match="shard"):
            sharded.with_scorer(Stalling(str(tmp_path))).search("w0")
        while victim in own.run(os.getpid, on_error="ignore").values():
            time.sleep(0.05)
        own.wait_for_workers(2, timeout=60)
        for attempt in (lambda: sharded.search("w0"), lambda: sharded.add("w0")):
            with pytest.raises(ClusterError, match="was lost with the worker"):
                attempt()
        assert time.monotonic() - started < 60
        assert_same(ShardedEngine(ShardedIndex.open(own, tmp_path / "saved"), executor="numpy"), single)
