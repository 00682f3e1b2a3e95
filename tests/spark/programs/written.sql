SELECT o.order_id, c.customer_name FROM orders o JOIN customers AS c ON o.customer_id = c.customer_id ORDER BY 1, 2;
====
-- how often each order is repeated
select order_id, COUNT(*) as match_count /* per order */
from orders inner join customers using (customer_id)
group by order_id having count(*) > 1 order by order_id desc
====
SELECT * FROM lt NATURAL JOIN rt; SELECT * FROM lt NATURAL FULL JOIN rt
====
SELECT k, lt.k, rt.k, rt.* FROM lt FULL OUTER JOIN rt USING (k) WHERE rt.k IS NULL OR lt.k IS NULL
====
SELECT * FROM lt SEMI JOIN rt ON lt.k = rt.k; SELECT * FROM lt ANTI JOIN rt USING (k); SELECT * FROM lt l LEFT ANTI JOIN rt r ON l.k = r.k AND l.v > 10
====
SELECT b FROM lt LEFT SEMI JOIN rt ON lt.k = rt.k
====
SELECT * FROM lt RIGHT SEMI JOIN rt ON lt.k = rt.k
====
SELECT a, b, customer_name FROM lt, rt, customers WHERE lt.k = rt.k AND customer_id = lt.k + 100
====
SELECT count(*) FROM lt CROSS JOIN rt; SELECT count(*) FROM lt JOIN rt; SELECT count(*) FROM lt CROSS JOIN rt ON lt.k = rt.k; SELECT count(*) FROM lt LEFT JOIN rt ON false
====
SELECT count(*) FROM customers, lt RIGHT JOIN rt ON lt.k = rt.k
====
SELECT count(*) FROM customers c, lt JOIN rt ON c.customer_id = rt.k + 100
====
SELECT a, b, c.customer_name FROM lt LEFT JOIN (rt JOIN customers c ON c.customer_id = rt.k + 100) ON lt.k = rt.k
====
SELECT * FROM lt LEFT JOIN rt USING (k) LEFT JOIN rt r2 USING (k) WHERE r2.b = 'x' AND rt.k = 1
====
SELECT l.a, r.a FROM lt l JOIN lt r ON l.k = r.k AND l.v < r.v
====
SELECT * FROM lt JOIN lt ON lt.k = lt.k
====
SELECT k FROM lt JOIN rt ON lt.k = rt.k
====
SELECT lt.k FROM lt l
====
SELECT * FROM nowhere
====
SELECT * FROM lt JOIN rt USING (a)
====
SELECT * FROM lt JOIN rt ON lt.k <=> rt.k AND lt.v IS NOT DISTINCT FROM rt.v
====
SELECT * FROM lt WHERE k IN (SELECT k FROM rt); SELECT * FROM lt WHERE k NOT IN (SELECT k FROM rt); SELECT * FROM lt WHERE k NOT IN (SELECT k FROM rt WHERE k IS NOT NULL); SELECT * FROM lt WHERE k NOT IN (SELECT k FROM rt WHERE false)
====
SELECT * FROM lt WHERE NOT (k IN (SELECT k FROM rt WHERE rt.v > lt.v)); SELECT * FROM lt WHERE v NOT IN (SELECT v FROM rt WHERE rt.k = lt.k)
====
SELECT * FROM lt WHERE (k, v) IN (SELECT k, v FROM rt); SELECT * FROM lt WHERE (k, v) NOT IN (SELECT k, v FROM rt)
====
SELECT * FROM lt WHERE k IN (SELECT k, v FROM rt)
====
SELECT * FROM typed WHERE f IN (SELECT k FROM rt)
====
SELECT * FROM lt WHERE EXISTS (SELECT 1 FROM rt WHERE rt.k = lt.k AND b <> 'p'); SELECT * FROM lt l WHERE NOT EXISTS (SELECT * FROM rt WHERE k = l.k) AND v > 0; SELECT a FROM lt WHERE EXISTS (SELECT 1 FROM rt WHERE v > 100)
====
SELECT * FROM lt WHERE v > 25 OR EXISTS (SELECT 1 FROM rt WHERE rt.v = lt.v); SELECT * FROM lt WHERE a = 'p' OR k NOT IN (SELECT k FROM rt WHERE k > 1); SELECT * FROM lt WHERE NOT (a = 'p' OR k IN (SELECT k FROM rt WHERE k > 2 OR k IS NULL))
====
SELECT a, EXISTS (SELECT 1 FROM rt WHERE rt.k = lt.k) AS found, CASE WHEN NOT EXISTS (SELECT 1 FROM rt WHERE b = a) THEN 'new' END AS n FROM lt
====
SELECT * FROM lt WHERE k IN (SELECT k FROM rt GROUP BY k HAVING count(*) > 1) AND EXISTS (SELECT DISTINCT 1 FROM rt JOIN customers ON customer_id = k + 100 WHERE rt.k = lt.k AND k IN (SELECT 1))
====
SELECT * FROM lt WHERE EXISTS (SELECT nope FROM rt WHERE rt.k = lt.k)
====
WITH latest AS (SELECT *, row_number() OVER (PARTITION BY customer_id ORDER BY customer_name DESC) AS rn FROM customers), lt (id, name) AS (SELECT customer_id, customer_name FROM latest WHERE rn = 1)
SELECT order_id, name FROM orders LEFT JOIN lt ON id = customer_id ORDER BY order_id
====
WITH c AS (SELECT k FROM lt) SELECT count(*) FROM c JOIN c d USING (k) JOIN (WITH c AS (SELECT 1 AS k) SELECT * FROM c) USING (k)
====
WITH c (a, b) AS (SELECT 1) SELECT * FROM c
====
VALUES (1, 'a'), (2, NULL); SELECT * FROM VALUES (1, 1.5), (3000000000, 22.25) AS t(a, b); SELECT * FROM (VALUES (DATE '2025-03-01', TIMESTAMP '2025-03-01 10:00:00')) t; SELECT * FROM VALUES 1, 2 AS t(n)
====
VALUES (1), ('2')
====
VALUES (1), (true)
====
VALUES (1, 2), (3)
====
SELECT * FROM VALUES (1, 2) AS t(a)
====
SELECT 1, -1, 1.50, -0.5, .5, 1e3, 1L, 1D, 1.5BD, 2147483648, -2147483648, 9223372036854775808, 0.001, 'it\'s', "double", 'a\tb', 'a' 'b', 'it''s', '\u00e9\%\q', true, NULL, DATE '2025-03-01'
====
SELECT +v, -v, v - -1, NOT v > 1, v != 10, v <> 10, v == 10, v BETWEEN 5 AND 20, v NOT BETWEEN 5 AND 20, v IN (10, NULL), v NOT IN (10), a LIKE 'p%', a NOT LIKE '_', a || '!' || k, v IS DISTINCT FROM 10, v % 3, (v + 1) * 2 FROM lt
====
SELECT CASE k WHEN 1 THEN 'one' WHEN 2 THEN 'two' ELSE 'more' END, CASE WHEN v > 10 THEN v END, if(v > 10, 'y', 'n'), ifnull(v, 0), nvl(a, '?'), nullif(v, 10), COALESCE(v, k), TRIM(a), UPPER(a), lpad(a, 3), lpad(k, 3, 0), replace(a, ' ', '.'), regexp_replace(a, 'T', 'u'), round(v / 3), round(v / 3, 1), CAST(v AS DOUBLE), try_cast(a AS int), v::string, CAST(v + 1 AS long) FROM lt
====
SELECT k, count(*), count(v), count(DISTINCT v), count(DISTINCT a, v), sum(v), sum(DISTINCT v), avg(v), min(a), max(a), COUNT(1) FROM lt GROUP BY k
====
SELECT k % 2 AS odd, count(*) n FROM lt GROUP BY odd HAVING n > 1 ORDER BY n; SELECT k + 1, sum(v) FROM lt GROUP BY 1 ORDER BY max(v), 1; SELECT upper(a), count(*) FROM lt GROUP BY ALL ORDER BY 1
====
SELECT k + 1 AS k, count(*) FROM lt GROUP BY k HAVING k > 1 ORDER BY k
====
SELECT k, sum(v) AS v FROM lt GROUP BY k HAVING v > 20 ORDER BY v
====
SELECT k, sum(v) AS v FROM lt GROUP BY k HAVING sum(v) > 20 ORDER BY max(v), k
====
SELECT count(*) FROM lt HAVING count(*) > 100; SELECT count(*) FROM lt GROUP BY k HAVING k > 1 ORDER BY k; SELECT 1 FROM lt HAVING true
====
SELECT k FROM lt GROUP BY k HAVING v > 1
====
SELECT a, count(*) FROM lt GROUP BY k
====
SELECT a, count(*) FROM lt
====
SELECT k FROM lt GROUP BY k ORDER BY v
====
SELECT k FROM lt GROUP BY 3
====
SELECT count(*) FROM lt GROUP BY 1
====
SELECT k FROM lt ORDER BY 2
====
SELECT k FROM lt WHERE count(*) > 1
====
SELECT v * 2 AS d FROM lt WHERE d > 1
====
SELECT v * 2 AS d, d + 1, d * d AS sq FROM lt
====
SELECT DISTINCT k, v FROM lt ORDER BY k DESC NULLS FIRST, v + 1; SELECT DISTINCT l.k FROM lt l ORDER BY l.k
====
SELECT DISTINCT k FROM lt ORDER BY v
====
SELECT a, -v AS v FROM lt ORDER BY v, a LIMIT 3; SELECT a FROM lt ORDER BY k DESC, a LIMIT 2 OFFSET 1; SELECT l.k FROM lt l JOIN rt r ON l.k = r.k ORDER BY k LIMIT ALL; SELECT k, k FROM lt ORDER BY k LIMIT 1 + 1
====
SELECT l.k, r.k FROM lt l JOIN rt r ON l.k = r.k ORDER BY k
====
SELECT * FROM lt LIMIT -1
====
SELECT k FROM lt UNION SELECT k FROM rt ORDER BY k; SELECT k FROM lt UNION ALL (SELECT v FROM rt ORDER BY v DESC LIMIT 1) ORDER BY 1; SELECT k FROM lt EXCEPT SELECT k FROM rt ORDER BY k; SELECT k FROM lt INTERSECT SELECT k FROM rt ORDER BY k
====
SELECT k, v FROM lt UNION SELECT k FROM rt
====
SELECT k, n, row_number() OVER (ORDER BY n DESC, k) FROM (SELECT k, count(*) AS n FROM lt GROUP BY k); SELECT k, row_number() OVER (ORDER BY sum(v), k) r FROM lt GROUP BY k
====
SELECT * FROM (SELECT k, v FROM lt) AS t(x, y) WHERE t.x = 1; SELECT * EXCEPT (v) FROM lt; SELECT * FROM range(2) r JOIN range(1, 3) USING (id)
====
SELECT t.v FROM (SELECT k FROM lt) t
====
SELECT /*+ BROADCAST(rt) */ `a`, `rt`.`b` AS `the ``b``` FROM lt JOIN rt USING (K)
====
CREATE OR REPLACE TEMP VIEW pairs AS SELECT a, b FROM lt JOIN rt USING (k); CREATE OR REPLACE TEMPORARY VIEW two (x) AS VALUES ('p'); SELECT * FROM pairs JOIN two ON x = a
====
SELECT nope(k) FROM lt
====
SELECT upper(a, k) FROM lt
====
SELECT CAST(k AS integr) FROM lt
====
SELECT * FROM lt JOIN rt ON lt.k = 
====
SELECT 'open FROM lt
====
SELECT a, FROM lt
====
SELECT * FROM lt WHERE a
====
SELECT DATE '2025-02-30'
====
SELECT round(2.5), round(-2.5), round(2.567, 2), round(99.5), round(123.4, -1), round(1.5, 3), round(0.285D, 2), round(15, -1), round('2.55', 1), 1 / 3, 1.0 / 3, 10 % 3.5, 0.1 + 0.2, 0.1D + 0.2, 1.10 * 100, CAST(1e23 AS string), 2e23
====
SELECT CAST(1e10 AS int)
====
SELECT CAST(123.456 AS decimal(4,2))
====
SELECT CAST('123.456' AS decimal(4,2))
====
SELECT CAST(CAST('NaN' AS double) AS bigint)
====
SELECT try_cast(1e10 AS int), try_cast('1.5' AS int), CAST(-1.9 AS int), CAST(-1.9D AS bigint), CAST(CAST('NaN' AS double) AS decimal(5,2)), try_cast(123.456 AS decimal(4,2)), CAST(0.0000001 AS string), 0.00000001, CAST('1' AS decimal)
====
SELECT 99999999999999999999999999999999999999 + 1
====
SELECT -n FROM VALUES (-2147483648) t(n)
====
SELECT lpad('héllo', 3, 'x'), lpad('a', 3, ''), lpad('a', -1, 'x'), upper('straße'), lower('İΣ'), length('😀'), trim('\t a '), replace('aaa', '', 'b'), 'a%' LIKE 'a\%', 'abc' LIKE '%b%c', concat(), isnull(NULL), isnotnull(1)
====
SELECT a, k IN (SELECT k FROM rt) AS hit, k NOT IN (SELECT k FROM rt) AS miss, k IN (SELECT k FROM rt WHERE k > 1) AS some FROM lt
====
SELECT a, CASE WHEN k IN (SELECT k FROM rt) THEN 'in' WHEN EXISTS (SELECT 1 FROM rt WHERE rt.v = lt.v) THEN 'v' END AS c FROM lt
====
SELECT * FROM lt WHERE NOT (v > 5 AND k NOT IN (SELECT k FROM rt WHERE k > 1)); SELECT * FROM lt WHERE NOT k IN (SELECT k FROM rt)
====
SELECT k, sum(v) AS v FROM lt GROUP BY k ORDER BY sum(v), k
====
SELECT status, sum(total) AS total FROM orders GROUP BY status HAVING sum(total) > 100 ORDER BY total DESC
====
SELECT a, b FROM lt l JOIN rt r ON l.k IS NOT DISTINCT FROM r.k AND l.v = r.v; SELECT a FROM lt WHERE k IS DISTINCT FROM 1 OR v = 10
====
select o.order_id, c.customer_name from orders as o left outer join customers as c on c.customer_id = o.customer_id where c.customer_name is null order by 1
====
SELECT o.*, n FROM orders o JOIN (SELECT customer_id, COUNT(*) n FROM customers GROUP BY customer_id HAVING COUNT(*) > 1) d USING (customer_id)
====
WITH ranked AS (SELECT *, ROW_NUMBER() OVER (PARTITION BY customer_id ORDER BY customer_name DESC) AS rn FROM customers), latest AS (SELECT * FROM ranked WHERE rn = 1) SELECT order_id, customer_name FROM orders LEFT JOIN latest USING (customer_id)
====
SELECT COUNT(*), COUNT(DISTINCT o.order_id), SUM(total), ROUND(AVG(total), 2), MIN(o.total), COALESCE(MAX(c.customer_name), 'x') FROM orders o, customers c WHERE o.customer_id = c.customer_id
====
SELECT * FROM lt SEMI JOIN rt USING (k); SELECT * FROM lt l ANTI JOIN rt r ON l.k = r.k; SELECT count(*) FROM lt JOIN rt; SELECT count(*) FROM lt LEFT JOIN rt
====
SELECT * FROM lt l JOIN rt r ON l.k = l.k AND r.b = 'z'; SELECT count(*) FROM lt a JOIN lt b ON a.k = a.k
====
SELECT * FROM lt JOIN lt USING (k) WHERE k = 2
====
SELECT lt.a FROM lt JOIN lt USING (k)
====
SELECT lt.a FROM lt l
====
SELECT * FROM lt l WHERE NOT EXISTS (SELECT * FROM rt r WHERE r.k = l.k AND r.v > l.v) AND EXISTS (SELECT k FROM rt); SELECT * FROM lt WHERE (k, v) IN (SELECT k, v FROM rt); SELECT * FROM lt WHERE (k, v) NOT IN (SELECT k, v FROM rt)
====
SELECT k FROM lt GROUP BY k HAVING k IN (SELECT k FROM rt)
====
SELECT a, b FROM lt l LEFT JOIN rt r ON l.k = r.k AND r.k IN (SELECT k FROM lt WHERE v = 10)
====
SELECT k, count(*) AS count, max(a) AS name, min(v) value FROM lt GROUP BY k ORDER BY count DESC, k; SELECT k AS key, v AS date, a AS user FROM lt ORDER BY key, date
====
SELECT k % 2 AS odd, count(*) FROM lt GROUP BY odd; SELECT upper(a), count(1) FROM lt GROUP BY upper(a); SELECT k, count(*) FROM lt GROUP BY ALL
====
SELECT * FROM VALUES ('a', 1), ('b', NULL) l(s, n) FULL JOIN VALUES (1, true) r(n, f) USING (n); SELECT * FROM VALUES 'a', NULL t(s)
====
SELECT * FROM VALUES -1, 2 t(n)
====
SELECT a || '-' || k, v <> 10, v != 5, v == 5, NOT v > 1, a NOT LIKE 'p', v NOT BETWEEN 1 AND 10, v NOT IN (10, NULL), -v * 2, 1 - -1, 7 / 2, "x", 'a${b}c' FROM lt
====
SELECT (SELECT count(*) FROM lt) AS before, (SELECT count(*) FROM lt JOIN rt USING (k)) AS after
====
SELECT * FROM (lt JOIN rt USING (k)) LEFT JOIN (SELECT 1 AS k, 'one' AS word) USING (k)
====
SELECT l.k, r.k, k FROM lt l FULL OUTER JOIN rt r USING (k) WHERE l.k IS NULL OR r.k IS NULL ORDER BY k, 1, 2
====
SELECT k, v FROM lt l JOIN rt r USING (k)
====
SELECT count(*), a FROM lt
====
SELECT CAST(k AS STRING), CAST(v AS DECIMAL(5, 1)), CAST(v AS LONG), lpad(CAST(k AS string), 3, '0'), regexp_replace(a, ' ', ''), TRIM(a), nvl(a, '?') FROM lt
====
SELECT DISTINCT l.* FROM lt l INNER JOIN rt r ON (l.k = r.k) -- a comment
ORDER BY l.a NULLS LAST
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 HAVING k > 1
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY id HAVING k > 1
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY ALL HAVING k > 1
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY k HAVING k > 1
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY t.k HAVING k > 1
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 HAVING id > 1
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 HAVING max(k) > 1
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 HAVING k + count(*) > 50
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 HAVING t.k > 1
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 HAVING max(id) > 1
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 HAVING k > 1 AND id > 1
====
SELECT k + 1 AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 HAVING k + 1 > 2
====
SELECT k + 1 AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY k + 1 HAVING k + 1 > 2
====
SELECT k + 1 AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY id HAVING k > 1
====
SELECT k + 1 AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY ALL HAVING 1 + k > 2
====
SELECT k + 1 AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY ALL HAVING k + 2 > 3
====
SELECT k + 1 AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 HAVING k + 1 > k
====
SELECT -k AS k, count(*) AS n FROM VALUES (1),(1),(99) t(k) GROUP BY k HAVING k > 1
====
SELECT -k AS k, count(*) AS n FROM VALUES (1),(1),(99) t(k) GROUP BY 1 HAVING k < -1
====
SELECT -k AS k, count(*) AS n FROM VALUES (1),(1),(99) t(k) GROUP BY 1 HAVING -k < -1
====
SELECT count(*) AS k FROM VALUES (1),(1),(99) t(k) HAVING k > 2
====
SELECT sum(k) AS k FROM VALUES (1),(1),(99) t(k) HAVING sum(k) > 100
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 ORDER BY k
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY id ORDER BY k
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY ALL ORDER BY k DESC
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 ORDER BY t.k DESC
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 ORDER BY max(k)
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 ORDER BY max(t.k) DESC
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 ORDER BY max(id) DESC
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 ORDER BY k + id DESC
====
SELECT k AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 HAVING k > 0 ORDER BY k
====
SELECT k + 1 AS id, count(*) AS k FROM VALUES (1),(1),(99) t(k) GROUP BY 1 ORDER BY k + 1
====
SELECT -k AS k FROM VALUES (1),(1),(99) t(k) ORDER BY k
====
SELECT -k AS k, count(*) AS n FROM VALUES (1),(1),(99) t(k) GROUP BY k ORDER BY k
====
SELECT count(*) FROM VALUES (1),(2) t(all) GROUP BY all
====
SELECT v, count(*) FROM VALUES (1, 5),(2, 5),(2, 4) t(all, v) GROUP BY all
====
SELECT count(*) FROM VALUES (1, 5),(2, 5),(2, 4) t(all, v) GROUP BY all + 1
====
SELECT count(*) FROM VALUES (1, 5),(2, 5),(2, 4) t(all, v) GROUP BY `ALL`
====
SELECT v, t.all FROM VALUES (1, 5),(2, 5),(2, 4) t(all, v) ORDER BY all DESC, v
====
SELECT v, t.all * 10 + v AS n FROM VALUES (1, 5),(2, 5),(2, 4) t(all, v) ORDER BY all, v
====
SELECT t.all * 10 - v AS n, -v AS all FROM VALUES (1, 5),(2, 5),(2, 4) t(all, v) ORDER BY all DESC LIMIT 1
====
SELECT -t.all AS n FROM VALUES (1, 5),(2, 5),(2, 4) t(all, v) ORDER BY all
====
SELECT count(*) AS n FROM VALUES (1, 5),(2, 5),(2, 4) t(all, v) GROUP BY all ORDER BY all DESC
====
SELECT DISTINCT v FROM VALUES (1, 5),(2, 5),(2, 4) t(all, v) ORDER BY all
====
SELECT v, count(*) FROM VALUES (1, 5),(2, 5),(2, 4) t(all, v) GROUP BY all, v
====
SELECT k, k % 2 AS all, count(*) FROM VALUES (1),(1),(99) t(k) GROUP BY all
====
SELECT k % 2 AS all, count(*) FROM VALUES (1),(1),(99) t(k) GROUP BY all
====
SELECT k, count(*) AS all FROM VALUES (1),(1),(99) t(k) GROUP BY all
====
SELECT k, count(*) FROM VALUES (1),(1),(99) t(k) GROUP BY `all`
====
SELECT k, -k AS all FROM VALUES (1),(1),(99) t(k) ORDER BY all
====
SELECT -k AS n FROM VALUES (1),(1),(99) t(k) ORDER BY `all`
====
SELECT k FROM VALUES (1),(1),(99) t(k) ORDER BY all, k
====
SELECT k, count(*) AS n FROM VALUES (1),(1),(99) t(k) GROUP BY ALL ORDER BY ALL DESC
====
SELECT s, substring_index(s, '::', 1), substring_index(s, '::', 2), substring_index(s, '::', -1), substring_index(s, '::', -2), substring_index(s, '', 1), substring_index(s, ':', 0), translate(s, 'a:a', 'é') FROM VALUES ('a:::b'), ('::'), (''), ('aé::b::c'), (NULL) t(s)
====
SELECT s, regexp_replace(s, '^a', 'x'), regexp_replace(s, 'a\\z', 'x'), regexp_replace(s, '\\\\z', 'x') FROM VALUES ('aa'), ('ba\n'), ('a\\z'), (''), (NULL) t(s)
====
SELECT from_utc_timestamp(TIMESTAMP '2025-03-01 23:30:00', '+14:00'), from_utc_timestamp(TIMESTAMP '1500-01-01 00:00:00', '-03:00'), from_utc_timestamp(CAST(NULL AS TIMESTAMP), '+00:00')
