"""A table speaks the visitor's language on screen, and English in a download, which programs read."""

import re

import pytest

from linear_playground.ui.export import tables
from linear_playground.ui.export.answers import answered, answered_csv
from linear_playground.ui.fitting import datasets
from linear_playground.ui.language import speaking
from tests.headless import App


def test_headings_are_translated_on_screen_but_not_in_downloads():
    app = App("/logistic?data=blobs&n=40&solver=newton")
    scene, frame = app.scene, datasets.rows(app.visit, app.scene.settings).frame
    found = scene.data.new_rows(frame)
    with speaking("zh"):
        assert "B 的概率" in answered(scene, frame, found)
        assert "秒" in tables.by_epoch(scene)
        assert "probability of B" in answered_csv(scene, frame, found).decode()
        assert "probability of B" in tables.rows_with_predictions(scene, frame, None)
        assert {"step", "train loss", "seconds"} <= set(tables.by_epoch_with_weights(scene))


def test_the_coefficients_name_the_intercept_and_the_class_means_in_chinese():
    text = App("/gaussian?n=40&lang=zh").tab("系数").text
    assert all(words in text for words in ("截距", "A 的均值", "对率回归的系数"))


@pytest.mark.parametrize(
    "link", ["/linear?l1=0.1&decay=0.1&batch_size=7&epochs=2", "/gaussian?shrinkage=0.1", "/lda?n=40"]
)
def test_no_english_prose_is_left_in_the_maths(link):
    prose = [block.value for block in App(f"{link}&lang=zh").tab("数学推导").at.markdown]
    assert len(prose) >= 4
    assert re.findall("[a-z]{3,}", re.sub(r"\$[^$]*\$", "", " ".join(prose))) == []
