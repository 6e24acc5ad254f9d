import csv
import json
import os
import pty
import re
import subprocess
import sys

import attrs
import pytest
from click.testing import CliRunner

import lexiplug
from lexiplug.cli import COMMANDS, main
from lexiplug.cli.shared import progress

ROWS = [
    {
        "id": "jam",
        "title": "Jam",
        "text": "plum jam and more plum",
        "Year": 2020,
        "lang": "en",
        "day": "2020-12-31T10:00",
    },
    {"id": "tart", "title": "Tart", "text": "a tart of plum and fig", "Year": 999, "lang": "fr", "day": "2021-01-01"},
    {"id": "wine", "title": "Wine", "text": "jam is not made from plum wine", "Year": 2022, "lang": "a, b"},
    {"id": "oat", "title": "Bar", "text": "oat bar", "Year": 2020, "lang": "en"},
]
PROCESS = [sys.executable, "-m", "lexiplug"]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "docs.jsonl", ROWS)
    write(tmp_path / "strings.jsonl", [row | {"Year": str(row["Year"])} for row in ROWS])
    with (tmp_path / "docs.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ROWS[0])
        writer.writeheader()
        writer.writerows(ROWS)
    (tmp_path / "bad.jsonl").write_text('{"id": "new", "text": "plum"}\n{"id": oops}\n')
    return tmp_path


def run(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def objects(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").stdout.splitlines()]


def ids(*arguments):
    return [hit["id"] for hit in objects("search", *arguments)]


@pytest.fixture
def registry(monkeypatch):
    """The installed plugins, to which a test may add."""
    registry = lexiplug.default_registry()
    monkeypatch.setattr(registry, "_plugins", list(registry.plugins))
    return registry


def test_scifact_prints_the_hits_that_the_library_gives(data):
    corpus, query = data / "scifact" / "corpus.jsonl", "vitamin D and bone fractures"
    index = lexiplug.Index()
    index.add(map(json.loads, corpus.read_text(encoding="utf-8").splitlines()))
    hits = lexiplug.Engine(index).search(query)
    printed = run("search", str(corpus), query).stdout
    assert re.findall(r"^ ?\d+ +([\d.]+)  (\d+)$", printed, re.MULTILINE) == [(f"{h.score:.4f}", h.id) for h in hits]
    assert len(hits) == 10
    assert "**fractures**" in printed


def test_json_gives_exact_scores_and_the_offsets_of_matches():
    index = lexiplug.Index()
    index.add(ROWS)
    hits = lexiplug.Engine(index, "bm25:k1=0.9", repeats="once").search("plum plum fig")
    found = objects("search", "docs.jsonl", "plum plum fig", "--scorer", "bm25:k1=0.9", "--repeats", "once")
    assert [(hit["id"], hit["score"]) for hit in found] == list(zip(hits.ids, hits.scores, strict=True))
    snippet = found[0]["snippet"]
    assert [snippet["text"][start:end] for start, end in snippet["matches"]] == ["plum", "fig"]
    assert (found[0]["rank"], found[0]["title"], found[0]["metadata"]["lang"]) == (1, "Tart", "fr")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["-k", "1"], ["jam"]),
        (["-k", "1", "--offset", "1"], ["tart"]),
        (["--min-score", "0.4"], ["jam"]),
        (["--require", "fig"], ["tart"]),
        (["--exclude", "jam"], ["tart"]),
        (["--phrase", "plum wine"], ["wine"]),
        (["--executor", "exhaustive"], ["jam", "tart", "wine"]),
    ],
)
def test_search_options(options, expected):
    assert ids("docs.jsonl", "plum", *options) == expected


def test_column_flags_and_the_analyzer_reach_the_reader(folder):
    (folder / "export").write_bytes("x\tcafé\ty\tfig\n".encode("cp1252"))
    options = ["--format", "tsv", "--header", "k,r,n,t", "--encoding", "cp1252", "--id-column", "k"]
    options += ["--text-column", "r", "--title-column", "n", "--field-column", "t"]
    assert [ids("export", word, *options) for word in ("café", "y", "fig", "x")] == [["x"], ["x"], ["x"], []]
    assert ids("export", "y", *options, "--analyzer", "standard:min_length=2") == []


@pytest.mark.parametrize("source", ["docs.jsonl", "docs.csv", "strings.jsonl"])
@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        (["year=2020"], ["jam"]),
        (["Year != 2020"], ["tart", "wine"]),
        (["year=[999,2022]"], ["tart", "wine"]),
        (["year>=2020"], ["jam", "wine"]),
        (["year>999", "year<2022"], ["jam"]),
        (["lang=a, b"], ["wine"]),
        (['lang=[fr,"a, b"]'], ["tart", "wine"]),
        (["lang>en"], ["tart"]),
        (["day<=2020-12-31"], ["jam"]),
        (["day>2020-12"], ["tart"]),
        (["lang=de"], []),
    ],
)
def test_where_finds_the_same_in_any_file(source, conditions, expected):
    assert ids(source, "plum", *[f"--where={condition}" for condition in conditions]) == expected


@pytest.mark.parametrize(
    ("cell", "condition"), [("4,5", "x>1"), ("1.234", "x>1000"), ("$4", "x>1"), ("01/02/2024", "x>=2024-01-15")]
)
def test_a_range_refuses_values_that_it_could_misread(folder, cell, condition):
    (folder / "odd.csv").write_text(f"text;x\nplum;{cell}\n")
    assert repr(cell) in run("search", "odd.csv", "plum", "--where", condition, status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("search docs.jsonl plum --scorer bm25:b=2", 2, "b must be a finite number, at least 0 and at most 1; got 2"),
        ("search docs.jsonl plum --scorer bm52", 2, "unknown scorer 'bm52'; did you mean 'bm25'?"),
        ("search bad.jsonl plum --with nope", 2, "unknown decorator 'nope'"),
        ("search docs.jsonl plum --where yaer=1", 2, "no document has the metadata key 'yaer'; did you mean 'year'?"),
        ("search docs.jsonl plum --where year", 2, "--where takes KEY=VALUE"),
        ("search docs.jsonl plum --where year=[1", 2, "cannot read '[1'"),
        ("search docs.jsonl plum --where year>soon", 2, "it holds no text"),
        ("search docs.jsonl plum --encoding nope", 2, "unknown encoding 'nope'"),
        ("explain docs.jsonl plum nope", 2, "no document with the id 'nope'"),
        ("plugins bm52", 2, "did you mean 'bm25'?"),
        ("index . .", 2, "a folder of its own"),
        ("search missing.jsonl plum", 1, "cannot read missing.jsonl: No such file"),
        ("search missing plum", 1, "cannot read missing: No such file"),
        ("search bad.jsonl plum", 1, "bad.jsonl, line 2: not valid JSON"),
    ],
)
def test_a_mistake_gets_one_line(arguments, status, message):
    result = run(*arguments.split(), status=status)
    (line,) = result.stderr.splitlines()
    assert message in line
    assert not result.stdout


@pytest.mark.parametrize(
    ("error", "status", "message"), [(KeyError("k"), 1, "KeyError"), (KeyboardInterrupt, 130, "Int")]
)
def test_a_failing_plugin_and_ctrl_c_give_no_traceback(registry, error, status, message):
    @attrs.frozen
    class Failing(lexiplug.TermScorer):
        def weigh(self, postings, corpus):
            raise error

    class Plugin:
        @lexiplug.hookimpl
        def lexiplug_scorers(self):
            return {"failing": Failing}

    registry.register(Plugin())
    (line,) = run("search", "docs.jsonl", "plum", "--scorer", "failing", status=status).stderr.splitlines()
    assert message in line


def test_text_from_a_file_cannot_drive_the_terminal(folder):
    odd = "\x1b[2J[bold]\x9b\u202e\x01\ud800"
    write(folder / "odd.jsonl", [{"id": f"a{odd}", "title": odd, "text": f"plum {odd}", odd: 1}])
    found = run("search", "odd.jsonl", "plum").stdout
    assert found.count(r"\x1b[2J[bold]\x9b\u202e\x01\ud800") == 3
    assert r"\x1b[2" in run("search", "odd.jsonl", "plum", "--where", "x=1", status=2).stderr
    assert ids("odd.jsonl", "plum") == [f"a{odd}"]


def test_explain_totals_the_hit_and_shows_each_layer():
    pytest.importorskip("lexiplug_proximity_boost")
    pytest.importorskip("lexiplug_boost")
    layers = ["--with", "proximity-boost", "--with", "boost-value:key=lang,value=fr,factor=3"]
    best = objects("search", "docs.csv", "plum fig", *layers)[0]
    (tree,) = objects("explain", "docs.csv", "plum fig", best["id"], *layers)
    assert (tree["id"], tree["score"], tree["label"]) == ("tart", best["score"], "boost-value")
    assert objects("search", "docs.csv", "plum fig", *layers[2:], *layers[:2])[0]["score"] < best["score"]
    drawn = run("explain", "docs.csv", "plum fig", "tart", *layers).stdout
    assert re.search(r"└─ \(boost-value\) +[\d.]+ +67%  █", drawn)
    assert re.search(r"│  └─ \(proximity-boost\) +[\d.]+ +\d+%  █", drawn)
    assert re.search(r"└─ fig .*tf 1, df 1", drawn)


def test_explain_says_why_a_document_is_no_hit():
    assert "does not match" in run("explain", "docs.jsonl", "plum", "oat").stdout
    assert "a filter excludes" in run("explain", "docs.jsonl", "plum", "jam", "--where", "lang=fr").stdout


def test_a_saved_index_searches_as_its_source_does_and_keeps_its_analyzer():
    analyzer, where = ["--analyzer", "standard:min_length=2"], ["--where", "year>1000"]
    assert "Indexed 4 documents" in run("index", "docs.csv", "saved", *analyzer).stdout
    assert objects("search", "saved", "a plum", *where) == objects("search", "docs.csv", "a plum", *where, *analyzer)
    assert "min_length=2" in run("search", "saved", "plum", "--analyzer", "standard", status=2).stderr
    assert "saved index" in run("search", "saved", "plum", "--text-column", "x", status=2).stderr


def test_indexing_again_changes_nothing_unless_told_how(folder):
    write(folder / "more.jsonl", [{"id": "jam", "text": "fig jam"}, {"id": "pie", "text": "plum pie"}])
    run("index", "docs.jsonl", "saved")
    assert "--update" in run("index", "more.jsonl", "saved", status=2).stderr
    run("index", "bad.jsonl", "saved", "--update", status=1)
    run("index", "bad.jsonl", "saved", "--overwrite", status=1)
    assert ids("saved", "plum") == ["jam", "tart", "wine"]
    assert "Added 1 document and replaced 1" in run("index", "more.jsonl", "saved", "--update").stdout
    assert ids("saved", "plum") == ["pie", "tart", "wine"]
    run("index", "more.jsonl", "saved", "--overwrite")
    assert ids("saved", "plum") == ["pie"]


def test_plugins_lists_parameters_clashes_and_what_is_broken(registry):
    bm25 = registry.get("scorer", "bm25")
    (row,) = [row for row in objects("plugins", "scorer") if row["name"] == "bm25"]
    assert row["parameters"][0] == {"name": "k1", "default": "1.5", "expects": "a finite number, at least 0"}
    assert "preset k1=2,b=1" in run("plugins", "bm25").stdout
    registry._plugins += [
        *(lexiplug.Plugin(name, f"{name} 1", {"scorer": {"twin": bm25}}) for name in ("left", "right")),
        lexiplug.Plugin("bent", "bent 1", error="OSError: [red]\x1b"),
    ]
    printed = run("plugins").stdout
    assert "left 1: clashes with right 1" in printed
    assert r"bent 1: OSError: [red]\x1b" in printed
    assert objects("plugins", "bent")[0]["kind"] == "broken"


def test_help_names_every_command_and_a_slip_gets_a_suggestion():
    listed = run("--help").stdout
    assert all(f"  {name} " in listed for name in COMMANDS)
    assert "did you mean 'search'?" in run("serch", status=2).stderr
    assert re.fullmatch(r"lexiplug \d\S*\n", run("--version").stdout)


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_shows_on_a_terminal_only(monkeypatch, terminal):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setenv("TERM", "xterm")
    reader, writer = pty.openpty() if terminal else os.pipe()
    with os.fdopen(writer, "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        with progress.progress_bar("[red]Work") as report:
            report(1, 2)
        print("end", file=stream, flush=True)
        shown = b""
        while b"end" not in shown:
            shown += os.read(reader, 10_000)
    os.close(reader)
    assert (b"[red]Work" in shown) == terminal


def test_a_closed_pipe_ends_the_process_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROCESS, "search", "docs.jsonl", "plum"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_search_works_in_any_encoding_and_imports_nothing_heavy(folder):
    write(folder / "cat.jsonl", [{"text": "plum 猫"}])
    environment = os.environ | {"PYTHONIOENCODING": "latin-1", "PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([*PROCESS, "search", "cat.jsonl", "plum"], capture_output=True, env=environment, check=True)
    assert rb"**plum** \u732b" in done.stdout
    imported = set(re.findall(r"\| +(\w+)", done.stderr.decode()))
    assert "numpy" in imported
    assert not imported & {"rich", "numba", "pytest", "hypothesis"}
