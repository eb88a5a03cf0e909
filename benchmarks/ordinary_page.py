"""The standard page written the usual way, to measure against: st.slider, scikit-learn and st.plotly_chart.

It has the same 500 points, 100 epochs and three charts. SGDClassifier steps row by row; it has no batches.
The data and the landscape are cached, as a careful author would have them.
"""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss

grid = np.linspace(-4, 4, 60)
places = np.column_stack([axis.ravel() for axis in np.meshgrid(grid, grid)])


@st.cache_data
def data() -> tuple[np.ndarray, np.ndarray]:
    y = np.arange(500) % 2
    return np.random.default_rng(0).normal(size=(500, 2)) + np.outer(y - 0.5, [2.0, 1.5]), y


@st.cache_data
def landscape() -> np.ndarray:
    X, y = data()
    return np.asarray(np.logaddexp(0, (1 - 2 * y[:400]) * (places @ X[:400].T)).mean(axis=1).reshape(60, 60))


X, y = data()
eta = 10 ** st.slider("Learning rate η, as a power of ten", -5.0, 2.0, -1.0, 0.05)
epochs = st.slider("Epochs", 1, 2000, 100)

model = SGDClassifier(loss="log_loss", penalty=None, learning_rate="constant", eta0=eta / 16, random_state=0)
losses, path = [], []
for _ in range(epochs):
    model.partial_fit(X[:400], y[:400], classes=[0, 1])
    losses.append([log_loss(y[rows], model.predict_proba(X[rows])) for rows in (slice(400), slice(400, None))])
    path.append(model.coef_[0].copy())

shading = go.Contour(x=grid, y=grid, z=model.predict_proba(places)[:, 1].reshape(60, 60), showscale=False)
points = go.Scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker_color=y)
trail = go.Scatter(x=np.array(path)[:, 0], y=np.array(path)[:, 1])

left, right = st.columns(2)
left.plotly_chart(go.Figure([shading, points]))
right.plotly_chart(go.Figure([go.Scatter(y=curve) for curve in np.array(losses).T], {"height": 250}))
right.plotly_chart(
    go.Figure([go.Contour(x=grid, y=grid, z=landscape()), trail], {"height": 250, "title": f"η = {eta:.6g}"})
)
