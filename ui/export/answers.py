"""New rows as they were written, each with its prediction or the reason that it has none."""

import numpy as np
import pandas as pd

from linear_playground.core.arrays import ALL
from linear_playground.core.data.new_rows import NewRows
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.language import ENGLISH, shown, speaking, tr

from .spreadsheet import beside, to_csv
from .tables import predictions


def answered(scene: Scene, cells: pd.DataFrame, found: NewRows, rows: slice = ALL) -> pd.DataFrame:
    problems, remarks = found.problems[rows], found.remarks[rows]
    added = predictions(scene, found.X[rows])
    added.loc[np.array([bool(problem) for problem in problems], dtype=bool)] = np.nan
    if any(found.problems) or any(found.remarks):
        added[tr("note")] = [shown(problem or remark) for problem, remark in zip(problems, remarks, strict=True)]
    return beside(cells.iloc[rows], added)


@speaking(ENGLISH)
def answered_csv(scene: Scene, cells: pd.DataFrame, found: NewRows) -> bytes:
    return to_csv(answered(scene, cells, found))
