//! How the code reads. That it gives the right rows is tested in `joinlens-lang`, which can run it.

use joinlens_codegen::{Ending, Subject, program, standalone, with_data};
use joinlens_core::{Column, JoinType, Table};
use joinlens_query::Language::{self, PySpark, Scala, Sql};
use joinlens_query::{Analysed, Change, Expr, Query, Schema, Step, Switches};

fn tables() -> Vec<(String, Table)> {
    let small = Table::new([("id", Column::bigints([1])), ("zip", Column::strings(["secret"]))]).unwrap();
    let large = Table::new([("id", Column::bigints(0..1001))]).unwrap();
    vec![("orders".to_owned(), small.clone()), ("shop.sales".to_owned(), small), ("large".to_owned(), large)]
}

fn pair(right: &str) -> Query {
    Query::pair(["orders", right], JoinType::Anti, &[["id".to_owned(), "id".to_owned()]])
}

/// The editor's program, and Copy's.
fn printed(query: &Query, switches: Switches, language: Language) -> [String; 2] {
    let schemas: Vec<Schema> = tables().iter().map(|(name, table)| Schema::of(name, table)).collect();
    let subject = Subject { query, schemas: &schemas, switches, ending: Ending::Show };
    [program(&subject, language), standalone(&subject, &tables(), language)]
}

#[test]
fn a_plain_join_reads_as_a_person_would_write_it() {
    let [python, scala, sql] =
        Language::ALL.map(|language| printed(&pair("shop.sales"), Switches::default(), language));
    assert_eq!(
        python[0],
        "orders = spark.table(\"orders\")\nsales = spark.table(\"shop.sales\")\n\n\
         result = orders.join(sales, \"id\", \"left_anti\")\nresult.show()\n"
    );
    assert!(scala[0].ends_with("val result = orders.join(sales, Seq(\"id\"), \"left_anti\")\nresult.show()\n"));
    assert_eq!(sql[0], "SELECT *\nFROM orders\nLEFT ANTI JOIN shop.sales AS sales USING (id)\n");
}

#[test]
fn cleanings_of_one_column_are_one_expression() {
    let mut query = pair("large");
    query.from.steps = [Change::Pad(5), Change::Trim].map(|change| Step::clean("zip", change)).into();
    let [code, _] = printed(&query, Switches::default(), PySpark);
    assert!(code.contains(r#"F.lpad(F.col("zip"), 5, "0")"#) && code.matches("withColumn").count() == 1, "{code}");
}

#[test]
fn only_a_copy_holds_rows_and_only_of_small_tables() {
    for language in Language::ALL {
        let [shown, copied] = printed(&pair("large"), Switches::default(), language);
        assert!(!shown.contains("secret") && !shown.contains("too large"));
        assert!(copied.contains("secret") && copied.contains("too large") && !copied.contains("1000"));
        let [_, analysed] =
            printed(&pair("large"), Switches { analysed: Analysed::Table, ..Switches::default() }, language);
        assert!(!analysed.contains("secret") && analysed.contains("ANALYZE TABLE orders"));
    }
}

#[test]
fn own_code_gets_the_tables_that_it_mentions() {
    assert_eq!(with_data("SELECT * FROM old_orders", &tables(), Sql), "SELECT * FROM old_orders");
    let python = with_data("orders.filter(col('id') > 0).join(large, 'id')", &tables(), PySpark);
    for part in
        ["functions import col\n", "secret", "orders = spark.table(\"orders\")", "# \"large\": This table is too"]
    {
        assert!(python.contains(part), "{python}");
    }
    let scala = with_data("val orders = spark.table(\"orders\")", &tables(), Scala);
    assert!(scala.contains("createOrReplaceTempView(\"orders\")") && scala.matches("val orders").count() == 1);
}

#[test]
fn typed_sql_cannot_reach_past_its_condition() {
    for (typed, clause) in [
        ("zip = ')' -- why", "WHERE (zip = ')')"),
        ("true) OR (true", "WHERE ('true) OR (true')"),
        ("true; SELECT 1", "WHERE ('true; SELECT 1')"),
        ("zip = 'open", r"WHERE ('zip = \'open')"),
    ] {
        let mut query = Query::of("orders");
        query.from.steps.push(Step::Filter(Expr::Sql(typed.to_owned())));
        let [code, _] = printed(&query, Switches::default(), Sql);
        assert_eq!(code.lines().last(), Some(clause));
    }
}
