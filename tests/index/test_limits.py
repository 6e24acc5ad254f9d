import sys

import pytest
from index.helpers import index_of, python

from lexiplug import Document, Engine, Index, limits

CAPPED = """
import resource, time, lexiplug
from lexiplug import Document, limits

index = lexiplug.Index()
index.add("plum")
engine = lexiplug.Engine(index, executor="numpy")
engine.search("plum")
long = "a " * (limits.DOCUMENT_CHARACTERS // 2 + 1)
half, tokens, loop, where = long[: len(long) // 2 + 1], ["a" * 1000] * 50_001, {}, {}
loop["again"] = loop
where["$not"] = where
attempts = [
    lambda: index.add(long),
    lambda: index.add([tokens]),
    lambda: index.add(Document("a", half, {"title": half})),
    lambda: index.add(Document(long, "plum")),
    lambda: index.add(Document("a", "plum", {f"f{n}": "fig" for n in range(100_000)})),
    lambda: index.add(Document("a", "plum", {}, loop)),
    lambda: engine.search(long),
    lambda: engine.search(tokens),
    lambda: engine.search({long: 1.0}),
    lambda: engine.search("plum", phrases=long),
    lambda: engine.search("plum", require=long),
    lambda: engine.search("plum", where=where),
]
with open("/proc/self/statm") as sizes:
    cap = int(sizes.read().split()[0]) * resource.getpagesize() + (40 << 20)
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 3,) * 2)
for attempt in attempts:
    try:
        attempt()
        print("accepted")
    except lexiplug.LexiplugError as error:
        print("limit" in str(error) and len(str(error)) < 300)
print(len(index))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads its own size from /proc")
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time():
    assert python(CAPPED).split() == ["True"] * 12 + ["1"]


def test_input_at_the_limits_is_saved_and_searched(tmp_path):
    nested = 1
    for _ in range(limits.METADATA_DEPTH):
        nested = {"a": nested}
    fields = {f"f{number}": "plum" for number in range(limits.FIELDS - 1)}
    document = Document("i" * limits.ID_CHARACTERS, "fig", fields, nested)
    index_of([document]).save(tmp_path)
    query = "plum " * (limits.QUERY_CHARACTERS // 5)
    where = {".".join("a" * limits.METADATA_DEPTH): 1}
    assert Engine(Index.open(tmp_path), "bm25f").search(query, where=where, require=query)[0].document == document


@pytest.mark.slow
def test_a_document_of_the_largest_size_is_saved_and_searched(tmp_path):
    text = "plum jam, " * (limits.DOCUMENT_CHARACTERS // 10 - 1) + "fig roll. "
    Index.build(tmp_path, [text, "roll fig"])
    (hit,) = Engine(Index.open(tmp_path)).search("fig", phrases="jam fig roll")
    assert hit.document.text == text
