"""The retriever."""

import asyncio
import json
import os
from collections.abc import Callable, Iterable
from typing import Any, Self

from llama_index.core.base.base_retriever import BaseRetriever
from llama_index.core.constants import DEFAULT_SIMILARITY_TOP_K
from llama_index.core.indices.base import BaseIndex
from llama_index.core.schema import BaseNode, NodeWithScore, QueryBundle
from llama_index.core.storage.docstore.types import BaseDocumentStore
from llama_index.core.vector_stores.types import MetadataFilters

import lexiplug
from lexiplug.adapting import add_distinct, open_engine, save_engine
from lexiplug_llamaindex.filters import NodeFilter
from lexiplug_llamaindex.nodes import to_document, to_node

AnalyzerLike = str | lexiplug.Analyzer | Callable[[str], Iterable[str]]
_SETTINGS = "llamaindex"


class _Search:
    """Apart from the retriever, for in a subclass LlamaIndex would wrap `_retrieve` in a second tracing span.

    That span repeats the one around `retrieve`, and takes longer than a search.
    """

    engine: lexiplug.Searcher
    similarity_top_k: int
    filters: MetadataFilters | None

    def _written_filters(self) -> str | None:
        if not isinstance(self.filters, MetadataFilters | None):
            raise lexiplug.UsageError(f"filters must be MetadataFilters, not a {type(self.filters).__name__}")
        return None if self.filters is None else json.dumps(self.filters.model_dump())

    def _options(self) -> lexiplug.Options:
        options = lexiplug.Options.of(self.similarity_top_k)
        if written := self._written_filters():
            options.filter = NodeFilter(written=written)
        return options

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        hits = self.engine.run(query_bundle.query_str, self._options())
        return [NodeWithScore(node=to_node(hit), score=hit.score) for hit in hits]

    async def _aretrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return await asyncio.to_thread(self._retrieve, query_bundle)


class LexiplugRetriever(_Search, BaseRetriever):
    """Retrieves from any lexiplug engine. Making one is cheap, so each request can have its own filters.

    Further keyword arguments are `BaseRetriever`'s: `callback_manager`, `objects`, `object_map` and `verbose`.
    """

    def __init__(
        self,
        engine: lexiplug.Searcher,
        similarity_top_k: int = DEFAULT_SIMILARITY_TOP_K,
        filters: MetadataFilters | None = None,
        **base: Any,
    ) -> None:
        if not isinstance(engine, lexiplug.Searcher):
            raise lexiplug.UsageError(
                f"expected an engine, not a {type(engine).__name__}; for nodes, see from_defaults"
            )
        self.engine = engine
        self.similarity_top_k = similarity_top_k
        self.filters = filters
        self._options()  # A bad setting is refused now, and not at the first query.
        super().__init__(**base)

    @classmethod
    def from_defaults(
        cls,
        index: BaseIndex[Any] | None = None,
        nodes: Iterable[BaseNode] | None = None,
        docstore: BaseDocumentStore | None = None,
        *,
        scorer: str | lexiplug.Scorer = "bm25",
        analyzer: AnalyzerLike = "standard",
        **settings: Any,
    ) -> Self:
        """Index some nodes, or those of a docstore, or those of an index's docstore."""
        if sum(source is not None for source in (index, nodes, docstore)) != 1:
            raise lexiplug.UsageError("give exactly one of index, nodes and docstore")
        if not isinstance(index, BaseIndex | None):
            raise lexiplug.UsageError(
                f"index is a LlamaIndex index, not a {type(index).__name__}; give nodes as nodes="
            )
        retriever = cls(lexiplug.Engine(lexiplug.Index(analyzer), scorer), **settings)
        if index is not None:
            docstore = index.docstore
        added = retriever.insert_nodes(nodes or () if docstore is None else docstore.docs.values())
        vector_store = getattr(index, "vector_store", None)
        if not added and vector_store is not None and vector_store.stores_text:
            raise lexiplug.UsageError("the index keeps its nodes in its vector store, not its docstore; give nodes=")
        return retriever

    @classmethod
    def from_persist_dir(
        cls,
        path: str | os.PathLike[str],
        *,
        scorer: str | lexiplug.Scorer | None = None,
        analyzer: AnalyzerLike | None = None,
        **settings: Any,
    ) -> Self:
        """What `persist` wrote, but for the arguments given. A function that was the analyzer has to be given again."""
        engine, saved = open_engine(path, _SETTINGS, scorer, analyzer)
        if saved.get("filters") is not None:
            saved["filters"] = MetadataFilters.model_validate(json.loads(saved["filters"]))
        return cls(engine, **saved | settings)

    def persist(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        settings = {"similarity_top_k": self._options().k, "filters": self._written_filters()}
        save_engine(self.engine, path, _SETTINGS, settings, overwrite=overwrite)

    def insert_nodes(self, nodes: Iterable[BaseNode]) -> list[str]:
        """Add all or none, and return the ids. A known id is replaced."""
        return add_distinct(self.engine, map(to_document, [nodes] if isinstance(nodes, BaseNode) else nodes))

    def delete_nodes(self, node_ids: str | Iterable[str]) -> int:
        """Delete nodes, and return how many there were."""
        return self.engine.delete(node_ids)
