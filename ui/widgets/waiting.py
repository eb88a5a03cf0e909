"""Saying that Python is at work, where one step may take a while."""

from contextlib import AbstractContextManager, nullcontext

import streamlit as st

from linear_playground.ui.language import shown

LARGE = 100_000  # cells of a table


def waiting(words: str, cells: int) -> AbstractContextManager[object]:
    """A spinner, which appears after half a second. It takes a thread, so a small table has none."""
    return st.spinner(shown(words), show_time=True) if cells > LARGE else nullcontext()
