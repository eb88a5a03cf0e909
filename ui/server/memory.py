"""How much memory the server may use, and giving back what it has done with."""

import ctypes
import gc
import os
import sys
from contextlib import suppress
from math import inf
from pathlib import Path

import psutil
import pyarrow

from linear_playground.ui.session.budget import GB, MB, ledger

VARIABLE = "LINEAR_PLAYGROUND_MEMORY_GB"
LIBRARIES = 400 * MB  # Python, NumPy, Numba, Streamlit and the samples
LEAST_ROOM = 128 * MB


def container_limit(groups: Path = Path("/proc/self/cgroup"), root: Path = Path("/sys/fs/cgroup")) -> float:
    """The tightest limit on this process's control group or on one above it, in either version of cgroups."""
    limits = [inf]
    for line in groups.read_text().splitlines() if groups.is_file() else ():
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        top, name = (root / "memory", "memory.limit_in_bytes") if controllers else (root, "memory.max")
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            with suppress(OSError, ValueError):  # no such file, or "max"
                limits.append(int((top / folder / name).read_text()))
    return min(limits)


def allowance() -> float:
    """For the whole process, in bytes."""
    half = min(psutil.virtual_memory().total, container_limit()) / 2
    if not (given := os.environ.get(VARIABLE)):
        return half
    with suppress(ValueError):
        if 0 < float(given) < inf:
            return float(given) * GB
    print(f"{VARIABLE} must be a number above 0, not {given!r}. Using {half / GB:.1f}.", file=sys.stderr)
    return half


def set_budget() -> None:
    ledger.room = max(allowance() - LIBRARIES, LEAST_ROOM)


def give_back() -> None:
    """Return freed memory to the system now, rather than at Python's leisure."""
    gc.collect()
    pyarrow.default_memory_pool().release_unused()  # text columns live there
    # The C library on Linux keeps freed memory for reuse: 600 MB after MNIST. Others have no such call.
    if sys.platform == "linux":
        getattr(ctypes.CDLL(None), "malloc_trim", int)(0)
