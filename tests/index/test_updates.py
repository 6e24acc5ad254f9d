import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from index.helpers import contents, index_of

from lexiplug import DataError, Document, Engine, Index, UsageError
from lexiplug.index.hashing import hash_table
from lexiplug.index.packing import pack_each


def test_the_last_of_equal_ids_wins_within_one_add():
    index = index_of([Document("a", "plum"), Document("b", "fig"), Document("a", "oat")])
    assert (len(index), index["a"].text, Engine(index).search("plum").ids) == (2, "oat", [])


@pytest.mark.usefixtures("tiny_segments")
def test_numbers_skip_the_ids_in_use_and_are_not_given_twice():
    index = index_of(Document(str(number), "plum") for number in [*range(50), 52])
    assert index.add(["fig"] * 20) == ["50", "51", *map(str, range(53, 71))]
    index.delete("70")
    assert index.add(["oat", Document("71", "jam")]) == ["72", "71"]


@pytest.mark.usefixtures("tiny_segments")
def test_a_late_id_cannot_replace_a_document_that_was_given_its_number():
    index = index_of([Document("1", "old")])
    with pytest.raises(DataError, match="'2' was already given"):
        index.add([*["plum"] * 30, Document("2", "fig")])
    index.add([*["plum"] * 30, Document("1", "new"), Document("02", "fig")])
    assert (len(index), index["1"].text) == (32, "new")


@pytest.mark.usefixtures("tiny_segments")
@pytest.mark.parametrize("error", [OSError, KeyboardInterrupt])
def test_an_add_that_fails_halfway_changes_nothing(tmp_path, error):
    def failing():
        yield from (Document(f"d{number}", "fig", {"title": "oat"}) for number in range(40))
        raise error

    index = Index.build(tmp_path, [Document("d1", "plum")])
    before, files = index.snapshot(), sorted(tmp_path.iterdir())
    with pytest.raises(error):
        index.add(failing())
    assert index.snapshot() is before
    assert sorted(tmp_path.iterdir()) == files


def test_an_iterable_that_writes_to_the_index_is_refused():
    index = Index()
    with pytest.raises(UsageError, match="written to by the iterable"):
        index.add(index.add("plum")[0] for _ in range(2))


def test_the_index_keeps_its_own_copies(tmp_path):
    document = Document("a", ["plum"], {}, {"tags": ["x"]})
    index = index_of([document])
    index.save(tmp_path)
    document.metadata["tags"].append("y")
    for one in (index, Index.open(tmp_path)):
        one["a"].metadata["tags"].append("z")
        one["a"].text.append("jam")
        assert one["a"] == Document("a", ["plum"], {}, {"tags": ["x"]})


def test_hits_keep_the_documents_that_they_found():
    index = index_of([Document("a", "plum jam")])
    hits = Engine(index).search("plum")
    index.add(Document("a", "fig"))
    assert hits[0].document.text == "plum jam"


def test_single_adds_leave_few_segments_and_deletes_free_their_room():
    index = Index()
    for number in range(600):
        index.add(f"plum w{number}")
    assert len(index.snapshot().parts) < 20
    index.delete(map(str, range(1, 600)))
    assert len(index.snapshot().ids) <= 2


def test_ids_and_terms_with_one_hash_are_told_apart(tmp_path):
    one, other = "plumless", "buckeroo"
    assert len(set(hash_table(pack_each([one, other])) >> 32)) == 1
    index_of([Document(one, one), Document("both", f"{one} {other}")]).save(tmp_path)
    index = Index.open(tmp_path)
    assert other not in index
    assert (Engine(index).search(other).ids, Engine(index).search(one).ids) == (["both"], [one, "both"])
    index.add(Document(other, "fig"))
    assert (len(index), index[one].text) == (3, one)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda index: pickle.loads(pickle.dumps(index))])
def test_a_pickle_is_a_whole_copy(tmp_path, duplicate):
    index = Index.build(tmp_path, ["walking boots", "sun hat", {"title": "walks", "n": 1}], "english")
    index = Index.open(tmp_path)
    index.add("walked")
    index.delete("0")
    twin = duplicate(index)
    assert contents(twin) == contents(index)
    assert Engine(twin).search("walk", where={"n": 1}) == Engine(index).search("walk", where={"n": 1}) != []
    assert (twin.add("new"), len(twin), len(index)) == (["4"], 4, 3)


@pytest.mark.parametrize("executor", ["numpy", "numba"])
def test_searches_see_whole_versions_while_one_thread_writes(tmp_path, executor):
    def version(number):
        return [Document(f"d{n}", "plum " * (1 + (n + number) % 3), {}, {"version": number}) for n in range(12)]

    Index.build(tmp_path, version(0))
    index = Index.open(tmp_path)
    engine = Engine(index, executor=executor)
    expected = [Engine(index_of(version(number))).search("plum", 5) for number in range(3)]

    def write():
        for number in range(1, 120):
            index.add(version(number))
            if number % 20 == 0:
                index.save(tmp_path)

    def read():
        seen = set()
        while not writer.done():
            hits = engine.search("plum", 5, where={"version": {"gte": 0}})
            (number,) = {hit.document.metadata["version"] for hit in hits}
            assert hits == expected[number % 3]
            seen.add(number)
        return seen

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(5) as pool:
            writer = pool.submit(write)
            readers = [pool.submit(read) for _ in range(4)]
            writer.result()
            assert len(set().union(*(reader.result() for reader in readers))) > 1
    finally:
        sys.setswitchinterval(interval)


def test_writers_on_many_threads_lose_nothing():
    index = Index()
    with ThreadPoolExecutor(4) as pool:
        given = [name for names in pool.map(index.add, ["plum"] * 200) for name in names]
    assert sorted(given) == sorted(index) == sorted(map(str, range(200)))
