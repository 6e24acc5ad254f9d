import json

import pytest
from lexiplug_benchmarks.__main__ import main

for plugin in ("boost", "feedback", "proximity_boost", "proximity_damp"):
    pytest.importorskip(f"lexiplug_{plugin}")


def test_a_lookup_that_differs_from_the_walk_ends_the_run(tmp_path, monkeypatch, capsys):
    for name in ("corpus", "queries"):
        rows = [{"_id": f"d{n}", "text": f"plum w{n % 7} w{n % 5} jam"} for n in range(30)]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    arguments = ["decorators", str(tmp_path), "--executor", "numpy", "--rounds", "1", "--history", "50"]
    assert main(arguments) == 0
    assert "Fuzzy lookup" in capsys.readouterr().out
    monkeypatch.setattr("lexiplug_feedback.History.fuzzy", lambda *arguments, **options: {})
    assert main(arguments) == 1
    assert "differs from a walk" in capsys.readouterr().err
