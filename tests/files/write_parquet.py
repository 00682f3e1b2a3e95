"""Writes the files in `parquet/`, and what Spark reads from them. It needs pyspark, pyarrow, numpy and duckdb."""

import json
import shutil
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent / "parquet"
sys.path.append(str(HERE.parent.parent / "spark"))
import session

HERE.mkdir(exist_ok=True)

# Every codec and encoding, over several pages and row groups. The tests know each row from its number.
ROWS = range(150)
numbers = pa.array([None if row % 7 == 3 else (row % 50 - 9) << (row // 100 * 33) for row in ROWS], pa.int64())
texts = pa.array([None if row % 7 == 3 else "é" * (row % 5) + "x" * (130 if row == 99 else 0) for row in ROWS])
truths = pa.array([None if row % 7 == 3 else row % 3 == 0 for row in ROWS])
CODECS = ["none", "snappy", "gzip", "zstd", "lz4", "brotli"]
ENCODED = {
    "number_plain": (numbers, "PLAIN"),
    "number_delta": (numbers, "DELTA_BINARY_PACKED"),
    "number_split": (numbers, "BYTE_STREAM_SPLIT"),
    "text_plain": (texts, "PLAIN"),
    "text_lengths": (texts, "DELTA_LENGTH_BYTE_ARRAY"),
    "text_delta": (texts, "DELTA_BYTE_ARRAY"),
    "truth_plain": (truths, "PLAIN"),
    "truth_runs": (truths, "RLE"),
}
packed = {f"number_{codec}": numbers for codec in CODECS} | {"text_dictionary": texts}
for version in "12":
    pq.write_table(
        pa.table(packed | {name: values for name, (values, _) in ENCODED.items()}),
        HERE / f"pages-{version}.parquet",
        compression={name: "snappy" for name in ENCODED} | {f"number_{codec}": codec for codec in CODECS},
        use_dictionary=list(packed),
        column_encoding={name: encoding for name, (_, encoding) in ENCODED.items()},
        data_page_version=f"{version}.0",
        row_group_size=100,
        data_page_size=1,
        write_batch_size=40,
        dictionary_pagesize_limit=300,
        write_statistics=False,
        store_schema=False,
    )

values = {
    "float": pa.array([0.1, float("-inf")], pa.float32()),
    "half": pa.array(np.array([1.5, 0.1], np.float16)),
    "u8": pa.array([255, 0], pa.uint8()),
    "u32": pa.array([2**32 - 1, 0], pa.uint32()),
    "cents": pa.array([Decimal("-12.34"), None], pa.decimal128(9, 2)),
    "long": pa.array([Decimal("-1." + "0" * 39 + "1"), None], pa.decimal256(41, 40)),
    "millis": pa.array([-1, 0], pa.timestamp("ms")),
    "time": pa.array([1_500_000, 0], pa.time64("us")),
    "bytes": pa.array([b"\x00\xff", b""]),
    "nothing": pa.nulls(2),
}
pq.write_table(pa.table(values), HERE / "values.parquet", store_decimal_as_integer=True, store_schema=False)
pq.write_table(
    pa.table({"fine": pa.array([1, -1], pa.timestamp("ns")), "whole": pa.array([1000, -1000], pa.timestamp("ns"))}),
    HERE / "int96.parquet",
    use_deprecated_int96_timestamps=True,
    store_schema=False,
)
duckdb.sql(
    "COPY (SELECT x::DATE AS day, x::TIMESTAMP AS moment FROM (VALUES ('infinity'), ('-infinity')) t(x)) "
    f"TO '{HERE}/infinite.parquet'"
)

# Too many cells to be read at once.
large = {"customer_id": [101] * 30_000 + [102] * 30_000, "note": ["early"] * 59_999 + ["last"]}
pq.write_table(pa.table(large), HERE / "large.parquet", row_group_size=25_000, store_schema=False)

spark = session.start()


def read(frame):
    rows = frame.selectExpr(*(f"coalesce(CAST(`{name}` AS STRING), 'NULL')" for name in frame.columns)).collect()
    heads = [f"{name} {kind.removesuffix('_ntz')}: " for name, kind in frame.dtypes]
    return [head + " | ".join(row[at] for row in rows) for at, head in enumerate(heads)]


DAYS = "0001-01-01 0100-02-28 0100-03-01 0300-03-01 1000-01-01 1500-02-28 1500-03-01 1582-10-04 1582-10-15 9999-12-31"
OLD = f"""SELECT date(x) AS day, timestamp(x || ' 10:20:30.5') AS moment, CAST(x AS TIMESTAMP_NTZ) AS local
          FROM (SELECT explode(split('{DAYS}', ' ')) AS x)"""
files = {}
for name, mode, kind, codec, zone in [
    ("legacy-int96", "LEGACY", "INT96", "lz4", "UTC"),
    ("legacy-micros", "LEGACY", "TIMESTAMP_MICROS", "lz4_raw", "UTC"),
    ("corrected-int96", "CORRECTED", "INT96", "zstd", "UTC"),
    ("legacy-paris", "LEGACY", "TIMESTAMP_MILLIS", "snappy", "Europe/Paris"),
]:
    for setting in ["datetimeRebaseModeInWrite", "int96RebaseModeInWrite"]:
        spark.conf.set(f"spark.sql.parquet.{setting}", mode)
    spark.conf.set("spark.sql.parquet.outputTimestampType", kind)
    spark.conf.set("spark.sql.session.timeZone", zone)
    with tempfile.TemporaryDirectory() as folder:
        spark.sql(OLD).coalesce(1).write.parquet(f"{folder}/table", compression=codec)
        shutil.copy(next(Path(folder).glob("table/*.parquet")), HERE / f"{name}.parquet")
    spark.conf.set("spark.sql.session.timeZone", "UTC")
    files[name] = read(spark.read.parquet(str(HERE / f"{name}.parquet")))
files["infinite"] = read(spark.read.parquet(str(HERE / "infinite.parquet")))

# The names of a folder's partitions, and the column that Spark makes of them.
partitions = []
for names in [
    ["k=01", "k=12", "k=__HIVE_DEFAULT_PARTITION__"],
    ["k=-3", "k=3000000000"],
    ["k=1", "k=12345678901234567890"],
    ["k=1", "k=1.50"],
    ["k=1.5", "k=3000000000"],
    ["k=007", "k=x"],
    ["k=2025-03-01", "k=2025-03-02"],
    ["k=2025-03-01", "k=2025-03-01 10%3A20%3A30"],
    ["k=2025-03", "k=2025-04"],
    ["k=2025-02-30"],
    ["k=1", "k=2025-03-01"],
    ["k=false", "k=true"],
    ["a%3Ab=100%25", "a%3Ab=50%", "a%3Ab=Köln", "a%3Ab=a+b c%2Fd"],
    ["k=NULL", "k=null"],
    ["_k=1"],
]:
    with tempfile.TemporaryDirectory() as folder:
        for row, name in enumerate(names):
            Path(folder, name).mkdir()
            pq.write_table(pa.table({"row": [row]}), Path(folder, name, "part-0.parquet"))
        partitions.append([names, read(spark.read.parquet(folder).orderBy("row").drop("row"))[0]])

answers = {"spark": spark.version, "files": files, "partitions": partitions}
(HERE / "spark.json").write_text(json.dumps(answers, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
