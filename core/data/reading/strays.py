"""The few lines of a large file that may not be rows of data, found from its bytes. `Rows` then judges them."""

from codecs import BOM_UTF8
from itertools import islice

import numpy as np

from ...arrays import Array
from .layout import Layout
from .records import WHITESPACE, read_lines
from .source import Source, occurrences


def odd_lines(source: Source, encoding: str, layout: Layout, end: int) -> dict[int, bytes]:
    """By number, the lines of data before line `end` that have too many cells, too few, none filled, or the header's.

    It is empty where that does not tell: they are many, or a line is not a row.
    """
    if layout.separator in (None, WHITESPACE) or layout.fields < 2:
        return {}
    header = next(islice(read_lines(source, encoding), layout.header.line - 1, None)) if layout.header else ""
    names, found, number = header.encode(encoding).removeprefix(BOM_UTF8), {}, 1
    for block in source.blocks():
        bounds = np.append(0, np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n")) + 1)
        for place in _odd(block, bounds, layout, names):
            if layout.first_line <= number + place < end:
                line = found[number + place] = block[bounds[place] : bounds[place + 1]]
                if line.count(b'"') % 2 or len(found) > 100 + (number + place) / 3:
                    return {}
        number += len(bounds) - 1
        if bounds[-1] < len(block):  # the last block, or a line too long for one
            break
    return found


def _odd(block: bytes, bounds: Array, layout: Layout, names: bytes) -> list[int]:
    """The places of such lines in a block. Line k is block[bounds[k]:bounds[k + 1]]."""
    letters, starts, lengths = np.frombuffer(block, np.uint8, bounds[-1]), bounds[:-1], np.diff(bounds)

    def each_line_has(letter: str) -> Array:
        return np.asarray(np.add.reduceat((letters == ord(letter)).view(np.uint8), starts, dtype=np.int32))

    cells = np.full(len(starts), layout.fields)
    if occurrences(block, str(layout.separator)) != len(starts) * (layout.fields - 1):  # which is far quicker to count
        cells = each_line_has(str(layout.separator)) + 1
    odd = cells > layout.fields
    if odd.any():
        odd &= each_line_has('"') == 0  # quotes may hold separators
    odd |= (cells < layout.fields) | (lengths <= cells + 1)
    repeats = lengths == len(names)
    for j, letter in enumerate(names[:8]):
        repeats[repeats] = letters[starts[repeats] + j] == letter
    return [*map(int, np.flatnonzero(odd | repeats))]
