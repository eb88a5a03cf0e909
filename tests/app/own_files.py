"""Giving the app a file, and taking one from it, without a browser."""

import io
from unittest.mock import patch

import pandas as pd
import streamlit as st


def upload(app, content, name="mine.csv", label=""):
    """To the first uploader with these words in its label."""
    raw = content.encode() if isinstance(content, str) else content
    next(box for box in app.at.file_uploader if label in box.label).set_value((name, raw, "text/csv"))
    return app.run()


def choose(app, label, option):
    next(box for box in app.at.selectbox if box.label == label).set_value(option)
    return app.run()


def predicted(app):
    """The Predict tab's download, with every cell as text."""
    with patch.object(st, "download_button") as button:
        app.tab("Predict")
    return pd.read_csv(io.BytesIO(button.call_args.args[1]()), dtype=str, keep_default_na=False)
