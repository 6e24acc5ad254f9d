import json

import pytest
from lexiplug_benchmarks.__main__ import main
from lexiplug_benchmarks.plain_sweep import PlainSweep

import lexiplug


@pytest.fixture
def command(tmp_path):
    documents = [{"_id": str(n), "title": "jam", "text": "plum " + "fig " * (400 * n) + "tart"} for n in range(4)]
    (tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, documents)))
    (tmp_path / "queries-few.jsonl").write_text(json.dumps({"_id": "q", "text": "plum jam tart"}))
    return ["scorers", str(tmp_path), "--executor", "numpy", "--rounds", "1", "--json", str(tmp_path / "out.json")]


def test_every_scorer_that_can_search_gets_a_row(command, tmp_path):
    assert main(command) == 0
    rows = json.loads((tmp_path / "out.json").read_bytes())["tables"][0]["rows"]
    installed = lexiplug.default_registry().usable("scorer")
    assert {row["scorer"].partition(":")[0] for row in rows} == {
        name for name, cls in installed.items() if not cls.prior
    }
    assert all(row["few / bm25"] > 0 for row in rows)


def test_the_sweep_is_timed_only_if_it_agrees(command, monkeypatch, capsys):
    pytest.importorskip("lexiplug_window_bm25")
    assert main([*command, "--sweep"]) == 0
    monkeypatch.setattr(PlainSweep, "best_scores", lambda *arguments, **named: [1.0] * 4)
    assert main([*command, "--sweep"]) == 1
    assert "disagree" in capsys.readouterr().err
