"""The run's history as a table."""

import pandas as pd
import streamlit as st

from linear_playground.ui.figures.curves import history_of, step_name
from linear_playground.ui.figures.scene import Scene


def history_table(scene: Scene) -> pd.DataFrame:
    history, score = history_of(scene), "accuracy" if scene.data.class_names else "R²"
    columns = {
        "train loss": history.train_loss,
        "test loss": history.test_loss,
        f"train {score}": history.train_score,
        f"test {score}": history.test_score,
        "seconds": history.seconds,
    }
    return pd.DataFrame({name: values for name, values in columns.items() if len(values)}).rename_axis(step_name(scene))


def show(scene: Scene) -> None:
    table = history_table(scene)
    st.dataframe(table, column_config={name: st.column_config.NumberColumn(format="%.5g") for name in table.columns})
