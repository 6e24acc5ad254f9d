"""Any change to a closed index is an error that names the file, and never a wrong hit."""

import re

import attrs
import numpy as np
import pytest
from index.helpers import contents, index_of

from lexiplug import DataError, Document, Engine, Index
from lexiplug.index.storage import files, manifest


def reading(index):
    engine = Engine(index, "bm25f", executor="numba")
    hits = engine.search("plum fig", 50, phrases="plum jam", where={"n": {"gte": 1}})
    return hits, [hit.document for hit in hits], engine.score("d2", "w2")


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """The files of an index with several blocks to an array."""
    monkeypatch.setattr(files, "BLOCK", 32)
    index = index_of(Document(f"d{n}", f"plum jam w{n}", {"title": "fig"}, {"n": n}) for n in range(10))
    index.delete("d4")
    index.save(tmp_path)
    paths = [path for path in tmp_path.iterdir() if path.suffix != ".lock"]
    assert sorted(path.suffix for path in paths) == [".deletions", ".manifest", ".segment"]
    return paths


def test_every_altered_byte_is_found_before_it_is_used(tmp_path, saved):
    right, lazily = reading(Index.open(tmp_path)), 0
    for path in saved:
        whole = path.read_bytes()
        for place, byte in enumerate(whole):
            path.write_bytes(whole[:place] + bytes([byte ^ 1 << place % 8]) + whole[place + 1 :])
            with pytest.raises(DataError, match=re.escape(path.name)):  # noqa: PT012
                index = Index.open(tmp_path)
                lazily += 1
                assert reading(index) == right
                index.verify()
        path.write_bytes(whole)
    assert lazily > 100


def test_a_file_of_another_size_or_a_missing_one_is_refused_on_opening(tmp_path, saved):
    for path in saved:
        whole = path.read_bytes()
        for data in [*(whole[:size] for size in range(0, len(whole), 7)), whole[:-1], whole + b"\n", None]:
            path.unlink() if data is None else path.write_bytes(data)
            with pytest.raises(DataError, match=re.escape(path.name)):
                Index.open(tmp_path)
        path.write_bytes(whole)


def test_damage_is_not_copied_by_a_save_and_overwriting_mends_it(tmp_path):
    index = Index.build(tmp_path / "a", ["plum jam"])
    (path,) = (tmp_path / "a").glob("*.segment")
    path.write_bytes(path.read_bytes().replace(b"\xa3jam", b"\xa3ham"))
    with pytest.raises(DataError, match=path.name):
        Index.open(tmp_path / "a").save(tmp_path / "b")
    assert not Index.is_saved(tmp_path / "b")
    index.save(tmp_path / "a", overwrite=True)
    assert Engine(Index.open(tmp_path / "a")).search("jam").ids == ["0"]
    assert contents(Index.open(tmp_path / "a")) == contents(index)


def test_a_newer_version_is_neither_opened_nor_saved_over(tmp_path):
    index, path = Index.build(tmp_path, ["plum"]), tmp_path / manifest.NAME
    path.write_bytes(b"lexiplug index, version 2 and anything\nelse")
    for action in (Index.open, index.save):
        with pytest.raises(DataError, match=r"lexiplug\.manifest is in format version 2"):
            action(tmp_path)


def test_a_manifest_cannot_name_a_file_elsewhere(tmp_path):
    Index.build(tmp_path, ["plum"])
    saved = manifest.read_manifest(tmp_path)
    outside = saved.parts[0][0]._replace(name="../notes.txt")
    (tmp_path / manifest.NAME).write_bytes(saved._replace(parts=[(outside, None)]).encode())
    with pytest.raises(DataError, match=r"notes\.txt"):
        Index.open(tmp_path)


@pytest.mark.parametrize("docs", [[0, 9], [1, 0]])
def test_postings_that_were_written_wrongly_reach_no_executor(tmp_path, docs):
    index = index_of([["plum"], ["plum"]])
    (part,) = index.snapshot().parts
    wrong = attrs.evolve(part.segment, postings=part.segment.postings._replace(docs=np.array(docs, np.int32)))
    index._publish([attrs.evolve(part, segment=wrong)], ["text"])
    index.save(tmp_path)
    with pytest.raises(DataError, match="out of order or out of range"):
        Engine(Index.open(tmp_path), executor="numba").search("plum")
