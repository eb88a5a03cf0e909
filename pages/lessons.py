"""A gallery of real links, each to an ordinary page that is already set up."""

from html import escape
from urllib.parse import urlencode

import streamlit as st

from linear_playground.ui.models.views import VIEWS
from linear_playground.ui.session.visit import current
from linear_playground.ui.settings.lessons import catalogue
from linear_playground.ui.widgets import controls as widgets

catalogue.cache_clear()  # a teacher's new file shows without a restart
presenting = {"present": "true"} if current().settings()["present"] else {}
cards = (
    f'<a href="{lesson.page}?{escape(urlencode({"lesson": lesson.name} | presenting))}" target="_self">'
    f"<strong>{number}. "
    f"{escape(lesson.title)}</strong>{escape(lesson.question)}<small>{VIEWS[lesson.page].title}</small></a>"
    for number, lesson in enumerate(catalogue().lessons.values(), 1)
)
st.title("Lessons", anchor=False)
st.markdown("Each takes a few minutes: a question, two or three things to try, and what to notice.")
st.html(f'<nav class="lp-gallery" aria-label="Lessons">{"".join(cards)}</nav>')
for fault in catalogue().faults:
    widgets.say(fault, "warning")
