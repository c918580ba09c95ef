import re
from pathlib import Path

from markupsafe import Markup

import app.web
from app.domain.node import Node
from app.messages import message, render
from app.web import history, rendering


def test_every_code_that_the_pages_name_is_in_the_catalogue():
    folder = Path(app.web.__file__).parent
    source = "".join(file.read_text() for file in [*folder.glob("*.py"), *folder.glob("templates/*")])
    codes = set(re.findall(r'"(page-[\w-]*\w)"', source))
    charts = [*history.charts_of(Node()), *history.charts_of(Node(kind="circuit", rated_current=16))]
    codes |= {"page-chart-room", "page-chart-circuit"}
    codes |= {f"page-line-{line}" for chart in charts for line in chart.lines}

    assert len(codes) > 60
    assert [code for code in codes if render(message(code)) == code] == []


def test_only_markup_stays_markup_in_a_sentence():
    html = rendering._translate("en", "page-began", span="<i>{0}", time=Markup("<time>noon</time>"))
    assert html == "Began &lt;i&gt;{0} ago, at <time>noon</time>"
