import contextlib
import json
import os
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from lexiplug_sqlite import Fts5Analyzer, Fts5Index

import lexiplug
from lexiplug import DataError, Document, Engine, UsageError, conformance

ROWS = [
    ("Plum jam", "Boiling plums with sugar makes jam", "en"),
    ("Café notes", "The walker's café serves plum tart, and more plum tart", "fr"),
    ("Oat bar", None, None),
    (None, "fig roll " * 100 + "jam", "en"),
]
QUERIES = ("plum", "boiled plums", "CAFE tart", "jam oat", "walker's", "zinc", "")


def execute(path, sql, *parameters):
    # No patience, so a lock that the index holds fails the test.
    with contextlib.closing(sqlite3.connect(path, timeout=0)) as connection, connection:
        return connection.execute(sql, parameters).fetchall()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a b?#%.db"


def fill(path, options="", rows=ROWS):
    execute(path, f"CREATE VIRTUAL TABLE notes USING fts5(title, body, lang UNINDEXED{options})")
    for row in rows:
        execute(path, "INSERT INTO notes VALUES (?, ?, ?)", *row)
    return Fts5Index(path, "notes")


def builtin(store, rows=ROWS):
    index = lexiplug.Index(store.analyzer)
    index.add(Document(str(n), body, {"title": title}, {"lang": lang}) for n, (title, body, lang) in enumerate(rows, 1))
    return index


@conformance.parametrize("fts5", examples=15)
def test_conformance(check):
    check()


@pytest.mark.parametrize(
    "options",
    [
        "",
        ", tokenize=porter, prefix='2 3'",
        ", tokenize = 'trigram'",
        ", tokenize=\"unicode61 remove_diacritics 0 tokenchars ''','\"",
        ", /* tokenize=trigram, */ TOK = [porter ascii] -- detail=none)\n, detail=full",
    ],
)
def test_queries_go_through_the_tables_own_tokenizer(path, options):
    store = fill(path, options)
    ours, theirs = Engine(store), Engine(builtin(store))
    for query in QUERIES:
        assert ours.search(query) == theirs.search(query)
    for phrase in ("plums", "boil", "cafe", "walker", "um ta", "tart and", "plum tart"):
        matches = execute(path, "SELECT rowid FROM notes WHERE notes MATCH ?", f'"{phrase}"')
        assert sorted(ours.search(phrase, phrases=phrase).ids) == [str(rowid) for (rowid,) in matches]


def test_positions_and_fields_are_those_of_the_built_in_index(path):
    store = fill(path)
    ours, theirs = store.snapshot(), builtin(store).snapshot()
    assert ours.corpus == theirs.corpus
    assert ours.extents.tolist() == theirs.extents.tolist()
    for term in ("plum", "jam", "oat", "roll"):
        assert ours.positions(term).tolist() == theirs.positions(term).tolist()
        assert ours.field_counts(term)["title"].tolist() == theirs.field_counts(term)["title"].tolist()
    assert ours.positions("zinc").size == ours.field_counts("zinc")["title"].size == 0


def test_hits_have_documents_metadata_and_snippets(path):
    (hit,) = Engine(fill(path, ", tokenize=porter")).search("cafés serving plums", where={"lang": "fr"})
    assert hit.document == Document("2", ROWS[1][1], {"title": "Café notes"}, {"lang": "fr"})
    assert hit.snippet().highlight("[", "]") == "The walker's [café] [serves] [plum] tart, and more [plum] tart"


@pytest.mark.parametrize(
    ("tokenize", "text", "spelt"),
    [("unicode61", "\u0301a cafe\u0301s, İİ", ["a", "cafe\u0301s", "İİ"]), ("trigram", "Żó łw", ["Żó ", "ó ł", " łw"])],
)
def test_offsets_refer_to_the_text(tokenize, text, spelt):
    assert [text[token.start : token.end] for token in Fts5Analyzer(tokenize).tokens(text)] == spelt


@pytest.mark.parametrize("query", ['"plum', "plum NOT (", "plum'; DROP TABLE words; --", "plum* ^\0", "\ud800 plum"])
def test_a_query_is_never_syntax(path, query):
    engine = Engine(fill(path))
    assert engine.search(query) == engine.search("plum") != []


def test_a_term_need_not_be_valid_text(path):
    engine = Engine(fill(path, ", tokenize=porter", [("", "a丸ing", "")]))  # The stemmer undoubles a byte of 丸.
    assert engine.search("a丸ed").ids == ["1"]
    assert engine.search(["\ud800"]) == []


def test_odd_names_and_rowids_stay_what_they_are(path):
    table = '"x""; --"'
    execute(path, f"CREATE VIRTUAL TABLE {table} USING FTS5('it''s, (a)', [b\"c], `d e` unindexed)")
    for rowid in (-(2**63), -5, 2**63 - 1):
        execute(path, f"INSERT INTO {table} (rowid, 'it''s, (a)', [b\"c], `d e`) VALUES (?, 7, 'fig', x'00')", rowid)
    hits = Engine(Fts5Index(path, 'X"; --', text='b"c')).search("7")
    assert hits.ids == ["-5", str(-(2**63)), str(2**63 - 1)]
    assert hits[0].document == Document("-5", "fig", {"it's, (a)": "7"})


def test_an_external_content_table_lends_ids_and_metadata(path):
    execute(path, "CREATE TABLE posts (n INTEGER PRIMARY KEY, slug, body, year, secret)")
    execute(path, "INSERT INTO posts VALUES (3, 'a', 'plum jam', 2020, 'x'), (9, 'b', 'plum', 2024, 'y')")
    execute(path, "CREATE VIRTUAL TABLE search USING fts5(body, content=posts, content_rowid=n)")
    execute(path, "INSERT INTO search (search) VALUES ('rebuild')")
    execute(path, "INSERT INTO posts VALUES (5, 'c', 'plum, never indexed', 2020, 'z')")
    engine = Engine(Fts5Index(path, "search", id="slug", metadata="year"))
    assert engine.search("plum").ids == ["b", "a"]
    assert [hit.document for hit in engine.search("plum", where={"year": 2020})] == [
        Document("a", "plum jam", {}, {"year": 2020})
    ]


def test_a_contentless_table_ranks_without_text(path):
    store = fill(path, ", content=''")
    assert Engine(store).search("plum jam") == Engine(builtin(store)).search("plum jam")
    assert store["1"] == Document("1", "", {"title": ""})
    execute(path, "INSERT INTO notes (notes, rowid, body) VALUES ('delete', 1, 'jam')")  # Leaves its `plum` behind.
    assert Engine(store).search("plum").ids == ["2"]


@pytest.mark.skipif(sqlite3.sqlite_version_info < (3, 43), reason="these options came with SQLite 3.43")
@pytest.mark.parametrize("options", ["", ", content='', contentless_delete=1"])
def test_secure_deletes_and_tombstones_are_honoured(path, options):
    store = fill(path, options, [*ROWS, ("plum", "plum", "")])
    if not options:
        execute(path, "INSERT INTO notes (notes, rank) VALUES ('secure-delete', 1)")
    execute(path, "DELETE FROM notes WHERE rowid IN (3, 5)")
    execute(path, "INSERT INTO notes (rowid, title) VALUES (3, 'Fig bar')")
    expected = builtin(store, [*ROWS[:2], ("Fig bar", None, None), ROWS[3]])
    assert Engine(store).search("plum oat fig") == Engine(expected).search("plum oat fig")


@pytest.mark.parametrize("option", ["detail=column", "detail=none", "columnsize=0"])
def test_a_table_without_the_counts_is_refused(path, option):
    with pytest.raises(UsageError, match=f"with {option} it keeps"):
        fill(path, f", {option}")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"table": "notes_data"}, UsageError, "no such FTS5 table; the database has 'notes'"),
        ({"text": "lang"}, UsageError, "text must be one of the columns 'title', 'body'; got 'lang'"),
        ({"metadata": ["year"]}, UsageError, "metadata must be one of the columns"),
        ({"max_lag": float("nan")}, UsageError, "max_lag"),
        ({"cache_bytes": "many"}, UsageError, "cache_bytes"),
        ({"id": "lang"}, DataError, "a row has no id in the column 'lang'"),
        ({"path": __file__}, DataError, "not a database"),
        ({"path": "absent.db"}, DataError, "absent.db"),
    ],
)
def test_bad_arguments_are_named_and_leave_no_lock(path, arguments, error, message):
    fill(path)
    with pytest.raises(error, match=message) as kept:
        Fts5Index(**{"path": path, "table": "notes"} | arguments)
    execute(path, "DELETE FROM notes")
    assert kept.value.__traceback__


def test_repeated_ids_are_refused(path):
    fill(path, rows=[ROWS[0], ROWS[3]])
    with pytest.raises(DataError, match="several rows have the id 'en'"):
        Fts5Index(path, "notes", id="lang")


def test_the_database_is_left_as_it_was(path):
    fill(path).close()
    before = path.read_bytes()
    with Fts5Index(path, "notes") as store:
        assert Engine(store).search("plum tart", phrases="plum tart")[0].snippet().matches
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_commit_gives_a_new_snapshot_and_leaves_old_hits_alone(path, journal):
    execute(path, f"PRAGMA journal_mode = {journal}")
    engine = Engine(store := fill(path))
    hits, before = engine.search("plum"), Engine(builtin(store))
    execute(path, "UPDATE notes SET body = 'kiwi tart' WHERE rowid = 2")
    assert execute(path, "PRAGMA wal_checkpoint(TRUNCATE)")[0][0] == 0
    after = builtin(store, [ROWS[0], ("Café notes", "kiwi tart", "fr"), *ROWS[2:]])
    assert engine.search("plum kiwi") == Engine(after).search("plum kiwi")
    assert engine.score(hits, "tart sugar") == before.score(hits.ids, "tart sugar")
    assert {hit.document.text for hit in hits} == {ROWS[0][1], ROWS[1][1]}


def test_a_replaced_file_is_followed_and_so_is_its_tokenizer(path):
    engine = Engine(fill(path))
    fill(other := path.with_name("other.db"), ", tokenize=porter").close()
    assert engine.search("boils") == []
    other.replace(path)
    assert engine.search("boils").ids == ["1"]


def test_max_lag_puts_off_the_next_snapshot(path):
    fill(path)
    store = Fts5Index(path, "notes", max_lag=3600)
    execute(path, "DELETE FROM notes")
    assert len(store) == len(ROWS)
    store.close()
    assert len(store) == 0


def test_threads_see_whole_commits_while_another_writes(path):
    execute(path, "PRAGMA journal_mode = wal")
    engine, stop = Engine(fill(path, rows=[("", "plum", ""), ("", "fig", "")])), threading.Event()

    def search():
        seen = set()
        while not stop.is_set() or not seen:
            hits = engine.search("plum fig")
            seen.add(tuple(sorted(hit.document.text for hit in hits)))
            assert hits.scores[0] == hits.scores[1]
        return seen

    with ThreadPoolExecutor(3) as pool, contextlib.closing(sqlite3.connect(path, isolation_level=None)) as writer:
        readers = [pool.submit(search) for _ in range(3)]
        try:
            for _ in range(40):
                writer.execute("UPDATE notes SET body = CASE body WHEN 'plum' THEN 'fig' ELSE 'plum' END")
                stop.wait(0.003)
        finally:
            stop.set()
    assert [reader.result() for reader in readers] == [{("fig", "plum")}] * 3


@pytest.fixture(scope="module")
def scifact(tmp_path_factory):
    """The table; the built-in index of the terms that SQLite lists for each document; and the queries."""
    if "LEXIPLUG_DATA" not in os.environ:
        pytest.skip("LEXIPLUG_DATA does not name a folder of test collections")
    folder, path = Path(os.environ["LEXIPLUG_DATA"], "scifact"), tmp_path_factory.mktemp("scifact") / "scifact.db"
    rows = [*map(json.loads, (folder / "corpus.jsonl").read_bytes().splitlines())]
    terms = [{"title": [], "text": []} for _ in rows]
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("CREATE VIRTUAL TABLE papers USING fts5(id UNINDEXED, title, text, tokenize=porter)")
        connection.executemany("INSERT INTO papers VALUES (:_id, :title, :text)", rows)
        connection.execute("CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, papers, instance)")
        for term, rowid, column in connection.execute("SELECT term, doc, col FROM words ORDER BY offset"):
            terms[rowid - 1][column].append(term)
    store = Fts5Index(path, "papers", id="id")
    index = lexiplug.Index(store.analyzer)
    index.add({"id": row["_id"], **fields} for row, fields in zip(rows, terms, strict=True))
    return store, index, list(lexiplug.read_judgments(folder).queries.values())


@pytest.mark.parametrize("scorer", ["bm25", "pl2", "dirichlet", "bm25f:weights.title=2", "window-bm25:widths=[32]"])
def test_scifact_gives_the_hits_of_the_built_in_index(scifact, scorer):
    if scorer != "bm25":
        pytest.importorskip("lexiplug_" + scorer.partition(":")[0].replace("-", "_"))
    store, index, queries = scifact
    ours, theirs = (Engine(one, scorer, executor="numpy").search_many(queries, 100) for one in (store, index))
    assert ours == theirs
    assert len(ours) == 300
    assert all(ours)
