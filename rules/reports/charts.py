"""Bar and scatter charts, drawn on the server.

Coordinates are percentages and labels are plain text, so a chart fits any width without shrinking its type. Colours
come from the stylesheet, by the number of a series.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

COLOURS = 6


class Bar(NamedTuple):
    label: str
    #: One value for each series. They are stacked.
    values: Sequence[float]
    #: What is written after the bar, if not its total.
    text: str = ""
    url: str = ""
    #: The ends of a confidence interval.
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class BarChart:
    title: str
    bars: Sequence[Bar]
    series: Sequence[str] = ()
    #: The value of a full bar. By default, the longest.
    maximum: float | None = None
    #: For bars that differ by orders of magnitude. Only for one series.
    logarithmic: bool = False
    #: How to read the bars or their labels.
    note: str = ""

    def html(self) -> SafeString:
        scale = math.log1p if self.logarithmic else float
        full = scale(self.maximum or max((sum(bar.values) for bar in self.bars), default=0)) or 1
        drawn = []
        for bar in self.bars:
            shapes, start = [], 0.0
            for number, value in enumerate(bar.values):
                width = scale(value) / full
                shapes.append(f'<rect class="{_colour(number)}" x="{start:.2%}" width="{width:.2%}" height="100%"/>')
                start += width
            if bar.interval:
                low, high = (scale(end) / full for end in bar.interval)
                shapes.append(f'<line class="interval" x1="{low:.2%}" x2="{high:.2%}" y1="50%" y2="50%"/>')
            drawn.append((bar, mark_safe("".join(shapes)), bar.text or f"{sum(bar.values):,}"))
        return _render("reports/bars.html", self.title, self.series, bars=drawn, note=self.note)


class Point(NamedTuple):
    #: Shares from 0 to 1.
    x: float
    y: float
    label: str
    series: int = 0
    url: str = ""


@dataclass(frozen=True)
class ScatterChart:
    title: str
    x_label: str
    y_label: str
    #: Later points are drawn on top.
    points: Sequence[Point]
    series: Sequence[str] = ()

    def html(self) -> SafeString:
        x_ticks = _ticks(max((point.x for point in self.points), default=1))
        y_ticks = _ticks(max((point.y for point in self.points), default=1))
        shapes = []
        for tick in x_ticks:
            at = f"{tick / x_ticks[-1]:.2%}"
            shapes.append(f'<line x1="{at}" x2="{at}" y2="100%"/>')
            shapes.append(f'<text x="{at}" y="100%" dy="18" text-anchor="middle">{tick * 100:g}%</text>')
        for tick in y_ticks:
            at = f"{1 - tick / y_ticks[-1]:.2%}"
            shapes.append(f'<line y1="{at}" y2="{at}" x2="100%"/>')
            shapes.append(f'<text y="{at}" dx="-10" dy="4" text-anchor="end">{tick * 100:g}%</text>')
        for x, y, label, series, url in self.points:
            place = f'cx="{x / x_ticks[-1]:.2%}" cy="{1 - y / y_ticks[-1]:.2%}"'
            dot = f'<circle class="{_colour(series)}" {place} r="4.5"><title>{escape(label)}</title></circle>'
            # The table beside a chart is the way in for keyboards and screen readers.
            shapes.append(f'<a href="{escape(url)}" tabindex="-1">{dot}</a>' if url else dot)
        return _render("reports/scatter.html", self.title, self.series, chart=self, shapes=mark_safe("".join(shapes)))


def _ticks(most: float) -> list[float]:
    """Round shares from 0 to at least `most`."""
    step = next((step for step in (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1) if step * 6 >= most), 0.2)
    return [round(step * number, 3) for number in range(max(1, math.ceil(most / step - 1e-9)) + 1)]


def _colour(series: int) -> str:
    return f"series-{series % COLOURS + 1}"


def _render(template: str, title: str, series: Sequence[str], **context: object) -> SafeString:
    legend = [(_colour(number), name) for number, name in enumerate(series)]
    return render_to_string(template, {"title": title, "legend": legend, **context})
