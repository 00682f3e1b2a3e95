use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::install;
use crate::shell::{Shell, run, step};

/// What the page fetches before it shows a result. A browser test checks that this list is whole.
const FIRST_RESULT: &str = include_str!("../../../tests/browser/first-result.txt");
const BUDGET_BYTES: usize = 350_000;
const WHOLE_BUDGET_BYTES: usize = 2_500_000;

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
        let bytes = gzipped(&shell.root.join("dist").join(file))?;
        println!("{:>8.1} KB  {file}", bytes as f64 / 1000.0);
        total += bytes;
    }
    println!(
        "{:>8.1} KB  gzipped up to the first result; the budget is {} KB",
        total as f64 / 1000.0,
        BUDGET_BYTES / 1000
    );
    ensure!(total <= BUDGET_BYTES, "the first result is over its budget");
    let whole = gzipped(&shell.root.join("dist"))?;
    println!("{:>8.1} KB  gzipped in all; the budget is {} KB", whole as f64 / 1000.0, WHOLE_BUDGET_BYTES / 1000);
    ensure!(whole <= WHOLE_BUDGET_BYTES, "the site is over its budget");
    Ok(())
}

/// The size of a file, or of each file in a folder, after gzip.
fn gzipped(path: &Path) -> Result<usize> {
    if path.is_dir() {
        return fs::read_dir(path)?.map(|entry| gzipped(&entry?.path())).sum();
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(&fs::read(path)?)?;
    Ok(encoder.finish()?.len())
}
