"""A LangChain retriever on lexiplug."""

from lexiplug_langchain.retriever import LexiplugRetriever

__all__ = ["LexiplugRetriever"]
