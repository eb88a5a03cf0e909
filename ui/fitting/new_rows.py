"""An uploaded file of rows to predict for, encoded once for each data set."""

from dataclasses import replace

import pandas as pd

from linear_playground.core import DataError
from linear_playground.core.data.new_rows import NewRows
from linear_playground.core.words import Text
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.session.visit import Visit

from . import costs, datasets
from .costs import Shape


def encoded(visit: Visit, scene: Scene, upload: Upload) -> tuple[pd.DataFrame, NewRows]:
    """The cells as they are written, and what the model is given. Raises DataError where there can be neither."""
    if upload.error:
        raise DataError(upload.error)
    data, table, frame = scene.data, upload.table, upload.rows.frame
    shape = replace(Shape.of(data), rows=len(frame), training=0)

    def encode() -> tuple[Upload, NewRows]:
        return upload, data.new_rows(frame if table is None else table)

    with visit.lock:
        key = datasets.key(visit, scene.settings, data.task).then("new rows")
        if key in visit.cache.kept and visit.cache.kept[key][0] is not upload:
            visit.cache.drop({key})
        visit.cache.reserve({key: costs.new_rows(shape, frame.size)}, Text("Upload fewer new rows at a time."))
        _, found = visit.cache.recall(key, encode)
    # A saved experiment has a test file's values, but not its text.
    return frame if table is None or table.text is None else table.text, found
