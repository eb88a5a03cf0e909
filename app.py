"""The app. Its pages are listed in `ui/screens/pages.py`."""

import streamlit as st

from linear_playground.ui.server.farewell import ROUTE as FAREWELL
from linear_playground.ui.server.lifespan import lifespan, loading
from linear_playground.ui.stage.routes import ROUTES


def main() -> None:
    # Imported here, so that the server is answering while NumPy and pandas load.
    with loading:
        from linear_playground.ui.screens import shell

    shell.show()


# As an App, it also serves a deep link to a server that has only just started.
app = st.App(main, routes=[*ROUTES, FAREWELL], lifespan=lifespan)
