"""Records what Spark answers for casts of text and for joins over every pair of key types."""

import logging
from functools import reduce
from itertools import product

from pyspark.errors import PySparkException
from pyspark.sql import functions as F

import session

TEXTS = {
    "bigint": [
        "7", "007", " 7 ", "+7", "-7", "-0", "7.0", "7.", ".7", "7e0", "", " ", "abc", "+", "-", "7 7", "\t7\n",
        "\u00a07", "\u20037", "\x007", "7\x7f", "７", "7L", "1_0", "1,000", "0x10", "--7", "9223372036854775807",
        "9223372036854775808", "-9223372036854775808", "-9223372036854775809", "0" * 30 + "7",
    ],
    "int": ["2147483647", "2147483648", "-2147483648", " 12", "1.5"],
    "double": [
        "7.50", " 7.5 ", "+.5", "5.", ".", "1e3", "1E+3", "1e-4", "1e", "e3", "1d", "1.5F", "1dd", "d", "NaN", "nan",
        "NAN", "+NaN", "-NaN", "-nan", "+nan", "inf", "+INF", "-inf", "Infinity", "-infinity", "+Infinity", "infd",
        "NaNd", "1e400", "-1e-400", "-0", "", "1,5", "1_0", "\u00a01", "1\x7f", "\x011", "9999999", "10000000",
        "0.001", "123456789.125", "0.30000000000000004", "9007199254740993",
    ],
    "decimal(5,2)": [
        "1", "1.5", "1.005", "-1.005", "1.004", "999.994", "999.995", "1000", " 1.5 ", "+.5", "5.", ".", "1e2",
        "1e3", "1.5E-1", "1e-9", "0e9", "-0", "-0.001", "NaN", "", "1d", "00001.5", "1e", "1\x7f",
    ],
    "decimal(38,0)": ["9" * 38, "9" * 39, "0.5", "0." + "4" * 50],
    "boolean": ["true", "TRUE", " t ", "y", "Yes", "1", "false", "F", "n", "no", "0", "2", "on", "", "tr", "t\x7f"],
    "date": [
        "2025-03-01", "2025-3-1", "2025-03", "2025", " 2025-03-01 ", "2025-03-01 junk", "2025-03-01T10:00",
        "2025-03-01T", "2025-03-01junk", "2025-03 1", "2025 x", "2025-", "2025-03-", "25-03-01", "025-03-01",
        "02025-03-01", "+2025-03-01", "-0001-01-01", "0000-01-01", "0001-01-01", "12345-01-01", "1582-10-10",
        "2024-02-29", "2025-02-29", "2025-13-01", "2025-00-01", "2025-003-01", "2025/03/01", "20250301", "3/2/25",
        "", "today", "9999-12-31", "1969-12-31", "1234567", "9999999", "2025-03-01-",
    ],
    "timestamp": [
        "2025-03-01 10:20:30", "2025-03-01T10:20:30", "2025-3-1 1:2:3", "2025-03-01", "2025-03", "2025",
        "2025-03-01 10", "2025-03-01 10:20", "2025-03-01 10:", "2025-03-01T", "2025-03-01 10:20:30.",
        "2025-03-01 10:20:30.5", "2025-03-01 10:20:30.123456789", "2025-03-01 10:20:30Z",
        "2025-03-01 10:20:30 UTC", "2025-03-01 10:20:30+02:00", "2025-03-01 10:20:30.25-0530",
        "2025-03-01 10:20:30+02", "2025-03-01 10:20:30 +2:00", "2025-03-01 10:20:30+19:00",
        "2025-03-01 10:20Z", "2025-03-01 10:20+02:00", "2025-03-01 24:00:00", "2025-03-01 10:60:00",
        "2025-03-01 10:20:60", "2025-03-01  10:20:30", "2025-03-01 junk", "2025-03-01t10:20:30",
        "2025-03-01 100:20:30", "2025-02-30 10:20:30", "1969-12-31 23:59:59.999999", "0001-01-01 00:00:00",
        "9999-12-31 23:59:59.999999", "12345-01-01 00:00:00", " 2025-03-01 10:20:30 ", "", "abc", "2025-03 10:20",
        "2025-03-01 10:20.5", "999999", "1234567",
    ],
}

KEYS = {
    "int": ["7", "0", "7", "-1", None],
    "bigint": ["7", "0", "9007199254740993", "9007199254740992", None],
    "double": ["7", "-0.0", "0.0", "NaN", "7.5", "0.1", "9007199254740992", None],
    "decimal(5,2)": ["7", "7.5", "0.1", "0", None],
    "decimal(38,0)": ["7", "8", "0", "9007199254740993", "9" * 38, None],
    "decimal(38,30)": ["7", "7.5", "7." + "0" * 29 + "1", "0.1", None],
    "boolean": ["true", "false", None],
    "date": ["2025-03-01", "2025-03-02", None],
    "timestamp": ["2025-03-01 00:00:00", "2025-03-01 10:00:00", None],
}
NUMBER_TEXTS = ["007", " 7 ", "+7", "0", "9007199254740993", None]
TEXT_KEYS = [
    NUMBER_TEXTS,
    ["7.50", "7.0", "0.1", "NaN"],
    ["yes", "0"],
    ["2025-3-1", "2025-03-01 10:00:00"],
    ["a", "A", "a ", "", "é", "e\u0301", None],
]
HOWS = ["inner", "left", "right", "full", "semi", "anti", "cross"]


def table(columns, rows):
    return {"columns": [column.split(" ") for column in columns.split("; ")], "rows": rows}


def keyed(key_type, values, key="k"):
    return table(f"n int; {key} {key_type}", [[str(n), value] for n, value in enumerate(values)])


def join_cases():
    sides = list(KEYS.items()) + [("string", texts) for texts in TEXT_KEYS]
    for (left_type, left), (right_type, right) in product(sides, sides):
        yield {"left": keyed(left_type, left), "right": keyed(right_type, right), "how": "full", "using": ["k"]}

    for how, (left_type, right_type) in product(HOWS, [("int", "double"), ("double", "bigint"), ("double", "double")]):
        pair = {"left": keyed(left_type, KEYS[left_type]), "right": keyed(right_type, KEYS[right_type], "K")}
        yield {**pair, "how": how, "using": ["k"]}
        yield {**pair, "how": how, "using": ["K"]}
        yield {**pair, "how": how, "on": [["k", "K"]], "nullSafe": True}

    left = table("a string; j bigint; k double; v string", [
        ["a", "1", "-0.0", "x"], ["a", "1", "0.0", "x"], ["b", "1", None, "y"], ["b", "1", None, "y"],
        ["c", None, None, None], ["d", "2", "NaN", "z"], ["d", "2", "NaN", "z"], ["e", "3", "-0.0", "w"],
    ])
    right = table("b string; v string; k double; j int", [
        ["p", "x", "0.0", "1"], ["p", "x", "0.0", "1"], ["q", "y", None, "1"], ["r", None, None, None],
        ["s", "z", "NaN", "2"], ["t", "u", "-0.0", "4"],
    ])
    empty = {**right, "rows": []}
    for how in HOWS:
        pair = {"left": left, "right": right, "how": how}
        yield pair
        yield {**pair, "right": empty}
        yield {**pair, "left": empty}
        yield {**pair, "right": empty, "using": ["j"]}
        yield {**pair, "using": ["k", "j"]}
        yield {**pair, "on": [["k", "k"], ["j", "j"]]}
        yield {**pair, "on": [["k", "k"], ["j", "j"]], "nullSafe": True}
        yield {**pair, "on": [["v", "v"], ["a", "b"]]}
        yield {**pair, "using": ["j"], "distinctLeft": True}
        yield {**pair, "using": ["j"], "distinctRight": True}
        yield {**pair, "right": left, "using": ["j"]}
        yield {**pair, "using": ["j", "j"]}
    for how in ["LEFT_OUTER", "l_e_f_t", "outer", "fullouter", "leftsemi", "left_anti", "left outer", "right_semi", ""]:
        yield {"left": left, "right": right, "how": how, "using": ["j"]}
    yield {"left": left, "right": right, "how": "inner", "using": ["a"]}
    yield {"left": left, "right": right, "how": "inner", "using": ["b"]}
    yield {"left": left, "right": right, "how": "inner", "on": [["nope", "j"]]}


def frame(spark, spec, alias, distinct):
    names = [name for name, _ in spec["columns"]]
    cells = [F.struct(*(F.lit(cell).cast("string").alias(n) for n, cell in zip(names, row))) for row in spec["rows"]]
    if cells:
        texts = spark.range(1).select(F.inline(F.array(*cells)))
    else:
        texts = spark.range(0).select(*(F.lit(None).cast("string").alias(name) for name in names))
    typed = texts.select(*(F.col(name).cast(kind).alias(name) for name, kind in spec["columns"]))
    return (typed.distinct() if distinct else typed).alias(alias)


def answer(spark, case):
    left = frame(spark, case["left"], "l", case.get("distinctLeft"))
    right = frame(spark, case["right"], "r", case.get("distinctRight"))
    condition = case.get("using")
    if "on" in case:
        equal = (lambda a, b: a.eqNullSafe(b)) if case.get("nullSafe") else (lambda a, b: a == b)
        condition = reduce(lambda a, b: a & b, (equal(F.col(f"l.{a}"), F.col(f"r.{b}")) for a, b in case["on"]))
    try:
        joined = left.join(right, condition, case["how"])
        numbered = joined.toDF(*(f"c{i}" for i in range(len(joined.columns))))
        rows = numbered.select(*(F.col(name).cast("string") for name in numbered.columns)).collect()
        return {"columns": joined.dtypes, "rows": sorted(map(list, rows), key=repr)}
    except PySparkException as error:
        return {"error": error.getCondition()}


def cast_cases(spark):
    for kind, texts in TEXTS.items():
        # A column, not literals: Spark reads the literal 'today' as a date, but not the cell.
        cells = spark.range(1).select(F.explode(F.lit(texts)).alias("text"))
        for text, value in cells.select("text", F.col("text").try_cast(kind).cast("string")).collect():
            yield {"text": text, "type": kind, "spark": value}


def record(spark):
    logging.disable(logging.ERROR)
    session.save(spark, "casts.json", list(cast_cases(spark)))
    session.save(spark, "joins.json", [{**case, "spark": answer(spark, case)} for case in join_cases()])


if __name__ == "__main__":
    record(session.start())
