"""Runs the profile job that the page writes: on small tables, and on 50 million rows with two executors."""

import contextlib
import json
import subprocess
import tempfile
from pathlib import Path

import session
from record_joins import frame

ODD = 'a "key" \\ ${x}'
LARGE = {
    # A tenth of the events have the placeholder 0, a hundredth have NULL, and some users are not in the lookup.
    "events": "SELECT id, CASE WHEN id % 10 = 0 THEN 0 WHEN id % 100 = 1 THEN NULL ELSE id * 7 % 1100003 END AS user_id FROM range(0, 50000000, 1, 8)",
    "users": "SELECT if(id < 1000000, id, 0) AS user_id FROM range(1000004)",
}


def small_joins():
    """A share of the recorded joins, with all their key types, and a few with many keys or odd names."""
    seen = set()
    for case in json.loads((session.RECORDED / "joins.json").read_text(encoding="utf-8"))["cases"]:
        on = case.get("on") or [[name, name] for name in case.get("using", [])]
        kind = str([case["left"]["columns"], case["right"]["columns"], on, case.get("nullSafe")])
        is_exact = all([name for name, _ in case[side]["columns"]].count(pair[at]) == 1 for pair in on for at, side in enumerate(["left", "right"]))
        if on and is_exact and "rows" in case["spark"] and kind not in seen:
            seen.add(kind)
            yield {"left": case["left"], "right": case["right"], "on": on, "nullSafe": case.get("nullSafe", False)}
    table = lambda name, kind, keys: {"columns": [[name, kind]], "rows": [[str(key)] for key in keys]}
    yield {"left": table("k", "bigint", [n * n % 397 % (n + 1) for n in range(900)]), "right": table("k", "bigint", [n % 150 % (n // 3 + 1) for n in range(400)]), "on": [["k", "k"]]}
    yield {"left": table(ODD, "string", ["secret"] * 3), "right": table("select", "string", ["secret", "x"]), "on": [[ODD, "select"]], "private": True}
    yield {"left": table("k", "int", []), "right": table("k", "int", []), "on": [["k", "k"]]}


def run_jobs(spark, case):
    """The PySpark job's file, once the SQL has given the same bands."""
    exec(case["jobs"][0], {})
    profile, from_sql = json.loads(Path("profile.json").read_text(encoding="utf-8")), json.loads(spark.sql(case["jobs"][1]).first()[0])
    assert sorted(profile["bands"], key=str) == sorted(from_sql["bands"], key=str)
    return {**profile, "bands": sorted(profile["bands"], key=str)}


def record(folder):
    cases = [{"tables": ["l", "r"], **join} for join in small_joins()] + [{"tables": ["default.events", "users"], "on": [["user_id", "user_id"]]}]
    jobs = subprocess.check_output("cargo run --quiet --package joinlens-profile --example jobs".split(), input=json.dumps(cases).encode())
    cases = [{**case, "jobs": own} for case, own in zip(cases, json.loads(jobs))]
    session.SETTINGS |= {"spark.master": "local-cluster[2,1,1024]", "spark.driver.host": "127.0.0.1", "spark.sql.warehouse.dir": folder}
    with contextlib.chdir(folder):
        spark = session.start()
        for case in cases[:-1]:
            for name, side in zip(case["tables"], ["left", "right"]):
                frame(spark, case[side], name, distinct=False).createOrReplaceTempView(name)
            case["profile"] = run_jobs(spark, case)
        for name, query in LARGE.items():
            spark.sql(query).write.saveAsTable(name)
        cases[-1]["profile"] = run_jobs(spark, cases[-1])
        joined = lambda how: spark.table("events").join(spark.table("users"), "user_id", how)
        cases[-1]["counts"] = {how: joined(how).count() for how in ["inner", "left", "right", "full", "semi", "anti"]}
        cases[-1]["executors"] = len(spark.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) - 1
        session.save(spark, "profiles.json", cases)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(folder)
