"""Parquet, Stata and ARFF: files that name their columns and declare their types."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ...errors import DataError
from ...words import Text
from .. import limits
from ..labels import spelling
from .arff import read_arff
from .formats import Format
from .head import usual_kind
from .layout import SAMPLE_ROWS, Layout
from .memory import TEXT_CELL, MemoryCheck
from .notes import Notes
from .parsing import Parsed
from .records import Record
from .source import Source, damage_named

BATCH_CELLS = 2**18


def _parquet(source: Source, check: MemoryCheck) -> pd.DataFrame:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with damage_named(Text("Parquet file")):
        content = pa.py_buffer(source.whole())
        about = pq.read_metadata(content)
        groups = [about.row_group(k) for k in range(about.num_row_groups)]
        limits.check_cells(max(about.num_rows, sum(group.num_rows for group in groups)), about.num_columns)
        packed = sum(group.total_byte_size for group in groups)
        limits.check_unpacked_size(packed)
        size = TEXT_CELL * about.num_rows * about.num_columns + 2 * packed
        check(size)
        schema = about.schema.to_arrow_schema()
        if any(pa.types.is_nested(kind) for kind in schema.types):
            raise DataError(
                Text("The Parquet file has lists or records in its cells. Keep only columns of single values.")
            )
        # A long text that every row repeats is stored once, so its full size shows only on the way.
        texts = [column.path for column in about.schema if column.physical_type == "BYTE_ARRAY"]
        coded = pq.read_table(pa.BufferReader(content), read_dictionary=texts)
        letters = sum(_text_bytes(chunk) for column in coded.columns for chunk in column.chunks)
        limits.check_unpacked_size(letters)
        check(size + 2 * letters)
        frame: pd.DataFrame = coded.cast(schema).replace_schema_metadata(coded.schema.metadata).to_pandas()
    return frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame.reset_index(drop=True)


def _text_bytes(chunk: Any) -> int:
    import pyarrow as pa
    import pyarrow.compute as pc

    if not pa.types.is_dictionary(chunk.type) or pa.types.is_primitive(chunk.type.value_type):
        return 0
    return int(pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0)


def _stata(source: Source, check: MemoryCheck) -> pd.DataFrame:
    content = source.whole()
    with damage_named(Text("Stata file")), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of old encodings and of labels that cover only some values
        with pd.read_stata(io.BytesIO(content), iterator=True, convert_categoricals=False) as reader:
            width = len(reader.variable_labels())
            # pandas tells the count of rows only by reading them, so they come a few at a time.
            # Fewer still where long texts are stored once for many rows.
            batch = 256 if b"<strls>GSO" in content else BATCH_CELLS // width + 1
            parts, rows, size = [], 0, 0
            while len(part := _next_rows(reader, batch)):
                parts.append(part)
                rows, size = rows + len(part), size + int(part.memory_usage(deep=True).sum())
                limits.check_cells(rows, width)
                limits.check_unpacked_size(size)
                check(2 * size + TEXT_CELL * rows * width)
            frame = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
            label_sets = reader._lbllist  # type: ignore[attr-defined]  # nothing public ties a set to its column
            return _with_labels(frame, dict(zip(frame.columns, label_sets, strict=False)), reader.value_labels())


def _next_rows(reader: Any, rows: int) -> pd.DataFrame:
    try:
        return pd.DataFrame(reader.read(rows))
    except StopIteration:
        return pd.DataFrame()


def _with_labels(frame: pd.DataFrame, sets: dict[str, str], labels: dict[str, dict[Any, str]]) -> pd.DataFrame:
    """A column whose every value has a label is a category. An age with a label for 99 alone stays a number."""
    for name, label_set in sets.items():
        if label_set in labels and frame[name].dropna().isin(list(labels[label_set])).all():
            frame[name] = frame[name].map(labels[label_set]).astype("category")
    return frame


READERS: dict[Format, Callable[[Source, MemoryCheck], pd.DataFrame]] = {
    "parquet": _parquet,
    "stata": _stata,
    "arff": read_arff,
}


def as_parsed(frame: pd.DataFrame, notes: Notes) -> tuple[Layout, Parsed]:
    """What the parser of a text file would give, so that the columns follow the same rules."""
    if frame.empty:
        raise DataError(Text("The file is empty: it has no rows of data. Export the table again."))
    names = [str(name).strip() for name in frame.columns]
    stored = frame.set_axis(range(len(names)), axis=1)
    values = pd.DataFrame({j: _plain(stored[j], name, notes) for j, name in enumerate(names)}, copy=False)
    sample = [_written(stored[j].head(SAMPLE_ROWS)).fillna("").tolist() for j in range(len(names))]
    layout = Layout(Record(1, names), 2, len(names), len(names), sample, list(map(usual_kind, sample)), stored=True)

    def text(columns: list[int]) -> pd.DataFrame:
        return pd.DataFrame({j: _written(stored[j]) for j in columns})

    return layout, Parsed(values, range(2, len(frame) + 2), text)


def _plain(column: "pd.Series[Any]", name: str, notes: Notes) -> "pd.Series[Any]":
    """As int64, float64, datetime64 or str."""
    kind = column.dtype.kind
    if kind in "iu" and not column.hasnans and column.max() < 2**63:
        return column.astype("int64")
    if kind == "f" and column.dtype.itemsize == 4:  # type: ignore[union-attr]
        return _shortest(column)
    if kind in "iuf" or infer_dtype(column) == "decimal":
        return column.astype("float64")
    if kind == "m":
        notes.column(name, Text("durations were read as seconds."))
        return pd.Series(column.dt.total_seconds())
    if kind == "M":
        return pd.to_datetime(column).dt.as_unit("us")
    return _written(column)


def _shortest(column: "pd.Series[Any]") -> "pd.Series[float]":
    """Single precision as it was typed: 5.1, not 5.099999904632568."""
    import pyarrow as pa

    digits = pa.array(column.to_numpy(np.float32, na_value=np.nan)).cast(pa.string())
    return pd.Series(digits.cast(pa.float64()).to_numpy(zero_copy_only=False))


def _written(column: "pd.Series[Any]") -> "pd.Series[str]":
    if column.dtype.kind == "f":
        return column.astype("str").str.removesuffix(".0")
    if infer_dtype(column) == "bytes":
        return column.str.decode("utf-8", "replace").astype("str")
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.map(spelling, na_action="ignore").astype("str")
    return column.astype("str")
