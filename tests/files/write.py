"""Writes one table as other programs save it. It needs pyspark, pandas, pyarrow, duckdb and openpyxl."""

import shutil
import sys
import tempfile
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "spark"))
import session

SCHEMA = "zip string, n bigint, x double, name string, day date, at timestamp, ok boolean"
NAMES = [column.split()[0] for column in SCHEMA.split(", ")]
ROWS = [
    ("00501", 7, 1204.75, "Möhre, \"roh\"", date(2025, 3, 25), datetime(2025, 3, 1, 10, 20, 30), True),
    ("00501", -3, 0.5, "NA", date(1969, 12, 31), datetime(2024, 2, 29), False),
    ("7", None, None, None, None, None, None),
]

spark = session.start()
with tempfile.TemporaryDirectory() as folder:
    spark.createDataFrame(ROWS, SCHEMA).coalesce(1).write.parquet(f"{folder}/table")
    shutil.copy(next(Path(folder).glob("table/*.parquet")), HERE / "spark-snappy.parquet")

frame = pd.DataFrame(ROWS, columns=NAMES).astype({"n": "Int64", "ok": "boolean", "at": "datetime64[ns]"})
frame.to_parquet(HERE / "pandas-gzip.parquet", compression="gzip", row_group_size=2)
frame.to_parquet(HERE / "pandas-zstd-v2.parquet", compression="zstd", data_page_version="2.0")
arrow = pa.Table.from_pandas(frame)
duckdb.sql(f"COPY (FROM arrow) TO '{HERE}/duckdb-zstd.parquet' (COMPRESSION zstd)")

odd = {
    "text": ["1", ""],
    "big": pa.array([2**64 - 1, 2**53 + 1], pa.uint64()),
    "money": pa.array([Decimal("-0.05"), Decimal("12345678901234567890.10")], pa.decimal128(30, 2)),
    "tags": [[1], []],
    "fine": pa.array([1, 2], pa.timestamp("ns")),
    "point": [{"x": 1, "y": 2}, None],
}
pq.write_table(pa.table(odd), HERE / "odd.parquet")

book = openpyxl.Workbook()
book.properties.creator = None
book.active.title = "Stock"
for row in [["Stock report"], [], NAMES, *ROWS[:2], [], ROWS[2]]:
    book.active.append([None, *row])
other = book.create_sheet("Customers")
for row in [["customer_id", "tier"], [101, "gold"], [105, "new"]]:
    other.append(row)
book.save(HERE / "book.xlsx")
