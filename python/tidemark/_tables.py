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

# Parquet has no type for a length of time, and would keep a bare count of whichever unit the table has.
_PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}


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


def _storable(column: Any) -> Any:
    """A column of pandas in a form that Parquet holds with its meaning."""
    import pandas

    if isinstance(column.dtype, pandas.PeriodDtype):
        return column.dt.start_time
    values = column.cat.categories if isinstance(column.dtype, pandas.CategoricalDtype) else column
    kind = pandas.api.types.infer_dtype(values, skipna=True)
    is_nested = kind == "mixed" and all(map(pandas.api.types.is_list_like, values.dropna()))
    if kind in ("interval", "period", "mixed", "mixed-integer") and not is_nested:
        return column.astype(object).map(str, na_action="ignore")
    return column


def _from_pandas(frame: Any) -> Any:
    import pyarrow

    columns = [(str(name), _storable(column)) for name, column in _with_index_as_columns(frame).items()]
    arrays = [pyarrow.array(column, from_pandas=True) for _, column in columns]
    return pyarrow.Table.from_arrays(arrays, names=[name for name, _ in columns])


def _write_arrow(table: Any, path: Path) -> None:
    import pyarrow
    import pyarrow.compute
    import pyarrow.parquet

    whole = pyarrow.table(table)
    if whole.num_columns == 0:
        raise ValueError("the table has no columns")
    for place, field in enumerate(whole.schema):
        if pyarrow.types.is_duration(field.type):
            ticks = whole.column(place).cast("int64").cast("float64", safe=False)
            whole = whole.set_column(place, field.name, pyarrow.compute.divide(ticks, _PER_SECOND[field.type.unit]))
    pyarrow.parquet.write_table(whole, path)


def _write_polars(table: Any, path: Path) -> None:
    import polars

    durations = {name: kind for name, kind in table.collect_schema().items() if kind == polars.Duration}
    seconds = [polars.col(name).to_physical() / _PER_SECOND[kind.time_unit] for name, kind in durations.items()]
    table.lazy().with_columns(seconds).sink_parquet(path)


def _write_parquet(table: Any, path: Path) -> None:
    is_series = _is_a(table, "pandas", "Series") or _is_a(table, "polars", "Series")
    if _is_a(table, "polars", "DataFrame") or _is_a(table, "polars", "LazyFrame"):
        _write_polars(table, path)
    elif _is_a(table, "pandas", "DataFrame"):
        _write_arrow(_from_pandas(table), path)
    elif hasattr(table, "__arrow_c_stream__") and not is_series:
        _write_arrow(table, path)
    else:
        raise TypeError(f"data must be a path, or a table of pandas, Polars or Arrow, and not {type(table).__name__}")


def location_of(data: Data, spare: Path) -> str:
    """Where the program finds the data. A table is first written to `spare`."""
    if isinstance(data, str | os.PathLike):
        return word(data)
    _write_parquet(data, spare)
    return str(spare)
