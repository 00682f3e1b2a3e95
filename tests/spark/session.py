"""The Spark session that every recording uses, and the files it writes."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

from pyspark.sql import SparkSession

RECORDED = Path(__file__).parent / "recorded"
SETTINGS = {
    "spark.master": "local[2]",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.default.parallelism": "1",
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.warehouse.dir": str(Path(tempfile.gettempdir(), "joinlens-warehouse")),
}


def start():
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "TZ": "UTC", "LC_ALL": "C.UTF-8", "PYSPARK_PYTHON": sys.executable}
    time.tzset()
    spark = SparkSession.builder.config(map=SETTINGS).getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    return spark


def save(spark, name, cases):
    """Writes one case a line, so that a changed answer is a one-line diff."""
    lines = ",\n".join(json.dumps(case, ensure_ascii=False) for case in cases)
    RECORDED.mkdir(exist_ok=True)
    text = f'{{"spark": "{spark.version}", "cases": [\n{lines}\n]}}\n'
    (RECORDED / name).write_text(text, encoding="utf-8")
    print(f"{name}: {len(cases)} cases from Spark {spark.version}")
