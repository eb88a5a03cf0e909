"""One HTML file that needs nothing else: what was fitted, on what, how well, and how to do it again."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from plotly.offline import get_plotlyjs

from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.standalone import as_figure
from linear_playground.ui.language import all_shown, shown, spoken

# Nothing may be fetched, whatever a table holds.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data: blob:"


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[str] = ()  # HTML from `markup`
    charts: Sequence[Chart] = ()
    code: str = ""


def _file(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _figure(chart: Chart) -> str:
    figure = as_figure(chart)
    figure["layout"] |= {"title": None, "margin": figure["layout"]["margin"] | {"t": 10}}  # a caption can wrap
    data = escape(json.dumps(all_shown(figure), allow_nan=False))
    return f'<figure><figcaption>{escape(shown(chart.title))}</figcaption><div data-figure="{data}"></div></figure>'


def _section(section: Section) -> str:
    charts = f'<div class="charts">{"".join(map(_figure, section.charts))}</div>' if section.charts else ""
    code = f"<pre>{escape(section.code)}</pre>" if section.code else ""
    return f"<section><h2>{escape(shown(section.title))}</h2>{''.join(section.blocks)}{charts}{code}</section>"


def document(title: str, sections: Sequence[Section]) -> bytes:
    return f"""<!doctype html>
<html lang="{spoken()}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{escape(shown(title))}</title><style>{_file("report.css")}</style></head>
<body><main><h1>{escape(shown(title))}</h1>{"".join(map(_section, sections))}</main>
<script>{get_plotlyjs()}</script><script>{_file("report.js")}</script></body></html>""".encode()
