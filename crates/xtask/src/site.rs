use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::install;
use crate::shell::{Shell, run, step};

/// Files of `dist/`, and their gzipped bytes at most. Browser tests check that the two lists are whole.
const BUDGETS: [(&str, &str, usize); 4] = [
    ("the site's first result", include_str!("../../../tests/browser/first-result.txt"), 350_000),
    ("an element's first result", include_str!("../../../tests/browser/element-result.txt"), 350_000),
    ("embed.js", "embed.js", 5_000),
    ("all of dist/", ".", 2_500_000),
];

pub fn serve(shell: &mut Shell, options: &[&str]) -> Result<()> {
    install::build_tools(shell)?;
    step("Building and serving the playground; its address is printed below");
    // Apart from dist/, which must never hold the reload script.
    run(trunk(shell, "serve --release --offline --dist target/serve")?.args(options))
}

pub fn build(shell: &mut Shell) -> Result<()> {
    install::build_tools(shell)?;
    step("Building the release site in dist/");
    run(&mut trunk(shell, "build --release --offline --locked")?)?;

    for (what, files, budget) in BUDGETS {
        let bytes = files.lines().map(|file| gzipped(&shell.root.join("dist").join(file))).sum::<Result<usize>>()?;
        println!("{:>8.1} KB gzipped for {what}; the budget is {} KB", bytes as f64 / 1000.0, budget / 1000);
        ensure!(bytes <= budget, "{what} is over its budget");
    }
    Ok(())
}

/// Panics name their source files. This keeps the builder's home folder out of those names, and so out of the site.
fn trunk(shell: &Shell, arguments: &str) -> Result<Command> {
    let registries = std::fs::read_dir(home::cargo_home()?.join("registry/src")).into_iter().flatten().flatten();
    let flags = registries.map(|registry| format!("--remap-path-prefix={}=", registry.path().display()));
    // Cargo splits this variable at spaces.
    let flags: Vec<_> = flags.filter(|flag| !flag.contains(char::is_whitespace)).collect();
    let mut command = shell.command(&format!("trunk {arguments}"))?;
    command.env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS", flags.join(" "));
    Ok(command)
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
