"""What a decorator passes on to the engine inside it."""

from typing import Any

import attrs

from lexiplug.conformance.corpora import words_of
from lexiplug.conformance.laws import Target, expect, expect_equal, law
from lexiplug.conformance.suites.decorator.scenes import Scene, edge_scenes, pairs, scenes
from lexiplug.decorating.decorated import Decorated
from lexiplug.documents import Document
from lexiplug.engine.hits import Hits
from lexiplug.engine.queries import QueryLike
from lexiplug.engine.searcher import Options, Searcher
from lexiplug.scoring.explanation import Explanation


@law(cases=scenes, edges=edge_scenes)
def filters(target: Target, **case: Any) -> None:
    """No document that a filter excludes is ever returned."""
    scene = Scene(target, **case)
    engine, documents = scene.engine(), scene.corpus.documents
    some = [document.id for document in documents[::2]]
    allowed: list[tuple[dict[str, Any], list[str | None]]] = [
        ({"where": {"group": 1}}, [document.id for document in documents if document.metadata["group"] == 1]),
        ({"ids": some}, some),
        ({"exclude": "oat"}, [document.id for document in documents if "oat" not in words_of(document)]),
    ]
    for option, names in allowed:
        leaked = [name for page in scene.pages(engine, **option) for name in page.ids if name not in names]
        expect_equal(f"hits that {option} excludes", [], leaked)


@law(cases=scenes, edges=edge_scenes)
def writes(target: Target, **case: Any) -> None:
    """`add` and `delete` reach the index, and the next search sees them."""
    scene = Scene(target, **case)
    index = scene.corpus.new_index()
    engine, first = scene.engine(scene.inner(index)), str(scene.corpus.documents[0].id)
    scene.search(engine)
    added = Document("new", "plum fig oat kiwi moss", metadata={"group": 0})
    expect_equal("what add and delete return", (["new"], 1), (engine.add(added), engine.delete(first)))
    expect_equal(f"whether the index holds new and {first}", [True, False], ["new" in index, first in index])
    expect_equal(f"whether the engine contains new and {first}", [True, False], engine.contains(["new", first]))
    fresh = scene.engine(scene.inner(index))
    expect_equal("the hits after the writes", pairs(scene.search(fresh)), pairs(scene.search(engine)))


class _PayloadReader(Decorated):
    def __init__(self, inner: Searcher) -> None:
        super().__init__(inner)
        self.uses_payload = True
        self.payloads: list[object] = []

    def run(self, query: QueryLike, options: Options) -> Hits:
        self.payloads.append(options.payload)
        return self.inner.run(query, options)

    def run_explain(self, id: str, query: QueryLike, options: Options) -> Explanation:
        self.payloads.append(options.payload)
        return self.inner.run_explain(id, query, options)


@law(cases=scenes, edges=edge_scenes)
def payloads(target: Target, **case: Any) -> None:
    """The very payload reaches the inner engine in every call, and `uses_payload` is true if it is so inside."""
    scene = Scene(target, **case)
    reader = _PayloadReader(scene.inner())
    engine = scene.engine(reader)
    expect_equal("uses_payload", True, engine.uses_payload)
    scene.search(engine)
    engine.search_many([scene.query], scene.k, payload=scene.payload)
    engine.explain(str(scene.corpus.documents[0].id), scene.query, scene.k, payload=scene.payload)
    passed = all(payload is scene.payload for payload in reader.payloads)
    expect(passed, "the payloads that the inner engine got", scene.payload, reader.payloads)


@law(cases=scenes, edges=edge_scenes)
def batches(target: Target, **case: Any) -> None:
    """`search_many` gives what `search` gives for each query."""
    scene = Scene(target, **case)
    engine, queries = scene.engine(), [scene.query, "", "oat plum", scene.query]
    for offset in (0, scene.k):
        options = {"k": scene.k, "offset": offset, "payload": scene.payload}
        singly = [pairs(engine.search(query, **options)) for query in queries]
        expect_equal(f"the hits for {queries}", singly, [*map(pairs, engine.search_many(queries, **options))])


@law(cases=scenes, edges=edge_scenes)
def scorer_change(target: Target, **case: Any) -> None:
    """`with_scorer`, which tuners use, keeps the decorator and leaves the first engine as it was."""
    scene = Scene(target, **case)
    engine, other = scene.engine(), attrs.evolve(scene, scorer=scene.other_scorer)
    before, changed = pairs(scene.search(engine)), engine.with_scorer(other.scorer)
    expect_equal(f"the hits with {other.scorer}", pairs(scene.search(other.engine())), pairs(scene.search(changed)))
    expect_equal("the hits of the first engine", before, pairs(scene.search(engine)))
