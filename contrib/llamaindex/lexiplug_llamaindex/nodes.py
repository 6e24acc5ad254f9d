"""From nodes to documents, and back.

A node's text is the body, and the metadata that it shows to embedding models is the field "metadata". What else it
holds, but for its embedding, is JSON under one key of the document's metadata.
"""

import functools
import json
from collections.abc import Iterator
from typing import Any

from llama_index.core.schema import BaseNode, MediaResource, MetadataMode, TextNode

import lexiplug
from lexiplug.adapting import pack_metadata, unpack_metadata

_NODE = "_lexiplug_node"
_SOURCE = "_lexiplug_source"
_SOURCE_KEYS = ("ref_doc_id", "doc_id", "document_id")
_APART = {"id_", "text", "metadata", "embedding"}
_read_json = json.JSONDecoder().raw_decode


def to_document(node: BaseNode) -> lexiplug.Document:
    if not isinstance(node, BaseNode):
        raise lexiplug.DataError(f"expected LlamaIndex nodes, not a {type(node).__name__}")
    try:
        rest = json.dumps(pack_metadata(_rest_of(node)))
        metadata = {**pack_metadata(node.metadata), _NODE: rest, _SOURCE: node.ref_doc_id}
    except ValueError as error:
        raise lexiplug.DataError(f"node {node.node_id!r}: {error}") from None
    shown = node.get_metadata_str(MetadataMode.EMBED)
    return lexiplug.Document(node.node_id, node.get_content(MetadataMode.NONE), {"metadata": shown}, metadata)


def _rest_of(node: BaseNode) -> dict[str, Any]:
    rest = node.model_dump(exclude=_APART, exclude_defaults=True)
    rest.pop("class_name", None)
    if type(node) is not TextNode:
        rest["class_name"] = _name_of(type(node))
        for name, value in vars(node).items():
            if isinstance(value, MediaResource) and value.data is not None:
                rest[name]["data"] = value.data.decode()  # Base64, which a dump leaves out.
    return rest


def to_node(hit: lexiplug.Hit) -> BaseNode:
    document = hit.document
    text, metadata = document.text, document.metadata
    if _NODE not in metadata:  # The index was built elsewhere.
        text = text if isinstance(text, str) else " ".join(text)
        return TextNode(id_=hit.id, text=text, extra_info=document.fields | unpack_metadata(metadata))
    del metadata[_SOURCE]
    values = unpack_metadata(_read_json(metadata.pop(_NODE))[0])
    values["id_"], values["metadata"] = hit.id, unpack_metadata(metadata)
    if "class_name" not in values:
        # Most nodes are these. The validator is all that their constructor comes to, at two thirds of the cost.
        values["text"], node = text, TextNode.__new__(TextNode)
        TextNode.__pydantic_validator__.validate_python(values, self_instance=node)
        return node
    cls = _class_named(values["class_name"])
    return cls.from_dict(values | {"text": text} if "text" in cls.model_fields else values)


def filtered_value(metadata: dict[str, Any], key: str) -> Any:
    """As in LlamaIndex's stores, a filter can name a node's source document."""
    return metadata.get(_SOURCE if key in _SOURCE_KEYS and key not in metadata else key)


def _name_of(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


@functools.cache
def _class_named(name: str) -> type[BaseNode]:
    """Only among the classes that exist, so that a saved index can make nothing be imported."""
    known = {_name_of(cls): cls for cls in _descendants(BaseNode)}  # type: ignore[type-abstract]
    if name not in known:
        raise lexiplug.DataError(f"a stored node is of the class {name!r}; import it first")
    return known[name]


def _descendants(cls: type[BaseNode]) -> Iterator[type[BaseNode]]:
    for child in cls.__subclasses__():
        yield child
        yield from _descendants(child)
