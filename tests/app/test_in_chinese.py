"""No English reaches a Chinese screen, but for users' data and code."""

import json
import re
from functools import cache
from html import unescape
from unittest.mock import patch

import pytest
import streamlit as st
from google.protobuf.json_format import MessageToDict

from linear_playground.core.data.reading.charsets import ENCODINGS
from linear_playground.ui.data.sources import Rows, sample
from scripts import translations
from tests.app.own_files import upload
from tests.headless import App

WORDED = {"label", "help", "body", "placeholder", "options", "content", "text"}  # in Streamlit's messages
# In the stage's, these hold words, and so does any string with a space in it.
STAGE_WORDED = {"title", "text", "label", "readout", "status", "unit", "ticktext", "hovertemplate"}
CODE = (
    r"<(style|script|code|pre)\b.*?</\1>|<[^>]*>|`[^`]*`|\$\$[^$]+\$\$|\$[^$]+\$|:material/\w+:|%\{[^}]*\}|\]\([^)]*\)"
)

NAMES = ("English", "Linear Playground", ".csv", ".pdf", "mac_roman", "(days)")  # the last is part of a term's name
HOUSES = "标题\n面积,城市,日期,价格,价格\n" + "".join(
    f"{-999 if k % 19 == 0 else 50 + k * 7 % 31},{'京沪深'[k % 3] if k else '港'},2024-01-{1 + k // 2:02},"
    f"¥{100 + k * 13 % 47},{'' if k == 5 else k % 2}\n"
    for k in range(60)
)


@cache
def kept_in_english():
    """The words that the translation itself keeps, such as Huber and log."""
    said = " ".join(words for area in translations.AREAS for words in translations.read("zh", area).values())
    return words_in(re.sub(r"\{\w+[^{}]*\}", "", said)) | words_in(" ".join([*NAMES, *ENCODINGS]))


def words_in(text):
    return set(re.findall(r"[A-Za-z]+[a-z]{2}", unescape(re.sub(CODE, " ", text, flags=re.S))))


def strings(held, wanted, key=""):
    if isinstance(held, dict):
        for name, part in held.items():
            if wanted(name, part):
                yield from strings(part, wanted, name)
    elif isinstance(held, list):
        for part in held:
            yield from strings(part, wanted, key)
    elif isinstance(held, str):
        yield key, held


def on_screen(app):
    for node in app.at._tree:
        if getattr(node, "proto", None) is None or node.type in ("code", "latex"):
            continue
        yield from strings(MessageToDict(node.proto), lambda name, part: name in WORDED or isinstance(part, dict))
        if node.type == "dataframe":
            labels = {name: own.get("label") for name, own in json.loads(node.proto.columns or "{}").items()}
            yield from (("column", labels.get(name) or str(name)) for name in [*node.value.columns])
            yield from (("cell", cell) for cell in node.value.head(70).to_numpy().ravel() if isinstance(cell, str))
    for part in app.at.get("bidi_component"):
        data = json.loads(part.proto.json or "{}")
        data = json.loads(data["content"]) if isinstance(data.get("content"), str) else data
        for key, text in strings(
            data, lambda name, part: name not in ("run", "value", "view") or isinstance(part, list)
        ):
            if key in STAGE_WORDED or " " in text:
                yield key, text
        for chart in data.get("charts", ()):
            yield from (
                ("name", trace.get("name", "")) for layer in ("still", "run", "now") for trace in chart.get(layer, ())
            )


@cache
def words_of(table):
    cells = table.frame.select_dtypes("str").to_numpy().ravel()
    return words_in(" ".join(map(str, {*table.frame.columns, *cells})))


def english(app, said=None):
    allowed = kept_in_english() | words_of(sample("auto_mpg"))  # the start page's
    for table in (kept for kept in app.visit.cache.kept.values() if isinstance(kept, Rows)):
        allowed |= words_of(table)
    return {
        f"{key}: {sorted(left)} {text[:150]}"
        for key, text in said or on_screen(app)
        if (left := words_in(text) - allowed)
    }


def in_chinese(link, **state):
    return App(f"{link}{'&' if '?' in link else '?'}lang=zh", **state)


def in_every_tab(app):
    found = english(app)
    for title in app.tabs[1:]:
        with patch.object(st, "download_button", wraps=st.download_button) as offered:
            found |= english(app.tab(title))
        for call in offered.call_args_list:
            if call.args[2].endswith(".html"):
                found |= english(app, [("report", call.args[1]().decode())])
    return found


@pytest.mark.parametrize(
    "link",
    [
        "/linear?data=curve&eta=50&pin=degree%3D2&n=-1&z=1",
        "/logistic?data=blobs&classes=3&n=60",
        "/poisson?solver=newton&l1=0.01",
        "/gaussian?data=moons",
        "/lda",
    ],
)
def test_a_model_page_its_tabs_and_its_report(link):
    assert in_every_tab(in_chinese(link)) == set()


@pytest.mark.parametrize(
    "link",
    [
        "/start",
        "/data",
        "/lessons",
        "/compare?data=blobs&n=40",
        "/compare?data=line&compare=solvers",
        "/compare?data=line&compare=sweep",
        "/linear?lesson=least-squares",
        "/linear?lesson=learning-rate&step=3",
        "/linear?data=outliers&solver=closed_form&degree=12&n=20",
        "/linear?data=line&formula=y~log(x-3)",
        "/linear?data=drawn",
        "/logistic?data=blobs&separation=12&panel=decisions",
        "/logistic?data=line",
    ],
)
def test_a_page(link):
    assert english(in_chinese(link)) == set()


def test_theory():
    app = in_chinese("/theory")
    for title in app.tabs:
        app.at.session_state["theory"] = title
        assert english(app.run()) == set()


def test_an_awkward_table_and_a_refused_one():
    app = upload(in_chinese("/data"), HOUSES, "房价.csv")
    assert english(app) | english(upload(app, b"%PDF-1.4", "论文.pdf")) == set()
    assert in_every_tab(in_chinese("/linear?data=upload&target=价格&solver=closed_form", visit=app.visit)) == set()
