"""A tuning as one self-contained HTML page, with no script. Every text from outside goes through `escape`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from importlib import resources
from string import Template

from lexiplug.evaluation.comparison import Difference
from lexiplug.tuning.heat import HeatMap, heat_maps
from lexiplug.tuning.result import Tuning

_LONGEST_QUERY = 160
_QUERIES_IN_VIEW = 10


def html_report(tuning: Tuning) -> str:
    page = Template(resources.files(__package__).joinpath("report.html").read_text("utf-8"))
    gain, folds = tuning.gain, Counter(map(tuning.spec, tuning.fold_choices))
    differences = {"Tuned against untuned": gain} | {
        f"With {feature} against without": effect.gain for feature, effect in tuning.effects.items() if effect
    }
    return page.substitute(
        scorer=escape(tuning.spec(tuning.start).partition(":")[0]),
        about=escape(tuning.about),
        verdict=tuning.verdict.replace(" ", "-"),
        conclusions=_each("<p>{}</p>", tuning.conclusions),
        spec=escape(tuning.spec()),
        problems=_each('<p class="problem">Warning: {}</p>', tuning.problems),
        metric=escape(tuning.metric),
        scores="".join(
            f'<tr><th>{label}</th><td class="number">{score:.4f}</td><td>{escape(remark)}</td></tr>'
            for label, score, remark in tuning.summary
        ),
        intervals="".join(_intervals(differences)),
        heat_maps="".join(map(_heat_map, heat_maps(tuning, sliced=True))),
        folds=_each("<li><code>{}</code></li>", (f"{count} × {spec}" for spec, count in folds.most_common())),
        counts=f"{len(gain.won):,} won, {len(gain.lost):,} lost, {gain.unchanged:,} unchanged",
        bars=_bars(gain),
        won=_queries(tuning, gain.won),
        lost=_queries(tuning, gain.lost),
    )


def _each(form: str, texts: Iterable[str]) -> str:
    return "".join(form.format(escape(text)) for text in texts)


def _intervals(differences: Mapping[str, Difference]) -> Iterator[str]:
    """All on one scale, with 0 in the middle."""
    reach = max(max(-one.low, one.high, abs(one.mean)) for one in differences.values()) or 1
    for label, one in differences.items():
        low, mean, high = (150 + 140 * value / reach for value in (one.low, one.mean, one.high))
        yield (
            f'<tr><th>{escape(label)}</th><td><svg class="interval {_sign(one)}" viewBox="0 0 300 28" role="img" '
            f'aria-label="{one}"><path class="zero" d="M150 0v28"/><path d="M{low:.1f} 14H{high:.1f}"/>'
            f'<circle cx="{mean:.1f}" cy="14" r="5"/></svg></td><td class="number">{one}</td></tr>'
        )


def _sign(difference: Difference) -> str:
    return "won" if difference.better else "lost" if difference.worse else "even"


def _heat_map(heat: HeatMap) -> str:
    corner = " ╲ ".join(filter(None, [heat.row_axis, heat.column_axis]))
    rows = "".join(
        f"<tr><th>{escape(label)}</th>"
        + "".join(
            f'<td class="{"best" * cell.best}" style="background:{cell.background};color:{cell.ink}">'
            f"{cell.score:.4f}</td>"
            for cell in cells
        )
        + "</tr>"
        for label, cells in heat.rows.items()
    )
    head = _each("<th>{}</th>", [corner, *heat.columns])
    return f'<table class="heat"><caption>{escape(heat.title)}</caption><tr>{head}</tr>{rows}</table>'


def _bars(gain: Difference) -> str:
    """A bar for each query that changed, from the largest gain to the largest loss."""
    changed = [*gain.won, *reversed(gain.lost)]
    reach = max(map(abs, gain.per_query.values()))
    bars = "".join(
        f'<rect class="{"won" if change > 0 else "lost"}" x="{place}" y="{min(0, -change / reach):.4f}" width=".9" '
        f'height="{abs(change) / reach:.4f}"><title>{escape(query[:_LONGEST_QUERY])}: {change:+.4f}</title></rect>'
        for place, (query, change) in enumerate((query, gain.per_query[query]) for query in changed)
    )
    frame = f'viewBox="0 -1 {max(len(changed), 20)} 2" preserveAspectRatio="none"'
    return f'<svg class="bars" {frame} role="img" aria-label="The change in each query">{bars}</svg>' if bars else ""


def _queries(tuning: Tuning, queries: list[str]) -> str:
    rows = []
    for query in queries:
        text = str(tuning.judgments.queries[query])
        shown = text[:_LONGEST_QUERY] + "…" * (len(text) > _LONGEST_QUERY)
        name = "" if query == text else f"<small>{escape(query)}</small> "
        rows.append(
            f'<tr><td class="number">{tuning.gain.per_query[query]:+.4f}</td><td>{name}{escape(shown)}</td></tr>'
        )
    first, rest = rows[:_QUERIES_IN_VIEW], rows[_QUERIES_IN_VIEW:]
    more = f"<details><summary>{len(rest):,} more</summary><table>{''.join(rest)}</table></details>" if rest else ""
    return f"<table>{''.join(first)}</table>{more}" if rows else "<p>None.</p>"
