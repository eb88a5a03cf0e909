"""Giving memory back."""

import ctypes
import gc
import sys

from linear_playground.ui.session.visit import Visit


def release(visit: Visit) -> None:
    """Give back the memory of data that has been replaced, now rather than at Python's leisure."""
    visit.drop_results()
    gc.collect()
    # The C library on Linux keeps freed memory for reuse: 600 MB after MNIST. Others have no such call.
    if sys.platform == "linux":
        getattr(ctypes.CDLL(None), "malloc_trim", int)(0)
