"""The Spark session that every recording uses, and the files it writes."""

import json
import os
from pathlib import Path

from pyspark.sql import SparkSession

RECORDED = Path(__file__).parent / "recorded"


def start():
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    spark = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.sql.session.timeZone", "UTC")
        .getOrCreate()
    )
    spark.sparkContext.setLogLevel("OFF")
    return spark


def save(spark, name, cases):
    """Writes one case a line, so that a changed answer is a one-line diff."""
    lines = ",\n".join(json.dumps(case, ensure_ascii=False) for case in cases)
    RECORDED.mkdir(exist_ok=True)
    text = f'{{"spark": "{spark.version}", "cases": [\n{lines}\n]}}\n'
    (RECORDED / name).write_text(text, encoding="utf-8")
    print(f"{name}: {len(cases)} cases from Spark {spark.version}")
