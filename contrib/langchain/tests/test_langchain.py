import asyncio
import pickle
import threading
from datetime import UTC, date, datetime, timedelta, timezone
from pathlib import Path
from uuid import UUID

import pytest
from langchain_core.documents import Document
from langchain_core.runnables import ConfigurableField
from langchain_tests.integration_tests import RetrieversIntegrationTests
from lexiplug_langchain import LexiplugRetriever

import lexiplug

pytestmark = pytest.mark.usefixtures("offline")

TEXTS = ["plum jam", "plum tart with plum", "a plum and a fig", "oat bar"]
METADATAS = [{"lang": "en", "year": 2020}, {"lang": "fr", "year": 2021}, {"lang": "en", "year": 2022}, {}]


def made(**options):
    return LexiplugRetriever.from_texts(TEXTS, METADATAS, ["a", "b", "c", "d"], **options)


def ids(documents):
    return [document.id for document in documents]


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.mark.anyio
class TestLangChainsOwnSuite(RetrieversIntegrationTests):
    retriever_constructor = LexiplugRetriever
    retriever_query_example = "plum"

    @property
    def retriever_constructor_params(self):
        return {"engine": made().engine}


def test_documents_and_scores_are_the_engines():
    retriever = made(bm25_params={"k1": 0.9})
    hits = lexiplug.Engine(retriever.engine.index, "bm25:k1=0.9").search("plum")
    assert [(one.id, score) for one, score in retriever.search_with_scores("plum")] == [(h.id, h.score) for h in hits]
    assert retriever.invoke("jam", verbose=False) == [Document("plum jam", id="a", metadata=METADATAS[0])]
    retriever.score_key = "score"
    assert [one.metadata["score"] for one in retriever.invoke("plum")] == hits.scores
    assert "score" not in retriever.engine.index["a"].metadata


@pytest.mark.parametrize("wait", [False, True], ids=["invoke", "ainvoke"])
def test_each_call_takes_the_options_of_a_search(wait):
    retriever = made()

    def call(**options):
        return ids(asyncio.run(retriever.ainvoke("plum", **options)) if wait else retriever.invoke("plum", **options))

    assert call() == ["b", "a", "c"]
    assert (call(k=1), call(k=0), call(k=1, offset=1)) == (["b"], [], ["a"])
    assert call(k=1, where={"lang": "en"}) == ["a"]
    assert call(exclude="jam") == ["b", "c"]
    with pytest.raises(TypeError, match="filter"):
        call(filter={"lang": "en"})
    with pytest.raises(lexiplug.UsageError, match="where"):
        call(where=[])


def test_a_calls_filter_never_lifts_the_retrievers():
    retriever = made(where={"lang": "en"})
    assert ids(retriever.invoke("plum", where={"year": {"gt": 2020}})) == ["c"]
    assert retriever.invoke("plum", where={"lang": "fr"}) == []
    assert ids(retriever.invoke("plum", where={})) == ["a", "c"]


def test_chains_bind_batch_and_configure_it():
    retriever = made()
    assert (retriever.bind(k=2) | ids).batch(["plum", "oat"]) == [["b", "a"], ["d"]]
    configurable = retriever.configurable_fields(k=ConfigurableField(id="k"))
    assert ids(configurable.invoke("plum", {"configurable": {"k": 1}})) == ["b"]


def test_the_event_loop_runs_during_a_search():
    searching, loop_ran = threading.Event(), threading.Event()

    def tokenize(text):
        if text == "plum":
            searching.set()
            assert loop_ran.wait(10)
        return text.split()

    async def search():
        task = asyncio.create_task(made(preprocess_func=tokenize).ainvoke("plum"))
        await asyncio.to_thread(searching.wait, 10)
        loop_ran.set()
        return await task

    assert len(asyncio.run(search())) == 3


def test_adding_replaces_known_ids_and_numbers_missing_ones():
    retriever = LexiplugRetriever.from_documents(Document(text) for text in ["plum", "plum"])
    assert retriever.add_documents([Document("fig", id="0"), Document("fig tart"), Document("fig", id="")]) == [*"023"]
    assert retriever.add_texts("plum pie", {"new": True}, "pie") == ["pie"]
    assert retriever.delete(["1", "unknown"]) == 1
    assert ids(retriever.invoke("plum")) == ["pie"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["fig", "nut"], None, ["x", "x"]), "different documents have the id 'x'"),
        ((["fig", "fig"], [{"n": 1}, {"n": 2}], [7, "7"]), "different documents have the id '7'"),
        ((["fig", "nut"], [{}]), "2 texts but 1 metadatas"),
        ((["fig"], None, ["x", "y"]), "1 texts but 2 ids"),
        ((["fig", Document("nut")],), "document 1: its text is a Document"),
        ((["fig", "nut"], [{}, {"lock": object()}], ["x", "y"]), "document 'y': metadata 'lock' holds a value of type"),
    ],
)
def test_what_would_be_lost_is_refused_and_nothing_is_added(arguments, message):
    retriever = made()
    with pytest.raises(lexiplug.DataError, match=message):
        retriever.add_texts(*arguments)
    assert len(retriever.engine.index) == 4


def test_a_repeat_of_the_same_document_is_one_document():
    assert len(LexiplugRetriever.from_documents([Document("fig", id="x")] * 2).invoke("fig")) == 1


@pytest.mark.parametrize(
    "options", [{"kk": 1}, {"k": -1}, {"bm25_params": {"epsilon": 1}}, {"analyzer": "standard", "preprocess_func": len}]
)
def test_no_option_is_ignored(options):
    with pytest.raises(ValueError, match=r"kk|greater than|epsilon|not both"):
        made(**options)


def test_nothing_finds_nothing(tmp_path):
    LexiplugRetriever.from_documents([]).save(tmp_path)
    assert LexiplugRetriever.load(tmp_path).invoke("plum") == LexiplugRetriever().invoke("plum") == []
    assert [made().invoke(query) for query in ("", "?!", "zinc")] == [[], [], []]


def test_metadata_that_is_not_json_is_filtered_on_saved_and_given_back(tmp_path):
    noon = datetime(2024, 5, 1, 12, tzinfo=timezone(timedelta(hours=9)))
    metadata = {"at": noon, "day": date(2024, 5, 1), "key": UUID(int=7), "file": Path("a/b"), "tags": {"x", "y"}, 3: ()}
    wanted = Document("plum", id="a", metadata=metadata)
    where = {"at": {"lt": datetime(2024, 5, 1, 4, tzinfo=UTC)}, "key": UUID(int=7), "file": Path("a/b"), "tags": "x"}
    other = Document("plum", id="b", metadata=metadata | {"at": noon.replace(tzinfo=UTC)})
    retriever = LexiplugRetriever.from_documents([wanted, other], where=where)
    retriever.save(tmp_path)
    assert retriever.invoke("plum") == LexiplugRetriever.load(tmp_path).invoke("plum") == [wanted]


def test_a_loaded_retriever_has_the_saved_settings_and_can_be_saved_again(tmp_path):
    saved = made(scorer="bm25:b=0.1", k=1, score_key="s", tags=["t"], analyzer=str.split)
    saved.save(tmp_path)
    loaded = LexiplugRetriever.load(tmp_path, analyzer=str.split)
    assert (loaded.invoke("plum"), loaded.tags) == (saved.invoke("plum"), ["t"])
    loaded.delete("b")
    loaded.save(tmp_path)
    assert ids(LexiplugRetriever.load(tmp_path, analyzer=str.split, k=9).invoke("plum")) == ["a", "c"]


def test_it_can_be_pickled_as_the_retriever_that_it_replaces_can():
    assert pickle.loads(pickle.dumps(made(k=2))).invoke("plum") == made(k=2).invoke("plum") != []


def test_an_index_from_elsewhere_gives_its_fields_as_metadata():
    index = lexiplug.Index()
    index.add({"id": "a", "title": "Jam", "text": "plum", "lang": "en"})
    found = LexiplugRetriever(engine=lexiplug.Engine(index)).invoke("jam")
    assert found == [Document("plum", id="a", metadata={"title": "Jam", "lang": "en"})]
