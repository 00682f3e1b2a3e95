"""Writes the format benchmark's files into a folder, unless they are there. It needs pyarrow, numpy and xlsxwriter."""

import gzip
import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as compute
import pyarrow.parquet as pq
import xlsxwriter

FOLDER = Path(sys.argv[1])
KEYS = 100_000
MILLION = 1_000_000


def labels(prefix, numbers):
    return compute.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), "")


def orders(first, rows):
    """Nine columns. A tenth of the customers are not in the lookup."""
    random = np.random.default_rng(first)
    ids = np.arange(first, first + rows)
    customers = random.integers(0, KEYS / 0.9, rows)
    return {
        "id": ids,
        "customer": customers,
        "code": labels("user-", customers * 7919),
        "amount": random.integers(0, MILLION, rows) / 100,
        "city": labels("Köln ", random.integers(0, 30, rows)),
        "day": pa.array(random.integers(19_000, 20_000, rows, "int32")).cast(pa.date32()),
        "items": random.integers(1, 20, rows, "int32"),
        "at": pa.array((1_700_000_000 + ids) * MILLION).cast(pa.timestamp("us")),
        "paid": random.random(rows) < 0.9,
    }


def wide(first, rows):
    """Twenty columns."""
    random = np.random.default_rng(first + 1)
    numbers = {f"number_{at}": random.integers(0, 1000, rows) for at in range(5)}
    texts = {f"label_{at}": labels("some label ", random.integers(0, 500, rows)) for at in range(4)}
    unique = {"reference": labels("order-", np.arange(first, first + rows)), "weight": random.random(rows)}
    return pa.table(orders(first, rows) | numbers | texts | unique)


def csv(table, delimiter=","):
    cells = [column.cast(pa.string()) for column in table.columns]
    lines = compute.binary_join_element_wise(*cells, delimiter).to_pylist()
    return "\n".join([delimiter.join(table.column_names), *lines, ""])


def german(table):
    """With `1.234,50` and `25.03.2025`."""
    marks = str.maketrans(",.", ".,")
    amounts = [f"{amount:,.2f}".translate(marks) for amount in table["amount"].to_pylist()]
    table = table.set_column(3, "amount", pa.array(amounts))
    return csv(table.set_column(5, "day", compute.strftime(table["day"], "%d.%m.%Y")), ";")


def workbook(table, path):
    with xlsxwriter.Workbook(path, {"constant_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, table.column_names)
        for at, row in enumerate(table.to_pylist(), 1):
            sheet.write_row(at, 0, list(row.values()))


def write_all():
    keys = np.arange(KEYS)
    lookup = pa.table({"customer": keys, "code": labels("user-", keys * 7919), "name": labels("name ", keys)})
    pq.write_table(lookup, FOLDER / "customers.parquet")
    (FOLDER / "customers.csv").write_text(csv(lookup))

    large = pa.table(orders(0, 2 * MILLION))
    (FOLDER / "large.csv").write_text(csv(large), "utf-8")
    for codec in ["snappy", "zstd"]:
        pq.write_table(large, FOLDER / f"large.{codec}.parquet", compression=codec)

    table = large.slice(0, MILLION // 4)
    text = csv(table)
    (FOLDER / "orders.csv").write_text(text, "utf-8")
    (FOLDER / "orders-1252.csv").write_text(text, "cp1252")
    (FOLDER / "orders-utf16.csv").write_text(text, "utf-16")
    (FOLDER / "orders-german.csv").write_text(german(table), "utf-8")
    (FOLDER / "orders.csv.gz").write_bytes(gzip.compress(text.encode(), 6))
    (FOLDER / "orders.csv.zst").write_bytes(pa.compress(text.encode(), "zstd"))
    with zipfile.ZipFile(FOLDER / "orders-parts.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for part, batch in enumerate(table.to_batches(table.num_rows // 10)):
            archive.writestr(f"part-{part}.csv", csv(batch))
    (FOLDER / "orders.jsonl").write_text("".join(json.dumps(row, default=str) + "\n" for row in table.to_pylist()))
    pq.write_table(table, FOLDER / "orders.parquet")
    workbook(table, FOLDER / "orders.xlsx")

    with pq.ParquetWriter(FOLDER / "wide.parquet", wide(0, 1).schema) as writer:
        for first in range(0, 20 * MILLION, MILLION):
            writer.write_table(wide(first, MILLION))


if not (FOLDER / "done").exists():
    FOLDER.mkdir(parents=True, exist_ok=True)
    write_all()
    (FOLDER / "done").touch()
