"""What the server does as it starts."""

import gc
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from threading import Lock, Thread
from time import sleep

import streamlit as st
from streamlit import net_util

from . import options, theme, welcome

# Set before NumPy loads: one visitor's large matrix product must leave a core for everyone else.
os.environ.setdefault("OPENBLAS_NUM_THREADS", str(max(1, (os.cpu_count() or 1) - 1)))
BREATH = 0.5  # seconds between two loops, for the first visitor's page
loading = Lock()  # two threads that import the same packages can each see the other's half-made modules


def _choose_options() -> None:
    options.prefer_users_files(listening=True)
    theme.fill_in()


def _stop_address_lookups() -> None:
    """To judge a handshake from a foreign origin, Streamlit would ask the internet for this machine's addresses."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def _compile_loops() -> None:
    """Each takes seconds the first time ever, and is then read from Numba's cache."""
    core, descent = import_module("linear_playground.core"), {"solver": "descent", "epochs": 1}
    for model in (
        core.LinearRegression(**descent),
        core.LogisticRegression(**descent),
        core.LinearRegression(l1=0.1),
        core.LinearRegression(loss="huber", **descent),
    ):
        model.fit([0, 1, 2, 3], [0, 1, 0, 1])
        sleep(BREATH)


def _warm_up() -> None:
    with loading:
        gc.disable()  # importing makes many objects and frees few
        import_module("linear_playground.ui.server.memory").set_budget()
        import_module("linear_playground.ui.screens.shell")
        import_module("linear_playground.ui.screens.model.page")
        gc.freeze()
        gc.enable()
        Thread(target=import_module("linear_playground.ui.server.tabs").keep_watch, daemon=True).start()
    import_module("linear_playground.ui.server.starting_table").upload()
    _compile_loops()
    import_module("linear_playground.core.data.formulas.parsing").parse("y ~ x")  # its library is slow to import
    gc.freeze()  # the libraries' objects stay for good, and walking them would stall everyone at each collection


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Load the libraries and compile the solvers' loops while the first visitor's browser starts."""
    _stop_address_lookups()
    # A drag lets go of the interpreter at each of its hundreds of NumPy calls, and waits this long to have it back.
    sys.setswitchinterval(0.0005)
    gc.set_threshold(700, 10, 200)  # a full collection stops everyone, for a millisecond a visitor
    _choose_options()
    options.after_each_reading(_choose_options)
    Thread(target=_warm_up, daemon=True).start()
    welcome.greet()
    yield
