"""Hands a table in memory over as a Parquet file. No library is imported unless the caller has used it."""

import os
import sys
from pathlib import Path
from typing import Any, Protocol

from ._program import word


class ArrowStream(Protocol):
    """As the tables of pandas, Polars and Arrow are."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class LazyTable(Protocol):
    """As a LazyFrame of Polars is."""

    def sink_parquet(self, path: Any) -> object: ...


Location = str | os.PathLike[str]
Data = Location | ArrowStream | LazyTable


def _is_a(data: object, library: str, kind: str) -> bool:
    return library in sys.modules and isinstance(data, getattr(sys.modules[library], kind))


def _with_index_as_columns(frame: Any) -> Any:
    """An index of whole numbers that has no name only counts the rows, and changes with each filter."""
    import pandas

    index = frame.index
    kept = [
        level
        for level, name in enumerate(index.names)
        if name not in frame.columns
        and (name is not None or not pandas.api.types.is_integer_dtype(index.get_level_values(level)))
    ]
    return (frame.reset_index(level=kept) if kept else frame).reset_index(drop=True)


def _write_parquet(table: Any, path: Path) -> None:
    if _is_a(table, "polars", "DataFrame"):
        table.write_parquet(path)
        return
    if _is_a(table, "polars", "LazyFrame"):
        table.sink_parquet(path)
        return
    is_pandas = _is_a(table, "pandas", "DataFrame")
    if not is_pandas and not hasattr(table, "__arrow_c_stream__"):
        raise TypeError(f"data must be a path, or a table of pandas, Polars or Arrow, and not {type(table).__name__}")
    import pyarrow
    import pyarrow.parquet

    if is_pandas:
        table = pyarrow.Table.from_pandas(_with_index_as_columns(table).rename(columns=str), preserve_index=False)
    pyarrow.parquet.write_table(pyarrow.table(table), path)


def location_of(data: Data, spare: Path) -> str:
    """Where the program finds the data. A table is first written to `spare`."""
    if isinstance(data, str | os.PathLike):
        return word(data)
    _write_parquet(data, spare)
    return str(spare)
