"""The cells of a Parquet file."""

import ast
from typing import Any

import numpy as np

from tnviz._support.imports import late_import
from tnviz.data import archives
from tnviz.io import limits
from tnviz.io.tables.cells import Grid
from tnviz.io.tables.workbooks import refusing_damage


def parquet_grid(content: bytes, path: str) -> Grid:
    """Read a Parquet file as a table with its columns' names above it."""
    pyarrow = late_import("pyarrow")
    with refusing_damage(path, "is damaged, or not a Parquet file of plain columns"):
        file = late_import("pyarrow.parquet").ParquetFile(pyarrow.BufferReader(content))
        limits.check_cells(file.metadata.num_rows * file.metadata.num_columns, path)
        groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
        archives.check_bytes(sum(group.total_byte_size for group in groups), path)
        table = file.read()
        from_pandas = table.schema.pandas_metadata or {}
        index = from_pandas.get("index_columns", [])
        n_levels = max(len(from_pandas.get("column_indexes", [])), 1)
        columns = list(zip(table.column_names, table.columns, strict=True))
        # pandas stores its index last, but it labels the rows.
        columns.sort(key=lambda column: column[0] not in index)
        chunks = []
        for name, column in columns:
            chunks.append(pyarrow.array(_headings(name, n_levels, name in index)))
            chunks += _texts(column).chunks
        encoded = pyarrow.concat_arrays(chunks).dictionary_encode()
    codes = encoded.indices.to_numpy().reshape(table.num_columns, -1).T
    return Grid.of(path, "", codes, encoded.dictionary, np.ones(len(encoded.dictionary), bool))


def _headings(name: str, n_levels: int, is_index: bool) -> list[str]:
    """Give a column's heading on each level. pandas writes several levels as one tuple."""
    if n_levels > 1 and not is_index:
        return [str(level) for level in ast.literal_eval(name)]
    above = [""] * (n_levels - 1)
    return [*above, "" if name.startswith("__index_level_") else name]


def _texts(column: Any) -> Any:
    texts = column.cast("string").fill_null("")
    if late_import("pyarrow").types.is_timestamp(column.type):
        compute = late_import("pyarrow.compute")
        return compute.replace_substring_regex(texts, r"( 00:00:00)?(\.0+)?$", "")
    return texts
