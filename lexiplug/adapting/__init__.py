"""What the adapters to other frameworks share: metadata that is not JSON, and a retriever's settings on disk."""

from lexiplug.adapting.metadata import as_plain, pack_metadata, unpack_metadata
from lexiplug.adapting.repeats import add_distinct
from lexiplug.adapting.saving import open_engine, save_engine

__all__ = ["add_distinct", "as_plain", "open_engine", "pack_metadata", "save_engine", "unpack_metadata"]
