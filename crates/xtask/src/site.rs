use std::fs;
use std::io::Write;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::install;
use crate::shell::{Shell, run, step};

/// What the page fetches before it shows a result. A browser test checks that this list is whole.
const FIRST_RESULT: &str = include_str!("../../../tests/browser/first-result.txt");
const BUDGET_BYTES: usize = 350_000;

pub fn serve(shell: &mut Shell, options: &[&str]) -> Result<()> {
    install::build_tools(shell)?;
    step("Building and serving the playground; its address is printed below");
    // Apart from dist/, which must never hold the reload script.
    run(shell.command("trunk serve --release --offline --dist target/serve")?.args(options))
}

pub fn build(shell: &mut Shell) -> Result<()> {
    install::build_tools(shell)?;
    step("Building the release site in dist/");
    shell.run("trunk build --release --offline --locked")?;

    let mut total = 0;
    for file in FIRST_RESULT.lines() {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(&fs::read(shell.root.join("dist").join(file))?)?;
        let bytes = encoder.finish()?.len();
        println!("{:>8.1} KB  {file}", bytes as f64 / 1000.0);
        total += bytes;
    }
    println!(
        "{:>8.1} KB  gzipped up to the first result; the budget is {} KB",
        total as f64 / 1000.0,
        BUDGET_BYTES / 1000
    );
    ensure!(total <= BUDGET_BYTES, "the first result is over its budget");
    Ok(())
}
