"""Prints Markdown tables, and keeps their unrounded figures in a JSON file."""

import json
import os
import platform
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import distributions
from pathlib import Path

Row = Mapping[str, object]

_MEASURED = {"lexiplug", "bm25s", "bm25q", "tantivy", "pyterrier-pisa", "rank-bm25"}
_MEASURED |= {"langchain-community", "llama-index-core", "llama-index-retrievers-bm25"}


class Rough(float):
    """A figure from a first round only; printed with a tilde."""


class Report:
    def __init__(self, json_file: Path | None = None) -> None:
        self._json_file = json_file
        self._tables: list[dict[str, object]] = []
        if json_file:
            json_file.touch()  # an unwritable path fails before the long run, not after it

    def table(self, title: str, rows: Sequence[Row]) -> None:
        print(f"### {title}\n\n{markdown(rows)}\n", flush=True)
        self._tables.append({"title": title, "rows": rows})
        if self._json_file:
            content = {"machine": _machine(), "tables": self._tables}
            self._json_file.write_text(json.dumps(content, indent=1) + "\n", "utf-8")


def markdown(rows: Sequence[Row]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, *([_cell(row.get(column, "")) for column in columns] for row in rows)]
    widths = [max(3, *map(len, cells)) for cells in zip(*lines, strict=True)]
    numeric = [any(isinstance(row.get(column), int | float) for row in rows) for column in columns]
    layout = list(zip(widths, numeric, strict=True))
    lines.insert(1, ["-" * (width - 1) + (":" if right else "-") for width, right in layout])
    template = " | ".join(f"{{:{'>' if right else '<'}{width}}}" for width, right in layout)
    return "\n".join(f"| {template.format(*line)} |" for line in lines)


def _cell(value: object) -> str:
    if type(value) is int:
        return f"{value:,}"
    if not isinstance(value, float):
        return str(value).replace("|", r"\|")
    text = f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:#.3g}"
    return f"~{text}" if isinstance(value, Rough) else text


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text("utf-8")) if info.exists() else None
    return named[1] if named else platform.processor()


def _machine() -> dict[str, object]:
    installed = {found.name.replace("_", "-"): found.version for found in distributions()}
    return {
        "platform": platform.platform(),
        "processor": _processor(),
        "cores": os.cpu_count(),
        "python": platform.python_version(),
        "versions": {name: installed.get(name) for name in sorted(_MEASURED | {"numba", "numpy"})},
    }
