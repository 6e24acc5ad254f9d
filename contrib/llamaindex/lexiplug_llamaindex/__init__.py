"""A LlamaIndex retriever on lexiplug."""

from lexiplug_llamaindex.retriever import LexiplugRetriever

__all__ = ["LexiplugRetriever"]
