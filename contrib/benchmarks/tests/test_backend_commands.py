import json

import pytest
from lexiplug_benchmarks.__main__ import main


@pytest.fixture
def tables(tmp_path):
    def run(command, *arguments):
        rows = [{"_id": f"d{n}", "title": f"w{n % 7}", "text": f"plum w{n % 5} jam"} for n in range(30)]
        (tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
        (tmp_path / "queries.jsonl").write_text('{"_id": "1", "text": "plum w3"}\n{"_id": "2", "text": "?"}', "utf-8")
        out = tmp_path / "out.json"
        assert main([command, str(tmp_path), "--executor", "numpy", "--json", str(out), *arguments]) == 0
        return [table["rows"] for table in json.loads(out.read_text("utf-8"))["tables"]]

    return run


def test_the_cache_of_every_term_is_larger_than_that_of_some(tables):
    *_, some, every = tables("footprint")[0]
    assert 0 < some["MB"] < every["MB"]


def test_sqlite_times_every_side(tables):
    pytest.importorskip("lexiplug_sqlite")
    (row,) = tables("sqlite", "--rounds", "1")[1]
    assert min(row[side] for side in ("cold", "warm", "built-in index", "bm25()")) > 0


def test_cluster_times_calls_and_batches(tables):
    pytest.importorskip("lexiplug_dask")
    rows = tables("cluster", "--rounds", "1", "--workers", "1", "--shards", "2")[1]
    assert [row["mode"] for row in rows] == ["call", "batch"]
