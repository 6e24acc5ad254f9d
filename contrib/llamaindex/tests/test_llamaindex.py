import asyncio
import threading
from datetime import datetime
from pathlib import Path
from uuid import UUID

import pytest
from lexiplug_llamaindex import LexiplugRetriever
from llama_index.core import MockEmbedding, Settings, SummaryIndex, VectorStoreIndex
from llama_index.core.callbacks import CallbackManager, CBEventType, LlamaDebugHandler
from llama_index.core.llms import MockLLM
from llama_index.core.query_engine import RetrieverQueryEngine
from llama_index.core.schema import (
    Document,
    ImageDocument,
    ImageNode,
    IndexNode,
    MediaResource,
    Node,
    NodeRelationship,
    TextNode,
)
from llama_index.core.vector_stores import FilterOperator, MetadataFilter, MetadataFilters, SimpleVectorStore
from llama_index.core.vector_stores.utils import build_metadata_filter_fn

import lexiplug

pytestmark = pytest.mark.usefixtures("offline")

METADATAS = {
    "a": {"lang": "en", "year": 2020, "tags": ["x", "y"]},
    "b": {"lang": "en-GB", "year": 2021.5, "tags": ["y"]},
    "c": {"lang": "", "year": None, "tags": []},
    "d": {},
}
FILTERS = {
    "==": ("lang", "en"),
    "!=": ("lang", "en"),
    ">": ("year", 2020),
    ">=": ("year", 2020),
    "<": ("year", 2021.5),
    "<=": ("year", float("inf")),
    "in": ("lang", ["en", "fr"]),
    "nin": ("year", [2020]),
    "any": ("tags", ["x", "y"]),
    "all": ("tags", ["x", "y"]),
    "contains": ("tags", "x"),
    "text_match": ("lang", "GB"),
    "text_match_insensitive": ("lang", "EN"),
    "is_empty": ("tags", None),
}


class Recipe(TextNode):
    serves: int = 1


@pytest.fixture(autouse=True)
def _no_downloads(monkeypatch):
    """The default tokenizer and splitter would load tiktoken's and NLTK's data."""
    monkeypatch.setattr("llama_index.core.global_tokenizer", str.split)
    monkeypatch.setattr(Settings, "_transformations", [])


def plums():
    return [TextNode(id_=name, text="plum", metadata=metadata) for name, metadata in METADATAS.items()]


def made(nodes=None, **options):
    return LexiplugRetriever.from_defaults(nodes=plums() if nodes is None else nodes, **options)


def found(retriever, query="plum"):
    return sorted(one.node_id for one in retriever.retrieve(query))


def one_filter(operator, key=None, value=None):
    key, value = (key, value) if key else FILTERS[operator]
    return MetadataFilter(key=key, value=value, operator=operator)


def test_a_query_engine_answers_from_it():
    retriever = made([TextNode(id_="jam", text="Plum jam sets at 105 degrees."), TextNode(text="Oat bars crumble.")])
    engine = RetrieverQueryEngine.from_args(retriever, llm=MockLLM())
    for answer in engine.query("When does jam set?"), asyncio.run(engine.aquery("When does jam set?")):
        assert "105 degrees" in answer.response
        assert "crumble" not in answer.response
        assert [one.node_id for one in answer.source_nodes] == ["jam"]


def test_scores_are_those_of_the_content_that_embedding_models_see():
    nodes = [*plums(), TextNode(id_="e", text="fig", metadata={"note": "plum"}, excluded_embed_metadata_keys=["note"])]
    index = lexiplug.Index()
    index.add(lexiplug.Document(node.node_id, node.get_content("embed")) for node in nodes)
    hits = lexiplug.Engine(index, "bm25:b=0.2").search("plum gb", 3)
    results = made(nodes, scorer="bm25:b=0.2", similarity_top_k=3).retrieve("plum gb")
    assert [(one.node_id, one.score) for one in results] == [(hit.id, hit.score) for hit in hits]


@pytest.mark.parametrize("operator", FilterOperator)
@pytest.mark.parametrize("condition", ["and", "or", "not"])
def test_every_operator_means_what_it_means_to_llamaindex(operator, condition):
    for parts in [], [one_filter(operator)], [one_filter(operator), one_filter("==", "year", 2021.5)]:
        filters = MetadataFilters(filters=parts, condition=condition)
        expected = list(filter(build_metadata_filter_fn(METADATAS.get, filters), METADATAS))
        assert found(made(filters=filters, similarity_top_k=9)) == expected


def test_filters_nest_apply_before_the_top_k_and_follow_every_change():
    either = MetadataFilters(filters=[one_filter("contains"), one_filter("text_match")], condition="or")
    retriever = made(filters=MetadataFilters(filters=[either, one_filter("!=")]), similarity_top_k=1)
    assert found(retriever) == ["b"]
    retriever.insert_nodes(TextNode(id_="b", text="plum"))
    assert found(retriever) == []
    retriever.filters.filters.pop()
    assert found(retriever) == ["a"]
    assert retriever.delete_nodes("a") == 1
    assert found(retriever) == []


def test_a_filter_names_the_source_document():
    nodes = plums()
    nodes[1].relationships[NodeRelationship.SOURCE] = Document(id_="book").as_related_node_info()
    assert found(made(nodes, filters=MetadataFilters(filters=[one_filter("==", "ref_doc_id", "book")]))) == ["b"]


def test_a_filter_that_cannot_be_decided_is_refused_by_name():
    with pytest.raises(lexiplug.UsageError, match="'lang' > 3"):
        found(made(filters=MetadataFilters(filters=[one_filter(">", "lang", 3)])))


def test_nodes_of_every_class_come_back_equal_after_persisting(tmp_path):
    metadata = {"at": datetime(2024, 5, 1), "key": UUID(int=7), "file": Path("a/b"), "tags": {"x"}}
    source = Document(id_="1", text="plum book", metadata=metadata)
    related = {NodeRelationship.SOURCE: source.as_related_node_info()}
    related[NodeRelationship.CHILD] = [TextNode().as_related_node_info()]
    nodes = [
        source,
        TextNode(id_="2", text=" plum\n", metadata=metadata, relationships=related, start_char_idx=0),
        TextNode(id_="3", text="plum", excluded_llm_metadata_keys=["k"], metadata_separator=";", text_template="{}"),
        ImageNode(id_="4", text="plum", image_path="plum.png"),
        IndexNode(id_="5", text="plum", index_id="elsewhere"),
        Node(id_="6", text_resource=MediaResource(text="plum"), image_resource=MediaResource(data=b"\xff\x00")),
        Recipe(id_="7", text="plum", serves=4),
        ImageDocument(id_="8", text="plum", image="/wA="),
    ]
    retriever = made(nodes, similarity_top_k=9)
    retriever.persist(tmp_path)
    for one in retriever, LexiplugRetriever.from_persist_dir(tmp_path):
        assert sorted((result.node for result in one.retrieve("plum")), key=lambda node: node.node_id) == nodes


def test_persisting_keeps_the_scorer_the_depth_and_the_filters(tmp_path):
    retriever = made(scorer="bm25:k1=0.3", similarity_top_k=1, filters=MetadataFilters(filters=[one_filter("any")]))
    retriever.persist(tmp_path)
    assert LexiplugRetriever.from_persist_dir(tmp_path).retrieve("plum") == retriever.retrieve("plum")
    assert found(LexiplugRetriever.from_persist_dir(tmp_path, similarity_top_k=9)) == ["a", "b"]


def test_an_index_node_leads_to_its_object_and_callbacks_hear_of_it():
    pointer, handler = IndexNode(text="plum", index_id="inner"), LlamaDebugHandler(print_trace_on_end=False)
    inner = made([TextNode(id_="deep", text="plum")])
    assert found(made([pointer], object_map={"inner": inner}, callback_manager=CallbackManager([handler]))) == ["deep"]
    assert len(handler.get_event_pairs(CBEventType.RETRIEVE)) == 1
    with pytest.raises(lexiplug.DataError, match="not serializable"):
        made([IndexNode(text="plum", index_id="inner", obj=inner)])


def test_nodes_come_from_an_index_or_a_docstore():
    index = SummaryIndex(plums())
    for source in {"index": index}, {"docstore": index.docstore}:
        assert found(LexiplugRetriever.from_defaults(**source, similarity_top_k=9)) == [*METADATAS]
    remote = VectorStoreIndex.from_vector_store(
        SimpleVectorStore().model_copy(update={"stores_text": True}), MockEmbedding(2)
    )
    with pytest.raises(lexiplug.UsageError, match="vector store"):
        LexiplugRetriever.from_defaults(remote)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"nodes": [TextNode(id_="x", text="fig"), TextNode(id_="x", text="nut")]}, "have the id 'x'"),
        ({"nodes": [TextNode(id_="x", metadata={"lock": object()})]}, "node 'x': metadata 'lock'"),
        ({"nodes": ["fig"]}, "not a str"),
        ({"index": []}, "exactly one"),
        ({"filters": {"lang": "en"}}, "MetadataFilters"),
        ({"similarity_top_k": -1}, "at least 0"),
    ],
)
def test_bad_input_is_refused_by_name(options, message):
    with pytest.raises(lexiplug.LexiplugError, match=message):
        made(**options)


def test_nothing_finds_nothing(tmp_path):
    made([], filters=MetadataFilters(filters=[one_filter("!=")])).persist(tmp_path)
    assert found(LexiplugRetriever.from_persist_dir(tmp_path)) == []
    assert [found(made(), query) for query in ("", "?!", "zinc")] == [[], [], []]


def test_the_event_loop_is_left_free():
    threads = []
    retriever = made(analyzer=lambda text: threads.append(threading.current_thread()) or text.split())
    assert asyncio.run(retriever.aretrieve("plum")) == retriever.retrieve("plum") != []
    assert [thread is threading.current_thread() for thread in threads[-2:]] == [False, True]


def test_an_index_from_elsewhere_gives_text_nodes():
    index = lexiplug.Index()
    index.add({"id": "a", "title": "Jam", "text": "plum", "lang": "en"})
    (result,) = LexiplugRetriever(lexiplug.Engine(index)).retrieve("jam")
    assert result.node == TextNode(id_="a", text="plum", metadata={"title": "Jam", "lang": "en"})
