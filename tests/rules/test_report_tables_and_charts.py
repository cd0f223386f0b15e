import math

from rules.reports.charts import Bar, BarChart, Point, ScatterChart
from rules.reports.tables import Cell, Heading, ReportTable

TABLE = ReportTable(
    "R&D",
    [Heading("word", "Word", "text"), Heading("n", "N"), Heading("share", "%", "percent"), Heading("x", "X", "number")],
    [[Cell("=1+<b>", '/a?b="c"'), Cell(1200, mark="*"), 0.125, -0.5], [r"[a]_$\input{x}%", None, None, math.inf]],
    totals=["All", 1200, 1, 0],
)


def test_text_stays_text_on_a_page():
    assert '<a href="/a?b=&quot;c&quot;"><bdi>=1+&lt;b&gt;</bdi></a></td><td class="num">1,200*</td>' in TABLE.html()


def test_csv_has_plain_numbers_and_no_formula():
    assert "".join(TABLE.csv()).splitlines() == [
        "\ufeffword,n,share,x",
        "'=1+<b>,1200,0.125,-0.5",
        r"[a]_$\input{x}%,,,",
    ]


def test_latex_runs_no_command_from_the_data():
    lines = "".join(TABLE.latex()).splitlines()
    assert r"=1+\textless{}b\textgreater{} & 1,200{*} & 12.5\% & -0.5 \\" in lines
    assert r"{[}a{]}\_\$\textbackslash{}input\{x\}\% & -- & -- & $\infty$ \\" in lines
    assert r"\caption{R\&D.}" in lines


def test_bars_are_stacked_and_scaled_to_the_longest():
    html = BarChart("Title", [Bar("<a>", [1, 3]), Bar("b", [8, 0], interval=(6, 8))], ["one", "two"]).html()
    assert 'class="series-2" x="12.50%" width="37.50%"' in html
    assert 'x1="75.00%" x2="100.00%"' in html
    assert "&lt;a&gt;" in html
    assert 'width="0.00%"' in BarChart("Nothing", [Bar("a", [0])]).html()


def test_points_are_placed_on_round_axes():
    html = ScatterChart("Title", "x", "y", [Point(0.27, 0, "<a>"), Point(0.15, 1, "b")]).html()
    assert 'cx="90.00%" cy="100.00%" r="4.5"><title>&lt;a&gt;</title>' in html
    assert 'cx="50.00%" cy="0.00%"' in html
