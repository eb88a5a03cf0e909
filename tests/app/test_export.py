import io
import json
import runpy
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

from linear_playground.core import DataError
from linear_playground.ui.data import uploads
from linear_playground.ui.export import experiment, script, tables
from linear_playground.ui.export.spreadsheet import to_csv
from linear_playground.ui.fitting import datasets
from linear_playground.ui.models.logistic import LOGISTIC
from linear_playground.ui.session.files import Files
from linear_playground.ui.session.visit import Visit
from tests.headless import App, opened
from tests.tables import ROOT

pytestmark = pytest.mark.usefixtures("no_studies")

NAMES = ["<b>x</b>", "$a_1$", "*w*", ":red[x]", '"); import os', "=密度"]


def awkward_file():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(80, 4)), columns=NAMES[:4]).mask(rng.random((80, 4)) < 0.05)
    frame[NAMES[4]] = rng.choice(["=1+1", "好", "EU"], 80)
    frame["when"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 99, 80), "D")
    frame[NAMES[5]] = np.where(frame[NAMES[0]].fillna(0) + rng.normal(size=80) > 0, "@yes", "no")
    return frame.to_csv(index=False).encode()


def with_upload(link):
    return App(link, visit=Visit(files=Files({"data": uploads.read("mine.csv", awkward_file(), {})})))


def read_back(frame):
    raw = to_csv(frame)
    assert raw.startswith(b"\xef\xbb\xbf")
    return pd.read_csv(io.BytesIO(raw), keep_default_na=False)


def test_names_are_shown_as_typed():
    app = with_upload("/logistic?data=upload&view=slice&x_axis=%3Cb%3Ex%3C/b%3E").tab("Coefficients")
    assert "&lt;b&gt;x&lt;/b&gt;" in app.text
    assert "<b>" not in app.text
    assert app.stage["charts"][0]["layout"]["xaxis"]["title"]["text"] == "&lt;b&gt;x&lt;/b&gt;"


def test_exported_text_stays_text_and_numbers_stay_numbers():
    app = with_upload("/logistic?data=upload")
    scene, frame = app.scene, app.visit.files.uploads["data"].rows.frame
    rows = read_back(tables.rows_with_predictions(scene, frame, None))
    assert list(rows.columns[:5]) == NAMES[:5]
    assert set(rows[NAMES[4]]) == {"'=1+1", "好", "EU"}
    assert set(rows["'=密度"]) == set(rows["predicted =密度"]) == {"'@yes", "no"}
    np.testing.assert_allclose(
        rows["probability of @yes"],
        scene.model.predict_proba(scene.data.encode(frame))[:, scene.data.class_names.index("@yes")],
    )
    np.testing.assert_allclose(read_back(LOGISTIC.coefficients(scene).table)["this run"][1:], scene.model.coef_[0])
    np.testing.assert_allclose(
        read_back(tables.by_epoch_with_weights(scene))["train loss"], scene.model.history_.train_loss
    )


@pytest.mark.parametrize(
    "link",
    [
        "/linear?data=curve&degree=3&split=fresh&solver=closed_form&l2=0.01",
        "/linear?data=line&batch_size=7&eta=0.02&epochs=2000&decay=0.05&start=1,2,0,1",
        "/logistic?data=upload&solver=newton",
        "/logistic?data=iris_all&solver=newton&l2=0.01&scale=max&fit_intercept=false",
        "/gaussian?data=upload&priors=0.3,0.7",
        "/gaussian?data=wine&covariance=per_class",
        "/gaussian?data=penguins&covariance=diagonal&gaps=drop",
        "/lda?data=iris_all",
        "/linear?data=auto_mpg&degree=3&scale=none&solver=closed_form",
        "/linear?data=auto_mpg&degree=3&scale=none&solver=closed_form&l2=0.1",
        "/linear?data=curve&degree=12&fit_intercept=false&solver=closed_form",
        "/gaussian?data=breast_cancer&features=&covariance=per_class",
        "/gaussian?data=adult&covariance=diagonal",
        "/gaussian?data=upload&covariance=per_class&unbiased=true&shrinkage=0.3&priors=1,4",
        "/gaussian?data=penguins&target=species&features=island,body_mass_g&covariance=per_class",
        "/gaussian?data=wine&unbiased=true&shrinkage=0.5&priors=1,2,3",
        "/gaussian?data=wine&unbiased=true&covariance=diagonal&priors=1,2,3",
        "/lda?data=wine&features=&within=equal&shrinkage=0.4",
        "/lda?data=breast_cancer&within=equal",
        "/lda?data=iris_all&shrinkage=0.4",
        "/lda?data=wine&angle=100",
        "/linear?data=diabetes&solver=closed_form&l1=10&l2=0.1&weights=age",
        "/linear?data=outliers&solver=closed_form&loss=huber",
        "/linear?data=diabetes&solver=closed_form&loss=huber&delta=20&l1=2",
        "/logistic?data=iris_all&solver=newton&l1=0.02&l2=0.01&class_weight=balanced",
        "/logistic?data=penguins&solver=newton&weights=flipper_length_mm&class_weight=balanced&l2=0.1",
        "/poisson?data=bikes&solver=newton&l2=1",
        "/poisson?data=counts&solver=newton&degree=3&l1=0.3",
    ],
)
def test_the_script_repeats_the_run_and_scikit_learn_agrees(link, tmp_path):
    app = with_upload(link).tab("Export")
    scene, ran = app.scene, runpy.run_path(str(unpacked(app, tmp_path)))
    X, method = (
        np.asarray(scene.data.X_test),
        "predict" if scene.data.task == "regression" else "predict_proba",
    )
    expected = getattr(scene.model, method)(X)
    np.testing.assert_allclose(getattr(ran["model"], method)(ran["data"].X_test), expected, rtol=1e-9)
    np.testing.assert_allclose(getattr(ran["with_scikit_learn"](), method)(X), expected, atol=2e-3)


def test_an_experiment_brings_back_the_same_table_and_numbers():
    app = with_upload("/logistic?data=upload&eta=0.3&batch_size=5&pin=eta%3D2")
    again = opened(experiment.saver(app.visit)[1]())
    pd.testing.assert_frame_equal(
        again.visit.files.uploads["data"].rows.frame, app.visit.files.uploads["data"].rows.frame, check_dtype=False
    )
    assert (again.link, again.stage["readout"]) == (app.link, app.stage["readout"])


@pytest.mark.parametrize(
    ("name", "equation"), [("upload", "ŷ = 2·size + 3·[town = 北京] + 1"), ("drawn", "ŷ = 0.5·x + 1")]
)
def test_a_version_1_experiment_still_opens(name, equation):
    assert opened((ROOT / "tests" / "app" / f"version_1_{name}.json").read_bytes()).stage["equation"] == equation


@pytest.mark.parametrize(
    "change",
    [
        {"version": 2},
        {"format": "other"},
        {"page": "../app"},
        {"settings": 3},
        {"tables": {"data": {"name": "x", "columns": []}}},
        {"drawing": {"points": [[1, 2, 9, 0]]}},
    ],
)
def test_a_damaged_experiment_is_refused_and_changes_nothing(change):
    saved, visit = json.loads((ROOT / "tests" / "app" / "version_1_drawn.json").read_bytes()), Visit()
    for raw in (json.dumps(saved | change).encode(), b"\x1f\x8b\x00", b"x,y\n1,2"):
        with pytest.raises(DataError, match="experiment"):
            opened(raw, visit)
    assert (visit.choices.layers, visit.files.uploads) == ({}, {})


def test_the_guard_against_formulas_spares_plain_numbers():
    cells = ["-1", "1", "-1.5e-3", "+2", "-1+1", "-", "=1", "@a", None]
    lines = to_csv(pd.DataFrame({"-1": cells, "n": 0})).decode("utf-8-sig").splitlines()
    assert [line.split(",")[0] for line in lines] == ["-1", *cells[:4], "'-1+1", "'-", "'=1", "'@a", ""]


def unpacked(app, folder):
    table = datasets.rows(app.visit, app.visit.settings())
    zipfile.ZipFile(io.BytesIO(script.bundle(app.at.code[0].value, table.frame, table.test))).extractall(folder)
    return folder / "run.py"


@pytest.mark.parametrize("page", ["logistic", "gaussian"])
def test_the_script_prints_classes_by_name(page, tmp_path, capsys):
    runpy.run_path(str(unpacked(App(f"/{page}?data=iris_all").tab("Export"), tmp_path)))
    printed = capsys.readouterr().out
    assert all(name in printed for name in ("setosa", "versicolor", "virginica"))


def test_without_the_package_the_script_points_to_the_way_to_install_it(tmp_path):
    file = unpacked(App("/linear").tab("Export"), tmp_path)
    ran = subprocess.run([sys.executable, "-IS", file], capture_output=True, text=True)
    assert (ran.returncode, "README.txt" in ran.stderr, "Traceback" in ran.stderr) == (1, True, False)
    assert "pip install" in (tmp_path / "README.txt").read_text()
