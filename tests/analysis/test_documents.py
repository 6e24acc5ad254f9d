import datetime

import numpy as np
import pytest

import lexiplug
from lexiplug import Document, limits


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("plum jam", Document("0", "plum jam")),
        (["plum", "jam"], Document("0", ["plum", "jam"])),
        (Document(7, None, None, None), Document("7", "")),
        (Document(np.int64(7), np.str_("jam")), Document("7", "jam")),
        ({"_id": "d", "title": "T", "text": "jam", "year": 1}, Document("d", "jam", {"title": "T"}, {"year": 1})),
        ({"id": "d", "_id": "x", "fields": {"tags": ("a",)}}, Document("d", "", {"tags": ["a"]}, {"_id": "x"})),
        (Document("d", "", {}, {"n": np.int8(1), "v": np.ones(1)}), Document("d", "", {}, {"n": 1, "v": [1.0]})),
    ],
)
def test_what_is_accepted_as_a_document(given, stored):
    index = lexiplug.Index()
    assert index.add([given]) == [stored.id]
    assert index[stored.id] == stored


@pytest.mark.parametrize("lone", ["plum jam", {"text": "plum jam"}, Document(text="plum jam")])
def test_a_lone_document_is_not_taken_for_a_list(lone):
    index = lexiplug.Index()
    assert index.add(lone) == ["0"]
    assert index["0"].text == "plum jam"


def test_a_generator_may_reuse_and_change_its_document():
    def reused():
        document = Document("", ["w"], {"title": ""}, {"tags": []})
        for name in "ab":
            document.id = document.text[0] = document.fields["title"] = name
            document.metadata["tags"].append(name)
            yield document

    index = lexiplug.Index()
    index.add(reused())
    assert index["a"] == Document("a", ["a"], {"title": "a"}, {"tags": ["a"]})


def test_fields_that_only_some_documents_have_stay_with_them():
    documents = [Document("0", "x"), Document("1", "x", {"b": "y"}), Document("2", "x", {"a": "z"}), Document("3", "x")]
    index = lexiplug.Index()
    index.add(documents)
    assert [index[name] for name in "0123"] == documents
    assert list(lexiplug.Engine(index).search("z").ids) == ["2"]


def test_batches_do_not_change_results(monkeypatch):
    def scores():
        index = lexiplug.Index()
        index.add(Document(str(n % 25), "jam " * (n % 7), {"title": "jam"} if n % 3 else {}) for n in range(40))
        hits = lexiplug.Engine(index).search("jam", k=40)
        return list(hits.ids), list(hits.scores), len(index.snapshot().parts)

    *whole, _ = scores()
    monkeypatch.setattr("lexiplug.index.intake.BATCH_CHARACTERS", 500)
    *batched, parts = scores()
    assert batched == whole
    assert parts > 1


def circular():
    metadata = {}
    metadata["self"] = metadata
    return metadata


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (None, "not NoneType"),
        (b"jam", "not bytes"),
        ({"body": "jam"}, r"needs 'text'.*\['body'\]"),
        ({"text": "", "title": "a", "fields": {"title": "b"}}, "'title' twice"),
        (Document(""), "non-empty string"),
        (Document(1.5), "not 1.5"),
        (Document(True), "not True"),
        (Document("x" * (limits.ID_CHARACTERS + 1)), "longer than the limit"),
        (Document("d", float("nan")), "document 'd': 'text' must be a string"),
        (Document("d", ["a", ""]), "non-empty strings"),
        (Document("d", "", {"title": 3}), "'title' must be a string"),
        (Document("d", "", {"text": "a"}), "name of the body"),
        (Document("d", "", {3: "a"}), "field's name"),
        (Document("d", "", ["title"]), "fields must be a dict"),
        (Document("d", "", {f"f{n}": "" for n in range(limits.FIELDS)}), f"limit of {limits.FIELDS} fields"),
        (Document("d", "", {}, ["a"]), "metadata must be a dict"),
        (Document("d", "", {}, {1: "a"}), "keys are strings"),
        (Document("d", "", {}, {"day": datetime.date(2020, 1, 1)}), "'day' is a date"),
        (Document("d", "", {}, circular()), "nested deeper"),
        (Document("d", "x" * 600, {"title": "x" * 600}), "1,200 characters are past the limit"),
        ("x" * 1200, "1,200 characters are past the limit"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_bad_document_is_refused_and_nothing_is_added(bad, message, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 1000)
    index = lexiplug.Index()
    with pytest.raises(lexiplug.DataError, match=message):
        index.add(["good", bad])
    assert len(index) == 0
