import json
import shutil
from pathlib import Path

import attrs
import filelock
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from index.helpers import contents, data_files, index_of, python

import lexiplug
from lexiplug import DataError, Document, Engine, Index, UsageError
from lexiplug.index.storage import folder as disk

VERSION_1 = Path(__file__).parent / "version-1"

any_text = st.text(st.one_of(st.characters(), st.sampled_from("\0\n\ud83d\udc08")), max_size=8)
any_value = st.recursive(
    st.one_of(st.none(), st.booleans(), st.floats(), st.integers(-(2**70), 2**70), any_text),
    lambda inner: st.one_of(st.lists(inner, max_size=3), st.dictionaries(any_text, inner, max_size=3)),
    max_leaves=5,
)
any_name = any_text.filter(bool)
any_content = st.one_of(any_text, st.lists(any_name, max_size=3))
any_document = st.builds(
    Document,
    any_name,
    any_content,
    st.dictionaries(any_name, any_content, max_size=2),
    st.dictionaries(any_text, any_value, max_size=3),
)


@settings(max_examples=50)
@given(st.lists(any_document, max_size=4))
def test_any_document_comes_back_exactly(tmp_path, documents):
    index = index_of(documents)
    index.save(tmp_path, overwrite=True)
    opened = Index.open(tmp_path)
    assert contents(opened) == contents(index)
    for query in [document.text for document in documents]:
        assert Engine(opened).search(query) == Engine(index).search(query)


def test_the_locale_and_the_size_of_a_number_change_nothing(tmp_path):
    script = r"""
import sys, lexiplug
metadata = {"\udc80": [10**5000, -(2**63) - 1, float("nan"), -0.0]}
document = lexiplug.Document("\ud83d\udc08", "\u017c\u00f3\u0142w \ud800", {"\u732b": "\U0001f408"}, metadata)
lexiplug.Index.build(sys.argv[1], document)
back = lexiplug.Engine(lexiplug.Index.open(sys.argv[1])).search("\u017c\u00f3\u0142w")[0].document
sys.set_int_max_str_digits(0)
print(ascii(back) == ascii(document))
"""
    assert python(script, tmp_path, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0") == "True"


def test_opening_and_searching_imports_no_lock_and_no_compiler(tmp_path):
    Index.build(tmp_path, ["plum jam"])
    script = """
import sys, lexiplug
hits = lexiplug.Engine(lexiplug.Index.open(sys.argv[1])).search("plum")
print(hits.ids, {"filelock", "numba"} & set(sys.modules))
"""
    assert python(script, tmp_path) == "['0'] set()"


def test_a_version_1_index_opens_and_takes_updates(tmp_path):
    shutil.copytree(VERSION_1, tmp_path, dirs_exist_ok=True)
    documents = [
        Document("jam", "Plum jam, and more plum", {"title": "Żółw 猫"}, {"year": 2020, "tags": ["x"], "big": 10**30}),
        Document("0", "plum tart"),
        Document("tokens", ["plum", "Fig"], {}, {"year": 1999.5}),
    ]
    index, fresh = Index.open(tmp_path), index_of(documents)
    index.verify()
    assert contents(index) == contents(fresh)
    for options in ({}, {"phrases": "plum jam"}, {"where": {"year": {"lt": 2000}}}):
        ours, theirs = (Engine(one, "bm25f").search("plum 猫", **options) for one in (index, fresh))
        assert ours == theirs != []
    assert index.add("oat") == ["2"]
    index.save(tmp_path)
    assert len(Index.open(tmp_path)) == 4


def test_a_save_writes_only_what_is_new(tmp_path):
    index = Index.build(tmp_path, [f"plum w{number}" for number in range(99)])
    first = data_files(tmp_path)
    for reopened in (False, True):
        before, index = data_files(tmp_path), Index.open(tmp_path) if reopened else index
        index.add("fig")
        index.save(tmp_path)
        assert len(data_files(tmp_path).items() - before.items()) == 1
    before = data_files(tmp_path)
    index.delete("3")
    index.save(tmp_path)
    assert [Path(name).suffix for name, _ in data_files(tmp_path).items() - before.items()] == [".deletions"]
    assert first.items() <= data_files(tmp_path).items()
    index.delete(list(index))
    index.save(tmp_path)
    assert not data_files(tmp_path)


def test_a_stale_handle_is_refused_and_loses_nothing(tmp_path):
    Index.build(tmp_path / "a", ["plum"])
    first, second, idle = (Index.open(tmp_path / "a") for _ in range(3))
    idle.save(tmp_path / "a")
    first.add(Document("first", "fig"))
    first.save(tmp_path / "a")
    second.add(Document("second", "oat"))
    with pytest.raises(DataError, match="stale"):
        second.save(tmp_path / "a")
    second.save(tmp_path / "b")
    assert [sorted(Index.open(tmp_path / name)) for name in "ab"] == [["0", "first"], ["0", "second"]]


def test_another_index_is_replaced_only_on_request(tmp_path):
    def unread():
        raise AssertionError("the folder is checked before any document is read")
        yield

    Index.build(tmp_path, ["plum"])
    with pytest.raises(DataError, match="already holds an index"):
        index_of(["fig"]).save(tmp_path)
    with pytest.raises(DataError, match="already holds an index"):
        Index.build(tmp_path, unread())
    with pytest.raises(DataError):
        Index.build(tmp_path, ["fig", 5], overwrite=True)
    assert Index.open(tmp_path)["0"].text == "plum"
    Index.build(tmp_path, ["oat"], overwrite=True)
    assert (Index.open(tmp_path)["0"].text, len(data_files(tmp_path))) == ("oat", 1)


def test_one_handle_keeps_several_folders_up_to_date(tmp_path):
    index = Index()
    for name in "abab":
        index.add("plum")
        index.save(tmp_path / "deep" / name)
    shutil.rmtree(tmp_path / "deep" / "a")
    index.save(tmp_path / "deep" / "a")
    assert [len(Index.open(tmp_path / "deep" / name)) for name in "ab"] == [4, 4]


def test_there_is_one_writer_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "LOCK_SECONDS", 0.01)
    index = Index.build(tmp_path, ["plum"])
    with filelock.FileLock(tmp_path / disk.LOCK):
        assert len(Index.open(tmp_path)) == 1
        with pytest.raises(DataError, match="another writer"):
            index.save(tmp_path)


def test_saving_leaves_foreign_files_alone(tmp_path):
    Index.build(tmp_path, ["plum"])
    (own,) = data_files(tmp_path)
    foreign = ["notes.txt", "a.segment", "lexiplug-old.segment", f"{own}.bak", f"copy/{own}"]
    (tmp_path / "copy").mkdir()
    for name in foreign:
        (tmp_path / name).write_text(name)
    Index().save(tmp_path, overwrite=True)
    assert [(tmp_path / name).read_text() for name in foreign] == foreign
    assert not (tmp_path / own).exists()


def test_a_reader_outlives_the_files_that_another_process_replaces(tmp_path):
    Index.build(tmp_path / "a", ["plum jam", "fig"])
    reader = Index.open(tmp_path / "a")
    python("import sys, lexiplug; lexiplug.Index.build(sys.argv[1], ['oat'], overwrite=True)", tmp_path / "a")
    assert Engine(reader).search("plum oat")[0].document.text == "plum jam"
    reader.save(tmp_path / "b")
    assert contents(Index.open(tmp_path / "b")) == contents(reader)


def test_a_save_in_the_midst_of_opening_gives_the_new_index(tmp_path, monkeypatch):
    Index.build(tmp_path, ["plum"])

    def save_first(*arguments):
        monkeypatch.undo()
        Index.build(tmp_path, ["fig"], overwrite=True)
        return disk.map_file(*arguments)

    monkeypatch.setattr(disk, "map_file", save_first)
    assert Index.open(tmp_path)["0"].text == "fig"


def test_what_is_not_an_index_is_refused(tmp_path):
    (tmp_path / "file").write_text("plum")
    for path in (tmp_path, tmp_path / "absent", tmp_path / "file"):
        assert not Index.is_saved(path)
        with pytest.raises(DataError, match="not a saved index"):
            Index.open(path)
    with pytest.raises(DataError, match="cannot save"):
        Index().save(tmp_path / "file")
    with pytest.raises(UsageError, match="path of a folder"):
        Index().save("")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
    Index().save(tmp_path)
    assert Index.is_saved(str(tmp_path))


def test_a_function_must_be_given_again_and_be_the_same(tmp_path):
    Index.build(tmp_path, ["Plum jam", ["ready", "made"]], str.split)
    assert Engine(Index.open(tmp_path, lambda text: text.split(" "))).search("Plum").ids == ["0"]
    with pytest.raises(UsageError, match="give it again"):
        Index.open(tmp_path)
    with pytest.raises(DataError, match=r"gives \['plum', 'jam'\] where the index has \['Plum', 'jam'\]"):
        Index.open(tmp_path, lambda text: text.lower().split())


def test_a_function_is_sampled_on_whole_documents(tmp_path):
    Index.build(tmp_path, [json.dumps(["plum"] * 500)], json.loads)
    assert Engine(Index.open(tmp_path, json.loads)).search('["plum"]').ids == ["0"]


def test_another_spec_is_refused(tmp_path):
    Index.build(tmp_path, ["plum"], "standard:min_length=2")
    assert Index.open(tmp_path, "standard:min_length=2").analyzer == Index.open(tmp_path).analyzer
    with pytest.raises(UsageError, match="min_length=2"):
        Index.open(tmp_path, "standard")


def test_a_plugin_that_has_changed_its_terms_is_refused(tmp_path):
    def release(letters):
        @attrs.frozen
        class Stems(lexiplug.Analyzer):
            def tokens(self, text):
                return [lexiplug.Token(word[:letters], place, 0, 0) for place, word in enumerate(text.split())]

        class Plugin:
            @lexiplug.hookimpl
            def lexiplug_analyzers(self):
                return {"stems": Stems}

        registry = lexiplug.Registry(discover=False)
        registry.register(Plugin())
        return registry

    Index.build(tmp_path, ["walking boots"], "stems", registry=release(4))
    assert len(Index.open(tmp_path, registry=release(4))) == 1
    with pytest.raises(DataError, match="not the one that built"):
        Index.open(tmp_path, registry=release(5))


def test_a_deleted_document_leaves_the_manifest(tmp_path):
    index = Index.build(tmp_path, ["secret", "plum"])
    index.delete("0")
    index.save(tmp_path)
    assert b"secret" not in (tmp_path / "lexiplug.manifest").read_bytes()


@pytest.mark.usefixtures("tiny_segments")
def test_streaming_moves_each_batch_to_the_folder_and_commits_once(tmp_path):
    documents = [Document(f"d{number % 70}", f"plum w{number % 9} " * 8, {}, {"n": number}) for number in range(100)]

    def watched():
        yield from documents
        assert len(data_files(tmp_path)) > 5
        assert not Index.is_saved(tmp_path)

    built, fresh = Index.build(tmp_path, watched()), index_of(documents)
    assert sum(not part.segment.file_bytes for part in built.snapshot().parts) <= 1
    assert len(data_files(tmp_path)) == sum(1 + (part.live is not None) for part in built.snapshot().parts)
    for index in (built, Index.open(tmp_path)):
        assert contents(index) == contents(fresh)
        assert Engine(index).search("plum w3", 30) == Engine(fresh).search("plum w3", 30)


@pytest.mark.usefixtures("tiny_segments")
def test_a_large_add_survives_another_handle_tidying_the_folder(tmp_path):
    index = Index.build(tmp_path, ["plum"])
    index.add(["fig " * 300] * 3)
    assert len(data_files(tmp_path)) > 1
    Index.open(tmp_path).save(tmp_path)
    assert (len(Index.open(tmp_path)), len(data_files(tmp_path))) == (1, 1)
    index.save(tmp_path)
    assert contents(Index.open(tmp_path)) == contents(index)
