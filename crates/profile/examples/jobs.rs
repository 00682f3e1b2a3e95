//! Prints the jobs for some joins, in PySpark and in SQL, for `cargo xtask spark` to run on real Spark.

#[path = "../tests/common/mod.rs"]
mod common;

fn main() {
    let joins: Vec<serde_json::Value> = serde_json::from_reader(std::io::stdin()).unwrap();
    println!("{}", serde_json::json!(joins.iter().map(common::jobs).collect::<Vec<_>>()));
}
