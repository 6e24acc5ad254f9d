import json
import random
from xml.etree import ElementTree

import pytest
from lexiplug_benchmarks import BenchmarkError, commands, timing
from lexiplug_benchmarks.__main__ import main
from lexiplug_benchmarks.agreement import Reference
from lexiplug_benchmarks.report import Rough, markdown
from lexiplug_benchmarks.sides import open_sides
from lexiplug_benchmarks.sides.lexiplug_side import Lexiplug
from lexiplug_benchmarks.workload import open_workload

WORDS = ["the", "of", "Plum", "jams", "walking", "walked", "fig", "oat", "café", "it's", *(f"w{n}" for n in range(60))]
QUERY = "plum fig w3 plum"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("a<b"), random.Random(0)
    for name, count, longest in [("corpus", 200, 60), ("queries", 8, 6)]:
        rows = [{"_id": f"d{n}", "text": " ".join(rng.choices(WORDS, k=rng.randint(2, longest)))} for n in range(count)]
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    return folder


@pytest.fixture(scope="module")
def workload(folder):
    with open_workload(folder, "kept") as opened:
        yield opened


def tables(tmp_path, *arguments):
    assert main([*map(str, arguments), "--rounds", "1", "--json", str(tmp_path / "out.json")]) == 0
    return [table["rows"] for table in json.loads((tmp_path / "out.json").read_bytes())["tables"]]


@pytest.mark.parametrize("name", ["lexiplug", "bm25s", "tantivy", "pisa"])
def test_an_exact_side_agrees_with_the_reference(workload, name):
    for side in open_sides([name], workload, "numpy"):
        assert Reference(workload, 5).check(side, [QUERY], side.search_many([QUERY], 5), 5) == 1


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda ids, scores: (ids[1:6], scores[1:6]), "does not belong at rank"),
        (lambda ids, scores: (ids[4::-1], scores[:5]), "does not belong at rank 1"),
        (lambda ids, scores: (ids[:4], scores[:4]), "4 hits where 5 are due"),
        (lambda ids, scores: ([ids[0], *ids[:4]], scores[:5]), "returned twice"),
        (lambda ids, scores: (ids[:5], [score * 1.000001 for score in scores[:5]]), "scores"),
    ],
)
def test_a_wrong_ranking_is_refused(workload, spoil, message):
    side = Lexiplug(workload, "numpy")
    with pytest.raises(BenchmarkError, match=message):
        Reference(workload, 5).check(side, [QUERY], [spoil(*side.search(QUERY, 6))], 5)


def test_search_prints_no_ratio_for_a_wrong_side(folder, monkeypatch, capsys):
    monkeypatch.setattr("lexiplug_benchmarks.sides.lexiplug_side.SCORER", "bm25:k1=1.2,b=0.7")
    assert main(["search", str(folder), "--executor", "numpy", "--analysis", "kept"]) == 1
    out, err = capsys.readouterr()
    assert not out
    assert "lexiplug disagrees" in err


def test_search_feeds_the_chart(folder, tmp_path):
    arguments = ["--executor", "numpy", "--analysis", "kept", "--repeat-corpus", 2, "-k", 10, 1000]
    cells, compact, _ = tables(tmp_path, "search", folder, *arguments)
    assert [(row["documents"], row["k"]) for row in compact] == [(400, 10), (400, 1000)]
    assert compact[0]["call: ratio"] == pytest.approx(cells[0][cells[0]["fastest exact peer"]] / cells[0]["lexiplug"])
    assert main(["chart", str(tmp_path / "out.json"), str(tmp_path / "out.svg")]) == 0
    drawn = ElementTree.parse(tmp_path / "out.svg")
    ours, theirs = (float(bar.get("width")) for bar in drawn.findall("{*}rect"))
    assert ours / theirs == pytest.approx(cells[0]["ratio"], rel=0.05)


@pytest.mark.parametrize(("command", "column"), [("cold", "cold ratio"), ("threads", "gain")])
def test_a_command_gives_a_row_for_each_k(folder, tmp_path, command, column):
    rows = tables(tmp_path, command, folder, "--executor", "numpy", "--analysis", "kept", "-k", 1, 5)[0]
    assert [row["k"] for row in rows if row[column] > 0] == [1, 5]


def test_updates_times_filters_adds_and_opening(folder, tmp_path):
    filtered, grown, first = tables(tmp_path, "updates", folder, "--executor", "numpy", "--adds", 20)
    assert [row["allowed"] for row in filtered if row["ratio"] > 0] == ["50%", "1%"]
    assert [row["weights"] for row in grown if row["slowdown"] > 0] == ["cold", "warm"]
    assert len([row for row in first if row["ratio"] > 0]) == 2


def test_growth_streams_every_copy(folder, capsys):
    assert main(["growth", str(folder), "--copies", "3"]) == 0
    assert "| 600 " in capsys.readouterr().out


def test_a_broken_command_leaves_the_others_alone(tmp_path, monkeypatch, capsys):
    (tmp_path / "broken.py").write_text("import no_such_library\n", "utf-8")
    monkeypatch.setattr(commands, "__path__", [*commands.__path__, str(tmp_path)])
    with pytest.raises(SystemExit):
        main(["--help"])
    listing = capsys.readouterr().out
    assert "unavailable" in listing
    assert "search" in listing
    assert main(["broken"]) == 1
    assert "no_such_library" in capsys.readouterr().err


def test_jobs_take_turns_at_going_first():
    order = []
    timing.interleaved(
        {name: lambda name=name: order.append(name) for name in "ab"}, 2, {"a": lambda: order.append("-")}
    )
    assert "".join(order) == "-abb-a"


def test_a_table_is_markdown():
    assert markdown([{"name": "a|b", "time": Rough(1234.5)}]).splitlines() == [
        "| name |   time |",
        "| ---- | -----: |",
        r"| a\|b | ~1,234 |",
    ]


@pytest.mark.slow
def test_cli_times_each_command(folder, tmp_path):
    (rows,) = tables(tmp_path, "cli", folder)
    assert {"`index`", "`search --phrase`", "`explain`", "`eval`"} <= {row["command"] for row in rows}
    assert all(row["200 documents"] > 0 for row in rows)


def test_features_has_a_figure_in_every_cell(folder, tmp_path):
    in_memory, opened, by_corpus = tables(tmp_path, "features", folder, "--executor", "numpy")
    assert all(row["200 documents: first"] > 0 and row["200 documents: repeated"] > 0 for row in in_memory + opened)
    assert {"read CSV", "save", "open"} <= {row["feature"] for row in by_corpus}
