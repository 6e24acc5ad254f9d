"""Draws the JSON of `search` as an SVG bar chart, readable on light and dark pages."""

import argparse
import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from lexiplug_benchmarks import BenchmarkError, options, terms
from lexiplug_benchmarks.race import MODES
from lexiplug_benchmarks.report import Report
from lexiplug_benchmarks.sides import OURS

Cell = Mapping[str, Any]

_LIBRARIES = (OURS, "bm25s", "tantivy", "PISA")
_WIDTH, _HEADER, _BAR, _PITCH, _GAP = 760, 62, 14, 18, 18
_BARS_LEFT, _LONGEST_BAR = 236, 380
# Mid tones, for an image cannot know the colour of the page behind it.
_INK, _ACCENT, _MUTED = "#768390", "#2f81f7", "#8b949e"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", type=Path, metavar="JSON", help="what `search --json` wrote")
    parser.add_argument("out", type=Path, metavar="SVG")
    parser.add_argument("-k", type=options.positive, default=10, help="the cells to draw (default 10)")
    parser.add_argument("--analysis", choices=terms.ANALYSES, default="kept", help="(default kept)")
    parser.add_argument("--mode", choices=MODES, default="call", help="(default call)")


def run(args: argparse.Namespace, report: Report) -> None:
    try:
        rows = json.loads(args.results.read_bytes())["tables"][0]["rows"]
        wanted = (args.k, args.analysis, args.mode)
        cells = [row for row in rows if (row["k"], row["analysis"], row["mode"]) == wanted and OURS in row]
    except (ValueError, LookupError, TypeError):
        raise BenchmarkError(f"{args.results} was not written by `search --json`") from None
    if not cells:
        raise BenchmarkError(f"{args.results} has no {OURS} figure for k = {args.k}, {args.analysis}, {args.mode}")
    args.out.write_text(draw(cells), "utf-8")


def draw(cells: Sequence[Cell]) -> str:
    first = cells[0]
    title = f"BM25 queries a second on one thread, top {first['k']:,}"
    analysis = {"kept": "Stop words kept", "stemmed": "Stemmed, without stop words"}[first["analysis"]]
    mode = {"call": "one call a query", "batch": "in a batch"}[first["mode"]]
    parts = [
        _text(0, 18, title, size=16, bold=True),
        _text(0, 38, f"{analysis}, {mode}. Longer is faster; each group has its own scale."),
    ]
    top = _HEADER
    for cell in cells:
        parts += _group(cell, top)
        top += _PITCH * len(_rates(cell)) + _GAP
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{top - _GAP}" '
            f'viewBox="0 0 {_WIDTH} {top - _GAP}" role="img" font-family="Helvetica, Arial, sans-serif">',
            f"<title>{title}</title>",
            *parts,
            "</svg>\n",
        ]
    )


def _rates(cell: Cell) -> dict[str, float]:
    """Queries a second by library, each exact one by its fastest route."""
    rates = {}
    for library in _LIBRARIES:
        if routes := [micros for side, micros in cell.items() if side.split()[0] == library]:
            rates[library] = 1e6 / min(routes)
    return rates


def _group(cell: Cell, top: int) -> Iterator[str]:
    rates = _rates(cell)
    yield _text(0, top + 12, f"{cell['queries']} queries", size=14, bold=True)
    yield _text(0, top + 12 + _PITCH, f"{cell['documents']:,} documents")
    for row, (library, rate) in enumerate(rates.items()):
        y, width, ours = top + row * _PITCH, _LONGEST_BAR * rate / max(rates.values()), library == OURS
        ink = _ACCENT if ours else _INK
        paint = f'fill="{_ACCENT}"' if ours else f'fill="{_MUTED}" fill-opacity="0.6"'
        label = f"{rate:,.0f} ({cell['ratio']:.1f}×)" if ours else f"{rate:,.0f}"
        yield _text(_BARS_LEFT - 8, y + 12, library, ink=ink, bold=ours, anchor="end")
        yield f'<rect x="{_BARS_LEFT}" y="{y}" width="{width:.1f}" height="{_BAR}" rx="2" {paint}/>'
        yield _text(_BARS_LEFT + width + 6, y + 12, label, ink=ink, bold=ours)


def _text(
    x: float, y: float, words: str, *, size: int = 13, ink: str = _INK, bold: bool = False, anchor: str = "start"
) -> str:
    style = f'font-size="{size}" font-weight="{"bold" if bold else "normal"}" fill="{ink}" text-anchor="{anchor}"'
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'
