SELECT * FROM lt JOIN rt ON lt.v BETWEEN rt.k AND rt.v
====
SELECT * FROM lt FULL JOIN rt ON lt.k = rt.k AND lt.v >= rt.k AND (rt.v IS NULL OR lt.v < rt.v)
====
SELECT * FROM rt LEFT JOIN lt ON rt.k < lt.v AND lt.v <= coalesce(rt.v, 20)
====
SELECT * FROM lt LEFT SEMI JOIN rt ON lt.k = rt.k AND (rt.v IS NULL OR lt.v < rt.v)
====
SELECT count(*) FROM lt RIGHT JOIN rt ON lt.v BETWEEN rt.k AND rt.v
====
SELECT a.i, b.i FROM typed a LEFT JOIN typed b ON a.t BETWEEN b.d AND b.t
====
SELECT a.i, b.i FROM typed a LEFT JOIN typed b ON a.m BETWEEN b.x AND b.n
====
SELECT a.i, b.i FROM typed a LEFT JOIN typed b ON a.s BETWEEN b.i AND b.w
====
SELECT * FROM VALUES (CAST('NaN' AS double)), (-0.0D), (CAST('inf' AS double)) t(x) JOIN VALUES (0.0D, CAST('inf' AS double)), (1.0D, CAST('NaN' AS double)) p(a, b) ON x BETWEEN a AND b
====
SELECT * FROM lt JOIN typed ON lt.v BETWEEN typed.d AND typed.t
====
SELECT k, v, max(a) OVER (PARTITION BY k ORDER BY v), min(v) OVER (ORDER BY k DESC) FROM lt
