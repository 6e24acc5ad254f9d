import json

import pytest
from lexiplug_benchmarks import frameworks
from lexiplug_benchmarks.__main__ import main

pytestmark = pytest.mark.usefixtures("offline")
NEEDS = {
    "langchain": ["lexiplug_langchain"],
    "llamaindex": ["lexiplug_llamaindex", "lexiplug_snowball", "llama_index.retrievers.bm25"],
    "pyterrier": ["lexiplug_pyterrier"],
}


def run(adapter, folder):
    for module in NEEDS[adapter]:
        pytest.importorskip(module)
    rows = [{"_id": f"d{n}", "title": f"w{n % 7}", "text": f"the Plums of w{n % 5} " * (n % 3)} for n in range(30)]
    (folder / "corpus.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    (folder / "queries.jsonl").write_text(json.dumps({"_id": "q", "text": "plums, w3"}), "utf-8")
    options = ["--rounds", "1", "--executors", "numpy", "--json", str(folder / "out.json")]
    return main(["adapters", str(folder), "--only", adapter, *options])


@pytest.mark.parametrize(
    ("adapter", "depths"), [("langchain", [2, 2, 10, 10]), ("llamaindex", [2, 10]), ("pyterrier", [10, 1000])]
)
def test_each_adapter_is_timed_at_each_depth(adapter, depths, tmp_path):
    assert run(adapter, tmp_path) == 0
    assert [row["k"] for row in json.loads((tmp_path / "out.json").read_bytes())["tables"][-1]["rows"]] == depths


@pytest.mark.parametrize(
    ("adapter", "name", "value"), [("langchain", "words", lambda text, _: text.split()), ("llamaindex", "_K1", 1.2)]
)
def test_sides_that_do_different_jobs_end_the_run(adapter, name, value, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(frameworks, name, value)
    assert run(adapter, tmp_path) == 1
    assert "disagree" in capsys.readouterr().err
