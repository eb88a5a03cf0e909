"""The app. Its pages are listed in `ui/screens/pages.py`."""

import streamlit as st
from starlette.middleware import Middleware

from linear_playground.ui.server import farewell, line, stage_files
from linear_playground.ui.server.lifespan import lifespan, loading


def main() -> None:
    # Imported here, so that the server is answering while NumPy and pandas load.
    with loading:
        from linear_playground.ui.screens import shell

    shell.show()


# As an App, it also serves a deep link to a server that has only just started.
app = st.App(
    main,
    routes=[stage_files.ROUTE, line.ROUTE, farewell.ROUTE],
    middleware=[Middleware(stage_files.preloading)],
    lifespan=lifespan,
)
