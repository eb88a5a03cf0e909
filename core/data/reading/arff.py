"""Weka's ARFF, read by SciPy."""

import csv
import io
import re
from collections.abc import Iterator

import pandas as pd

from ...errors import DataError
from ...words import Text, together
from .. import limits
from .charsets import detect_encoding
from .memory import PYTHON_CELL, MemoryCheck
from .records import read_lines
from .source import SAVE_AS, Source, damage_named, survey

_CELL = re.compile(r"""\s*(?:'([^']*)'|"([^"]*)"|([^,\t]+))""")


def read_arff(source: Source, check: MemoryCheck) -> pd.DataFrame:
    from scipy.io import arff

    facts = survey(source)
    lines = map(_escaped, read_lines(source, detect_encoding(facts.telling, None)[0]))
    field_limit = csv.field_size_limit()
    with damage_named(Text("ARFF file")):
        top = _declarations(lines)
        columns = sum(line.lower().startswith("@attribute") for line in top)
        limits.check_cells(facts.lines - len(top), columns)
        check(PYTHON_CELL * facts.lines * columns + 6 * facts.size)
        rows = (_requoted(line) for line in lines if line and not line.startswith("%"))
        try:
            records, about = arff.loadarff(io.StringIO("\n".join([*top, *rows, ""])))
        except (NotImplementedError, ValueError, IndexError, StopIteration, arff.ArffError) as error:
            raise DataError(
                together(
                    Text("The ARFF file is damaged, or has sparse rows or string attributes, which cannot be read."),
                    SAVE_AS,
                )
            ) from error
        finally:
            csv.field_size_limit(field_limit)  # SciPy lifts it for the whole process
        frame = pd.DataFrame(records)
        for name, kind in zip(about.names(), about.types(), strict=True):
            if kind == "nominal":
                labels = {label: _unescaped(label.decode()) for label in frame[name].unique() if label != b"?"}
                frame[name] = frame[name].map(labels).astype("category")
        return frame.rename(columns=lambda name: _unescaped(name.strip('"')))


def _declarations(lines: Iterator[str]) -> list[str]:
    top = []
    for line in lines:
        levels = re.fullmatch(r"(?i)(@attribute\s.*?)\s*\{(.*)\}", line)
        top.append(f"{levels[1]} {{{_requoted(levels[2])}}}" if levels else line)
        if line.lower().startswith("@data"):
            break
    return top


def _requoted(line: str) -> str:
    """SciPy takes the quotes of the first row for those of all, so every cell gets the same."""
    cells = ("".join(forms).strip().replace('"', "&#34;") for forms in _CELL.findall(line))
    return ",".join(f'"{cell}"' for cell in cells)


def _escaped(line: str) -> str:
    """SciPy keeps labels as ASCII bytes and knows no escaped quote, so such letters pass it as XML writes them."""
    line = line.strip().replace("&", "&#38;").replace("\\'", "&#39;")
    return line.encode("ascii", "xmlcharrefreplace").decode()


def _unescaped(text: str) -> str:
    return re.sub(r"&#(\d+);", lambda code: chr(int(code[1])), text)
