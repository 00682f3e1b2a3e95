"""Records what Spark prints for each lesson's starters and solutions, and runs its claims, over Parquet tables."""

import contextlib
import io
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from pyspark.sql import Window
from pyspark.sql import functions as F

import session
from record_joins import frame
from record_programs import LANGUAGES, UNIMPORTED, run_scala, statements


def steps(folder):
    build = "cargo run --quiet --package joinlens-lesson --features markdown -- www/lessons"
    subprocess.run(build.split(), env={**os.environ, "TRUNK_STAGING_DIR": folder}, check=True)
    for file in sorted(Path(folder).glob("lesson-*.json")):
        for number, step in enumerate(json.loads(file.read_text(encoding="utf-8"))["steps"], 1):
            yield f"{file.stem.removeprefix('lesson-')}/{number}", step


def set_up(spark, folder, sheets):
    """The statements that give a program its tables, with default settings and no statistics."""
    lines = ["RESET", "SET spark.sql.shuffle.partitions = 200"]
    for sheet in sheets:
        name, columns = sheet["name"], [(column["name"], column["type"]) for column in sheet["columns"]]
        frame(spark, {"columns": columns, "rows": sheet["rows"]}, name, distinct=False).write.parquet(f"{folder}/{name}")
        lines += [f"DROP TABLE IF EXISTS {name}", f"CREATE TABLE {name} USING parquet LOCATION '{folder}/{name}'"]
    return lines


def run(spark, prelude, tables, language, code):
    for statement in prelude:
        spark.sql(statement)
    names = {name: spark.table(name) for name in tables} | {name: getattr(F, name) for name in UNIMPORTED.split()}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        if language == "pyspark":
            exec(code, {**names, "spark": spark, "F": F, "Window": Window})
        for statement in statements(code) if language == "sql" else []:
            result, word = spark.sql(statement), statement.split()[0]
            if word == "EXPLAIN":
                print(result.first()[0].rstrip())
            elif result.columns and word != "SET":
                result.show()
    return printed.getvalue()


def record(spark, folder):
    cases, scala = [], []
    for name, step in steps(folder):
        sheets = step["exercise"]["data"][0]
        prelude, tables = set_up(spark, f"{folder}/{name}", sheets), [sheet["name"] for sheet in sheets]
        programs = [*zip(LANGUAGES, step["starters"]), *zip(LANGUAGES, step["solutions"]), ("pyspark", step["claims"])]
        for language, code in programs:
            cases.append({"step": name, "code": code})
            if language == "scala":
                lines = [f'spark.sql("{line}")' for line in prelude] + [f'val {table} = spark.table("{table}")' for table in tables]
                scala.append((cases[-1], "\n".join([*lines, code])))
            else:
                cases[-1]["output"] = run(spark, prelude, tables, language, code)
    for (case, _), answer in zip(scala, run_scala({}, [program for _, program in scala])):
        assert answer.startswith("---- output\n"), answer
        case["output"] = answer.removeprefix("---- output\n")
    for case in cases:
        case["output"] = re.sub(r"#\d+L?|, \[plan_id=\d+\]| Batched: .*", "", case["output"])
    session.save(spark, "lessons.json", cases)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(session.start(), folder)
