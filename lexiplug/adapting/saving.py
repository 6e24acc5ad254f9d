"""A saved index, with one more file beside it: the engine's scorer and a retriever's own settings."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lexiplug.adapting.metadata import pack_metadata, unpack_metadata
from lexiplug.engine.engine import Engine
from lexiplug.engine.searcher import Searcher
from lexiplug.errors import DataError, UsageError
from lexiplug.index.index import AnalyzerLike, Folder, Index
from lexiplug.index.storage.folder import locked, reporting
from lexiplug.scoring.scorer import Scorer


def save_engine(
    engine: Searcher, folder: Folder, name: str, settings: Mapping[str, Any], *, overwrite: bool = False
) -> None:
    """Save the index, and then replace `<name>.json` in its folder. `settings` may hold what metadata may."""
    if not (isinstance(engine, Engine) and isinstance(engine.index, Index)):
        raise UsageError(
            f"only a plain engine over the built-in index can be saved, not {engine!r}; "
            "save before adding decorators, and add them again after loading"
        )
    try:
        spec = engine.registry.spec_of(engine.scorer)
    except UsageError:
        spec = None
    content = json.dumps({"scorer": spec, "repeats": engine.repeats, "settings": pack_metadata(settings)})
    engine.index.save(folder, overwrite=overwrite)
    path = Path(folder, f"{name}.json")
    with reporting("save", path.parent), locked(path.parent):
        with (pending := path.with_suffix(".pending")).open("w", encoding="utf-8") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        pending.replace(path)


def open_engine(
    folder: Folder, name: str, scorer: str | Scorer | None = None, analyzer: AnalyzerLike | None = None
) -> tuple[Engine, dict[str, Any]]:
    """What `save_engine` was given. A scorer or an analyzer that no plugin supplies has to be given again."""
    index, path = Index.open(folder, analyzer), Path(folder, f"{name}.json")
    try:
        saved = json.loads(path.read_bytes())
        scorer, repeats, settings = (
            scorer or saved["scorer"],
            saved["repeats"],
            unpack_metadata(dict(saved["settings"])),
        )
    except FileNotFoundError:
        raise DataError(
            f"{folder} holds an index but no {path.name}; give the retriever lexiplug.Engine(lexiplug.Index.open(...))"
        ) from None
    except (OSError, LookupError, TypeError, ValueError) as error:
        raise DataError(f"cannot read {path}: {error!r}") from None
    if scorer is None:
        raise UsageError(f"{folder} was saved with a scorer that no spec can name; give it again as scorer=")
    return Engine(index, scorer, repeats=repeats), settings
