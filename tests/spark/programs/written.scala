import org.apache.spark.sql.functions._
import spark.implicits._

val people = Seq(
  (101L, "Ari"),
  (102L, "Bo")
).toDF("customer_id", "customer_name")

val lookup = people
val named = orders.join(lookup, Seq("customer_id"), "inner").select("order_id", "customer_name").orderBy("order_id", "customer_name")
named.show()
====
val matches = orders.join(customers, Seq("customer_id"), "inner").groupBy("order_id").agg(
  count("*").alias("match_count")
).filter(col("match_count") >= 1).orderBy("order_id")
matches.show()
====
import org.apache.spark.sql.{DataFrame, functions => F}
import org.apache.spark.sql.expressions.Window
/* the latest order /* of each */ customer */
val w = Window.partitionBy($"customer_id").orderBy($"order_id".desc)
val latest: DataFrame = orders
  .withColumn("rn", F.row_number().over(w)) // one each
  // then keep it
  .where($"rn" === 1)
  .drop("rn")
latest.orderBy("order_id").show
latest.printSchema
====
for (how <- Seq("inner", "left", "right", "full", "left_semi", "left_anti")) {
  val n = orders.join(customers, Seq("customer_id"), how).count()
  println(s"$how: $n rows, ${n * 2} halves, $$5")
}
List("inner", "outer").foreach(how => println(how + " " + lt.join(rt, "k", how).count))
Seq("semi", "anti").foreach { how =>
  println(f"$how%6s ${lt.join(rt, Seq("k"), how).count()}%,d ${2.0 / 3}%.2f")
}
====
val (before, after) = (orders.count(), orders.join(customers, "customer_id").count)
println(before - after); println(after / 2); println(-after / 2); println(-after % 3); println(after.toDouble / 2); println(1e20); println(before == 6 && after != 6)
println(); print("a\tb"); println("""raw\n""")
println(Seq(1, 2)); println((1, "a")); println(Some(1)); println(None); println(orders.columns.mkString(", ")); println(orders.columns.length)
if (after < before) println("shrank") else println("did not")
====
val df = Seq((1, 2L, 1.5, "a", true, Some(1), Option("x")), (2, 3L, -0.0, null, false, None, None)).toDF("i", "n", "x", "s", "f", "o", "p")
df.printSchema(); df.show(false); df.show(1); df.show(1, false); df.show(5, 2); df.show(numRows = 1, truncate = 0, vertical = true)
====
Seq(1, 2).toDF.show; Seq("a").toDF("s").printSchema; Seq((1, "a")).toDF().show(); Seq(1, 2L).toDF("n").printSchema(); Seq(1, 2.5).toDF("x").show(); Seq(Some(1L), None).toDF("n").printSchema()
====
Seq[(Option[Long], String)]((None, null)).toDF("a", "b").printSchema(); Seq.empty[(Int, String)].toDF("a", "b").show(); Seq[(Long, Double)]((1, 2)).toDF("a", "b").show()
val rows: Seq[(Int, Option[Double])] = Seq((1, None))
rows.toDF("a", "b").printSchema()
spark.createDataFrame(Seq((1, "a"), 2 -> "b")).toDF("a", "b").show()
====
Seq((1, "a"), (2L, "b")).toDF("a", "b").show()
====
Seq((1, 1), (2, null)).toDF("a", "b").show()
====
Seq((1, "a")).toDF("a").show()
====
import org.apache.spark.sql.Row
import org.apache.spark.sql.types._
val schema = StructType(Seq(StructField("id", LongType, false), StructField("m", DecimalType(5, 2)), StructField("d", DateType, nullable = true)))
val rows = Seq(Row(1L, BigDecimal("1.5"), java.sql.Date.valueOf("2025-03-01")), Row(2L, null, null))
val df = spark.createDataFrame(spark.sparkContext.parallelize(rows), schema)
df.printSchema(); df.show(); df.select($"id".cast(StringType)).printSchema()
====
Seq((BigDecimal("1.50"), java.sql.Timestamp.valueOf("2025-03-01 10:00:00"), Double.NaN)).toDF("m", "t", "x").show(false)
====
lt.as("l").join(rt.as("r"), $"l.k" === $"r.k" && $"l.v" =!= $"r.v" || $"l.a" <=> $"r.b", "left_outer").select($"l.*", $"r.b" as "other").show()
====
lt.join(rt, lt("k") === rt.col("k") and lt("v") < rt("v")).drop(rt("k")).drop("v", "nope").show()
====
lt.join(broadcast(rt), usingColumns = Seq("k", "v"), joinType = "full").show()
lt.join(rt, joinExprs = lt("k") <=> rt("k"), joinType = "semi").show()
println(lt.join(rt).count()); println(lt.crossJoin(rt).count()); println(lt.join(rt, Seq.empty[String], "left").count())
====
val keys = Seq("k", "v")
lt.select(keys.map(col): _*).distinct.show()
lt.join(rt, keys.map(k => lt(k) === rt(k)).reduce(_ && _)).select(lt("a")).show()
lt.drop(keys: _*).show()
====
lt.select($"v" + 1, -$"v", !($"v" > 1), $"v" =!= 10, $"v".between(5, 20), $"v".isin(10, 20), $"a".isin(Seq("p", "q"): _*), $"v" % 3, $"v" / 2, $"v".isNull, $"v".isNotNull, not($"v" <= 5), lit(null), lit(1L), 'k, $"v".equalTo(5), $"v" * 1.5).show()
====
lt.select(when($"v" > 15, "high").when($"v" > 5, "mid").otherwise("low").as("band"), coalesce($"v", lit(0)), trim($"a"), lpad($"a", 3, "0"), regexp_replace($"a", "q", "Q"), round($"v" / 3, 2), $"a".try_cast("int"), expr("k + 1"), $"a" === null).show()
====
lt.groupBy($"k").agg(sum("v"), avg($"v"), min("a"), max("a"), count("v"), count(lit(1)), countDistinct("v"), countDistinct($"v", $"a")).orderBy(desc("k")).show()
lt.groupBy("k", "a").count.sort($"count".desc, asc("k"), $"a".desc_nulls_first).limit(3).show()
lt.groupBy("k").agg("v" -> "max").sort("k").show(); lt.groupBy("k").sum("v").sort("k").show()
====
lt.dropDuplicates("k", "v").select("k", "v").show(); lt.dropDuplicates(Seq("k")).select("k").show(); lt.dropDuplicates().selectExpr("a", "k * 2 AS d").withColumnRenamed("d", "e").filter("e > 2").show()
====
lt.unionByName(rt, true).show(); lt.select("k").union(rt.select("k")).distinct().show()
====
lt.createOrReplaceTempView("x")
spark.sql("""
  |SELECT a, count(*) AS n
  |FROM x GROUP BY a
  |""".stripMargin).show(truncate = false)
spark.table("x").where("k is null").show(); spark.read.table("rt").limit(0).show(); spark.range(1, 10, 4).show()
====
val row = orders.orderBy("order_id").first()
println(row); println(row.getLong(0)); println(row.getAs[String]("status")); println(row(3)); orders.orderBy("order_id").take(2).foreach(println)
====
var n = 0L
for (df <- Seq(lt, rt)) n += df.count()
println(n)
====
lt.filter($"v" == 10).show()
====
lt.filter($"v" != 10).show()
====
lt.select("a", $"k").show()
====
lt.select(trim("a")).show()
====
lt.select(lt.k).show()
====
lt.join(rt, "k").select($"v").show()
====
lt.join(rt, Seq("a")).show()
====
lt.join(rt, Seq("k"), "natural").show()
====
lt.select(lt("nope")).show()
====
val big = lt.filter($"v" > 10)
lt.join(big, lt("k") > big("k")).show()
====
val x = 1
x = 2
====
lt.select($"v" / 0).show()
====
lt.show(
====
val n = 3000000000
====
println(2147483647 + 1); println(7 / 2.0); println("n=" + 1.0 + true + null)
====
import org.apache.spark.sql.SparkSession
val session = SparkSession.builder().appName("x").master("local[*]").getOrCreate()
session.range(2).toDF("n").show()
====
val joined = orders.alias("o").
  join(customers.alias("c"), col("o.customer_id") === col("c.customer_id"), "left").
  select(col("o.order_id"), coalesce(col("c.customer_name"), lit("none")).as("name"))
joined.orderBy($"order_id".asc, $"name").show(false)
println(s"rows = ${joined.count}"); println("rows: " + joined.count())
====
lt.join(rt, lt("k") === rt("k") &&
  lt("v") >= rt("v"), "inner").select(lt("*"), rt("b")).show
====
lt.filter($"a".isNotNull && !$"k".isin(1, 2) || $"v" < 0).where("v is not null").withColumn("d", $"v".cast("double") / 4).show()
====
lt.select($"v" alias "x", $"k" + $"v" * 2, ($"v" > 1).and($"k" =!= 2), $"v" gt 5, $"a".eqNullSafe("p"), col("a").like("p%"), lit(-1), lit(2.0), lit("x"), lit(true)).show()
====
lt.groupBy("k").agg(count("*").as("n"), sum($"v").as("s")).filter($"n" > 1 or $"s".isNull).orderBy($"k").show()
====
lt.agg(max("v"), countDistinct($"k")).show(); println(lt.agg(sum("v")).first.getLong(0)); println(lt.select("k").distinct.count); println(lt.isEmpty); println(lt.columns.toSeq.size); println(lt.columns(0))
====
Seq((1, Some("a"), None), (2, None, Some(2.5))).toDF("i", "s", "x").printSchema(); List((1L, null), (2L, "x")).toDF("a", "b").show(); Seq((1, None: Option[Int])).toDF("a", "b").printSchema()
====
Seq((1, Some(1)), (2, Some(2L))).toDF("a", "b").show()
====
Seq((1, 1.5), (2, 2)).toDF("a", "b").show()
====
Seq((1, null), (2, null)).toDF("a", "b").printSchema()
====
Seq(("a", Some(1)), ("b", null)).toDF("a", "b").show()
====
Seq(1, 2).toDF("k").join(Seq("1", "3").toDF("k"), "k", "full").orderBy("k").show()
====
lt.na.fill(0).show(); lt.na.fill("?", Seq("a")).na.drop(Seq("k")).show(); lt.na.fill(Map("v" -> 1)).printSchema()
====
val w = org.apache.spark.sql.expressions.Window.partitionBy("k").orderBy(desc("v"), asc("a"))
lt.distinct.withColumn("n", row_number.over(w)).filter('n === 1).drop("n").show()
====
for ((name, df) <- Seq("lt" -> lt, "rt" -> rt)) println(s"$name has ${df.count()} rows")
for (i <- 1 to 2) println(i)
Seq(("a", 1)).foreach { case (s, n) => println(s + n) }
====
lt.select("a", "k").except(rt.select("b", "k")).show(); lt.toDF("x", "y", "z").sort($"z".desc).limit(1).show()
====
lt.withColumn("x", "v").show()
====
lt.withColumn("x", 1 + $"v").show()
====
lt.join(rt, lt("k") === rt("k"), "left").select("k").show()
====
lt.join(rt, "k" === "k").show()
====
lt.joinn(rt).show()
====
lt.select(when($"v" > 10, $"a").otherwise(null), $"v".cast("decimal(10,2)") / 3, round($"v" / 7.0), lower($"a"), upper(col("a"))).show()
====
lt.orderBy($"a", $"k").show(3, truncate = false); lt.orderBy("a", "k").show(truncate = true); lt.orderBy("a", "k").show(numRows = 2)
