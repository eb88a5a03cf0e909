import io
import runpy
import zipfile
from unittest.mock import patch
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest
import streamlit as st

from linear_playground.ui.data import uploads
from linear_playground.ui.session.files import Files
from linear_playground.ui.session.visit import Visit
from tests.app.own_files import upload
from tests.headless import App

pytestmark = pytest.mark.usefixtures("no_studies")


def downloaded(app, ending):
    with patch.object(st, "download_button") as button:
        app.tab("Export")
    return next(call.args[1]() for call in button.call_args_list if str(call.args[2:]).count(ending))


def test_local_hours_last_through_the_pages_an_experiment_and_the_script(tmp_path):
    sold = pd.date_range("2024-03-29", periods=60, freq="97min", tz="Europe/Oslo")
    raw = pd.DataFrame({"sold": sold, "y": sold.hour + np.sin(np.arange(60))}).to_csv(index=False).encode()
    link = f"/linear?data=upload&solver=closed_form&test_fraction=0&formula={quote('y ~ hour(sold) + sold')}"
    app = App(link, visit=Visit(files=Files({"data": uploads.read("mine.csv", raw, {})})))
    X = app.scene.data.X_train
    np.testing.assert_allclose(X.T, [sold.hour, np.arange(60) * 97 / 1440])
    assert "hour(sold)" in app.tab("Coefficients").text
    assert "y" in app.tab("Predict").text

    zipfile.ZipFile(io.BytesIO(downloaded(app, "run.zip"))).extractall(tmp_path)
    np.testing.assert_array_equal(runpy.run_path(str(tmp_path / "run.py"))["X"], X)
    opened = upload(App("/data"), downloaded(app, "experiment.json"), "experiment.json")
    np.testing.assert_array_equal(App(link, visit=opened.visit).scene.data.X_train, X)
    assert "sold" in App("/data?data=upload", visit=opened.visit).text
