"""A corpus in common text, and the folder that keeps what the peers build from it."""

import hashlib
import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import attrs

from lexiplug_benchmarks import terms
from lexiplug_benchmarks.collection import load_corpus


@attrs.frozen
class Workload:
    ids: list[str]
    texts: list[str]
    analysis: str
    cache: Path

    def built(self, distribution: str, build: Callable[[Path], object]) -> Path:
        """The folder that `build` fills, once for each release of the distribution."""
        return _built(self.cache / f"{distribution}-{version(distribution)}", build)


@contextmanager
def open_workload(folder: Path, analysis: str, cache: Path | None = None, copies: int = 1) -> Iterator[Workload]:
    def prepare(into: Path) -> None:
        corpus = load_corpus(folder)
        texts = terms.common_text([record.full_text for record in corpus], analysis)
        (into / "ids.json").write_text(json.dumps([record.id for record in corpus]), "ascii")
        (into / "texts.txt").write_text("\n".join(texts), "ascii")

    with tempfile.TemporaryDirectory() as scratch:
        root = (cache or Path(scratch)) / f"{analysis}-{_fingerprint(folder)}"
        prepared = _built(root / "text", prepare)
        ids = json.loads((prepared / "ids.json").read_bytes())
        if copies > 1:
            ids = [f"{id_}#{copy}" for copy in range(copies) for id_ in ids]
        texts = (prepared / "texts.txt").read_text("ascii").split("\n") * copies
        yield Workload(ids, texts, analysis, root / f"x{copies}")


def _fingerprint(folder: Path) -> str:
    with (folder / "corpus.jsonl").open("rb") as corpus:
        digest = hashlib.file_digest(corpus, "sha256")
    # Their stemmers decide which words the common text leaves out.
    digest.update(" ".join(map(version, ("PyStemmer", "tantivy", "pyterrier-pisa"))).encode())
    return digest.hexdigest()[:16]


def _built(folder: Path, build: Callable[[Path], object]) -> Path:
    if not folder.exists():
        print(f"building {folder.name}", file=sys.stderr)
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Renamed when complete, so an interrupted build is never taken for an index.
        partial = Path(tempfile.mkdtemp(prefix="partial-", dir=folder.parent))
        try:
            build(partial)
            if not folder.exists():  # another run may share the cache
                partial.rename(folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    return folder
